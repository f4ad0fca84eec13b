"""The four claims that one variant of Table 3 is better than another."""

from collections.abc import Iterator
from dataclasses import dataclass

from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction import published
from hitachi_mrp.reproduction.hitachi.audit.caveats import contrast_caveats
from hitachi_mrp.reproduction.hitachi.audit.findings import (
    UNTESTABLE,
    Claim,
    Evidence,
    Finding,
    unfit_data,
    verdict_of,
)
from hitachi_mrp.reproduction.hitachi.experiment import ROWS
from hitachi_mrp.reproduction.published import AVERAGE
from hitachi_mrp.reproduction.rendering import format_score, span
from hitachi_mrp.reproduction.results import Results
from hitachi_mrp.reproduction.table3 import COLUMNS, Table3
from hitachi_mrp.reproduction.tables.document import column_title
from hitachi_mrp.reproduction.tables.estimates import estimate

_RULE = (
    "Supported if the average's 95% interval is above zero, contradicted if it is below, and otherwise "
    "inconclusive."
)
_NO_ELMO = (
    "The run lacks the original ELMo weights. The paper adds BERT to a model that has ELMo, and without "
    "that BERT is the only contextual feature."
)


@dataclass(frozen=True)
class Contrast:
    claim: Claim
    better: str
    worse: str
    needs_elmo: bool = False


CONTRASTS = (
    Contrast(
        Claim(
            name="ensembling",
            statement="Ensembling helps",
            place="Table 3, rows 1 and 2, with the method in Appendix A.3. The text draws no conclusion.",
        ),
        better="sfl-ensemble",
        worse="sfl",
    ),
    Contrast(
        Claim(
            name="multi-task-alone",
            statement="Multi-task learning alone hurts",
            place="Table 3, rows 3 and 4. The text does not remark on it.",
        ),
        better="bert-sfl",
        worse="bert-mtl",
    ),
    Contrast(
        Claim(
            name="multi-task-fine-tuned",
            statement="With fine-tuning, multi-task beats single-framework learning",
            place='Section 9.2, last paragraph: it "outperformed the SFL in the comparable condition". '
            "The abstract and section 10 say that multi-task learning helps, and omit the fine-tuning.",
        ),
        better="bert-mtl-ft",
        worse="bert-sfl",
    ),
    Contrast(
        Claim(
            name="bert-or-tuning",
            statement="BERT matters less than tuning",
            place='Section 9.2, last paragraph: the "impact of hyperparameter tuning was larger than that '
            'of incorporating BERT".',
        ),
        better="sfl",
        worse="bert-sfl",
        needs_elmo=True,
    ),
)


def judge(contrast: Contrast, results: Results) -> Finding:
    evidence = [_on_test_set(contrast, results, column) for column in COLUMNS]
    average, obstacle = evidence[0], _obstacle(contrast, results)
    measure = f"{ROWS[contrast.better]} less {ROWS[contrast.worse]}"
    verdict, reason = UNTESTABLE, obstacle or "An interval needs the predictions and the gold graphs."
    if average.interval and not obstacle:
        verdict = verdict_of(average.interval)
        reason = f"{measure} is {format_score(average.ours, '+')} {span(average.interval, '+')} on average."
    return Finding(
        **contrast.claim.model_dump(),
        verdict=verdict,
        reason=reason,
        corpus=results.corpus,
        measure=measure,
        rule=_RULE,
        evidence=evidence,
        secondary=list(_secondary(contrast, results.table3)) if results.table3 else [],
        caveats=[] if verdict == UNTESTABLE else contrast_caveats(results, contrast.better, contrast.worse),
    )


def _obstacle(contrast: Contrast, results: Results) -> str | None:
    table, pair = results.table3, (contrast.better, contrast.worse)
    sizes = [len(score.graphs) for score in results.scores(contrast.better).values()] if table else []
    if unfit := unfit_data(results.corpus, min(sizes, default=None)):
        return unfit
    if table and contrast.needs_elmo and not table.likeness.original_elmo:
        return _NO_ELMO
    missing = " and ".join(ROWS[each] for each in pair if not table or each not in table.averages)
    return f"It needs test scores of {missing} in all five frameworks." if missing else None


def _on_test_set(contrast: Contrast, results: Results, column: str) -> Evidence:
    theirs, change = published.table3(), None
    if results.table3:
        better, worse = (estimate(results, each, column) for each in (contrast.better, contrast.worse))
        change = better.less(worse) if better and worse else None
    return Evidence(
        name=column_title(column, results.table3),
        published=round(theirs[contrast.better][column] - theirs[contrast.worse][column], 4),
        ours=change.value if change else None,
        interval=change.interval if change else None,
    )


def _secondary(contrast: Contrast, table: Table3) -> Iterator[Evidence]:
    better, worse = (
        {"validation": table.validation.get(each, {})} | table.own_tests.get(each, {})
        for each in (contrast.better, contrast.worse)
    )
    for split, scores in better.items():
        others = worse.get(split, {})
        changes = {name: score - others[name] for name, score in scores.items() if name in others}
        if len(changes) == len(FRAMEWORKS):
            yield Evidence(name=f"{split}, {AVERAGE}", ours=published.task_average(changes.values()))
        yield from (
            Evidence(name=f"{split}, {column_title(name, table)}", ours=each)
            for name, each in changes.items()
        )
