"""Appendix A.1 and section 8: mini-batch updates over sentences that are shuffled each epoch."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol

import numpy as np

from hitachi_mrp.nn.adam import ClippedAdam
from hitachi_mrp.nn.backend import Variable, chainer
from hitachi_mrp.nn.device import keep_freed_memory, seed_generators
from hitachi_mrp.nn.products import Multiplier, bfloat16_if_large, using_multiplier
from hitachi_mrp.settings import Settings
from hitachi_mrp.training.batches import within_budget
from hitachi_mrp.training.losses import objective
from hitachi_mrp.training.network import Instance, Network
from hitachi_mrp.training.ranks import ALONE, Ranks
from hitachi_mrp.training.search import derive_seed

POOL = 16  # batches whose items are sorted by length together


class Schedule(Protocol):
    """The settings that the loop reads, whatever the network."""

    learning_rate: float
    adam_betas: tuple[float, float]
    max_gradient_norm: float
    batch_size: int
    epochs: int
    patience: int | None
    annealing: bool


class Epochs(chainer.dataset.Iterator):
    """Batches that never straddle two epochs. All of an epoch's randomness follows from its number.

    Given `length`, a batch holds items of about one length, which an LSTM reads in fewer steps.
    """

    def __init__(
        self, instances: Sequence[Any], batch_size: int, seed: int, length: Callable[[Any], int] | None = None
    ) -> None:
        self.instances, self.batch_size, self.seed, self.length = instances, batch_size, seed, length
        self.epoch, self.position, self.is_new_epoch = 0, 0, False

    def __next__(self) -> list[Any]:
        if self.position == 0:
            np.random.seed(derive_seed(self.seed, "epoch", self.epoch))
            self.order = np.random.permutation(len(self.instances))
            if self.length:
                self._group(np.array([self.length(instance) for instance in self.instances]))
        batch = [self.instances[index] for index in self.order[self.position :][: self.batch_size]]
        self.position = (self.position + len(batch)) % len(self.instances)
        self.is_new_epoch = self.position == 0
        self.epoch += self.is_new_epoch
        return batch

    @property
    def epoch_detail(self) -> float:
        return self.epoch + self.position / len(self.instances)

    def _group(self, lengths: np.ndarray) -> None:
        """Sort the order pool by pool, and shuffle the batches again. A last, short one stays as it is."""
        full = self.order[: len(self.order) - len(self.order) % self.batch_size]
        pools = np.arange(len(full)) // (POOL * self.batch_size)
        batches = full[np.lexsort((lengths[full], pools))].reshape(-1, self.batch_size)
        full[:] = np.random.permutation(batches).ravel()


class BatchUpdater(chainer.training.StandardUpdater):
    """Clipped Adam on any network. A subclass says what the loss of a batch is."""

    def __init__(self, network: chainer.Link, schedule: Schedule, epochs: Epochs, ranks: Ranks) -> None:
        self.adam = ClippedAdam(schedule.learning_rate, schedule.adam_betas, schedule.max_gradient_norm)
        super().__init__(epochs, self.adam.setup(network))
        self.network, self.schedule, self.epochs, self.ranks = network, schedule, epochs, ranks
        self.losses: list[float] = []
        keep_freed_memory()

    def partial_losses(self, batch: Sequence[Any], share: Sequence[Any]) -> Iterator[Variable]:
        """What this rank's `share` adds to the batch's loss, in parts that are small enough for memory."""
        raise NotImplementedError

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
        if (schedule := self.schedule).annealing:
            updates = schedule.epochs * math.ceil(len(self.epochs.instances) / schedule.batch_size)
            self.adam.learning_rate = schedule.learning_rate * (1 - self.iteration / updates)
        self.losses.append(self.learn(batch))

    def learn(self, batch: Sequence[Any]) -> float:
        """One update. The batch is shared out over the ranks, and the gradients of all its parts add up."""
        self.network.cleargrads()
        total = 0.0
        for loss in self.partial_losses(batch, self.ranks.own_share(batch)):
            loss.backward()
            total += float(loss.array)
            del loss  # frees this part's graph before the next is built
        total = self.ranks.add_up(self.network, total)
        if not math.isfinite(total):
            raise FloatingPointError(f"the loss is {'NaN' if math.isnan(total) else 'infinite'}")
        self.adam.update()
        return total


def with_repeats(instances: Sequence[Instance], settings: Settings) -> list[Instance]:
    """Over-sampling, which section 8 does not do and so no preset does."""
    return [
        instance
        for instance in instances
        for _ in range(max(getattr(settings, f"{name}_repeats", 1) for name in instance.targets))
    ]


class Updater(BatchUpdater):
    """For the Hitachi network."""

    def __init__(
        self, network: Network, instances: Sequence[Instance], seed: int, ranks: Ranks = ALONE
    ) -> None:
        settings = network.settings
        epochs = Epochs(with_repeats(instances, settings), settings.batch_size, seed)
        super().__init__(network, settings, epochs, ranks)
        self.multiplier = bfloat16_if_large if network.training_arithmetic == "bfloat16" else Multiplier

    def partial_losses(self, batch: Sequence[Instance], share: Sequence[Instance]) -> Iterator[Variable]:
        sentences = [instance.sentence for instance in batch]
        for part in within_budget(share, lambda instance: instance.sentence):
            with using_multiplier(self.multiplier):
                sums = self.network(part)
            yield objective(self.network.settings, sums, sentences)
            del sums  # frees this part's graph before the next is built
