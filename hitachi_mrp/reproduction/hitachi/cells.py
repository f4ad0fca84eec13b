"""One cell of Table 3: choose its networks on validation set (ii), save the model, and parse with it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal

from hitachi_mrp.corpora.corpus import training_terms
from hitachi_mrp.corpora.store import CorpusStore, own_test
from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.files import read_json, read_text, write_json, write_text
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.graphs.mrp import write_mrp
from hitachi_mrp.nn.device import Device, select_device
from hitachi_mrp.parsing.model_folder import SELECTION, record_validation, save_model
from hitachi_mrp.parsing.parser import Parser
from hitachi_mrp.reproduction.hitachi.evaluation_set import score_evaluation_set
from hitachi_mrp.reproduction.hitachi.selection import Outcome, Selection, Selector
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.settings import FeatureSources, Strict
from hitachi_mrp.text.sentence import Example
from hitachi_mrp.training.loop import Report


class FillCell(Strict):
    kind: Literal["cell"] = "cell"
    variant: str
    framework: str
    candidates: list[str]  # names of training runs
    features: FeatureSources
    ensemble: bool = False
    decoding: dict[str, Any] = {}  # settings in which the saved model differs from the trained one
    follows: str | None = None  # a variant whose cell has the same candidates, and has scored each alone
    uses_gpu: ClassVar = True

    def run(self, report: Report, gpu: int | None) -> None:
        store, device = CorpusStore(layout.CORPUS), select_device(gpu)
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

        write_mrp(layout.cell(self.variant, self.framework), parse(parts["test"] + parts["unscored"]))
        parsed = {name: parse(parts[own_test(name)]) for name in own_tests}
        examples = {name: parts[own_test(name)] for name in own_tests}
        validation = validation or Outcome.of(self.framework, parts["tuning"], parse(parts["tuning"]))
        self._write(validation, examples, parsed, store.contents.evaluation_set)
        self._record_score()

    def _record_score(self) -> None:
        scores = read_json(layout.cell_scores(self.variant, self.framework))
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
        """With the chosen networks' outcome on the examples, if choosing them gave it."""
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
        write_mrp(layout.cell_validation(*cell), validation.graphs)
        counts, gold = {}, {}
        for name, graphs in parsed.items():
            write_mrp(layout.cell_own_test(*cell, name), graphs)
            if name in evaluation_set:
                gold[name] = [example.graphs[self.framework] for example in examples[name]]
            else:
                counts[name] = Outcome.of(self.framework, examples[name], graphs).score.as_json()
        evaluation = score_evaluation_set(self.framework, gold, parsed)
        write_json(
            layout.cell_scores(*cell),
            {
                "validation": validation.score.as_json(),
                "own_tests": counts,
                "evaluation_set": {metric: score.model_dump() for metric, score in evaluation.items()},
            },
        )

    def _files(self, variant: str, own_tests: Sequence[str]) -> list[Path]:
        cell = variant, self.framework
        return [*layout.cell_files(*cell), *(layout.cell_own_test(*cell, name) for name in own_tests)]
