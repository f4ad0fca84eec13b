"""Mini-batches (Appendix A.1), and the parts of a batch that are small enough for memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Generic, TypeVar

import numpy as np

from hitachi_mrp.config.search import derive_seed
from hitachi_mrp.nn.backend import chainer
from hitachi_mrp.text.sentence import Sentence

Item = TypeVar("Item")

TOKEN_BUDGET = 2400
POOL = 16  # batches whose items are sorted by length together


class Epochs(chainer.dataset.Iterator, Generic[Item]):
    """Batches that never straddle two epochs. All of an epoch's randomness follows from its number.

    Given `length`, a batch holds items of about one length, which an LSTM reads in fewer steps.
    """

    def __init__(
        self,
        instances: Sequence[Item],
        batch_size: int,
        seed: int,
        length: Callable[[Item], int] | None = None,
    ) -> None:
        self.instances, self.batch_size, self.seed, self.length = instances, batch_size, seed, length
        self.epoch, self.position, self.is_new_epoch = 0, 0, False

    def __next__(self) -> list[Item]:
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


def within_budget(items: Iterable[Item], sentence_of: Callable[[Item], Sentence]) -> Iterator[list[Item]]:
    """Consecutive groups of at most `TOKEN_BUDGET` tokens. A longer sentence stands alone."""
    group: list[Item] = []
    used = 0
    for item in items:
        size = len(sentence_of(item).tokens) + 1
        if group and used + size > TOKEN_BUDGET:
            yield group
            group, used = [], 0
        group.append(item)
        used += size
    if group:
        yield group
