"""GCN-Sem on a user's own text."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from hitachi_mrp.corpora import companion
from hitachi_mrp.corpora.tagger import TAGGERS
from hitachi_mrp.errors import UserError
from hitachi_mrp.gcn_sem.parser import GcnSemParser
from hitachi_mrp.training.text_parser import TextParser


def load_text_parser(folder: Path, frameworks: Sequence[str] | None, gpu: int | None) -> TextParser:
    """spaCy's model for the folder's language gives the tags and the syntactic trees."""
    if others := [name for name in frameworks or () if name != "ucca"]:
        raise UserError(f"{folder} holds no {others[0]} model: GCN-Sem parses into ucca only")
    parser = GcnSemParser.load(folder, gpu)
    if parser.language not in TAGGERS:
        raise UserError(f"{folder} is for the language `{parser.language}`, none of {', '.join(TAGGERS)}")
    return TextParser(parser, ["ucca"], bool(frameworks), partial(companion.parse, language=parser.language))
