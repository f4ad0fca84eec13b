"""What is timed. Each function runs in a process of its own, and gives speeds in sentences a second."""

import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from statistics import median
from typing import Any

import numpy as np

import hitachi_mrp
from hitachi_mrp.benchmark.stock import Padded, StockDm
from hitachi_mrp.benchmark.workload import Workload
from hitachi_mrp.encoder.bert import Bert
from hitachi_mrp.encoder.pretrained import surfaces
from hitachi_mrp.frameworks.arcs import ArcScores
from hitachi_mrp.graphs.graph import FRAMEWORKS, Graph
from hitachi_mrp.nn.backend import Variable, chainer
from hitachi_mrp.nn.device import select_device
from hitachi_mrp.nn.packing import Packing
from hitachi_mrp.reproduction.workflow.machine import hardware, peak_megabytes
from hitachi_mrp.settings import Precision
from hitachi_mrp.text.sentence import Example
from hitachi_mrp.training.ensemble import Ensemble
from hitachi_mrp.training.network import Network
from hitachi_mrp.training.trainer import Updater

Contender = tuple[Callable[[Any], object], Sequence[Any]]
"""A function, and the batches to call it on."""

_TRIAL_SENTENCES = 2


def dm_beside_peers(workload: Workload) -> dict[str, float]:
    """Time DM. Our parser goes from sentences to graphs, and the peers only from arrays to arrays."""
    from hitachi_mrp.benchmark.peers import SuParDm

    warnings.filterwarnings("ignore", module="supar")
    network, frozen, plain = (_network(workload, "dm", each) for each in ("mixed", "mixed", "float32"))
    stock = StockDm(network).to_device(network.device)
    supar, supar_bfloat16 = (SuParDm(network, workload.torch_device, half) for half in (False, True))
    trial = Padded.of(network.instances(workload.shuffled_batches[0][:_TRIAL_SENTENCES])[0], network)
    speeds, hopeless = {}, set()
    for task, pair in {
        "train": (supar.learn, supar_bfloat16.learn),
        "parse": (supar.parse, supar_bfloat16.parse),
    }.items():
        speeds[f"supar_{task}_bfloat16_trial"] = gain = _bfloat16_gain(*pair, trial, workload)
        hopeless |= {f"supar_{task}_bfloat16_by_length"} if _is_hopeless(gain, workload) else set()
    for suffix, batches in (("", workload.shuffled_batches), ("_by_length", workload.batches_by_length)):
        instances = [network.instances(batch)[0] for batch in batches]
        padded = [Padded.of(batch, network) for batch in instances]
        contenders: dict[str, Contender] = {
            f"train{suffix}": (Updater(network, instances[0], seed=0).learn, instances),
            f"stock_train{suffix}": (stock.learn, padded),
            f"supar_train{suffix}": (supar.learn, padded),
            f"parse{suffix}": (graph_parser(frozen, "dm", batches), batches),
            f"supar_parse{suffix}": (supar.parse, padded),
        }
        if suffix:
            contenders |= {
                "parse_float32_by_length": (graph_parser(plain, "dm", batches), batches),
                "supar_train_bfloat16_by_length": (supar_bfloat16.learn, padded),
                "supar_parse_bfloat16_by_length": (supar_bfloat16.parse, padded),
            }
        timed = {name: each for name, each in contenders.items() if name not in hopeless}
        speeds |= _speeds(timed, sum(map(len, batches)), workload)
    return speeds


def beside_transformers(workload: Workload, with_text: bool = True) -> dict[str, float]:
    """Time BERT, and a trained model from raw text to all five graphs, on the same sentences."""
    from hitachi_mrp.benchmark.peers import TransformersBert

    device, examples = select_device(workload.gpu), workload.corpus.train
    words = [surfaces(example.sentence) for example in examples]
    peer, peer_bfloat16 = (
        TransformersBert(workload.bert, workload.torch_device, half).embed for half in (False, True)
    )
    gain = _bfloat16_gain(peer, peer_bfloat16, words[:_TRIAL_SENTENCES], workload)
    contenders: dict[str, Contender] = {
        "bert": (Bert(workload.bert, device, "mixed").embed, [words]),
        "bert_float32": (Bert(workload.bert, device).embed, [words]),
        "torch_bert": (peer, [words]),
    }
    if not _is_hopeless(gain, workload):
        contenders["torch_bert_bfloat16"] = peer_bfloat16, [words]
    if with_text:
        contenders["text"] = _text_parser(workload), [[each.sentence.text for each in examples]]
    return {"torch_bert_bfloat16_trial": gain} | _speeds(contenders, len(words), workload)


def framework_alone(workload: Workload, name: str) -> dict[str, float]:
    """Time a framework. It parses untrained, so the UCCA and AMR decoders often reach their limits."""
    network, batches = _network(workload, name), workload.shuffled_batches
    parse = graph_parser(network, name, batches)
    speeds = _speeds({"parse": (parse, batches)}, sum(map(len, batches)), workload)
    del parse, network  # it is frozen
    network = _network(workload, name)
    instances = [network.instances(batch)[0] for batch in batches]
    learn = Updater(network, instances[0], seed=0).learn
    speeds |= _speeds({"train": (learn, instances)}, sum(map(len, instances)), workload)
    return speeds | {"parameters": network.count_params(), "peak_megabytes": peak_megabytes()}


def graph_parser(
    network: Network, framework: str, batches: Sequence[Sequence[Example]]
) -> Callable[[Sequence[Example]], list[Graph]]:
    """Return a function that parses a batch with an untrained network.

    Untrained, DM and PSD would adopt no edge, and so score no label and build no node. So their edges are
    scored, and the gold ones then take the place of the result.
    """
    network.freeze()
    ensemble, head = Ensemble(framework, [network]), network.heads[framework]
    gold: dict[str, np.ndarray] = {}
    waiting: list[np.ndarray] = []

    def gold_edges(states: Variable, packing: Packing) -> list[np.ndarray]:
        return [waiting.pop(0) for _ in type(head.edges).probabilities(head.edges, states, packing)]

    if network.settings.task == "sdp":
        head.edges.probabilities = gold_edges
        examples = (example for batch in batches for example in batch)
        gold = {e.sentence.id: ArcScores.certain(head.codec.encode(e).arcs, 0).edges for e in examples}

    def parse(batch: Sequence[Example]) -> list[Graph]:
        waiting.extend(gold[example.sentence.id] for example in batch if gold)
        return ensemble.parse([e.sentence for e in batch], {"dm": [e.graphs["dm"] for e in batch]})

    return parse


def _text_parser(workload: Workload) -> Callable[[Sequence[str]], None]:
    parser = hitachi_mrp.load(workload.model, FRAMEWORKS, workload.gpu)

    def parse(texts: Sequence[str]) -> None:
        for result in parser.parse_many(texts):
            if result.problems:  # a failure must not pass for speed
                raise RuntimeError(result.problems[0])

    return parse


def _network(workload: Workload, framework: str, precision: Precision = "mixed") -> Network:
    device = select_device(workload.gpu)
    return workload.network(framework, precision).to_device(device)


def _bfloat16_gain(plain: Callable, half: Callable, batch: object, workload: Workload) -> float:
    """A peer's speed in bfloat16 over that in float32, on a small batch."""
    seconds = median_seconds({"plain": (plain, [batch]), "half": (half, [batch])}, 1, _waiter(workload))
    return seconds["plain"] / seconds["half"]


def _is_hopeless(gain: float, workload: Workload) -> bool:
    """Whether bfloat16 is only emulated, and far slower. Timing it in full could then take hours."""
    return workload.gpu is None and not hardware()["bfloat16"] and gain < 0.5


def _speeds(contenders: Mapping[str, Contender], sentences: int, workload: Workload) -> dict[str, float]:
    medians = median_seconds(contenders, workload.rounds, _waiter(workload))
    return {name: sentences / seconds for name, seconds in medians.items()}


def _waiter(workload: Workload) -> Callable[[], None]:
    return (lambda: None) if workload.gpu is None else chainer.backends.cuda.Device(workload.gpu).synchronize


def median_seconds(
    contenders: Mapping[str, Contender], rounds: int, wait: Callable[[], None]
) -> dict[str, float]:
    """The median time of a pass over each contender's batches. `wait` returns when the device is idle.

    The contenders take turns, so that a slow spell of the machine falls on them all.
    """
    for work, batches in contenders.values():
        work(batches[0])  # the first call allocates, and on a GPU compiles
    seconds: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, (work, batches) in contenders.items():
            wait()
            started = time.perf_counter()
            for batch in batches:
                work(batch)
            wait()
            seconds[name].append(time.perf_counter() - started)
    return {name: median(times) for name, times in seconds.items()}
