"""Section 5, step (i): the label and the constant argument of a word's own EDS node."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Self

from pydantic import BaseModel, ConfigDict

from hitachi_mrp.frameworks.eds.rules import rules
from hitachi_mrp.frameworks.eds.words import Word, type_by_tag
from hitachi_mrp.text.sentence import Sentence

OPEN_CLASSES = ("n", "v", "a")
PARTS_OF_SPEECH = (*OPEN_CLASSES, "p", "q", "c", "x")
NUMBERS = ("card", "ord", "numbered_hour", "dofm")
CONSTANTS = (
    *NUMBERS,
    "named",
    "named_n",
    "mofy",
    "dofw",
    "yofc",
    "year_range",
    "season",
    "holiday",
    "fraction",
)


class Lexicon(BaseModel):
    """Rules over the SEM-I, and the cases in which training graphs overrule them."""

    model_config = ConfigDict(extra="forbid")

    senses: dict[str, dict[str, list[str]]] = {}  # "_join_v": {"_1": ["e-i-p"]}
    labels: dict[str, str] = {}  # by `label_key`, and by `context_key` where that overrules it
    constants: dict[str, str] = {}  # by `constant_key`

    @classmethod
    def from_semi(cls, semi: Mapping[str, Sequence[str]]) -> Self:
        senses: dict[str, dict[str, list[str]]] = defaultdict(dict)
        for predicate, frames in semi.items():
            if match := re.fullmatch(r"(_.+?_[nvapqcx])(_.+)?", predicate):
                senses[match[1]][match[2] or ""] = [frame.partition(":")[2] for frame in frames]
        return cls(senses=senses)

    def label(self, sentence: Sentence, word: Word, frame_type: str) -> str:
        learned = self.labels and (
            self.labels.get(context_key(sentence, word)) or self.labels.get(label_key(word))
        )
        return learned or self._label_by_rule(word, frame_type)

    def constant(self, label: str, text: str) -> str | None:
        """The `carg` of a node with this label on this text, if it has one."""
        return self.constants.get(constant_key(label, text)) or _constant_by_rule(label, text)

    def look_up(self, stems: Iterable[str], frame_type: str, signature: str = "") -> str | None:
        """The predicate of the SEM-I that best fits a frame."""
        part_of_speech, _, wanted = frame_type.partition("_")
        found = []
        for rank, stem in enumerate(dict.fromkeys(stems)):
            start = f"_{stem}_{part_of_speech}"
            for ending, signatures in self.senses.get(start, {}).items():
                sense = ending.lstrip("_0123456789")  # frames leave numbered senses out
                found.append(
                    (sense != wanted, rank, sense != "", signature not in signatures, start + ending)
                )
        return min(found)[-1] if found else None

    def _label_by_rule(self, word: Word, frame_type: str) -> str:
        if not is_surface_type(frame_type):
            return frame_type
        part_of_speech, _, sense = frame_type.partition("_")
        irregular = rules().stems.get(f"{word.form} {part_of_speech}")
        stems = [irregular] if irregular else [word.label, word.lemma, word.form, word.form.rstrip(".")]
        sought = "p_temp" if frame_type == "p" and _introduces_time(word) else frame_type
        for candidate_type in (sought, type_by_tag(word.tag)):
            for attempt in _attempts(stems, word.form):
                if predicate := self.look_up(attempt, candidate_type, word.signature):
                    return predicate
        if not sense and part_of_speech in OPEN_CLASSES:
            sense = "unknown" if self.senses else "1"
        return "_".join(["", irregular or word.lemma, part_of_speech, sense]).removesuffix("_")


def is_surface_type(frame_type: str) -> bool:
    """Whether a frame type is a part of speech with a sense, and not an abstract predicate."""
    return frame_type.partition("_")[0] in PARTS_OF_SPEECH


def label_key(word: Word) -> str:
    contracted = " contracted" if word.contraction is not None else ""
    return f"{word.lemma} {word.frame}{contracted}{' time' if _introduces_time(word) else ''}"


def context_key(sentence: Sentence, word: Word) -> str:
    """Tells the senses of one frame apart: an "in" that opens its clause, or a "could" in the past."""
    if word.tag == "MD":
        context = ["past"] if any(token.xpos == "VBD" for token in sentence.tokens) else []
    else:
        context = sorted(
            f"{edge.label}{'<' if edge.target.position < word.position else '>'}{edge.target.type[:1]}"
            for edge in word.outgoing
            if edge.label in ("ARG1", "BV", "part")
        )
    return " ".join([label_key(word), "|", *context])


def constant_key(label: str, text: str) -> str:
    return f"{label} {text}"


def corrections(observations: Iterable[tuple[str, str | None, str]]) -> dict[str, str]:
    """From (key, the rule's answer, the gold answer): the commonest gold answer, where the rule missed it."""
    answers: dict[str, Counter[str]] = defaultdict(Counter)
    guesses = defaultdict(set)
    for key, guess, answer in observations:
        answers[key][answer] += 1
        guesses[key].add(guess)
    commonest = {key: counts.most_common(1)[0][0] for key, counts in sorted(answers.items())}
    return {key: answer for key, answer in commonest.items() if guesses[key] != {answer}}


def _introduces_time(word: Word) -> bool:
    return word.type == "p" and any(other.type in rules().time_types for other in word.dependents("ARG2"))


def _attempts(stems: list[str], form: str) -> Iterator[list[str]]:
    """The stems to look up, likeliest first."""
    yield stems
    yield _uninflected(form)
    yield [form.replace("-", "+")]
    last = form.rpartition("-")[2]  # the grammar splits words at hyphens, and DM keeps the last piece
    yield [last, *_uninflected(last)]


def _uninflected(form: str) -> list[str]:
    return [
        form.removesuffix(ending) + replacement
        for ending, replacements in rules().endings.items()
        if form.endswith(ending)
        for replacement in replacements
    ]


def _constant_by_rule(label: str, text: str) -> str | None:
    if label not in CONSTANTS:
        return None
    if label in NUMBERS:
        return str(rules().numbers.get(text.lower(), re.sub(r"(?<=\d)(st|nd|rd|th)$", "", text)))
    if label in ("mofy", "dofw"):
        return text[:3].title()
    return re.sub(r"^([^.]+)\.$", r"\1", text)  # an initial loses its period; "J.P." keeps both
