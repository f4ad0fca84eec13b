"""The features of section 5's regressions: POS tags, DM frames, and the labels of adjacent edges."""

from hitachi_mrp.frameworks.eds.parts import Part
from hitachi_mrp.frameworks.eds.words import Dependency, Word


def word_features(word: Word) -> list[str]:
    features = [f"tag {word.tag}", f"frame {word.frame}", f"class {_word_class(word)}"]
    for edge in word.outgoing:
        features += [f"out {_kind(edge)}", f"out {_kind(edge)} {_word_class(edge.target)}"]
    for edge in word.incoming:
        features += [f"in {_kind(edge)}", f"in {_kind(edge)} {_word_class(edge.source)}"]
    return features


def part_features(part: Part) -> list[str]:
    return word_features(part.word) if part.takes_dm_edges else [f"label {part.label}"]


def edge_features(label: str, other: Word | None, word: Word) -> list[str]:
    """For an EDS edge that ends at `word`, and comes of a DM edge between it and `other`, or of a top."""
    features = [f"tag {word.tag}", f"class {_word_class(word)}", f"edge {label}"]
    features += [f"out {_kind(edge)}" for edge in word.outgoing]
    features += [f"edge {label} tag {word.tag}", f"edge {label} class {_word_class(word)}"]
    if other:
        side = "before" if other.position < word.position else "after"
        features += [f"edge {label} {side} {_word_class(other)}", f"edge {label} from {other.frame}"]
        features += [f"expects {other.expects(label)} class {_word_class(word)}"]
    return features


def _word_class(word: Word) -> str:
    return word.type.partition("_")[0]


def _kind(edge: Dependency) -> str:
    return "conj" if edge.label.endswith("_c") else edge.label
