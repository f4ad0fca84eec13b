"""Two scores to read a table against: the baseline that does no parsing, and each framework's ceiling."""

from collections.abc import Sequence
from typing import Literal

from hitachi_mrp.corpora.store import Contents, CorpusStore
from hitachi_mrp.files import write_json
from hitachi_mrp.frameworks.codec import Codec, Lexicons, UnusableGraphError
from hitachi_mrp.graphs.graph import FRAMEWORKS, Graph
from hitachi_mrp.graphs.mrp import write_mrp
from hitachi_mrp.improved.baseline import tag_baseline
from hitachi_mrp.registry import foundations_of
from hitachi_mrp.reproduction.hitachi import places
from hitachi_mrp.reproduction.hitachi.selection import Outcome
from hitachi_mrp.reproduction.workflow.jobs import Allocation, Step
from hitachi_mrp.scoring.mrp import MrpScore
from hitachi_mrp.text.sentence import Example
from hitachi_mrp.training.loop import Report
from hitachi_mrp.training.network import fit_codec

# EDS's regressions would otherwise be scored on the graphs that they were fitted to.
CROSS_VALIDATED = {"eds": 10}
_ENOUGH_VALIDATION = 200  # sentences


class ComputeReferences(Step):
    kind: Literal["references"] = "references"

    def run(self, report: Report, given: Allocation) -> None:
        store = CorpusStore(places.CORPUS)
        write_mrp(places.BASELINE, baseline(store))
        write_json(places.CEILINGS, {name: stored_ceiling(name, store).as_json() for name in FRAMEWORKS})


def baseline(store: CorpusStore) -> list[Graph]:
    graphs = []
    for name in ("dm", "psd"):
        sentences = [example.sentence for example in store.examples("test", name)]
        graphs += tag_baseline(name, store.examples("train", name), sentences)
    return graphs


def has_held_out_ceilings(contents: Contents) -> bool:
    """Whether validation set (ii) is large enough to measure the ceilings on."""
    return contents.sentences["tuning"] >= _ENOUGH_VALIDATION


def stored_ceiling(framework: str, store: CorpusStore) -> MrpScore:
    foundations = foundations_of(framework)
    corpus = store.for_training(framework, also=foundations)
    tuning, lexicons = store.examples("tuning", framework, also=foundations), Lexicons.of(corpus)
    if not has_held_out_ceilings(store.contents):
        return ceiling(framework, corpus.train + corpus.stopping + tuning, lexicons)
    codec = fit_codec(framework, corpus.train, lexicons)
    return Outcome.of(framework, tuning, round_trips(codec, tuning)).score


def ceiling(framework: str, examples: Sequence[Example], lexicons: Lexicons) -> MrpScore:
    """The round trip from gold graph to training targets and back, with codecs fitted to the examples."""
    examples = [example for example in examples if framework in example.graphs]
    folds = CROSS_VALIDATED.get(framework, 1)
    graphs = []
    for fold in range(folds):
        others = [example for index, example in enumerate(examples) if index % folds != fold]
        graphs += round_trips(fit_codec(framework, others or examples, lexicons), examples[fold::folds])
    return Outcome.of(framework, examples, graphs).score


def round_trips(codec: Codec, examples: Sequence[Example]) -> list[Graph]:
    """An unusable graph is left out, so it scores as an empty one."""
    graphs = []
    for example in examples:
        try:
            graphs.append(codec.round_trip(example))
        except UnusableGraphError:
            continue
    return graphs
