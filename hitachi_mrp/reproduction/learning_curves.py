"""A run's `curves/` folder: each training's learning curve, as numbers and as a picture."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from hitachi_mrp.files import read_json, replacing, write_json
from hitachi_mrp.reproduction.hitachi.experiment import ROWS
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.training.curves import draw_curves
from hitachi_mrp.training.state import LOG


def gather_curves(trainings: Sequence[str], folder: Path) -> None:
    """Only new curves are drawn. Those of other trainings are removed."""
    kept = []
    for name in trainings:
        log = read_json(folder / layout.training(name) / LOG)
        curve = {key: log[key] for key in ("best", "curve")}
        numbers, picture = (folder / layout.CURVES / f"{name}.{kind}" for kind in ("json", "png"))
        kept += [numbers, picture]
        if not (picture.exists() and numbers.exists() and read_json(numbers) == curve):
            with replacing(picture) as draft:
                draw_curves({name: curve}, draft)
            write_json(numbers, curve)
    _remove_others(folder, kept)


def copy_curves(folder: Path, destination: Path) -> None:
    copies = []
    for path in _curve_files(folder):
        copies.append(destination / layout.CURVES / path.name)
        with replacing(copies[-1]) as draft:
            shutil.copyfile(path, draft)
    _remove_others(destination, copies)


def _remove_others(folder: Path, kept: Sequence[Path]) -> None:
    for path in _curve_files(folder):
        if path not in kept:
            path.unlink()


def _curve_files(folder: Path) -> list[Path]:
    names = (path for variant in ROWS for path in (folder / layout.CURVES).glob(f"{variant}.*"))
    return sorted(path for path in names if path.suffix in (".json", ".png"))
