"""What to run: the corpus and settings that were asked for, given what this machine can get."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from hitachi_mrp.config.overlay import Overlay
from hitachi_mrp.config.recipe import Recipe, presets
from hitachi_mrp.corpora import DEFAULT, MRP2019
from hitachi_mrp.corpora.catalogue import CORPORA, Supplied
from hitachi_mrp.encoder.bert import Bert
from hitachi_mrp.encoder.pretrained import TAGGER_VECTORS
from hitachi_mrp.errors import UnavailableError, UserError
from hitachi_mrp.reproduction.hitachi import licensed
from hitachi_mrp.reproduction.hitachi.variants import IMPROVED, ROWS, VARIANTS, uses_bert

_BERT_IS_OFF = "the settings turn BERT off"
_CORPUS_OF_KEY = {"redwoods": "open", "czengvallex": MRP2019, "held_out": MRP2019}


@dataclass(frozen=True)
class Experiment:
    corpus: str
    size: str
    recipe: Recipe
    customised: bool = False  # by the user's own overlay
    why_demo: str | None = None  # set when `demo` stands in for the default corpus
    why_no_bert: str | None = None
    data: Path | None = None  # the licensed release

    @classmethod
    def prepare(
        cls,
        corpus: str | None,
        size: str,
        settings: Path | None,
        download: bool = True,
        data: Path | None = None,
    ) -> Self:
        """Resolve the settings and fetch the inputs. A corpus asked for by name is never replaced."""
        own = Overlay.read(settings, must_exist=corpus != MRP2019) if settings else Overlay()
        own.require_used(settings, {})
        if corpus == MRP2019:
            experiment = cls._licensed(size, own, download, data.expanduser().resolve() if data else None)
        elif data:
            raise UserError(f"--data goes with --corpus {MRP2019}")
        else:
            experiment = cls._public(corpus, size, own, download)
        own.require_used(settings, experiment._unused())
        return replace(experiment, customised=bool(settings))

    @classmethod
    def _public(cls, corpus: str | None, size: str, own: Overlay, download: bool) -> Self:
        name, why_demo = corpus or DEFAULT, None
        try:
            if download:
                CORPORA[name].obtain()
        except UnavailableError as error:
            if corpus:
                raise
            name, why_demo = "demo", str(error)
        recipe = _recipe(name, size, [own])
        why_no_bert = None if recipe.features.bert else _BERT_IS_OFF
        try:
            if download and recipe.features.bert:
                Bert(recipe.features.bert)
        except UnavailableError as error:
            why_no_bert = f"no BERT weights ({error})"
        return cls(name, size, recipe, why_demo=why_demo, why_no_bert=why_no_bert)

    @classmethod
    def _licensed(cls, size: str, own: Overlay, download: bool, data: Path | None) -> Self:
        """On the licensed release, nothing is left out unless the user turns it off."""
        recipe = _recipe(MRP2019, size, [licensed.found_in(data, size), own])
        licensed.check_inputs(data, size, recipe, own, download)
        why_no_bert = None if recipe.features.bert else _BERT_IS_OFF
        return cls(MRP2019, size, recipe, why_no_bert=why_no_bert, data=data)

    def _unused(self) -> dict[str, str]:
        """The keys of the settings that no job of this experiment would read, each with the reason."""
        unused = {}
        if not CORPORA[self.corpus].has_extra_data:
            unused["extra_data"] = f"the {self.corpus} corpus has no extra data"
        if self.why_no_bert:
            lack = _BERT_IS_OFF if not self.recipe.features.bert else f"there are {self.why_no_bert}"
            unused |= dict.fromkeys(
                ["multitask", "fine_tuning", IMPROVED], f"it is for runs with BERT, and {lack}"
            )
        return unused

    @property
    def seed(self) -> int:
        return self.recipe.seed

    @property
    def scale(self) -> str:
        """The section of `resources/demands.yaml` that its jobs fall under."""
        return "paper" if self.size == "paper" else "large" if self.corpus == "open" else "small"

    @property
    def default_folder(self) -> Path:
        return Path("runs", f"{self.corpus}-{self.size}")

    def warnings(self) -> Iterator[str]:
        if self.why_demo:
            yield f"Running the demo corpus, because {DEFAULT} is unavailable: {self.why_demo}"
        if self.why_no_bert:
            yield f"Leaving out the BERT rows: {self.why_no_bert}"

    @property
    def supplied(self) -> Supplied:
        return self.recipe.supplied.model_copy(update={"data": self.data})

    @cached_property
    def digests(self) -> dict[str, str]:
        """A digest for each file that the corpus is built from."""
        return CORPORA[self.corpus].digests() | self.supplied.digests()

    @property
    def variants(self) -> list[str]:
        return list(VARIANTS if self.recipe.improved is None else ROWS)

    @property
    def not_run(self) -> dict[str, str]:
        """The variants that cannot be run, each with the reason."""
        reason = self.why_no_bert
        return {variant: reason for variant in self.variants if reason and uses_bert(variant)}


def _recipe(corpus: str, size: str, overlays: list[Overlay]) -> Recipe:
    vectors = Overlay(glove=TAGGER_VECTORS if CORPORA[corpus].needs_tagger else None)
    recipe = Recipe.resolve([vectors, *presets(size, corpus), *overlays])
    for key, owner in _CORPUS_OF_KEY.items():
        if getattr(recipe.supplied, key) and corpus != owner:
            raise UserError(f"`{key}` is a setting of the {owner} corpus, and this run is on {corpus}")
    return recipe


def fallback_note(why_demo: str) -> str:
    return f"This is the demo corpus, because {DEFAULT} is unavailable: {why_demo}."
