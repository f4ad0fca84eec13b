"""A provenance as it is read back. It must have all that the report and `--check` take from it."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, RootModel

from hitachi_mrp.files import read_model

PROVENANCE = "provenance.json"
FIRST_METHOD = "training 1"


class _Hardware(BaseModel):
    processor: str
    cores: int
    system: str


class _Job(BaseModel):
    finished: str


class _Required(BaseModel):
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


def training_methods(provenance: Provenance) -> set[str]:
    """Of the Hitachi networks. Release 0.1.0 recorded none."""
    trainings = (job for job in provenance.get("jobs", {}).values() if "start_from" in job)
    return {job.get("method", FIRST_METHOD) for job in trainings}


def have_one_origin(first: Provenance, second: Provenance) -> bool:
    """Whether two runs had the same data and code, and share the results of their common jobs."""
    if not (first and second):
        return True
    same_data = sorted(first["data"].values()) == sorted(second["data"].values())
    shared = first["jobs"].keys() & second["jobs"].keys()
    same_results = all(
        first["jobs"][name].get("result") == second["jobs"][name].get("result") for name in shared
    )
    same_code = first.get("code") == second.get("code")
    return (
        same_data
        and same_results
        and same_code
        and len(training_methods(first) | training_methods(second)) <= 1
    )


def read_provenance(folder: Path) -> Provenance:
    """It is empty if the folder has none."""
    return (
        read_model(folder / PROVENANCE, RootModel[Provenance]).root if (folder / PROVENANCE).exists() else {}
    )
