"""The DM or PSD node that a token becomes (section 4.4): its label, `pos` and anchor.

The parser's codecs and the conversion of Redwoods must spell nodes alike, so it stands above both.
"""

from functools import cache

from hitachi_mrp.files import read_resource
from hitachi_mrp.graphs.graph import Node, Value
from hitachi_mrp.text.sentence import Token

# spaCy reduces "them" to "they" and "higher" to "high". DM leaves such words as they are.
_UNREDUCED_IN_DM = {"PRP", "JJR", "JJS", "RBR", "RBS"}


def dm_node(index: int, token: Token, frame: str | None) -> Node:
    keeps_form = token.xpos in _UNREDUCED_IN_DM or token.lemma == "be"
    return _node(index, token, token.form.lower() if keeps_form else token.lemma, frame)


def psd_node(index: int, token: Token, frame: str | None, special_labels: bool = True) -> Node:
    special, form = _special_labels() if special_labels else {}, token.form.lower()
    label = special.get((form, token.xpos)) or special.get((form, None)) or token.lemma.lower()
    return _node(index, token, label, frame)


def _node(index: int, token: Token, label: str, frame: str | None) -> Node:
    properties: list[tuple[str, Value]] = [("pos", token.penn_tag)]
    if frame is not None:
        properties.append(("frame", frame))
    return Node(index, label, properties, [token.span])


@cache
def _special_labels() -> dict[tuple[str, str | None], str]:
    return {
        (form, tag): entry["label"]
        for entry in read_resource("psd_labels.yaml")
        for form in entry["forms"]
        for tag in entry.get("tags", [None])
    }
