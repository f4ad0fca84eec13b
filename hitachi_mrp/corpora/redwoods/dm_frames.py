"""The frame of an EDS node: its predicate without the lemma, and its arguments' types, as in `v:e-i-p`.

A DM frame describes one entry of the grammar's lexicon. The SEM-I merges a predicate's entries into synopses,
so the synopsis that fits the node's arguments is chosen, and then narrowed to what such entries have.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from hitachi_mrp.graphs.graph import Graph, Node

# The variable types that each type includes: events, instances, handles, and their unions.
_INCLUDES = {"e": {"e"}, "x": {"x"}, "h": {"h"}, "i": {"e", "x"}, "p": {"h", "x"}, "u": {"e", "x", "h"}}
_CLAUSE = "clause"  # an event or a handle, which an EDS does not tell apart
_INCLUDES[_CLAUSE] = {"e", "h"}
_UNBOUND = ("i", "p", "u")  # an argument that is not expressed keeps the type that the lexicon gave it

# Abstract predicates, where the lexicon's entries are narrower than the SEM-I.
_NARROWED = {
    **dict.fromkeys(["time_n", "place_n", "person", "thing", "manner", "reason", "abstr_deg"], "x"),
    **dict.fromkeys(["generic_entity", "mofy", "season"], "x"),
    **dict.fromkeys(["card", "ord"], "i-i"),
    **dict.fromkeys(["much-many_a", "little-few_a"], "e-p"),
    "neg": "e-h",
    "comp": "e-u-u",
    "superl": "e-u",
    "part_of": "x-i",
}
_UNKNOWN_WORDS = {"n": "x", "v": "e-i-p", "a": "e-u"}
_TAG_CLASSES = {"n": "n", "f": "n", "v": "v", "j": "a", "r": "a"}
_NUMBERED_ROLE = re.compile(r"ARG([1-4])")


class Frames:
    """The frames of one graph's nodes."""

    def __init__(
        self, eds: Graph, semi: Mapping[str, list[str]], variables: Mapping[int, Mapping[str, str]]
    ) -> None:
        self._semi, self._variables = semi, variables
        self._prepositions = {node.id for node in eds.nodes if _frame_type(node.label or "") == "p"}
        instances = {edge.target for edge in eds.edges if edge.label == "BV"}
        self._expressed: dict[int, dict[str, str]] = defaultdict(dict)
        self._targets: dict[int, dict[str, int]] = defaultdict(dict)
        for edge in eds.edges:
            self._expressed[edge.source][edge.label or ""] = "x" if edge.target in instances else _CLAUSE
            self._targets[edge.source][edge.label or ""] = edge.target

    def of(self, node: Node, is_graded: bool = False) -> str:
        """`is_graded` says that the word is a comparative or superlative."""
        predicate = node.label or ""
        frame_type = _frame_type(predicate)
        synopses = [frame.partition(":")[2] for frame in self._semi.get(predicate, [])]
        arguments = self._arguments(node)
        word_class = frame_type.partition("_")[0]
        if word_class == "q":
            signature = "i-h-h"
        elif word_class == "c":  # one with a numbered role modifies a clause
            signature = "e-h" if arguments else "i-i-i"
        elif not predicate.startswith("_"):
            signature = _NARROWED.get(predicate) or next(iter(synopses), "x")
            signature = "e-i" if is_graded and signature == "e-p" else signature
        elif word_class == "a" and set(arguments) <= {1} and arguments.get(1, "x") in ("e", "h", _CLAUSE):
            signature = _adverb(arguments[1], synopses)
        elif predicate.endswith("_unknown"):
            signature = _UNKNOWN_WORDS.get(word_class, "x")
        elif word_class == "v" and "e-i-i-h" in synopses and self._has_object_control(node):
            signature = "e-i-i-h"
        elif predicate == "_have_v_1" and max(arguments, default=0) < 3:
            signature = "e-i-i"  # the SEM-I's `e-p-i` is the entry that inverts, as in "have you any"
        else:
            fitting = _best_synopsis(synopses, arguments, node.id in self._variables, word_class, is_graded)
            signature = "-".join(_narrow(fitting or _invent(word_class, arguments), arguments, word_class))
        return f"{frame_type}:{signature}" + "-c" * (node.get("carg") is not None)

    def _has_object_control(self, node: Node) -> bool:
        """Whether the object controls the clause, as in "urge her to go" but not "put it on a shelf"."""
        targets = self._targets[node.id]
        if self._expressed[node.id].get("ARG3") != _CLAUSE or targets["ARG3"] in self._prepositions:
            return False
        return targets.get("ARG2") in self._targets[targets["ARG3"]].values()

    def _arguments(self, node: Node) -> dict[int, str]:
        """The type of each numbered argument, by its number."""
        roles = {**self._expressed[node.id], **self._variables.get(node.id, {})}
        numbered = ((_NUMBERED_ROLE.fullmatch(role), kind) for role, kind in roles.items())
        return {int(match[1]): kind if kind in _INCLUDES else "u" for match, kind in numbered if match}


@cache
def _frame_type(predicate: str) -> str:
    if predicate.startswith("comp_"):
        return "comp"
    if not predicate.startswith("_"):
        return "q" if predicate.endswith(("_q", "_q_i")) else predicate
    if tag := re.search(r"/(\w)\w*_u_unknown$", predicate):
        return _TAG_CLASSES.get(tag[1].lower(), "n")
    word_class, *senses = predicate.split("_")[2:] or ["u"]
    if word_class in ("p", "x", "c"):
        return word_class
    return "_".join([word_class, *(sense for sense in senses if not sense.isdigit() and sense != "unknown")])


def _adverb(modified: str, synopses: list[str]) -> str:
    """An adverb shares its predicate with the adjective, whose synopsis often hides its own."""
    is_scopal = modified == "h" or (modified == _CLAUSE and "e-h" in synopses and "e-e" not in synopses)
    return "e-h" if is_scopal else "e-e"


def _best_synopsis(
    synopses: list[str], arguments: Mapping[int, str], has_all_roles: bool, word_class: str, is_graded: bool
) -> list[str] | None:
    last = max(arguments, default=0)

    def fits(types: list[str]) -> bool:
        return last < len(types) and all(
            _INCLUDES[kind] & _INCLUDES.get(types[number], set()) for number, kind in arguments.items()
        )

    def misfit(types: list[str]) -> tuple[int, ...]:
        handles = [number for number, kind in enumerate(types) if kind == "h"]
        return (
            # Where the unexpressed roles are not known, a relational noun most often has one.
            len(types) if has_all_roles or word_class != "n" else types != ["x", "i"],
            sum(types[n] != kind for n, kind in arguments.items() if n > 1 and kind in _UNBOUND),
            sum(arguments.get(number) not in ("h", _CLAUSE) for number in handles),
            types[0] == "i",
            -len(handles),
            types[last] != ("i" if is_graded else "p"),
        )

    return min(filter(fits, (synopsis.split("-") for synopsis in synopses)), key=misfit, default=None)


def _invent(word_class: str, arguments: Mapping[int, str]) -> list[str]:
    """The usual synopsis for these arguments, where the SEM-I has none."""
    count = max(arguments, default=0)
    usual = {"n": "xiiii", "v": "eipii", "a": "epiii"}.get(word_class, "euiii")
    types = list(usual[: max(count, word_class != "n") + 1])
    return ["h" if arguments.get(number) == "h" else kind for number, kind in enumerate(types)]


def _narrow(types: list[str], arguments: Mapping[int, str], word_class: str) -> list[str]:
    """Undo the SEM-I's merging for prepositions and verbs, as the public sample's frames show it."""
    if word_class == "p" and types[1:] in (["u", "u"], ["u", "i"]):
        return ["e", "u", "i"]
    if word_class == "p" and types[1:] == ["u"]:
        return ["e", "i"]
    if word_class != "v":
        return types
    if types == ["e", "i", "u", "u"]:
        return ["e", "i", "i", "i"]
    narrowed = list(types)
    for number, kind in enumerate(types[:3]):
        if kind in ("p", "u") and arguments.get(number) in ("h", _CLAUSE):
            narrowed[number] = "h"
        elif kind == "u":
            narrowed[number] = "i"
    return narrowed
