"""Every framework trains and parses on a GPU as on the CPU, and ELMo and BERT give the same features."""

from dataclasses import replace

import numpy as np
import pytest

from hitachi_mrp.config.tasks import task_settings
from hitachi_mrp.encoder.bert import Bert
from hitachi_mrp.encoder.elmo import Elmo
from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.files import read_json
from hitachi_mrp.graphs.graph import FRAMEWORKS, Graph
from hitachi_mrp.nn.backend import chainer
from hitachi_mrp.settings import FeatureSources
from hitachi_mrp.training.checkpoint import load_network
from hitachi_mrp.training.ensemble import Ensemble
from hitachi_mrp.training.stopping import JOINT
from hitachi_mrp.training.trainer import Training, Updater
from tests.builders import sentence
from tests.networks import (
    NO_DROPOUT,
    NO_FEATURES,
    demo_corpus,
    network_for,
    tiny_network,
    tiny_pretrained,
    tiny_settings,
)
from tests.pretrained import write_tiny_bert, write_tiny_elmo

pytestmark = pytest.mark.gpu

on_host = chainer.backends.cuda.to_cpu
CORPUS = replace(demo_corpus(), train=demo_corpus().train[:4], stopping=demo_corpus().stopping[:2])


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HITACHI_MRP_CACHE", str(tmp_path / "cache"))


@pytest.mark.parametrize("task", task_settings())
def test_the_loss_and_its_gradients(task, gpu, tmp_path):
    pretrained = tiny_pretrained(tmp_path)
    here, there = tiny_network(task, pretrained), tiny_network(task, pretrained).to_device(gpu)
    instances, _ = here.instances(CORPUS.train)
    wanted, got = (Updater(network, instances, seed=0).learn(instances) for network in (here, there))
    assert got == pytest.approx(wanted, rel=1e-4)
    gradients = {name: parameter.grad for name, parameter in there.namedparams()}
    for name, parameter in here.namedparams():
        assert isinstance(gradients[name], gpu.xp.ndarray)
        np.testing.assert_allclose(
            on_host(gradients[name]), parameter.grad, rtol=1e-3, atol=1e-4, err_msg=name
        )


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_parsing(framework, gpu):
    sentences = [*(example.sentence for example in CORPUS.train), sentence("", id="empty")]
    dm = [*(example.graphs["dm"] for example in CORPUS.train), Graph("empty", "dm", "")]
    here, there = (network_for(framework, learning_rate=0.05) for _ in range(2))
    if framework == "amr":  # with random weights, its decoder stops after one node
        updater = Updater(here, here.instances(CORPUS.train)[0], seed=0)
        for _ in range(30):
            updater.update()
        there.copyparams(here)
    wanted, got = (
        Ensemble(framework, [network]).parse(sentences, {"dm": dm})
        for network in (here, there.to_device(gpu))
    )
    assert got == wanted and any(graph.edges for graph in wanted)


@pytest.mark.parametrize("task", task_settings())
def test_a_run_without_dropout_follows_the_cpus_curve(task, gpu, tmp_path):
    run, losses = Training(tiny_settings(task, **NO_DROPOUT, learning_rate=0.01, epochs=3), seed=0), {}
    for name, number in {"cpu": None, "gpu": 0}.items():
        run.run(CORPUS, NO_FEATURES, tmp_path / name, gpu=number)
        losses[name] = [entry["loss"] for entry in read_json(tmp_path / name / "training.json")["curve"]]
    assert losses["gpu"] == pytest.approx(losses["cpu"], rel=1e-3)


def test_a_run_with_dropout_resumes_and_its_model_loads_on_the_cpu(gpu, tmp_path):
    def interrupt(_):
        raise KeyboardInterrupt

    run, heard = Training(tiny_settings("multitask", learning_rate=0.01, epochs=4), seed=0), []
    run.run(CORPUS, NO_FEATURES, tmp_path / "unbroken", gpu=0)
    with pytest.raises(KeyboardInterrupt):
        run.run(CORPUS, NO_FEATURES, tmp_path / "broken", interrupt, gpu=0)
    run.run(CORPUS, NO_FEATURES, tmp_path / "broken", heard.append, gpu=0)
    assert heard == [0.5, 0.75, 1]
    # Not bit for bit: a GPU adds up an embedding's gradients in no fixed order.
    wanted, got = (read_json(tmp_path / name / "training.json")["curve"] for name in ("unbroken", "broken"))
    assert [entry["loss"] for entry in got] == pytest.approx([entry["loss"] for entry in wanted], rel=1e-4)
    assert load_network(tmp_path / "broken" / JOINT).xp is np


@pytest.mark.parametrize(
    "make",
    [
        lambda folder, device: Elmo(write_tiny_elmo(folder), device),
        lambda folder, device: Bert(str(write_tiny_bert(folder)), device),
    ],
    ids=["elmo", "bert"],
)
def test_pretrained_features(make, gpu, tmp_path):
    sentences = [["the", "owl", "sleeps", "."], ["cat"], ["dog"], ["a", "naïve", "baker"] * 20]
    here, there = make(tmp_path / "cpu", "@numpy"), make(tmp_path / "gpu", gpu.name)
    for got, wanted in zip(there.embed(sentences), here.embed(sentences), strict=True):
        np.testing.assert_allclose(got, wanted, atol=1e-3)
    assert there.network.device == gpu


def test_bert_in_float16_is_near_the_exact_one_and_cached_apart(gpu, tmp_path):
    folder, sentences = str(write_tiny_bert(tmp_path, width=64)), [["the", "owl", "sleeps", "."], ["cat"]]
    berts = Bert(folder), Bert(folder, gpu.name), Bert(folder, gpu.name, "mixed")
    exact, _, near = (np.concatenate(bert.embed(sentences)) for bert in berts)
    assert 1e-5 < np.linalg.norm(near - exact) / np.linalg.norm(exact) < 0.01
    assert len({bert.cache_key for bert in berts}) == 3


def test_a_wide_network_trains_in_tf32_with_nearly_the_same_gradient(gpu):
    def trained(precision):
        pretrained = Pretrained(FeatureSources(precision=precision))
        network = tiny_network("sdp", pretrained, encoder_size=384).to_device(gpu)
        instances, _ = network.instances(CORPUS.train)
        Updater(network, instances, seed=0).learn(instances)
        return network.training_arithmetic, on_host(network.encoder.lstm[0].W_hidden.grad)

    if int(gpu.device.compute_capability) < 80:
        pytest.skip("this GPU has no TF32")
    (lower, near), (higher, exact) = trained("mixed"), trained("float32")
    assert (lower, higher) == ("tf32", "float32")
    assert 1e-5 < np.linalg.norm(near - exact) / np.linalg.norm(exact) < 0.05
