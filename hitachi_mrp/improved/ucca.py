"""UCCA's switch `tree_decoding`, and the decoding that goes with `softmax_parents`."""

import numpy as np

from hitachi_mrp.frameworks.codec import from_settings
from hitachi_mrp.frameworks.ucca.codec import LEAST_PROBABILITY, UccaCodec, UccaScores
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.text.sentence import Sentence


class ImprovedUccaCodec(UccaCodec):
    tree_decoding: bool = from_settings(False)
    softmax_parents: bool = from_settings(False)

    def decode(self, sentence: Sentence, scores: UccaScores) -> Graph:
        if self.tree_decoding:
            return self.decode_well_formed(sentence, scores)
        return super().decode(sentence, scores)

    def tree_weights(self, probabilities: np.ndarray) -> np.ndarray:
        """Where a node's parents compete, the likeliest tree has the greatest sum of log-probabilities."""
        if self.softmax_parents:
            return np.log(probabilities.clip(LEAST_PROBABILITY))
        return super().tree_weights(probabilities)
