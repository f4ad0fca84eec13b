"""Every declared ablation, in each of its frameworks, as a pair of jobs or a reason why it cannot run.

A pair has two arms, the baseline and the changed system. A job is named after how it differs from Table 3's,
so equal ones are made once.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from hitachi_mrp.config.recipe import Recipe
from hitachi_mrp.config.tasks import Settings, fixes_a_shape, is_decoding, keys_of
from hitachi_mrp.digests import digest_of
from hitachi_mrp.errors import UserError, first_problem
from hitachi_mrp.registry import REGISTRY, foundations_of, frameworks_of
from hitachi_mrp.reproduction.hitachi import places
from hitachi_mrp.reproduction.hitachi.ablations.declaration import BUILT_IN, Ablation, Arm, read_ablations
from hitachi_mrp.reproduction.hitachi.ablations.results import Entry, NotRun, ScoredOn
from hitachi_mrp.reproduction.hitachi.ablations.scoring import Member, ScoreArm, System
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.plan import Trainings, training_job
from hitachi_mrp.reproduction.hitachi.steps import Train
from hitachi_mrp.reproduction.workflow.jobs import Job
from hitachi_mrp.settings import FeatureSources

SMALLEST_ENSEMBLE = 3  # with fewer, a vote has no majority
_TITLES = {"glove": "GloVe", "elmo": "ELMo", "bert": "BERT"}
_COST_OF_A_SEED = 0.1


@dataclass(frozen=True)
class Pair:
    entry: Entry
    baseline: ScoreArm
    ablated: ScoreArm
    retrains: bool  # whether it needs any training but the trials of the search
    remarks: list[str]

    @property
    def jobs(self) -> list[str]:
        return [_job_name(self.baseline), _job_name(self.ablated)]

    @property
    def checkpoints(self) -> list[tuple[str, str]]:
        """The training and the framework of each network that parses for it."""
        systems = self.baseline.systems + self.ablated.systems
        used = ((each.training, name) for system in systems for name in system for each in system[name])
        return list(dict.fromkeys(used))


class _LackingFeatureError(Exception):
    """An arm needs weights that this run does not have."""


class _BadSettingError(Exception):
    """An arm's settings are invalid, alone or beside those of the run."""


class _Arms(Trainings):
    """Turns an `Arm` into the jobs that train and score it."""

    def __init__(self, experiment: Experiment, seeds: int) -> None:
        super().__init__(experiment)
        self.why_no_bert, self.seeds = experiment.why_no_bert, seeds

    def score(self, arm: Arm, framework: str, scored_on: ScoredOn) -> ScoreArm:
        """Add the job that scores an arm, and all that it needs."""
        features = self._sources(arm)
        changed = {key for key in ("gold_dm", "ensemble") if getattr(arm, key)}
        systems: list[System] = []
        for seed in range(1, self.seeds + 1):
            systems.append({})
            for name in (*foundations_of(framework), framework):
                for number in self._voters(seed) if arm.ensemble and REGISTRY[name].ensembles else [seed]:
                    member, keys = self._member(arm, name, number, features)
                    systems[-1].setdefault(name, []).append(member)
                    changed |= keys
        members = [member for system in systems for each in system.values() for member in each]
        identity = [[member.model_dump() for member in members], arm.gold_dm, scored_on]
        step = ScoreArm(
            name=f"{framework}.{_tag(min(changed, default='baseline'), identity)}",
            framework=framework,
            systems=systems,
            features=features,
            scored_on=scored_on,
            gold_foundation=arm.gold_dm,
        )
        needs = list(dict.fromkeys(training_job(member.training) for member in members))
        cost = _COST_OF_A_SEED * self.seeds
        counts = places.arm_counts(step.name)
        self.add(Job(_job_name(step), step, needs, [counts], [counts.parent], cost=cost))
        return step

    def _voters(self, seed: int) -> list[int]:
        """A tie goes to the first. Were that one trial in all seeds, its luck would pass for the vote's."""
        return list(dict.fromkeys([seed, *range(1, max(self.seeds, SMALLEST_ENSEMBLE) + 1)]))

    def _member(self, arm: Arm, name: str, number: int, features: FeatureSources) -> tuple[Member, set[str]]:
        """Returns one network, and the keys in which it differs from the run that it is paired with."""
        base, wanted = self._base(arm, name, number)
        task = base.settings.task
        wanted = wanted | {key: value for key, value in arm.settings.items() if key in keys_of(task)}
        before, after = (each.model_dump(mode="json") for each in (base.settings, _with(base, wanted)))
        differing = {key: after[key] for key in sorted(after) if after[key] != before[key]}
        training = {key: value for key, value in differing.items() if not is_decoding(key)}
        update: dict[str, Any] = {"settings": _with(base, training), "features": features}
        training |= {key: bool(source) for key, source in features if source != getattr(base.features, key)}
        if not arm.joint_training and frameworks_of(task) != [name]:
            update["frameworks"] = (name,)
            training[f"{name}_alone"] = True
        if training:
            update |= {"name": f"ablated.{base.name}.{_tag(min(training), training)}", "variant": None}
        decoding = {key: value for key, value in differing.items() if is_decoding(key)}
        member = Member(training=self.add_training(base.model_copy(update=update)), decoding=decoding)
        return member, {*training, *decoding} or ({"multitask"} if base.features.bert else set())

    def _base(self, arm: Arm, name: str, number: int) -> tuple[Train, dict[str, Any]]:
        """The run that an arm changes, and the settings that make it the arm's row of Table 3."""
        task = REGISTRY[name].task
        if arm.row is None:
            return self.trial(task, number), {}
        if arm.row == "bert-sfl":
            return self.trial(task, number), dict(self.recipe.untuned(task, name))
        if arm.row == "bert-mtl" and name in frameworks_of("multitask"):
            return self.multitask(number), {}
        corrected = corrections(self.recipe, task).values if arm.fine_tuning == "table4" else {}
        return self.fine_tuning(name, number), corrected

    def _sources(self, arm: Arm) -> FeatureSources:
        switches = {"bert": bool(arm.row)} | arm.features
        for name, is_on in switches.items():
            if is_on and not getattr(self.recipe.features, name):
                raise _LackingFeatureError(f"{_TITLES[name]} is off")
        if switches["bert"] and self.why_no_bert:
            raise _LackingFeatureError(f"there are {self.why_no_bert}")
        return self.recipe.features.model_copy(update={name: None for name in switches if not switches[name]})


class AblationPlan(_Arms):
    def __init__(self, experiment: Experiment, seeds: int, own: Path | None = None) -> None:
        """`own` is the user's file of further ablations."""
        super().__init__(experiment, seeds)
        self.declared = read_ablations(BUILT_IN)
        added = read_ablations(own) if own else {}
        for name in added:
            if name in self.declared:
                raise UserError(f"{own}: `{name}` is the name of a built-in ablation. Choose another.")
        self.declared |= added
        self.pairs: list[Pair] = []
        self.impossible: list[NotRun] = []
        for name, ablation in self.declared.items():
            for framework in ablation.applies_to:
                entry = Entry(name=name, title=ablation.title or name, framework=framework)
                if ablation.corpus not in (None, experiment.corpus):
                    self._rule_out(entry, f"it is for the {ablation.corpus} corpus")
                    continue
                try:
                    self._pair(entry, ablation)
                except _LackingFeatureError as lack:
                    self._rule_out(entry, str(lack))
                except _BadSettingError as error:
                    if name in added:
                        raise UserError(f"{own}: `{name}`: {error}") from None
                    self._rule_out(entry, f"the settings do not allow it ({error})")

    def chosen(self, names: Sequence[str], frameworks: Sequence[str], retraining: bool) -> list[Pair]:
        """The pairs that a command asks for. Naming no ablations, or no frameworks, means all of them."""
        for name in names:
            if name not in self.declared:
                raise UserError(f"`{name}` is not one of the ablations: {', '.join(self.declared)}")
            applies_to = self.declared[name].applies_to
            if frameworks and not set(frameworks) & set(applies_to):
                raise UserError(f"`{name}` is only for --framework {' or '.join(applies_to)}")
        pairs = [
            pair
            for pair in self.pairs
            if (not names or pair.entry.name in names)
            and (not frameworks or pair.entry.framework in frameworks)
        ]
        for pair in pairs if names and not retraining else ():
            if pair.retrains:
                raise UserError(f"`{pair.entry.name}` retrains, so it does not go with --no-retraining")
        return [pair for pair in pairs if retraining or not pair.retrains]

    def _pair(self, entry: Entry, ablation: Ablation) -> None:
        baseline, ablated = (self.score(arm, entry.framework, ablation.scored_on) for arm in ablation.arms)
        hidden = self._hidden_bugs(entry, ablation)
        if baseline == ablated:
            self._rule_out(entry, hidden or "it changes nothing under these settings")
            return
        remarks = [ablation.note] if ablation.note else []
        remarks += [f"Only a part of the correction is tested, as {hidden}."] if hidden else []
        seeds = enumerate(zip(baseline.systems, ablated.systems, strict=True), 1)
        same = [str(seed) for seed, (before, after) in seeds if before == after]
        if same and baseline.gold_foundation == ablated.gold_foundation:
            remarks.append(
                f"The baseline has these values already, and no change, in seed {', '.join(same)}."
            )
        steps = [self.jobs[name].step for name in self.needed_for(map(_job_name, (baseline, ablated)))]
        retrains = any(isinstance(step, Train) and step.variant != "sfl" for step in steps)
        self.pairs.append(Pair(entry, baseline, ablated, retrains, remarks))

    def _hidden_bugs(self, entry: Entry, ablation: Ablation) -> str | None:
        if not any(arm.fine_tuning == "table4" for arm in ablation.arms):
            return None
        hidden = corrections(self.recipe, REGISTRY[entry.framework].task).hidden
        return f"these settings replace Table 5's {', '.join(hidden)}" if hidden else None

    def _rule_out(self, entry: Entry, reason: str) -> None:
        self.impossible.append(NotRun(**dict(entry), reason=reason))


def _job_name(step: ScoreArm) -> str:
    return f"score.{step.name}"


def _with(base: Train, changes: dict[str, Any]) -> Settings:
    try:
        return base.settings.model_validate(dict(base.settings) | changes)
    except ValidationError as error:
        raise _BadSettingError(first_problem(error)) from None


def _tag(label: str, identity: object) -> str:
    """The label is for the reader, and the digest tells jobs apart."""
    return f"{label}-{digest_of([identity])[:8]}"


class Corrections(NamedTuple):
    values: dict[str, Any]  # Table 4's
    hidden: list[str]  # keys for which the run does not use Table 5's value, so there is no bug to correct


def corrections(recipe: Recipe, task: str) -> Corrections:
    """The values of Table 5 that its footnote calls bugs, which are those that differ from Table 4's."""
    printed, corrected = _published(task)
    used = dict(recipe.fine_tuning(task))
    bugs = [key for key in printed if printed[key] != corrected[key]]
    hidden = [key for key in bugs if used[key] != printed[key]]
    return Corrections({key: corrected[key] for key in bugs if key not in hidden}, hidden)


@cache
def _published(task: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """DM and PSD are fine-tuned together, and Table 5 follows Table 4's DM column."""
    paper = Recipe.resolve()
    printed = {key: value for key, value in paper.fine_tuning(task) if not fixes_a_shape(key)}
    return printed, dict(paper.untuned(task, frameworks_of(task)[0]))
