"""Where things lie in a run folder. Jobs run inside it, so these paths are relative."""

from pathlib import Path

WORK = Path("work")
CORPUS = WORK / "corpus"
CURVES = Path("curves")
BASELINE = WORK / "baseline.mrp"
CEILINGS = WORK / "ceilings.json"
BASELINE_ROW = "baseline"  # its name among the variants in `predictions/`
WORKFLOW_LOG = WORK / "logs" / "snakemake.log"
PLAN = WORK / "plan.json"
LEASES = WORK / "leases"
RECORDS = WORK / "records"
ARCHIVE = WORK / "archive"


def features(name: str) -> Path:
    return WORK / "features" / f"{name}.json"


def training(name: str) -> Path:
    return WORK / "trainings" / name


def training_state(name: str) -> Path:
    """The last epoch of a training that has not finished."""
    return WORK / "unfinished" / name


def cell(variant: str, framework: str) -> Path:
    """One cell's predictions on the test set."""
    return WORK / "cells" / variant / f"{framework}.mrp"


def cell_validation(variant: str, framework: str) -> Path:
    """Its predictions on validation set (ii)."""
    return cell(variant, framework).with_suffix(".validation.mrp")


def cell_own_test(variant: str, framework: str, split: str) -> Path:
    return cell(variant, framework).with_suffix(f".test-{split}.mrp")


def cell_scores(variant: str, framework: str) -> Path:
    """Its counts on validation set (ii) and on the sources' own test splits."""
    return cell(variant, framework).with_suffix(".json")


def cell_files(variant: str, framework: str) -> list[Path]:
    """Those that every cell has."""
    return [path(variant, framework) for path in (cell, cell_validation, cell_scores)]


def arm_counts(name: str) -> Path:
    """One side of an ablation: each seed's counts for each sentence."""
    return WORK / "ablations" / name / "counts.json"


def arm_predictions(name: str, seed: int) -> Path:
    return arm_counts(name).with_name(f"{seed}.mrp")


def model(variant: str) -> Path:
    return Path("models", variant)


def predictions(variant: str) -> Path:
    return Path("predictions", f"{variant}.mrp")


def submission(variant: str) -> Path:
    return Path("submissions", f"{variant}.mrp")


def record(job: str) -> Path:
    """What a finished job used: its settings, code, commit, time and memory."""
    return RECORDS / f"{job}.json"


def attempts(job: str) -> Path:
    return WORK / "attempts" / f"{job}.json"


def log(job: str) -> Path:
    return WORK / "logs" / f"{job}.log"


def progress(job: str) -> Path:
    return WORK / "progress" / job
