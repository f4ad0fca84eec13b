"""Where things lie in a run folder. Jobs run inside it, so these paths are relative."""

from pathlib import Path

WORK = Path("work")
WORKFLOW_LOG = WORK / "logs" / "snakemake.log"
PLAN = WORK / "plan.json"
LEASES = WORK / "leases"
RECORDS = WORK / "records"
ARCHIVE = WORK / "archive"


def is_run_folder(folder: Path) -> bool:
    return (folder / WORK).is_dir()


def training(name: str) -> Path:
    return WORK / "trainings" / name


def training_state(name: str) -> Path:
    """The last epoch of a training that has not finished."""
    return WORK / "unfinished" / name


def model(name: str) -> Path:
    return Path("models", name)


def predictions(name: str) -> Path:
    return Path("predictions", f"{name}.mrp")


def record(job: str) -> Path:
    """What a finished job used: its settings, code, commit, time and memory."""
    return RECORDS / f"{job}.json"


def attempts(job: str) -> Path:
    return WORK / "attempts" / f"{job}.json"


def log(job: str) -> Path:
    return WORK / "logs" / f"{job}.log"


def progress(job: str) -> Path:
    return WORK / "progress" / job
