"""Each sentence's counts under the metrics that the tables use, which is what the bootstrap resamples."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import TypeAdapter

from hitachi_mrp.corpora.semeval.conversion import round_trip
from hitachi_mrp.files import read_text, write_text
from hitachi_mrp.graphs.bilexical import Dependency, to_dependencies
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.scoring.metrics import own_counts
from hitachi_mrp.scoring.mrp import score_mrp
from hitachi_mrp.scoring.score import Counts
from hitachi_mrp.scoring.semeval import score_semeval
from hitachi_mrp.text.sentence import Example

PRIMARY, POOLED = "labeled primary", "labeled all"
UCCA_METRIC, MRP_METRIC = "ucca metric", "mrp metric"
ATTACHMENTS, HEADS, LABELS = "tokens labeled", "tokens heads", "tokens labels"
CONVERTED = "against the round trip"

Rows = dict[str, list[Counts]]
_BY_SET = TypeAdapter(dict[str, Rows])


def semeval_rows(gold: Sequence[Graph], system: Sequence[Graph]) -> Rows:
    score = score_semeval(gold, system)
    return {row: list(score.by_graph(row).values()) for row in score.rows}


def mrp_rows(gold: Sequence[Graph], system: Sequence[Graph]) -> Rows:
    """By the two scorers of MRP 2019."""
    return {
        UCCA_METRIC: list(own_counts("ucca", gold, system).values()),
        MRP_METRIC: [graph.all for graph in score_mrp(gold, system)["ucca"].graphs.values()],
    }


def lossless_rows(examples: Sequence[Example], trees: list[list[Dependency]], graphs: list[Graph]) -> Rows:
    """Section 5: against gold that has been through the conversion too, which then costs nothing."""
    rows: Rows = {ATTACHMENTS: [], HEADS: [], LABELS: []}
    for example, tree in zip(examples, trees, strict=True):
        gold = to_dependencies(example.graphs["ucca"], [token.span for token in example.sentence.tokens])
        heads = [ours.head == theirs.head for ours, theirs in zip(tree, gold, strict=True)]
        labels = [ours.label == theirs.label for ours, theirs in zip(tree, gold, strict=True)]
        for row, right in ((HEADS, heads), (LABELS, labels), (ATTACHMENTS, map(min, heads, labels))):
            rows[row].append(Counts(len(gold), len(tree), sum(right)))
    converted = [round_trip(example.graphs["ucca"]) for example in examples]
    return rows | {CONVERTED: semeval_rows(converted, graphs)[PRIMARY]}


def write_counts(path: Path, sets: Mapping[str, Rows]) -> None:
    write_text(path, _BY_SET.dump_json(dict(sets)).decode())


def read_counts(path: Path) -> dict[str, Rows]:
    return _BY_SET.validate_json(read_text(path))
