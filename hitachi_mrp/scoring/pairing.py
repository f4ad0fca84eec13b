"""Finds, in a system's file, the graph that answers each gold graph, and makes the two comparable.

Graphs pair by id where both have one, or else by their sentence, or else by their position in the files. Ids
give way to the sentences only if the files number them differently. Two graphs of different sentences never
pair. Whatever is mended, left out or left unpaired on the way gets a note.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from enum import StrEnum
from functools import cached_property
from typing import Literal, NamedTuple

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.entries import Entry, check_size
from hitachi_mrp.graphs.graph import Graph, Span
from hitachi_mrp.graphs.tokens import placed_letters, plain_letters, with_text
from hitachi_mrp.graphs.validation import ANCHORED, fault, usable_graph
from hitachi_mrp.scoring.exact_search import ORDERED_FRAMEWORKS
from hitachi_mrp.scoring.score import MAX_NODES

# Two spellings of one sentence share this much of their letters, and differ in no more than a few in a row.
MIN_SHARED_LETTERS = 0.9
MAX_RESPELLED = 2

Clue = Literal["id", "text", "position"]


class Note(StrEnum):
    """What is said of the graphs that are named after it."""

    MISSING = "Gold graphs with no system graph, scored against an empty one"
    EXTRA = "System graphs with no gold graph, ignored"
    OTHER_SENTENCE = (
        "Gold graphs whose id or position has another sentence in the system's file, which was not scored "
        "against them (--pair-by id or position would score it)"
    )
    OTHER_ID = (
        "Gold graphs whose sentence has another id in the system's file (--pair-by text would pair them)"
    )
    NO_COMMON_ID = "Gold graphs of files that share no id (--pair-by position would pair them in their order)"
    UNANCHORED = "Graphs with no anchors on one side, although the metrics count them"
    BY_TEXT = "Graphs paired by their text, as the two files' ids do not agree"
    RESPELLED = "Graphs paired although their sentences differ in a few letters"
    FORCED = "Graphs paired as asked, although their sentences differ"
    SORTED = "Graphs whose nodes were put in the order of the text (--search official keeps them as listed)"
    DROPPED_PROPERTIES = "Graphs whose variable properties were left out, as the 2019 task keeps only carg"
    KEPT_PROPERTIES = "Gold graphs whose variable properties count, although the system's file has none"


class Pair(NamedTuple):
    """The system graph has the gold one's id and text. It is empty unless the status is `scored`."""

    gold: Graph
    system: Graph
    status: Literal["scored", "missing", "broken"]


@dataclass
class Pairing:
    pairs: list[Pair] = field(default_factory=list)  # in the gold standard's order
    notes: dict[Note, list[str]] = field(default_factory=lambda: defaultdict(list))  # the ids under each


def pair_entries(
    framework: str,
    gold: Iterable[Entry],
    system: Iterable[Entry],
    by: Clue | None = None,
    keep_order: bool = False,
) -> Pairing:
    """Pair the graphs of one framework. A broken gold graph is an error, and a broken system graph is empty.

    `by` names the only clue to go by. `keep_order` leaves the nodes of DM and PSD as listed, as mtool does.
    """
    pairing = Pairing()
    golds, answers = (_items(framework, entries, by) for entries in (gold, system))
    _find_partners(golds, answers, pairing, by)
    # mtool counts variable properties only where it reads them from MRP.
    with_properties = [each for each in golds if each.entry.format == "mrp" and _has_variables(each.graph)]
    if with_properties and not any(_has_variables(each.graph) for each in answers):
        pairing.notes[Note.KEPT_PROPERTIES] = [each.name for each in with_properties]
    for item in golds:
        graph, answer, status = _pair(item, pairing)
        if not with_properties and (_has_variables(graph) or _has_variables(answer)):
            graph, answer = map(_without_variables, (graph, answer))
            pairing.notes[Note.DROPPED_PROPERTIES].append(item.name)
        if not keep_order and (_is_out_of_order(graph) or _is_out_of_order(answer)):
            graph, answer = map(_in_text_order, (graph, answer))
            pairing.notes[Note.SORTED].append(item.name)
        if (
            framework in ANCHORED
            and graph.nodes
            and answer.nodes
            and _has_anchors(graph) != _has_anchors(answer)
        ):
            pairing.notes[Note.UNANCHORED].append(item.name)
        pairing.pairs.append(Pair(graph, answer, status))
    return pairing


@dataclass(eq=False)
class _Item:
    """An entry, with the clues that may be used to pair it."""

    entry: Entry
    graph: Graph | None  # None if it is broken
    name: str  # its id, made unique if the reader invented it
    id: str | None
    text: str | None
    partner: "_Item | None" = None

    @cached_property
    def letters(self) -> str | None:
        return plain_letters(self.text) if self.text else None

    @cached_property
    def words(self) -> str | None:
        return _wording(self.text) if self.text else None

    def join(self, other: "_Item") -> None:
        self.partner, other.partner = other, self

    def contradicts(self, other: "_Item") -> bool:
        return bool(self.text and other.text and not same_sentence(self.text, other.text))


def _items(framework: str, entries: Iterable[Entry], by: Clue | None) -> list[_Item]:
    """An entry too broken to show its framework keeps its position among all frameworks."""
    entries = [entry for entry in entries if entry.framework in (framework, "")]
    own_ids = {entry.id for entry in entries if entry.has_id}
    items: list[_Item] = []
    seen: set[str] = set()
    for entry in entries:
        graph = None if fault(entry) else entry.graph
        own_id = entry.id if entry.has_id and by in (None, "id") else None
        is_taken = entry.id in seen or (not entry.has_id and entry.id in own_ids)
        try:
            check_size(entry.id, len(graph.nodes) if graph else 0, MAX_NODES)
        except UserError as error:
            raise UserError(f"{entry.place}: {error}") from None
        if is_taken and own_id is not None and graph:
            raise UserError(f"{entry.file} has two {framework} graphs with the id {entry.id}")
        seen |= {entry.id} if graph and entry.has_id else set()
        name = f"{entry.id} (graph {len(items) + 1})" if is_taken else entry.id
        items.append(_Item(entry, graph, name, own_id, entry.text if by in (None, "text") else None))
    return items


def _find_partners(golds: list[_Item], answers: list[_Item], pairing: Pairing, by: Clue | None) -> None:
    doubted = _join_by_id(golds, answers)
    # The files have different schemes of ids if they share none, or give one to different sentences.
    trusts_ids = not doubted and any(each.partner for each in golds)
    for key in (lambda item: item.letters, lambda item: item.words):
        _join_by_text(golds, answers, key, trusts_ids)
    if by in (None, "position"):
        doubted += _join_by_position(golds, answers)
    extra = [each for each in answers if each.graph and not each.partner]
    texts = {each.words for each in extra} - {None}
    has_texts = bool(texts) and any(each.text for each in golds)
    found = {
        Note.MISSING: [each for each in golds if not each.partner],
        Note.EXTRA: extra,
        Note.OTHER_SENTENCE: doubted,
        Note.OTHER_ID: [each for each in golds if not each.partner and each.words in texts],
        Note.NO_COMMON_ID: golds if len(extra) == len(golds) == len(answers) and not has_texts else [],
        Note.BY_TEXT: [
            each
            for each in golds
            if each.partner and _have_ids(each, each.partner) and each.id != each.partner.id
        ],
    }
    pairing.notes |= {note: [each.name for each in items] for note, items in found.items() if items}
    if extra and (doubted or by) and not any(each.partner for each in golds):
        files = f"{answers[0].entry.file} and {golds[0].entry.file}"
        raise UserError(
            f"no graphs of {files} can be paired by {by}"
            if by
            else f"{files} have no sentence in common; to score them anyway, give --pair-by id or position"
        )


def _join_by_id(golds: list[_Item], answers: list[_Item]) -> list[_Item]:
    """Returns the gold items whose id the system gives to another sentence."""
    by_id = {each.id: each for each in sorted(answers, key=lambda each: each.graph is not None)}
    doubted = []
    for gold in golds:
        if gold.id is not None and (answer := by_id.get(gold.id)):
            if gold.contradicts(answer):
                doubted.append(gold)
            else:
                gold.join(answer)
    return doubted


def _join_by_text(
    golds: list[_Item], answers: list[_Item], key: Callable[[_Item], str | None], trusts_ids: bool
) -> None:
    """The graphs of a repeated sentence pair in their order."""
    waiting: dict[str | None, deque[_Item]] = defaultdict(deque)
    for answer in answers:
        if not answer.partner and answer.text:
            waiting[key(answer)].append(answer)
    for gold in golds:
        if gold.partner or not gold.text or not waiting:
            continue
        queue = waiting[key(gold)]
        if found := next((each for each in queue if not (trusts_ids and _have_ids(gold, each))), None):
            gold.join(found)
            queue.remove(found)


def _join_by_position(golds: list[_Item], answers: list[_Item]) -> list[_Item]:
    """Returns the gold items in whose place the system has another sentence."""
    beside = list(zip(golds, answers, strict=False))
    if len(golds) != len(answers):
        _refuse_to_guess(golds, answers, f"the files have {len(golds):,} and {len(answers):,} graphs")
        return []
    if any(gold.partner not in (None, answer) for gold, answer in beside):
        _refuse_to_guess(golds, answers, "the other graphs are in different orders")
        return []
    doubted = []
    for gold, answer in beside:
        if gold.partner or answer.partner or _have_ids(gold, answer):
            continue
        if gold.contradicts(answer):
            doubted.append(gold)
        else:
            gold.join(answer)
    return doubted


def _refuse_to_guess(golds: list[_Item], answers: list[_Item], cause: str) -> None:
    """Positions are of no use. That is an error if nothing else tells whether two graphs belong together."""
    gold_kinds, system_kinds = (
        {(each.id is None, not each.text): each for each in reversed(side) if each.graph and not each.partner}
        for side in (golds, answers)
    )
    for gold in gold_kinds.values():
        for answer in system_kinds.values():
            if not (_have_ids(gold, answer) or (gold.text and answer.text)):
                broken = next(filter(None, (fault(each.entry) for each in answers)), None)
                raise UserError(
                    f"cannot pair the graphs of {gold.entry.file} and {answer.entry.file} by position, as "
                    f"{cause}; give the graphs ids or sentences in both files"
                    + (f", or mend {broken}" if broken else "")
                )


def _have_ids(gold: _Item, answer: _Item) -> bool:
    return gold.id is not None and answer.id is not None


def same_sentence(one: str, other: str) -> bool:
    """Whether two texts differ only in spacing, case, punctuation and spelling. Numbers must agree."""
    if one == other or (one := _wording(one)) == (other := _wording(other)):
        return True
    matcher = SequenceMatcher(None, one, other, autojunk=False)
    if matcher.quick_ratio() < MIN_SHARED_LETTERS or matcher.ratio() < MIN_SHARED_LETTERS:
        return False
    changes = [(one[a:b], other[c:d]) for tag, a, b, c, d in matcher.get_opcodes() if tag != "equal"]
    return all(
        len(piece) <= MAX_RESPELLED and not any(map(str.isdigit, piece)) for pair in changes for piece in pair
    )


def _wording(text: str) -> str:
    """The letters and digits in lower case, without accents. A text that has none keeps its punctuation."""
    letters = plain_letters(text).casefold()
    return "".join(filter(str.isalnum, letters)) or letters


def _pair(gold: _Item, pairing: Pairing) -> Pair:
    graph = replace(usable_graph(gold.entry), id=gold.name)
    if not (gold.partner and (answer := gold.partner.graph)):
        return Pair(
            graph, Graph(graph.id, graph.framework, graph.text), "broken" if gold.partner else "missing"
        )
    answer = replace(answer, id=graph.id)
    if graph.text and answer.text and graph.text != answer.text:
        if not same_sentence(graph.text, answer.text):
            pairing.notes[Note.FORCED].append(graph.id)
        else:
            if _wording(graph.text) != _wording(answer.text):
                pairing.notes[Note.RESPELLED].append(graph.id)
            answer = _anchored_in(answer, graph.text)
    return Pair(graph, answer, "scored")


def _anchored_in(graph: Graph, text: str) -> Graph:
    """The graph over another spelling of its sentence."""
    try:
        return with_text(graph, text)
    except UserError:  # some characters differ, or an anchor covers none
        move = _alignment(graph.text or "", text)
    nodes = [replace(node, anchors=[move(anchor) for anchor in node.anchors]) for node in graph.nodes]
    return replace(graph, text=text, nodes=nodes)


def _alignment(old: str, new: str) -> Callable[[Span], Span]:
    """A function from a span of the old text to the span of the same characters in the new."""
    (ours, our_places), (theirs, their_places) = placed_letters(old), placed_letters(new)
    matcher = SequenceMatcher(None, list(map(str.lower, ours)), list(map(str.lower, theirs)), autojunk=False)
    images: dict[int, list[int]] = defaultdict(list)  # the new positions of each old one
    for tag, a, b, c, d in matcher.get_opcodes():
        if tag != "insert":
            for at in range(a, b):
                images[our_places[at]] += [their_places[c + at - a]] if b - a == d - c else their_places[c:d]
    reached = {place for places in images.values() for place in places}

    def move(span: Span) -> Span:
        found = [place for at in range(max(span[0], 0), min(span[1], len(old))) for place in images[at]]
        if not found:
            return len(new), len(new)
        start, end = min(found), max(found) + 1
        # Letters that only the new spelling has, at either end of a word, belong to that word.
        while start and new[start - 1].isalnum() and start - 1 not in reached:
            start -= 1
        while end < len(new) and new[end].isalnum() and end not in reached:
            end += 1
        return start, end

    return move


def _has_anchors(graph: Graph) -> bool:
    return any(node.anchors for node in graph.nodes)


def _has_variables(graph: Graph | None) -> bool:
    """Whether it is an EDS graph with properties such as TENSE and NUM."""
    if graph is None or graph.framework != "eds":
        return False
    return any(name.lower() != "carg" for node in graph.nodes for name, _ in node.properties)


def _without_variables(graph: Graph) -> Graph:
    nodes = [
        replace(node, properties=[pair for pair in node.properties if pair[0].lower() == "carg"])
        for node in graph.nodes
    ]
    return replace(graph, nodes=nodes)


def _is_out_of_order(graph: Graph) -> bool:
    return _in_text_order(graph).nodes != graph.nodes


def _in_text_order(graph: Graph) -> Graph:
    if graph.framework not in ORDERED_FRAMEWORKS or not all(node.anchors for node in graph.nodes):
        return graph
    return replace(graph, nodes=sorted(graph.nodes, key=lambda node: min(node.anchors)[0]))
