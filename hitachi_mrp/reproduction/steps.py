"""The kinds of work that a job can do. A step's fields are all that its result depends on, besides its
input files, so a job runs again exactly when one of them changes."""

from pathlib import Path
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.files import write_json
from hitachi_mrp.frameworks.codec import Lexicons
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.graphs.mrp import write_mrp
from hitachi_mrp.nn.device import Device, select_device
from hitachi_mrp.reproduction import layout, references
from hitachi_mrp.scoring.mrp import score_mrp
from hitachi_mrp.settings import FeatureSources, Settings, Strict
from hitachi_mrp.training.checkpoint import load_network
from hitachi_mrp.training.ensemble import Ensemble, greedy_ensemble
from hitachi_mrp.training.loop import Report, Training
from hitachi_mrp.training.model_folder import save_model
from hitachi_mrp.training.parser import Parser


class BuildCorpus(Strict):
    kind: Literal["corpus"] = "corpus"
    corpus: str
    digests: dict[str, str]
    uses_gpu: ClassVar = False

    def run(self, report: Report, gpu: int | None) -> None:
        CORPORA[self.corpus].build().save(layout.CORPUS)


class ComputeFeatures(Strict):
    """Fills the feature cache once, before the jobs that share it."""

    kind: Literal["features"] = "features"
    name: str
    sources: FeatureSources
    files: list[tuple[str, int, int]]  # the name, size and time of each local weight file

    @property
    def uses_gpu(self) -> bool:
        return bool(self.sources.elmo or self.sources.bert)

    def run(self, report: Report, gpu: int | None) -> None:
        pretrained = _open_features(self.sources, Corpus.load(layout.CORPUS), select_device(gpu))
        write_json(layout.features(self.name), pretrained.fingerprints)


class ComputeReferences(Strict):
    kind: Literal["references"] = "references"
    uses_gpu: ClassVar = False

    def run(self, report: Report, gpu: int | None) -> None:
        corpus = Corpus.load(layout.CORPUS)
        write_mrp(layout.BASELINE, references.baseline(corpus))
        examples, lexicons = corpus.train + corpus.stopping + corpus.tuning, Lexicons(corpus.semi)
        write_json(
            layout.CEILINGS, {name: references.ceiling(name, examples, lexicons) for name in FRAMEWORKS}
        )


class Train(Strict):
    kind: Literal["train"] = "train"
    name: str
    settings: Settings
    seed: int
    features: FeatureSources
    start_from: Path | None = None
    uses_gpu: ClassVar = True

    def run(self, report: Report, gpu: int | None) -> None:
        corpus = Corpus.load(layout.CORPUS)
        pretrained = _open_features(self.features, corpus, select_device(gpu))
        corpus.test = []  # training never sees it
        state = layout.training_state(self.name)
        Training(self.settings, self.seed, self.start_from).run(
            corpus, pretrained, layout.training(self.name), report, gpu=gpu, state=state
        )


class FillCell(Strict):
    """Chooses among trained networks on validation set (ii), saves the model, and parses the test set."""

    kind: Literal["cell"] = "cell"
    variant: str
    framework: str
    candidates: list[str]  # names of training runs
    features: FeatureSources
    ensemble: bool = False
    uses_gpu: ClassVar = True

    def run(self, report: Report, gpu: int | None) -> None:
        corpus = Corpus.load(layout.CORPUS)
        device = select_device(gpu)
        pretrained = _open_features(self.features, corpus, device)
        model = layout.model(self.variant)
        selection = self._select(corpus, pretrained, device)
        checkpoints = [layout.training(name) / self.framework for name in selection.members]
        save_model(model, self.framework, checkpoints, pretrained, selection.model_dump())
        # Parsing with the saved folder shows that it is whole.
        parser = Parser.load(model, [self.framework], lambda _: pretrained, device)
        graphs = parser.parse(
            [example.sentence for example in corpus.test if self.framework in example.graphs]
        )
        write_mrp(layout.cell(self.variant, self.framework), graphs[self.framework])

    def _select(self, corpus: Corpus, pretrained: Pretrained, device: Device) -> "Selection":
        if len(self.candidates) == 1:
            return Selection(members=self.candidates)
        examples = [example for example in corpus.tuning if self.framework in example.graphs]

        def score(names: list[str]) -> float:
            networks = [
                load_network(layout.training(name) / self.framework, pretrained).to_device(device)
                for name in names
            ]
            graphs = Ensemble(self.framework, networks).parse([example.sentence for example in examples])
            return score_mrp([example.graphs[self.framework] for example in examples], graphs)[
                self.framework
            ].all.f

        alone = {name: score([name]) for name in self.candidates}
        members, together = greedy_ensemble(alone, score, most=None if self.ensemble else 1)
        return Selection(members=members, validation_f1=together, candidates=alone)


class Selection(Strict):
    members: list[str]
    validation_f1: float | None = None
    candidates: dict[str, float] = {}


Step = Annotated[
    BuildCorpus | ComputeFeatures | ComputeReferences | Train | FillCell, Field(discriminator="kind")
]


def _open_features(sources: FeatureSources, corpus: Corpus, device: Device) -> Pretrained:
    pretrained = Pretrained(sources, device)
    pretrained.cache([example.sentence for part in corpus.parts.values() for example in part])
    return pretrained
