"""Appendix A.1 and section 8: mini-batch updates over sentences that are shuffled each epoch."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from hitachi_mrp.nn.adam import ClippedAdam
from hitachi_mrp.nn.backend import chainer
from hitachi_mrp.training.batches import within_budget
from hitachi_mrp.training.losses import Term, objective, term_weights
from hitachi_mrp.training.network import Instance, Network
from hitachi_mrp.training.search import derive_seed


class Epochs(chainer.dataset.Iterator):
    """Batches that never straddle two epochs. All of an epoch's randomness follows from its number."""

    def __init__(self, instances: Sequence[Instance], batch_size: int, seed: int) -> None:
        self.instances, self.batch_size, self.seed = instances, batch_size, seed
        self.epoch, self.position, self.is_new_epoch = 0, 0, False

    def __next__(self) -> list[Instance]:
        if self.position == 0:
            np.random.seed(derive_seed(self.seed, "epoch", self.epoch))
            self.order = np.random.permutation(len(self.instances))
        batch = [self.instances[index] for index in self.order[self.position :][: self.batch_size]]
        self.position = (self.position + len(batch)) % len(self.instances)
        self.is_new_epoch = self.position == 0
        self.epoch += self.is_new_epoch
        return batch

    @property
    def epoch_detail(self) -> float:
        return self.epoch + self.position / len(self.instances)


class Updater(chainer.training.StandardUpdater):
    def __init__(self, network: Network, instances: Sequence[Instance], seed: int) -> None:
        settings = network.settings
        optimizer = ClippedAdam(settings.learning_rate, settings.adam_betas, settings.max_gradient_norm)
        super().__init__(Epochs(instances, settings.batch_size, seed), optimizer.setup(network))
        self.network, self.weights = network, term_weights(settings)
        self.losses: list[float] = []

    def update_core(self) -> None:
        self.losses.append(self.learn(next(self.get_iterator("main"))))

    def learn(self, batch: Sequence[Instance]) -> float:
        """One update. A batch over the token budget goes through in parts, whose gradients add up."""
        counts = sum((instance.counts for instance in batch), Counter[Term]())
        self.network.cleargrads()
        total = 0.0
        for part in within_budget(batch, lambda instance: instance.sentence):
            loss = objective(self.weights, self.network(part), counts)
            loss.backward()
            total += float(loss.array)
            del loss  # frees this part's graph before the next is built
        self.get_optimizer("main").update()
        return total
