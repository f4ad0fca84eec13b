"""The contenders do the work that they are timed on. Nothing here looks at a clock."""

import numpy as np
import pytest

from hitachi_mrp.benchmark import contests
from hitachi_mrp.benchmark.contests import graph_parser
from hitachi_mrp.benchmark.run import compared, result_tables
from hitachi_mrp.benchmark.stock import FIELDS, Padded, StockDm
from hitachi_mrp.benchmark.workload import DM_LABELS, Workload
from hitachi_mrp.config.overlay import Overlay
from hitachi_mrp.config.recipe import Recipe
from hitachi_mrp.files import PACKAGE, read_json
from hitachi_mrp.nn.layers import predicting
from hitachi_mrp.training.multitask import objective
from tests.networks import NO_DROPOUT, SIZES, demo_corpus, randomised
from tests.pretrained import write_tiny_glove


@pytest.fixture
def workload(tmp_path, monkeypatch):
    monkeypatch.setenv("HITACHI_MRP_CACHE", str(tmp_path))
    glove = write_tiny_glove(tmp_path / "glove.txt", ["the", "owl"])
    recipe = Recipe.resolve([Overlay(glove=str(glove), all=SIZES | NO_DROPOUT)])
    return Workload(demo_corpus(), recipe, batch_size=10, rounds=1)


def test_batches_are_full_and_go_from_short_to_long(workload):
    lengths = [[len(example.sentence.tokens) for example in batch] for batch in workload.batches_by_length]
    assert [len(batch) for batch in lengths] == [10, 10, 10]
    assert len({example.sentence.id for example in workload.shuffled_batches[0]}) == 10
    assert max(lengths[0]) <= min(lengths[1]) <= max(lengths[1]) <= min(lengths[2])
    assert len(workload.network("dm")["dm"].codec.edge_labels) == DM_LABELS


def test_the_stock_network_computes_the_same_loss_from_the_same_weights(workload):
    network = randomised(workload.network("dm"))
    instances, _ = network.instances(demo_corpus().train[:5])
    stock, head, features = StockDm(network), network["dm"], network.encoder.features
    for embedding, field in zip(stock.embeddings, FIELDS, strict=True):
        embedding.W.array = features[field].W.array
    twins = {
        "glove": features.glove.linear,
        "edge_source": head.edges.source.linear,
        "edge_target": head.edges.target.linear,
        "edge_form": head.edges.biaffine.affine,
        "label_source": head.labels.source.linear,
        "label_target": head.labels.target.linear,
        "type_mlp": head.type_mlp.linear,
        "type_output": head.type_output,
        "argument_mlp": head.argument_mlp.linear,
        "argument_output": head.argument_output,
    }
    for name, twin in twins.items():
        stock[name].copyparams(twin)
    stock.label_form.W.array = head.labels.biaffine.U.array.T.copy()
    stock.label_form.b.array = head.labels.biaffine.W.array.ravel()
    for depth, layer in enumerate(network.encoder.lstm):
        for direction in range(2):
            link = vars(stock.lstm[2 * depth + direction])
            for gate, block in enumerate([0, 1, 3, 2]):  # Chainer has the candidate before the output gate
                link[f"w{gate}"].array = np.split(layer.W_input.array[direction].T, 4)[block].copy()
                link[f"w{gate + 4}"].array = np.split(layer.W_hidden.array[direction].T, 4)[block].copy()
                link[f"b{gate}"].array = np.split(layer.b.array[direction, 0], 4)[block].copy()

    with predicting():
        fused = objective(network.settings, network(instances), [each.sentence for each in instances]).item()
        assert stock(Padded.of(instances, network)).item() == pytest.approx(fused, rel=1e-4)


def test_the_untrained_parser_labels_and_builds_the_gold_edges(workload):
    [batch] = workload.shuffled_batches
    graphs = graph_parser(workload.network("dm"), "dm", [batch])(batch)
    assert [len(graph.edges) for graph in graphs] == [len(each.graphs["dm"].edges) for each in batch]
    assert all(edge.label for graph in graphs for edge in graph.edges)


@pytest.mark.parametrize(
    ("bfloat16", "ratio"), [({}, 3), ({"torch_bert_bfloat16": 5}, 3), ({"torch_bert_bfloat16": 20}, 1.5)]
)
def test_we_are_held_against_the_peers_faster_precision(bfloat16, ratio):
    result = compared({"bert": 30, "torch_bert": 10, "torch_bert_bfloat16_trial": 0.4} | bfloat16)
    assert (result["bert_vs_best"], result["bert_vs_torch"]) == (ratio, 3)
    assert result["gain_in_trial"] == {"torch_bert_bfloat16": 0.4}


def test_a_timing_of_text_alone_makes_one_table():
    whole = read_json(PACKAGE.parent / "results" / "benchmark-intel.json")
    result = {key: value for key, value in whole.items() if not key.startswith(("train_", "parse_"))}
    result["frameworks"] = {}
    [table] = result_tables(result)
    ratios = [f"{result[name]:.2f}" for name in ("bert_vs_best", "text_vs_best")]
    assert [row[-1] for row in table.sections[0]] == ratios


def test_contenders_take_turns_and_the_median_counts(monkeypatch):
    now, calls = [0.0], []
    monkeypatch.setattr(contests.time, "perf_counter", lambda: now[0])

    def contender(name, durations):
        def work(batch):
            calls.append(name)
            now[0] += durations.pop(0)

        return work, ["batch"]

    contenders = {"a": contender("a", [99, 1, 50, 3]), "b": contender("b", [99, 4, 4, 6])}
    assert contests.median_seconds(contenders, 3, wait=lambda: None) == {"a": 3, "b": 4}
    assert calls == ["a", "b"] * 4


@pytest.mark.oracle
def test_the_whole_benchmark_runs_at_a_tiny_size(workload, tmp_path, monkeypatch):
    from dataclasses import replace

    from hitachi_mrp.benchmark.run import run_benchmark
    from tests.models import tiny_model
    from tests.pretrained import write_tiny_bert

    monkeypatch.delenv("HITACHI_MRP_CACHE")  # the tagger is there
    monkeypatch.setenv("MKL_NUM_THREADS", "1")  # so that it is restored
    bert, model = str(write_tiny_bert(tmp_path / "bert")), tiny_model(tmp_path / "model")
    result = run_benchmark(replace(workload, bert=bert, model=model), 1, print)
    speeds = result["sentences_per_second"]
    assert result["train_vs_stock"] == speeds["train"] / speeds["stock_train"]
    assert result["parse_vs_supar_by_length"] == speeds["parse_by_length"] / speeds["supar_parse_by_length"]
    assert result["train_vs_supar"] == speeds["train"] / speeds["supar_train"]
    assert result["parse_vs_supar"] == speeds["parse"] / speeds["supar_parse"]
    assert result["bert_vs_torch"] == speeds["bert"] / speeds["torch_bert"]
    assert result["text_vs_best"] == speeds["text"] / max(
        speeds["torch_bert"], speeds.get("torch_bert_bfloat16", 0)
    )
    assert len(result["gain_in_trial"]) == 3 and result["hardware"]["blas"]
    assert [row[0] for row in result_tables(result)[2].sections[0]] == ["DM", "PSD", "EDS", "UCCA", "AMR"]
