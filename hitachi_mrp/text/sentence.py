"""A sentence with its companion data (section 3.1) and its gold graphs, and how long it may be."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.graph import Graph, Span

OUTSIDE = "O"


MAX_TOKENS = 600  # the task's longest sentence has 429, and decoding costs their square
MAX_CHARACTERS = 10_000
MAX_UNBROKEN = 1_000  # characters without a space, on which the tokeniser is slow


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


def frameworks_of(examples: Iterable[Example]) -> list[str]:
    """The frameworks that the examples have graphs in, as they are first met."""
    return list(dict.fromkeys(name for example in examples for name in example.graphs))


def check_text(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise UserError(f"a sentence of {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
    longest = max(map(len, text.split()), default=0)
    if longest > MAX_UNBROKEN:
        raise UserError(f"{longest:,} characters without a space; the limit is {MAX_UNBROKEN:,}")


def check_tokens(count: int) -> None:
    if count > MAX_TOKENS:
        raise UserError(f"a sentence of {count:,} tokens; the limit is {MAX_TOKENS:,}")
