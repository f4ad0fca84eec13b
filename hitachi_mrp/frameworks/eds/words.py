"""The input of section 5: a DM graph, gold or predicted, read as words with dependencies."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache

from hitachi_mrp.frameworks.eds.rules import rules
from hitachi_mrp.graphs.graph import Graph, Node
from hitachi_mrp.text.sentence import Sentence

LONGEST_EXPRESSION = 5  # tokens; an `mwe` edge that reaches further is taken for a parser error
_NOUN_TYPES = ("n", "named", "numbered")  # for frames that do not open with an instance variable, x


@dataclass(eq=False)
class Word:
    """A DM node, or the nodes of a multiword expression."""

    tokens: range
    form: str  # in lower case, with "+" between tokens, as in predicates
    lemma: str
    label: str
    tag: str
    frame: str
    is_top: bool = False
    contraction: range | None = None  # the tokens of "can't", for both of its words
    outgoing: list["Dependency"] = field(default_factory=list, repr=False)
    incoming: list["Dependency"] = field(default_factory=list, repr=False)
    position: int = field(init=False)  # its last token
    type: str = field(init=False)  # the first half of the frame: `v_to` of `v_to:e-i-h`
    signature: str = field(init=False)  # the second

    def __post_init__(self) -> None:
        self.position = self.tokens[-1]
        self.set_frame(self.frame)

    def set_frame(self, frame: str) -> None:
        self.frame = frame
        self.type, _, self.signature = frame.partition(":")

    @property
    def is_noun(self) -> bool:
        return self.signature.startswith("x") or self.type.partition("_")[0] in _NOUN_TYPES

    def expects(self, label: str) -> str:
        """The letter that the frame gives this argument: x for a thing, h for a clause, and so on."""
        if label in ("BV", "appos", "compound", "poss", "part"):
            return "x"
        return _variables(self.signature).get(label, "u")

    def link(self, label: str, target: "Word | None") -> None:
        """Add an edge, unless it would be a loop or the second to its target."""
        if target and target is not self and all(edge.target is not target for edge in self.outgoing):
            self.outgoing.append(Dependency(self, label, target))
            target.incoming.append(self.outgoing[-1])

    def dependents(self, *labels: str) -> list["Word"]:
        return [edge.target for edge in self.outgoing if edge.label in labels]


@dataclass(frozen=True)
class Dependency:
    source: Word
    label: str
    target: Word

    @property
    def coordinates(self) -> bool:
        return self.label == "conj" or self.label.endswith("_c")

    def remove(self) -> None:
        self.source.outgoing.remove(self)
        self.target.incoming.remove(self)


def read_words(
    sentence: Sentence, dm: Graph, regroup: Callable[[Sentence, dict[int, Word]], None] | None = None
) -> list[Word]:
    """The words in text order. A node on no token, or on the token of an earlier node, is left out.

    `regroup` may merge more of the words, which it gets by token, before they are linked.
    """
    at_token: dict[int, Word] = {}
    positions: dict[int, int] = {}
    for node in dm.nodes:
        if tokens := sentence.tokens_under(node.anchors):
            positions[node.id] = tokens[-1]
            at_token.setdefault(tokens[-1], _word(sentence, node, range(tokens[0], tokens[-1] + 1)))
    edges = sorted(
        (positions[edge.source], positions[edge.target], edge.label)
        for edge in dm.edges
        if edge.label and edge.source in positions and edge.target in positions
    )
    for source, target, label in edges:
        if label == "mwe":
            merge_words(sentence, at_token, at_token[source], at_token[target])
    if regroup:
        regroup(sentence, at_token)

    # A pair of words has at most one edge, as in DM itself.
    pairs = {(at_token[source], at_token[target]): label for source, target, label in edges if label != "mwe"}
    for (head, dependent), label in pairs.items():
        head.link(label, dependent)
    for top in dm.tops:
        if top in positions:
            at_token[positions[top]].is_top = True
    words = list(dict.fromkeys(word for _, word in sorted(at_token.items())))
    for word in words:
        _find_contraction(sentence, word)
    return words


def merge_words(sentence: Sentence, at_token: dict[int, Word], head: Word, other: Word) -> None:
    """Put one word in the place of both, and of any between them."""
    tokens = range(min(head.tokens[0], other.tokens[0]), max(head.position, other.position) + 1)
    if len(tokens) <= LONGEST_EXPRESSION:
        form = _form(sentence, tokens)
        label = head.label if "+" in head.label else form
        merged = replace(head, tokens=tokens, form=form, lemma=form, label=label)
        at_token.update({index: merged for index in tokens if index in at_token})


@lru_cache
def type_by_tag(tag: str) -> str:
    return next((kind for start, kind in rules().types_by_tag.items() if tag.startswith(start)), "n")


@lru_cache(maxsize=2**10)
def _variables(signature: str) -> dict[str, str]:
    return {f"ARG{number}": letter for number, letter in enumerate(signature.split("-"))}


def _word(sentence: Sentence, node: Node, tokens: range) -> Word:
    last = sentence.tokens[tokens[-1]]
    form = _form(sentence, tokens)
    lemma = last.lemma.lower() if len(tokens) == 1 else form
    tag = node.get("pos") or last.xpos
    return Word(
        tokens, form, lemma, (node.label or lemma).lower(), tag, node.get("frame") or type_by_tag(tag)
    )


def _form(sentence: Sentence, tokens: range) -> str:
    return "+".join(sentence.tokens[index].form.lower() for index in tokens)


def _find_contraction(sentence: Sentence, word: Word) -> None:
    word.contraction = sentence.negated_auxiliary(word.position)
    if word.contraction and word.contraction.start == word.position and word.type == "neg":
        word.set_frame(rules().contracted_frames.get(word.lemma, "v_modal:e-h"))
