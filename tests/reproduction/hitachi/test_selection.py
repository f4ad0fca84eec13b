from hitachi_mrp.config.overlay import Overlay
from hitachi_mrp.config.recipe import Recipe, presets
from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.plan import Plan
from hitachi_mrp.reproduction.hitachi.selection import Selector
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.jobs import Allocation
from hitachi_mrp.training.checkpoint import load_frozen
from hitachi_mrp.training.ensemble import Ensemble


def test_an_ensemble_is_chosen_by_the_graphs_that_it_parses(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    quick = Overlay(bert=None, all={"epochs": 2, "min_updates": 0})
    plan = Plan(Experiment("demo", "small", Recipe.resolve([*presets("small", "demo"), quick])))
    names = ["sfl.ucca.1", "sfl.ucca.2"]
    for job in plan.needed_for(f"train.{name}" for name in names):
        plan.jobs[job].step.run(lambda _: None, Allocation())
    examples, pretrained = demo_examples("tuning"), Pretrained(plan.sources(bert=False))

    # Any score improves on these, so the second network joins.
    selector = Selector("ucca", examples, pretrained, "@numpy")
    selection, outcome = selector.best_together(dict(zip(names, [-1, -2], strict=True)))
    networks = [load_frozen(layout.training(name) / "ucca", pretrained, "@numpy") for name in names]
    assert (selection.members, selection.validation_f1) == (names, outcome.score.all.f)
    assert outcome.graphs == Ensemble("ucca", networks).parse([example.sentence for example in examples])
