from collections.abc import Mapping, Sequence

import numpy as np

from hitachi_mrp.encoder.model import Encoded, Encoder
from hitachi_mrp.frameworks.arcs import IGNORED
from hitachi_mrp.frameworks.head import Framework, Head, cross_entropy, on_host
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.nn.backend import Variable
from hitachi_mrp.nn.layers import Linear, Mlp
from tests.extension.keywords.codec import Classes, KeywordCodec
from tests.extension.keywords.settings import KeywordSettings


class KeywordHead(Head[Classes, Classes]):
    """Classifies each of the encoder's states. A sentence's first state is that of <ROOT>."""

    def __init__(self, settings: KeywordSettings, codec: KeywordCodec, encoder: Encoder) -> None:
        super().__init__()
        self.codec = codec
        with self.init_scope():
            self.hidden = Mlp(encoder.size, settings.keyword_mlp)
            self.output = Linear(settings.keyword_mlp, len(codec.labels))

    def losses(self, encoded: Encoded, targets: Sequence[Classes]) -> dict[str, Variable]:
        gold = np.concatenate([[IGNORED, *classes] for classes in targets])
        return {"label": cross_entropy(self.output(self.hidden(encoded.states)), gold)}

    def predict(self, encoded: Encoded, parsed: Mapping[str, Sequence[Graph]]) -> list[Classes]:
        best = on_host(self.output(self.hidden(encoded.states))).argmax(axis=1)
        return [best[rows][1:].tolist() for rows in encoded.packing.slices]


KEYWORDS = Framework("keywords", "Keywords", KeywordSettings, KeywordCodec, KeywordHead)
