"""`hitachi-mrp parse`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from hitachi_mrp.errors import UserError, escaped

if TYPE_CHECKING:
    from hitachi_mrp.text.inputs import Request


def parse(
    path: Annotated[
        Path, typer.Argument(metavar="INPUT", help="A file, which may be gzipped, or - for standard input.")
    ],
    model: Annotated[
        Path, typer.Option(metavar="DIR", help="A model folder, such as a run's models/sfl, or GCN-Sem's.")
    ],
    framework: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Such as dm or amr. Repeat it for several. Default: all that the model has."
        ),
    ] = None,
    source: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="FORMAT",
            help="`lines` is a sentence a line, `text` is running text, and any format of `convert` gives "
            "the sentences of its graphs. Default: the format that the input shows, else lines.",
        ),
    ] = None,
    companion: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Tokens and tags for MRP input: the task's udpipe.mrp or CoNLL-U."),
    ] = None,
    output: Annotated[Path, typer.Option(metavar="FILE", help="A file, or - for standard output.")] = Path(
        "-"
    ),
    gpu: Annotated[int | None, typer.Option(metavar="ID", help="Run the networks on this GPU.")] = None,
    jobs: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            help="Parse in N processes of one thread each. The output is the same for any N.",
        ),
    ] = None,
) -> None:
    """Parse text, CoNLL-U, the task's input.mrp or the sentences of any graph file, and write MRP."""
    if gpu is not None and jobs not in (None, 1):
        raise UserError("--jobs is for the CPU, and one process drives a GPU. Leave out --jobs or --gpu.")

    from hitachi_mrp.gcn_sem.text_parser import language_of
    from hitachi_mrp.graphs.streams import input_name, output_writer, protect_inputs
    from hitachi_mrp.parsing.text_parser import chunks
    from hitachi_mrp.text.inputs import read_requests
    from hitachi_mrp.workers import ordered_map, use_one_thread

    protect_inputs(output, path, companion)
    if jobs == 1:
        use_one_thread()  # as a worker does, since a sum that is shared among threads may round differently
    with output_writer(output) as write:
        requests = read_requests(path, source, companion, language_of(model.expanduser()))
        first = list(islice(requests, 1))  # a mistake in the input shows before the model loads
        if not first:
            raise UserError(f"{input_name(path)} has no sentences")
        parser = _ChunkParser(model, framework or [], gpu)
        # The chunks are cut here, so that each sentence has the same batch for any number of jobs.
        with closing(ordered_map(parser, chunks(chain(first, requests)), jobs or 1)) as parsed:
            failed = _write_all(chain.from_iterable(parsed), input_name(path), write)
    if failed:
        raise typer.Exit(1)


class _Encoded(NamedTuple):
    """A sentence's result with its graphs as MRP, which is also quicker to send between processes."""

    line: int
    mrp: str
    id: str
    frameworks: list[str]
    problems: list[str]
    notes: list[str]


class _ChunkParser:
    """A loaded model, as the function that each worker calls.

    It parses nothing as it loads, because the threads of BERT's library would not survive a fork.
    """

    def __init__(self, model: Path, frameworks: list[str], gpu: int | None) -> None:
        from hitachi_mrp import load

        self._arguments = model, frameworks, gpu
        self._parser = load(*self._arguments)
        self._parser.load_tagger()

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """A forked worker shares the loaded model. Where there is no fork, each loads its own."""
        return type(self), self._arguments

    def __call__(self, chunk: Sequence["Request"]) -> list[_Encoded]:
        from hitachi_mrp.graphs.mrp import encode

        return [
            _Encoded(
                result.line,
                "".join(encode(graph) + "\n" for graph in result.graphs.values()),
                request.sentence.id if request.sentence else "",
                list(result.graphs),
                result.problems,
                result.notes,
            )
            for request, result in zip(chunk, self._parser.parse_chunk(chunk), strict=True)
        ]


def _write_all(results: Iterable[_Encoded], name: str, write: Callable[[str], object]) -> int:
    """Write the graphs, report the rest, and count the sentences that failed."""
    notes, first_lines = Counter[str](), dict[str, int]()
    seen = defaultdict[str, set[str]](set)  # the ids, by framework
    parsed = failed = 0
    for result in results:
        write(result.mrp)
        for problem in result.problems:
            typer.echo(escaped(f"error: {name}, line {result.line}: {problem}"), err=True)
        is_new = all(result.id not in seen[framework] for framework in result.frameworks)
        repeated = [] if is_new else ["an earlier sentence has the same id, which MRP forbids"]
        for framework in result.frameworks:
            seen[framework].add(result.id)
        for note in (*result.notes, *repeated):
            notes[note] += 1
            first_lines.setdefault(note, result.line)
        parsed, failed = parsed + bool(result.mrp), failed + bool(result.problems)
    for note, count in notes.items():
        more = f" and {count - 1:,} more" if count > 1 else ""
        typer.echo(escaped(f"note: {name}, line {first_lines[note]}{more}: {note}"), err=True)
    if not parsed:  # which also keeps an earlier output file
        raise UserError(f"no sentence of {name} was parsed")
    if failed:
        typer.echo(f"{parsed:,} parsed, {failed:,} with errors", err=True)
    return failed
