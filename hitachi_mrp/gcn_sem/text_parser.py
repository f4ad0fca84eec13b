"""GCN-Sem on a user's own text. Its networks are imported only for a folder that may be its own."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from hitachi_mrp.corpora import DEMO
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_model
from hitachi_mrp.parsing.model_folder import MANIFEST
from hitachi_mrp.parsing.safe_loading import CARD, Card
from hitachi_mrp.parsing.text_parser import TextParser, warn_of_toy
from hitachi_mrp.text import tagger as companion
from hitachi_mrp.text.spacy_models import TAGGERS


def language_of(folder: Path) -> str | None:
    """The language of a GCN-Sem model, or None for any other folder. It loads no weights."""
    if (folder / MANIFEST).exists():
        return None
    from hitachi_mrp.gcn_sem.model_folder import DESCRIPTION, read_description

    if not (folder / DESCRIPTION).exists():
        return None
    if (language := read_description(folder).language) not in TAGGERS:
        raise UserError(f"{folder} is for the language `{language}`, none of {', '.join(TAGGERS)}")
    return language


def load_text_parser(folder: Path, frameworks: Sequence[str] | None, gpu: int | None) -> TextParser:
    """spaCy gives the tokens, which like the annotators' are not PTB-style, and the tags and the trees."""
    from hitachi_mrp.gcn_sem.parser import GcnSemParser

    if others := [name for name in frameworks or () if name != "ucca"]:
        raise UserError(f"{folder} holds no {others[0]} model: GCN-Sem parses into ucca only")
    parser = GcnSemParser.load(folder, gpu)
    if (folder / CARD).exists() and DEMO in read_model(folder / CARD, Card).training_data:
        warn_of_toy(folder, f"`{DEMO}`")
    analyse = partial(companion.parse, language=parser.language)
    return TextParser(parser, ["ucca"], bool(frameworks), analyse, parser.language)
