"""Where a run's numbers came from: the code, settings, data, versions, hardware and time."""

import platform
import time
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Protocol

from pydantic import AfterValidator, BaseModel, RootModel, StrictFloat

from hitachi_mrp.files import read_json, read_model
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.execution import Execution
from hitachi_mrp.reproduction.workflow.jobs import Identity, Job, JobGraph
from hitachi_mrp.reproduction.workflow.machine import commit, hardware

PROVENANCE = "provenance.json"
KEPT_FROM = "kept_from"  # the key that marks a job which a record has from an earlier run
FIRST_METHOD = "training 1"  # of release 0.1.0, which recorded none
_PACKAGES = "hitachi-mrp chainer numpy scipy scikit-learn spacy h5py snakemake ctranslate2"
_ONLY_FOR_THE_RUN_FOLDER = ("step", "code_files", "files", "as_made")  # keys of a job's record


class Setup(Protocol):
    """What a run was asked for."""

    @property
    def corpus(self) -> str: ...

    @property
    def size(self) -> str: ...

    @property
    def seed(self) -> int: ...

    @property
    def digests(self) -> dict[str, str]:
        """A digest for each file that the corpus is built from."""


class Command(NamedTuple):
    """The command that is bringing a run folder up to date."""

    execution: Execution
    started: float  # by `time.monotonic`


class _Hardware(BaseModel):
    processor: str
    cores: int
    system: str


class _Job(BaseModel):
    finished: str
    commits: list[str | None]
    cpu_seconds: StrictFloat


class _Required(BaseModel):
    """What the reports, `--check` and `--record` take from a provenance that is read back."""

    commit: str | None
    commits_of_jobs: list[str | None]
    seed: int
    data: dict[str, str]
    versions: dict[str, str]
    hardware: _Hardware
    cpu_seconds_of_jobs: float
    jobs: dict[str, _Job]


def _whole(provenance: dict[str, Any]) -> dict[str, Any]:
    if provenance:
        _Required.model_validate(provenance)
    return provenance


Provenance = Annotated[dict[str, Any], AfterValidator(_whole)]


def provenance_of(
    setup: Setup, plan: JobGraph, jobs: Sequence[Job], folder: Path, command: Command
) -> Provenance:
    """Each finished job names its own commits and GPU, since a run can be continued by a later command."""
    records = {
        job.name: read_json(folder / layout.record(job.name)) | job.step.provenance(folder) for job in jobs
    }
    for record in records.values():
        for key in _ONLY_FOR_THE_RUN_FOLDER:
            record.pop(key, None)
    versions = {name: version(name) for name in _PACKAGES.split()}
    return {
        "commit": commit(),
        "corpus": setup.corpus,
        "size": setup.size,
        "seed": setup.seed,
        "data": setup.digests,
        "versions": {"python": platform.python_version()} | versions,
        "hardware": hardware(),
        "execution_of_last_command": command.execution.described(),
        "seconds_of_last_command": round(time.monotonic() - command.started),
        "code": plan.code(),
        **_of_jobs(records),
    }


def _of_jobs(records: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "commits_of_jobs": list(dict.fromkeys(each for job in records.values() for each in job["commits"])),
        "cpu_seconds_of_jobs": round(sum(job["cpu_seconds"] for job in records.values())),
        "accepted_from_other_code": [name for name, record in records.items() if "accepted" in record],
        "jobs": records,
    }


def why_not_kept(targets: Sequence[str], plan: JobGraph, recorded: Provenance, run: Provenance) -> str | None:
    """Why the recorded results of these jobs are not those of the run's plan, or None if they are."""
    if unplanned := [name for name in targets if name not in plan.jobs]:
        return f"this run cannot have the job {unplanned[0]}"
    for name in plan.needed_for(targets):
        if not (earlier := recorded.get("jobs", {}).get(name, {})).get("code"):
            return f"the record does not say what made {name}"
        if name in run["jobs"]:
            if earlier.get("result") != run["jobs"][name]["result"]:
                return f"they were made from another result of {name}"
            continue
        today = Identity.of(plan.jobs[name].step, {})
        if earlier.get("step_digest") != today.step_digest:
            return f"{name} had other settings"
        if earlier["code"] != today.code:
            return f"other code made {name}"
    return None


def with_kept_jobs(run: Provenance, recorded: Provenance, kept: Sequence[Job], plan: JobGraph) -> Provenance:
    """A run's provenance with some jobs of a record. Each carries the facts of the run that recorded it."""
    origin = {KEPT_FROM: {key: recorded[key] for key in ("commit", "versions", "hardware")}}
    records = {job.name: origin | recorded["jobs"][job.name] for job in kept} | run["jobs"]
    return run | _of_jobs({name: records[name] for name in plan.jobs if name in records})


def read_provenance(folder: Path) -> Provenance:
    """The folder's provenance, which is empty if it has none."""
    path = folder / PROVENANCE
    return read_model(path, RootModel[Provenance]).root if path.exists() else {}


def training_methods(provenance: Provenance) -> set[str]:
    """The versions of the parser's training method that its jobs used."""
    trainings = (job for job in provenance.get("jobs", {}).values() if "start_from" in job)
    return {job.get("method", FIRST_METHOD) for job in trainings}


def have_one_origin(first: Provenance, second: Provenance) -> bool:
    """Whether two runs had the same data, and agree in the code and the results that they have in common."""
    if not (first and second):
        return True

    def agree(ours: dict[str, Any], theirs: dict[str, Any]) -> bool:
        return all(ours[key] == theirs[key] for key in ours.keys() & theirs.keys())

    results = ({name: job.get("result") for name, job in each["jobs"].items()} for each in (first, second))
    return (
        sorted(first["data"].values()) == sorted(second["data"].values())
        and agree(*results)
        and ("code" in first) == ("code" in second)
        and agree(first.get("code", {}), second.get("code", {}))
        and len(training_methods(first) | training_methods(second)) <= 1
    )


def cost_note(provenance: Provenance) -> str:
    """The note under a table on what its jobs cost, and on those that this run did not do."""
    jobs = provenance["jobs"].values()
    hours = sum(job["cpu_seconds"] for job in jobs) / 3600
    sentences = [
        f"The jobs behind these tables took {hours:.2f} CPU hours in all. That leaves out any word vectors "
        "and ELMo or BERT features that were in the cache already."
    ]
    if accepted := sum("accepted" in job for job in jobs):
        sentences.append(
            f"Other code made {accepted} of the {len(jobs)} jobs' results, which --accept-older took over."
        )
    if kept := sum(KEPT_FROM in job for job in jobs):
        sentences.append(
            f"Of the {len(jobs)} jobs, {kept} were recorded by an earlier run of the same settings and code."
        )
    return " ".join(sentences)
