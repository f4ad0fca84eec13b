"""The notes under a table on how far its trainings got and what its jobs cost."""

from collections.abc import Sequence
from pathlib import Path

from hitachi_mrp.files import read_json
from hitachi_mrp.reproduction.hitachi.steps import Train
from hitachi_mrp.reproduction.hitachi.variants import VARIANTS
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.jobs import Job
from hitachi_mrp.reproduction.workflow.provenance import cost_note
from hitachi_mrp.training.state import LOG
from hitachi_mrp.training.stopping import JOINT


def effort_notes(jobs: Sequence[Job], folder: Path) -> list[str]:
    """`jobs` have all finished."""
    trainings = [job.step for job in jobs if isinstance(job.step, Train)]
    return [*_convergence(trainings, folder), cost_note(jobs, folder)]


def _convergence(trainings: Sequence[Train], folder: Path) -> list[str]:
    logs = [
        read_json(folder / layout.training(step.name) / LOG)
        for step in trainings
        # Annealing keeps the last epoch whatever validation says.
        if step.variant in VARIANTS and not step.settings.annealing
    ]
    if not logs:
        return []
    unfinished = sum(
        any(best["epoch"] == log["curve"][-1]["epoch"] for name, best in log["best"].items() if name != JOINT)
        for log in logs
    )
    meaning = ", so their validation was still improving when they ended" if unfinished else ""
    return [
        f"In {unfinished} of the {len(logs)} trainings of the paper's variants, the epoch kept for one or "
        f"more frameworks was the last one{meaning}. curves/ has each learning curve."
    ]
