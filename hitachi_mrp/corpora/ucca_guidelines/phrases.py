"""Rules for units that are not scenes. Each takes any unit, and leaves alone one that it is not about."""

from hitachi_mrp.corpora.ucca_guidelines.units import Unit
from hitachi_mrp.corpora.ucca_guidelines.words import listed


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
    if len(centres) == 1 or (centres and len(parent.having("R")) == len(parent.children) - 1):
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
    if unit.is_scene or unit.head.is_in("months") or unit.head.tag.startswith(("JJ", "RB")):
        return
    for modifier in unit.having("E"):
        word = modifier.head
        counts = word.is_in("quantifiers") or (word.tag == "CD" and not word.is_year)
        if counts and not modifier.having("R") and not _follows_centre(modifier, unit):
            modifier.category = "Q"


def _follows_centre(modifier: Unit, phrase: Unit) -> bool:
    return any(
        centre.start < modifier.start and not centre.is_in("currencies") for centre in phrase.having("C")
    )


def split_date(unit: Unit) -> None:
    """The date "May 4 1990" was one terminal, and is now three centres."""
    months = [token for token in unit.tokens if token.form.lower() in listed("months")]
    numbers = [token for token in unit.tokens if token.form[:1].isdigit()]
    if not months or not numbers or len(months + numbers) != len(unit.anchors) or unit.category != "C":
        return
    for anchor, token in zip(unit.anchors, unit.tokens, strict=True):
        Unit(anchors=[anchor], tokens=[token]).move(unit, "C")
    unit.anchors, unit.tokens = [], []


def centre_currency(unit: Unit) -> None:
    """A currency sign was punctuation, and is now the centre, with the amount as its quantity."""
    phrase = unit.parent
    if unit.category != "U" or not phrase or not unit.is_in("currencies"):
        return
    if phrase.anchors and phrase.parent:
        unit.move(phrase.wrap("Q"), "C")
    elif len(amounts := phrase.having("C")) == 1 and amounts[0].head.tag == "CD":
        amounts[0].category, unit.category = "Q", "C"
