"""The recipe of `hitachi-mrp train`: the presets that its options choose, under the user's own settings."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from hitachi_mrp.config.overlay import Overlay
from hitachi_mrp.config.recipe import Recipe, preset, presets
from hitachi_mrp.config.tasks import fixes_a_shape
from hitachi_mrp.encoder.pretrained import TAGGER_VECTORS
from hitachi_mrp.errors import UserError
from hitachi_mrp.registry import REGISTRY
from hitachi_mrp.settings import FEATURES, FeatureSources
from hitachi_mrp.text.sentence import Example

# Annealing needs the number of epochs beforehand. Four times the sentences get half as many.
EPOCHS_FOR_A_THOUSAND = 30
FEWEST_EPOCHS, MOST_EPOCHS = 5, 150


@dataclass(frozen=True)
class OwnRecipe:
    system: Literal["improved", "paper"]
    size: Literal["small", "paper"]
    overlays: Sequence[Overlay]  # the user's
    initial_features: FeatureSources | None = None  # those of a model that is fine-tuned

    def __post_init__(self) -> None:
        if self.initial_features:
            features = {key for each in self.overlays for key in each.model_fields_set if key in FEATURES}
            for key in sorted(features | set(filter(is_inherited, self._named))):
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
        if self._named & {"patience", "min_updates"}:  # the user asks for early stopping
            yield Overlay(all={"annealing": False})
        elif self.size == "small":
            counts = Counter(task for each in examples for task in {REGISTRY[n].task for n in each.graphs})
            for task, count in counts.items():
                if switches.section(task).get("annealing"):
                    yield Overlay.model_validate({task: {"epochs": annealed_epochs(count)}})

    @property
    def _named(self) -> set[str]:
        return {key for overlay in self.overlays for key in overlay.settings_named()}


def annealed_epochs(sentences: int) -> int:
    return min(max(round(EPOCHS_FOR_A_THOUSAND * (1000 / sentences) ** 0.5), FEWEST_EPOCHS), MOST_EPOCHS)


def is_inherited(key: str) -> bool:
    """Whether `--init` must keep a setting. The vocabularies can grow, so their cutoff is free."""
    return fixes_a_shape(key) and key != "min_count"
