"""The documents of a GCN-Sem folder, whether of a run or recorded: its tables and its report."""

from collections.abc import Mapping, Sequence
from math import exp
from pathlib import Path
from typing import Any

from markupsafe import Markup

from hitachi_mrp.files import read_json, write_text
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.reproduction.gcn_sem import places
from hitachi_mrp.reproduction.gcn_sem.places import ELMO, GCN_SEM, HITACHI, NO_GCN
from hitachi_mrp.reproduction.gcn_sem.scores import Scores
from hitachi_mrp.reproduction.gcn_sem.steps import gold_graphs
from hitachi_mrp.reproduction.gcn_sem.tables import (
    KINDS,
    SYSTEMS,
    category_comparisons,
    comparisons,
    contrasts,
    primary_comparisons,
    section5,
    table1,
    table2,
    title,
)
from hitachi_mrp.reproduction.report.error_browser import LEFT_OUT, GraphSet, error_browser
from hitachi_mrp.reproduction.report.page import Section, absent, bullets, figures, page, paragraph, table
from hitachi_mrp.reproduction.report.plots import Change, Curve, comparison_plot, curve_plot, interval_plot
from hitachi_mrp.reproduction.report.sections import FILE, PICTURES, origin, score_cards, written_deviations
from hitachi_mrp.reproduction.report.table import Document
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.provenance import read_provenance

_CURVES = {  # the systems that share a plot, and what their validation measures
    (ELMO,): ("ELMo", "development perplexity"),
    (GCN_SEM, NO_GCN): ("The tagger", "development tokens with head and label right"),
    (HITACHI,): ("The Hitachi UCCA parser", "development F1"),
}


def documents(scores: Scores) -> list[Document]:
    return [make(scores) for make in (table1, table2, section5, comparisons)]


def write_documents(folder: Path) -> None:
    scores = Scores.read(folder)
    made = documents(scores)
    for each in made:
        each.write(folder)
    _write_report(folder, scores, made)


def _write_report(folder: Path, scores: Scores, documents: Sequence[Document]) -> None:
    *papers, ours = documents
    primary = primary_comparisons(scores)
    plots = [comparison_plot(primary, "Table 1: primary edges")]
    plots += [
        comparison_plot({"": each}, f"Table 2: {title(name)}")
        for name, each in category_comparisons(scores).items()
    ]
    lead = paragraph("Labelled F1 of primary edges, by the scorer of SemEval-2019.")
    sections = [
        Section(
            "Summary",
            [lead, score_cards(primary[KINDS["labeled"]]), bullets([*scores.caveats, *scores.notes])],
        ),
        Section("Published and reproduced", [figures(plots, "The tables' notes say how the splits differ.")]),
        Section("Tables", [table(each) for document in papers for each in document.tables]),
        Section("Comparisons", [_changes(scores), *map(table, ours.tables)]),
        Section("Learning curves", [_curves(read_json(folder / places.CURVES))]),
        Section("Error browser", [_errors(folder, scores)]),
        Section("Deviations", written_deviations(lambda heading: "GCN-Sem" in heading)),
        Section("Provenance", origin(read_provenance(folder))),
    ]
    subtitle = f"The {scores.corpus} corpus, size {scores.size}"
    write_text(folder / FILE, page("GCN-Sem at SemEval-2019, reproduced", subtitle, sections))


def _changes(scores: Scores) -> Markup:
    plots = [
        interval_plot(
            [Change(each.name, *(100 * value for value in (each.change, *each.interval))) for each in found],
            f"{SYSTEMS[system]} minus {SYSTEMS[GCN_SEM]}",
            "change in F1, points",
        )
        for system, found in contrasts(scores).items()
    ]
    return figures(plots, "With the 95% interval. A dot is hollow if its interval includes zero.")


def _curves(logs: Mapping[str, Any]) -> Markup:
    plots = [
        curve_plot([_curve(name, log) for name, log in logs.items() if name.startswith(systems)], *labels)
        for systems, labels in _CURVES.items()
    ]
    return figures(plots, "A dot marks the epoch that was kept.")


def _curve(name: str, log: Mapping[str, Any]) -> Curve:
    ((criterion, best),) = log["best"].items()
    points = [(at["epoch"], at["validation"][criterion]) for at in log["curve"] if at["validation"]]
    if name.startswith(ELMO):
        points = [(epoch, exp(-likelihood)) for epoch, likelihood in points]
    return Curve(name, points, best["epoch"])


def _errors(folder: Path, scores: Scores) -> Markup:
    if not (folder / layout.WORK).is_dir():
        return absent(LEFT_OUT)
    sets = [
        GraphSet(
            title(name),
            gold_graphs(folder, source, part),
            {
                SYSTEMS[system]: read_mrp(folder / places.graphs(system, name))
                for system in SYSTEMS
                if name in scores.figures[system]
            },
        )
        for source in scores.sources
        for name, part in places.test_sets(source).items()
    ]
    return error_browser(sets, "Test set", folder / PICTURES)
