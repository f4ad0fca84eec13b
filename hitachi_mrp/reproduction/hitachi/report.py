"""The report of a Hitachi run, section by section."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

from markupsafe import Markup

from hitachi_mrp.files import read_json, write_text
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.registry import REGISTRY
from hitachi_mrp.reproduction.hitachi import places
from hitachi_mrp.reproduction.hitachi.ablations.results import ALL, Ablations, Result
from hitachi_mrp.reproduction.hitachi.ablations.results import FILE as ABLATIONS
from hitachi_mrp.reproduction.hitachi.ablations.tables import ablation_tables
from hitachi_mrp.reproduction.hitachi.audit.document import Audit
from hitachi_mrp.reproduction.hitachi.comparability import (
    TASK_TITLES,
    features_table,
    recorded_trainings,
    settings_tables,
    variant_and_trial,
)
from hitachi_mrp.reproduction.hitachi.published import SUBMITTED
from hitachi_mrp.reproduction.hitachi.results import COLUMNS, Results, Table3, column_title
from hitachi_mrp.reproduction.hitachi.summary import claim_anchor, summary
from hitachi_mrp.reproduction.hitachi.table1 import Table1
from hitachi_mrp.reproduction.hitachi.table2 import Table2
from hitachi_mrp.reproduction.hitachi.variants import ROWS, uses_bert
from hitachi_mrp.reproduction.report.comparison import Comparison
from hitachi_mrp.reproduction.report.error_browser import LEFT_OUT, GraphSet, error_browser
from hitachi_mrp.reproduction.report.page import (
    Section,
    absent,
    figures,
    folded,
    folded_table,
    heading,
    page,
    paragraph,
    table,
)
from hitachi_mrp.reproduction.report.plots import Change, Curve, comparison_plot, curve_plot, interval_plot
from hitachi_mrp.reproduction.report.sections import FILE, PICTURES, origin, subtitle, written_deviations
from hitachi_mrp.reproduction.report.table import Document
from hitachi_mrp.reproduction.workflow.provenance import FIRST_METHOD, Provenance, training_methods
from hitachi_mrp.training.curves import validation_measure
from hitachi_mrp.training.stopping import JOINT

_FIRST_RELEASE = (
    "Release 0.1.0 trained these networks. Its entity feature, word lookup and loss units were not those "
    "below; CHANGELOG.md has the differences."
)

_TEST_SETS = {"lpps": "LPPS", "evaluation": "the evaluation set"}
_MOST_TRIALS = 6  # in a longer search, only the trials that were chosen have a look of their own

_Data = TypeVar("_Data")


def write_report(results: Results, documents: Sequence[Document], verdicts: Audit) -> None:
    """A folder that has ablations alone gets no sections for the tables' results."""
    first, second, third = _data(documents, Table1), _data(documents, Table2), _data(documents, Table3)
    stray = [absent(reason)] if (reason := results.stray_ablations) else []
    blocks = {
        "Summary": summary(results, third, verdicts),
        "Beside the paper": third and _comparison_plots(first, second, third),
        "Tables": third and _tables(documents),
        "Audit": _audit(verdicts),
        "Ablations": [*stray, *_ablations(results.ablations)],
        "Learning curves": third and _learning_curves(results),
        "Error browser": third and [_errors(results)],
        "Deviations": _deviations(results),
        "Provenance": _provenance(results),
    }
    sections = [Section(title, each) for title, each in blocks.items() if each]
    html = page("Hitachi at MRP 2019", subtitle(results.corpus, results.size), sections)
    write_text(results.folder / FILE, html)


def _data(documents: Sequence[Document], kind: type[_Data]) -> _Data | None:
    return next((document.data for document in documents if isinstance(document.data, kind)), None)


def _comparison_plots(first: Table1 | None, second: Table2 | None, third: Table3) -> list[Markup]:
    blocks = []
    if first and second and second.comparisons:
        overall = list(first.comparisons[SUBMITTED].values())
        plots = {"MRP F1": overall} | {
            f"{column_title(name, third)} by type of tuple": list(second.comparisons[name].values())
            for name in COLUMNS[1:]
            if name in second.comparisons
        }
        blocks += [heading(f"{ROWS[SUBMITTED]}, in Tables 1 and 2"), _plots(plots, first.compared_on)]
    if third.comparisons:
        plots = {
            column_title(name, third): [
                _on_one_test_set(row[name]).model_copy(update={"name": ROWS[variant]})
                for variant, row in third.comparisons.items()
                if name in row
            ]
            for name in COLUMNS
        }
        blocks += [
            heading("Each variant, in Table 3"),
            _plots(plots, "lpps" if third.published_on_lpps else "evaluation"),
        ]
    return blocks or [absent("These results have no scores on a test set.")]


def _plots(plots: Mapping[str, Sequence[Comparison]], test_set: str) -> Markup:
    drawn = [comparison_plot({"": rows}, title) for title, rows in plots.items() if rows]
    every = [row for rows in plots.values() for row in rows]
    return figures(drawn, f"{_comparability(test_set, every)} Each plot has its own scale.")


def _on_one_test_set(row: Comparison) -> Comparison:
    """A published score of another test set would invite a comparison that means nothing."""
    return row.model_copy(update={"published": None}) if row.comparability.same_test_set is False else row


def _comparability(test_set: str, rows: Sequence[Comparison]) -> str:
    shown = [row for row in rows if row.published is not None]
    if not shown:
        return "No published score is on this test set."
    words = dict.fromkeys(f"{row.comparability.word} ({row.comparability.reason})" for row in shown)
    return f"The published scores are on {_TEST_SETS[test_set]}. Comparable: {'; with BERT, '.join(words)}."


def _tables(documents: Sequence[Document]) -> list[Markup]:
    blocks = (
        []
        if _data(documents, Table1)
        else [absent(f"Tables 1 and 2 need {ROWS[SUBMITTED]}, which was not run.")]
    )
    for document in documents:
        blocks += [table(document.tables[0]), *map(folded_table, document.tables[1:])]
    return blocks


def _audit(verdicts: Audit) -> list[Markup]:
    """The table of a claim's evidence is titled by the claim, and the summary links to it."""
    overview, *details = verdicts.tables()
    anchors = {
        f"{each.statement}: {each.verdict}": claim_anchor(each)
        for each in verdicts.claims + verdicts.findings
    }
    return [table(overview), *(folded_table(each, anchors.get(each.title)) for each in details)]


def _ablations(ablations: Ablations | None) -> list[Markup]:
    if not ablations:
        return [absent("These results have no ablations.")]
    *details, overview = ablation_tables(ablations)
    plots = []
    for name in FRAMEWORKS:
        changes = [_change(result) for result in ablations.results if result.framework == name]
        plots += [interval_plot(changes, name.upper(), "change in MRP F1, points")] if changes else []
    caption = "Ablated minus baseline, with the 95% interval. A dot is hollow if its interval includes zero."
    return [
        *([figures(plots, caption)] if plots else []),
        table(overview),
        *map(folded_table, details),
    ]


def _change(result: Result) -> Change:
    effect, where = result.effects[ALL], ", on validation" if result.scored_on == "validation" else ""
    return Change(result.title + where, 100 * effect.change, 100 * effect.low, 100 * effect.high)


def _learning_curves(results: Results) -> list[Markup]:
    validation: dict[str, list[Curve]] = defaultdict(list)
    training: dict[str, list[Curve]] = defaultdict(list)
    for blank, log in _logs(results):
        criteria = [JOINT] if JOINT in log["best"] else list(log["best"])
        task = "multitask" if JOINT in criteria else REGISTRY[criteria[0]].task
        training[task].append(blank._replace(points=[(at["epoch"], at["loss"]) for at in log["curve"]]))
        for name in criteria:
            validated = [at for at in log["curve"] if at["validation"]]
            points = [(at["epoch"], validation_measure(name, at["validation"][name])[1]) for at in validated]
            validation[name].append(blank._replace(points=points, kept=log["best"][name]["epoch"]))
    if not training:
        return [absent("These results have no learning curves.")]
    names = [title for variant, title in ROWS.items() if uses_bert(variant)]  # alike in every plot
    above = [
        curve_plot(
            validation[name],
            TASK_TITLES["multitask"] if name == JOINT else name.upper(),
            f"validation {validation_measure(name, 0)[0]}",
            names,
        )
        for name in (*FRAMEWORKS, JOINT)
        if name in validation
    ]
    below = [
        curve_plot(training[task], title, "training loss", names)
        for task, title in TASK_TITLES.items()
        if task in training
    ]
    caption = (
        "The measure that was watched on the early-stopping set. Each line is one training, so a search has "
        "several. A dot marks the epoch that was kept. Trainings weigh the parts of a loss differently, so "
        "compare the shapes of losses and not their heights."
    )
    losses = figures(below, "The mean over each epoch.")
    return [figures(above, caption), folded("Training loss", losses)]


def _logs(results: Results) -> Iterator[tuple[Curve, Any]]:
    """Each training's log, in the table's order, with a curve that has its name and no points yet."""
    chosen = {each.name for each in recorded_trainings(results.provenance) if each.frameworks}
    files = places.curve_files(results.folder)
    for variant, title in ROWS.items():
        paths = [path for path in files if variant_and_trial(path.stem)[0] == variant]
        trials = {path: variant_and_trial(path.stem)[1] or 0 for path in paths}
        for path in sorted(paths, key=trials.__getitem__):
            if path.stem == f"{variant}.psd":  # Table 4 chose other values for PSD than for DM
                curve = Curve(f"{title}, PSD's run", [])
            elif not trials[path]:
                curve = Curve(title, [])
            elif max(trials.values()) <= _MOST_TRIALS or path.stem in chosen:
                curve = Curve(f"{title}, trial {trials[path]}", [])
            else:
                curve = Curve(f"{title}, other trials", [], is_faint=True)
            yield curve, read_json(path)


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
    provenance = (
        results.ablations.provenance if results.ablations and not results.table3 else results.provenance
    )
    features = features_table(provenance)
    return [
        *([table(features)] if features else []),
        heading("This run's settings"),
        *_changed_settings(provenance),
        heading("In every run"),
        *([absent(_FIRST_RELEASE)] if FIRST_METHOD in training_methods(provenance) else []),
        paragraph("Where the code departs from the paper, or had to choose because the paper is silent."),
        *written_deviations(lambda title: "GCN-Sem" not in title),
    ]


def _changed_settings(provenance: Provenance) -> list[Markup]:
    if not recorded_trainings(provenance):
        return [absent("These results do not record the settings of any training.")]
    if not (changed := settings_tables(provenance)):
        return [paragraph("Every training has the paper's settings.")]
    lead = "The settings that differ from the paper's, or from our guesses where it is silent."
    return [paragraph(lead), *map(folded_table, changed)]


def _provenance(results: Results) -> list[Markup]:
    """Ablations have their own, as they may lie beside the tables of another run."""
    if results.ablations and not results.table3:
        return origin(results.ablations.provenance, ABLATIONS)
    blocks = origin(results.provenance)
    if results.ablations and results.ablations.provenance:
        blocks += [heading("Of the ablations"), *origin(results.ablations.provenance, ABLATIONS)]
    return blocks
