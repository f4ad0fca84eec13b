"""The nodes of an EDS graph under construction, and section 5's step (i): DM nodes become surface nodes."""

from dataclasses import dataclass, field
from functools import lru_cache

from hitachi_mrp.frameworks.eds.lexicon import Lexicon
from hitachi_mrp.frameworks.eds.rules import OWN_PREDICATE, Entry, Relation, rules
from hitachi_mrp.frameworks.eds.words import Word, type_by_tag
from hitachi_mrp.text.sentence import Sentence

Site = tuple[str | int, ...]
"""Names a node by its place in the DM graph: its kind, then the positions of the words that it is on.

Gold nodes get such names too, so a generated node corresponds to the gold node with the same site.
"""

TOP: Site = ("top",)
REVERSED = "<"  # before a role: the edge points at the generated node, not away from it


@dataclass(eq=False)
class Part:
    """A node. A surface node has an anchor; an abstract one waits for the anchor network."""

    site: Site
    label: str
    word: Word  # the word that gave rise to it
    anchor: range | None = None  # tokens
    constant: str | None = None
    is_instance: bool = False  # whether it is a thing, and so needs a quantifier, rather than an event
    arguments: dict[str, "Part"] = field(default_factory=dict, repr=False)

    @property
    def takes_dm_edges(self) -> bool:
        """Whether this is the first node of its word, and so the counterpart of the DM node."""
        return self.site == ("word", self.word.position, 0)

    def tokens_below(self) -> tuple[int, ...]:
        """The paper's T_i: the tokens of the surface nodes below this one, or else those of its word."""
        below, waiting = {self}, [self]
        while waiting:
            for part in waiting.pop().arguments.values():
                if part not in below:
                    below.add(part)
                    waiting.append(part)
        tokens = {index for part in below if part.anchor for index in part.word.tokens}
        return tuple(sorted(tokens or self.word.tokens))


@dataclass
class Reading:
    """The surface nodes of one word."""

    parts: list[Part]  # the first takes the word's DM edges
    own: Part | None  # the one that the lexicon labelled
    text: str  # what the constant argument of `own` is made from
    relation: str | None = None

    @property
    def head(self) -> Part:
        return self.parts[0]

    def add(self, label: str, **arguments: Part) -> Part:
        word, anchor = self.head.word, self.head.anchor
        site = ("word", word.position, len(self.parts))
        self.parts.append(Part(site, label, word, anchor, arguments=arguments))
        return self.parts[-1]


def read_surface(sentence: Sentence, word: Word, lexicon: Lexicon) -> Reading:
    entries = _entries(word.form, word.tag, word.frame)
    entry = next((each for each in entries if not each.edges or word.dependents(*each.edges)), None)
    entry = entry or _plain_entry(word)
    anchor = word.contraction or word.tokens
    parts = {
        label: Part(("word", word.position, index), label, word, anchor)
        for index, label in enumerate(entry.nodes)
    }
    for label, arguments in entry.nodes.items():
        parts[label].arguments = {role: parts[target] for role, target in arguments.items()}
        if "BV" in arguments:
            parts[arguments["BV"]].is_instance = True
    text = sentence.text[sentence.tokens[word.tokens[0]].start : sentence.tokens[word.position].end]
    reading = Reading(list(parts.values()), parts.get(OWN_PREDICATE), text, entry.relation)
    if own := reading.own:
        own.label = lexicon.label(sentence, word, entry.type or word.type or type_by_tag(word.tag))
        if own is reading.head:
            own.is_instance = word.is_noun and not is_quantifier(own)
            _split_at_hyphen(reading, lexicon)
        own.constant = lexicon.constant(own.label, reading.text)
    return reading


def relation_site(relation: Relation, source: int, target: int) -> Site:
    return "coordination" if relation.coordinates else relation.predicate, source, target


def is_degree(label: str) -> bool:
    return label.partition("_")[0] in ("comp", "superl")


def is_quantifier(part: Part) -> bool:
    return "q" in part.label.split("_")[-2:]


@lru_cache(maxsize=2**16)
def _entries(form: str, tag: str, frame: str) -> list[Entry]:
    """The rules whose conditions on the word hold. The caller checks those on its edges."""
    return [
        entry
        for entry in rules().entries
        if (not entry.words or form in entry.words)
        and (not entry.tags or tag in entry.tags)
        and (not entry.frames or frame in entry.frames or frame.partition(":")[0] in entry.frames)
    ]


def _plain_entry(word: Word) -> Entry:
    """The rule for a word with one node. An edge such as `comp_so` spells out the predicate of its source."""
    degrees = (edge.label for edge in word.outgoing if is_degree(edge.label))
    return _one_node(next(degrees, OWN_PREDICATE))


@lru_cache
def _one_node(label: str) -> Entry:
    return Entry(nodes={label: {}})


def _split_at_hyphen(reading: Reading, lexicon: Lexicon) -> None:
    """Add the first half of "ten-day" or "sun-dried", which DM drops, unless the label covers both."""
    head = reading.head
    first, _, last = reading.text.rpartition("-")
    if not (first and last) or head.label.startswith(f"_{first.lower()}"):
        return
    if head.label == "card":  # "twenty-one"
        tens = reading.add("card")
        tens.constant, reading.text = lexicon.constant("card", first), last
        reading.add("plus", ARG2=tens, ARG3=head)
    elif head.label == "named":
        name = reading.add("named")
        name.constant, name.is_instance, reading.text = first, True, last
        reading.add("compound", ARG1=head, ARG2=name)
        reading.add("proper_q", BV=name)
    elif first.isdecimal() or first.lower() in rules().numbers:
        # Digits keep their hyphen in the grammar's constants.
        number = reading.add("card", ARG1=head)
        number.constant = f"{first}-" if first.isdecimal() else lexicon.constant("card", first)
    elif head.is_instance and (adjective := lexicon.look_up([first.lower()], "a")):
        reading.add(adjective, ARG1=head)
    elif label := lexicon.look_up([first.lower()], "n"):
        noun = reading.add(label)
        noun.is_instance = True
        reading.add("compound", ARG1=head, ARG2=noun)
        reading.add("udef_q", BV=noun)
