"""A model for a user's own corpus: one run for each task, unless the user asks for a search."""

import shutil
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from hitachi_mrp.config.own_recipe import is_inherited
from hitachi_mrp.config.recipe import Recipe
from hitachi_mrp.config.search import derive_seed
from hitachi_mrp.config.tasks import Settings, is_decoding
from hitachi_mrp.corpora.corpus import SUPPLIED, Corpus, training_terms
from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_json, replacing_folder, require_writable, write_json, writing
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.nn.device import Device, select_device
from hitachi_mrp.parsing.model_folder import (
    bundled_features,
    check_model,
    early_stopping_score,
    held_frameworks,
    members,
    record_validation,
    save_model,
    training_data_of,
)
from hitachi_mrp.parsing.parser import Parser
from hitachi_mrp.registry import REGISTRY
from hitachi_mrp.scoring.metrics import METRICS, own_metric
from hitachi_mrp.scoring.mrp import score_mrp
from hitachi_mrp.settings import CommonSettings, FeatureSources
from hitachi_mrp.training.checkpoint import load_frozen, read_description
from hitachi_mrp.training.curves import draw_curves
from hitachi_mrp.training.ensemble import Ensemble
from hitachi_mrp.training.extension import ExtendedTraining
from hitachi_mrp.training.loop import Report
from hitachi_mrp.training.ranks import current_ranks
from hitachi_mrp.training.state import LOG, claimed
from hitachi_mrp.training.trainer import Training


def check_free(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} exists, and training never replaces anything. Choose another with --out.")
    require_writable(folder)


@dataclass(frozen=True)
class InitialModel:
    """A model folder to fine-tune."""

    folder: Path

    def __post_init__(self) -> None:
        check_model(self.folder, [])
        if not self.frameworks:
            raise UserError(f"{self.folder} holds no model")
        check_model(self.folder, self.frameworks)

    @property
    def frameworks(self) -> list[str]:
        return held_frameworks(self.folder)

    @property
    def features(self) -> FeatureSources:
        return bundled_features(self.folder, self.checkpoint(self.frameworks[0]))

    def checkpoint(self, framework: str) -> Path:
        """The best member of an ensemble. A framework that the model lacks takes another's encoder."""
        return members(self.folder, self._source(framework))[0]

    def training_data(self, framework: str) -> dict[str, str]:
        return training_data_of(self.folder, self._source(framework))

    def fine_tuning(
        self, framework: str, settings: Settings, seed: int, chosen: Collection[str] = ()
    ) -> Training:
        """A run with these settings, but for those that shape the old network, and for its decoding.

        `chosen` are the settings that the user has set, whose decoding wins.
        """
        checkpoint = self.checkpoint(framework)
        # A new head shares only the encoder.
        kind = type(settings) if framework == self._source(framework) else CommonSettings
        kept = {
            key: value
            for key, value in read_description(checkpoint).settings
            if key in kind.model_fields and (is_inherited(key) or (is_decoding(key) and key not in chosen))
        }
        return ExtendedTraining(settings.model_copy(update=kept), seed, checkpoint, (framework,))

    def _source(self, framework: str) -> str:
        return framework if framework in self.frameworks else self.frameworks[0]


@dataclass(frozen=True)
class OwnModel:
    corpus: Corpus
    recipe: Recipe
    files: Sequence[Path] = ()  # that the corpus was read from
    trials: Mapping[str, int] = field(default_factory=dict)  # of the tasks that have a search
    initial: InitialModel | None = None
    chosen: Collection[str] = ()  # the settings that the user has set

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

    @cached_property
    def candidates(self) -> dict[str, dict[str, Training]]:
        """The runs that each framework's network is chosen from, by their names.

        DM and PSD share theirs, unless `improved` has them trained differently, or they are fine-tuned.
        """
        candidates = {}
        for task, frameworks in self.tasks.items():
            trainings = {name: self._trainings(name) for name in frameworks}
            is_shared = all(each == trainings[frameworks[0]] for each in trainings.values())
            for name in frameworks:
                stem = task if is_shared else name
                candidates[name] = {stem + suffix: each for suffix, each in trainings[name].items()}
        return candidates

    @property
    def runs(self) -> dict[str, Training]:
        return {run: training for each in self.candidates.values() for run, training in each.items()}

    def _trainings(self, framework: str) -> dict[str, Training]:
        """The framework's runs, by the suffix of their names."""
        task, recipe = REGISTRY[framework].task, self.recipe.with_improvements(framework)
        together = tuple(self.tasks[task])
        runs = {f".{n}": recipe.trial(task, n) for n in range(1, self.trials.get(task, 0) + 1)}
        trainings = {}
        for suffix, settings in (runs or {"": recipe.untuned(task, together[0])}).items():
            seed = derive_seed(recipe.seed, task + suffix)
            if self.initial:
                trainings[suffix] = self.initial.fine_tuning(framework, settings, seed, self.chosen)
            else:
                trainings[suffix] = Training(settings, seed, None, together)
        return trainings

    def train(self, folder: Path, gpu: int | None, reporter: Callable[[str], Report]) -> dict[str, Any]:
        """Write the model to `folder`, which appears whole, and return the log of each run that it keeps.

        Until then the work lies in `<folder>.partial`, from which the same call continues.
        """
        folder, ranks = folder.resolve(), current_ranks()
        work = folder.with_name(f"{folder.name}.partial")
        with ranks.failing_together(), ExitStack() as held:
            if ranks.leads:
                held.enter_context(claimed(work, folder))
                check_free(folder)
            device = select_device(ranks.own_gpu(gpu))
            pretrained = Pretrained(self.recipe.features, device)
            pretrained.cache([example.sentence for example in self.corpus.train + self.corpus.stopping])
            for run, training in self.runs.items():
                training.run(self.corpus, pretrained, work / run, reporter(run), gpu=gpu)
            logs = {}
            if ranks.leads:
                logs = self._kept_logs(work, pretrained, device)
                self._publish(work, folder, pretrained, device, logs)
            return ranks.broadcast(logs)

    def _kept_logs(self, work: Path, pretrained: Pretrained, device: Device) -> dict[str, Any]:
        """The logs of the kept runs. In each, `best` has only the frameworks that take its network."""
        logs: dict[str, Any] = {}
        for name, runs in self.candidates.items():
            compared = runs if len(runs) > 1 else ()
            scores = {run: self._validation_f1(name, work / run, pretrained, device) for run in compared}
            kept = max(runs, key=lambda run: scores.get(run, 0))
            log = read_json(work / kept / LOG)
            best = log["best"][name] | ({"trials": scores} if scores else {})
            logs.setdefault(kept, log | {"best": {}})["best"][name] = best
        return logs

    def _validation_f1(self, framework: str, run: Path, pretrained: Pretrained, device: Device) -> float:
        """The score that chooses among trials. Losses would not do, as the trials weigh them differently."""
        examples = [example for example in self.corpus.stopping if framework in example.graphs]
        parser = Ensemble(framework, [load_frozen(run / framework, pretrained, device)])
        graphs = parser.parse([example.sentence for example in examples])
        return score_mrp([example.graphs[framework] for example in examples], graphs)[framework].all.f

    def _own_score(self, framework: str, parser: Parser) -> dict[str, Any]:
        """The F1 on the validation graphs by the framework's own metric, or by MRP's if it has none."""
        examples = [example for example in self.corpus.stopping if framework in example.graphs]
        gold = [example.graphs[framework] for example in examples]
        graphs = parser.parse([example.sentence for example in examples])[framework]
        if framework not in FRAMEWORKS:
            return {"metric": "mrp", "f1": score_mrp(gold, graphs)[framework].all.f, "graphs": len(gold)}
        metric = own_metric(framework)
        f1 = METRICS[metric].score(framework, gold, graphs).total().f
        return {"metric": metric, "f1": f1, "graphs": len(gold)}

    def _publish(
        self, work: Path, folder: Path, pretrained: Pretrained, device: Device, logs: dict[str, Any]
    ) -> None:
        """Each framework's entry in `logs` gains its `score`, which is that of the model as it is saved."""
        own_data = training_terms(self.corpus.report) | {file.name: SUPPLIED for file in self.files}
        kept = {name: (run, best) for run, log in logs.items() for name, best in log["best"].items()}
        with writing(folder), replacing_folder(folder) as draft:
            for name, (run, best) in kept.items():
                decoding = self.recipe.improvements(name, decoding=True)
                data = (self.initial.training_data(name) if self.initial else {}) | own_data
                save_model(draft, name, [work / run / name], pretrained, best, decoding, training_data=data)
            for name, (_, best) in kept.items():
                parser = Parser.load(draft, [name], lambda _: pretrained, device, well_formed=True)
                best["score"] = self._own_score(name, parser)
                record_validation(draft, name, early_stopping_score(name, best) | {"score": best["score"]})
            write_json(draft / LOG, logs)
            draw_curves(logs, draft / "curves.png")
            check_free(folder)  # again, as training may have taken hours
        for run in self.runs:
            shutil.rmtree(work / run)
