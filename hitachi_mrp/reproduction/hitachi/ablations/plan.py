"""Every declared ablation, in each of its frameworks, as a pair of jobs or a reason why it cannot run."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hitachi_mrp.errors import UserError
from hitachi_mrp.registry import REGISTRY
from hitachi_mrp.reproduction.hitachi.ablations.arms import (
    Arms,
    BadSettingError,
    LackingFeatureError,
    job_name,
)
from hitachi_mrp.reproduction.hitachi.ablations.bugs import corrections
from hitachi_mrp.reproduction.hitachi.ablations.declaration import BUILT_IN, Ablation, read_ablations
from hitachi_mrp.reproduction.hitachi.ablations.results import Entry, NotRun
from hitachi_mrp.reproduction.hitachi.ablations.scoring import ScoreArm
from hitachi_mrp.reproduction.hitachi.experiment import Experiment


@dataclass(frozen=True)
class Pair:
    entry: Entry
    baseline: ScoreArm
    ablated: ScoreArm
    remarks: list[str]

    @property
    def jobs(self) -> list[str]:
        return [job_name(self.baseline), job_name(self.ablated)]

    @property
    def checkpoints(self) -> list[tuple[str, str]]:
        """The training and the framework of each network that parses for it."""
        systems = self.baseline.systems + self.ablated.systems
        used = ((each.training, name) for system in systems for name in system for each in system[name])
        return list(dict.fromkeys(used))

    @property
    def retrains(self) -> bool:
        """Whether it needs any training but the seeds of the search."""
        return any(not training.startswith("sfl.") for training, _ in self.checkpoints)


class AblationPlan(Arms):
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
                except LackingFeatureError as lack:
                    self._rule_out(entry, str(lack))
                except BadSettingError as error:
                    if name in added:
                        raise UserError(f"{own}: `{name}`: {error}") from None
                    self._rule_out(entry, f"the settings do not allow it ({error})")

    def chosen(self, names: Sequence[str], frameworks: Sequence[str], retraining: bool) -> list[Pair]:
        """With no names or frameworks, they are all meant."""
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
        self.pairs.append(Pair(entry, baseline, ablated, remarks))

    def _hidden_bugs(self, entry: Entry, ablation: Ablation) -> str | None:
        if not any(arm.fine_tuning == "table4" for arm in ablation.arms):
            return None
        hidden = corrections(self.recipe, REGISTRY[entry.framework].task).hidden
        return f"these settings replace Table 5's {', '.join(hidden)}" if hidden else None

    def _rule_out(self, entry: Entry, reason: str) -> None:
        self.impossible.append(NotRun(**dict(entry), reason=reason))
