"""Sections 4.1 to 4.3: the biaffine classifier over tokens, and DM's frames (equations 6 to 13)."""

from collections.abc import Mapping, Sequence

import numpy as np

from hitachi_mrp.encoder.model import Encoded, Encoder
from hitachi_mrp.frameworks.arcs import ArcScores
from hitachi_mrp.frameworks.biaffine import EdgeClassifier, LabelClassifier
from hitachi_mrp.frameworks.head import Framework, Head, cross_entropy, on_host
from hitachi_mrp.frameworks.sdp.codec import DmCodec, PsdCodec, SdpCodec, SdpScores, SdpTargets
from hitachi_mrp.frameworks.sdp.frames import ARGUMENT_SLOTS
from hitachi_mrp.frameworks.sdp.settings import SdpHeadSettings, SdpSettings
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.nn.backend import F, Variable
from hitachi_mrp.nn.layers import Linear, Mlp, dropout
from hitachi_mrp.scoring.framework_metrics import labeled_dependencies


class SdpHead(Head[SdpTargets, SdpScores]):
    """Predicts edges, labels and tops, which is all that PSD needs."""

    codec: SdpCodec
    few_targets = False

    def __init__(self, settings: SdpHeadSettings, codec: SdpCodec, encoder: Encoder) -> None:
        super().__init__()
        self.settings, self.codec = settings, codec
        with self.init_scope():
            self.edges = EdgeClassifier(settings, encoder.size)
            self.labels = LabelClassifier(settings, encoder.size, len(codec.edge_labels), self.few_targets)

    def losses(self, encoded: Encoded, targets: Sequence[SdpTargets]) -> dict[str, Variable]:
        states = dropout(encoded.states, self.settings.biaffine_dropout)
        arcs = [target.arcs for target in targets]
        return {
            "edge": self.edges.loss(states, encoded.packing, arcs),
            "label": self.labels.loss(states, encoded.packing, arcs),
        }

    def predict(self, encoded: Encoded, parsed: Mapping[str, Sequence[Graph]]) -> list[SdpScores]:
        edges = self.edges.probabilities(encoded.states, encoded.packing)
        labels = self.labels.probabilities(encoded.states, encoded.packing, edges)
        return [SdpScores(ArcScores(*arcs), None, None) for arcs in zip(edges, labels, strict=True)]


class DmHead(SdpHead):
    """Adds the frame type (equations 10 and 11) and the frame arguments (12 and 13)."""

    few_targets = True  # modifiers and determiners point at their heads

    def __init__(self, settings: SdpHeadSettings, codec: DmCodec, encoder: Encoder) -> None:
        super().__init__(settings, codec, encoder)
        with self.init_scope():
            self.type_mlp = Mlp(encoder.size, settings.frame_mlp, settings.frame_dropout)
            self.type_output = Linear(settings.frame_mlp, max(len(codec.frame_types), 1))
            self.argument_mlp = Mlp(encoder.size, settings.frame_mlp, settings.frame_dropout)
            self.argument_output = Linear(settings.frame_mlp, ARGUMENT_SLOTS * len(codec.frame_arguments))

    def losses(self, encoded: Encoded, targets: Sequence[SdpTargets]) -> dict[str, Variable]:
        types, arguments = self._frame_scores(encoded.states)
        type_loss = cross_entropy(types, np.concatenate([np.asarray(t.frame_types) for t in targets]))
        argument_loss = cross_entropy(
            arguments, np.concatenate([np.asarray(t.frame_arguments).ravel() for t in targets])
        )
        return super().losses(encoded, targets) | {"frame": type_loss + argument_loss}

    def predict(self, encoded: Encoded, parsed: Mapping[str, Sequence[Graph]]) -> list[SdpScores]:
        types, arguments = (on_host(F.softmax(scores)) for scores in self._frame_scores(encoded.states))
        arguments = arguments.reshape(len(types), ARGUMENT_SLOTS, -1)
        sentences = zip(super().predict(encoded, parsed), encoded.packing.slices, strict=True)
        return [SdpScores(scores.arcs, types[rows], arguments[rows]) for scores, rows in sentences]

    def _frame_scores(self, states: Variable) -> tuple[Variable, Variable]:
        arguments = self.argument_output(self.argument_mlp(states))
        return self.type_output(self.type_mlp(states)), arguments.reshape(len(states) * ARGUMENT_SLOTS, -1)


DM = Framework("dm", "DM", SdpSettings, DmCodec, DmHead, labeled_dependencies, ensembles=True, multitask=True)
PSD = Framework(
    "psd", "PSD", SdpSettings, PsdCodec, SdpHead, labeled_dependencies, ensembles=True, multitask=True
)
