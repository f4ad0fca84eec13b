"""The networks of a model folder, loaded to parse tagged sentences with."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from typing import Self

from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.nn.device import Device
from hitachi_mrp.parsing.model_folder import bundled_features, check_model, members
from hitachi_mrp.registry import REGISTRY, with_foundations
from hitachi_mrp.settings import FeatureSources
from hitachi_mrp.text.sentence import Sentence
from hitachi_mrp.training.batches import within_budget
from hitachi_mrp.training.checkpoint import load_frozen
from hitachi_mrp.training.ensemble import Ensemble


class Parser:
    """An ensemble for each framework, in the registry's order, so that EDS comes after DM."""

    def __init__(self, ensembles: Mapping[str, Ensemble]) -> None:
        self.ensembles = ensembles

    @classmethod
    def load(
        cls,
        folder: Path,
        frameworks: Sequence[str],
        open_features: Callable[[FeatureSources], Pretrained] | None = None,
        device: Device = "@numpy",
        well_formed: bool = False,
    ) -> Self:
        """Load `frameworks`, and those that they build on. `Ensemble` explains `well_formed`."""
        check_model(folder, with_foundations(frameworks))
        open_once = cache(open_features or partial(Pretrained, device=device))
        # A shared network is loaded once, for all its frameworks.
        load_once = cache(
            lambda member: load_frozen(member, open_once(bundled_features(folder, member)), device)
        )
        ensembles = {}
        for name in with_foundations(frameworks):
            networks = []
            for member in members(folder, name):
                network = load_once(member)
                if name not in network.heads:
                    raise UserError(f"{member} was not trained on {name}")
                networks.append(network)
            if not networks:
                raise UserError(f"{folder} holds no {name} model")
            if len(networks) > 1 and not REGISTRY[name].ensembles:
                raise UserError(f"{folder / name} holds {len(networks)} networks, but {name} has no ensemble")
            ensembles[name] = Ensemble(name, networks, well_formed)
        return cls(ensembles)

    def words_known(self, framework: str) -> int:
        """The size of a framework's vocabulary of lemmas, which shows how much data it was trained on."""
        return len(self.ensembles[framework].members[0].vocabularies.lemma.entries)

    def parse(self, sentences: Sequence[Sentence]) -> dict[str, list[Graph]]:
        """The sentences' graphs, by framework."""
        parsed = [
            graphs
            for batch in within_budget(sentences, lambda sentence: sentence)
            for graphs in self.parse_each(batch, [self.ensembles.keys()] * len(batch))
        ]
        return {name: [graphs[name] for graphs in parsed] for name in self.ensembles}

    def parse_each(
        self, batch: Sequence[Sentence], wanted: Sequence[Collection[str]]
    ) -> list[dict[str, Graph]]:
        """Each sentence's graphs in the frameworks that are wanted for it."""
        parsed: list[dict[str, Graph]] = [{} for _ in batch]
        needed = [with_foundations(names) for names in wanted]
        with ExitStack() as stack:
            networks = dict.fromkeys(member for each in self.ensembles.values() for member in each.members)
            for network in networks:
                stack.enter_context(network.remembering())
            for pretrained in dict.fromkeys(network.pretrained for network in networks):
                stack.enter_context(pretrained.remembering())
            for name, ensemble in self.ensembles.items():
                chosen = [index for index, names in enumerate(needed) if name in names]
                base = REGISTRY[name].builds_on
                earlier = {base: [parsed[index][base] for index in chosen]} if base else {}
                graphs = ensemble.parse([batch[index] for index in chosen], earlier)
                for index, graph in zip(chosen, graphs, strict=True):
                    parsed[index][name] = graph
        return [{name: graphs[name] for name in names} for graphs, names in zip(parsed, wanted, strict=True)]
