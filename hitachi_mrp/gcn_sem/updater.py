"""The data and the updater with which the language model and the tagger join the training loop."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.errors import UserError
from hitachi_mrp.gcn_sem.settings import TrainingSettings
from hitachi_mrp.nn.backend import Variable, chainer
from hitachi_mrp.text.sentence import Example
from hitachi_mrp.training.batches import Epochs, within_budget
from hitachi_mrp.training.loop import BatchUpdater
from hitachi_mrp.training.ranks import Ranks


class TokenUpdater(BatchUpdater):
    """Updates from items that have a `sentence`, by a `loss` that is summed over their tokens.

    A batch has sentences of about one length, so it is divided by the tokens of an average batch. Its own
    number would make a token of a short sentence count for more.
    """

    def __init__(
        self,
        network: chainer.Link,
        loss: Callable[[Sequence[Any]], Variable],
        items: Sequence[Any],
        settings: TrainingSettings,
        seed: int,
        ranks: Ranks,
    ) -> None:
        super().__init__(network, settings, Epochs(items, settings.batch_size, seed, _length), ranks)
        self.loss = loss
        self.scale = math.ceil(len(items) / settings.batch_size) / sum(map(_length, items))

    def partial_losses(self, batch: Sequence[Any], share: Sequence[Any]) -> Iterator[Variable]:
        for part in within_budget(share, lambda item: item.sentence):
            yield self.loss(part) * self.scale


def training_and_dev(corpus: Corpus) -> tuple[list[Example], list[Example]]:
    """The only parts of a corpus that training reads."""
    train, dev = (
        [example for example in part if example.sentence.tokens and "ucca" in example.graphs]
        for part in (corpus.train, corpus.stopping)
    )
    if not train or not dev:
        raise UserError(f"the {'development' if train else 'training'} data has no ucca graph")
    return train, dev


def _length(item: Any) -> int:
    return len(item.sentence.tokens)
