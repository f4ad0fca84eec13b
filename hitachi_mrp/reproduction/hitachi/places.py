"""Where the Hitachi experiments keep their files in a run folder, beside those of `workflow.layout`."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_json
from hitachi_mrp.reproduction.workflow.layout import WORK

CORPUS = WORK / "corpus"
CURVES = Path("curves")
BASELINE = WORK / "baseline.mrp"
CEILINGS = WORK / "ceilings.json"
BASELINE_ROW = "baseline"  # its name among the variants in `predictions/`


def features(name: str) -> Path:
    return WORK / "features" / f"{name}.json"


def cell(variant: str, framework: str) -> Path:
    """One cell's predictions on the test set."""
    return WORK / "cells" / variant / f"{framework}.mrp"


def cell_validation(variant: str, framework: str) -> Path:
    """Its predictions on the tuning set."""
    return cell(variant, framework).with_suffix(".validation.mrp")


def cell_own_test(variant: str, framework: str, split: str) -> Path:
    return cell(variant, framework).with_suffix(f".test-{split}.mrp")


def cell_scores(variant: str, framework: str) -> Path:
    """Its counts on the tuning set and on the sources' own test splits."""
    return cell(variant, framework).with_suffix(".json")


def cell_files(variant: str, framework: str) -> list[Path]:
    """The files that every cell has."""
    return [path(variant, framework) for path in (cell, cell_validation, cell_scores)]


def arm_counts(name: str) -> Path:
    """One side of an ablation: each seed's counts for each sentence."""
    return WORK / "ablations" / name / "counts.json"


def arm_predictions(name: str, seed: int) -> Path:
    return arm_counts(name).with_name(f"{seed}.mrp")


def submission(variant: str) -> Path:
    return Path("submissions", f"{variant}.mrp")


def curve(training: str) -> Path:
    """A training's learning curve as numbers. A run folder has its picture beside it."""
    return CURVES / f"{training}.json"


def curve_files(folder: Path) -> list[Path]:
    """The files of numbers in `curves/`. They are known by their keys, so a user's own files stay."""
    files = []
    for path in sorted((folder / CURVES).glob("*.json")):
        with suppress(UserError):
            if isinstance(contents := read_json(path), dict) and contents.keys() == {"best", "curve"}:
                files.append(path)
    return files


def remove_other_curves(folder: Path, kept: Collection[Path]) -> None:
    """`kept` names the numbers and the pictures that stay, within the folder."""
    for numbers in curve_files(folder):
        for path in (numbers.with_suffix(".png"), numbers):
            if path.relative_to(folder) not in kept:
                path.unlink(missing_ok=True)
