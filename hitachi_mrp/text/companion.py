"""Companion data (section 3.1): sentences that another tool analysed, in CoNLL-U or as `udpipe.mrp`."""

import json
import re
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from itertools import chain, dropwhile
from pathlib import Path

from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELDS, parse_dict_value, parse_id_value, parse_line, parse_pair_value
from pydantic import BaseModel, ConfigDict, ValidationError

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs import mrp
from hitachi_mrp.graphs.conllu import TOKEN_TYPES
from hitachi_mrp.graphs.entries import one_line
from hitachi_mrp.graphs.graph import FRAMEWORKS, Span
from hitachi_mrp.graphs.streams import input_name
from hitachi_mrp.text.anchoring import BRACKETS, anchor
from hitachi_mrp.text.lines import Line, LineError, blocks, check_lines, read_lines
from hitachi_mrp.text.sentence import Sentence
from hitachi_mrp.text.tagger import Tokenised, Word, annotate, tag

# The syntax is not used, so it is not checked.
_PARSERS = {"id": lambda row, i: parse_id_value(row[i]), "misc": lambda row, i: parse_dict_value(row[i])}


@dataclass
class Surface:
    """A token as the text has it. A multiword token has several words."""

    form: str
    span: Span | None
    words: list[Word] = field(default_factory=list)
    space_after: bool = True


@dataclass
class Analysis:
    """One sentence of companion data."""

    text: str | None
    surfaces: list[Surface]
    empty_nodes: int = 0

    def own_text(self) -> str:
        """The text that it states, or else its tokens with their spacing."""
        if self.text is not None:
            return self.text
        text, before = "", None
        for surface in self.surfaces:
            touching = before and before.span and surface.span and before.span[1] == surface.span[0]
            text += (" " if before and before.space_after and not touching else "") + surface.form
            before = surface
        return text

    def words_in(self, text: str) -> list[Word]:
        """The words, anchored in `text`."""
        spans = anchor(text, [each.form for each in self.surfaces], [each.span for each in self.surfaces])
        words = []
        for surface, (start, end) in zip(self.surfaces, spans, strict=True):
            parts = _parts(text[start:end], surface.words)
            words += [
                replace(word, span=(start + first, start + last))
                for word, (first, last) in zip(surface.words, parts, strict=True)
            ]
        return words


def _parts(token: str, words: Sequence[Word]) -> list[Span]:
    """Words that spell their token divide it, as in "do|n't". Others, as in "de el" for "del", share it."""
    if len(words) > 1:
        with suppress(UserError):
            return anchor(token, [word.form for word in words])
    return [(0, len(token))] * len(words)


def sentences_for(texts: Mapping[str, str], companion: Path | None) -> list[Sentence]:
    """spaCy's analysis of texts, given by id, or the companion data's with spaCy's entities."""
    if companion is None:
        return annotate(texts)
    tokenised = []
    with closing(CompanionFile(companion)) as file:
        for sentence_id, text in texts.items():
            analysis, place = file.analysis(sentence_id)
            try:
                tokenised.append(Tokenised(sentence_id, text, analysis.words_in(text)))
            except UserError as error:
                raise UserError(one_line(f"{place}: sentence {sentence_id}: {error}")) from None
    return tag(tokenised)


class _Heading(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str


class CompanionFile:
    """A file of companion data, looked up by sentence id.

    Its sentences can come in any order, so they wait in a temporary database and not in memory.
    """

    def __init__(self, path: Path) -> None:
        self._name = input_name(path)
        lines = dropwhile(lambda line: line.is_blank, read_lines(path))
        first = next(lines, None)
        if first is None:
            raise UserError(f"{self._name} has no companion data")
        self._is_mrp = first.text.lstrip().startswith("{")
        self._unreadable = ""  # about the first entry without an id, which may be one that is wanted
        self._store = sqlite3.connect("")
        self._store.execute("CREATE TABLE entries (id TEXT, lines TEXT)")
        self._store.executemany("INSERT INTO entries VALUES (?, ?)", self._entries(chain([first], lines)))
        self._store.execute("CREATE INDEX by_id ON entries (id)")

    def close(self) -> None:
        self._store.close()

    def ids(self) -> list[str]:
        return [sentence_id for (sentence_id,) in self._store.execute("SELECT id FROM entries")]

    def analysis(self, sentence_id: str) -> tuple[Analysis, str]:
        """A sentence's analysis, and where it stands."""
        rows = self._store.execute("SELECT lines FROM entries WHERE id = ? ORDER BY rowid", [sentence_id])
        found = [[Line(*line) for line in json.loads(row)] for (row,) in rows]
        if not found:
            raise UserError(f"{self._name} has no sentence {sentence_id}{self._unreadable}")
        first, *others = [self._read(block) for block in found]
        for other, block in zip(others, found[1:], strict=True):
            if other != first:
                lines = f"lines {found[0][0].number} and {block[0].number}"
                raise UserError(f"{self._name}, {lines}: two analyses of sentence {sentence_id}")
        return first, f"{self._name}, line {found[0][0].number}"

    def _read(self, block: list[Line]) -> Analysis:
        try:
            return read_udpipe(block[0]) if self._is_mrp else read_conllu(block)
        except UserError as error:
            number = error.number if isinstance(error, LineError) else block[0].number
            raise UserError(f"{self._name}, line {number}: {error}") from None

    def _entries(self, lines: Iterator[Line]) -> Iterator[tuple[str, str]]:
        for block in ([line] for line in lines if not line.is_blank) if self._is_mrp else blocks(lines):
            if (sentence_id := self._id(block)) is not None:
                yield sentence_id, json.dumps(block)
            elif not self._unreadable:
                cause = block[0].problem or "no id can be read"
                self._unreadable = f" (line {block[0].number}: {cause})"

    def _id(self, block: list[Line]) -> str | None:
        try:
            return _Heading.model_validate_json(block[0].text).id if self._is_mrp else conllu_id(block)
        except ValidationError:
            return None


def read_udpipe(line: Line) -> Analysis:
    graph = mrp.decode(line.text)
    surfaces = []
    for node in sorted(graph.nodes, key=lambda node: node.id):
        if not (node.label and node.label.strip()):
            raise UserError(f"token {node.id} has no label")
        span = (min(node.anchors)[0], max(node.anchors)[1]) if node.anchors else None
        word = _word(node.label, node.get("lemma"), node.get("upos"), node.get("xpos"))
        surfaces.append(Surface(node.label, span, [word]))
    if graph.framework in FRAMEWORKS:
        raise UserError(f"a {graph.framework} graph is not companion data, whose framework is `conllu`")
    return Analysis(graph.text, surfaces)


def conllu_id(block: Sequence[Line]) -> str | None:
    """A sentence's id, from `# sent_id = ID`, or from the task's first line `#ID`."""
    bare = re.fullmatch(r"#([^\s=]+)\s*", block[0].text)
    return _comment(block, "sent_id") or (bare[1] if bare else None)


def read_conllu(block: Sequence[Line]) -> Analysis:
    check_lines(block)
    analysis = Analysis(_comment(block, "text"), [])
    count = covered = 0  # the words so far, and the last one of the latest multiword token
    for line in block:
        if line.text.startswith("#"):
            continue
        row = _row(line)
        misc = row["misc"] or {}
        surface = Surface(row["form"], _token_range(misc), space_after=misc.get("SpaceAfter") != "No")
        match row["id"]:
            case (_, ".", _):
                analysis.empty_nodes += 1
            case (first, "-", last) if first == count + 1 > covered:
                analysis.surfaces.append(surface)
                covered = last
            case int(number) if number == count + 1:
                count = number
                if count > covered:
                    analysis.surfaces.append(surface)
                analysis.surfaces[-1].words.append(_word(row["form"], row["lemma"], row["upos"], row["xpos"]))
            case _:
                hint = ". A blank line must end each sentence." if row["id"] == 1 else ""
                raise LineError(line.number, f"word {count + 1} should come next{hint}")
    if covered > count:
        raise LineError(block[-1].number, f"a multiword token needs word {covered}, which is missing")
    return analysis


def _row(line: Line) -> dict:
    columns = line.text.rstrip().count("\t") + 1
    if columns != len(DEFAULT_FIELDS):
        raise LineError(line.number, f"CoNLL-U has 10 columns with tabs between them, not {columns}")
    try:
        row = parse_line(line.text.rstrip(), DEFAULT_FIELDS, _PARSERS)
    except (ParseException, ValueError) as error:
        raise LineError(line.number, f"not CoNLL-U ({str(error)[:100]})") from None
    if not row["form"].strip():
        raise LineError(line.number, "the token is blank")
    return row


def _comment(block: Sequence[Line], key: str) -> str | None:
    pairs = (parse_pair_value(line.text[1:]) for line in block if line.text.startswith("#"))
    return next((value for name, value in pairs if name == key and value), None)


def _token_range(misc: dict) -> Span | None:
    found = re.fullmatch(r"([0-9]{1,12}):([0-9]{1,12})", misc.get("TokenRange") or "")
    return (int(found[1]), int(found[2])) if found else None


def _word(form: str, *fields: str | None) -> Word:
    """An underscore is a field that was left out."""
    lemma, upos, xpos = (value if value and value.strip() not in ("", "_") else None for value in fields)
    if upos in TOKEN_TYPES:  # UCCA's CoNLL-U has these in place of tags
        upos = xpos = None
    return Word(_plain(form), (0, 0), lemma and _plain(lemma), upos, xpos)


def _plain(form: str) -> str:
    return (BRACKETS | {"``": '"', "''": '"', "`": "'"}).get(form, form)
