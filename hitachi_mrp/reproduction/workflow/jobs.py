"""Jobs and the order among them, whichever result they are for."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from hitachi_mrp.reproduction.hitachi.steps import Step

_SHORT = 10.0


@dataclass(frozen=True)
class Job:
    name: str
    step: Step
    needs: list[str]  # other jobs
    files: list[Path] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)
    # Rough work, in epochs of a DM and PSD run. It only orders the jobs and estimates the time left.
    cost: float = _SHORT
    other_files: list[str] = field(default_factory=list)  # patterns, for those whose names it alone knows


class JobGraph:
    """Jobs by name, each after those that it needs."""

    def __init__(self, scale: str) -> None:
        self.scale = scale  # of its demands on a machine
        self.jobs: dict[str, Job] = {}
        self.left_out: list[Job] = []  # jobs that other settings have, whose results must not stay in place

    def add(self, job: Job) -> str:
        self.jobs.setdefault(job.name, job)
        return job.name

    def needed_for(self, targets: Iterable[str]) -> list[str]:
        """The targets, and all that they depend on."""
        needed = set(targets)
        for job in reversed(self.jobs.values()):
            if job.name in needed:
                needed.update(job.needs)
        return [name for name in self.jobs if name in needed]
