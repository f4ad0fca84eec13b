"""A sentence with its companion data (section 3.1), and with its gold graphs."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from hitachi_mrp.graphs.graph import Graph, Span

OUTSIDE = "O"


@dataclass(frozen=True)
class Token:
    form: str  # normalised, so it may differ from the text under `start:end`
    lemma: str
    upos: str
    xpos: str
    start: int
    end: int
    entity: str = OUTSIDE  # a BIO tag, such as B-PERSON
    head: int | None = None  # the index of its syntactic head; None for a root, or where there is no parse

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def penn_tag(self) -> str:
        """The graphs follow the Penn Treebank, where "to" is TO even as a preposition. spaCy's is then IN."""
        return "TO" if (self.form.lower(), self.xpos) == ("to", "IN") else self.xpos


@dataclass(frozen=True)
class Sentence:
    id: str
    text: str
    tokens: tuple[Token, ...]

    def tokens_under(self, anchors: Iterable[Span]) -> list[int]:
        """The indices of the tokens that overlap any of `anchors`."""
        tokens = self.tokens
        under = {
            index
            for start, end in anchors
            for index, token in enumerate(tokens)
            if token.start < end and start < token.end
        }
        return sorted(under)

    def negated_auxiliary(self, index: int) -> range | None:
        """The two tokens of "couldn't" or "cannot", if this is one of them."""
        for start in (index, index - 1):
            pair = self.tokens[max(start, 0) : start + 2]
            is_one_word = len(pair) == 2 and pair[0].end == pair[1].start and pair[0].form.isalpha()
            if is_one_word and pair[1].form.lower() in ("n't", "not"):
                return range(start, start + 2)
        return None


@dataclass
class Example:
    sentence: Sentence
    graphs: dict[str, Graph] = field(default_factory=dict)  # by framework

    def renamed(self, new_id: str) -> "Example":
        graphs = {name: replace(graph, id=new_id) for name, graph in self.graphs.items()}
        return Example(replace(self.sentence, id=new_id), graphs)
