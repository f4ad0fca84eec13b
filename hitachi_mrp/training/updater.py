"""Appendix A.1 and section 8: mini-batch updates over sentences that are shuffled each epoch."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from hitachi_mrp.nn.adam import ClippedAdam
from hitachi_mrp.nn.backend import chainer
from hitachi_mrp.nn.device import seed_generators
from hitachi_mrp.settings import Settings
from hitachi_mrp.training.batches import within_budget
from hitachi_mrp.training.losses import Term, objective, term_weights
from hitachi_mrp.training.network import Instance, Network
from hitachi_mrp.training.ranks import ALONE, Ranks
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


def with_repeats(instances: Sequence[Instance], settings: Settings) -> list[Instance]:
    """The paper has as much PSD as DM, and more AMR. Far less of either would hardly be trained at all."""
    return [
        instance
        for instance in instances
        for _ in range(max(getattr(settings, f"{name}_repeats", 1) for name in instance.targets))
    ]


class Updater(chainer.training.StandardUpdater):
    def __init__(
        self, network: Network, instances: Sequence[Instance], seed: int, ranks: Ranks = ALONE
    ) -> None:
        settings = network.settings
        self.adam = ClippedAdam(settings.learning_rate, settings.adam_betas, settings.max_gradient_norm)
        self.epochs = Epochs(with_repeats(instances, settings), settings.batch_size, seed)
        super().__init__(self.epochs, self.adam.setup(network))
        self.network, self.ranks, self.weights = network, ranks, term_weights(settings)
        self.losses: list[float] = []

    def skip_to(self, epoch: int, updates: int) -> None:
        """Go on as after that many whole epochs. The caller restores the weights and Adam's moments."""
        self.epochs.epoch = epoch
        self.iteration = self.adam.t = updates

    def update_core(self) -> None:
        epoch, starts_epoch = self.epoch, self.epochs.position == 0
        batch = next(self.epochs)
        if starts_epoch and (self.ranks.rank or self.network.xp is not np):
            # The order is drawn alike everywhere. Dropout differs by rank, and on a GPU is drawn there.
            seed = derive_seed(self.epochs.seed, "dropout", epoch, self.ranks.rank)
            seed_generators(seed, self.network.device)
        if (settings := self.network.settings).annealing:
            updates = settings.epochs * math.ceil(len(self.epochs.instances) / settings.batch_size)
            self.adam.learning_rate = settings.learning_rate * (1 - self.iteration / updates)
        self.losses.append(self.learn(batch))

    def learn(self, batch: Sequence[Instance]) -> float:
        """One update. The batch is shared out over the ranks, and a share over the token budget goes through
        in parts. Each part is divided by the counts of the whole batch, so their gradients just add up."""
        counts = sum((instance.counts for instance in batch), Counter[Term]())
        self.network.cleargrads()
        total = 0.0
        for part in within_budget(self.ranks.own_share(batch), lambda instance: instance.sentence):
            loss = objective(self.weights, self.network(part), counts)
            loss.backward()
            total += float(loss.array)
            del loss  # frees this part's graph before the next is built
        total = self.ranks.add_up(self.network, total)
        if not math.isfinite(total):
            raise FloatingPointError(f"the loss is {'NaN' if math.isnan(total) else 'infinite'}")
        self.adam.update()
        return total
