"""Numbered lines of a file, a gzipped file or standard input, read one at a time in bounded memory."""

import gzip
import re
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TextIO

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.streams import STANDARD_STREAM, input_name, is_gzipped

MAX_LINE = 1_000_000  # characters; also in one sentence of CoNLL-U
NOT_UTF8 = "not UTF-8 text. Save it as UTF-8."
_NOT_TEXT = re.compile("[\ud800-\udfff]")  # bytes that are not UTF-8 are read as surrogates
_GZIP_MAGIC = "\x1f\udc8b"


class Line(NamedTuple):
    number: int
    text: str  # without its line break
    problem: str | None = None  # why it cannot be used

    @property
    def is_blank(self) -> bool:
        return not self.problem and not self.text.strip()


class LineError(UserError):
    """A mistake at a known line. The caller names the file."""

    def __init__(self, number: int, cause: str) -> None:
        super().__init__(cause)
        self.number = number


def read_lines(path: Path) -> Iterator[Line]:
    try:
        with _opened(path) as file:
            for number, text in enumerate(iter(lambda: file.readline(MAX_LINE + 1), ""), start=1):
                if number == 1 and text.startswith(_GZIP_MAGIC):
                    raise UserError(f"{input_name(path)} is gzipped. Unpack it, or end its name in .gz.")
                if number == 1 and "\0" in text and _NOT_TEXT.search(text):  # binary, or UTF-16
                    raise UserError(f"{input_name(path)}: {NOT_UTF8}")
                if len(text) > MAX_LINE and not text.endswith("\n"):
                    yield Line(number, "", f"the line has more than {MAX_LINE:,} characters, the limit")
                    while text and not text.endswith("\n"):
                        text = file.readline(MAX_LINE)
                else:
                    # Files that were joined with `cat` have a byte-order mark on a later line too.
                    yield line_of(number, text.removesuffix("\n").removeprefix("\ufeff"))
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise UserError(f"cannot unpack {path}: {error}") from None
    except OSError as error:
        raise UserError(f"cannot read {input_name(path)}: {error.strerror}") from None


def _opened(path: Path) -> TextIO:
    if is_gzipped(path):
        return gzip.open(path, "rt", encoding="utf-8-sig", errors="surrogateescape")
    piped = path == STANDARD_STREAM
    source = sys.stdin.fileno() if piped else path
    return open(source, encoding="utf-8-sig", errors="surrogateescape", closefd=not piped)


def line_of(number: int, text: str) -> Line:
    if "\0" in text:
        return Line(number, "", f"it has a NUL character, so it is {NOT_UTF8}")
    return Line(number, "", NOT_UTF8) if _NOT_TEXT.search(text) else Line(number, text)


def blocks(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """The runs of lines between blank ones. One that is too long is cut, and ends with a problem."""
    block: list[Line] = []
    size = 0
    for line in lines:
        if line.is_blank:
            if block:
                yield block
            block, size = [], 0
        elif size <= MAX_LINE:
            size += len(line.text) + 1
            problem = f"more than {MAX_LINE:,} characters without a blank line, the limit"
            block.append(line if size <= MAX_LINE or line.problem else Line(line.number, "", problem))
    if block:
        yield block


def check_lines(lines: Sequence[Line]) -> None:
    for line in lines:
        if line.problem:
            raise LineError(line.number, line.problem)
