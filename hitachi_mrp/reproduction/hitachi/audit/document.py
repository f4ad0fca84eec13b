"""The audit, as `audit.json` holds it and as tables."""

from hitachi_mrp.reproduction.hitachi.audit.arithmetic import Sum, arithmetic
from hitachi_mrp.reproduction.hitachi.audit.claims import (
    CONTRASTS,
    answer_questions,
    judge_contrast,
    judge_special_labels,
)
from hitachi_mrp.reproduction.hitachi.audit.verdicts import Evidence, Finding
from hitachi_mrp.reproduction.hitachi.results import Results
from hitachi_mrp.reproduction.report.table import Table, format_score, span
from hitachi_mrp.settings import Strict


class Audit(Strict):
    corpus: str
    size: str
    claims: list[Finding]
    findings: list[Finding] = []  # on what the paper does not report
    arithmetic: list[Sum]

    def summary(self) -> Table:
        return _verdicts(
            f"Audit of the paper's claims on the {self.corpus} corpus, size {self.size}",
            self.claims,
            "A verdict holds for this corpus and these settings. It does not say what the paper's own runs "
            "show. Its other caveats are with its evidence.",
            "The first two claims are read from the paper's Table 3. Its text does not make them.",
            "A verdict needs converged runs, and an interval over both the test sentences and the seeds. "
            "There is no correction for the number of claims.",
        )

    def tables(self) -> list[Table]:
        ours = [_verdicts("What the paper does not report", self.findings)] if self.findings else []
        return [
            self.summary(),
            *ours,
            *map(_evidence, self.claims + self.findings),
            _arithmetic(self.arithmetic),
        ]

    def markdown(self) -> str:
        summary, *details = self.tables()
        return "\n".join([summary.markdown(), *(table.markdown(level=2) for table in details)])


def audit(results: Results) -> Audit:
    return Audit(
        corpus=results.corpus,
        size=results.size,
        claims=[*(judge_contrast(each, results) for each in CONTRASTS), judge_special_labels(results)],
        findings=answer_questions(results),
        arithmetic=arithmetic(),
    )


def _verdicts(title: str, findings: list[Finding], *notes: str) -> Table:
    rows = [[[each.statement, each.verdict, each.reason]] for each in findings]
    return Table(title, ["Claim", "Verdict", "Why"], rows, list(notes), text_columns=(0, 1, 2))


def _evidence(finding: Finding) -> Table:
    has_seeds = any(len(each.by_seed) > 1 for each in finding.evidence)

    def row(each: Evidence) -> list[str]:
        scores = format_score(each.published, "+"), format_score(each.ours, "+"), span(each.interval, "+")
        by_seed = " ".join(format_score(change, "+") for change in each.by_seed) or "-"
        return [each.name, *scores, *([by_seed] if has_seeds else [])]

    secondary = "Only the first row decides. Rows that name a split are not on the test set."
    return Table(
        title=f"{finding.statement}: {finding.verdict}",
        header=[finding.measure, "Published", "Ours", "95% interval", *(["By seed"] if has_seeds else [])],
        sections=[
            [*map(row, finding.evidence or [Evidence(name="not measured")])],
            [*map(row, finding.secondary)],
        ],
        notes=[
            f"In the paper: {finding.place}",
            f"Rule: {finding.rule} {secondary if finding.secondary else ''}".strip(),
            f"On the {finding.corpus} corpus: {finding.reason}",
            *(f"Caveat: {caveat}" for caveat in finding.caveats),
        ],
    )


def _arithmetic(sums: list[Sum]) -> Table:
    return Table(
        title="The arithmetic of the published tables",
        header=["Check", "Figures", "Discrepancies"],
        sections=[[[each.name, str(each.checked), str(len(each.discrepancies))] for each in sums]],
        notes=[
            "An average counts a missing framework as zero, and may be off by .0001 from rounding.",
            *(
                f"{each.name}, except that {'; '.join(each.discrepancies)}."
                for each in sums
                if each.discrepancies
            ),
            "A rank that is one place too low could come from a system that Table 1 does not list.",
        ],
    )
