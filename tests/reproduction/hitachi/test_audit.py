"""The audit's rules, on sentences with made-up counts."""

from functools import cache
from pathlib import Path

import pytest

from hitachi_mrp.corpora.downloads import fetch, source
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.reproduction.hitachi.ablations.declaration import BUILT_IN, read_ablations
from hitachi_mrp.reproduction.hitachi.ablations.results import Ablations, Effect, Result
from hitachi_mrp.reproduction.hitachi.audit.arithmetic import arithmetic
from hitachi_mrp.reproduction.hitachi.audit.claims import CONTRASTS, QUESTIONS, SPECIAL_LABELS
from hitachi_mrp.reproduction.hitachi.audit.document import audit
from hitachi_mrp.reproduction.hitachi.audit.verdicts import verdict_against
from hitachi_mrp.reproduction.hitachi.comparability import RunComparability
from hitachi_mrp.reproduction.hitachi.convergence import unconverged
from hitachi_mrp.reproduction.hitachi.results import Results
from hitachi_mrp.scoring.mrp import GraphScore, MrpScore, score_mrp
from hitachi_mrp.scoring.score import Counts
from hitachi_mrp.scoring.significance import Interval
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


def ablated(name, low, high, frameworks=FRAMEWORKS, corpus="open-ablations", seeds=3, **more):
    """A folder with one ablation, which changes every score by `low` to `high`."""
    change = (low + high) / 2
    effect = Effect(
        baseline=0.8, ablated=0.8 + change, change=change, low=low, high=high, by_seed=[change] * seeds
    )
    facts = {"retrains": True, "scored_on": "test", "sentences": 100, "unconverged": {}} | more
    rows = [
        Result(name=name, title=name, framework=each, effects={"all": effect}, **facts) for each in frameworks
    ]
    averages = {name: effect} if len(rows) == len(FRAMEWORKS) else {}
    results = Results(Path("nowhere"))
    results.ablations = Ablations(
        corpus=corpus, size="small", seeds=seeds, results=rows, averages=averages, not_run=[], notes=[]
    )
    return results


def test_one_run_of_each_variant_gives_a_difference_but_no_verdict():
    assert verdicts(MadeUp())[:4] == ["inconclusive"] * 3 + ["untestable here"]
    ensembling, alone = audit(MadeUp()).claims[:2]
    assert "BERT+SFL (NT) minus BERT+MTL (NT) is -.0100" in alone.reason
    assert alone.reason.endswith("A verdict needs seed variance, from the ablation multi-task.")
    assert "BERT is not the paper's BERT-large." in alone.caveats
    average = ensembling.evidence[0]
    assert (average.published, average.ours, *average.interval) == pytest.approx((0.0029, 0.01, 0.01, 0.01))


@pytest.mark.parametrize(
    ("name", "index", "interval", "verdict"),
    [
        ("multi-task", 1, (-0.03, -0.01), "supported"),
        ("multi-task", 1, (0.01, 0.03), "contradicted"),
        ("multi-task-fine-tuned", 2, (0.01, 0.03), "supported"),
        ("multi-task-fine-tuned", 2, (-0.03, -0.01), "contradicted"),
        ("multi-task-fine-tuned", 2, (-0.01, 0.03), "inconclusive"),
    ],
)
def test_converged_seeds_give_a_verdict(name, index, interval, verdict):
    claim = audit(ablated(name, *interval)).claims[index]
    assert claim.verdict == verdict
    assert "over 3 seeds" in claim.reason
    assert claim.evidence[0].published == {1: 0.0306, 2: 0.0057}[index]


@pytest.mark.parametrize(
    ("lack", "words"),
    [
        ({"seeds": 1}, "more than one seed"),
        ({"unconverged": {"bert-mtl": "kept its last epoch"}}, "converged runs (1 of its"),
        ({"unconverged": None}, "known to have converged"),
    ],
)
def test_a_clear_difference_is_inconclusive_without_them(lack, words):
    claim = audit(ablated("multi-task", -0.03, -0.01, **lack)).claims[1]
    assert (claim.verdict, words in claim.reason) == ("inconclusive", True)


def test_what_the_paper_does_not_report_is_judged_by_the_same_rule():
    found = audit(ablated("joint-training", 0.01, 0.03, ["dm", "psd"])).findings
    assert [(each.statement, each.verdict) for each in found] == [
        ("Joint training with PSD hurts DM", "supported"),
        ("Joint training with DM helps PSD", "contradicted"),
    ]
    assert found[0].reason.startswith("DM scores .8000, and .8200 in the ablation")


def test_every_ablation_that_the_audit_names_is_declared():
    declared = read_ablations(BUILT_IN)
    assert all(each.framework in declared[each.ablation].applies_to for each in QUESTIONS)
    for contrast in (each for each in CONTRASTS if each.ablation):
        baseline, changed = declared[contrast.ablation].arms
        assert baseline.row == "bert-sfl"
        assert {baseline.row, changed.row} == {contrast.better, contrast.worse}


def test_the_bert_claim_needs_the_original_elmo():
    assert "ELMo" in audit(MadeUp()).claims[3].reason
    assert verdicts(MadeUp(comparability=RunComparability(original_elmo=True)))[3] == "inconclusive"


@pytest.mark.parametrize(
    "facts", [{"corpus": "sample"}, {"corpus": "demo"}, {"frameworks": ["dm"]}, {"sentences": 99}]
)
def test_no_verdict_comes_from_too_little(facts):
    assert (
        verdicts(MadeUp(comparability=RunComparability(original_elmo=True), **facts))
        == ["untestable here"] * 5
    )


@pytest.mark.parametrize(
    ("interval", "facts", "verdict", "words"),
    [
        ((-0.04, -0.013), {"corpus": "mrp2019"}, "supported", "+.0265"),
        ((-0.04, -0.012), {"corpus": "mrp2019"}, "inconclusive", "a narrower interval"),
        ((-0.0001, 0.0001), {"corpus": "mrp2019"}, "contradicted", "+.0000"),
        ((-0.04, -0.03), {}, "inconclusive", "WSJ text they would be worth +.0107, against the .0123"),
        ((-0.04, -0.02), {"corpus": "sample"}, "untestable here", "sample corpus"),
        ((-0.04, -0.02), {"scored_on": "validation"}, "untestable here", "on the test set"),
    ],
)
def test_the_special_labels_are_weighed_against_the_published_margins(interval, facts, verdict, words):
    claim = audit(ablated("special-labels", *interval, ["psd"], retrains=False, **facts)).claims[4]
    assert claim.verdict == verdict
    assert words in claim.reason


@pytest.mark.parametrize("name", SPECIAL_LABELS)
def test_their_shares_are_those_of_the_gold_graphs(shared, name):
    gold = [graph for graph in read_mrp(fetch(source(name))) if graph.framework == "psd"]
    labels = sum(node.label.startswith("#") for graph in gold for node in graph.nodes)
    assert (labels, score_mrp(gold, gold)["psd"].all.gold) == SPECIAL_LABELS[name]


@pytest.mark.parametrize(
    ("best", "last", "start", "reason"),
    [
        (8, 8, None, "kept its last epoch"),
        (1, 1, None, "kept its last epoch"),
        (1, 8, None, "kept its first epoch"),
        (6, 8, None, "ended under 3 epochs after its best"),
        (5, 8, None, None),
        (1, 8, "work/trainings/settled/joint", None),
    ],
)
def test_a_training_has_converged_if_it_went_on_after_its_best_epoch(best, last, start, reason):
    job = {"updates": 7 * last, "best": {"dm": {"epoch": best, "updates": 7 * best}}, "start_from": start}
    assert unconverged({"train.run": job}, "run", "dm") == ({"run": reason} if reason else {})


def test_fine_tuning_has_not_converged_if_its_start_had_not():
    jobs = {
        "train.tuned": {
            "updates": 9,
            "best": {"dm": {"epoch": 2, "updates": 2}},
            "start_from": "a/start/joint",
        },
        "train.start": {"updates": 9, "best": {"joint": {"epoch": 9, "updates": 9}}},
    }
    assert unconverged(jobs, "tuned", "dm") == {"start": "kept its last epoch"}


@pytest.mark.parametrize(
    ("published", "column", "verdict"),
    [(0.79, "dm", "above"), (0.8, "dm", "reproduced"), (0.91, "dm", "below"), (None, "dm", "not testable")]
    + [(0.85, column, "not testable") for column in ("psd", "amr", "average")],
)
def test_a_score_is_reproduced_if_its_interval_holds_the_published_one(published, column, verdict):
    table = table_of({}, "open", derived_psd=True)
    assert verdict_against(published, Interval(0.8, 0.9), table, column) == verdict


def test_ablations_of_another_size_give_the_tables_run_no_verdict():
    results = MadeUp()
    results.ablations = special_labels(-0.04, -0.013).model_copy(update={"size": "paper"})
    claim = audit(results).claims[4]
    assert (claim.verdict, claim.evidence) == ("untestable here", [])
    assert "another run, on the open corpus, size paper" in claim.reason


def test_secondary_evidence_and_caveats_come_from_the_run():
    results = MadeUp(own_tests={"sfl": {"wiki": {"ucca": 0.5}}, "sfl-ensemble": {"wiki": {"ucca": 0.25}}})
    results.sizes = {"graphs": {"train": {"psd": 73, "dm": 20_000}}}
    training = {"updates": 18, "best": {"dm": {"epoch": 6, "updates": 18}, "psd": {"epoch": 2, "updates": 6}}}
    cells = {f"parse.sfl.{name}": {"members": ["one"]} for name in ("dm", "psd")}
    results.provenance = {"jobs": {"train.one": training} | cells}
    claim = audit(results).claims[0]
    assert claim.reason.endswith("and converged runs of SFL.")
    assert [(each.name, each.ours) for each in claim.secondary] == [("wiki, UCCA", -0.25)]
    caveats = " ".join(claim.caveats)
    assert "PSD has 73 training" in caveats and "DM has" not in caveats


def test_the_published_arithmetic():
    sums = arithmetic()
    assert all(each.checked for each in sums)
    mean, ranks, variants = (each.discrepancies for each in sums if each.discrepancies)
    assert mean == ["TUPA single is printed as .5770, not .5212"]
    assert ranks == [f"{n} is printed as {r + 1}, not {r}" for n, r in [("DM", 8), ("EDS", 6), ("UCCA", 5)]]
    assert len(variants) == 15
    assert all(int(each.split()[-3][:-1]) == int(each.split()[-1]) + 1 for each in variants)
