"""Table 2: our ensemble by type of tuple and by each framework's own metric."""

from collections.abc import Mapping

from hitachi_mrp.reproduction.hitachi import published
from hitachi_mrp.reproduction.hitachi.estimates import compared, estimate
from hitachi_mrp.reproduction.hitachi.notes import ensemble_note, lpps_caveats, ucca_note
from hitachi_mrp.reproduction.hitachi.published import ALL, AVERAGE, SPECIFIC, SUBMITTED, Cell, Part
from hitachi_mrp.reproduction.hitachi.results import COLUMNS, Results, Table3, column_title, run_caption
from hitachi_mrp.reproduction.report.comparison import Comparisons, comparison_table
from hitachi_mrp.reproduction.report.table import Document, Table, format_score
from hitachi_mrp.scoring.metrics import TITLES, own_metric
from hitachi_mrp.scoring.tuples import KINDS
from hitachi_mrp.settings import Strict

_KINDS = (*KINDS, ALL, SPECIFIC)
_HEADINGS = {"properties": "Props", "attributes": "Attrs", SPECIFIC: "Own"}  # to fit in 80 columns
_PARTS: dict[Part, str] = {"lpps": "LPPS", "evaluation": "evaluation"}


class Table2(Strict):
    corpus: str
    size: str
    published: dict[Part, dict[str, dict[str, Cell]]]  # by test set, then as `reproduced`
    reproduced: dict[str, dict[str, float]]  # by framework or `average`; by type, `all` or `specific`
    compared_on: Part  # the test set of the published scores in `comparisons`
    comparisons: Comparisons  # as `reproduced`


def table2(results: Results) -> Document:
    run = results.require_table3()
    part: Part = "lpps" if run.published_on_lpps else "evaluation"
    comparability, theirs = run.comparability.with_published(part == "lpps"), published.by_type(part)
    comparisons: Comparisons = {}
    for name in COLUMNS:
        for kind in _KINDS:
            if ours := estimate(results, SUBMITTED, name, kind):
                score = theirs[name][kind].score if kind in theirs[name] else None
                comparisons.setdefault(name, {})[kind] = compared(
                    _title(name, kind), score, ours, comparability
                )
    table = Table2(
        corpus=run.corpus,
        size=run.size,
        published={each: published.by_type(each) for each in _PARTS},
        reproduced={
            name: {kind: each.reproduced for kind, each in row.items() if each.reproduced is not None}
            for name, row in comparisons.items()
        },
        compared_on=part,
        comparisons=comparisons,
    )
    title = f"Our ensemble against the published {_PARTS[part]} rows: F1"
    groups = {column_title(name, run): row.values() for name, row in comparisons.items()}
    return Document(
        "table2", [_overview(table, run), *([comparison_table(title, groups)] if groups else [])], table
    )


def _title(framework: str, kind: str) -> str:
    return f"{TITLES[own_metric(framework)]} metric" if kind == SPECIFIC else kind


def _overview(table: Table2, run: Table3) -> Table:
    def row(title: str, scores: Mapping[str, float], form: str = "{}") -> list[str]:
        return [
            title,
            *(form.format(format_score(scores[kind])) if kind in scores else "-" for kind in _KINDS),
        ]

    parts = [part for part in _PARTS if part in (table.compared_on, "evaluation")]
    sections = []
    for name in COLUMNS:
        ours = "derived" if name == "psd" and run.derived_psd else "ours"
        sections.append([row(f"{column_title(name)}, {ours}", table.reproduced.get(name, {}))])
        for part in parts:
            scores = {kind: cell.score for kind, cell in table.published[part][name].items()}
            sections[-1].append(row(f"  paper, {'LPPS' if part == 'lpps' else 'eval.'}", scores))
    return Table(
        title=f"Table 2 {run_caption(run)}: F1 by type of tuple",
        header=["Framework", *(_HEADINGS.get(kind, kind.capitalize()) for kind in _KINDS)],
        sections=sections,
        notes=[
            ensemble_note(run),
            "The paper's rows are published scores; eval. is the licensed evaluation set.",
            *(["The LPPS rows are on our test set."] if "lpps" in parts else []),
            *lpps_caveats(run),
            "Props are properties and Attrs are attributes. Own is the framework's metric: SDP for DM and "
            "PSD, EDM for EDS, labelled F1 for UCCA, Smatch for AMR.",
            f'{column_title(AVERAGE)} is the paper\'s row "All": the mean of five frameworks, with zero for '
            "one that lacks the type.",
            "Our scores have no rank here, as the paper does not print the other teams' by type.",
            f"{ucca_note(run)} Our Smatch is exact, and the published one is a lower bound.",
        ],
    )
