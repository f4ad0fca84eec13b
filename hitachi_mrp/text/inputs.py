"""What a user's file asks to have parsed: its sentences, tokenised, one at a time.

The file has a sentence a line, running text, CoNLL-U, the task's input, or graphs in any format. A file of
graphs is read whole, so that each of its sentences comes once. The others are read in bounded memory.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from hitachi_mrp.errors import UserError, first_problem
from hitachi_mrp.graphs import formats
from hitachi_mrp.graphs.entries import Entry, one_line
from hitachi_mrp.graphs.graph import Span
from hitachi_mrp.graphs.mrp import json_objects
from hitachi_mrp.graphs.streams import STANDARD_STREAM, input_name, read_input
from hitachi_mrp.text.companion import Analysis, CompanionFile, conllu_id, read_conllu, read_udpipe
from hitachi_mrp.text.lines import Line, LineError, blocks, check_lines, line_of, read_lines
from hitachi_mrp.text.running_text import (
    Passage,
    continues,
    has_several_sentences,
    looks_wrapped,
    split_sentences,
)
from hitachi_mrp.text.sentence import check_text, check_tokens
from hitachi_mrp.text.tagger import Tokenised, tokenise, with_tokens_at

FORMATS = ("lines", "text", *formats.FORMATS)
_HEAD_LINES, _HEAD_CHARACTERS = 200, 20_000  # at most this much is read to tell a file's format
_RUNNING_TEXT = "a line seems not to be exactly one sentence; for running text, give --from text"


@dataclass(frozen=True)
class Request:
    """One sentence to parse, or the reason why a part of the input gives none."""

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
    """A sentence as the task's `input.mrp` has it, or as a gold graph does."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str
    input: str
    targets: tuple[str, ...] | None = None
    framework: str | None = None

    @property
    def is_gold(self) -> bool:
        return self.targets is None and self.framework not in (None, "conllu")

    @property
    def asked(self) -> tuple[str, ...] | None:
        """The frameworks that it asks for. A gold graph asks for its like."""
        return (self.framework,) if self.framework and self.is_gold else self.targets


_Record = tuple[int, Input | str]
"""A line's number, with its sentence or with the reason why it has none."""


def read_requests(
    path: Path, kind: str | None = None, companion: Path | None = None, language: str | None = None
) -> Iterator[Request]:
    """A sentence that cannot be read becomes a request with a problem, and reading goes on.

    `kind` is one of `FORMATS`, and by default the file shows it. `language` is as for `token_spans`.
    """
    if kind not in (None, *FORMATS):
        raise UserError(f"the input format `{kind}` is none of {', '.join(FORMATS)}")
    if path == companion == STANDARD_STREAM:
        raise UserError("the input and the companion data cannot both come from standard input")
    is_folder = path != STANDARD_STREAM and path.is_dir()
    head, lines = _peek(iter(()) if is_folder else read_lines(path))
    found = kind if is_folder else kind or _recognised(path, head)
    if companion and found in ("lines", "text", "conllu"):
        raise UserError(f"companion data goes with the task's MRP input, which {input_name(path)} is not")
    if is_folder and found in ("lines", "text"):
        raise UserError(f"{path} is a folder, and --from {found} reads one file")
    if found == "lines":
        yield from _from_lines(lines, language, is_guess=kind is None)
    elif found == "text":
        yield from text_requests(lines, language)
    elif found == "conllu" and not is_folder:
        yield from (_attempt(block[0].number, partial(_from_conllu, block)) for block in blocks(lines))
    else:
        with closing(CompanionFile(companion)) if companion else nullcontext() as file:
            first = _first_input(head) if found == "mrp" else None
            if first and not first.is_gold:
                filled = (line for line in lines if not line.is_blank)
                yield from (
                    _attempt(each.number, partial(_from_mrp, each, file, language)) for each in filled
                )
            else:
                records = _mrp_records(lines) if first else _records(path, found, lines)
                yield from _from_graphs(records, file, language)


def line_request(line: Line, sentence_id: str | None = None, language: str | None = None) -> Request:
    def read() -> Request:
        check_lines([line])
        return Request(line.number, tokenised(sentence_id or str(line.number), line.text, language))

    return _attempt(line.number, read)


def text_requests(lines: Iterable[Line], language: str | None = None) -> Iterator[Request]:
    """The sentences of running text."""
    for passage in split_sentences(lines, language):
        yield _attempt(passage.line, partial(_from_passage, passage, language))


def span_request(number: int, sentence_id: str, text: str, spans: Sequence[Span]) -> Request:
    """A sentence whose tokens are these spans of its text."""

    def read() -> Request:
        check_lines([line_of(number, text)])
        check_tokens(len(spans))
        check_text(text)
        return Request(number, with_tokens_at(sentence_id, text, spans))

    return _attempt(number, read)


def read_input_line(line: Line) -> Input:
    check_lines([line])
    try:
        return Input.model_validate_json(line.text)
    except ValidationError as error:
        cause = first_problem(error).replace("at line 1 column", "at column")
        raise UserError(f"not the task's input ({cause})") from None


def tokenised(sentence_id: str, text: str, language: str | None = None) -> Tokenised:
    """The text with our own tokens, if it is within the limits."""
    check_text(text)
    sentence = tokenise(sentence_id, text, language)
    check_tokens(len(sentence.words))
    return sentence


def analysed(sentence_id: str, text: str, analysis: Analysis) -> Tokenised:
    """The text with the tokens of its companion data, if it is within the limits."""
    check_tokens(sum(len(surface.words) for surface in analysis.surfaces))
    check_text(text)
    check_text(" ".join(word.form for surface in analysis.surfaces for word in surface.words))
    return Tokenised(sentence_id, text, analysis.words_in(text))


def _peek(lines: Iterator[Line]) -> tuple[list[Line], Iterator[Line]]:
    """The first lines, and all the lines. A pipe cannot be read twice."""
    head, size = [], 0
    for line in lines:
        head.append(line)
        size += len(line.text)
        if len(head) == _HEAD_LINES or size > _HEAD_CHARACTERS:
            break
    return head, chain(head, lines)


def _recognised(path: Path, head: Sequence[Line]) -> str:
    """The format that the suffix and the first lines show, so that no markup is parsed as English."""
    texts = [line.text for line in head]
    try:
        if graph_format := formats.recognise(path, "\n".join(texts)):
            return graph_format.name
    except UserError as error:
        raise UserError(
            f"{str(error).rstrip('.')}. If it has a sentence a line, give --from lines."
        ) from None
    if looks_wrapped(texts):
        raise UserError(
            f"the sentences of {input_name(path)} seem to run across lines. "
            "Give --from text to have them found, or --from lines if each line is one."
        )
    return "lines"


def _attempt(line: int, read: Callable[[], Request]) -> Request:
    try:
        return read()
    except UserError as error:
        return Request(error.number if isinstance(error, LineError) else line, problem=one_line(str(error)))


def _from_lines(lines: Iterable[Line], language: str | None, is_guess: bool) -> Iterator[Request]:
    """Unless the user has named the format, a line that looks like running text gets a note."""
    before = ""
    for line in lines:
        if not line.is_blank:
            request = line_request(line, language=language)
            is_odd = is_guess and (continues(before, line.text) or has_several_sentences(line.text))
            yield replace(request, notes=(_RUNNING_TEXT,)) if is_odd else request
        before = line.text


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


def _first_input(head: Sequence[Line]) -> Input | None:
    """The first line that is a whole sentence of MRP. There is none in an array, or in indented JSON."""
    for line in head:
        if line.text.lstrip().startswith("["):
            break
        with suppress(UserError):
            return read_input_line(line)
    return None


def _from_mrp(line: Line, companion: CompanionFile | None, language: str | None) -> Request:
    record = read_input_line(line)
    if record.framework == "conllu" and not companion:
        return _with_tokens(line.number, record, read_udpipe(line), "this line")
    return _from_input(line.number, record, companion, language)


def _from_input(line: int, record: Input, companion: CompanionFile | None, language: str | None) -> Request:
    if companion:
        return _with_tokens(line, record, *companion.analysis(record.id))
    return Request(line, tokenised(record.id, record.input, language), targets=record.asked)


def _with_tokens(line: int, record: Input, analysis: Analysis, place: str) -> Request:
    try:
        sentence = analysed(record.id, record.input, analysis)
    except UserError as error:
        raise UserError(f"{error} (tokens from {place})") from None
    return Request(line, sentence, targets=record.asked, notes=_notes(analysis))


def _notes(analysis: Analysis) -> tuple[str, ...]:
    notes = ["left out empty nodes, which have no text"] if analysis.empty_nodes else []
    if not all(word.lemma and word.upos and word.xpos for each in analysis.surfaces for word in each.words):
        notes.append("the tagger supplied the lemmas or tags that were missing")
    return tuple(notes)


def _mrp_records(lines: Iterable[Line]) -> Iterator[_Record]:
    """Only a graph's id, text and framework are read, so a fault in its nodes costs no sentence."""
    for line in (line for line in lines if not line.is_blank):
        try:
            yield line.number, read_input_line(line)
        except UserError as error:
            yield line.number, one_line(str(error))


def _records(path: Path, kind: str | None, lines: Iterable[Line]) -> Iterator[_Record]:
    """A table that shows neither DM nor PSD counts as DM, since its sentences are the same."""
    if kind is None or (path != STANDARD_STREAM and path.is_dir()):  # only a folder's format is left open
        entries = formats.read_entries(path, kind, default_framework="dm")
        return (_graph_record(entry, names_file=True) for entry in entries)
    text = read_input(path) if path != STANDARD_STREAM and path.is_file() else _joined(path, list(lines))
    if kind == "mrp":  # an array or indented JSON, which may be the task's input with its targets
        return _mrp_records(Line(number, each) for number, each in json_objects(text))
    return map(_graph_record, formats.scan_entries(text, input_name(path), kind, default_framework="dm"))


def _joined(path: Path, piped: Sequence[Line]) -> str:
    if bad := next((line for line in piped if line.problem), None):
        raise UserError(f"{input_name(path)}, line {bad.number}: {bad.problem}")
    return "".join(f"{line.text}\n" for line in piped)


def _graph_record(entry: Entry, names_file: bool = False) -> _Record:
    if entry.text is not None:
        return entry.line, Input(id=entry.id, input=entry.text, framework=entry.framework or None)
    problem = f"graph {entry.id} has no text" if entry.graph else entry.problems[0]
    return entry.line, one_line(f"{problem} (in {entry.file})" if names_file else problem)


def _from_graphs(
    records: Iterable[_Record], companion: CompanionFile | None, language: str | None
) -> Iterator[Request]:
    """Each sentence comes once, where its first graph stands, and asks for the frameworks of them all."""
    firsts: list[_Record] = []
    targets: dict[tuple[str, str], list[str]] = {}  # by id and text
    gold: dict[str, None] = {}  # the frameworks of the graphs, in their order
    for line, record in records:
        if isinstance(record, str) or (record.id, record.input) not in targets:
            firsts.append((line, record))
        if isinstance(record, Input):
            targets.setdefault((record.id, record.input), []).extend(record.asked or ())
            gold |= dict.fromkeys(record.asked or () if record.is_gold else ())
    for line, record in firsts:
        if isinstance(record, str):
            yield Request(line, problem=record)
        else:
            request = _attempt(line, partial(_from_input, line, record, companion, language))
            asked = tuple(dict.fromkeys(targets[record.id, record.input]))
            yield replace(request, targets=asked or None, gold_frameworks=tuple(gold) if asked else ())
