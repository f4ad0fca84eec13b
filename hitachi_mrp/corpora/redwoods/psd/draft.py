"""What the rules work on: the word lists, each token with its part of the DM graph, and the PSD so far."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache

from hitachi_mrp.files import read_resource
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.text.sentence import Sentence, Token

ADVERBIALS = ("loc", "temp", "manner", "unspec_manner", "nonsp")
"""DM's labels for an adverbial without a preposition."""

QUOTES = ('"', "'", "``", "''", "“", "”")

_TIME_FRAMES = {"dofm", "dofw", "holiday", "mofy", "numbered_hour", "season", "time", "time_n", "yofc"}
_NOUN_FRAMES = {"generic_entity", "named", "named_n", "part_of", "person", "pron", "thing", *_TIME_FRAMES}
_BE = {"be", "am", "is", "are", "was", "were", "been", "being", "'m", "'re"}


_ALWAYS_ARGUMENTS = ("ACT", "PAT", "ADDR", "ORIG", "EFF", "CPHR", "DPHR")


@dataclass(eq=False)
class Word:
    """A token, with its part of the DM graph and its place in the PSD graph under way."""

    index: int
    token: Token
    form: str  # lower-cased; a multiword's last token has all of it, as in `such+as`
    lemma: str
    in_dm: bool = False
    frame_type: str = ""  # `v_to` of the frame `v_to:e-i-h`
    slots: tuple[str, ...] = ()  # its `i` and `h`
    outgoing: list[tuple[str, Word]] = field(default_factory=list, repr=False)
    incoming: list[tuple[str, Word]] = field(default_factory=list, repr=False)
    parts: list[Word] = field(default_factory=list, repr=False)  # a multiword's earlier tokens
    gaps: list[str] = field(default_factory=list)  # roles that the noun of its relative clause had
    is_top: bool = False
    copula: Word | None = field(default=None, repr=False)  # the "be" of which it is the predicate
    is_used: bool = False  # a rule has found a use for a token that DM leaves out

    @property
    def tag(self) -> str:
        return self.token.xpos

    @property
    def kind(self) -> str:
        """The ERG's part of speech: v, n, a (adverbs too), p, q, c or x."""
        return self.frame_type.partition("_")[0]

    @property
    def sense(self) -> list[str]:
        """The particles and prepositions that the frame names, among other things."""
        return self.frame_type.partition("_")[2].split("-")

    @property
    def is_alphanumeric(self) -> bool:
        return any(map(str.isalnum, self.form))

    @property
    def is_verb(self) -> bool:
        if (
            self.kind == "v"
            or self.frame_type == "a_rvrs"
            or self.frame_type.startswith(("ellipsis", "cop_id"))
        ):
            return True
        return self.kind in ("", "neg") and self.tag.startswith(("VB", "MD"))

    @property
    def is_be(self) -> bool:
        return self.form in _BE or (self.form == "'s" and self.tag == "VBZ")

    @property
    def is_noun(self) -> bool:
        if self.kind == "n" or self.frame_type in _NOUN_FRAMES:
            return True
        takes_argument = self.argument("ARG1") is not None or self.argument("BV") is not None
        return not takes_argument and self.tag.startswith(("NN", "PRP", "CD", "DT", "WP", "WDT", "$"))

    @property
    def is_name(self) -> bool:
        return self.kind == "named" or (self.tag.startswith("NNP") and self.token.form[:1].isupper())

    @property
    def is_time(self) -> bool:
        is_date = self.token.entity.endswith(("DATE", "TIME")) and self.form[:1].isdigit()
        return is_date or self.frame_type in _TIME_FRAMES or self.lemma in lexicon().nouns["time"]

    @property
    def is_deed(self) -> bool:
        return self.kind == "n" and len(self.lemma) > 6 and self.lemma.endswith(lexicon().deed_endings)

    @property
    def is_negation(self) -> bool:
        return self.form in ("not", "n't")

    @property
    def is_preposition(self) -> bool:
        if self.form in ("including", "how+about", "what+about"):
            return True
        return self.kind == "p" or (self.kind in ("temp", "loc") and self.tag in ("IN", "TO"))

    def argument(self, role: str) -> Word | None:
        return next((target for label, target in self.outgoing if label == role), None)

    def governors(self, *roles: str) -> list[Word]:
        return [source for label, source in self.incoming if label in roles]

    def takes_clause(self, role: str) -> bool:
        """Whether the frame has a handle for the role. A quantifier's handles are not its arguments."""
        return self.kind != "q" and ("h", role) in zip(
            self.slots, ("ARG1", "ARG2", "ARG3", "ARG4"), strict=False
        )

    def link(self, label: str, target: Word) -> None:
        if target is not self and (label, target) not in self.outgoing:
            self.outgoing.append((label, target))
            target.incoming.append((label, self))

    def unlink(self, label: str, target: Word) -> None:
        if (label, target) in self.outgoing:
            self.outgoing.remove((label, target))
            target.incoming.remove((label, self))


def read_words(dm: Graph, sentence: Sentence) -> list[Word]:
    """One word for each token. Nodes that share a token become one, and a node without a token is lost."""
    words = [
        Word(index, token, token.form.lower().replace("’", "'"), token.lemma.lower())
        for index, token in enumerate(sentence.tokens)
    ]
    by_id = {}
    for node in dm.nodes:
        if under := [words[index] for index in sentence.tokens_under(node.anchors)]:
            word = by_id[node.id] = max(under, key=lambda word: word.token.end - word.token.start)
            word.frame_type, _, slots = (node.get("frame") or "").partition(":")
            word.in_dm, word.slots = True, tuple(slots.split("-")[1:])
            word.is_top |= node.id in dm.tops
    for edge in dm.edges:
        if edge.source in by_id and edge.target in by_id:
            by_id[edge.source].link(edge.label or "", by_id[edge.target])
    for word in words:
        _join_multiword(word)
    return words


def _join_multiword(word: Word) -> None:
    parts = (part for label, part in word.outgoing if label == "mwe")
    word.parts = sorted(parts, key=lambda part: part.index)
    for part in word.parts:
        word.unlink("mwe", part)
        part.is_used = True
    word.form = "+".join(part.form for part in [*word.parts, word])


def between(words: list[Word], one: Word, other: Word) -> list[Word]:
    first, last = sorted((one.index, other.index))
    return words[first + 1 : last]


def is_free(word: Word) -> bool:
    """Whether neither DM nor a rule has a use for the token."""
    return not (word.in_dm or word.is_used)


def is_conjunction(label: str) -> bool:
    return label == "conj" or label.endswith("_c")


@dataclass(eq=False)
class Coordination:
    """A coordination or an apposition."""

    coordinator: Word
    functor: str
    members: list[Word]


@dataclass
class Draft:
    """The PSD graph under way. Its edges are as if each coordination were its first member."""

    words: list[Word]
    tops: list[Word] = field(default_factory=list)
    edges: dict[tuple[Word, Word], str] = field(default_factory=dict)
    coordinations: list[Coordination] = field(default_factory=list)

    def add(self, parent: Word, functor: str, child: Word) -> None:
        """The first rule to join two words wins, whatever the direction."""
        if parent is not child and (child, parent) not in self.edges:
            label = f"{functor}-arg" if functor in _ALWAYS_ARGUMENTS else functor
            self.edges.setdefault((parent, child), label)
            parent.is_used = child.is_used = True

    def child(self, parent: Word, label: str) -> Word | None:
        return next(
            (pair[1] for pair, each in self.edges.items() if pair[0] is parent and each == label), None
        )

    def form_after(self, word: Word) -> str:
        return self.words[word.index + 1].form if word.index + 1 < len(self.words) else ""

    def form_before(self, word: Word) -> str:
        return self.words[word.index - 1].form if word.index else ""

    def parents(self, child: Word) -> list[Word]:
        return [parent for parent, each in self.edges if each is child]


@dataclass(frozen=True)
class Lexicon:
    """The word lists of `resources/derived_psd.yaml`, arranged for look-up."""

    prepositions: dict[str, dict[str, str]]  # functors, by word and context
    subordinators: dict[str, str]  # functors, by word
    coordinators: dict[str, str]
    adverbs: dict[str, str]
    adjectives: dict[str, str]
    governed: dict[tuple[str, str], str]  # functors, by lemma and preposition
    verbs: dict[str, frozenset[str]]  # by class
    nouns: dict[str, frozenset[str]]
    words: dict[str, frozenset[str]]
    light_verbs: dict[str, frozenset[str]]
    deed_endings: tuple[str, ...]


@cache
def lexicon() -> Lexicon:
    lists = read_resource("derived_psd.yaml")
    return Lexicon(
        prepositions={word: uses for words, uses in lists["prepositions"].items() for word in words.split()},
        subordinators=_by_word(lists["subordinators"]),
        coordinators=_by_word(lists["coordinators"]),
        adverbs=_by_word(lists["adverbs"]),
        adjectives=_by_word(lists["adjectives"]),
        governed={
            (lemma, preposition): functor
            for functor, governors in lists["governed"].items()
            for prepositions, lemmas in governors.items()
            for preposition in prepositions.split()
            for lemma in lemmas.split()
        },
        verbs=_classes(lists["verbs"]),
        nouns=_classes(lists["nouns"]),
        words=_classes(lists["words"]),
        light_verbs=_classes(lists["light_verbs"]),
        deed_endings=tuple(lists["deed_endings"].split()),
    )


def _by_word(lists: dict[str, str]) -> dict[str, str]:
    return {word: functor for functor, words in lists.items() for word in words.split()}


def _classes(lists: dict[str, str]) -> dict[str, frozenset[str]]:
    return {name: frozenset(words.split()) for name, words in lists.items()}
