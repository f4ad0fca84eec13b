"""`hitachi-mrp parse`."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from hitachi_mrp.cli.choices import FileFormat
from hitachi_mrp.errors import ToyModelWarning, UserError, escaped

if TYPE_CHECKING:
    from hitachi_mrp.parsing.text_parser import Result
    from hitachi_mrp.text.inputs import Request


def parse(
    path: Annotated[
        Path, typer.Argument(metavar="INPUT", help="A file, which may be gzipped, or - for standard input.")
    ],
    model: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="A model folder, such as a run's models/sfl. Default: the shipped parser."
        ),
    ] = None,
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
    target: Annotated[
        FileFormat, typer.Option("--to", help="The format to write. Only MRP holds several frameworks.")
    ] = FileFormat.MRP,
    companion: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Tokens and tags for MRP input: the task's udpipe.mrp or CoNLL-U."),
    ] = None,
    output: Annotated[
        Path, typer.Option(metavar="PATH", help="A file, a folder for UCCA XML, or - for standard output.")
    ] = Path("-"),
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
    """Parse text, CoNLL-U, the task's input.mrp or the sentences of any graph file."""
    if gpu is not None and jobs not in (None, 1):
        raise UserError("--jobs is for the CPU, and one process drives a GPU. Leave out --jobs or --gpu.")

    from hitachi_mrp.gcn_sem.text_parser import language_of
    from hitachi_mrp.graphs.conversion import graph_writer
    from hitachi_mrp.graphs.formats import FORMATS
    from hitachi_mrp.graphs.streams import input_name, protect_inputs
    from hitachi_mrp.parsing.model_folder import folder_of
    from hitachi_mrp.parsing.text_parser import chunks
    from hitachi_mrp.text.inputs import read_requests
    from hitachi_mrp.workers import ordered_map, use_one_thread

    protect_inputs(output, path, companion)
    model = folder_of(model)
    if jobs == 1:
        use_one_thread()  # as a worker does, since a sum that is shared among threads may round differently
    with graph_writer(FORMATS[target], output) as write:
        language = language_of(model)
        requests = read_requests(path, source, companion, language)
        first = list(islice(requests, 1))  # a mistake in the input shows before the model loads
        if not first:
            raise UserError(f"{input_name(path)} has no sentences")
        frameworks = list(dict.fromkeys(framework or ()))
        if target != FileFormat.MRP:
            frameworks = [_framework_for(target, frameworks or (["ucca"] if language else []), model)]
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", ToyModelWarning)
            parser = _ChunkParser(model, frameworks, gpu, target)
        for warning in caught:
            typer.echo(escaped(f"note: {warning.message}"), err=True)
        # The chunks are cut here, so that each sentence has the same batch for any number of jobs.
        with closing(ordered_map(parser, chunks(chain(first, requests)), jobs or 1)) as parsed:
            failed = _write_all(chain.from_iterable(parsed), input_name(path), write)
    if failed:
        raise typer.Exit(1)


def _framework_for(target: str, named: Sequence[str], model: Path) -> str:
    """The one framework to write in a format: the one that is named, or else its first that the model has."""
    from hitachi_mrp.graphs.formats import FORMATS
    from hitachi_mrp.parsing.model_folder import check_model, held_frameworks

    usual = FORMATS[target].frameworks or ()
    holds = f"a file in {target} holds only {' or only '.join(usual)}"
    if named:
        if len(named) > 1 or not FORMATS[target].holds(named[0]):
            raise UserError(f"{holds}, so it cannot take {' and '.join(named)}")
        return named[0]
    check_model(model, [])
    fitting = [name for name in usual if name in held_frameworks(model)]
    if not fitting:
        raise UserError(f"{holds}, which {model} does not parse into")
    if len(fitting) > 1:
        typer.echo(f"note: writing {fitting[0]}; give --framework for {' or '.join(fitting[1:])}", err=True)
    return fitting[0]


class _Encoded(NamedTuple):
    """A sentence's result with its graphs as text, which is also quicker to send between processes."""

    line: int
    id: str
    notations: dict[str, str]  # by framework
    problems: list[str]
    notes: list[str]


class _ChunkParser:
    """A loaded model, as the function that each worker calls.

    It parses nothing as it loads, because the threads of BERT's library would not survive a fork.
    """

    def __init__(self, model: Path, frameworks: list[str], gpu: int | None, target: str) -> None:
        from hitachi_mrp import load

        self._arguments, self._target = (model, frameworks, gpu), target
        self._parser = load(*self._arguments)
        self._parser.load_tagger()

    def __reduce__(self) -> tuple[Callable[..., "_ChunkParser"], tuple[object, ...]]:
        """A forked worker shares the loaded model. Where there is no fork, each loads its own."""
        return _load_quietly, (*self._arguments, self._target)

    def __call__(self, chunk: Sequence["Request"]) -> list[_Encoded]:
        return list(map(self._encoded, chunk, self._parser.parse_chunk(chunk)))

    def _encoded(self, request: "Request", result: "Result") -> _Encoded:
        from hitachi_mrp.graphs.conversion import converted
        from hitachi_mrp.graphs.formats import FORMATS

        sentence_id = request.sentence.id if request.sentence else ""
        encoded = _Encoded(result.line, sentence_id, {}, result.problems, result.notes)
        for name, graph in result.graphs.items():
            try:
                encoded.notations[name], lost = converted(graph, FORMATS[self._target])
                encoded.notes.extend(lost)
            except UserError as error:
                encoded.problems.append(f"cannot write its {name} graph in {self._target}: {error}")
        return encoded


def _load_quietly(model: Path, frameworks: list[str], gpu: int | None, target: str) -> _ChunkParser:
    with warnings.catch_warnings(action="ignore", category=ToyModelWarning):  # the parent has said it
        return _ChunkParser(model, frameworks, gpu, target)


def _write_all(results: Iterable[_Encoded], name: str, write: Callable[[str, str], object]) -> int:
    """Write the graphs, report the rest, and count the sentences that failed."""
    notes, first_lines = Counter[str](), dict[str, int]()
    seen = defaultdict[str, set[str]](set)  # the ids, by framework
    parsed = failed = 0
    for result in results:
        for notation in result.notations.values():
            write(result.id, notation)
        for problem in result.problems:
            typer.echo(escaped(f"error: {name}, line {result.line}: {problem}"), err=True)
        is_new = all(result.id not in seen[framework] for framework in result.notations)
        repeated = [] if is_new else ["an earlier sentence has the same id, which MRP forbids"]
        for framework in result.notations:
            seen[framework].add(result.id)
        for note in (*result.notes, *repeated):
            notes[note] += 1
            first_lines.setdefault(note, result.line)
        parsed, failed = parsed + bool(result.notations), failed + bool(result.problems)
    for note, count in notes.items():
        more = f" and {count - 1:,} more" if count > 1 else ""
        typer.echo(escaped(f"note: {name}, line {first_lines[note]}{more}: {note}"), err=True)
    if not parsed:  # which also keeps an earlier output file
        raise UserError(f"no sentence of {name} was parsed")
    if failed:
        typer.echo(f"{parsed:,} parsed, {failed:,} with errors", err=True)
    return failed
