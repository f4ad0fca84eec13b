"""Rewrites a sentence of UCCA Wiki 1.2 in the later guidelines that the MRP 2019 graphs follow.

The paper needed no such step, as the task's own release of Wiki was revised. These rules come from comparing
Wiki's training sentences with those of EWT and the public sample. What they give is derived data.
Each rule takes any unit, and leaves alone one that it is not about.
"""

from hitachi_mrp.corpora.ucca import units
from hitachi_mrp.corpora.ucca.units import Unit, listed
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.text.sentence import OUTSIDE, Sentence

_COMMON_NOUNS = ("NN", "NNS")


def to_later_guidelines(graph: Graph, sentence: Sentence) -> Graph:
    """A new graph with the same anchors. `graph` must be well-formed, and `sentence` have its tokens."""
    if not graph.nodes:
        return graph
    root = units.from_graph(graph, sentence)
    for unit in root.walk():
        _centre_currency(unit)
    marks = units.detach_punctuation(root)
    # Each rule sees the whole tree as the rules before it left it.
    for rule in (
        _point_remotes_at_centres,
        _split_date,
        _flatten_centre,
        _unpack_main_relation,
        _merge_secondary_verb,
        _raise_partitive_of,
        _mark_article,
        _mark_quantities,
        _mark_time,
        _mark_relative_word,
        _mark_state,
        _evoke_event_scene,
        _evoke_role_scene,
        _evoke_modifier_scenes,
    ):
        for unit in reversed(root.walk()):
            rule(unit)
    units.attach_punctuation(root, marks)
    return units.to_graph(root, graph)


# Rules for units that are not scenes


def _point_remotes_at_centres(unit: Unit) -> None:
    """A remote participant was often a whole phrase, and is now its head."""
    unit.remotes = [(name, target.head if name == "A" else target) for name, target in unit.remotes]


def _flatten_centre(unit: Unit) -> None:
    """An only centre no longer brackets its own modifiers, nor a coordination after a bare preposition."""
    parent = unit.parent
    if unit.category != "C" or not parent or not unit.children or unit.anchors or unit.remotes:
        return
    if unit.is_scene or parent.is_scene or parent.having("C", "N") != [unit]:
        return
    centres = unit.having("C")
    if len(centres) == 1 or (centres and len(parent.having("R")) == len(parent.children) - 1):
        unit.dissolve(centres[0])


def _raise_partitive_of(unit: Unit) -> None:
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


def _mark_article(unit: Unit) -> None:
    if unit.category == "E" and unit.is_in("articles"):
        unit.category = "F"


def _mark_quantities(unit: Unit) -> None:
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


def _split_date(unit: Unit) -> None:
    """The date "May 4 1990" was one terminal, and is now three centres."""
    months = [token for token in unit.tokens if token.form.lower() in listed("months")]
    numbers = [token for token in unit.tokens if token.form[:1].isdigit()]
    if not months or not numbers or len(months + numbers) != len(unit.anchors) or unit.category != "C":
        return
    for anchor, token in zip(unit.anchors, unit.tokens, strict=True):
        Unit(anchors=[anchor], tokens=[token]).move(unit, "C")
    unit.anchors, unit.tokens = [], []


def _centre_currency(unit: Unit) -> None:
    """A currency sign was punctuation, and is now the centre, with the amount as its quantity."""
    phrase = unit.parent
    if unit.category != "U" or not phrase or not unit.is_in("currencies"):
        return
    if phrase.anchors and phrase.parent:
        unit.move(phrase.wrap("Q"), "C")
    elif len(amounts := phrase.having("C")) == 1 and amounts[0].head.tag == "CD":
        amounts[0].category, unit.category = "Q", "C"


# Rules for the children of a scene


def _unpack_main_relation(unit: Unit) -> None:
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


def _merge_secondary_verb(unit: Unit) -> None:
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


def _mark_time(unit: Unit) -> None:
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


def _mark_relative_word(unit: Unit) -> None:
    """Relative pronouns and complementisers were functions."""
    scene = unit.parent
    if unit.category != "F" or not scene:
        return
    if unit.is_in("relative_words") and scene.category in ("A", "E", "C", "H"):
        unit.category = "R"
    elif unit.form == "what" and scene.is_scene:
        unit.category = "A"


def _mark_state(unit: Unit) -> None:
    """Adjectives and verbs such as "have" were often processes."""
    head = unit.head
    if unit.category == "P" and (head.tag.startswith("JJ") or head.is_in("stative_verbs")):
        unit.category = "S"


# Rules that find scenes in noun phrases, where the earlier guidelines saw none


def _evoke_event_scene(unit: Unit) -> None:
    """A noun such as "arrival" was often a plain centre, and is now a process."""
    phrase = unit.parent
    if not phrase or phrase.category not in ("A", "E") or not _is_only_centre(unit):
        return
    if unit.tag in _COMMON_NOUNS and unit.is_in("events") and not any(e.is_scene for e in phrase.having("E")):
        unit.category = "P"
        _make_modifiers_scene_parts(phrase)
        if articles := [word for word in phrase.having("F") if word.is_in("articles")]:
            articles[0].move(unit.wrap("C"))


def _evoke_role_scene(unit: Unit) -> None:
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
        _mark_time(modifier)


def _is_possessor(unit: Unit) -> bool:
    return unit.tag == "PRP$" or any(relator.tag == "POS" for relator in unit.having("R"))


def _evoke_modifier_scenes(unit: Unit) -> None:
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
    """Whether an adjective describes, as "sour" does. "Other" and "Danish" pick out or classify."""
    if word.tag not in ("JJ", "JJR", "JJS", "VBN", "VBG") or word.is_in("limiting_adjectives"):
        return False
    token = word.tokens[-1]
    is_name = token.entity != OUTSIDE or (token.form[0].isupper() and token.start > 0)
    return not is_name and not word.form.endswith(tuple(listed("classifying_endings")))
