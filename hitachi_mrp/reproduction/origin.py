"""Where a run's numbers came from: the code, settings, data, versions, hardware and time."""

import platform
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from hitachi_mrp.files import read_json
from hitachi_mrp.reproduction.gcn_sem.steps import TrainElmo, TrainTagger
from hitachi_mrp.reproduction.gcn_sem.study import Study
from hitachi_mrp.reproduction.hitachi.ablations.scoring import ScoreArm
from hitachi_mrp.reproduction.hitachi.cells import FillCell
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.steps import ComputeFeatures, Train
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.execution import Execution
from hitachi_mrp.reproduction.workflow.identity import code_of_all_steps
from hitachi_mrp.reproduction.workflow.jobs import Job
from hitachi_mrp.reproduction.workflow.machine import commit, hardware
from hitachi_mrp.training.state import LOG

_PACKAGES = (
    "hitachi-mrp",
    "chainer",
    "numpy",
    "scipy",
    "scikit-learn",
    "spacy",
    "h5py",
    "snakemake",
    "ctranslate2",
)


def provenance(
    experiment: Experiment | Study, execution: Execution, jobs: Sequence[Job], folder: Path, seconds: float
) -> dict[str, Any]:
    """Each finished job names its own commits and GPU, since a run can be continued by a later command."""
    records = {job.name: read_json(folder / layout.record(job.name)) | _details(job, folder) for job in jobs}
    for record in records.values():
        for key in ("step", "code_files", "files", "as_made"):  # only the run folder needs them
            record.pop(key, None)
    return {
        "commit": commit(),
        "commits_of_jobs": list(dict.fromkeys(each for job in records.values() for each in job["commits"])),
        "corpus": experiment.corpus,
        "size": experiment.size,
        "seed": experiment.seed,
        "data": experiment.digests,
        "versions": {"python": platform.python_version()} | {name: version(name) for name in _PACKAGES},
        "hardware": hardware(),
        "execution_of_last_command": execution.described(),
        "seconds_of_last_command": round(seconds),
        "cpu_seconds_of_jobs": round(sum(job["cpu_seconds"] for job in records.values())),
        "accepted_from_other_code": [name for name, record in records.items() if "accepted" in record],
        "code": code_of_all_steps(),
        "jobs": records,
    }


def _details(job: Job, folder: Path) -> dict[str, Any]:
    match job.step:
        case Train() | TrainElmo() | TrainTagger() as step:
            log = read_json(folder / step.folder / LOG)
            del log["curve"]
            return step.model_dump(mode="json", exclude={"kind", "name"}) | log
        case FillCell() as step:
            selection = read_json(folder / layout.model(step.variant) / step.framework / "selection.json")
            scores = read_json(folder / layout.cell_scores(step.variant, step.framework))
            return selection | {"decoding": step.decoding} | scores
        case ScoreArm() as step:
            return step.model_dump(mode="json", exclude={"kind", "name", "features"})
        case ComputeFeatures() as step:
            return {"fingerprint": read_json(folder / layout.features(step.name))[step.name]}
    return {}
