"""What to run: the corpus and settings that were asked for, given what this machine can get."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from hitachi_mrp.corpora.catalogue import CORPORA, Supplied
from hitachi_mrp.encoder.bert import Bert
from hitachi_mrp.encoder.pretrained import TAGGER_VECTORS
from hitachi_mrp.errors import UnavailableError, UserError
from hitachi_mrp.training.recipe import Overlay, Recipe, presets

VARIANTS = {
    "sfl": "SFL",
    "sfl-ensemble": "SFL (ensemble)",
    "bert-sfl": "BERT+SFL (NT)",
    "bert-mtl": "BERT+MTL (NT)",
    "bert-mtl-ft": "BERT+MTL+FT (NT)",
}
IMPROVED = "improved"  # the one row that is not the paper's
ROWS = VARIANTS | {IMPROVED: "Improved"}


@dataclass(frozen=True)
class Experiment:
    corpus: str
    size: str
    recipe: Recipe
    customised: bool = False  # by the user's own overlay
    why_demo: str | None = None  # set when `demo` stands in for the default corpus
    why_no_bert: str | None = None

    @classmethod
    def prepare(cls, corpus: str | None, size: str, settings: Path | None, download: bool = True) -> Self:
        """Resolve the settings and fetch the inputs. A corpus asked for by name is never replaced."""
        own = [Overlay.read(settings)] if settings else []
        name, why_demo = corpus or "sample", None
        try:
            if download:
                CORPORA[name].obtain()
        except UnavailableError as error:
            if corpus:
                raise
            name, why_demo = "demo", str(error)
        vectors = Overlay(glove=TAGGER_VECTORS if CORPORA[name].needs_tagger else None)
        recipe = Recipe.resolve([vectors, *presets(size, name), *own])
        if recipe.redwoods and name != "open":
            raise UserError(f"`redwoods` adds to the open corpus, and this run is on {name}")
        why_no_bert = None if recipe.features.bert else "the settings turn BERT off"
        try:
            if download and recipe.features.bert:
                Bert(recipe.features.bert)
        except UnavailableError as error:
            why_no_bert = f"no BERT weights ({error})"
        return cls(name, size, recipe, bool(own), why_demo, why_no_bert)

    @property
    def supplied(self) -> Supplied:
        return Supplied(redwoods=self.recipe.redwoods)

    @cached_property
    def digests(self) -> dict[str, str]:
        """Of the files that the corpus is built from."""
        return CORPORA[self.corpus].digests() | self.supplied.digests()

    @property
    def variants(self) -> list[str]:
        return list(VARIANTS if self.recipe.improved is None else ROWS)

    @property
    def not_run(self) -> dict[str, str]:
        """The variants that cannot be run, each with the reason."""
        reason = self.why_no_bert
        return {variant: reason for variant in self.variants if reason and uses_bert(variant)}


def uses_bert(variant: str) -> bool:
    return not variant.startswith("sfl")
