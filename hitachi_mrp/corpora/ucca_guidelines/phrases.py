"""Rules for units that are not scenes. Each takes any unit, and leaves alone one that it is not about."""

from hitachi_mrp.corpora.sentence import OUTSIDE
from hitachi_mrp.corpora.ucca_guidelines.units import Unit
from hitachi_mrp.corpora.ucca_guidelines.words import listed

_COMMON_NOUNS = ("NN", "NNS")


def point_remotes_at_centres(unit: Unit) -> None:
    """A remote participant was often a whole phrase, and is now its head."""
    unit.remotes = [(name, target.head if name == "A" else target) for name, target in unit.remotes]


def flatten_centre(unit: Unit) -> None:
    """An only centre no longer brackets its own modifiers, nor a coordination after a bare preposition."""
    parent = unit.parent
    if unit.category != "C" or not parent or not unit.children or unit.anchors or unit.remotes:
        return
    if unit.is_scene or parent.is_scene or parent.having("C", "N") != [unit]:
        return
    centres = unit.having("C")
    if len(centres) == 1:
        unit.dissolve(centres[0])
    elif centres and len(parent.having("R")) == len(parent.children) - 1:
        unit.dissolve(centres[0])


def raise_partitive_of(unit: Unit) -> None:
    """In "some of them", "of" went with "some", and now stands between the two."""
    if unit.category != "E" or not unit.parent or not unit.having("C") or not unit.parent.having("C"):
        return
    for relator in unit.having("R", "F"):
        if relator.form == "of" and relator is max(unit.children, key=lambda child: child.start):
            relator.move(unit.parent, "R")
            if unit.head.is_in("portions"):
                unit.category = "Q"
            unit.collapse()
            return


def mark_article(unit: Unit) -> None:
    if unit.category == "E" and unit.is_in("articles"):
        unit.category = "F"


def mark_quantities(unit: Unit) -> None:
    """Numbers and quantifiers were elaborators. Those in dates and names, such as "Room 4", still are."""
    if unit.is_scene or unit.head.is_in("months"):
        return
    for modifier in unit.having("E"):
        word = modifier.head
        is_year = len(word.form) == 4 and word.form.isdigit()
        counts = word.is_in("quantifiers") or (word.tag == "CD" and not is_year)
        if counts and not modifier.having("R") and not _follows_centre(modifier, unit):
            modifier.category = "Q"


def _follows_centre(modifier: Unit, phrase: Unit) -> bool:
    return any(centre.start < modifier.start and centre.form != "$" for centre in phrase.having("C"))


def evoke_role_scene(unit: Unit) -> None:
    """A noun such as "aunt" or "teacher" is now both a participant and the relation of a scene."""
    phrase = unit.parent
    if not phrase or unit.category not in ("A", "C") or unit.tag not in _COMMON_NOUNS:
        return
    category = "A+S" if unit.is_in("relations") else "A+P" if unit.is_in("occupations") else None
    if not category or (unit.category == "C" and phrase.category in ("P", "S")):
        return
    possessors = [modifier for modifier in phrase.having("E") if _is_possessor(modifier)]
    is_simple = unit.category == "C" and phrase.having("C", "N") == [unit] and not phrase.is_scene
    if is_simple and (possessors or len(phrase.having("R")) == len(phrase.children) - 1):
        unit.category = category
        for modifier in phrase.having("E", "Q"):
            modifier.category = "D" if modifier.head.tag.startswith(("JJ", "CD")) else "A"
    else:
        unit.wrap(category)


def _is_possessor(unit: Unit) -> bool:
    return unit.tag == "PRP$" or any(relator.tag == "POS" for relator in unit.having("R"))


def evoke_modifier_scenes(unit: Unit) -> None:
    """A describing adjective or a possessive pronoun is now a scene, with its noun as a remote participant."""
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
