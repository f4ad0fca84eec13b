"""Section 3 and Figure 1: a GCN and a biLSTM, which a softmax for heads and one for labels share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from pydantic import Field

from hitachi_mrp.encoder.elmo import Elmo
from hitachi_mrp.frameworks.head import cross_entropy, on_host
from hitachi_mrp.gcn_sem.features import UPOS, ElmoVectors, one_hot_size, one_hot_tags, upos_ids
from hitachi_mrp.gcn_sem.settings import HeadTag, TaggerSettings
from hitachi_mrp.graphs.bilexical import Dependency
from hitachi_mrp.nn.backend import Array, F, L, Variable, chainer
from hitachi_mrp.nn.layers import Linear, dropout, dropout_mask, predicting
from hitachi_mrp.nn.lstm import Lstm
from hitachi_mrp.nn.packing import NO_ROW, Packing, sum_rows, take_rows
from hitachi_mrp.settings import Strict
from hitachi_mrp.text.sentence import Sentence
from hitachi_mrp.training.loop import arrays_of

_IMPOSSIBLE = -1e9
_ELMO_SPREAD = 0.3
# Heads that lie farther away share the last tag on their side.
FARTHEST_TOKEN, FARTHEST_OF_A_POS = 20, 6
ROOT_TAG = 0


class Tagsets(Strict):
    """The entity types and edge labels of the training data."""

    entity_types: list[str]
    labels: list[str] = Field(min_length=1)


@dataclass(frozen=True)
class Tagged:
    sentence: Sentence
    dependencies: list[Dependency]


class Tagger(chainer.Chain):
    def __init__(self, settings: TaggerSettings, tagsets: Tagsets, elmo: Elmo) -> None:
        super().__init__()
        self.settings, self.tagsets = settings, tagsets
        self.vectors = ElmoVectors(elmo)
        # The few one-hot inputs start with weights as large as an embedding's, or ELMo's would drown them.
        spread = np.repeat(
            [self.vectors.size**-0.5, 0.5], [self.vectors.size, one_hot_size(tagsets.entity_types)]
        )
        initial = np.random.normal(0, spread, (3, settings.gcn_size, len(spread)))
        self.add_persistent("centre", np.zeros(self.vectors.size, np.float32))
        self.add_persistent("scale", np.ones(self.vectors.size, np.float32))
        with self.init_scope():
            self.gcn = GraphConvolution(initial, self_loops_only=not settings.gcn)
            # `Lstm` drops its input, which is the dropout after the GCN.
            self.lstm = Lstm(1, settings.gcn_size, settings.lstm_size, settings.dropout, directions=2)
            self.heads = Linear(self.lstm.out_size, tag_count(settings.head_tags))
            self.labels = Linear(self.lstm.out_size, len(tagsets.labels))

    @property
    def arrays(self) -> dict[str, Array]:
        """All that a saved model holds, by name."""
        return arrays_of(self) | {"centre": self.centre, "scale": self.scale}

    def standardise(self, sentences: Sequence[Sentence]) -> None:
        """Give each of ELMo's dimensions a mean of zero and the same spread over these sentences."""
        vectors = self.vectors(sentences)
        self.centre[...] = self.xp.asarray(vectors.mean(axis=0))
        self.scale[...] = self.xp.asarray(_ELMO_SPREAD / (vectors.std(axis=0) + 1e-3))

    def forward(self, sentences: Sequence[Sentence]) -> tuple[Variable, Variable]:
        """Each token's scores for its head (the root, then each token of its sentence) and its label."""
        xp, packing = self.xp, Packing(len(sentence.tokens) for sentence in sentences)
        vectors = (xp.asarray(self.vectors(sentences)) - self.centre) * self.scale
        if chainer.config.train and self.settings.input_dropout:
            vectors = vectors * dropout_mask(vectors, vectors.shape, self.settings.input_dropout)
        x = xp.concatenate([vectors, xp.asarray(one_hot_tags(sentences, self.tagsets.entity_types))], axis=1)
        states, _ = self.lstm(self.gcn(x, head_rows(sentences, packing)), packing)
        states = dropout(states, self.settings.dropout)
        return self._by_head(self.heads(states), sentences, packing), self.labels(states)

    def loss(self, batch: Sequence[Tagged]) -> Variable:
        """Both cross-entropies, summed over the tokens."""
        heads, labels = self([each.sentence for each in batch])
        gold = [dependency for each in batch for dependency in each.dependencies]
        true_heads = np.array([0 if each.head is None else each.head + 1 for each in gold])
        true_labels = np.array([self.tagsets.labels.index(each.label) for each in gold])
        return cross_entropy(heads, true_heads) + cross_entropy(labels, true_labels)

    def predict(self, sentences: Sequence[Sentence]) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each sentence, the log probabilities of the heads, (n, n + 1), and of the labels."""
        with predicting():
            heads, labels = (on_host(F.log_softmax(scores)) for scores in self(sentences))
        parts = Packing(len(sentence.tokens) for sentence in sentences).slices
        return [(heads[rows, : rows.stop - rows.start + 1], labels[rows]) for rows in parts]

    def _by_head(self, tag_scores: Variable, sentences: Sequence[Sentence], packing: Packing) -> Variable:
        """A head scores the sum of its tags' scores, so a tag that names no token gets no probability."""
        kinds, places = self.settings.head_tags, np.arange(packing.longest + 1)
        tags = np.zeros((len(kinds), packing.size, len(places)), np.intp)
        for sentence, rows in zip(sentences, packing.slices, strict=True):
            tags[:, rows, : len(sentence.tokens) + 1] = candidate_tags(sentence, kinds)
        cells = tags + tag_scores.shape[1] * np.arange(packing.size)[:, None]
        scores = F.sum(take_rows(tag_scores.reshape(-1, 1), cells), axis=(0, 3))
        beyond, itself = (
            places > packing.lengths[packing.owners, None],
            places == packing.positions[:, None] + 1,
        )
        return scores + self.xp.asarray((beyond | itself) * _IMPOSSIBLE, scores.dtype)


def head_rows(sentences: Sequence[Sentence], packing: Packing) -> np.ndarray:
    """The row of each token's syntactic head in a packed batch. It stands for the adjacency matrices."""
    return np.array(
        [
            NO_ROW if token.head is None else start + token.head
            for sentence, start in zip(sentences, packing.starts, strict=True)
            for token in sentence.tokens
        ]
    )


class GraphConvolution(chainer.ChainList):
    """Equation 2, over the syntactic tree: the maximum of C_s = ReLU(W_s Xᵀ A_s + b_s).

    The relations s are the self-loop, head to dependent, and dependent to head.
    """

    def __init__(self, initial_weight: np.ndarray, self_loops_only: bool) -> None:
        """`initial_weight` is (3, outputs, inputs)."""
        weights = initial_weight[: 1 if self_loops_only else 3]
        super().__init__(*(L.Linear(*weight.shape[::-1], initialW=weight) for weight in weights))

    def forward(self, x: Array, heads: np.ndarray) -> Variable:
        """The input is frozen, so Xᵀ A comes first and needs no gradient."""
        neighbours = [x]
        if len(self) > 1:
            # The roots' rows go to one extra row, which is cut off.
            from_dependents = sum_rows(x, heads % (len(x) + 1), len(x) + 1)[:-1]
            neighbours += [take_rows(x, heads).array, from_dependents]
        return F.relu(
            reduce(F.maximum, (linear(each) for linear, each in zip(self, neighbours, strict=True)))
        )


# The paper leaves open how a head is written as a tag. Each kind of tag here gives a matrix: the tag by which
# token i would name token j as its head.


def _offsets(sentence: Sentence) -> np.ndarray:
    """Tags such as "three tokens to the left"."""
    places = np.arange(len(sentence.tokens))
    return (places - places[:, None]).clip(-FARTHEST_TOKEN, FARTHEST_TOKEN) + FARTHEST_TOKEN


def _pos_offsets(sentence: Sentence) -> np.ndarray:
    """Tags such as "the second verb to the left"."""
    pos = upos_ids(sentence)
    places, same = np.arange(len(pos)), pos[:, None] == pos
    so_far = same.cumsum(axis=0)  # [i, j]: the tokens up to i that have j's POS
    to_the_right = so_far.diagonal() - so_far
    steps = np.where(places > places[:, None], to_the_right, to_the_right + same - 1)
    steps = steps.clip(-FARTHEST_OF_A_POS, FARTHEST_OF_A_POS) + FARTHEST_OF_A_POS
    return pos * (2 * FARTHEST_OF_A_POS + 1) + steps


_KINDS = {
    "offset": (_offsets, 2 * FARTHEST_TOKEN + 1),
    "pos_offset": (_pos_offsets, len(UPOS) * (2 * FARTHEST_OF_A_POS + 1)),
}


def tag_count(kinds: Sequence[HeadTag]) -> int:
    return 1 + sum(_KINDS[kind][1] for kind in kinds)


def candidate_tags(sentence: Sentence, kinds: Sequence[HeadTag]) -> np.ndarray:
    """(kinds, n, n + 1): each token's tags for the root, and then for each token, as its head."""
    size, first = len(sentence.tokens), ROOT_TAG + 1
    tags = np.full((len(kinds), size, size + 1), ROOT_TAG)
    for matrix, (encode, count) in zip(tags, (_KINDS[kind] for kind in kinds), strict=True):
        matrix[:, 1:] = first + encode(sentence)
        first += count
    return tags
