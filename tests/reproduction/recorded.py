"""Small results folders, made without training."""

from dataclasses import replace

from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.files import write_json
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.graphs.mrp import write_mrp
from hitachi_mrp.reproduction.hitachi import published
from hitachi_mrp.reproduction.hitachi.ablations.results import Ablations, Effect, Result
from hitachi_mrp.reproduction.hitachi.results import Table3
from hitachi_mrp.reproduction.hitachi.scoring import score_as_published
from hitachi_mrp.reproduction.workflow import layout


def table_of(rows, corpus="demo", **more):
    averages = {name: sum(row.values()) / 5 for name, row in rows.items() if len(row) == 5}
    on_lpps = published.lpps() if corpus in ("sample", "open-mini", "open") else None
    empty = {"not_run": {}, "baseline": {}, "ceilings": {}, "notes": []}
    theirs = {"published": published.table3(), "published_on_lpps": on_lpps}
    more = {"search": "official"} | more
    return Table3(corpus=corpus, size="small", rows=rows, averages=averages, **empty, **theirs, **more)


def demo_gold(frameworks=FRAMEWORKS):
    return [example.graphs[name] for name in frameworks for example in demo_examples("test")]


def write_results(folder, variants=("sfl-ensemble",), frameworks=FRAMEWORKS, every=2, **more):
    """The predictions are the demo's gold graphs, and one in `every` has lost its edges."""
    gold = demo_gold(frameworks)
    system = [
        replace(graph, text=None, edges=graph.edges[: index % every * 99]) for index, graph in enumerate(gold)
    ]
    row = {name: score.all.f for name, score in score_as_published(gold, system).items()}
    for variant in variants:
        write_mrp(folder / layout.predictions(variant), system)
    write_json(folder / "table3.json", table_of(dict.fromkeys(variants, row), **more).model_dump())
    return system


def special_labels(low, high, corpus="open", scored_on="test"):
    """Ablations in which leaving them out changes PSD by `low` to `high`."""
    change = (low + high) / 2
    effect = Effect(baseline=0.8, ablated=0.8 + change, change=change, low=low, high=high, by_seed=[change])
    entry = {"name": "special-labels", "title": "No special labels", "framework": "psd"}
    result = Result(**entry, retrains=False, scored_on=scored_on, sentences=100, effects={"all": effect})
    return Ablations(corpus=corpus, size="small", seeds=1, results=[result], not_run=[], notes=[])
