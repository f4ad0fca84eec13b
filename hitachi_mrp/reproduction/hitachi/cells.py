"""One cell of Table 3: choose its networks on the tuning set, save the model, and parse with it."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from hitachi_mrp.corpora.corpus import training_terms
from hitachi_mrp.corpora.store import CorpusStore, own_test
from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.files import read_json, read_text, write_json, write_text
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.graphs.mrp import write_mrp
from hitachi_mrp.nn.device import Device, select_device
from hitachi_mrp.parsing.model_folder import SELECTION, record_validation, restore, save_model, withdraw
from hitachi_mrp.parsing.parser import Parser
from hitachi_mrp.reproduction.hitachi import places
from hitachi_mrp.reproduction.hitachi.evaluation_set import score_evaluation_set
from hitachi_mrp.reproduction.hitachi.selection import Outcome, Selection, Selector
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.jobs import Allocation, Step, differences_of
from hitachi_mrp.settings import FeatureSources
from hitachi_mrp.text.sentence import Example
from hitachi_mrp.training.loop import Report


class FillCell(Step):
    kind: Literal["cell"] = "cell"
    variant: str
    framework: str
    candidates: list[str]  # names of training runs
    features: FeatureSources
    ensemble: bool = False
    decoding: dict[str, Any] = {}  # settings in which the saved model differs from the trained one
    follows: str | None = None  # a variant whose cell has the same candidates, and has scored each alone

    def run(self, report: Report, given: Allocation) -> None:
        store, device = CorpusStore(places.CORPUS), select_device(given.gpu)
        own_tests = [
            n for n in store.contents.own_tests if store.contents.graphs[own_test(n)][self.framework]
        ]
        parts = {
            part: store.examples(part, self.framework)
            for part in ("tuning", "test", "unscored", *map(own_test, own_tests))
        }
        pretrained = Pretrained(self.features, device)
        pretrained.cache(
            [example.sentence for examples in parts.values() for example in examples], store.digest
        )
        earlier = self._earlier_selection()
        selection, validation = self._select(earlier, parts["tuning"], pretrained, device)
        model = layout.model(self.variant)
        checkpoints = [layout.training(name) / self.framework for name in selection.members]
        notes, data = selection.model_dump(), training_terms(store.contents.report)
        save_model(model, self.framework, checkpoints, pretrained, notes, self.decoding, data)
        if self.follows and selection == earlier:
            copies = zip(
                self._files(self.follows, own_tests), self._files(self.variant, own_tests), strict=True
            )
            for source, target in copies:
                write_text(target, read_text(source))
            self._record_score()
            return
        # Parsing with the saved folder shows that it is whole.
        parser = Parser.load(model, [self.framework], lambda _: pretrained, device)

        def parse(examples: Sequence[Example]) -> list[Graph]:
            return parser.parse([example.sentence for example in examples])[self.framework]

        write_mrp(places.cell(self.variant, self.framework), parse(parts["test"] + parts["unscored"]))
        parsed = {name: parse(parts[own_test(name)]) for name in own_tests}
        examples = {name: parts[own_test(name)] for name in own_tests}
        validation = validation or Outcome.of(self.framework, parts["tuning"], parse(parts["tuning"]))
        self._write(validation, examples, parsed, store.contents.evaluation_set)
        self._record_score()

    def uses_gpu(self) -> bool:
        return True

    def frameworks_run(self) -> list[str]:
        return [self.framework]

    def provenance(self, folder: Path) -> dict[str, Any]:
        selection = read_json(folder / layout.model(self.variant) / self.framework / SELECTION)
        scores = read_json(folder / places.cell_scores(self.variant, self.framework))
        return {**selection, "decoding": self.decoding, **scores}

    def differences(self, job: str, recorded: Mapping[str, Any]) -> Iterator[str]:
        record = recorded["jobs"][job]
        trials = len(record.get("candidates") or record.get("members", ()))
        ours = {"the number of trials": len(self.candidates), "decoding": self.decoding}
        return differences_of(job, ours, {"the number of trials": trials, **record})

    def _record_score(self) -> None:
        scores = read_json(places.cell_scores(self.variant, self.framework))
        record_validation(
            layout.model(self.variant), self.framework, {"tuning": {"mrp": scores["validation"]}}
        )

    def _earlier_selection(self) -> Selection | None:
        if not self.follows:
            return None
        return Selection(**read_json(layout.model(self.follows) / self.framework / SELECTION))

    def _select(
        self, earlier: Selection | None, examples: Sequence[Example], pretrained: Pretrained, device: Device
    ) -> tuple[Selection, Outcome | None]:
        """Returns the choice, and its outcome on the examples if choosing gave that."""
        if len(self.candidates) == 1:
            return Selection(members=self.candidates), None
        selector = Selector(self.framework, examples, pretrained, device)
        if earlier is None:
            return selector.best_alone(self.candidates)
        return selector.best_together(earlier.candidates) if self.ensemble else (earlier, None)

    def _write(
        self,
        validation: Outcome,
        examples: dict[str, list[Example]],
        parsed: dict[str, list[Graph]],
        evaluation_set: Sequence[str],
    ) -> None:
        """`examples` and `parsed` are by test split. Those of the evaluation set are scored together."""
        cell = self.variant, self.framework
        write_mrp(places.cell_validation(*cell), validation.graphs)
        counts, gold = {}, {}
        for name, graphs in parsed.items():
            write_mrp(places.cell_own_test(*cell, name), graphs)
            if name in evaluation_set:
                gold[name] = [example.graphs[self.framework] for example in examples[name]]
            else:
                counts[name] = Outcome.of(self.framework, examples[name], graphs).score.as_json()
        evaluation = score_evaluation_set(self.framework, gold, parsed)
        write_json(
            places.cell_scores(*cell),
            {
                "validation": validation.score.as_json(),
                "own_tests": counts,
                "evaluation_set": {metric: score.model_dump() for metric, score in evaluation.items()},
            },
        )

    def _files(self, variant: str, own_tests: Sequence[str]) -> list[Path]:
        cell = variant, self.framework
        return [*places.cell_files(*cell), *(places.cell_own_test(*cell, name) for name in own_tests)]


class CellModel(NamedTuple):
    """A cell's part of its variant's model folder."""

    variant: str
    framework: str

    @property
    def path(self) -> Path:
        return layout.model(self.variant) / self.framework

    def withdraw(self, folder: Path, destination: Path) -> None:
        withdraw(folder / layout.model(self.variant), self.framework, destination)

    def restore(self, folder: Path, source: Path) -> None:
        restore(folder / layout.model(self.variant), self.framework, source)
