"""Section 5 (iii): the network that anchors abstract nodes (equation 15)."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain, islice

import numpy as np

from hitachi_mrp.encoder.model import Encoded, Encoder
from hitachi_mrp.frameworks.eds.anchors import AnchorScores
from hitachi_mrp.frameworks.eds.codec import AnchorQuery, EdsCodec, EdsScores, EdsTargets
from hitachi_mrp.frameworks.eds.settings import EdsHeadSettings, EdsSettings
from hitachi_mrp.frameworks.head import Framework, Head, cross_entropy, on_host
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.nn.attention import IMPOSSIBLE
from hitachi_mrp.nn.backend import F, Variable
from hitachi_mrp.nn.layers import Embedding, Mlp, dropout
from hitachi_mrp.nn.lstm import Lstm
from hitachi_mrp.nn.packing import NO_ROW, Packing, take_rows

OUTSIDE = 0  # the paper's <UNK>, for a token that is not in T_i
UNSEEN_LABEL = 1
STEPS_AT_ONCE = 1 << 16  # of all passes on a GPU, where each takes up to 40 kB


class EdsHead(Head[EdsTargets, EdsScores]):
    codec: EdsCodec

    def __init__(self, settings: EdsHeadSettings, codec: EdsCodec, encoder: Encoder) -> None:
        super().__init__()
        self.settings, self.codec = settings, codec
        self.label_ids = {label: index for index, label in enumerate(codec.abstract_labels, start=2)}
        with self.init_scope():
            self.embedding = Embedding(len(self.label_ids) + 2, settings.anchor_label_size)
            self.lstm = Lstm(
                1, settings.anchor_label_size, settings.anchor_lstm_size, dropout=0, directions=2
            )
            self.first = Mlp(encoder.size, self.lstm.out_size)
            self.last = Mlp(encoder.size, self.lstm.out_size)

    def losses(self, encoded: Encoded, targets: Sequence[EdsTargets]) -> dict[str, Variable]:
        spans = np.array([span for target in targets for span in target.spans])
        if len(spans) == 0:
            return {}
        first, last = self._scores(encoded, [target.queries for target in targets])
        return {"anchor": cross_entropy(first, spans[:, 0]) + cross_entropy(last, spans[:, 1])}

    def predict(self, encoded: Encoded, parsed: Mapping[str, Sequence[Graph]]) -> list[EdsScores]:
        pairs = zip(encoded.sentences, parsed["dm"], strict=True)
        drafts = [self.codec.draft(*pair, self.settings.regressions) for pair in pairs]
        if not self.settings.anchor_network or not any(draft.queries for draft in drafts):
            return [EdsScores(draft, [query.default_span for query in draft.queries]) for draft in drafts]
        first, last = self._scores(encoded, [draft.queries for draft in drafts])
        spans = zip(
            on_host(first).argmax(axis=1).tolist(), on_host(last).argmax(axis=1).tolist(), strict=True
        )
        return [EdsScores(draft, list(islice(spans, len(draft.queries)))) for draft in drafts]

    def _scores(self, encoded: Encoded, queries: Sequence[Sequence[AnchorQuery]]) -> Sequence[Variable]:
        """Each abstract node's scores for its first and its last token, from a pass over its sentence."""
        asking = [index for index, own in enumerate(queries) if own]
        tokens = Packing(encoded.packing.lengths[asking] - 1)
        owners = np.repeat(np.arange(len(asking)), [len(queries[index]) for index in asking])
        ids = np.full((tokens.longest, len(owners)), OUTSIDE, np.int32)
        for column, query in enumerate(chain.from_iterable(queries)):
            ids[query.tokens, column] = self.label_ids.get(query.label, UNSEEN_LABEL)
        token_rows = encoded.packing.starts[asking][tokens.owners] + 1 + tokens.positions
        states = take_rows(dropout(encoded.states, self.settings.anchor_dropout), token_rows)
        keys = F.stack([self.first(states), self.last(states)], axis=1)
        scores = self.shared_passes if self.xp is np else self.separate_passes
        return scores(ids, owners, tokens, keys)

    def separate_passes(
        self, ids: np.ndarray, owners: np.ndarray, tokens: Packing, keys: Variable
    ) -> Sequence[Variable]:
        """Equation 15 as it is written, which suits a GPU. `AnchorScores` explains the arguments.

        Its memory grows with the square of a sentence's length. So many passes go in parts, each of which is
        forgotten, and computed again for its gradient.
        """
        count = max(1, STEPS_AT_ONCE // len(ids))
        if len(owners) <= count:
            return self._passes(ids, owners, tokens, keys)
        parts = [
            F.forget(partial(self._passes, ids[:, at : at + count], owners[at : at + count], tokens), keys)
            for at in range(0, len(owners), count)
        ]
        return [F.concat(end, axis=0) for end in zip(*parts, strict=True)]

    def _passes(
        self, ids: np.ndarray, owners: np.ndarray, tokens: Packing, keys: Variable
    ) -> tuple[Variable, ...]:
        passes = Packing(tokens.lengths[owners])
        states, _ = self.lstm(self.embedding(ids[passes.positions, passes.owners]), passes)
        rows = tokens.starts[owners][passes.owners] + passes.positions
        padded = np.pad(passes.padded, [(0, 0), (0, len(ids) - passes.longest)], constant_values=NO_ROW)
        padding = self.xp.asarray((padded == NO_ROW) * IMPOSSIBLE, keys.dtype)
        products = (
            F.sum(states * take_rows(end, rows), axis=1, keepdims=True) for end in F.separate(keys, 1)
        )
        return tuple(take_rows(end, padded).reshape(padded.shape) + padding for end in products)

    def shared_passes(
        self, ids: np.ndarray, owners: np.ndarray, tokens: Packing, keys: Variable
    ) -> Sequence[Variable]:
        """The same with far less arithmetic, which suits a CPU."""
        [layer] = self.lstm
        return AnchorScores(ids, owners, tokens)(
            self.embedding.W, layer.W_input, layer.W_hidden, layer.b, keys
        )


EDS = Framework("eds", "EDS", EdsSettings, EdsCodec, EdsHead, builds_on="dm")
