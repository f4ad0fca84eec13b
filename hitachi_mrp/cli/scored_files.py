"""What `score` and `compare` share: their options, the reading and pairing of the files, and the warnings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from os.path import commonpath
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hitachi_mrp.cli.choices import FileFormat
from hitachi_mrp.errors import UserError

if TYPE_CHECKING:
    from hitachi_mrp.graphs.entries import Entry
    from hitachi_mrp.scoring.evaluation import Evaluation
    from hitachi_mrp.scoring.pairing import Clue, Pairing

IDS_SHOWN = 5
LOWER_BOUND = "a lower bound, as a search met its limit"
# Nearly every MRP file has these fields, and they are no part of a graph.
UNSCORED_NOTES = {f"left out the field `{key}`" for key in ("time", "provenance", "source", "targets")}


class Metric(StrEnum):
    MRP = "mrp"
    SDP = "sdp"
    EDM = "edm"
    UCCA = "ucca"
    SMATCH = "smatch"
    SEMEVAL = "semeval"


class Search(StrEnum):
    EXACT = "exact"
    OFFICIAL = "official"


class PairBy(StrEnum):
    ID = "id"
    TEXT = "text"
    POSITION = "position"


GoldArgument = Annotated[
    Path, typer.Argument(metavar="GOLD", help="The gold graphs: a file, a folder, or - for standard input.")
]
MetricOption = Annotated[
    Metric,
    typer.Option(
        help="mrp is for all frameworks, sdp for DM and PSD, edm for EDS, ucca and semeval for UCCA, "
        "smatch for AMR."
    ),
]
SearchOption = Annotated[
    Search,
    typer.Option(
        help="How the mrp metric maps UCCA's nodes: exact finds the best mapping, and official the one "
        "that the official scorer has at its step limit, as in published scores."
    ),
]
FrameworkOption = Annotated[
    list[str] | None, typer.Option("--framework", metavar="F", help="Score only this one. Repeatable.")
]
FormatOption = Annotated[
    FileFormat | None, typer.Option("--from", help="The format of all files. By default, each shows its own.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")]
HtmlOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Also write a page that draws the graphs and their errors."),
]
WikiOption = Annotated[
    bool, typer.Option("--wiki", help="Count PENMAN's :wiki, which the MRP task leaves out.")
]
PairByOption = Annotated[
    PairBy | None,
    typer.Option(
        help="Pair the graphs by this alone. By default: by id, or else by text, or else by position."
    ),
]


@dataclass(frozen=True)
class ScoredFiles:
    systems: list[dict[str, "Evaluation"]]  # for each system's file, by framework
    warnings: list[str]
    metric: Metric
    search: Search

    def warn(self) -> None:
        for warning in self.warnings:
            typer.echo(warning, err=True)

    def write_page(self, path: Path, title: str, names: Sequence[str], summary: list[str]) -> None:
        """Write the error browser, in which the systems have the given names."""
        from hitachi_mrp.reproduction.report.error_browser import write_error_page

        systems = dict(zip(names, self.systems, strict=True))
        f1 = {
            framework: {
                name: {row["id"]: row["f1"] for row in scored[framework].graph_rows()}
                for name, scored in systems.items()
            }
            for framework in self.systems[0]
        }
        if self.metric != Metric.MRP:
            summary = [
                *summary,
                "The errors and the score of each sentence below are those of the MRP metric.",
            ]
        write_error_page(
            path,
            [pair.gold for each in self.systems[0].values() for pair in each.pairs],
            {
                name: [pair.system for each in scored.values() for pair in each.pairs]
                for name, scored in systems.items()
            },
            title=title,
            summary=summary + self.warnings,
            search=self.search.value,
            f1=f1,
        )


def score_files(
    gold: Path,
    systems: Sequence[Path],
    *,
    metric: Metric,
    search: Search,
    frameworks: list[str],
    format: str | None,
    wiki: bool,
    pair_by: PairBy | None,
    by_label: bool,
    html: Path | None,
) -> ScoredFiles:
    from hitachi_mrp.graphs.entries import one_line
    from hitachi_mrp.graphs.formats import read_entries
    from hitachi_mrp.graphs.mrp import NO_FRAMEWORK
    from hitachi_mrp.graphs.streams import protect_inputs, require_writable_output
    from hitachi_mrp.graphs.validation import fault, usable_graph
    from hitachi_mrp.scoring.evaluation import evaluate
    from hitachi_mrp.scoring.metrics import TITLES
    from hitachi_mrp.scoring.pairing import pair_entries

    if search == Search.OFFICIAL and metric == Metric.SMATCH:
        raise UserError(
            "--search official is for the MRP metric: the official Smatch search is random, "
            "so its counts cannot be reproduced"
        )
    if [gold, *systems].count(Path("-")) > 1:
        raise UserError("only one of the files can be standard input")
    if html == Path("-"):
        raise UserError("--html needs a file, as the scores go to standard output")
    if html:
        if html.is_dir():
            raise UserError(f"--html needs a file, and {html} is a folder")
        protect_inputs(html, gold, *systems)
        require_writable_output(html)
    named = frameworks[0] if len(frameworks) == 1 else None
    golds = list(read_entries(gold, format, named, keep_wiki=wiki))
    present = list(dict.fromkeys(usable_graph(entry).framework for entry in golds))
    chosen = _choose_frameworks(gold, present, frameworks, metric)
    only = chosen[0] if len(chosen) == 1 else None
    answers = [
        list(read_entries(path, format, named, keep_wiki=wiki, default_framework=only)) for path in systems
    ]
    for entries in answers:
        # A file such as the task's input is no parser's output, and a score of 0 would hide the mistake.
        if entries and all(NO_FRAMEWORK in "".join(entry.problems) for entry in entries):
            raise UserError(fault(entries[0]))
    _leave_out_wiki([entry for entries in (golds, *answers) for entry in entries])
    warnings = _reader_notes(entry for entry in golds if entry.framework in chosen)
    if skipped := [name for name in frameworks or present if name not in chosen]:
        warnings.append(f"Skipped, as the {TITLES[metric]} metric does not apply: {', '.join(skipped)}")

    is_official = search == Search.OFFICIAL
    clue: Clue | None = pair_by.value if pair_by else None
    # Every file is paired before the slow part, so that a mistake shows at once.
    paired = [
        {name: pair_entries(name, golds, entries, clue, is_official) for name in chosen}
        for entries in answers
    ]

    scored = []
    for path, entries, pairings in zip(systems, answers, paired, strict=True):
        scored.append(
            {name: evaluate(pairings[name].pairs, metric, search.value, by_label) for name in chosen}
        )
        used = [entry for entry in entries if entry.framework in (*chosen, "")]
        warnings += _reader_notes(used)
        warnings += [f"{cause}; it counts as an empty graph" for entry in used if (cause := fault(entry))]
        others = [f"{each.framework} {each.id}" for each in entries if each.framework not in (*present, "")]
        doubts = _pairing_notes(pairings, [] if frameworks else others) + _inexact_notes(scored[-1], search)
        warnings += [f"{path}: {doubt}" if len(systems) > 1 else doubt for doubt in doubts]
    return ScoredFiles(scored, [one_line(warning) for warning in dict.fromkeys(warnings)], metric, search)


def _choose_frameworks(gold: Path, present: list[str], asked: list[str], metric: Metric) -> list[str]:
    from hitachi_mrp.scoring.metrics import METRICS

    if not present:
        raise UserError(f"{gold} has no {asked[0] + ' ' if asked else ''}graphs")
    if absent := [name for name in asked if name not in present]:
        raise UserError(f"{gold} has no {absent[0]} graphs, only {', '.join(present)}")
    wanted = [name for name in present if name in asked or not asked]
    if metric == Metric.MRP:
        return wanted
    title, covered, _ = METRICS[metric]
    if chosen := [name for name in wanted if name in covered]:
        return chosen
    cause = "--framework names" if asked else f"{gold} has"
    raise UserError(
        f"the {title} metric is for {' and '.join(covered)}, but {cause} only {', '.join(wanted)}"
    )


def _leave_out_wiki(entries: list["Entry"]) -> None:
    """Where PENMAN has lost its `:wiki`, an MRP file loses it too, or equal graphs would differ."""
    from hitachi_mrp.graphs.penman import WIKI_NOTE

    if not any(WIKI_NOTE in entry.notes for entry in entries):
        return
    for entry in entries:
        for node in entry.graph.nodes if entry.graph and entry.framework == "amr" else ():
            if node.get("wiki") is not None:
                node.properties = [pair for pair in node.properties if pair[0].lower() != "wiki"]
                entry.notes.append(WIKI_NOTE)


def _reader_notes(entries: Iterable["Entry"]) -> list[str]:
    from hitachi_mrp.graphs.penman import WIKI_NOTE

    found: dict[str, list[str]] = {}  # the files of each note's graphs
    for entry in entries:
        for note in dict.fromkeys(entry.notes):
            found.setdefault(note, []).append(entry.file)
    return [
        f"{commonpath(files)}: {note} ({count_graphs(len(files))})"
        + "; --wiki counts it" * (note == WIKI_NOTE)
        for note, files in found.items()
        if note not in UNSCORED_NOTES
    ]


def _pairing_notes(pairings: dict[str, "Pairing"], other_frameworks: list[str]) -> list[str]:
    from hitachi_mrp.scoring.pairing import Note

    named = {
        note: [f"{name} {each}" for name, pairing in pairings.items() for each in pairing.notes.get(note, [])]
        for note in Note
    }
    named[Note.EXTRA] += other_frameworks
    return [_listing(note, names, IDS_SHOWN) for note, names in named.items() if names]


def _inexact_notes(scored: dict[str, "Evaluation"], search: Search) -> list[str]:
    from hitachi_mrp.scoring.mrp import searches_officially
    from hitachi_mrp.scoring.official_search import STEP_LIMIT

    notes, inexact = [], []
    for name, each in scored.items():
        if not searches_officially(name, search.value):
            inexact += [f"{name} {graph_id}" for graph_id in each.score.inexact]
        elif each.score.inexact:
            notes.append(
                f"The official search stopped at its limit of {STEP_LIMIT:,} steps on "
                f"{len(each.score.inexact)} of {len(each.pairs)} {name} graphs; --search exact may match more"
            )
    if inexact:
        notes.append(
            _listing("Graphs not solved exactly, whose matches are a lower bound", inexact, len(inexact))
        )
    return notes


def _listing(what: str, names: list[str], shown: int) -> str:
    return f"{what}: {len(names)} ({', '.join(names[:shown] + ['...'] * (len(names) > shown))})"


def count_graphs(number: int) -> str:
    return f"{number} {'graph' if number == 1 else 'graphs'}"


class Screen:
    """Prints headings and tables. Ids, labels and sentences are the user's text, so they are escaped."""

    def __init__(self, stderr: bool = False) -> None:
        from rich.console import Console

        self.console = Console(markup=False, emoji=False, highlight=False, stderr=stderr)
        if not self.console.is_terminal:
            self.console.width = 200  # so that a row stays on one line, for grep

    def line(self, text: str, bold: bool = False) -> None:
        from hitachi_mrp.graphs.entries import one_line

        self.console.print(one_line(text), style="bold" if bold else None, soft_wrap=True)

    def table(self, headings: Sequence[str], rows: Iterable[Sequence[str]], bold: str | None = None) -> None:
        """The first column names the rows, and the row named `bold` stands out. The others hold numbers."""
        from rich import box
        from rich.table import Column, Table

        from hitachi_mrp.graphs.entries import one_line

        numbers = (
            Column(heading, justify="right", overflow="fold", no_wrap=True) for heading in headings[1:]
        )
        table = Table(Column(headings[0], overflow="fold"), *numbers, box=box.SIMPLE_HEAD)
        for row in rows:
            table.add_row(*map(one_line, row), style="bold" if row[0] == bold else None)
        self.console.print(table)
