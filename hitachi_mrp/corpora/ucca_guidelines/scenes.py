"""Rules for the children of a scene. Each takes any unit, and leaves alone one that it is not about."""

from hitachi_mrp.corpora.ucca_guidelines.units import Unit


def unpack_main_relation(unit: Unit) -> None:
    """Auxiliaries, secondary verbs and modifiers were parts of the P or S, and are now its siblings."""
    scene = unit.parent
    if unit.category not in ("P", "S") or not scene or not unit.having("C") or unit.is_scene:
        return
    head = unit.having("C")[0].head
    for child in unit.having("F", "E", "D", "R"):
        if child.tag == "RP" and child.category != "E" and head.tag.startswith("VB") and not child.children:
            head.anchors = sorted(head.anchors + child.anchors)  # a phrasal verb is one terminal
            child.dissolve(head)
        elif head.tag.startswith("NN") and child.is_in("light_verbs"):
            child.category = "F"
        elif category := _category_in_scene(child, head):
            child.move(scene, category)
    unit.collapse()


def _category_in_scene(part: Unit, head: Unit) -> str | None:
    """What a part of the main relation becomes in the scene, or None if it stays where it is."""
    word = part.head
    if part.is_in("modals"):
        return "D"
    if part.is_in("auxiliaries") or part.tag == "TO":
        return "F"
    if part.category == "R" or part.is_in("determiners"):
        return None
    if part.category == "F":
        return "F" if part.tag.startswith(("VB", "MD")) else None
    if word.tag in ("PRP$", "NNP", "NNPS") or part.having("R"):
        return "A" if head.tag.startswith("NN") else None
    return None if word.tag.startswith("NN") else "D"


def merge_secondary_verb(unit: Unit) -> None:
    """In "began to sing", the first verb often had the second as a participant, and is now its adverbial."""
    scene = unit.parent
    if unit.category not in ("P", "S") or not scene or not unit.is_in("secondary_verbs"):
        return
    for complement in scene.having("A"):
        verbs = [verb for verb in complement.having("P", "S") if verb.tag in ("VB", "VBG")]
        if not verbs or complement.anchors or complement.start < unit.start or len(complement.remotes) > 1:
            continue
        if all(part.start > verbs[0].start for part in complement.having("A", "R")):
            unit.category = "D"
            complement.dissolve(verbs[0])  # without its remote subject, which the scene has already
            return


def mark_time(unit: Unit) -> None:
    """Time was one kind of adverbial."""
    if unit.category != "D" or unit.is_scene:
        return
    if unit.form == "never":
        unit.category = "D+T"
    elif _is_time(unit):
        unit.category = "T"


def _is_time(unit: Unit) -> bool:
    head = unit.head
    if not head.tokens:
        return any(map(_is_time, head.having("C"))) or any(
            part.is_in("time_relators") for part in head.children
        )
    if head.is_in("occasions"):  # "three times" counts, and "at that time" dates
        return head.form != "times" and not unit.having("Q")
    return (
        head.is_in("times")
        or head.is_year
        or any(token.entity[2:] in ("DATE", "TIME") for token in head.tokens)
        or any(relator.is_in("time_relators") for relator in unit.having("R"))
    )


def mark_relative_word(unit: Unit) -> None:
    """Relative pronouns and complementisers were functions."""
    scene = unit.parent
    if unit.category != "F" or not scene:
        return
    if unit.is_in("relative_words") and scene.category in ("A", "E", "C", "H"):
        unit.category = "R"
    elif unit.form == "what" and scene.is_scene:
        unit.category = "A"


def mark_state(unit: Unit) -> None:
    """Adjectives and verbs such as "have" were often processes."""
    head = unit.head
    if unit.category == "P" and (head.tag.startswith("JJ") or head.is_in("stative_verbs")):
        unit.category = "S"
