"""What a run folder or a recorded one holds. Each file is read and scored once, when first asked for."""

from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.corpora.downloads import fetch, source
from hitachi_mrp.corpora.store import CONTENTS, CorpusStore
from hitachi_mrp.errors import UserError, first_problem
from hitachi_mrp.files import read_json
from hitachi_mrp.graphs.graph import FRAMEWORKS, Graph
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.reproduction import layout
from hitachi_mrp.reproduction.experiment import ROWS
from hitachi_mrp.reproduction.table3 import Table3
from hitachi_mrp.scoring.mrp import MrpScore, score_mrp

TABLE3, PROVENANCE, ABLATIONS = "table3.json", "provenance.json", "ablations.json"

_Model = TypeVar("_Model", bound=BaseModel)


class Results:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._predictions: dict[str, list[Graph]] = {}
        self._scores: dict[str, dict[str, MrpScore]] = {}

    @property
    def is_recorded(self) -> bool:
        """Recorded results are for sharing, so nothing that is written there may hold a test sentence."""
        return not (self.folder / layout.WORK).is_dir()

    @cached_property
    def table3(self) -> Table3 | None:
        return self._read(TABLE3, Table3)

    @cached_property
    def provenance(self) -> dict[str, Any]:
        return read_json(self.folder / PROVENANCE) if (self.folder / PROVENANCE).exists() else {}

    @property
    def variants(self) -> list[str]:
        """Those with predictions, in the table's order. `layout.BASELINE_ROW` has some too."""
        return [variant for variant in ROWS if (self.folder / layout.predictions(variant)).exists()]

    @cached_property
    def gold(self) -> list[Graph]:
        """The test graphs. There are none for a recorded licensed run, or a release that lacks them."""
        if (self.folder / layout.CORPUS / CONTENTS).exists():
            examples = CorpusStore(self.folder / layout.CORPUS).examples("test", *FRAMEWORKS)
        elif self.table3 and CORPORA[self.table3.corpus].tests_on_lpps:
            return read_mrp(fetch(source("lpps")))
        else:
            examples = demo_examples("test") if self.table3 and self.table3.corpus == "demo" else []
        return [graph for example in examples for graph in example.graphs.values()]

    def predictions(self, variant: str) -> list[Graph]:
        if variant not in self._predictions:
            path = self.folder / layout.predictions(variant)
            self._predictions[variant] = read_mrp(path) if path.exists() else []
        return self._predictions[variant]

    def scores(self, variant: str) -> dict[str, MrpScore]:
        """By framework, for those that the variant has. `MrpScore.graphs` has each sentence's."""
        if variant not in self._scores:
            system = self.predictions(variant)
            predicted = {graph.framework for graph in system}
            scores = score_mrp([graph for graph in self.gold if graph.framework in predicted], system)
            self._scores[variant] = {name: scores[name] for name in FRAMEWORKS if name in scores}
        return self._scores[variant]

    def _read(self, name: str, model: type[_Model]) -> _Model | None:
        if not (path := self.folder / name).exists():
            return None
        try:
            return model.model_validate(read_json(path))
        except ValidationError as error:
            raise UserError(f"{path}: {first_problem(error)}") from None
