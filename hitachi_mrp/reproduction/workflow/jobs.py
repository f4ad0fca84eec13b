"""The units of work: a `Step` says what to compute, a `Job` places it in a `JobGraph`, and an `Identity` says
what a result was made from."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Protocol, Self

from pydantic import BaseModel

from hitachi_mrp.code_digests import Code, changed_files, code_of_class, digest_of_code
from hitachi_mrp.digests import digest_of
from hitachi_mrp.files import read_json
from hitachi_mrp.registry import folders_of
from hitachi_mrp.settings import Strict
from hitachi_mrp.training.loop import Report
from hitachi_mrp.training.state import LOG

OTHER_INPUTS = "what it reads is made again"
# These methods of a step only describe it, so an edit to one of them makes no result out of date.
_DESCRIPTIVE = ("uses_gpu", "frameworks_run", "record_fields", "provenance", "differences")


class Allocation(NamedTuple):
    """The hardware that a running job is given."""

    gpu: int | None = None
    cores: int = 1


class Step(Strict):
    """A kind of work, with its arguments.

    Its result depends on its fields, its code and the results that it reads, and on nothing else. A field
    that cannot change the result is a label: it is declared with `Field(exclude=True)`, and does not count.
    """

    kind: str  # the key of its memory and time in `resources/demands.yaml`
    most_cores: ClassVar[int] = 1
    # A preparation often gives the same files again, and the jobs that need it rerun only if they differ.
    is_preparation: ClassVar[bool] = False

    def run(self, report: Report, given: Allocation) -> None:
        """Do the work, inside the run folder. `report` takes the share that is done."""
        raise NotImplementedError

    def uses_gpu(self) -> bool:
        return False

    def frameworks_run(self) -> Collection[str] | None:
        """The frameworks whose code it runs, or None for all of them."""
        return None

    def record_fields(self) -> dict[str, Any]:
        """What it adds to its job's record."""
        return {}

    def provenance(self, folder: Path) -> dict[str, Any]:
        """What it adds to the provenance of the run in `folder`, once it has finished."""
        return {}

    def differences(self, job: str, recorded: Mapping[str, Any]) -> Iterable[str]:
        """How its inputs differ from those of the job of that name in a recorded provenance."""
        return ()

    def code(self) -> Code:
        """The code that its result depends on."""
        frameworks = self.frameworks_run()
        return code_of_class(type(self), None if frameworks is None else folders_of(frameworks), _DESCRIPTIVE)

    def arguments(self) -> dict[str, Any]:
        """Its fields without their defaults, so that a later release's switch, while off, changes nothing."""
        return self.model_dump(mode="json", exclude_defaults=True) | {"kind": self.kind}

    def labels(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name, each in type(self).model_fields.items() if each.exclude}


class TrainingStep(Step):
    """A step that trains networks into a folder, and continues from its last epoch after a stop."""

    @property
    def folder(self) -> Path:
        raise NotImplementedError

    @property
    def log(self) -> Path:
        return self.folder / LOG

    def uses_gpu(self) -> bool:
        return True

    def provenance(self, folder: Path) -> dict[str, Any]:
        log = read_json(folder / self.log)
        del log["curve"]
        return self.model_dump(mode="json", exclude={"kind", "name"}) | log

    def learning_curve(self, folder: Path) -> dict[str, Any]:
        log = read_json(folder / self.log)
        return {key: log[key] for key in ("best", "curve")}


class SharedPart(Protocol):
    """A job's part of a folder that other jobs write too, and which must stay whole without that part."""

    @property
    def path(self) -> Path:
        """The part's own folder, which lies directly in the shared one."""

    def withdraw(self, folder: Path, destination: Path) -> None:
        """Move it out of the run folder, into a folder that is laid out as the shared one."""

    def restore(self, folder: Path, source: Path) -> None:
        """Undo `withdraw`."""


@dataclass(frozen=True)
class Job:
    name: str
    step: Step
    needs: list[str]  # other jobs
    files: list[Path] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)
    cost: float = 10.0  # rough work, which only orders the jobs and estimates the time left
    other_files: list[str] = field(default_factory=list)  # patterns, for files whose names it alone knows
    shared: SharedPart | None = None

    @property
    def outputs(self) -> list[Path]:
        """The files and folders that it always writes."""
        return [*self.files, *self.folders, *([self.shared.path] if self.shared else [])]


class JobGraph:
    """Jobs by name, each after those that it needs."""

    def __init__(self, scale: str) -> None:
        self.scale = scale  # its section of `resources/demands.yaml`
        self.jobs: dict[str, Job] = {}
        self.left_out: list[Job] = []  # jobs that other settings have, whose results must not stay in place

    def add(self, job: Job) -> str:
        self.jobs.setdefault(job.name, job)
        return job.name

    def needed_for(self, targets: Iterable[str]) -> list[str]:
        """The targets, and all that they depend on."""
        needed = set(targets)
        for job in reversed(self.jobs.values()):
            if job.name in needed:
                needed.update(job.needs)
        return [name for name in self.jobs if name in needed]

    def code(self) -> Code:
        """All the code that its kinds of step can run."""
        kinds = {type(job.step) for job in self.jobs.values()}
        return dict(
            sorted(item for kind in kinds for item in code_of_class(kind, None, _DESCRIPTIVE).items())
        )


class Identity(BaseModel):
    """The part of a job's record that says what it was made from. Release 0.1.0 has only `step_digest`."""

    step_digest: str = ""
    step: dict[str, Any] = {}
    code: str = ""
    code_files: Code = {}
    needs: dict[str, str | None] = {}  # each one's `result`, or None while that is not known

    @classmethod
    def of(cls, step: Step, needs: Mapping[str, str | None]) -> Self:
        arguments, files = step.arguments(), step.code()
        return cls(
            step_digest=digest_of_arguments(arguments),
            step=arguments,
            code=digest_of_code(files),
            code_files=files,
            needs=dict(needs),
        )

    @property
    def digest(self) -> str:
        return digest_of([self.step_digest, self.code, sorted(self.needs.items())])

    def difference_from(self, earlier: "Identity") -> str | None:
        """Why a result with the `earlier` identity does not serve for this one, or None if it does."""
        if not earlier.code:
            return "an earlier release made it"
        if earlier.step_digest != self.step_digest:
            return f"a setting changed ({', '.join(list(_changed_keys(earlier.step, self.step))[:3])})"
        if earlier.code != self.code:
            return f"the code changed ({changed_files(earlier.code_files, self.code_files)})"
        return None if earlier.needs == self.needs else OTHER_INPUTS


def digest_of_arguments(arguments: Mapping[str, Any]) -> str:
    return digest_of([json.dumps(arguments, sort_keys=True)])


def differences_of(job: str, ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> Iterator[str]:
    """A sentence for each of our values that a record does not have, for `Step.differences`."""
    for key, value in ours.items():
        if value != theirs.get(key):
            yield f"in {job}, {key} is {value} here and {theirs.get(key)} there"


def _changed_keys(before: Mapping[str, Any], after: Mapping[str, Any]) -> Iterator[str]:
    for key in sorted(before.keys() | after.keys()):
        old, new = before.get(key), after.get(key)
        if old != new:
            has_settings = key in ("settings", "features", "sources", "decoding")
            yield from _changed_keys(old or {}, new or {}) if has_settings else [key]
