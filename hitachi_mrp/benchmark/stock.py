"""The DM network from Chainer's own links, which the fused form is timed against."""

import numpy as np

from hitachi_mrp.benchmark.padded import FIELDS, Padded
from hitachi_mrp.nn.backend import F, L, Variable, chainer
from hitachi_mrp.settings import SdpSettings
from hitachi_mrp.training.network import Network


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
