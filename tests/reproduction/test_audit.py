"""The audit's rules, on sentences with made-up counts."""

from functools import cache
from pathlib import Path

import pytest

from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction.hitachi.audit.arithmetic import arithmetic
from hitachi_mrp.reproduction.hitachi.audit.document import audit
from hitachi_mrp.reproduction.likeness import Likeness
from hitachi_mrp.reproduction.results import Results
from hitachi_mrp.scoring.mrp import GraphScore, MrpScore
from hitachi_mrp.scoring.score import Counts
from hitachi_mrp.scoring.tuples import KINDS
from tests.reproduction.recorded import special_labels, table_of

# Sentences differ far more than variants do, so only a paired bootstrap can tell the variants apart.
BASE = [10, 90] * 50
CORRECT = {
    "sfl": [n + 5 for n in BASE],
    "sfl-ensemble": [n + 6 for n in BASE],
    "bert-sfl": BASE,
    "bert-mtl": [n + 1 for n in BASE],
    "bert-mtl-ft": [11, 89] * 49 + [11, 90],
}


class MadeUp(Results):
    def __init__(self, corpus="open", frameworks=FRAMEWORKS, sentences=100, **more):
        super().__init__(Path("nowhere"))
        self.frameworks, self.sentences = frameworks, sentences
        self.scores = cache(self.scores)
        rows = {v: {name: score.all.f for name, score in self.scores(v).items()} for v in CORRECT}
        self.table3 = table_of(rows, corpus, **more)

    def scores(self, variant):
        counts = enumerate(CORRECT[variant][: self.sentences])
        graphs = {
            str(i): GraphScore(dict.fromkeys(KINDS, Counts(100, 100, n)), True, False) for i, n in counts
        }
        return dict.fromkeys(self.frameworks, MrpScore(graphs))


def verdicts(results):
    return [claim.verdict for claim in audit(results).claims]


def test_a_verdict_follows_the_paired_interval_of_the_average():
    assert verdicts(MadeUp())[:4] == ["supported", "contradicted", "inconclusive", "untestable here"]
    against = audit(MadeUp()).claims[1]
    assert against.reason.startswith("BERT+SFL (NT) less BERT+MTL (NT) is -.0100")
    assert "BERT is not the paper's BERT-large." in against.caveats
    average = audit(MadeUp()).claims[0].evidence[0]
    assert (average.published, average.ours, *average.interval) == pytest.approx((0.0029, 0.01, 0.01, 0.01))


def test_the_bert_claim_needs_the_original_elmo():
    assert "ELMo" in audit(MadeUp()).claims[3].reason
    assert verdicts(MadeUp(likeness=Likeness(original_elmo=True)))[3] == "supported"


@pytest.mark.parametrize(
    "facts", [{"corpus": "sample"}, {"corpus": "demo"}, {"frameworks": ["dm"]}, {"sentences": 99}]
)
def test_no_verdict_comes_from_too_little(facts):
    assert verdicts(MadeUp(likeness=Likeness(original_elmo=True), **facts)) == ["untestable here"] * 5


@pytest.mark.parametrize(
    ("ablations", "verdict", "words"),
    [
        (special_labels(-0.04, -0.013), "supported", "ranks 5 to 7"),
        (special_labels(-0.04, -0.012), "inconclusive", "ranks 4 to 7"),
        (special_labels(-0.0001, 0.0001), "contradicted", "ranks 2."),
        (special_labels(-0.04, -0.02, corpus="sample"), "untestable here", "sample corpus"),
        (special_labels(-0.04, -0.02, scored_on="validation"), "untestable here", "on the test set"),
    ],
)
def test_the_special_labels_are_weighed_against_the_published_margins(ablations, verdict, words):
    results = Results(Path("nowhere"))
    results.ablations = ablations
    claim = audit(results).claims[4]
    assert (claim.verdict, claim.corpus) == (verdict, ablations.corpus)
    assert words in claim.reason


def test_ablations_of_another_size_give_the_tables_run_no_verdict():
    results = MadeUp()
    results.ablations = special_labels(-0.04, -0.013).model_copy(update={"size": "paper"})
    claim = audit(results).claims[4]
    assert (claim.verdict, claim.evidence) == ("untestable here", [])
    assert "another run, on the open corpus, size paper" in claim.reason


def test_secondary_evidence_and_caveats_come_from_the_run():
    results = MadeUp(own_tests={"sfl": {"wiki": {"ucca": 0.5}}, "sfl-ensemble": {"wiki": {"ucca": 0.25}}})
    results.sizes = {"graphs": {"train": {"psd": 73, "dm": 20_000}}}
    training = {"updates": 9, "best": {"dm": {"updates": 9}, "psd": {"updates": 3}}}
    cells = {f"parse.sfl.{name}": {"members": ["one"]} for name in ("dm", "psd")}
    results.provenance = {"jobs": {"train.one": training} | cells}
    claim = audit(results).claims[0]
    assert claim.verdict == "supported"
    assert [(each.name, each.ours) for each in claim.secondary] == [("wiki, UCCA", -0.25)]
    caveats = " ".join(claim.caveats)
    assert "SFL was cut short in DM:" in caveats
    assert "PSD has 73 training" in caveats and "DM has" not in caveats


def test_the_published_arithmetic():
    sums = arithmetic()
    assert all(each.checked for each in sums)
    mean, ranks, variants = (each.discrepancies for each in sums if each.discrepancies)
    assert mean == ["TUPA single is printed as .5770, not .5212"]
    assert ranks == [f"{n} is printed as {r + 1}, not {r}" for n, r in [("DM", 8), ("EDS", 6), ("UCCA", 5)]]
    assert len(variants) == 15
    assert all(int(each.split()[-3][:-1]) == int(each.split()[-1]) + 1 for each in variants)
