"""Two scores to read a table against: the baseline that does no parsing, and each framework's ceiling."""

from collections.abc import Sequence

from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.corpora.sentence import Example
from hitachi_mrp.frameworks.codec import Codec, Lexicons, UnusableGraphError
from hitachi_mrp.frameworks.sdp.baseline import tag_baseline
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.scoring.mrp import score_mrp
from hitachi_mrp.training.network import fit_codec

# EDS's regressions would otherwise be scored on the graphs that they were fitted to.
CROSS_VALIDATED = {"eds": 10}


def baseline(corpus: Corpus) -> list[Graph]:
    sentences = [example.sentence for example in corpus.test]
    return [graph for name in ("dm", "psd") for graph in tag_baseline(name, corpus.train, sentences)]


def ceiling(framework: str, examples: Sequence[Example], lexicons: Lexicons) -> float:
    """The MRP F1 of the round trip from gold graph to training targets and back."""
    examples = [example for example in examples if framework in example.graphs]
    folds = CROSS_VALIDATED.get(framework, 1)
    graphs = []
    for fold in range(folds):
        others = [example for index, example in enumerate(examples) if index % folds != fold]
        graphs += round_trips(fit_codec(framework, others or examples, lexicons), examples[fold::folds])
    return score_mrp([example.graphs[framework] for example in examples], graphs)[framework].all.f


def round_trips(codec: Codec, examples: Sequence[Example]) -> list[Graph]:
    """An unusable graph is left out, so it scores as an empty one."""
    graphs = []
    for example in examples:
        try:
            graphs.append(codec.round_trip(example))
        except UnusableGraphError:
            continue
    return graphs
