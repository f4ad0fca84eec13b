"""Input and output as UTF-8 in any locale: a file, a gzipped file (by the suffix .gz), or `-` for a pipe."""

import gzip
import io
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from hitachi_mrp.errors import UserError
from hitachi_mrp.files import replacing, require_writable

STANDARD_STREAM = Path("-")
_BINARY_FORMATS = {
    b"\x1f\x8b": "gzipped. Unpack it, or end its name in .gz.",
    b"PK\x03\x04": "a zip archive or an office document, and not text.",
    b"BZh": "packed with bzip2. Unpack it first.",
    b"\xfd7zXZ": "packed with xz. Unpack it first.",
    b"%PDF": "a PDF document, and not text.",
}
_MOST_LINKS = 40  # as in Linux, so that a loop of links ends


def input_name(path: Path) -> str:
    return "standard input" if path == STANDARD_STREAM else str(path)


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def content_suffix(path: Path) -> str:
    """The suffix in lower case, such as `.mrp` for both `a.mrp` and `a.MRP.gz`."""
    return (path.with_suffix("") if is_gzipped(path) else path).suffix.lower()


def read_input(path: Path) -> str:
    try:
        content = sys.stdin.buffer.read() if path == STANDARD_STREAM else path.read_bytes()
        if is_gzipped(path):
            content = gzip.decompress(content)
        return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        for start, kind in _BINARY_FORMATS.items():
            if error.object.startswith(start):
                raise UserError(f"{input_name(path)} is {kind}") from None
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(f"{input_name(path)}, line {line}: not UTF-8 text. Save it as UTF-8.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise UserError(f"cannot unpack {path}: {error}") from None
    except OSError as error:
        raise UserError(f"cannot read {input_name(path)}: {error.strerror}") from None


@contextmanager
def packing(path: Path, file: BinaryIO) -> Iterator[Callable[[str | bytes], object]]:
    """Yield a function that writes to `file`, through gzip if `path` ends in .gz.

    The header has no name and no time, so equal content gives equal bytes.
    """
    with gzip.GzipFile("", "wb", fileobj=file, mtime=0) if is_gzipped(path) else nullcontext(file) as target:
        yield lambda content: target.write(_encoded(content))


def write_output(path: Path, content: str | bytes) -> None:
    with output_writer(path) as write:
        write(content)


def is_stream(path: Path) -> bool:
    """Whether an output is only ever added to: a pipe, a device, or a file that the shell has opened."""
    is_special = path.exists() and not (path.is_file() or path.is_dir())
    return path == STANDARD_STREAM or is_special or _descriptor(path) is not None


@contextmanager
def output_writer(path: Path) -> Iterator[Callable[[str | bytes], object]]:
    """A file is replaced whole or not at all. A stream is written to, and a link is followed."""
    if path == STANDARD_STREAM:
        yield lambda content: _write_standard_output(_encoded(content))
        return
    with _naming_failures(str(path)), _opened(path) as file, packing(path, file) as write:
        yield write


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    if (descriptor := _descriptor(path)) is not None:
        # Opened again by name, the file would lose what `>>` or an earlier command put there.
        with os.fdopen(descriptor, "wb", closefd=False) as file:
            yield file
        return
    in_place = path.exists() and not path.is_file()
    with nullcontext(path) if in_place else replacing(path.resolve()) as draft, draft.open("wb") as file:
        yield file


def _descriptor(path: Path) -> int | None:
    """The open file that a name such as `/dev/stdout` or `/dev/fd/3` stands for."""
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and path.parent.resolve() == Path("/dev/fd").resolve():
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _encoded(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def _write_standard_output(content: bytes) -> None:
    with _naming_failures("standard output"):
        rest = memoryview(content)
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


def require_writable_output(output: Path) -> None:
    """For a command that opens its output only after the work. A folder is replaced with its files."""
    if not is_stream(output):
        require_writable(output, *output.glob("*"))
