"""Two scores to read a table against, neither of which is in the paper.

The baseline does no parsing. The MRP metric counts labels, properties and anchors, which tags alone mostly
give, so a parser must pass it to have shown anything. The ceiling is what a perfect network would score.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal

from hitachi_mrp.corpora.sdp_nodes import dm_node, psd_node
from hitachi_mrp.corpora.store import Contents, CorpusStore
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import write_json
from hitachi_mrp.frameworks.codec import Codec, Lexicons, UnusableGraphError
from hitachi_mrp.frameworks.sdp.preprocess import AlignedGraph, align_usable
from hitachi_mrp.graphs.graph import FRAMEWORKS, Graph, Node
from hitachi_mrp.graphs.mrp import write_mrp
from hitachi_mrp.registry import foundations_of
from hitachi_mrp.reproduction.hitachi import places
from hitachi_mrp.reproduction.hitachi.selection import Outcome
from hitachi_mrp.reproduction.workflow.jobs import Allocation, Step
from hitachi_mrp.scoring.mrp import MrpScore
from hitachi_mrp.text.sentence import Example, Sentence, Token
from hitachi_mrp.training.loop import Report
from hitachi_mrp.training.network import fit_codec

# EDS's regressions would otherwise be scored on the graphs that they were fitted to.
CROSS_VALIDATED = {"eds": 10}
_ENOUGH_VALIDATION = 200  # sentences


_Frames = dict[tuple[str | None, str], str]
"""The most frequent frame by lemma and tag. The lemma None stands for all of the tag's."""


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
    """Whether the tuning set is large enough to measure the ceilings on."""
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


def tag_baseline(
    framework: str, training_examples: Iterable[Example], sentences: Iterable[Sentence]
) -> list[Graph]:
    """Graphs without edges or tops, where a token is a node if most training tokens with its tag are."""
    if framework not in ("dm", "psd"):
        raise UserError(f"the tag baseline is for dm and psd, not {framework}")
    graphs = list(align_usable((each for each in training_examples if framework in each.graphs), framework))
    tags, frames = _node_tags(graphs), _commonest_frames(graphs)

    def node(index: int, token: Token) -> Node:
        if framework == "psd":
            return psd_node(index, token, None)
        return dm_node(index, token, frames.get((token.lemma, token.xpos)) or frames.get((None, token.xpos)))

    return [
        Graph(
            sentence.id,
            framework,
            sentence.text,
            nodes=[node(index, token) for index, token in enumerate(sentence.tokens) if token.xpos in tags],
        )
        for sentence in sentences
    ]


def _node_tags(graphs: Sequence[AlignedGraph]) -> set[str]:
    tokens = Counter(token.xpos for graph in graphs for token in graph.sentence.tokens)
    nodes = Counter(graph.token(position).xpos for graph in graphs for position in graph.nodes)
    return {tag for tag, count in tokens.items() if 2 * nodes[tag] > count}


def _commonest_frames(graphs: Sequence[AlignedGraph]) -> _Frames:
    counts: dict[tuple[str | None, str], Counter[str]] = defaultdict(Counter)
    for graph in graphs:
        for position, node in graph.nodes.items():
            if frame := node.get("frame"):
                token = graph.token(position)
                counts[token.lemma, token.xpos][frame] += 1
                counts[None, token.xpos][frame] += 1
    return {key: frames.most_common(1)[0][0] for key, frames in counts.items()}
