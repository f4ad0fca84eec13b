"""A provenance as it is read back. It must have all that the report and `--check` take from it."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, RootModel

from hitachi_mrp.files import read_model

PROVENANCE = "provenance.json"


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


def read_provenance(folder: Path) -> Provenance:
    """It is empty if the folder has none."""
    return (
        read_model(folder / PROVENANCE, RootModel[Provenance]).root if (folder / PROVENANCE).exists() else {}
    )
