"""Appendix A.1 and section 8: one training run, from random weights or from the multi-task model."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass, replace
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from pydantic_core import to_jsonable_python

from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.encoder.storage import digest_of
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import file_digest, read_json, write_json
from hitachi_mrp.frameworks.codec import Lexicons
from hitachi_mrp.frameworks.registry import REGISTRY, frameworks_of
from hitachi_mrp.nn.backend import chainer
from hitachi_mrp.nn.device import select_device
from hitachi_mrp.settings import Settings
from hitachi_mrp.training.augmentation import training_examples
from hitachi_mrp.training.checkpoint import load_network, save_network
from hitachi_mrp.training.folders import beside, check_replaceable, claimed, discard_drafts, publishing
from hitachi_mrp.training.network import Network, fit_codec
from hitachi_mrp.training.ranks import current_ranks
from hitachi_mrp.training.state import Progress, SavedState
from hitachi_mrp.training.stopping import JOINT, EarlyStopping, Validation
from hitachi_mrp.training.updater import Updater

LOG = "training.json"
# Part of the digest of a run's inputs: change it whenever an older state could not be continued.
METHOD = "training 1"
CURVE_INTERVAL = 5  # epochs between validations before `min_updates`, when only the curve needs them

Report = Callable[[float], None]


@dataclass(frozen=True)
class Training:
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

        `folder` appears whole, at the end. Until then each epoch is saved in `state`, by default a hidden
        folder beside it, and the same call continues from there. `report` hears what share of the epochs is
        done. Under `mpiexec` all ranks make this call, and those of a machine take the GPUs from `gpu` up.
        """
        folder, ranks = folder.resolve(), current_ranks()
        state, drafts = (state or beside(folder, "state")).resolve(), beside(folder, "draft")
        with ranks.failing_together(), ExitStack() as held:
            device = select_device(ranks.own_gpu(gpu))
            saved = SavedState(state)
            if ranks.leads:
                self._check_folders(folder, state)
                held.enter_context(claimed(state, state))
                held.enter_context(claimed(drafts, folder))
                discard_drafts(drafts)
            corpus = replace(corpus, train=training_examples(self.settings, corpus.train))
            network = self._network(corpus, pretrained).to_device(device)
            inputs = digest_of(self._inputs(corpus, pretrained))
            if ranks.leaders(inputs) != inputs:
                raise UserError(f"rank {ranks.rank} has other settings, data or weights than rank 0")
            # A finished run is not made again.
            if not ranks.leaders(ranks.leads and _made_from(folder) == inputs):
                instances, discarded = network.instances(corpus.train)
                if not instances:
                    raise UserError(f"no training graph is usable: {dict(discarded)}")
                validate = Validation(network, corpus.stopping)
                discarded.update({f"{why}, in validation": n for why, n in validate.discarded.items()})
                progress = ranks.leaders(saved.open(inputs) if ranks.leads else None)
                assert progress
                self._train(Updater(network, instances, self.seed, ranks), validate, progress, saved, report)
                if ranks.leads:
                    with publishing(folder, drafts) as draft:
                        _save_best(network, progress, saved, draft)
                        counts = {"sentences": len(instances), "discarded": dict(discarded)}
                        write_json(draft / LOG, counts | self._log(progress))
            if ranks.leads:
                saved.clear()
            ranks.leaders(None)  # no rank returns before the folder is there

    def _train(
        self, updater: Updater, validate: Validation, progress: Progress, saved: SavedState, report: Report
    ) -> None:
        """Go on from `progress`, and keep it up to date."""
        settings, network, ranks = self.settings, updater.network, updater.ranks
        moments, stopping = updater.adam.moments, EarlyStopping(settings.patience, progress.best)
        if ranks.leads and progress.epoch:
            saved.load_weights(progress.epoch, network.arrays)
            saved.load_moments(progress.epoch, moments)
        ranks.copy_from_leader([*network.arrays.values(), *moments.values()])
        updater.skip_to(progress.epoch, progress.updates)

        def end_epoch(_: chainer.training.Trainer) -> None:
            epoch, updates = progress.epoch, progress.updates = updater.epoch, updater.iteration
            is_ripe = updates >= settings.min_updates and not settings.annealing
            can_be_kept = is_ripe or epoch == settings.epochs
            measured = can_be_kept or epoch % CURVE_INTERVAL == 0
            values = ranks.leaders(validate() if ranks.leads and measured else {})
            progress.curve.append(
                {"epoch": epoch, "updates": updates, "loss": fmean(updater.losses), "validation": values}
            )
            updater.losses.clear()
            if can_be_kept:
                stopping.improved(epoch, updates, values)
            if ranks.leads:
                saved.save(progress, network.arrays, moments)
                report(epoch / settings.epochs)

        def finished(_: chainer.training.Trainer) -> bool:
            return updater.epoch == settings.epochs or stopping.exhausted(updater.epoch)

        trainer = chainer.training.Trainer(updater, finished, out=".")  # it writes nothing, but makes `out`
        trainer.extend(end_epoch, trigger=lambda _: updater.is_new_epoch)
        try:
            with chainer.using_config("type_check", False), np.errstate(all="ignore"):  # NaN is checked for
                trainer.run(show_loop_exception_msg=False)
        except FloatingPointError as error:
            raise UserError(f"training diverged in epoch {len(progress.curve) + 1}: {error}") from None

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
        """All that the result depends on."""
        yield from (METHOD, self.settings.model_dump(mode="json"), self.seed, pretrained.fingerprints)
        if self.start_from:
            yield [file_digest(self.start_from / name) for name in ("network.json", "weights.h5")]
        yield from (self.frameworks, corpus.semi, corpus.valency, len(corpus.train))
        yield from map(to_jsonable_python, chain(corpus.train, corpus.stopping))

    def _check_folders(self, folder: Path, state: Path) -> None:
        for path in filter(None, [state, self.start_from]):
            if path.resolve().is_relative_to(folder):
                raise UserError(f"{path} must lie outside {folder}, which training replaces")
        check_replaceable(folder, [LOG, JOINT, *REGISTRY])

    def _log(self, progress: Progress) -> dict[str, Any]:
        return {
            "inputs": progress.inputs,
            "updates": progress.updates,
            "stopped_early": EarlyStopping(self.settings.patience, progress.best).exhausted(progress.epoch),
            "best": {criterion: asdict(best) for criterion, best in progress.best.items()},
            "curve": progress.curve,
        }


def _save_best(network: Network, progress: Progress, saved: SavedState, folder: Path) -> None:
    for criterion, best in progress.best.items():
        saved.load_weights(best.epoch, network.arrays)
        save_network(network, folder / criterion, list(network.heads) if criterion == JOINT else [criterion])


def _made_from(folder: Path) -> str | None:
    """The digest of the inputs of the run whose result is in `folder`."""
    with suppress(UserError):
        return read_json(folder / LOG).get("inputs")
    return None
