"""Files, or `-` for standard input and output, as UTF-8 whatever the locale."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_text, replacing

STANDARD_STREAM = Path("-")


def input_name(path: Path) -> str:
    return "standard input" if path == STANDARD_STREAM else str(path)


def read_input(path: Path) -> str:
    if path != STANDARD_STREAM:
        return read_text(path)
    try:
        return io.TextIOWrapper(io.BytesIO(sys.stdin.buffer.read()), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(f"standard input, line {line}: not UTF-8 text. Save it as UTF-8.") from None


def write_output(path: Path, text: str) -> None:
    with output_writer(path) as write:
        write(text)


@contextmanager
def output_writer(path: Path) -> Iterator[Callable[[str], object]]:
    """A file is replaced whole or not at all. A pipe or device is written to, and a link is followed."""
    if path == STANDARD_STREAM:
        yield _write_standard_output
        return
    with _naming_failures(str(path)):
        is_special = path.exists() and not path.is_file()
        with (
            nullcontext(path) if is_special else replacing(path.resolve()) as draft,
            draft.open("w", encoding="utf-8", newline="\n") as file,
        ):
            yield file.write


def _write_standard_output(text: str) -> None:
    with _naming_failures("standard output"):
        rest = memoryview(text.encode())
        while rest:  # an unbuffered stream can take only a part
            rest = rest[sys.stdout.buffer.write(rest) :]
        sys.stdout.buffer.flush()


@contextmanager
def _naming_failures(name: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # the reader has had enough, which is no mistake
    except OSError as error:
        raise UserError(f"cannot write {name}: {error.strerror}") from None


def protect_inputs(output: Path, *inputs: Path | None) -> None:
    """Refuse an output that is one of the inputs under any name."""
    if output != STANDARD_STREAM and (output.is_file() or output.is_dir()):
        for path in inputs:
            if path and path != STANDARD_STREAM and path.exists() and output.samefile(path):
                raise UserError(f"{output} is an input, and would be overwritten")
