"""Keeps a model from someone else from reading anything outside its own folder."""

from collections.abc import Iterable
from pathlib import Path

import h5py

from hitachi_mrp.errors import UserError


def check_confined(folder: Path, parts: Iterable[str]) -> None:
    """The named parts of `folder` must hold only folders and plain files with their own data."""
    for part in parts:
        check_no_link(folder, part)
        if (folder / part).exists():
            _check(folder / part)


def check_no_link(folder: Path, part: str) -> None:
    way = Path(part)
    for step in [*reversed(way.parents[:-1]), way]:
        _refuse_link(folder / step)


def _refuse_link(path: Path) -> None:
    if path.is_symlink():
        raise UserError(f"{path} is a symbolic link. A model folder must hold the files themselves (cp -rL).")


def _check(path: Path) -> None:
    _refuse_link(path)
    if path.is_dir():
        for inner in sorted(path.iterdir()):
            _check(inner)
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
