"""A run's scores beside the published ones: in a few lines, and as plots."""

from collections import Counter
from collections.abc import Mapping, Sequence

from markupsafe import Markup

from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.reproduction.hitachi.ablations.results import ALL, Ablations
from hitachi_mrp.reproduction.hitachi.audit.document import Audit
from hitachi_mrp.reproduction.hitachi.audit.findings import unfit_data
from hitachi_mrp.reproduction.hitachi.experiment import ROWS, VARIANTS
from hitachi_mrp.reproduction.published import SUBMITTED
from hitachi_mrp.reproduction.rendering import format_score
from hitachi_mrp.reproduction.report.page import absent, bullets, cards, figures, heading, paragraph
from hitachi_mrp.reproduction.report.plots import comparison_plot
from hitachi_mrp.reproduction.table3 import COLUMNS, Table3
from hitachi_mrp.reproduction.tables.comparison import Comparison
from hitachi_mrp.reproduction.tables.document import column_title
from hitachi_mrp.reproduction.tables.leaderboard import Table1
from hitachi_mrp.reproduction.tables.tuple_types import Table2

_TEST_SETS = {"lpps": "LPPS", "evaluation": "the evaluation set"}


def summary(
    first: Table1 | None, third: Table3 | None, audit: Audit, ablations: Ablations | None
) -> list[Markup]:
    verdicts = Counter(claim.verdict for claim in audit.claims)
    lines = [f"The paper's claims: {', '.join(f'{count} {verdict}' for verdict, count in verdicts.items())}."]
    warning = [absent(reason)] if (reason := unfit_data(audit.corpus, None)) else []
    if ablations:
        clear = sum(result.effects[ALL].excludes_zero for result in ablations.results)
        lines.append(
            f"Ablations: {len(ablations.results)} run and {len(ablations.not_run)} not run. "
            f"The interval excludes zero for {clear}."
        )
    if not third or not third.comparisons:
        return [*warning, absent("These results have no scores on a test set."), bullets(lines)]
    first = first if first and first.reproduced else None
    variant = SUBMITTED if first else next(iter(third.comparisons))
    scores = list(map(_on_one_test_set, (first or third).comparisons[variant].values()))
    source = CORPORA[third.corpus]
    lead = f"MRP F1 of {ROWS[variant]}, trained on {third.training_data}, and scored on {source.test_data}."
    if variant in VARIANTS:
        lines.insert(0, _comparability(first.compared_on if first else "evaluation", scores))
    return [*warning, paragraph(lead), score_cards(scores), bullets(lines)]


def score_cards(scores: Sequence[Comparison]) -> Markup:
    return cards(
        [
            (
                each.name,
                format_score(each.reproduced),
                f"published {format_score(each.published)}" if each.published is not None else "",
            )
            for each in scores
        ]
    )


def comparison_plots(first: Table1 | None, second: Table2 | None, third: Table3 | None) -> list[Markup]:
    blocks = []
    if first and second and second.comparisons:
        overall = list(first.comparisons[SUBMITTED].values())
        plots = {"MRP F1": overall} | {
            f"{column_title(name, third)} by type of tuple": list(second.comparisons[name].values())
            for name in COLUMNS[1:]
            if name in second.comparisons
        }
        blocks += [heading(f"{ROWS[SUBMITTED]}, in Tables 1 and 2"), _plots(plots, first.compared_on)]
    if third and third.comparisons:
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
