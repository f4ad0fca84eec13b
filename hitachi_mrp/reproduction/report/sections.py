"""The report of a Hitachi run, section by section."""

from markupsafe import Markup

from hitachi_mrp.files import write_text
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction import layout
from hitachi_mrp.reproduction.ablations import grids as ablation_tables
from hitachi_mrp.reproduction.ablations.results import ALL, Ablations
from hitachi_mrp.reproduction.experiment import ROWS
from hitachi_mrp.reproduction.grids import grids
from hitachi_mrp.reproduction.report.curves import learning_curves
from hitachi_mrp.reproduction.report.deviations import changed_settings, written_deviations
from hitachi_mrp.reproduction.report.error_browser import GraphSet, error_browser
from hitachi_mrp.reproduction.report.origin import origin
from hitachi_mrp.reproduction.report.page import (
    Section,
    absent,
    figures,
    folded,
    heading,
    page,
    paragraph,
    table,
)
from hitachi_mrp.reproduction.report.plots import Change, interval_plot
from hitachi_mrp.reproduction.results import Results

FILE = "report.html"
PICTURES = layout.WORK / "report"


def write_report(results: Results) -> None:
    ablations = Ablations.read(results.folder)
    run = results.table3 or ablations
    sections = [
        Section("Tables", [table(grid) for grid in grids(results.table3)] if results.table3 else []),
        Section("Ablations", _ablations(ablations)),
        Section("Learning curves", learning_curves(results.folder)),
        Section("Error browser", [_errors(results)]),
        Section("Deviations", _deviations(results)),
        Section("Provenance", origin(results.provenance)),
    ]
    subtitle = f"The {run.corpus} corpus, size {run.size}" if run else "No results yet"
    write_text(results.folder / FILE, page("Hitachi at MRP 2019, reproduced", subtitle, sections))


def _ablations(ablations: Ablations | None) -> list[Markup]:
    if not ablations:
        return [absent("No ablation was run. `hitachi-mrp reproduce ablations` runs them.")]
    *details, summary = ablation_tables.grids(ablations)
    plots = []
    for name in FRAMEWORKS:
        changes = [
            Change(result.title, *(100 * value for value in (effect.change, effect.low, effect.high)))
            for result in ablations.results
            if result.framework == name and (effect := result.effects[ALL])
        ]
        plots += [interval_plot(changes, name.upper(), "change in MRP F1, points")] if changes else []
    caption = "Ablated less baseline, with the 95% interval. A dot is hollow if its interval includes zero."
    return [
        *([figures(plots, caption)] if plots else []),
        table(summary),
        *(folded(grid.title, table(grid, titled=False)) for grid in details),
    ]


def _errors(results: Results) -> Markup:
    if results.is_recorded:
        return absent("Recorded results leave out the error browser, as it holds other people's text.")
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
        paragraph("Where the code departs from the paper, or had to choose because the paper is silent."),
        *written_deviations(lambda title: "GCN-Sem" not in title),
    ]
