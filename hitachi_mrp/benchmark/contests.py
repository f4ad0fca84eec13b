"""What is timed. Each function runs in a process of its own, and gives speeds in sentences a second."""

import warnings
from collections.abc import Callable, Mapping

from hitachi_mrp.benchmark.padded import Padded
from hitachi_mrp.benchmark.stock import StockDm
from hitachi_mrp.benchmark.timing import Contender, median_seconds
from hitachi_mrp.benchmark.workload import Workload
from hitachi_mrp.corpora.sentence import Example
from hitachi_mrp.encoder.bert import Bert
from hitachi_mrp.encoder.pretrained import surfaces
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.nn.backend import chainer
from hitachi_mrp.nn.device import select_device
from hitachi_mrp.reproduction.machine import peak_megabytes
from hitachi_mrp.reproduction.references import round_trips
from hitachi_mrp.training.ensemble import Ensemble
from hitachi_mrp.training.network import Network
from hitachi_mrp.training.updater import Updater


def dm_beside_peers(workload: Workload) -> dict[str, float]:
    """Ours starts from sentences and ends with graphs. The others are handed arrays, and give arrays."""
    from hitachi_mrp.benchmark.peers import SuParDm

    warnings.filterwarnings("ignore", module="supar")
    network = _network(workload, "dm")
    stock, supar = StockDm(network).to_device(network.device), SuParDm(network, workload.torch_device)
    speeds: dict[str, float] = {}
    for suffix, batches in (("", workload.shuffled_batches), ("_by_length", workload.batches_by_length)):
        instances = [network.instances(batch)[0] for batch in batches]
        padded = [Padded.of(batch, network) for batch in instances]
        contenders: dict[str, Contender] = {
            f"train{suffix}": (Updater(network, instances[0], seed=0).learn, instances),
            f"stock_train{suffix}": (stock.learn, padded),
            f"supar_train{suffix}": (supar.learn, padded),
            f"parse{suffix}": (_parser(network, "dm"), batches),
            f"supar_parse{suffix}": (supar.parse, padded),
        }
        speeds |= _speeds(contenders, sum(map(len, batches)), workload)
    return speeds


def bert_beside_transformers(workload: Workload) -> dict[str, float]:
    from hitachi_mrp.benchmark.peers import TransformersBert

    sentences = [surfaces(example.sentence) for example in workload.corpus.train]
    contenders: dict[str, Contender] = {
        "bert": (Bert(workload.bert, select_device(workload.gpu)).embed, [sentences]),
        "torch_bert": (TransformersBert(workload.bert, workload.torch_device).embed, [sentences]),
    }
    return _speeds(contenders, len(sentences), workload)


def framework_alone(workload: Workload, name: str) -> dict[str, float]:
    """It parses untrained, so the UCCA and AMR decoders often run on to their limits."""
    network, batches = _network(workload, name), workload.shuffled_batches
    speeds = _speeds({"parse": (_parser(network, name), batches)}, sum(map(len, batches)), workload)
    instances = [network.instances(batch)[0] for batch in batches]
    learn = Updater(network, instances[0], seed=0).learn
    speeds |= _speeds({"train": (learn, instances)}, sum(map(len, instances)), workload)
    return speeds | {"parameters": network.count_params(), "peak_megabytes": peak_megabytes()}


def _network(workload: Workload, framework: str) -> Network:
    device = select_device(workload.gpu)
    return workload.network(framework).to_device(device)


def _parser(network: Network, framework: str) -> Callable[[list[Example]], list[Graph]]:
    ensemble = Ensemble(framework, [network])

    def parse(batch: list[Example]) -> list[Graph]:
        graphs = ensemble.parse([e.sentence for e in batch], {"dm": [e.graphs["dm"] for e in batch]})
        if network.settings.task == "sdp":
            # Untrained, it finds no edges and so builds no nodes. Building the gold graphs stands in.
            return round_trips(network.heads[framework].codec, batch)
        return graphs

    return parse


def _speeds(contenders: Mapping[str, Contender], sentences: int, workload: Workload) -> dict[str, float]:
    def wait() -> None:
        if workload.gpu is not None:
            chainer.backends.cuda.Device(workload.gpu).synchronize()

    return {
        name: sentences / seconds
        for name, seconds in median_seconds(contenders, workload.rounds, wait).items()
    }
