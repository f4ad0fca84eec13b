"""The loop that trains every network (Appendix A.1).

A `BatchUpdater` makes the updates. A `Run` validates after each epoch, stops early, survives a kill, and
publishes its result whole.
"""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean
from typing import Generic, Protocol

import numpy as np

from hitachi_mrp.config.search import derive_seed
from hitachi_mrp.digests import digest_of
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import beside, discard_drafts, read_json, replacing_folder, write_json, writing
from hitachi_mrp.nn.adam import ClippedAdam
from hitachi_mrp.nn.backend import Array, Variable, chainer
from hitachi_mrp.nn.device import Device, keep_freed_memory, seed_generators, select_device
from hitachi_mrp.training.batches import Epochs, Item
from hitachi_mrp.training.ranks import Ranks, current_ranks
from hitachi_mrp.training.state import LOG, Progress, SavedState, check_replaceable, claimed
from hitachi_mrp.training.stopping import EarlyStopping

CURVE_INTERVAL = 5  # epochs between validations before `min_updates`, when only the curve needs them

Report = Callable[[float], None]


class Schedule(Protocol):
    """The settings that the loop reads, whatever the network."""

    learning_rate: float
    adam_betas: tuple[float, float]
    max_gradient_norm: float
    batch_size: int
    epochs: int
    patience: int | None
    annealing: bool


class BatchUpdater(chainer.training.StandardUpdater, Generic[Item]):
    """Clipped Adam on any network. A subclass says what the loss of a batch is."""

    def __init__(self, network: chainer.Link, schedule: Schedule, epochs: Epochs[Item], ranks: Ranks) -> None:
        self.adam = ClippedAdam(schedule.learning_rate, schedule.adam_betas, schedule.max_gradient_norm)
        super().__init__(epochs, self.adam.setup(network))
        self.network, self.schedule, self.epochs, self.ranks = network, schedule, epochs, ranks
        self.losses: list[float] = []
        keep_freed_memory()

    def partial_losses(self, batch: Sequence[Item], share: Sequence[Item]) -> Iterator[Variable]:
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

    def learn(self, batch: Sequence[Item]) -> float:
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


@dataclass(frozen=True)
class TrainingTask:
    """What the loop needs to know of one kind of network."""

    updater: BatchUpdater
    validate: Callable[[], dict[str, float]]  # a value for each criterion; higher is better
    save: Callable[[str, Path], None]  # writes the network, which is at its best by a criterion, to a folder
    facts: Mapping[str, object]  # for the log
    min_updates: float  # before that many, only the last epoch can be kept


@contextmanager
def training_run(
    folder: Path, outputs: Collection[str], sources: Iterable[Path], gpu: int | None, state: Path | None
) -> Iterator["Run"]:
    """Claim `folder` for a run that writes the files `outputs` and the log there, and that reads `sources`.

    `folder` appears whole, at the end. Until then each epoch is saved in `state`, by default a hidden folder
    beside it, and the same run continues from there. Under `mpiexec` all ranks make this call, and those of
    a machine take the GPUs from `gpu` up.
    """
    folder, ranks = folder.resolve(), current_ranks()
    state = (state or beside(folder, "state")).resolve()
    with ranks.failing_together(), ExitStack() as held:
        run = Run(folder, SavedState(state), ranks, select_device(ranks.own_gpu(gpu)))
        if ranks.leads:
            for path in (state, *sources):
                if path.resolve().is_relative_to(folder):
                    raise UserError(f"{path} must lie outside {folder}, which training replaces")
            check_replaceable(folder, [LOG, *outputs])
            held.enter_context(claimed(state, state))
            held.enter_context(claimed(beside(folder, "claim"), folder))
            with writing(folder):
                discard_drafts(folder)
        yield run
        if ranks.leads:
            run.saved.clear()
        ranks.broadcast(None)  # no rank returns before the folder is there


@dataclass(frozen=True)
class Run:
    folder: Path
    saved: SavedState
    ranks: Ranks
    device: Device

    def train(self, inputs: Iterable[object], prepare: Callable[[], TrainingTask], report: Report) -> None:
        """Train, unless a finished run had the same `inputs`, which are all that the result depends on.

        `report` is called with the share of the epochs that is done.
        """
        ranks, digest = self.ranks, digest_of(inputs)
        if ranks.broadcast(digest) != digest:
            raise UserError(f"rank {ranks.rank} has other settings, data or weights than rank 0")
        if ranks.broadcast(ranks.leads and _made_from(self.folder) == digest):
            return
        task = prepare()
        progress = ranks.broadcast(self.saved.open(digest) if ranks.leads else None)
        assert progress
        stopping = EarlyStopping(task.updater.schedule.patience, progress.best)
        self._continue(task, progress, stopping, report)
        if ranks.leads:
            with writing(self.folder), replacing_folder(self.folder) as draft:
                for criterion, best in progress.best.items():
                    self.saved.load_weights(best.epoch, arrays_of(task.updater.network))
                    task.save(criterion, draft)
                write_json(draft / LOG, {**task.facts, **_log(progress, stopping)})

    def _continue(
        self, task: TrainingTask, progress: Progress, stopping: EarlyStopping, report: Report
    ) -> None:
        """Go on from `progress`, and keep it up to date."""
        updater, saved, ranks = task.updater, self.saved, self.ranks
        weights, moments, epochs = arrays_of(updater.network), updater.adam.moments, updater.schedule.epochs
        if ranks.leads and progress.epoch:
            saved.load_weights(progress.epoch, weights)
            saved.load_moments(progress.epoch, moments)
        ranks.copy_from_leader([*weights.values(), *moments.values()])
        updater.skip_to(progress.epoch, progress.updates)

        def end_epoch(_: chainer.training.Trainer) -> None:
            epoch, updates = progress.epoch, progress.updates = updater.epoch, updater.iteration
            can_be_kept = updates >= task.min_updates or epoch == epochs
            measured = can_be_kept or epoch % CURVE_INTERVAL == 0
            values = ranks.broadcast(task.validate() if ranks.leads and measured else {})
            if not np.isfinite([*values.values()]).all():
                raise FloatingPointError("the validation loss is not finite")
            progress.curve.append(
                {"epoch": epoch, "updates": updates, "loss": fmean(updater.losses), "validation": values}
            )
            updater.losses.clear()
            if can_be_kept:
                stopping.improved(epoch, updates, values)
            if ranks.leads:
                saved.save(progress, weights, moments)
                report(epoch / epochs)

        def finished(_: chainer.training.Trainer) -> bool:
            return updater.epoch == epochs or stopping.exhausted(updater.epoch)

        trainer = chainer.training.Trainer(updater, finished, out=".")  # it writes nothing, but makes `out`
        trainer.extend(end_epoch, trigger=lambda _: updater.is_new_epoch)
        try:
            with chainer.using_config("type_check", False), np.errstate(all="ignore"):  # NaN is checked for
                trainer.run(show_loop_exception_msg=False)
        except FloatingPointError as error:
            raise UserError(f"training diverged in epoch {len(progress.curve) + 1}: {error}") from None


def arrays_of(network: chainer.Link) -> dict[str, Array]:
    """The parameters' own arrays, by name. They are all that training changes."""
    return {name: parameter.array for name, parameter in sorted(network.namedparams())}


def _log(progress: Progress, stopping: EarlyStopping) -> dict[str, object]:
    return {
        "inputs": progress.inputs,
        "updates": progress.updates,
        "stopped_early": stopping.exhausted(progress.epoch),
        "best": {criterion: asdict(best) for criterion, best in progress.best.items()},
        "curve": progress.curve,
    }


def _made_from(folder: Path) -> str | None:
    """The digest of the inputs of the run whose result is in `folder`."""
    with suppress(UserError):
        return read_json(folder / LOG).get("inputs")
    return None
