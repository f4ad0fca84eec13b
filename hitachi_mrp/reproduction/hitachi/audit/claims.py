"""The paper's five claims, and the questions that it leaves open, each judged on a results folder."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction.hitachi import published
from hitachi_mrp.reproduction.hitachi.ablations.results import ALL, Ablations, Result
from hitachi_mrp.reproduction.hitachi.audit.verdicts import (
    UNTESTABLE,
    Claim,
    Evidence,
    Finding,
    Verdict,
    missing_evidence,
    unfit_data,
    verdict_of,
)
from hitachi_mrp.reproduction.hitachi.comparability import TRAINING_GRAPHS
from hitachi_mrp.reproduction.hitachi.convergence import unconverged
from hitachi_mrp.reproduction.hitachi.estimates import estimate
from hitachi_mrp.reproduction.hitachi.plan import cell_name
from hitachi_mrp.reproduction.hitachi.published import AVERAGE, SUBMITTED
from hitachi_mrp.reproduction.hitachi.results import COLUMNS, Results, Table3, column_title
from hitachi_mrp.reproduction.hitachi.variants import ROWS, uses_bert
from hitachi_mrp.reproduction.report.table import format_score, span
from hitachi_mrp.scoring.significance import Interval

_RULE = (
    "Supported if the 95% interval is above zero, and contradicted if it is below. It is inconclusive if the "
    "interval holds zero, lacks seed variance, or rests on a training that had not converged."
)
_FEW_GRAPHS = 0.1  # of the paper's training graphs


# Table 3: one variant is better than another


@dataclass(frozen=True)
class Contrast:
    claim: Claim
    better: str
    worse: str
    ablation: str | None = None  # that repeats both variants over seeds, with BERT+SFL as its baseline
    needs_elmo: bool = False

    @property
    def measure(self) -> str:
        return f"{ROWS[self.better]} minus {ROWS[self.worse]}"

    def published(self, column: str) -> float:
        table = published.table3()
        return round(table[self.better][column] - table[self.worse][column], 4)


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
        ablation="multi-task",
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
        ablation="multi-task-fine-tuned",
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


def judge_contrast(contrast: Contrast, results: Results) -> Finding:
    """Over seeds if the folder has the contrast's ablation. Table 3 alone has one run of each variant."""
    ablations = _ablations_of(results)
    if ablations and contrast.ablation in ablations.averages:
        evidence, obstacle, missing = _over_seeds(contrast, ablations)
    else:
        evidence, obstacle, missing = _from_table3(contrast, results)
    verdict, reason = _conclusion(f"On average, {contrast.measure}", evidence[0], obstacle, missing)
    return Finding(
        **contrast.claim.model_dump(),
        verdict=verdict,
        reason=reason,
        corpus=results.corpus,
        measure=contrast.measure,
        rule=_RULE,
        evidence=evidence,
        secondary=list(_on_other_splits(contrast, results.table3)) if results.table3 else [],
        caveats=[] if obstacle else _contrast_caveats(contrast, results),
    )


_Case = tuple[list[Evidence], str | None, list[str]]
"""The evidence, why the claim cannot be tested at all, and what a verdict still needs."""


def _over_seeds(contrast: Contrast, ablations: Ablations) -> _Case:
    cells = [each for each in ablations.results if each.name == contrast.ablation]
    effects = {AVERAGE: ablations.averages[cells[0].name]} | {
        each.framework: each.effects[ALL] for each in cells
    }
    sign = -1 if contrast.better == "bert-sfl" else 1
    evidence = [
        Evidence.of(column_title(name), effects[name], sign, contrast.published(name)) for name in COLUMNS
    ]
    return (
        evidence,
        unfit_data(ablations.corpus, min(each.sentences for each in cells)),
        missing_evidence(cells),
    )


def _from_table3(contrast: Contrast, results: Results) -> _Case:
    variants, evidence = (contrast.better, contrast.worse), []
    for column in COLUMNS:
        better, worse = (estimate(results, each, column) if results.table3 else None for each in variants)
        change = better.minus(worse) if better and worse else None
        evidence.append(
            Evidence(
                name=column_title(column, results.table3),
                published=contrast.published(column),
                ours=change.value if change else None,
                interval=change.interval if change else None,
            )
        )
    repeats = f"the ablation {contrast.ablation}" if contrast.ablation else "repeats of the whole search"
    missing = [f"seed variance, from {repeats}"]
    if cut_short := [ROWS[each] for each in variants if _has_unconverged(results, each)]:
        missing.append(f"converged runs of {' and '.join(cut_short)}")
    return evidence, _why_untestable(contrast, results, evidence[0]), missing


def _why_untestable(contrast: Contrast, results: Results, average: Evidence) -> str | None:
    table = results.table3
    sizes = [len(score.graphs) for score in results.scores(contrast.better).values()] if table else []
    if unfit := unfit_data(results.corpus, min(sizes, default=None)):
        return unfit
    if table and contrast.needs_elmo and not table.comparability.original_elmo:
        return (
            "The run lacks the original ELMo weights. The paper adds BERT to a model that has ELMo, and "
            "without that BERT is the only contextual feature."
        )
    lacking = [
        ROWS[each] for each in (contrast.better, contrast.worse) if not table or each not in table.averages
    ]
    if lacking:
        return f"It needs test scores of {' and '.join(lacking)} in all five frameworks."
    return None if average.interval else "An interval needs the predictions and the gold graphs."


def _has_unconverged(results: Results, variant: str) -> bool:
    jobs = results.provenance.get("jobs", {})
    return any(
        unconverged(jobs, each, name) for name in FRAMEWORKS for each in _members(results, variant, name)
    )


def _members(results: Results, variant: str, framework: str) -> list[str]:
    return list(results.provenance.get("jobs", {}).get(cell_name(variant, framework), {}).get("members", []))


def _on_other_splits(contrast: Contrast, table: Table3) -> Iterator[Evidence]:
    better, worse = (
        {"validation": table.validation.get(each, {})} | table.own_tests.get(each, {})
        for each in (contrast.better, contrast.worse)
    )
    for split, scores in better.items():
        others = worse.get(split, {})
        changes = {name: score - others[name] for name, score in scores.items() if name in others}
        if len(changes) == len(FRAMEWORKS):
            yield Evidence(name=f"{split}, {AVERAGE}", ours=published.task_average(changes.values()))
        for name, change in changes.items():
            yield Evidence(name=f"{split}, {column_title(name, table)}", ours=change)


def _contrast_caveats(contrast: Contrast, results: Results) -> list[str]:
    variants, caveats = (contrast.better, contrast.worse), _scale_caveats(results, *FRAMEWORKS)
    has_bert_large = results.table3.comparability.bert_large if results.table3 else results.size == "paper"
    if any(map(uses_bert, variants)) and not has_bert_large:
        caveats.append("BERT is not the paper's BERT-large.")
    if "bert-mtl" in variants:
        caveats.append(
            "As in Appendix A.1, multi-task learning keeps the epoch with the least validation loss, whereas "
            "DM, PSD and UCCA on their own keep the one with the best F1. The difference includes that."
        )
    if "bert-mtl-ft" in variants:
        caveats.append("Fine-tuning adds its epochs to those of the multi-task run, so it trains for longer.")
    if SUBMITTED in variants:
        sizes = {name.upper(): len(_members(results, SUBMITTED, name)) for name in FRAMEWORKS}
        caveats.append("The ensembles were chosen on the tuning set, which flatters them there.")
        if listed := ", ".join(f"{name} {size}" for name, size in sizes.items() if size):
            caveats.append(f"Networks in each: {listed}. EDS reads the DM ensemble.")
    return caveats


# Section 9.2: the special labels and PSD's rank

SPECIAL_LABELS = {"lpps": (141, 3155), "sample-psd": (73, 5338)}
"""How many tuples are special labels, and of how many, in gold PSD: of LPPS, and of the public WSJ sample."""


def judge_special_labels(results: Results) -> Finding:
    """What PSD loses without them is weighed against the margins of Table 1."""
    row = published.leaderboard()[published.TEAM]
    score, rivals = row["psd"].score, published.rivals("psd")
    place, overall = (published.rank(name, row[name].score) for name in ("psd", AVERAGE))
    # To fall to place n is to have n - 1 rivals ahead.
    to_next, to_overall = (round(score - rivals[rank - 2], 4) for rank in (place + 1, overall))
    result, obstacle = _ablation(results, "special-labels", "psd")
    evidence, missing = [], []
    if result:
        evidence = [
            Evidence.of(f"PSD, {kind}", result.effects[kind], -1)
            for kind in (ALL, "labels")
            if kind in result.effects
        ]
        missing = missing_evidence([result])
        if CORPORA[results.corpus].tests_on_lpps:
            evidence.append(in_wsj := _scaled_to_wsj(evidence[0]))
            missing.append(
                "gold PSD of the evaluation set, where the margins are: LPPS is dialogue, and at their share "
                f"of WSJ text they would be worth {format_score(in_wsj.ours, '+')}, against the "
                f"{format_score(to_overall)} that the claim needs"
            )
    first = evidence[0] if evidence else Evidence(name="PSD")
    verdict, reason = _conclusion("Their worth", first, obstacle, missing, to_overall, to_next)
    caveats = [
        "The dictionary is ours, as the paper does not print its own.",
        "The other teams keep their scores, though they may have had such a rule too.",
        *_scale_caveats(results, "psd"),
    ]
    return Finding(
        name="special-labels",
        statement="The special labels explain PSD's rank",
        place='Section 9.2, second paragraph: the "relatively better (second) position in PSD" is put down '
        "to node labels, for which a rule of section 4.4 replaces some lemmas. It has no ablation of that.",
        verdict=verdict,
        reason=reason,
        corpus=results.corpus,
        measure="PSD with the special labels minus PSD without",
        rule=f"Supported if the 95% interval on the evaluation set is above {format_score(to_overall)}, the "
        f"published margin from place {place} in PSD down to the team's overall place, {overall}. "
        f"Contradicted if it is below {format_score(to_next)}, the margin to place {place + 1}.",
        evidence=evidence,
        caveats=[] if obstacle else caveats,
    )


def _scaled_to_wsj(on_lpps: Evidence) -> Evidence:
    in_lpps, in_wsj = (labels / tuples for labels, tuples in SPECIAL_LABELS.values())
    name = f"PSD, scaled from their {in_lpps:.1%} of LPPS's tuples to {in_wsj:.1%} of the WSJ's"
    return Evidence(name=name, ours=(on_lpps.ours or 0) * in_wsj / in_lpps)


# What the paper does not report


@dataclass(frozen=True)
class Question:
    """A statement that one ablation tests, in one framework."""

    statement: str
    place: str
    ablation: str
    framework: str
    sign: int  # +1 if the statement is that the ablation raises the score, and -1 if that it lowers it


_JOINT = "Section 4.3 trains DM and PSD together, and does not compare that with training them apart."
_BUGS = "The footnote of Table 5 calls some of its values bugs, and does not say what they cost."
QUESTIONS = (
    Question("Joint training with PSD hurts DM", _JOINT, "joint-training", "dm", +1),
    Question("Joint training with DM helps PSD", _JOINT, "joint-training", "psd", -1),
    Question(
        "EDS's learned parts add to our rules",
        "Section 5 combines rules, regressions and an anchor network, and scores only the whole.",
        *("rules-alone", "eds", -1),
    ),
    Question(
        "Errors in DM hold EDS back",
        "Section 5 starts from predicted DM, and gives no score from gold DM.",
        *("gold-dm", "eds", +1),
    ),
    Question(
        "Training on the Little Prince raises AMR's score on LPPS",
        "Table 2 scores LPPS apart, and the paper does not train on the rest of the book.",
        *("little-prince", "amr", +1),
    ),
    Question("Table 5's bugs hurt DM", _BUGS, "fine-tuning-values", "dm", +1),
)


def answer_questions(results: Results) -> list[Finding]:
    """Only those whose ablation the folder has."""
    findings = []
    for question in QUESTIONS:
        result, obstacle = _ablation(results, question.ablation, question.framework)
        if not result:
            continue
        effect, title = result.effects[ALL], question.framework.upper()
        evidence = Evidence.of(title, effect, question.sign)
        baseline, ablated = map(format_score, (effect.baseline, effect.ablated))
        scores = f'{title} scores {baseline}, and {ablated} in the ablation "{result.title}". The difference'
        verdict, reason = _conclusion(scores, evidence, obstacle, missing_evidence([result]))
        findings.append(
            Finding(
                name=f"{question.ablation}.{question.framework}",
                statement=question.statement,
                place=question.place,
                verdict=verdict,
                reason=reason,
                corpus=results.corpus,
                measure="Ablated minus baseline" if question.sign > 0 else "Baseline minus ablated",
                rule=_RULE,
                evidence=[evidence],
                caveats=[] if obstacle else [*result.remarks, *_scale_caveats(results, question.framework)],
            )
        )
    return findings


# What all of them share


def _conclusion(
    subject: str,
    evidence: Evidence,
    obstacle: str | None,
    missing: Sequence[str],
    supported_above: float = 0,
    contradicted_below: float = 0,
) -> tuple[Verdict, str]:
    """The verdict and its reason. Without an `obstacle`, the evidence has an interval."""
    if obstacle:
        return UNTESTABLE, obstacle
    interval = evidence.interval or Interval(0, 0)
    seeds = f" over {len(evidence.by_seed)} seeds" if len(evidence.by_seed) > 1 else ""
    measured = f"{subject} is {format_score(evidence.ours, '+')} {span(interval, '+')}{seeds}."
    if missing:
        return "inconclusive", f"{measured} A verdict needs {', and '.join(missing)}."
    verdict = verdict_of(interval, supported_above, contradicted_below)
    too_wide = " A verdict needs a narrower interval, from more seeds or test sentences."
    return verdict, measured + (too_wide if verdict == "inconclusive" else "")


def _ablations_of(results: Results) -> Ablations | None:
    return None if results.stray_ablations else results.ablations


def _ablation(results: Results, name: str, framework: str) -> tuple[Result | None, str | None]:
    """The folder's result of an ablation, and why it can give no verdict, if it cannot."""
    ablations = _ablations_of(results)
    result = ablations.find(name, framework) if ablations else None
    obstacle = unfit_data(results.corpus, result.sentences if result else None) or results.stray_ablations
    if not (obstacle or (result and result.scored_on == "test")):
        obstacle = f"It needs the {name} ablation of {framework.upper()}, on the test set."
    return result, obstacle


def _scale_caveats(results: Results, *frameworks: str) -> list[str]:
    table, ablations, caveats = results.table3, _ablations_of(results), []
    if not (table.comparability.paper_settings if table else results.size == "paper"):
        caveats.append("The layers, schedule and search are not the paper's.")
    run = table or ablations
    if "psd" in frameworks and run and run.derived_psd:
        caveats.append("PSD trains on graphs that are derived from DM by rule.")
    graphs = results.sizes.get("graphs", {}).get("train", {})
    if not graphs:
        caveats.append(f"The networks train on {CORPORA[results.corpus].training_data}.")
    return caveats + [
        f"{name.upper()} has {graphs[name]:,} training graphs, where the paper had {TRAINING_GRAPHS[name]:,}."
        for name in frameworks
        if name in graphs and graphs[name] < _FEW_GRAPHS * TRAINING_GRAPHS[name]
    ]
