"""What a run of the Hitachi parser is asked for: its corpus and settings, given what this machine can get.

A public corpus may do without BERT, or fall back to `demo`. The licensed release needs all of its inputs.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from hitachi_mrp.config.overlay import Overlay
from hitachi_mrp.config.recipe import Recipe, presets
from hitachi_mrp.corpora import DEFAULT, DEMO, MRP2019, OPEN
from hitachi_mrp.corpora.catalogue import CORPORA, Supplied
from hitachi_mrp.corpora.downloads import fetch, source
from hitachi_mrp.corpora.lexicons import read_czengvallex
from hitachi_mrp.corpora.mrp2019 import Release
from hitachi_mrp.encoder.bert import Bert
from hitachi_mrp.encoder.elmo import Elmo
from hitachi_mrp.encoder.glove import WordVectors
from hitachi_mrp.encoder.pretrained import TAGGER_VECTORS
from hitachi_mrp.errors import UnavailableError, UserError
from hitachi_mrp.reproduction.hitachi.variants import IMPROVED, ROWS, VARIANTS, uses_bert
from hitachi_mrp.text.spacy_models import tagger_folder

_BERT_IS_OFF = "the settings turn BERT off"
_CORPUS_OF_KEY = {"redwoods": OPEN, "czengvallex": MRP2019, "held_out": MRP2019}
# In the data folder, these need no settings file.
_USUAL_NAMES = {"glove": "glove.840B.300d.txt", "elmo": "elmo", "czengvallex": "vallex_en.xml"}
_WHERE = {
    "The release": "The LDC licenses it; see http://mrp.nlpl.eu/2019/",
    "GloVe 840B": "Unpack https://nlp.stanford.edu/data/glove.840B.300d.zip in the data folder, "
    "or set `glove` in --settings",
    "ELMo": "Put AllenNLP's elmo_2x4096_512_2048cnn_2xhighway weights and options "
    "(https://allenai.org/allennlp/software/elmo) in the data folder's `elmo`, or set `elmo` in --settings",
    "BERT": "Get it from https://huggingface.co/google-bert, and set `bert` in --settings to its folder",
    "CzEngVallex": "It is optional, and at http://hdl.handle.net/11234/1-1512",
    "The SEM-I": "It is in https://github.com/delph-in/erg, or in a mirror (HITACHI_MRP_MIRROR)",
    "The tagger": "Run `hitachi-mrp setup`",
}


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
        needs_bert: bool = True,
    ) -> Self:
        """Resolve the settings and fetch the inputs. A corpus asked for by name is never replaced.

        Without `needs_bert`, a public corpus leaves BERT's download to a command that runs a row with it.
        """
        own = Overlay.read(settings, must_exist=corpus != MRP2019) if settings else Overlay()
        own.require_used(settings, {})
        if corpus == MRP2019:
            experiment = cls._licensed(size, own, download, data.expanduser().resolve() if data else None)
        elif data:
            raise UserError(f"--data goes with --corpus {MRP2019}")
        else:
            experiment = cls._public(corpus, size, own, download, needs_bert)
        own.require_used(settings, experiment._unused())
        return replace(experiment, customised=bool(settings))

    @classmethod
    def _public(cls, corpus: str | None, size: str, own: Overlay, download: bool, needs_bert: bool) -> Self:
        name, why_demo = corpus or DEFAULT, None
        try:
            if download:
                CORPORA[name].obtain()
        except UnavailableError as error:
            if corpus:
                raise
            name, why_demo = DEMO, str(error)
        recipe = _recipe(name, size, [own])
        why_no_bert = None if recipe.features.bert else _BERT_IS_OFF
        try:
            if download and needs_bert and recipe.features.bert:
                Bert(recipe.features.bert)
        except UnavailableError as error:
            why_no_bert = f"no BERT weights ({error})"
        return cls(name, size, recipe, why_demo=why_demo, why_no_bert=why_no_bert)

    @classmethod
    def _licensed(cls, size: str, own: Overlay, download: bool, data: Path | None) -> Self:
        """On the licensed release, nothing is left out unless the user turns it off."""
        recipe = _recipe(MRP2019, size, [_found_in(data, size), own])
        _check_licensed_inputs(data, size, recipe, own, download)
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
        return "paper" if self.size == "paper" else "large" if self.corpus == OPEN else "small"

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


def _found_in(data: Path | None, size: str) -> Overlay:
    """The optional files in the data folder. At the paper's size nothing stands in for GloVe."""
    paths = {key: data / name for key, name in _USUAL_NAMES.items()} if data else {}
    found = {key: str(path) for key, path in paths.items() if path.exists()}
    return Overlay.model_validate(({"glove": None} if size == "paper" else {}) | found)


def _check_licensed_inputs(
    data: Path | None, size: str, recipe: Recipe, own: Overlay, download: bool
) -> None:
    """Name all that is missing at once. `own`, the user's overlay, can turn a feature off."""
    glove, elmo, bert = recipe.features.glove, recipe.features.elmo, recipe.features.bert
    checks: dict[str, Callable[[], object]] = {"The release": lambda: _check_release(data)}
    required = {"glove", "elmo"} - own.model_fields_set if size == "paper" else set()
    if (glove and glove != TAGGER_VECTORS) or "glove" in required:
        checks["GloVe 840B"] = lambda: WordVectors(_given(glove))
    if elmo or "elmo" in required:
        checks["ELMo"] = lambda: Elmo(_given(elmo))
    if bert and download:
        checks["BERT"] = lambda: Bert(bert)
    if czengvallex := recipe.supplied.czengvallex:
        checks["CzEngVallex"] = lambda: read_czengvallex(czengvallex)
    if download:
        checks["The SEM-I"] = lambda: [fetch(source(name)) for name in CORPORA[MRP2019].downloads]
        checks["The tagger"] = tagger_folder
    missing = []
    for name, check in checks.items():
        try:
            check()
        except UserError as error:
            missing.append(f"- {name}: {str(error).rstrip('.')}. {_WHERE[name]}")
    if missing:
        raise UnavailableError("\n".join([f"{MRP2019} cannot run without these:", *missing]))


def _check_release(data: Path | None) -> None:
    if data is None:
        raise UserError("give its folder with --data")
    if not data.is_dir():
        raise UserError(f"there is no folder {data}")
    release = Release.find(data)
    if missing := release.missing():
        raise UserError(f"{release.root} has no {', '.join(missing)}")


def _given(path: str | None) -> Path:
    if path is None:
        raise UserError("none was given")
    return Path(path)
