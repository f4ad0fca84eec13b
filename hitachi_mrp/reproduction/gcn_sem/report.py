"""The documents of a GCN-Sem folder, whether of a run or recorded: its tables and its report."""

from collections.abc import Mapping, Sequence
from math import exp
from pathlib import Path
from typing import Any

from markupsafe import Markup

from hitachi_mrp.corpora.semeval import SPLIT_NOTES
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
from hitachi_mrp.reproduction.report.comparison import Comparison, score_verdict
from hitachi_mrp.reproduction.report.error_browser import LEFT_OUT, GraphSet, error_browser
from hitachi_mrp.reproduction.report.page import (
    Section,
    absent,
    bullets,
    cards,
    figures,
    page,
    paragraph,
    table,
)
from hitachi_mrp.reproduction.report.plots import Change, Curve, comparison_plot, curve_plot, interval_plot
from hitachi_mrp.reproduction.report.sections import (
    FILE,
    PICTURES,
    origin,
    score_card,
    subtitle,
    written_deviations,
)
from hitachi_mrp.reproduction.report.table import Document
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.provenance import read_provenance

_SCORE_RULE = (
    "A score is reproduced if our 95% interval over the test sentences holds the published figure, and "
    "otherwise it is above or below. It is not testable if the test set is certainly not the paper's."
)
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
    sections = [
        Section("Summary", _summary(scores, primary[KINDS["labeled"]])),
        Section("Beside the paper", [figures(plots, "The tables' notes say how the splits differ.")]),
        Section("Tables", [table(each) for document in papers for each in document.tables]),
        Section("Comparisons", [_changes(scores), *map(table, ours.tables)]),
        Section("Learning curves", [_curves(read_json(folder / places.CURVES))]),
        Section("Error browser", [_errors(folder, scores)]),
        Section("Deviations", written_deviations(lambda heading: "GCN-Sem" in heading)),
        Section("Provenance", origin(read_provenance(folder))),
    ]
    write_text(folder / FILE, page("GCN-Sem at SemEval-2019", subtitle(scores.corpus, scores.size), sections))


def _summary(scores: Scores, comparisons: Sequence[Comparison]) -> list[Markup]:
    items = []
    for name, each in zip(scores.test_sets, comparisons, strict=True):
        theirs = None if each.comparability.same_test_set is False else each.published
        caveats = [SPLIT_NOTES[name], f"Beside the paper: {each.comparability.reason}."]
        verdict = score_verdict(theirs, each.interval)
        items.append(score_card(each.name, each.reproduced, each.interval, theirs, verdict, caveats))
    return [
        paragraph("These are the labelled F1 scores of primary edges, by the scorer of SemEval-2019."),
        *map(absent, scores.caveats),
        cards(items),
        paragraph(_SCORE_RULE, "notes"),
        bullets(scores.notes),
    ]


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
    if not layout.is_run_folder(folder):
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
