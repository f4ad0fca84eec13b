"""One training run of the paper's network, from random weights or fine-tuned from the multi-task model."""

import math
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np
from pydantic_core import to_jsonable_python

from hitachi_mrp.code_digests import code_of_module
from hitachi_mrp.config.tasks import Settings
from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.digests import file_digest
from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.errors import UserError
from hitachi_mrp.frameworks.codec import Lexicons
from hitachi_mrp.improved.data import repeats, training_examples
from hitachi_mrp.nn.backend import Variable
from hitachi_mrp.nn.products import Multiplier, training_multiplier, using_multiplier, using_tf32
from hitachi_mrp.registry import REGISTRY, folders_of, frameworks_of
from hitachi_mrp.training.batches import Epochs, within_budget
from hitachi_mrp.training.checkpoint import load_network, save_network
from hitachi_mrp.training.loop import BatchUpdater, Report, TrainingTask, training_run
from hitachi_mrp.training.multitask import objective
from hitachi_mrp.training.network import Instance, Network, fit_codec
from hitachi_mrp.training.ranks import ALONE, Ranks
from hitachi_mrp.training.stopping import JOINT, Validation

# Records hold it, and `--check` refuses one of another method: change it when a release trains differently.
METHOD = "training 3"


@dataclass(frozen=True)
class Training:
    """A run's settings, seed and starting point. `run` trains it on a corpus."""

    settings: Settings
    seed: int
    start_from: Path | None = None  # a checkpoint to fine-tune, or whose encoder to transfer
    frameworks: tuple[str, ...] = ()  # by default all of the task's

    def run(
        self,
        corpus: Corpus,
        pretrained: Pretrained,
        folder: Path,
        report: Report = lambda _: None,
        *,
        gpu: int | None = None,
        state: Path | None = None,
    ) -> None:
        """Write the best network by each criterion to `folder/<criterion>`, and the log to `training.json`.

        `training_run` explains the other arguments, and how a killed run continues.
        """
        with training_run(folder, [JOINT, *REGISTRY], filter(None, [self.start_from]), gpu, state) as run:
            corpus = replace(corpus, train=training_examples(self.settings, corpus.train))
            network = self._network(corpus, pretrained).to_device(run.device)
            run.train(
                self._inputs(corpus, pretrained), lambda: self._task(network, corpus, run.ranks), report
            )

    def _task(self, network: Network, corpus: Corpus, ranks: Ranks) -> TrainingTask:
        def save(criterion: str, folder: Path) -> None:
            save_network(
                network, folder / criterion, list(network.heads) if criterion == JOINT else [criterion]
            )

        instances, discarded = network.instances(corpus.train)
        if not instances:
            raise UserError(f"no training graph is usable: {dict(discarded)}")
        validate = Validation(network, corpus.stopping)
        discarded.update({f"{why}, in validation": n for why, n in validate.discarded.items()})
        return TrainingTask(
            Updater(network, instances, self.seed, ranks),
            validate,
            save,
            facts={
                "sentences": len(instances),
                "discarded": dict(discarded),
                "trained_in": network.training_arithmetic,
            },
            min_updates=math.inf if self.settings.annealing else self.settings.min_updates,
        )

    def _network(self, corpus: Corpus, pretrained: Pretrained) -> Network:
        np.random.seed(self.seed)
        frameworks, lexicons = self.frameworks or frameworks_of(self.settings.task), Lexicons.of(corpus)
        if self.start_from is None:
            return Network.untrained(self.settings, frameworks, corpus.train, lexicons, pretrained)
        network = load_network(self.start_from, pretrained, self.settings, frameworks)
        for name in frameworks:
            if name not in network.heads:
                network.add_head(name, fit_codec(name, corpus.train, lexicons, self.settings))
        return network

    def _inputs(self, corpus: Corpus, pretrained: Pretrained) -> Iterator[object]:
        """Yield all that the result depends on."""
        yield code_of_module(type(self).__module__, folders_of(frameworks_of(self.settings.task)))
        yield from (self.settings.model_dump(mode="json"), self.seed, pretrained.fingerprints)
        yield pretrained.sources.precision
        if self.start_from:
            yield [file_digest(self.start_from / name) for name in ("network.json", "weights.h5")]
        yield from (self.frameworks, corpus.semi, corpus.valency, len(corpus.train))
        yield from map(to_jsonable_python, chain(corpus.train, corpus.stopping))


class Updater(BatchUpdater[Instance]):
    """Updates a `Network` by the objective of its task."""

    def __init__(
        self, network: Network, instances: Sequence[Instance], seed: int, ranks: Ranks = ALONE
    ) -> None:
        settings = network.settings
        repeated = [each for each in instances for _ in range(repeats(settings, each.sentence, each.targets))]
        super().__init__(network, settings, Epochs(repeated, settings.batch_size, seed), ranks)
        self.arithmetic = network.training_arithmetic
        self.multiplier = (
            training_multiplier(self.arithmetic == "bfloat16") if network.xp is np else Multiplier
        )

    def learn(self, batch: Sequence[Instance]) -> float:
        if self.ranks.size > 1:  # dealt out in this order, the ranks' shares are of nearly equal work
            batch = sorted(batch, key=lambda each: (list(each.targets), len(each.sentence.tokens)))
        with using_tf32() if self.arithmetic == "tf32" else nullcontext():
            return super().learn(batch)

    def partial_losses(self, batch: Sequence[Instance], share: Sequence[Instance]) -> Iterator[Variable]:
        sentences = [instance.sentence for instance in batch]
        for part in within_budget(share, lambda instance: instance.sentence):
            with using_multiplier(self.multiplier):
                sums = self.network(part)
            yield objective(self.network.settings, sums, sentences)
            del sums  # frees this part's graph before the next is built
