"""Takes an EDS of a recent grammar back to release 1214 of the ERG, which the MRP 2019 task uses.

First the constructions whose analysis has changed get their old one, each by a rule that edits the graph in
place. Then the predicates get their old names, and the anchors their old extent.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from string import punctuation
from typing import Any

from hitachi_mrp.corpora.redwoods.eds import Predication, Semantics
from hitachi_mrp.files import read_resource

_SIDES = {"ARG1": "L", "ARG2": "R"}


_ONE_TOKEN = re.compile(r"\w+(?:\.?[-/]\w+)+|--+")
_OPENING = "\"'`“‘«([{"
_CLOSING = "\"'”’»)]}.,;:?!"


_SURFACE = re.compile(r"_([^_]+)_([a-z])(?:_(.+))?")
_TAGGED = re.compile(r"_(.+)/([^/_]+)_u_unknown")
_SUBSUMED = {"u": "uipexh", "i": "iex", "p": "pxh"}


class Predicates:
    """Finds a predicate's name in ERG 1214: as listed in `redwoods.yaml`, or else the SEM-I's nearest."""

    def __init__(self, semi: Mapping[str, list[str]]) -> None:
        self._semi = semi
        self._senses = defaultdict(list)
        for predicate in semi:
            self._senses[_parts(predicate)[:2]].append(predicate)

    def __contains__(self, predicate: str) -> bool:
        return predicate in self._semi

    def signatures(self, predicate: str) -> list[str]:
        """The variable types of its roles, such as `eih`, for each way to use it."""
        return [frame.rpartition(":")[2].replace("-", "") for frame in self._semi.get(predicate, [])]

    def allows(self, predicate: str, signature: str) -> bool:
        """Whether some use of the predicate has roles that can take these variable types."""
        return any(
            len(own) >= len(signature) and all(map(_unify, own, signature))
            for own in self.signatures(predicate)
        )

    def _has_frame(self, predicate: str, signature: str) -> bool:
        return any(
            len(own) == len(signature) and all(map(_unify, own, signature))
            for own in self.signatures(predicate)
        )

    def name(self, predicate: str, signature: str, word: str) -> str:
        """`signature` has the variable types from ARG0 to the last role that is filled."""
        if listed := _rules()["words"].get(predicate, {}).get(word) or _rules()["predicates"].get(predicate):
            return str(listed)
        if tagged := _TAGGED.fullmatch(predicate):
            return _unknown_word(*tagged.groups())
        stem, pos, sense = _parts(predicate)
        if not stem:
            return predicate
        if pos == "p" and signature[1:] == "hh" and self._senses[stem, "x"]:
            pos = "x"  # a preposition between two clauses was a subordinator
        elif pos == "p" and sense in _rules()["unresolved_senses"] and f"_{stem}_p" in self:
            return f"_{stem}_p"
        elif predicate in self:
            return predicate
        candidates = self._senses[stem, pos]
        if not candidates and (pos in "px" or "+" in stem):
            candidates = self._senses[stem, "a"] or self._senses[stem, "x"]
        if candidates:
            return max(candidates, key=lambda each: self._nearness(each, sense, signature))
        if pos not in "nva" or "+" in stem:
            return predicate
        is_adverb = pos == "a" and word.endswith("ly") and word.startswith(stem[:-2])
        return f"_{word if is_adverb else stem}_{pos}_unknown"

    def _nearness(self, candidate: str, sense: str, signature: str) -> tuple[bool, ...]:
        _, pos, own = _parts(candidate)
        is_plain = own in ("", "1")
        is_alike = bool(set(own.split("-")) & set(sense.split("-")))
        has_preposition = pos == "v" and not (is_plain or is_alike or own == "cause")
        fits = self.allows(candidate, signature)
        return not has_preposition, fits, self._has_frame(candidate, signature), is_alike, is_plain


def to_1214(semantics: Semantics, predicates: Predicates) -> None:
    _clock_times(semantics)
    _dates(semantics)
    _quoted_words(semantics)
    _numbers(semantics)
    _clausal_relatives(semantics)
    _coordination(semantics)
    _subordinators(semantics)
    _raising(semantics)
    _fragments(semantics)
    _join_prefixes(semantics, predicates)
    for node in list(semantics.nodes):
        _rename(semantics, node, predicates)
    _attach_complements(semantics, predicates)
    _widen_anchors(semantics)


def _clock_times(semantics: Semantics) -> None:
    """The hour was the head of "two thirty", and had the minutes and "p.m." as its arguments."""
    for node in semantics.labelled("plus_c"):
        hour, minutes = node.arguments.get("ARG1"), node.arguments.get("ARG2")
        numerals = [each for each, _ in semantics.incoming(minutes) if each.carg] if minutes else []
        if hour and minutes and numerals:
            semantics.remove(node, hour)
            semantics.remove(minutes)
            numerals[0].label, numerals[0].types = "minute", {"ARG0": "i"}
            hour.arguments["ARG1"], hour.types["ARG1"] = numerals[0], "i"
    for node in semantics.labelled("_am_x", "_pm_x"):
        if hour := node.arguments.pop("ARG1", None):
            semantics.drop_quantifier(node)
            node.types = {"ARG0": "i"}
            hour.arguments["ARG2"], hour.types["ARG2"] = node, "i"


def _dates(semantics: Semantics) -> None:
    """In "June the third", as in "June 3", `of_p` joined the day to the month."""
    for day in semantics.labelled("dofm"):
        if month := day.arguments.pop("ARG1", None):
            types = {"ARG0": "i", "ARG1": "x", "ARG2": day.types.pop("ARG1", "x")}
            semantics.nodes.append(Predication("of_p", month.span, types, {"ARG1": day, "ARG2": month}))


def _quoted_words(semantics: Semantics) -> None:
    """The grammar leaves `fw_seq` without an anchor when it has one word."""
    for node in semantics.labelled("fw_seq"):
        if not semantics.words(node) and len(node.arguments) == 1:
            node.span = next(iter(node.arguments.values())).span


def _numbers(semantics: Semantics) -> None:
    """The last word of "two hundred" was its head, and not the node `times` or `plus`."""
    for node in semantics.labelled("times", "plus"):
        if head := node.arguments.get("ARG3"):
            semantics.redirect(node, head)
            if "ARG1" in node.arguments:
                head.arguments["ARG1"] = node.arguments.pop("ARG1")
            head.types |= {role: node.types[role] for role in ("ARG0", "ARG1") if role in node.types}
            node.types |= {"ARG0": "i", "ARG1": "i"}


def _clausal_relatives(semantics: Semantics) -> None:
    """In "it rained, which helped", nothing stood for the pronoun."""
    for node in semantics.labelled("relative_mod"):
        entity = node.arguments.get("ARG1")
        if entity and entity.label == "generic_entity" and entity.span == node.span:
            semantics.remove(entity)


def _coordination(semantics: Semantics) -> None:
    """Verbal conjuncts were handles, and the conjunction stood for the whole phrase."""
    conjunctions = [node for node in semantics.nodes if _is_coordination(node)]
    verbal = [node for node in conjunctions if node.types["ARG0"] == "e"]
    for node in verbal:
        for role, conjunct in node.arguments.items():
            if node.types.get(role) not in ("h", "x"):
                node.arguments[role] = _operator_over(semantics, conjunct, node)
    whole = {each: node for node in verbal for each in node.arguments.values() if each.scope == node.scope}

    def phrase(head: Predication, seen_from: Predication | None) -> Predication:
        for _ in whole:
            head = whole[head] if whole.get(head) not in (None, seen_from) else head
        return head

    for node in semantics.nodes:
        for role, target in node.arguments.items():
            if node.types.get(role) == "h":
                node.arguments[role] = phrase(target, node)
    semantics.top = semantics.top and phrase(semantics.top, None)

    for node in conjunctions:
        names = {}
        for role, side in _SIDES.items():
            is_entity = node.types.get(role) == "x" or node.types["ARG0"] == "x"
            is_handle = node.types.get(role) == "h" or (node in verbal and not is_entity)
            names[role] = f"{side}-HNDL" if is_handle else f"{side}-INDEX"
            if is_handle and role in node.types:
                node.types[f"{side}-INDEX"], node.types[role] = node.types[role].replace("h", "i"), "h"
        node.rename_roles(names)


def _is_coordination(node: Predication) -> bool:
    return _parts(node.label)[1] == "c" or node.label in _rules()["coordinations"]


def _operator_over(semantics: Semantics, head: Predication, conjunction: Predication) -> Predication:
    """The outermost operator within the conjunct, such as a negation. If there is none, the head."""
    node = head
    for _ in semantics.nodes:
        if node.scope == conjunction.scope:
            return head if node is conjunction else node
        above = [each for each, role in semantics.incoming(node) if each.types.get(role) == "h"]
        if not above:
            break
        node = above[0]
    return head


def _subordinators(semantics: Semantics) -> None:
    """With a clause after it, "until" took both clauses as handles, and stood for the whole."""
    for node in semantics.nodes:
        if _parts(node.label)[1] == "p" and node.signature == "eeh" and (main := node.arguments.get("ARG1")):
            for source, role in semantics.incoming(main):
                if source is not node and source.types.get(role) == "h":
                    source.arguments[role] = node
            semantics.top = node if semantics.top is main else semantics.top
            node.types["ARG1"] = "h"


def _raising(semantics: Semantics) -> None:
    for verb in semantics.labelled(*_rules()["raising_verbs"]):
        clause = verb.arguments.get("ARG1")
        follows = clause and verb.types.get("ARG1") == "h" and clause.span[0] > verb.span[0]
        if clause and follows and any(each.span[0] < verb.span[0] for each in clause.arguments.values()):
            verb.rename_roles({"ARG1": "ARG2", "ARG2": "ARG3"})
            verb.types["ARG1"] = "u"


def _fragments(semantics: Semantics) -> None:
    """A modifier that stands alone, as in "After lunch.", modified the `unknown` event."""
    for unknown in semantics.labelled("unknown"):
        if "ARG" in unknown.arguments:
            continue
        peers = [node for node in semantics.nodes if node.scope == unknown.scope and node is not unknown]
        negated = [each for node in peers if node.label == "neg" for each in node.arguments.values()]
        for node in peers + negated:
            is_inside = unknown.span[0] <= node.span[0] and node.span[1] <= unknown.span[1]
            is_open = node.types.get("ARG1") in ("i", "u", "e", "p", "x") and "ARG1" not in node.arguments
            if is_inside and is_open and _parts(node.label)[1] not in ("v", "n"):
                node.arguments["ARG1"], node.types["ARG1"] = unknown, "e"


def _join_prefixes(semantics: Semantics, predicates: Predicates) -> None:
    """A prefix that 1214 did not split off, as in "unkind", returns to its stem."""
    for node in list(semantics.nodes):
        prefix, head = _parts(node.label)[0], node.arguments.get("ARG1")
        if prefix.endswith("-") and node.label not in predicates and head and _parts(head.label)[0]:
            if not semantics.words(node).lower().startswith(prefix):
                prefix = prefix.removesuffix("-")
            head.label = f"_{prefix}{head.label[1:]}"
            head.span = min(node.span[0], head.span[0]), head.span[1]
            if prefix == "un" and _parts(head.label)[1] == "v" and list(head.arguments) == ["ARG2"]:
                head.label = f"_{_word(semantics, head)}_a_1"  # "unmarked" was no participle
                head.types.pop("ARG1", None)
                head.rename_roles({"ARG2": "ARG1"})
            semantics.remove(node, head)


def _rename(semantics: Semantics, node: Predication, predicates: Predicates) -> None:
    word, old = _word(semantics, node), node.label
    node.label = predicates.name(old, node.signature, word)
    if _is_fronted(node) and f"{node.label}_state" in predicates:
        node.label += "_state"
    node.carg = node.carg or _rules()["constants"].get(node.label)
    if node.label != old and _parts(node.label)[1] == "n" and not predicates.allows(node.label, "xi"):
        _detach_complement(semantics, node, _parts(old)[2].split("-"))
    if re.match(r"-\w", semantics.text[node.span[1] :][:2]):
        _keep_hyphen(node, word)


def _word(semantics: Semantics, node: Predication) -> str:
    return semantics.words(node).lower().strip(punctuation)


def _is_fronted(node: Predication) -> bool:
    """Whether it comes before the event that it modifies. Only there did 1214 mark a place as static."""
    event = node.arguments.get("ARG1")
    return event is not None and node.types.get("ARG1") == "e" and node.span[1] <= event.span[0]


def _detach_complement(semantics: Semantics, noun: Predication, prepositions: list[str]) -> None:
    """A noun that took no complement in 1214 is modified by the preposition instead."""
    if not (complement := noun.arguments.get("ARG1")):
        noun.types.pop("ARG1", None)
        return
    pattern = re.compile(rf"\b({'|'.join(map(re.escape, prepositions))})\b", re.IGNORECASE)
    if found := pattern.search(semantics.text, noun.span[1]):
        types = {"ARG0": "e", "ARG1": "x", "ARG2": noun.types.pop("ARG1")}
        arguments = {"ARG1": noun, "ARG2": complement}
        semantics.nodes.append(Predication(f"_{found[1].lower()}_p", found.span(), types, arguments))
        del noun.arguments["ARG1"]


def _attach_complements(semantics: Semantics, predicates: Predicates) -> None:
    """The treebank of 1214 nearly always reads "of" as part of a noun that can take it."""
    for node in semantics.labelled("_of_p"):
        noun, complement = node.arguments.get("ARG1"), node.arguments.get("ARG2")
        if not noun or not complement or noun.arguments or noun.span[1] + 1 != node.span[0]:
            continue
        _, pos, sense = _parts(noun.label)
        if pos == "n" and "of" in sense.split("-") and predicates.allows(noun.label, "xx"):
            noun.arguments["ARG1"], noun.types["ARG1"] = complement, complement.types["ARG0"]
            semantics.remove(node, noun)


def _keep_hyphen(node: Predication, word: str) -> None:
    """Numerals and unknown words are spelled as in the text, where the hyphen was part of the token."""
    stem, pos, sense = _parts(node.label)
    if node.carg == word and word[:1].isdigit():
        node.carg = f"{word}-"
    elif sense == "unknown" and pos != "u":
        node.label = f"_{stem}-_{pos}_unknown"


def _widen_anchors(semantics: Semantics) -> None:
    """A token included the punctuation beside it, and all parts of a hyphenated word shared one."""
    text = semantics.text
    anchored = [node for node in semantics.nodes if semantics.words(node)]
    joined = [found.span() for found in _ONE_TOKEN.finditer(text)]
    # A mark that is a word itself, such as the possessive in "the miners' hut", joins no other.
    starts = {node.span[0] for node in anchored if not semantics.words(node).strip("'’:")}
    for node in anchored:
        start, end = node.span
        for first, last in joined:
            start = first if first < start < last else start
            end = last if first < end < last else end
        before = len(text[:start].rstrip(_OPENING))
        if not text[:before][-1:].isalnum():
            start = before
        after = end
        while after < len(text) and text[after] in _CLOSING and after not in starts:
            after += 1
        is_clitic = text[after : after + 1].isalpha() and text[after - 1] in "'’"
        node.span = start, max(end, after - is_clitic)


def _unify(one: str, other: str) -> bool:
    return not set(_SUBSUMED.get(one, one)).isdisjoint(_SUBSUMED.get(other, other))


def _unknown_word(word: str, tag: str) -> str:
    if tag in _rules()["kept_tags"]:
        return f"_{word}/{tag}_u_unknown"
    for pattern, replacement in _rules()["inflections"].get(tag, []):
        if re.search(pattern, word):
            word = re.sub(pattern, replacement, word)
            break
    return f"_{word}_{_rules()['parts_of_speech'].get(tag[:2], 'n')}_unknown"


@cache
def _parts(predicate: str) -> tuple[str, str, str]:
    """The stem, part of speech and sense, which are all empty for an abstract predicate."""
    found = _SURFACE.fullmatch(predicate)
    return (found[1], found[2], found[3] or "") if found else ("", "", "")


@cache
def _rules() -> dict[str, Any]:
    return dict(read_resource("redwoods.yaml"))
