"""The report of a Hitachi run, section by section."""

from collections.abc import Sequence
from typing import TypeVar

from markupsafe import Markup

from hitachi_mrp.files import write_text
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction.hitachi.ablations import tables as ablation_tables
from hitachi_mrp.reproduction.hitachi.ablations.results import ALL, Ablations, Result
from hitachi_mrp.reproduction.hitachi.ablations.results import FILE as ABLATIONS
from hitachi_mrp.reproduction.hitachi.audit.document import Audit
from hitachi_mrp.reproduction.hitachi.experiment import ROWS
from hitachi_mrp.reproduction.published import SUBMITTED
from hitachi_mrp.reproduction.report.curves import learning_curves
from hitachi_mrp.reproduction.report.deviations import changed_settings, written_deviations
from hitachi_mrp.reproduction.report.error_browser import LEFT_OUT, GraphSet, error_browser
from hitachi_mrp.reproduction.report.headline import comparison_plots, summary
from hitachi_mrp.reproduction.report.origin import origin
from hitachi_mrp.reproduction.report.page import (
    Section,
    absent,
    figures,
    folded_table,
    heading,
    page,
    paragraph,
    table,
)
from hitachi_mrp.reproduction.report.plots import Change, interval_plot
from hitachi_mrp.reproduction.results import Results
from hitachi_mrp.reproduction.table3 import Table3
from hitachi_mrp.reproduction.tables.document import Document
from hitachi_mrp.reproduction.tables.leaderboard import Table1
from hitachi_mrp.reproduction.tables.tuple_types import Table2
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.provenance import FIRST_METHOD, training_methods

FILE = "report.html"
PICTURES = layout.WORK / "report"
_FIRST_RELEASE = (
    "Release 0.1.0 trained these networks. Its entity feature, word lookup and loss units were not those "
    "below; CHANGELOG.md has the differences."
)

_Data = TypeVar("_Data")


def write_report(results: Results, documents: Sequence[Document], verdicts: Audit) -> None:
    first, second, third = _data(documents, Table1), _data(documents, Table2), _data(documents, Table3)
    stray = [absent(reason)] if (reason := results.stray_ablations) else []
    sections = [
        Section("Summary", summary(first, third, verdicts, None if stray else results.ablations)),
        Section("Published and reproduced", comparison_plots(first, second, third)),
        Section("Tables", _tables(documents)),
        Section("Audit", _audit(verdicts)),
        Section("Ablations", [*stray, *_ablations(results.ablations)]),
        Section("Learning curves", learning_curves(results.folder)),
        Section("Error browser", [_errors(results)]),
        Section("Deviations", _deviations(results)),
        Section("Provenance", _provenance(results)),
    ]
    subtitle = f"The {results.corpus} corpus, size {results.size}"
    write_text(results.folder / FILE, page("Hitachi at MRP 2019, reproduced", subtitle, sections))


def _data(documents: Sequence[Document], kind: type[_Data]) -> _Data | None:
    return next((document.data for document in documents if isinstance(document.data, kind)), None)


def _tables(documents: Sequence[Document]) -> list[Markup]:
    if not documents:
        return [absent("These results have no tables.")]
    blocks = (
        []
        if _data(documents, Table1)
        else [absent(f"Tables 1 and 2 need {ROWS[SUBMITTED]}, which was not run.")]
    )
    for document in documents:
        blocks += [table(document.grids[0]), *map(folded_table, document.grids[1:])]
    return blocks


def _audit(verdicts: Audit) -> list[Markup]:
    overview, *details = verdicts.grids()
    return [table(overview), *map(folded_table, details)]


def _ablations(ablations: Ablations | None) -> list[Markup]:
    if not ablations:
        return [absent("These results have no ablations.")]
    *details, overview = ablation_tables.grids(ablations)
    plots = []
    for name in FRAMEWORKS:
        changes = [_change(result) for result in ablations.results if result.framework == name]
        plots += [interval_plot(changes, name.upper(), "change in MRP F1, points")] if changes else []
    caption = "Ablated less baseline, with the 95% interval. A dot is hollow if its interval includes zero."
    return [
        *([figures(plots, caption)] if plots else []),
        table(overview),
        *map(folded_table, details),
    ]


def _change(result: Result) -> Change:
    effect, where = result.effects[ALL], ", on validation" if result.scored_on == "validation" else ""
    return Change(result.title + where, 100 * effect.change, 100 * effect.low, 100 * effect.high)


def _errors(results: Results) -> Markup:
    if results.is_recorded:
        return absent(LEFT_OUT)
    sets = []
    for name in FRAMEWORKS:
        predicted = {
            ROWS[variant]: graphs
            for variant in results.variants
            if (graphs := [graph for graph in results.predictions(variant) if graph.framework == name])
        }
        sets.append(
            GraphSet(name.upper(), [graph for graph in results.gold if graph.framework == name], predicted)
        )
    return error_browser(sets, cache=results.folder / PICTURES)


def _deviations(results: Results) -> list[Markup]:
    return [
        heading("This run's settings"),
        *changed_settings(results.provenance),
        heading("In every run"),
        *([absent(_FIRST_RELEASE)] if FIRST_METHOD in training_methods(results.provenance) else []),
        paragraph("Where the code departs from the paper, or had to choose because the paper is silent."),
        *written_deviations(lambda title: "GCN-Sem" not in title),
    ]


def _provenance(results: Results) -> list[Markup]:
    """Ablations have their own, as they may lie beside the tables of another run."""
    blocks = origin(results.provenance)
    if results.ablations and results.ablations.provenance:
        blocks += [heading("Of the ablations"), *origin(results.ablations.provenance, ABLATIONS)]
    return blocks
