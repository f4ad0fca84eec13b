"""A model for a user's own corpus: one run for each task, with no search."""

import shutil
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.corpora.terms import SUPPLIED, training_terms
from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import keep_permissions, read_json, require_writable, write_json
from hitachi_mrp.frameworks.registry import REGISTRY
from hitachi_mrp.nn.device import select_device
from hitachi_mrp.training.curves import draw_curves
from hitachi_mrp.training.folders import claimed, writing
from hitachi_mrp.training.loop import LOG, Report, Training
from hitachi_mrp.training.model_folder import early_stopping_score, record_validation, save_model
from hitachi_mrp.training.ranks import current_ranks
from hitachi_mrp.training.recipe import Recipe
from hitachi_mrp.training.search import derive_seed


def check_free(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} exists, and training never replaces anything. Choose another with --out.")
    require_writable(folder)


@dataclass(frozen=True)
class OwnModel:
    corpus: Corpus
    recipe: Recipe
    files: Sequence[Path] = ()  # that the corpus was read from

    def __post_init__(self) -> None:
        if not self.tasks:
            raise UserError("there is no graph to train on")
        for name in (name for names in self.tasks.values() for name in names):
            needed = {name, REGISTRY[name].builds_on or name}
            for part, examples in (("training", self.corpus.train), ("validation", self.corpus.stopping)):
                if not any(needed <= example.graphs.keys() for example in examples):
                    graphs = " and ".join(sorted(needed))
                    raise UserError(
                        f"{name} needs {part} sentences with graphs in {graphs}, and there are none"
                    )

    @property
    def tasks(self) -> dict[str, list[str]]:
        """The frameworks of the corpus, by the task that trains them."""
        present = {name for example in self.corpus.train + self.corpus.stopping for name in example.graphs}
        tasks: dict[str, list[str]] = {}
        for name in filter(present.__contains__, REGISTRY):
            tasks.setdefault(REGISTRY[name].task, []).append(name)
        return tasks

    def train(self, folder: Path, gpu: int | None, reporter: Callable[[str], Report]) -> dict[str, Any]:
        """Write the model to `folder`, which appears whole, and return each task's log.

        Until then the work lies in `<folder>.partial`, from which the same call continues.
        """
        folder, ranks = folder.resolve(), current_ranks()
        work = folder.with_name(f"{folder.name}.partial")
        with ranks.failing_together(), ExitStack() as held:
            if ranks.leads:
                held.enter_context(claimed(work, folder))
                check_free(folder)
            pretrained = Pretrained(self.recipe.features, select_device(ranks.own_gpu(gpu)))
            pretrained.cache([example.sentence for example in self.corpus.train + self.corpus.stopping])
            logs = {}
            for task, frameworks in self.tasks.items():
                settings, seed = self.recipe.untuned(task, frameworks[0]), derive_seed(self.recipe.seed, task)
                training = Training(settings, seed, frameworks=tuple(frameworks))
                training.run(self.corpus, pretrained, work / task, reporter(task), gpu=gpu)
                logs[task] = ranks.leaders(read_json(work / task / LOG) if ranks.leads else None)
            if ranks.leads:
                self._publish(work, folder, pretrained, logs)
        return logs

    def _publish(self, work: Path, folder: Path, pretrained: Pretrained, logs: dict[str, Any]) -> None:
        draft = work / "model"
        shutil.rmtree(draft, ignore_errors=True)
        data = training_terms(self.corpus.report) | {file.name: SUPPLIED for file in self.files}
        with writing(folder):
            for task, frameworks in self.tasks.items():
                for name in frameworks:
                    best = logs[task]["best"][name]
                    save_model(draft, name, [work / task / name], pretrained, best, training_data=data)
                    record_validation(draft, name, early_stopping_score(name, best))
            write_json(draft / LOG, logs)
            draw_curves(logs, draft / "curves.png")
            keep_permissions(folder, draft)
            draft.rename(folder)
        for task in self.tasks:
            shutil.rmtree(work / task)
