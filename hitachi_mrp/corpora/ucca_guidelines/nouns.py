"""Rules that find scenes in noun phrases, where the earlier guidelines saw none."""

from hitachi_mrp.corpora.ucca_guidelines.scenes import mark_time
from hitachi_mrp.corpora.ucca_guidelines.units import Unit
from hitachi_mrp.corpora.ucca_guidelines.words import listed
from hitachi_mrp.text.sentence import OUTSIDE

_COMMON_NOUNS = ("NN", "NNS")


def evoke_event_scene(unit: Unit) -> None:
    """A noun such as "arrival" was often a plain centre, and is now a process."""
    phrase = unit.parent
    if not phrase or phrase.category not in ("A", "E") or not _is_only_centre(unit):
        return
    if unit.tag in _COMMON_NOUNS and unit.is_in("events") and not any(e.is_scene for e in phrase.having("E")):
        unit.category = "P"
        _make_modifiers_scene_parts(phrase)
        if articles := [word for word in phrase.having("F") if word.is_in("articles")]:
            articles[0].move(unit.wrap("C"))


def evoke_role_scene(unit: Unit) -> None:
    """A noun such as "aunt" or "teacher" is now both a participant and the relation of a scene."""
    phrase = unit.parent
    if not phrase or unit.category not in ("A", "C") or unit.tag not in _COMMON_NOUNS:
        return
    category = "A+S" if unit.is_in("relations") else "A+P" if unit.is_in("occupations") else None
    if not category or (unit.category == "C" and phrase.category in ("P", "S")):
        return
    possessors = [modifier for modifier in phrase.having("E") if _is_possessor(modifier)]
    if _is_only_centre(unit) and (possessors or len(phrase.having("R")) == len(phrase.children) - 1):
        unit.category = category
        _make_modifiers_scene_parts(phrase)
    else:
        unit.wrap(category)


def _is_only_centre(unit: Unit) -> bool:
    phrase = unit.parent
    return phrase is not None and phrase.having("C", "N") == [unit] and not phrase.is_scene


def _make_modifiers_scene_parts(phrase: Unit) -> None:
    for modifier in phrase.having("E", "Q"):
        is_adverbial = modifier.category == "Q" or modifier.head.tag.startswith(("JJ", "RB", "VB"))
        modifier.category = "D" if is_adverbial else "A"
        mark_time(modifier)


def _is_possessor(unit: Unit) -> bool:
    return unit.tag == "PRP$" or any(relator.tag == "POS" for relator in unit.having("R"))


def evoke_modifier_scenes(unit: Unit) -> None:
    """A describing adjective or a possessive pronoun is now a scene, with a remote edge to its noun."""
    noun = unit.head
    if noun is unit or noun.children or noun.remotes or not noun.tag.startswith("NN"):
        return
    if unit.category in ("P", "S", "T", "D", "Q", "L", "R"):
        return
    for modifier in unit.having("E"):
        word = modifier.head
        if modifier.tag == "PRP$" and not noun.is_in("inalienables"):
            modifier.wrap("S").remotes.append(("A", noun))
        elif word is modifier and _describes(word):
            modifier.wrap("P" if word.tag == "VBG" else "S").remotes.append(("A", noun))
        elif word.parent is modifier and _describes(word) and _has_only_adverbs(modifier):
            for part in modifier.children:
                part.category = "S" if part is word else "D"
            modifier.remotes.append(("A", noun))


def _has_only_adverbs(phrase: Unit) -> bool:
    return all(part.category == "C" or part.tag.startswith("RB") for part in phrase.children)


def _describes(word: Unit) -> bool:
    """As "sour" does, while "other", "dental" and "Danish" pick out or classify."""
    if word.tag not in ("JJ", "JJR", "JJS", "VBN", "VBG") or word.is_in("limiting_adjectives"):
        return False
    token = word.tokens[-1]
    is_name = token.entity != OUTSIDE or (token.form[0].isupper() and token.start > 0)
    return not is_name and not word.form.endswith(tuple(listed("classifying_endings")))
