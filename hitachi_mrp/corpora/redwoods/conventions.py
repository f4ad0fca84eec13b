"""Takes an EDS of a recent grammar back to ERG 1214, as the MRP 2019 task has it."""

import re
from string import punctuation

from hitachi_mrp.corpora.redwoods import constructions
from hitachi_mrp.corpora.redwoods.anchors import widen_anchors
from hitachi_mrp.corpora.redwoods.lexicon import Lexicon, parts, rules
from hitachi_mrp.corpora.redwoods.semantics import Predication, Semantics


def to_1214(semantics: Semantics, lexicon: Lexicon) -> None:
    constructions.clock_times(semantics)
    constructions.dates(semantics)
    constructions.quoted_words(semantics)
    constructions.numbers(semantics)
    constructions.clausal_relatives(semantics)
    constructions.coordination(semantics)
    constructions.subordinators(semantics)
    constructions.raising(semantics)
    constructions.fragments(semantics)
    _join_prefixes(semantics, lexicon)
    for node in list(semantics.nodes):
        _rename(semantics, node, lexicon)
    _attach_complements(semantics, lexicon)
    widen_anchors(semantics)


def _join_prefixes(semantics: Semantics, lexicon: Lexicon) -> None:
    """A prefix that 1214 did not split off, as in "unkind", returns to its stem."""
    for node in list(semantics.nodes):
        prefix, head = parts(node.label)[0], node.arguments.get("ARG1")
        if prefix.endswith("-") and node.label not in lexicon and head and parts(head.label)[0]:
            if not semantics.words(node).lower().startswith(prefix):
                prefix = prefix.removesuffix("-")
            head.label = f"_{prefix}{head.label[1:]}"
            head.span = min(node.span[0], head.span[0]), head.span[1]
            if prefix == "un" and parts(head.label)[1] == "v" and list(head.arguments) == ["ARG2"]:
                head.label = f"_{_word(semantics, head)}_a_1"  # "unmarked" was no participle
                head.types.pop("ARG1", None)
                head.rename_roles({"ARG2": "ARG1"})
            semantics.remove(node, head)


def _rename(semantics: Semantics, node: Predication, lexicon: Lexicon) -> None:
    word, old = _word(semantics, node), node.label
    node.label = lexicon.name(old, node.signature, word)
    if _is_fronted(node) and f"{node.label}_state" in lexicon:
        node.label += "_state"
    node.carg = node.carg or rules()["constants"].get(node.label)
    if node.label != old and parts(node.label)[1] == "n" and not lexicon.allows(node.label, "xi"):
        _detach_complement(semantics, node, parts(old)[2].split("-"))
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


def _attach_complements(semantics: Semantics, lexicon: Lexicon) -> None:
    """The treebank of 1214 nearly always reads "of" as part of a noun that can take it."""
    for node in semantics.labelled("_of_p"):
        noun, complement = node.arguments.get("ARG1"), node.arguments.get("ARG2")
        if not noun or not complement or noun.arguments or noun.span[1] + 1 != node.span[0]:
            continue
        _, pos, sense = parts(noun.label)
        if pos == "n" and "of" in sense.split("-") and lexicon.allows(noun.label, "xx"):
            noun.arguments["ARG1"], noun.types["ARG1"] = complement, complement.types["ARG0"]
            semantics.remove(node, noun)


def _keep_hyphen(node: Predication, word: str) -> None:
    """Numerals and unknown words are spelled as in the text, where the hyphen was part of the token."""
    stem, pos, sense = parts(node.label)
    if node.carg == word and word[:1].isdigit():
        node.carg = f"{word}-"
    elif sense == "unknown" and pos != "u":
        node.label = f"_{stem}-_{pos}_unknown"
