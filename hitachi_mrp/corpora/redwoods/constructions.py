"""Constructions whose analysis has changed since ERG 1214. Each function restores the old one in place."""

from hitachi_mrp.corpora.redwoods.lexicon import parts, rules
from hitachi_mrp.corpora.redwoods.semantics import Predication, Semantics

_SIDES = {"ARG1": "L", "ARG2": "R"}


def coordination(semantics: Semantics) -> None:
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
    return parts(node.label)[1] == "c" or node.label in rules()["coordinations"]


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


def numbers(semantics: Semantics) -> None:
    """The last word of "two hundred" was its head, and not the node `times` or `plus`."""
    for node in semantics.labelled("times", "plus"):
        if head := node.arguments.get("ARG3"):
            semantics.redirect(node, head)
            if "ARG1" in node.arguments:
                head.arguments["ARG1"] = node.arguments.pop("ARG1")
            head.types |= {role: node.types[role] for role in ("ARG0", "ARG1") if role in node.types}
            node.types |= {"ARG0": "i", "ARG1": "i"}


def clock_times(semantics: Semantics) -> None:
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


def dates(semantics: Semantics) -> None:
    """In "June the third", as in "June 3", `of_p` joined the day to the month."""
    for day in semantics.labelled("dofm"):
        if month := day.arguments.pop("ARG1", None):
            types = {"ARG0": "i", "ARG1": "x", "ARG2": day.types.pop("ARG1", "x")}
            semantics.nodes.append(Predication("of_p", month.span, types, {"ARG1": day, "ARG2": month}))


def subordinators(semantics: Semantics) -> None:
    """With a clause after it, "until" took both clauses as handles, and stood for the whole."""
    for node in semantics.nodes:
        if parts(node.label)[1] == "p" and node.signature == "eeh" and (main := node.arguments.get("ARG1")):
            for source, role in semantics.incoming(main):
                if source is not node and source.types.get(role) == "h":
                    source.arguments[role] = node
            semantics.top = node if semantics.top is main else semantics.top
            node.types["ARG1"] = "h"


def raising(semantics: Semantics) -> None:
    for verb in semantics.labelled(*rules()["raising_verbs"]):
        clause = verb.arguments.get("ARG1")
        follows = clause and verb.types.get("ARG1") == "h" and clause.span[0] > verb.span[0]
        if clause and follows and any(each.span[0] < verb.span[0] for each in clause.arguments.values()):
            verb.rename_roles({"ARG1": "ARG2", "ARG2": "ARG3"})
            verb.types["ARG1"] = "u"


def fragments(semantics: Semantics) -> None:
    """A modifier that stands alone, as in "After lunch.", modified the `unknown` event."""
    for unknown in semantics.labelled("unknown"):
        if "ARG" in unknown.arguments:
            continue
        peers = [node for node in semantics.nodes if node.scope == unknown.scope and node is not unknown]
        negated = [each for node in peers if node.label == "neg" for each in node.arguments.values()]
        for node in peers + negated:
            is_inside = unknown.span[0] <= node.span[0] and node.span[1] <= unknown.span[1]
            is_open = node.types.get("ARG1") in ("i", "u", "e", "p", "x") and "ARG1" not in node.arguments
            if is_inside and is_open and parts(node.label)[1] not in ("v", "n"):
                node.arguments["ARG1"], node.types["ARG1"] = unknown, "e"


def clausal_relatives(semantics: Semantics) -> None:
    """In "it rained, which helped", nothing stood for the pronoun."""
    for node in semantics.labelled("relative_mod"):
        entity = node.arguments.get("ARG1")
        if entity and entity.label == "generic_entity" and entity.span == node.span:
            semantics.remove(entity)


def quoted_words(semantics: Semantics) -> None:
    """The grammar leaves `fw_seq` without an anchor when it has one word."""
    for node in semantics.labelled("fw_seq"):
        if not semantics.words(node) and len(node.arguments) == 1:
            node.span = next(iter(node.arguments.values())).span
