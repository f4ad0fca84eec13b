"""Rules of thumb for step (ii) of section 5, where DM has lost what EDS tells apart."""

from hitachi_mrp.frameworks.eds.words import Word
from hitachi_mrp.text.sentence import Sentence

_BEFORE_IMPERATIVE = ("do", "n't", "not", "please", "just", "now", "so", "but")


def takes_whole_phrase(label: str, other: Word | None, word: Word, partner: Word) -> bool:
    """Whether an edge from `other`, or a top, is meant for the phrase that joins `word` to `partner`."""
    if partner is word:  # a degree, as in "far taller"
        return label == "measure" or (other is not None and other.frame == "x:e-u")
    if other is None:
        return True
    if any(edge.label == label for edge in partner.incoming if label == "BV" or edge.source is other):
        return False
    modifies = label in ("ARG1", "compound", "loc") and other.type[:1] != "v" and other.signature[:3] != "e-h"
    return not modifies and not word.position < other.position < partner.position


def needs_thing(label: str, other: Word | None, word: Word) -> bool:
    """Whether an edge to a word that is no noun is meant for a thing that the word stands for."""
    if other is None or other.type == "c":  # a conjunction's frame says nothing of what it joins
        return False
    if word.type[:1] == "q" or word.type == "card":
        return not word.dependents("BV", "ARG1", "times", "plus") and other.type not in ("x", "card")
    return other.expects(label.removesuffix(" source")) in ("x", "p", "i")


def is_imperative(sentence: Sentence, word: Word) -> bool:
    """Whether this is a bare verb that opens its clause and lacks the subject that its frame calls for."""
    if word.tag != "VB" or not word.signature.startswith(("e-i", "e-p")) or word.dependents("ARG1"):
        return False
    earlier = (sentence.tokens[index].form.lower() for index in reversed(range(word.tokens[0])))
    before = next((form for form in earlier if form not in _BEFORE_IMPERATIVE), "")
    return not before[-1:].isalnum()
