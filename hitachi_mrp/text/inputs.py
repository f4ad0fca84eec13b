"""What a user's file asks to have parsed: its sentences, tokenised, one at a time."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, ValidationError

from hitachi_mrp.errors import UserError, first_problem
from hitachi_mrp.graphs.entries import one_line
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.graphs.streams import STANDARD_STREAM, input_name
from hitachi_mrp.text.companion import Analysis, CompanionFile, conllu_id, read_conllu, read_udpipe
from hitachi_mrp.text.lines import Line, LineError, blocks, check_lines, read_lines
from hitachi_mrp.text.sentence import MAX_CHARACTERS, MAX_UNBROKEN, check_text, check_tokens
from hitachi_mrp.text.tagger import Tokenised, sentence_spans, tokenise

FORMATS = ("lines", "text", "conllu", "mrp")
_SUFFIXES = {".conllu": "conllu", ".mrp": "mrp", ".jsonl": "mrp", ".json": "mrp"}
_MOST_COMMENTS = 100  # before the line that shows a file's format


WINDOW = 4000  # characters


@dataclass(frozen=True)
class Request:
    line: int
    sentence: Tokenised | None = None
    problem: str | None = None  # why there is no sentence
    targets: tuple[str, ...] | None = None  # None leaves the frameworks open
    notes: tuple[str, ...] = ()  # what the reader left out or supplied
    gold_frameworks: tuple[str, ...] = ()  # those of the whole file, if it is a file of graphs

    def targets_for(self, offered: Collection[str]) -> tuple[str, ...] | None:
        """The frameworks to ask of a parser that has those `offered`, or None for all.

        Gold graphs ask for their like, unless the parser has none of their file's frameworks.
        """
        if not self.gold_frameworks:
            return self.targets
        if set(offered).isdisjoint(self.gold_frameworks):
            return None
        return tuple(name for name in self.targets or () if name in offered)


class Input(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str
    input: str
    targets: tuple[str, ...] | None = None
    framework: str | None = None


class Passage(NamedTuple):
    """A stretch of the text, exactly as it is written. Lines and columns count from 1."""

    line: int
    column: int
    text: str
    problem: str | None = None

    def part(self, start: int, end: int | None = None) -> "Passage":
        before = self.text[:start]
        column = start - before.rindex("\n") if "\n" in before else self.column + start
        return Passage(self.line + before.count("\n"), column, self.text[start:end])


def read_requests(
    path: Path, kind: str | None = None, companion: Path | None = None, language: str | None = None
) -> Iterator[Request]:
    """A sentence that cannot be read becomes a request with a problem, and reading goes on.

    `language` is as for `token_spans`.
    """
    if kind not in (None, *FORMATS):
        raise UserError(f"the input format `{kind}` is none of {', '.join(FORMATS)}")
    if path == companion == STANDARD_STREAM:
        raise UserError("the input and the companion data cannot both come from standard input")
    lines = read_lines(path)
    if not (kind := kind or _SUFFIXES.get(path.suffix.lower())):
        kind, lines = _recognised(lines)
    if companion and kind != "mrp":
        raise UserError(f"companion data goes with the task's MRP input, which {input_name(path)} is not")
    filled = (line for line in lines if not line.is_blank)
    if kind == "lines":
        yield from (line_request(line, language=language) for line in filled)
    elif kind == "text":
        passages = split_sentences(lines, language)
        yield from (_attempt(each.line, partial(_from_passage, each, language)) for each in passages)
    elif kind == "conllu":
        yield from (_attempt(block[0].number, partial(_from_conllu, block)) for block in blocks(lines))
    else:
        with closing(CompanionFile(companion)) if companion else nullcontext() as file:
            yield from (_attempt(line.number, partial(_from_mrp, line, file, language)) for line in filled)


def line_request(line: Line, sentence_id: str | None = None, language: str | None = None) -> Request:
    def read() -> Request:
        check_lines([line])
        return Request(line.number, tokenised(sentence_id or str(line.number), line.text, language))

    return _attempt(line.number, read)


def _recognised(lines: Iterator[Line]) -> tuple[str, Iterator[Line]]:
    """The format that the first lines show, so that piped MRP or CoNLL-U is not parsed as English."""
    seen: list[Line] = []
    for line in lines:
        seen += [] if line.is_blank else [line]
        if not (line.is_blank or line.text.startswith("#")) or len(seen) > _MOST_COMMENTS:
            break
    first = seen[-1].text if seen else ""
    kind = "mrp" if re.match(r'\s*\{\s*"\w+"\s*:', first) else "lines"
    if re.match(r"[01][-.0-9]*(\t[^\t]*){9}", first):
        kind = "conllu"
    return kind, chain(seen, lines)


def _attempt(line: int, read: Callable[[], Request]) -> Request:
    try:
        return read()
    except UserError as error:
        return Request(error.number if isinstance(error, LineError) else line, problem=one_line(str(error)))


def _from_passage(passage: Passage, language: str | None) -> Request:
    if passage.problem:
        raise UserError(passage.problem)
    return Request(passage.line, tokenised(f"{passage.line}:{passage.column}", passage.text, language))


def _from_conllu(block: list[Line]) -> Request:
    analysis, line = read_conllu(block), block[0].number
    if not analysis.surfaces and not analysis.text:
        return Request(line, notes=("left out comments that belong to no sentence",))
    if not analysis.surfaces:
        raise UserError("a sentence without tokens")
    sentence = analysed(conllu_id(block) or str(line), analysis.own_text(), analysis)
    return Request(line, sentence, notes=_notes(analysis))


def read_input_line(line: Line) -> Input:
    check_lines([line])
    try:
        return Input.model_validate_json(line.text)
    except ValidationError as error:
        cause = first_problem(error).replace("at line 1 column", "at column")
        raise UserError(f"not the task's input ({cause})") from None


def _from_mrp(line: Line, companion: CompanionFile | None, language: str | None) -> Request:
    record = read_input_line(line)
    targets = record.targets
    if targets is None and record.framework in FRAMEWORKS:  # a gold graph asks for its like
        targets = (record.framework,)
    if companion:
        analysis, place = companion.analysis(record.id)
    elif record.framework == "conllu":
        analysis, place = read_udpipe(line), "this line"
    else:
        return Request(line.number, tokenised(record.id, record.input, language), targets=targets)
    try:
        sentence = analysed(record.id, record.input, analysis)
    except UserError as error:
        raise UserError(f"{error} (tokens from {place})") from None
    return Request(line.number, sentence, targets=targets, notes=_notes(analysis))


def tokenised(sentence_id: str, text: str, language: str | None = None) -> Tokenised:
    check_text(text)
    sentence = tokenise(sentence_id, text, language)
    check_tokens(len(sentence.words))
    return sentence


def analysed(sentence_id: str, text: str, analysis: Analysis) -> Tokenised:
    check_tokens(sum(len(surface.words) for surface in analysis.surfaces))
    check_text(text)
    check_text(" ".join(word.form for surface in analysis.surfaces for word in surface.words))
    return Tokenised(sentence_id, text, analysis.words_in(text))


def _notes(analysis: Analysis) -> tuple[str, ...]:
    notes = ["left out empty nodes, which have no text"] if analysis.empty_nodes else []
    if not all(word.lemma and word.upos and word.xpos for each in analysis.surfaces for word in each.words):
        notes.append("the tagger supplied the lemmas or tags that were missing")
    return tuple(notes)


def split_sentences(lines: Iterable[Line], language: str | None = None) -> Iterator[Passage]:
    waiting: Passage | None = None  # the last sentence so far, which the next window may continue
    for window, is_last in _windows(lines):
        if window.problem or len(window.text.split(maxsplit=1)[0]) > MAX_UNBROKEN:
            yield window
            continue
        if waiting:
            window = waiting._replace(text=waiting.text + window.text)
        spans = sentence_spans(window.text, language)
        goes_on = not is_last and len(window.text) - spans[-1][0] <= MAX_CHARACTERS
        waiting = window.part(spans.pop()[0]) if goes_on else None
        yield from (window.part(*span) for span in spans)


def _windows(lines: Iterable[Line]) -> Iterator[tuple[Passage, bool]]:
    """Pieces that end between words, each with whether a sentence must end with it."""
    window: Passage | None = None
    for word in _words(lines):
        stands_alone = not word.text or len(word.text.rstrip()) > MAX_UNBROKEN
        if window and (stands_alone or len(window.text) > WINDOW):
            yield window, stands_alone
            window = None
        if not stands_alone:
            window = window._replace(text=window.text + word.text) if window else word
        elif word.text or word.problem:
            yield word, True
    if window:
        yield window, True


def _words(lines: Iterable[Line]) -> Iterator[Passage]:
    """Each with the space that follows it. A line without words gives one that is empty."""
    held: Passage | None = None
    for line in lines:
        found = re.finditer(r"\S+\s*", line.text + "\n")
        if held:
            indent = line.text[: len(line.text) - len(line.text.lstrip())]
            yield held._replace(text=held.text + indent)
            held = None
        for match in found:
            if held:
                yield held
            held = Passage(line.number, match.start() + 1, match[0])
        if not held:
            yield Passage(line.number, 1, "", line.problem)
    if held:
        yield held
