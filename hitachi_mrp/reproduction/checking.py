"""Whether a rerun agrees with recorded results: named scores against named scores, and the jobs' settings."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from hitachi_mrp.errors import UserError
from hitachi_mrp.files import PACKAGE
from hitachi_mrp.reproduction.hitachi.cells import FillCell
from hitachi_mrp.reproduction.hitachi.steps import BuildCorpus, Train
from hitachi_mrp.reproduction.report.table import Table, format_score
from hitachi_mrp.reproduction.workflow.jobs import Job
from hitachi_mrp.reproduction.workflow.provenance import FIRST_METHOD

RECORDED = PACKAGE.parent / "results"
_ROUNDING = 1e-12  # so that a tolerance of zero survives a sum in another order


class Pair(NamedTuple):
    name: str
    recorded: float
    rerun: float | None
    tolerance: float

    @property
    def difference(self) -> float | None:
        return None if self.rerun is None else self.rerun - self.recorded

    @property
    def agrees(self) -> bool:
        """A higher score fails too, since leaked test data would give one."""
        return self.difference is not None and abs(self.difference) <= self.tolerance + _ROUNDING


@dataclass(frozen=True)
class Check:
    pairs: list[Pair]
    unrecorded: list[str]  # the rerun's scores that there is nothing to compare with

    @property
    def passed(self) -> bool:
        return bool(self.pairs) and all(pair.agrees for pair in self.pairs)

    @property
    def outcome(self) -> str:
        if not self.pairs:
            return "The check failed: there was no score to compare."
        if failed := sum(not pair.agrees for pair in self.pairs):
            return f"The check failed: {failed} of {len(self.pairs)} scores differ or are missing."
        return f"The check passed: {len(self.pairs)} of {len(self.pairs)} scores agree."

    def grid(self, title: str, notes: Iterable[str] = ()) -> Table:
        rows = [
            [
                *(
                    pair.name,
                    format_score(pair.recorded),
                    format_score(pair.rerun),
                    format_score(pair.difference, "+"),
                ),
                *(format_score(pair.tolerance), "yes" if pair.agrees else "NO"),
            ]
            for pair in self.pairs
        ]
        unrecorded = [f"Not recorded, so not compared: {'; '.join(self.unrecorded)}."]
        header = ["Score", "Recorded", "Rerun", "Difference", "Tolerance", "Agrees"]
        return Table(title, header, [rows], [*notes, *(unrecorded if self.unrecorded else [])])


def check(
    recorded: Mapping[str, float], rerun: Mapping[str, float], tolerance: float | Mapping[str, float]
) -> Check:
    """The rerun must have every recorded score. The tolerance is for all, or by name."""
    allowed = tolerance if isinstance(tolerance, Mapping) else dict.fromkeys(recorded, tolerance)
    pairs = [Pair(name, score, rerun.get(name), allowed[name]) for name, score in recorded.items()]
    return Check(pairs, [name for name in rerun if name not in recorded])


def recorded_folder(name: str, chosen: Path | None, run_folder: Path) -> Path:
    """The folder that the user chose, or else the checkout's `results/<name>`."""
    if chosen is None and not (RECORDED.is_dir() and (RECORDED.parent / "pyproject.toml").exists()):
        raise UserError("an installed copy has no recorded results. Name a folder of them with --against.")
    folder = chosen or RECORDED / name
    if not folder.is_dir():
        raise UserError(f"there are no recorded results in {folder}. Name a folder of them with --against.")
    if folder.resolve() == run_folder.resolve():
        raise UserError(f"{folder} is this run's own folder, and a run is not checked against itself")
    return folder


def changed_inputs(jobs: Iterable[Job], provenance: Mapping[str, Any]) -> Iterator[str]:
    """How the jobs' data, settings and seeds differ from the recorded. Others' paths do not count."""
    for job in jobs:
        if (record := provenance.get("jobs", {}).get(job.name)) is None:
            continue
        match job.step:
            case BuildCorpus() as step:
                if sorted(step.digests.values()) != sorted(provenance.get("data", {}).values()):
                    yield "the corpus is built from other files"
            case Train() as step:
                yield from _differences(job.name, *_training_inputs(step, record))
            case FillCell() as step:
                trials = len(record.get("candidates") or record.get("members", ()))
                ours = {"the number of trials": len(step.candidates), "decoding": step.decoding}
                yield from _differences(job.name, ours, {"the number of trials": trials} | record)


def _training_inputs(step: Train, record: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    settings = record.get("settings", {})
    with suppress(ValidationError):  # fills in the switches that are newer than the record
        settings = type(step.settings).model_validate(settings).model_dump(mode="json")
    ours, theirs = (
        {name: source and Path(source).name for name, source in features.items()}
        for features in (step.features.model_dump(), {"precision": "float32"} | record.get("features", {}))
    )
    return (
        {"the method": step.method, "the derived seed": step.seed}
        | ours
        | step.settings.model_dump(mode="json"),
        {"the method": record.get("method", FIRST_METHOD), "the derived seed": record.get("seed")}
        | theirs
        | settings,
    )


def _differences(job: str, ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> Iterator[str]:
    for key, value in ours.items():
        if value != theirs.get(key):
            yield f"in {job}, {key} is {value} here and {theirs.get(key)} there"
