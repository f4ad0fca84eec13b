"""Appendix A.1 and section 8: one training run, from random weights or from the multi-task model."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import write_json
from hitachi_mrp.frameworks.codec import Lexicons
from hitachi_mrp.frameworks.registry import frameworks_of
from hitachi_mrp.nn.backend import chainer
from hitachi_mrp.settings import Settings
from hitachi_mrp.training.checkpoint import load_network, save_network
from hitachi_mrp.training.network import Network, fit_codec
from hitachi_mrp.training.stopping import JOINT, EarlyStopping, Validation
from hitachi_mrp.training.updater import Updater


@dataclass(frozen=True)
class Training:
    settings: Settings
    seed: int
    start_from: Path | None = None  # a checkpoint to fine-tune, or whose encoder to transfer

    def run(
        self,
        corpus: Corpus,
        pretrained: Pretrained,
        folder: Path,
        report: Callable[[float], None] = lambda _: None,
    ) -> None:
        """Write the best network by each criterion to `folder/<criterion>`, and the log to `training.json`.

        `report` hears what share of the epochs is done.
        """
        network = self._network(corpus, pretrained)
        instances, discarded = network.instances(corpus.train)
        if not instances:
            raise UserError(f"no training graph is usable: {dict(discarded)}")
        updater = Updater(network, instances, self.seed)
        validate, stopping = Validation(network, corpus.stopping), EarlyStopping(self.settings.patience)
        curve: list[dict[str, Any]] = []

        def end_epoch(_: chainer.training.Trainer) -> None:
            epoch, updates, values = updater.epoch, updater.iteration, validate()
            curve.append(
                {"epoch": epoch, "updates": updates, "loss": fmean(updater.losses), "validation": values}
            )
            updater.losses.clear()
            if updates >= self.settings.min_updates or epoch == self.settings.epochs:
                for criterion in stopping.improved(epoch, updates, values):
                    save_network(
                        network,
                        folder / criterion,
                        list(network.heads) if criterion == JOINT else [criterion],
                    )
            report(epoch / self.settings.epochs)

        def finished(_: chainer.training.Trainer) -> bool:
            return updater.epoch == self.settings.epochs or stopping.exhausted(updater.epoch)

        trainer = chainer.training.Trainer(updater, finished, out=str(folder))
        trainer.extend(end_epoch, trigger=lambda _: updater.is_new_epoch)
        try:
            with chainer.using_config("type_check", False):
                trainer.run(show_loop_exception_msg=False)
        except FloatingPointError as error:
            raise UserError(f"training diverged in epoch {len(curve) + 1}: {error}") from None
        log = {
            "sentences": len(instances),
            "discarded": dict(discarded),
            "updates": updater.iteration,
            "stopped_early": stopping.exhausted(updater.epoch),
            "best": {criterion: asdict(best) for criterion, best in stopping.best.items()},
            "curve": curve,
        }
        write_json(folder / "training.json", log)

    def _network(self, corpus: Corpus, pretrained: Pretrained) -> Network:
        np.random.seed(self.seed)
        frameworks, lexicons = frameworks_of(self.settings.task), Lexicons(corpus.semi)
        if self.start_from is None:
            return Network.untrained(self.settings, frameworks, corpus.train, lexicons, pretrained)
        network = load_network(self.start_from, pretrained, self.settings, frameworks)
        for name in frameworks:
            if name not in network.heads:
                network.add_head(name, fit_codec(name, corpus.train, lexicons))
        return network
