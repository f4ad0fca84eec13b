"""A model folder, `<framework>/<member>/`, loaded to parse with."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Self

from hitachi_mrp.corpora.sentence import Sentence
from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.errors import UserError
from hitachi_mrp.frameworks.registry import REGISTRY
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.settings import FeatureSources
from hitachi_mrp.training.checkpoint import load_network
from hitachi_mrp.training.ensemble import Ensemble
from hitachi_mrp.training.model_folder import bundled_features, check_model, members


class Parser:
    def __init__(self, ensembles: Mapping[str, Ensemble]) -> None:
        self.ensembles = ensembles

    @classmethod
    def load(
        cls,
        folder: Path,
        frameworks: Sequence[str],
        open_features: Callable[[FeatureSources], Pretrained] = Pretrained,
    ) -> Self:
        """Load `frameworks`, and those that they build on."""
        check_model(folder, with_foundations(frameworks))
        open_once = cache(open_features)
        ensembles = {}
        for name in with_foundations(frameworks):
            if not (found := members(folder, name)):
                raise UserError(f"{folder} holds no {name} model")
            networks = [load_network(member, open_once(bundled_features(folder, member))) for member in found]
            ensembles[name] = Ensemble(name, networks)
        return cls(ensembles)

    def parse(self, sentences: Sequence[Sentence]) -> dict[str, list[Graph]]:
        """The sentences' graphs, by framework."""
        parsed: dict[str, list[Graph]] = {}
        for name, ensemble in self.ensembles.items():
            parsed[name] = ensemble.parse(sentences, parsed)
        return parsed


def with_foundations(frameworks: Sequence[str]) -> list[str]:
    needed = {*frameworks, *(REGISTRY[name].builds_on for name in frameworks)}
    return [name for name in REGISTRY if name in needed]
