"""The recipe of `hitachi-mrp train`: the presets that its options choose, under the user's own settings."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from hitachi_mrp.config.overlay import Overlay
from hitachi_mrp.config.recipe import Recipe, preset, presets
from hitachi_mrp.config.tasks import fixes_a_shape
from hitachi_mrp.encoder.pretrained import TAGGER_VECTORS
from hitachi_mrp.errors import UserError
from hitachi_mrp.registry import REGISTRY, frameworks_of
from hitachi_mrp.settings import FEATURES, FeatureSources
from hitachi_mrp.text.sentence import Example

# Annealing needs the number of epochs beforehand. Four times the sentences get half as many.
EPOCHS_FOR_A_THOUSAND = 30
FEWEST_EPOCHS, MOST_EPOCHS = 5, 150
SHARE_FOR_TRAINED_HEADS = 1 / 8  # more epochs gained nothing on validation data


@dataclass(frozen=True)
class OwnRecipe:
    system: Literal["improved", "paper"]
    size: Literal["small", "paper"]
    overlays: Sequence[Overlay]  # the user's
    initial_features: FeatureSources | None = None  # those of a model that is fine-tuned
    initial_frameworks: Collection[str] = ()

    def __post_init__(self) -> None:
        if self.initial_features:
            if self.system == "paper":
                raise UserError(
                    "--init takes the system from the model that it starts from. Leave out --system."
                )
            features = {key for each in self.overlays for key in each.model_fields_set if key in FEATURES}
            for key in sorted(features | set(filter(is_inherited, self.named))):
                raise UserError(f"--init takes `{key}` from the model that it starts from. Leave it out.")

    def recipe(self, examples: Sequence[Example] = ()) -> Recipe:
        """The schedule suits the training `examples`. All else is known without them."""
        features = Overlay(glove=TAGGER_VECTORS, bert=None)
        if self.initial_features:
            features = Overlay.model_validate(self.initial_features.model_dump())
        return Recipe.resolve([*self._presets(examples), features, *self.overlays])

    def _presets(self, examples: Sequence[Example]) -> Iterator[Overlay]:
        yield from presets(self.size, "own")
        if self.initial_features and self.size == "small":
            yield preset("init")
        if self.system == "paper":
            return
        yield (switches := preset("improved"))
        counts = Counter(task for each in examples for task in {REGISTRY[name].task for name in each.graphs})
        present = {name for each in examples for name in each.graphs}
        with_new_heads = {REGISTRY[name].task for name in present.difference(self.initial_frameworks)}
        for task in dict.fromkeys(framework.task for framework in REGISTRY.values()):
            if self._stops_early(task):
                yield Overlay.model_validate({task: {"annealing": False}})
            elif self.size == "small" and counts[task] and switches.section(task).get("annealing"):
                share = 1 if task in with_new_heads else SHARE_FOR_TRAINED_HEADS
                yield Overlay.model_validate(
                    {task: {"epochs": math.ceil(share * annealed_epochs(counts[task]))}}
                )

    def _stops_early(self, task: str) -> bool:
        """Whether the user's settings for a task ask for early stopping."""
        own: dict[str, object] = {}
        for overlay in self.overlays:
            own |= overlay.all | overlay.section(task)
            for name in (task, *frameworks_of(task)):
                own |= (overlay.improved or {}).get(name) or {}
        return bool(own.get("patience") or own.get("min_updates"))

    @property
    def named(self) -> set[str]:
        """The hyperparameters that the user has set."""
        return {key for overlay in self.overlays for key in overlay.settings_named()}


def annealed_epochs(sentences: int) -> int:
    return min(max(round(EPOCHS_FOR_A_THOUSAND * (1000 / sentences) ** 0.5), FEWEST_EPOCHS), MOST_EPOCHS)


def is_inherited(key: str) -> bool:
    """Whether `--init` must keep a setting. The vocabularies can grow, so their cutoff is free."""
    return fixes_a_shape(key) and key != "min_count"
