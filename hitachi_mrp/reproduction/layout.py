"""Where things lie in a run folder. Jobs run inside it, so these paths are relative."""

from pathlib import Path

WORK = Path("work")
CORPUS = WORK / "corpus.json"
BASELINE = WORK / "baseline.mrp"
CEILINGS = WORK / "ceilings.json"
BASELINE_ROW = "baseline"  # its name among the variants in `predictions/`
WORKFLOW_LOG = WORK / "logs" / "snakemake.log"
PLAN = WORK / "plan.json"
LEASES = WORK / "leases"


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


def model(variant: str) -> Path:
    return Path("models", variant)


def predictions(variant: str) -> Path:
    return Path("predictions", f"{variant}.mrp")


def record(job: str) -> Path:
    """What a finished job used: its commit, time and memory."""
    return WORK / "records" / f"{job}.json"


def log(job: str) -> Path:
    return WORK / "logs" / f"{job}.log"


def progress(job: str) -> Path:
    return WORK / "progress" / job
