"""What a run on the licensed release needs from the user, checked all at once before anything is trained."""

from collections.abc import Callable
from pathlib import Path

from hitachi_mrp.config.overlay import Overlay
from hitachi_mrp.config.recipe import Recipe
from hitachi_mrp.corpora import MRP2019
from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.corpora.downloads import fetch, source
from hitachi_mrp.corpora.lexicons import read_czengvallex
from hitachi_mrp.corpora.mrp2019 import Release
from hitachi_mrp.encoder.bert import Bert
from hitachi_mrp.encoder.elmo import Elmo
from hitachi_mrp.encoder.glove import WordVectors
from hitachi_mrp.encoder.pretrained import TAGGER_VECTORS
from hitachi_mrp.errors import UnavailableError, UserError
from hitachi_mrp.text.spacy_models import tagger_folder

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


def found_in(data: Path | None, size: str) -> Overlay:
    """The optional files in the data folder. At the paper's size nothing stands in for GloVe."""
    paths = {key: data / name for key, name in _USUAL_NAMES.items()} if data else {}
    found = {key: str(path) for key, path in paths.items() if path.exists()}
    return Overlay.model_validate(({"glove": None} if size == "paper" else {}) | found)


def check_inputs(data: Path | None, size: str, recipe: Recipe, own: Overlay, download: bool) -> None:
    """`own` is the user's overlay, which can turn off a feature that the paper's size would need."""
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
