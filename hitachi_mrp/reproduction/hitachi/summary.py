"""The summary of a report: each headline score with its verdict and caveats, and then the paper's claims."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.reproduction.hitachi.ablations.results import ALL, Ablations
from hitachi_mrp.reproduction.hitachi.audit.document import Audit
from hitachi_mrp.reproduction.hitachi.audit.verdicts import (
    SCORE_RULE,
    Finding,
    unfit_data,
    verdict_against,
    verdict_of_score,
)
from hitachi_mrp.reproduction.hitachi.comparability import TRAINING_GRAPHS
from hitachi_mrp.reproduction.hitachi.convergence import unconverged
from hitachi_mrp.reproduction.hitachi.evaluation_set import MEASURES, published_scores
from hitachi_mrp.reproduction.hitachi.notes import ucca_note
from hitachi_mrp.reproduction.hitachi.plan import cell_name
from hitachi_mrp.reproduction.hitachi.published import AVERAGE, SUBMITTED
from hitachi_mrp.reproduction.hitachi.results import Results, Table3
from hitachi_mrp.reproduction.hitachi.scoring import CHARGED_FRAMES
from hitachi_mrp.reproduction.hitachi.variants import ROWS, uses_bert
from hitachi_mrp.reproduction.report.comparison import Comparison
from hitachi_mrp.reproduction.report.page import (
    Card,
    absent,
    bullets,
    cards,
    heading,
    paragraph,
    verdict_links,
)
from hitachi_mrp.reproduction.report.sections import score_card

_FEW_GRAPHS = 0.9  # of the paper's number
_REBUILT = (
    "The published figure is on the real evaluation set. Ours has more sentences, and graphs that the same "
    "rules converted as the training graphs, which favours our parser."
)


def summary(results: Results, table: Table3 | None, audit: Audit) -> list[Markup]:
    """`table` has its comparisons filled in."""
    blocks = [absent(reason)] if (reason := unfit_data(audit.corpus, None)) else []
    if table and table.comparisons:
        blocks += _scores(results, table)
    elif table:
        blocks.append(absent("These results have no scores on a test set."))
    elif results.ablations:
        seeds = "one seed" if results.ablations.seeds == 1 else f"{results.ablations.seeds} seeds"
        blocks.append(
            paragraph(f"These results are ablations, each over {seeds}. They have no Tables 1 to 3.")
        )
    blocks += [heading("The paper's claims"), _links(audit.claims)]
    if audit.findings:
        blocks += [heading("What the paper does not report"), _links(audit.findings)]
    if results.ablations and not results.stray_ablations:
        blocks.append(_ablations(results.ablations))
    return blocks


def claim_anchor(finding: Finding) -> str:
    return f"claim-{finding.name}"


def _scores(results: Results, table: Table3) -> list[Markup]:
    """The submitted variant is the headline, or else the first that was run."""
    variant = SUBMITTED if SUBMITTED in table.comparisons else next(iter(table.comparisons))
    test_data = CORPORA[table.corpus].test_data
    on_test_set = [
        _test_card(results, table, variant, column, each)
        for column, each in table.comparisons[variant].items()
    ]
    blocks = [
        paragraph(f"These are the scores of {ROWS[variant]}, trained on {table.training_data}."),
        bullets(list(_common_caveats(table, variant))),
        heading(f"MRP F1 on {test_data}"),
        cards(on_test_set),
    ]
    if on_rebuilt_set := list(_evaluation_cards(results, table, variant)):
        blocks += [heading("On the rebuilt evaluation set"), cards(on_rebuilt_set)]
    return [*blocks, paragraph(SCORE_RULE, "notes")]


def _test_card(results: Results, table: Table3, variant: str, column: str, ours: Comparison) -> Card:
    """The paper gives only its ensemble's scores on LPPS, so any variant stands beside those."""
    caveats = list(_caveats(results, table, variant, column))
    if table.published_on_lpps:
        theirs: float | None = table.published_on_lpps[column]
        verdict = verdict_against(theirs, ours.interval, table, column)
        caveats += [CHARGED_FRAMES] if column == "psd" else []
    else:
        theirs = None if ours.comparability.same_test_set is False else ours.published
        verdict = verdict_of_score(ours, table, column)
    return score_card(ours.name, ours.reproduced, ours.interval, theirs, verdict, caveats)


def _evaluation_cards(results: Results, table: Table3, variant: str) -> Iterator[Card]:
    scores, published = table.evaluation_details.get(variant, {}), published_scores(SUBMITTED)
    for (name, metric), title in MEASURES.items():
        if ours := scores.get(name, {}).get(metric):
            theirs = published[name, metric]
            verdict = verdict_against(theirs, ours.interval, table, name)
            caveats = [_REBUILT, *_training_caveats(results, variant, name)]
            yield score_card(title, ours.f, ours.interval, theirs, verdict, caveats)


def _common_caveats(table: Table3, variant: str) -> Iterator[str]:
    """The caveats that affect every score."""
    same = table.comparability
    if table.published_on_lpps and variant != SUBMITTED:
        yield f"The published figures below are those of the paper's {ROWS[SUBMITTED]}, which has no BERT."
    if not same.paper_settings:
        yield table.changed_settings or "The layers, schedule and search are not the paper's."
    features = {
        "GloVe": same.glove,
        "ELMo": same.original_elmo,
        "BERT-large": same.bert_large or not uses_bert(variant),
    }
    if lacking := [name for name, is_used in features.items() if not is_used]:
        yield f"The networks lack the paper's {' and '.join(lacking)}. The deviations list what they have."
    yield "Each score is of one seed, so its interval leaves out seed variance."


def _caveats(results: Results, table: Table3, variant: str, column: str) -> Iterator[str]:
    if column == AVERAGE:
        yield "It is the mean of the five frameworks, and has the caveats of each."
        if table.derived_psd:
            yield "It includes PSD and AMR, which are not testable."
        return
    if column in table.caveats:
        yield table.caveats[column]
    yield from _training_caveats(results, variant, column)
    if column == "ucca":
        yield ucca_note(table)


def _training_caveats(results: Results, variant: str, framework: str) -> Iterator[str]:
    graphs, papers = (
        results.sizes.get("graphs", {}).get("train", {}).get(framework),
        TRAINING_GRAPHS[framework],
    )
    if graphs is not None and graphs < _FEW_GRAPHS * papers:
        yield f"It trains on {graphs:,} graphs, where the paper had {papers:,}."
    jobs = results.provenance.get("jobs", {})
    members = jobs.get(cell_name(variant, framework), {}).get("members", [])
    reasons = {why for member in members for why in unconverged(jobs, member, framework).values()}
    if reasons:
        yield f"It had not converged: a training {' or '.join(sorted(reasons))}."


def _links(findings: Sequence[Finding]) -> Markup:
    return verdict_links([(each.statement, each.verdict, claim_anchor(each)) for each in findings])


def _ablations(ablations: Ablations) -> Markup:
    clear = sum(result.effects[ALL].excludes_zero for result in ablations.results)
    return paragraph(
        f"Ablations: {len(ablations.results)} run and {len(ablations.not_run)} not run. "
        f"The interval excludes zero for {clear}."
    )
