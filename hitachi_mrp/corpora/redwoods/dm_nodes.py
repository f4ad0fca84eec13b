"""The label, tag and frame of a derived DM node. All come from the word, and its tokens share them."""

import re

from hitachi_mrp.corpora.redwoods.dm_frames import Frames
from hitachi_mrp.corpora.redwoods.dm_words import Word
from hitachi_mrp.corpora.sentence import Token
from hitachi_mrp.graphs.graph import Node

# A word with several predicates has the frame of the first of these that it has, as "here" has `place_n:x`.
_KEY_PREDICATES = (
    *("free_relative_q", "free_relative_ever_q"),
    *("time_n", "place_n", "person", "thing", "manner", "reason", "abstr_deg"),
)
_DEMONSTRATIVE_PRONOUN = "x:x"
_INFLECTED = re.compile(r"_([^_/]+)(?:_[nv](?:_|$)|/[nv])", re.IGNORECASE)


def word_nodes(word: Word, frames: Frames) -> list[Node]:
    main = _main_node(word)
    label, frame = _label(word, main).replace("'", "’"), _frame(word, main, frames)
    return [
        Node(index, label, [("pos", _tag(token)), ("frame", frame)], [token.span])
        for index, token in zip(word.indices, word.tokens, strict=True)
    ]


def _main_node(word: Word) -> Node:
    """The last predicate that is spelt out, so that "sea-green" is a kind of green."""
    spelt = [node for node in word.nodes if (node.label or "").startswith("_") or node.get("carg")]
    content = [node for node in spelt if not _is_quantifier(node)]
    abstract = word.find("pron", "much-many_a", "little-few_a", "neg") or next(
        (node for node in word.nodes if not _is_quantifier(node)), word.nodes[0]
    )
    return (content or spelt or [abstract])[-1]


def _frame(word: Word, main: Node, frames: Frames) -> str:
    predicate = main.label or ""
    if word.is_contraction and not predicate.startswith(("_be_v", "_have_v_1")):
        return frames.of(word.find("neg") or main)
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
    is_determiner = word.find("poss") or "_a_" in predicate
    if is_determiner and (quantifier := word.find("def_explicit_q", "def_implicit_q")):
        return frames.of(quantifier)
    return frames.of(main, is_graded=word.find("comp", "superl", "comp_equal") is not None)


def _label(word: Word, main: Node) -> str:
    """The spelling of the lexicon's entry. Only nouns and full verbs are reduced to a stem."""
    forms = [token.form for token in word.tokens]
    if word.is_contraction:
        return "".join(forms).lower()
    if main.label in ("named", "named_n", "mofy", "dofw", "holiday"):
        return "+".join(forms)
    form = "+".join(forms).lower()
    inflected = _INFLECTED.match(main.label or "")
    if not inflected or (main.label or "").endswith(("_modal", "_qmodal")) and inflected[1] != "have":
        return form
    stem = inflected[1].lower()
    if "/" in (main.label or ""):
        return word.tokens[-1].lemma.lower()
    is_abbreviation = form.endswith(".") or len(form) < len(stem) - 1 or not any(map(str.isalpha, form))
    return form if stem == "be" or is_abbreviation or len(forms) > 1 else stem


def _tag(token: Token) -> str:
    """In the Penn Treebank, "to" is TO even as a preposition."""
    return "TO" if (token.form.lower(), token.xpos) == ("to", "IN") else token.xpos


def _is_quantifier(node: Node) -> bool:
    return (node.label or "").endswith(("_q", "_q_dem", "_q_i", "_q_indiv"))
