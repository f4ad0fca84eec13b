"""The label, tag and frame of a derived DM node. All come from the word, and its tokens share them."""

import re

from hitachi_mrp.corpora.redwoods.dm_frames import Frames
from hitachi_mrp.corpora.redwoods.dm_words import Word
from hitachi_mrp.graphs.graph import Node
from hitachi_mrp.text.sentence import Token

# A word with several predicates has the frame of the first of these that it has, as "here" has `place_n:x`.
_KEY_PREDICATES = (
    *("free_relative_q", "free_relative_ever_q"),
    *("time_n", "place_n", "person", "thing", "manner", "reason", "abstr_deg"),
)
_DEMONSTRATIVE_PRONOUN = "x:x"
_DETERMINER = "q:i-h-h"
_NEGATED_HAVE = "v:e-p-i"
_NEGATION = "neg:e-h"
_PRONOUN = "pron:x"
_INFLECTED = re.compile(r"_([^_/]+)(?:_[nv](?:_|$)|/[nv])", re.IGNORECASE)


def word_nodes(word: Word, frames: Frames) -> list[Node]:
    if word.is_negated_auxiliary:
        return _negated_auxiliary(word, frames)
    main = _main_node(word)
    label, frame = _label(word, main), _frame(word, main, frames)
    return [_node(index, token, label, frame) for index, token in zip(word.indices, word.tokens, strict=True)]


def _negated_auxiliary(word: Word, frames: Frames) -> list[Node]:
    """Both halves of "couldn't" are labelled so, and have the negation's frame. A full verb keeps its own."""
    verb, negation, *subject = word.tokens
    label = (verb.form + negation.form if verb.end == negation.start else negation.form).lower()
    frame = _NEGATED_HAVE if word.find("_have_v_1") else _NEGATION
    if copula := word.find("_be_v_id", "_be_v_there", "_be_v_nv", "_be_v_itcleft", "_be_v_do"):
        frame = frames.of(copula)
    names = [(label, frame)] * 2 + [(token.form.lower(), _PRONOUN) for token in subject]
    return [_node(word.indices[place], word.tokens[place], *name) for place, name in enumerate(names)]


def _node(index: int, token: Token, label: str, frame: str) -> Node:
    return Node(index, label.replace("'", "’"), [("pos", token.penn_tag), ("frame", frame)], [token.span])


def _main_node(word: Word) -> Node:
    """The last predicate that is spelt out, so that "sea-green" is a kind of green."""
    spelt = [node for node in word.nodes if (node.label or "").startswith("_") or node.get("carg")]
    content = [node for node in spelt if not _is_quantifier(node)]
    others = (node for node in word.nodes if not _is_quantifier(node))
    abstract = word.find("pron", "much-many_a", "little-few_a", "neg") or next(others, word.nodes[0])
    return (content or spelt or [abstract])[-1]


def _frame(word: Word, main: Node, frames: Frames) -> str:
    predicate = main.label or ""
    if "-" in word.tokens[0].form.strip("-") and predicate.startswith("_"):
        return frames.of(main)
    if key := word.find(*_KEY_PREDICATES):
        return frames.of(key)
    if predicate.endswith("_q_dem"):
        if part := word.find("part_of"):
            return frames.of(part)
        if word.find("generic_entity"):
            return _DEMONSTRATIVE_PRONOUN
    # Possessive pronouns, and "next" in "next spring", are determiners.
    is_possessive = predicate == "pron" and word.find("poss")
    if is_possessive or ("_a_" in predicate and word.find("def_implicit_q")):
        return _DETERMINER
    return frames.of(main, is_graded=word.find("comp", "superl", "comp_equal") is not None)


def _label(word: Word, main: Node) -> str:
    """The spelling of the lexicon's entry. Only nouns and full verbs are reduced to a stem."""
    forms = [token.form for token in word.tokens]
    if main.label in ("named", "named_n", "mofy", "dofw", "holiday"):
        return "+".join(forms)
    form = "+".join(forms).lower()
    predicate = main.label or ""
    if not (inflected := _INFLECTED.match(predicate)):
        return form
    stem = inflected[1].lower()
    if "/" in predicate:  # an unknown word, left as it was spelt
        return word.tokens[-1].lemma.lower()
    if predicate.endswith("modal") and stem not in ("have", "need"):
        return form
    is_abbreviation = form.endswith(".") or len(form) < len(stem) - 1 or not any(map(str.isalpha, form))
    return form if stem == "be" or is_abbreviation or len(forms) > 1 else stem


def _is_quantifier(node: Node) -> bool:
    return (node.label or "").endswith(("_q", "_q_dem", "_q_i", "_q_indiv"))
