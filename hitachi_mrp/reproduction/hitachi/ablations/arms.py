"""The jobs of one arm. A job is named after how it differs from Table 3's, so equal ones are made once."""

from typing import Any

from pydantic import ValidationError

from hitachi_mrp.config.tasks import Settings, is_decoding, keys_of
from hitachi_mrp.digests import digest_of
from hitachi_mrp.errors import first_problem
from hitachi_mrp.registry import REGISTRY, foundations_of, frameworks_of
from hitachi_mrp.reproduction.hitachi.ablations.bugs import corrections
from hitachi_mrp.reproduction.hitachi.ablations.declaration import Arm
from hitachi_mrp.reproduction.hitachi.ablations.results import ScoredOn
from hitachi_mrp.reproduction.hitachi.ablations.scoring import Member, ScoreArm, System
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.plan import Trainings
from hitachi_mrp.reproduction.hitachi.steps import Train
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.jobs import Job
from hitachi_mrp.settings import FeatureSources

SMALLEST_ENSEMBLE = 3  # with fewer, a vote has no majority
_TITLES = {"glove": "GloVe", "elmo": "ELMo", "bert": "BERT"}
_COST_OF_A_SEED = 0.1


class LackingFeatureError(Exception):
    """An arm needs weights that this run does not have."""


class BadSettingError(Exception):
    """An arm's settings are invalid, alone or beside those of the run."""


class Arms(Trainings):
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
        needs = list(dict.fromkeys(f"train.{member.training}" for member in members))
        cost = _COST_OF_A_SEED * self.seeds
        counts = layout.arm_counts(step.name)
        self.add(Job(job_name(step), step, needs, [counts], [counts.parent], cost=cost))
        return step

    def _voters(self, seed: int) -> list[int]:
        """A tie goes to the first. Were that one trial in all seeds, its luck would pass for the vote's."""
        return list(dict.fromkeys([seed, *range(1, max(self.seeds, SMALLEST_ENSEMBLE) + 1)]))

    def _member(self, arm: Arm, name: str, number: int, features: FeatureSources) -> tuple[Member, set[str]]:
        """With the keys in which it differs from the run that it is paired with."""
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
            update["name"] = f"ablated.{base.name}.{_tag(min(training), training)}"
        decoding = {key: value for key, value in differing.items() if is_decoding(key)}
        member = Member(training=self.train(base.model_copy(update=update)), decoding=decoding)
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
                raise LackingFeatureError(f"{_TITLES[name]} is off")
        if switches["bert"] and self.why_no_bert:
            raise LackingFeatureError(f"there are {self.why_no_bert}")
        return self.recipe.features.model_copy(update={name: None for name in switches if not switches[name]})


def job_name(step: ScoreArm) -> str:
    return f"score.{step.name}"


def _with(base: Train, changes: dict[str, Any]) -> Settings:
    try:
        return base.settings.model_validate(dict(base.settings) | changes)
    except ValidationError as error:
        raise BadSettingError(first_problem(error)) from None


def _tag(label: str, identity: object) -> str:
    """The label is for the reader, and the digest tells jobs apart."""
    return f"{label}-{digest_of([identity])[:8]}"
