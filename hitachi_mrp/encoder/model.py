"""Section 3.2: the stacked biLSTM that all frameworks share (equations 3 to 5)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hitachi_mrp.encoder.features import Entities, TokenFeatures
from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.encoder.vocabulary import Vocabularies
from hitachi_mrp.nn.backend import Variable, chainer
from hitachi_mrp.nn.lstm import Lstm, LstmState
from hitachi_mrp.nn.packing import Packing, take_rows
from hitachi_mrp.settings import CommonSettings
from hitachi_mrp.text.sentence import Sentence


@dataclass
class Encoded:
    """A batch of sentences. Position 0 of each is <ROOT>, and position i + 1 is token i."""

    sentences: Sequence[Sentence]
    packing: Packing
    states: Variable
    final: LstmState
    features: TokenFeatures

    def select(self, chosen: Sequence[int]) -> "Encoded":
        """Some of the sentences, in rising order."""
        if len(chosen) == len(self.sentences):
            return self
        indices = np.array(chosen)
        return Encoded(
            [self.sentences[index] for index in chosen],
            Packing(self.packing.lengths[indices]),
            take_rows(self.states, np.flatnonzero(np.isin(self.packing.owners, indices))),
            self.final.select(indices),
            self.features,
        )


class Encoder(chainer.Chain):
    def __init__(self, settings: CommonSettings, vocabularies: Vocabularies, pretrained: Pretrained) -> None:
        super().__init__()
        with self.init_scope():
            self.features = TokenFeatures(settings, vocabularies, pretrained)
            self.lstm = Lstm(
                settings.encoder_layers,
                self.features.size,
                settings.encoder_size,
                settings.encoder_dropout,
                directions=2,
            )
        self.size: int = self.lstm.out_size

    def forward(self, sentences: Sequence[Sentence], entities: Entities | None = None) -> Encoded:
        packing = Packing(len(sentence.tokens) + 1 for sentence in sentences)
        states, final = self.lstm(self.features(sentences, entities), packing)
        return Encoded(sentences, packing, states, final, self.features)
