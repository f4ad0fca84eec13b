"""The audit, as `audit.json` holds it and as tables."""

from hitachi_mrp.reproduction.hitachi.audit.arithmetic import Sum, arithmetic
from hitachi_mrp.reproduction.hitachi.audit.contrasts import CONTRASTS, judge
from hitachi_mrp.reproduction.hitachi.audit.findings import Evidence, Finding
from hitachi_mrp.reproduction.hitachi.audit.special_labels import judge_special_labels
from hitachi_mrp.reproduction.rendering import Table, format_score, span
from hitachi_mrp.reproduction.results import Results
from hitachi_mrp.scoring.significance import RESAMPLES
from hitachi_mrp.settings import Strict


class Audit(Strict):
    corpus: str
    size: str
    claims: list[Finding]
    arithmetic: list[Sum]

    def summary(self) -> Table:
        return Table(
            title=f"Audit of the paper's claims on the {self.corpus} corpus, size {self.size}",
            header=["Claim", "Verdict", "Why"],
            sections=[[[claim.statement, claim.verdict, claim.reason]] for claim in self.claims],
            notes=[
                "A verdict holds for this corpus and these settings. It does not say what the paper's own "
                "runs show.",
                "The first two claims are read from the paper's Table 3. Its text does not make them.",
                f"Intervals are from {RESAMPLES:,} paired resamples of the test sentences, with no "
                "correction for the number of claims. Each variant is one seed, so they leave out the "
                "luck of training. A verdict's other caveats are with its evidence.",
            ],
            text_columns=(0, 1, 2),
        )

    def grids(self) -> list[Table]:
        return [self.summary(), *map(_claim, self.claims), _arithmetic(self.arithmetic)]

    def markdown(self) -> str:
        summary, *details = self.grids()
        return "\n".join([summary.markdown(), *(grid.markdown(level=2) for grid in details)])


def audit(results: Results) -> Audit:
    claims = [*(judge(contrast, results) for contrast in CONTRASTS), judge_special_labels(results)]
    return Audit(corpus=results.corpus, size=results.size, claims=claims, arithmetic=arithmetic())


def _claim(finding: Finding) -> Table:
    def row(each: Evidence) -> list[str]:
        return [
            each.name,
            format_score(each.published, "+"),
            format_score(each.ours, "+"),
            span(each.interval, "+"),
        ]

    secondary = "Only the first row decides. Rows that name a split are not on the test set."
    return Table(
        title=f"{finding.statement}: {finding.verdict}",
        header=[finding.measure, "Published", "Ours", "95% interval"],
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
