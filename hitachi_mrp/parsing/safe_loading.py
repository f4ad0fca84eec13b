"""Safe loading: a model folder is checked to be whole, and to read nothing outside itself.

A model's `card.json` says where it came from, and has the digest of each file that it needs. Links are
refused, in the folder and inside HDF5 files, since a model may come from someone else.
"""

from collections.abc import Iterable, Mapping
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from typing import Any

import h5py
from pydantic import BaseModel, Field, field_validator

from hitachi_mrp.digests import file_digest, remembered_digest
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import RESOURCES, read_model, write_json

CARD = "card.json"


class Card(BaseModel):
    """The contents of `card.json`."""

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
    """Refuse a missing or changed file. A large one is read only the first time, and after a change."""
    for name in digests:
        check_present(folder, name)
    for name, digest in digests.items():
        if remembered_digest(folder / name) != digest:
            raise damaged(folder, f"{name} differs from the file that was saved")


def check_present(folder: Path, name: str) -> None:
    check_no_link(folder, name)
    if not (folder / name).is_file():
        raise incomplete(folder, name)


def check_confined(folder: Path, parts: Iterable[str]) -> None:
    """Refuse the named parts of `folder` unless they are folders and plain files with their own data."""
    for part in parts:
        check_no_link(folder, part)
        if (folder / part).exists():
            _check_tree(folder / part)


def check_no_link(folder: Path, part: str) -> None:
    way = Path(part)
    for step in [*reversed(way.parents[:-1]), way]:
        _refuse_link(folder / step)


def _refuse_link(path: Path) -> None:
    if path.is_symlink():
        raise UserError(f"{path} is a symbolic link. A model folder must hold the files themselves (cp -rL).")


def _check_tree(path: Path) -> None:
    _refuse_link(path)
    if path.is_dir():
        for inner in sorted(path.iterdir()):
            _check_tree(inner)
    elif not path.is_file():
        raise UserError(f"{path} is not a plain file")
    elif h5py.is_hdf5(path):
        _check_hdf5(path)


def _check_hdf5(path: Path) -> None:
    """HDF5 can link to other files, and take a dataset's bytes from any file."""

    def reaches_out(name: str) -> bool:
        if not isinstance(file.get(name, getlink=True), h5py.HardLink):
            return True
        item = file[name]
        return isinstance(item, h5py.Dataset) and bool(item.external or item.is_virtual)

    try:
        with h5py.File(path, "r", locking=False) as file:
            names: list[str] = []
            file.visit_links(names.append)  # an error inside a callback would become a SystemError
            found = next(filter(reaches_out, names), None)
    except (OSError, KeyError, RuntimeError, TypeError, ValueError) as error:
        raise UserError(f"cannot read {path}: {error}") from None
    if found is not None:
        raise UserError(f"{path} takes {found!r} from elsewhere, which a model may not do")


def incomplete(folder: Path, name: str) -> UserError:
    return UserError(f"{folder} is incomplete: it has no {name}. {_remedy(folder)}")


def damaged(folder: Path, problem: str) -> UserError:
    return UserError(f"{folder} is damaged: {problem}. {_remedy(folder)}")


def _remedy(folder: Path) -> str:
    is_shipped = folder.is_relative_to(RESOURCES.resolve())
    return "Install hitachi-mrp again." if is_shipped else "Copy the model again."
