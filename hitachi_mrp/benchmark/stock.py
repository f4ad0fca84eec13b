"""The DM network from Chainer's own links, to time ours against, and the padded batches that peers take."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, cast

import numpy as np

from hitachi_mrp.encoder.pretrained import surfaces
from hitachi_mrp.encoder.vocabulary import ROOT
from hitachi_mrp.frameworks.sdp.codec import SdpTargets
from hitachi_mrp.frameworks.sdp.settings import SdpSettings
from hitachi_mrp.nn.backend import F, L, Variable, chainer
from hitachi_mrp.nn.packing import NO_ROW, Packing
from hitachi_mrp.training.network import Instance, Network

FIELDS = ("lemma", "upos", "xpos", "form", "entity")  # in the encoder's order


@dataclass(frozen=True)
class Padded:
    """A DM batch as the padded arrays that stock Chainer and SuPar take."""

    lengths: np.ndarray  # (B,), with <ROOT>
    ids: dict[str, np.ndarray]  # (B, L) for each field; this and the rest are padded with -1
    vectors: np.ndarray  # (B, L, D)
    edges: np.ndarray  # (B, L, L): 1 or 0
    labels: np.ndarray  # (B, L, L), -1 also where there is no labelled edge
    frame_types: np.ndarray  # (B, L)
    frame_arguments: np.ndarray  # (B, L, 4)

    @classmethod
    def of(cls, batch: Sequence[Instance], network: Network) -> Self:
        packing = Packing(len(instance.sentence.tokens) + 1 for instance in batch)
        present = packing.padded != NO_ROW

        def pad(parts: list) -> np.ndarray:
            padded = np.concatenate(parts)[packing.padded]
            padded[~present] = -1
            return padded.astype(np.float32 if padded.dtype.kind == "f" else np.int32)

        def ids(field: str) -> np.ndarray:
            known = getattr(network.vocabularies, field)
            rows = (
                i.entities if field == "entity" else [getattr(t, field) for t in i.sentence.tokens]
                for i in batch
            )
            return pad([[ROOT, *map(known.id, row)] for row in rows])

        targets = [cast(SdpTargets, instance.targets["dm"]) for instance in batch]
        edges = (present[:, :, None] & present[:, None, :]).astype(np.int32) - 1
        labels = np.full_like(edges, -1)
        for index, target in enumerate(targets):
            for (source, goal), label in zip(target.arcs.pairs, target.arcs.labels, strict=True):
                edges[index, source, goal], labels[index, source, goal] = 1, label
        assert network.pretrained.glove
        tries_lower_case = network.vocabularies.glove_tries_lower_case
        return cls(
            packing.lengths,
            {field: ids(field) for field in FIELDS},
            pad([network.pretrained.glove.lookup(surfaces(i.sentence), tries_lower_case) for i in batch]),
            edges,
            labels,
            pad([target.frame_types for target in targets]),
            pad([target.frame_arguments for target in targets]),
        )


class StockDm(chainer.Chain):
    """It has the sizes of `like`. The biLSTM is `NStepBiLSTM`, and labels are scored for all pairs."""

    def __init__(self, like: Network) -> None:
        super().__init__()
        assert isinstance(like.settings, SdpSettings)
        self.settings = settings = like.settings
        features, head, size = like.encoder.features, like["dm"], like.encoder.size
        self.classes = len(head.codec.edge_labels)
        with self.init_scope():
            self.embeddings = chainer.ChainList(
                *(L.EmbedID(*features[f].W.shape, ignore_label=-1) for f in FIELDS)
            )
            self.glove = L.Linear(None, settings.glove_mlp)
            self.lstm = L.NStepBiLSTM(
                settings.encoder_layers, features.size, settings.encoder_size, settings.encoder_dropout
            )
            self.edge_source, self.edge_target = (L.Linear(size, settings.edge_mlp) for _ in range(2))
            self.label_source, self.label_target = (L.Linear(size, settings.label_mlp) for _ in range(2))
            self.type_mlp, self.argument_mlp = (L.Linear(size, settings.frame_mlp) for _ in range(2))
            self.edge_form = L.Linear(settings.edge_mlp, settings.edge_mlp + 1)
            self.label_form = L.Linear(
                settings.label_mlp, self.classes * settings.label_mlp
            )  # its bias is W_c
            self.type_output = L.Linear(settings.frame_mlp, head.type_output.out_size)
            self.argument_output = L.Linear(settings.frame_mlp, head.argument_output.out_size)
        self.optimizer = chainer.optimizers.Adam(settings.learning_rate, *settings.adam_betas).setup(self)
        self.optimizer.add_hook(chainer.optimizer_hooks.GradientClipping(settings.max_gradient_norm))

    def learn(self, batch: Padded) -> None:
        self.optimizer.update(self, batch)

    def forward(self, batch: Padded) -> Variable:
        settings, array = self.settings, self.xp.asarray
        count, length = batch.frame_types.shape
        parts = [embed(array(batch.ids[field])) for embed, field in zip(self.embeddings, FIELDS, strict=True)]
        inputs = F.concat([*parts, F.relu(self.glove(array(batch.vectors), n_batch_axes=2))], axis=2)
        inputs = F.separate(F.dropout(inputs, settings.encoder_dropout))
        _, _, outputs = self.lstm(None, None, [x[:n] for x, n in zip(inputs, batch.lengths, strict=True)])
        states = F.dropout(F.pad_sequence(outputs), settings.biaffine_dropout)

        def mlp(link: chainer.Link, rate: float) -> Variable:
            return F.dropout(F.relu(link(states, n_batch_axes=2)), rate)

        def entropy(scores: Variable, classes: np.ndarray) -> Variable:
            mean = F.softmax_cross_entropy(scores.reshape(classes.size, -1), array(classes.ravel()))
            return mean * float((classes >= 0).sum() / batch.lengths.sum())  # by token

        sources = self.edge_form(mlp(self.edge_source, settings.edge_dropout), n_batch_axes=2)
        targets = F.concat(
            [mlp(self.edge_target, settings.edge_dropout), self.xp.ones((count, length, 1), np.float32)], 2
        )
        edge_loss = F.sigmoid_cross_entropy(F.matmul(sources, targets, transb=True), array(batch.edges))
        sources = self.label_form(mlp(self.label_source, settings.label_dropout), n_batch_axes=2)
        sources = sources.reshape(count, length * self.classes, -1)
        labels = F.matmul(sources, mlp(self.label_target, settings.label_dropout), transb=True)
        label_loss = entropy(
            F.swapaxes(labels.reshape(count, length, self.classes, length), 2, 3), batch.labels
        )
        types = self.type_output(mlp(self.type_mlp, settings.frame_dropout), n_batch_axes=2)
        arguments = self.argument_output(mlp(self.argument_mlp, settings.frame_dropout), n_batch_axes=2)
        frame_loss = entropy(types, batch.frame_types)
        frame_loss += entropy(arguments, batch.frame_arguments)
        share = settings.lambda_label
        return share * (label_loss + settings.lambda_frame * frame_loss) + (1 - share) * edge_loss
