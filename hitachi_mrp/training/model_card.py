"""A model's `card.json`: where the model came from, and the digest of each file that it needs."""

from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from typing import Any

from pydantic import BaseModel, Field, field_validator

from hitachi_mrp.encoder.storage import remembered_digest
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import file_digest, read_model, write_json
from hitachi_mrp.training.confinement import check_no_link

CARD = "card.json"


class Card(BaseModel):
    package_version: str = Field(default_factory=lambda: version("hitachi-mrp"))
    training_data: dict[str, str]  # the terms of each treebank or file
    validation: dict[str, Any]  # scores, by the set that they are on
    files: dict[str, str] = Field(min_length=1)  # SHA-256, by the path within the model folder

    @field_validator("files")
    @classmethod
    def _lie_inside(cls, files: dict[str, str]) -> dict[str, str]:
        for path in map(PurePosixPath, files):
            if path.is_absolute() or ".." in path.parts:
                raise ValueError(f"{path} lies outside the model folder")
        return files

    def write(self, path: Path) -> None:
        write_json(path, self.model_dump())


def digests_in(folder: Path, prefix: str = "") -> dict[str, str]:
    """The digests of the files below `folder`, by their relative paths after `prefix`."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {prefix + path.relative_to(folder).as_posix(): file_digest(path) for path in files}


def check_card(folder: Path, name: str) -> Card:
    """Read the card `folder/name`, and refuse the model if a listed file is missing or damaged."""
    check_present(folder, name)
    card = read_model(folder / name, Card)
    check_digests(folder, card.files)
    return card


def check_digests(folder: Path, digests: Mapping[str, str]) -> None:
    """A large file is read only the first time, and after it has changed."""
    for name in digests:
        check_present(folder, name)
    for name, digest in digests.items():
        if remembered_digest(folder / name) != digest:
            raise damaged(folder, f"{name} differs from the file that was saved")


def check_present(folder: Path, name: str) -> None:
    check_no_link(folder, name)
    if not (folder / name).is_file():
        raise incomplete(folder, name)


def incomplete(folder: Path, name: str) -> UserError:
    return UserError(f"{folder} is incomplete: it has no {name}. Copy the model again.")


def damaged(folder: Path, problem: str) -> UserError:
    return UserError(f"{folder} is damaged: {problem}. Copy the model again.")
