"""Whether a training converged, from its log."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from hitachi_mrp.reproduction.hitachi.plan import training_job

SETTLED_EPOCHS = 3  # validation scores are noisy, so one worse epoch shows little


def why_unconverged(log: Mapping[str, Any], criterion: str, fine_tunes: bool) -> str | None:
    """How the epoch that a training kept by `criterion` shows that it had not converged. None if it had.

    A first epoch is the best only if validation cannot tell epochs apart, or the network was trained before.
    """
    best = log["best"][criterion]
    later = round(log["updates"] / best["updates"] * best["epoch"]) - best["epoch"]
    if not later:
        return "kept its last epoch"
    if best["epoch"] == 1 and not fine_tunes:
        return "kept its first epoch"
    if later < SETTLED_EPOCHS:
        return f"ended under {SETTLED_EPOCHS} epochs after its best"
    return None


def unconverged(jobs: Mapping[str, Any], training: str, criterion: str) -> dict[str, str]:
    """The reason by training, for this one and any that it starts from. `jobs` are a provenance's."""
    job = jobs.get(training_job(training), {})
    if criterion not in job.get("best", {}):
        return {}
    start = PurePath(job["start_from"]) if job.get("start_from") else None
    reason = why_unconverged(job, criterion, fine_tunes=bool(start))
    earlier = unconverged(jobs, start.parent.name, start.name) if start else {}
    return ({training: reason} if reason else {}) | earlier
