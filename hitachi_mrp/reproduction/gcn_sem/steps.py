"""The steps of GCN-Sem's jobs. The parser that it is compared with trains by `hitachi.steps.Train`."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import ClassVar, Literal

from hitachi_mrp.corpora.corpus import Corpus, training_terms
from hitachi_mrp.corpora.semeval import SOURCES, conversion
from hitachi_mrp.corpora.store import CorpusStore
from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.files import read_json, write_json
from hitachi_mrp.gcn_sem.language_model import train_elmo
from hitachi_mrp.gcn_sem.parser import GcnSemParser, graphs_of
from hitachi_mrp.gcn_sem.settings import ElmoSettings, TaggerSettings
from hitachi_mrp.gcn_sem.training import train_tagger
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.graphs.mrp import write_mrp
from hitachi_mrp.nn.device import select_device
from hitachi_mrp.parsing.model_folder import early_stopping_score, record_validation, save_model
from hitachi_mrp.parsing.parser import Parser
from hitachi_mrp.reproduction.gcn_sem import counting, places
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.jobs import Allocation, Step, TrainingStep
from hitachi_mrp.settings import FeatureSources
from hitachi_mrp.training.loop import Report
from hitachi_mrp.training.state import LOG


class BuildSemeval(Step):
    kind: Literal["semeval"] = "semeval"
    source: str
    limit: int | None
    digests: dict[str, str]
    is_preparation: ClassVar = True

    def run(self, report: Report, given: Allocation) -> None:
        CorpusStore(places.corpus(self.source)).save(SOURCES[self.source].build(self.limit))


class ConvertBack(Step):
    """Scores gold graphs that went to dependencies and back, as a perfect tagger would give them."""

    kind: Literal["conversion"] = "conversion"
    source: str
    with_makers: bool  # also compare the dependencies with the makers' own

    def run(self, report: Report, given: Allocation) -> None:
        parts = {name: [part] for name, part in places.scored_sets(places.ROUND_TRIP, self.source).items()}
        parts[f"{SOURCES[self.source].test}-{places.WHOLE}"] = ["train", "stopping", "test"]
        sets = {}
        for name, members in parts.items():
            gold = [graph for part in members for graph in gold_graphs(Path(), self.source, part)]
            sets[name] = counting.semeval_rows(gold, list(map(conversion.round_trip, gold)))
        counting.write_counts(places.counts(places.ROUND_TRIP, self.source), sets)
        if self.with_makers:
            write_json(places.agreement(), asdict(conversion.agreement()))


class _Learn(TrainingStep):
    system: str
    source: str
    seed: int

    @property
    def folder(self) -> Path:
        return places.model(self.system, self.source)

    def _corpus(self) -> Corpus:
        store = CorpusStore(places.corpus(self.source))
        return replace(store.for_training("ucca"), report=store.contents.report)


class TrainElmo(_Learn):
    kind: Literal["elmo"] = "elmo"
    settings: ElmoSettings

    def run(self, report: Report, given: Allocation) -> None:
        state = layout.training_state(self.folder.name)
        train_elmo(self.settings, self.seed, self._corpus(), self.folder, report, gpu=given.gpu, state=state)


class TrainTagger(_Learn):
    kind: Literal["tagger"] = "tagger"
    settings: TaggerSettings

    def run(self, report: Report, given: Allocation) -> None:
        elmo, state = places.model(places.ELMO, self.source), layout.training_state(self.folder.name)
        train_tagger(
            self.settings, self.seed, self._corpus(), elmo, self.folder, report, gpu=given.gpu, state=state
        )


class ParseSets(Step):
    """Parses the test and development sets with one saved model, and scores each sentence."""

    kind: Literal["sets"] = "sets"
    system: str
    source: str
    with_mrp: bool  # also score the first test set as MRP 2019 would, which is slow

    def run(self, report: Report, given: Allocation) -> None:
        store, folder = CorpusStore(places.corpus(self.source)), places.model(self.system, self.source)
        parser = (
            self._hitachi(folder, store, given.gpu)
            if self.system == places.HITACHI
            else GcnSemParser.load(folder, given.gpu)
        )
        sets = {}
        for name, part in places.scored_sets(self.system, self.source).items():
            examples = store.examples(part, "ucca")
            sentences, gold = [each.sentence for each in examples], [each.graphs["ucca"] for each in examples]
            if isinstance(parser, GcnSemParser):
                trees = parser.dependencies(sentences)
                graphs = graphs_of(sentences, trees)
                rows = counting.lossless_rows(examples, trees, graphs)
            else:
                graphs, rows = parser.parse(sentences)["ucca"], {}
            rows |= counting.mrp_rows(gold, graphs) if self.with_mrp and part == "test" else {}
            sets[name] = counting.semeval_rows(gold, graphs) | rows
            write_mrp(places.graphs(self.system, name), graphs)
        counting.write_counts(places.counts(self.system, self.source), sets)

    def uses_gpu(self) -> bool:
        return True

    def frameworks_run(self) -> list[str]:
        return ["ucca"]

    def _hitachi(self, folder: Path, store: CorpusStore, gpu: int | None) -> Parser:
        """The SemEval scorer is defined on well-formed graphs only."""
        device = select_device(gpu)
        pretrained = Pretrained(hitachi_features(self.source), device)
        run, data = layout.training(folder.name), training_terms(store.contents.report)
        save_model(folder, "ucca", [run / "ucca"], pretrained, {}, training_data=data)
        record_validation(folder, "ucca", early_stopping_score("ucca", read_json(run / LOG)["best"]["ucca"]))
        return Parser.load(folder, ["ucca"], device=device, well_formed=True)


def hitachi_features(source: str) -> FeatureSources:
    """The same ELMo as GCN-Sem's, and nothing else that was trained beforehand."""
    return FeatureSources(elmo=str(places.model(places.ELMO, source)))


def gold_graphs(folder: Path, source: str, part: str) -> list[Graph]:
    examples = CorpusStore(folder / places.corpus(source)).examples(part, "ucca")
    return [example.graphs["ucca"] for example in examples]
