"""The finished work of a run folder: which of it is up to date, and keeping the rest for later.

A job's result is either in place, or in a folder of `work/archive/<job>/`, laid out as a run folder.
Its record is written last and removed first, so a result with a record is whole whenever a kill comes.
"""

import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from hitachi_mrp.code_digests import Code
from hitachi_mrp.digests import digest_of, file_digest
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import link_or_copy, read_json, replacing, write_json
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.jobs import (
    Identity,
    Job,
    JobGraph,
    Step,
    TrainingStep,
    digest_of_arguments,
)

_SHARED = "model"  # what an entry of the archive has in place of a folder that its job shares with others


@dataclass(frozen=True)
class Finished:
    place: Path  # the run folder, or an entry of its archive
    record: dict[str, Any]

    @property
    def identity(self) -> Identity:
        return Identity.model_validate(self.record)


@dataclass
class Survey:
    done: dict[str, Finished] = field(default_factory=dict)  # with the record that each is to have
    reasons: dict[str, str] = field(default_factory=dict)  # why a job that was finished is so no longer
    accepted: dict[str, str] = field(default_factory=dict)  # how each accepted job differs


class Archive:
    def __init__(self, plan: JobGraph, folder: Path) -> None:
        self.plan, self.folder = plan, folder

    def survey(self, accept_older: bool = False) -> Survey:
        """Find which jobs are done. This is the only test of that, and it writes nothing."""
        survey, as_found = Survey(), dict[str, Finished]()
        older_code: Code = {}  # of what has been accepted, which must all come from one version
        for name, job in self.plan.jobs.items():
            needs = {
                need: survey.done[need].record["result"] if need in survey.done else None
                for need in job.needs
            }
            identity, earlier = Identity.of(job.step, needs), list(self._finished(job))
            whole = [each for each in earlier if self._is_whole(job, each)]
            same = [each for each in whole if not identity.difference_from(each.identity)]
            older = [
                each for each in whole if accept_older and _can_be_accepted(job, each, as_found, older_code)
            ]
            if same:
                as_found[name] = survey.done[name] = same[0]
            elif older:
                as_found[name], survey.done[name] = older[0], _accepted(job, older[0], identity)
                older_code |= older[0].identity.code_files
                survey.accepted[name] = identity.difference_from(older[0].identity) or ""
            elif earlier:
                survey.reasons[name] = (
                    identity.difference_from(earlier[0].identity) or "its files are missing"
                )
        return survey

    def arrange(self, survey: Survey) -> tuple[int, int]:
        """Leave in place just the plan's results that are up to date. Returns how many went and came."""
        went, came = sum(map(self._set_aside, self.plan.left_out)), 0
        for name, job in reversed(self.plan.jobs.items()):
            if name not in survey.done or survey.done[name].place != self.folder:
                went += self._set_aside(job)
        for name, finished in survey.done.items():
            is_archived, record = finished.place != self.folder, self.folder / layout.record(name)
            if is_archived:
                self._bring_back(self.plan.jobs[name], finished.place)
            if is_archived or read_json(record) != finished.record:
                write_json(record, finished.record)
            if is_archived:
                (finished.place / layout.record(name)).unlink()
                shutil.rmtree(finished.place)
                came += 1
        return went, came

    def _finished(self, job: Job) -> Iterator[Finished]:
        """The job's results: the one in place, and then the newest first."""
        entries = (self.folder / layout.ARCHIVE / job.name).glob("[!.]*")
        for place in (self.folder, *sorted(entries, reverse=True)):
            with suppress(UserError):  # no record, or a damaged one
                if isinstance(record := read_json(place / layout.record(job.name)), dict):
                    yield Finished(place, record)
                    if "as_made" in record:  # it was accepted, and still serves the code that made it
                        yield Finished(place, record["as_made"])

    def _is_whole(self, job: Job, finished: Finished) -> bool:
        logs = [job.step.log] if isinstance(job.step, TrainingStep) else []
        paths = [*job.outputs, *logs, *map(Path, finished.record.get("files", ()))]
        if job.shared and finished.place != self.folder:
            shared = job.shared.path.parent
            paths = [_SHARED / p.relative_to(shared) if p.is_relative_to(shared) else p for p in paths]
        return all((finished.place / path).exists() for path in paths)

    def _set_aside(self, job: Job) -> bool:
        """Returns whether there was a result to keep. An unfinished training's folder is left as it is."""
        record, entry = self.folder / layout.record(job.name), None
        if record.exists():
            # By time, so that the names sort, and by content, so that doing this again makes no second copy.
            stamp = datetime.fromtimestamp(record.stat().st_mtime, UTC).strftime("%Y%m%dT%H%M%S")
            entry = (
                self.folder / layout.ARCHIVE / job.name / f"{stamp}-{digest_of([file_digest(record)])[:8]}"
            )
            with replacing(entry) as draft:
                for path in (*_own_outputs(job, self.folder), layout.record(job.name)):
                    _link(self.folder / path, draft / path)
            record.unlink()
            for path in _own_outputs(job, self.folder):
                _remove(self.folder / path)
        if job.shared and (self.folder / job.shared.path).exists():
            with tempfile.TemporaryDirectory(dir=self.folder / layout.WORK) as discarded:
                job.shared.withdraw(self.folder, (entry or Path(discarded)) / _SHARED)
        return entry is not None

    def _bring_back(self, job: Job, entry: Path) -> None:
        for path in _own_outputs(job, self.folder):
            _remove(self.folder / path)
        for path in _own_outputs(job, entry):
            _link(entry / path, self.folder / path)
        if job.shared:
            job.shared.restore(self.folder, entry / _SHARED)


def result_of(step: Step, identity: Identity, place: Path, files: Sequence[str]) -> str:
    """A name for a job's result, by which its readers know it. `files` are all its outputs."""
    if step.is_preparation:
        return digest_of(file_digest(place / file) for file in files)[:16]
    # A GPU does not repeat a training exactly.
    log = file_digest(place / step.log) if isinstance(step, TrainingStep) else None
    return digest_of([identity.digest, log])[:16]


def files_in(place: Path, outputs: Iterable[str | Path]) -> list[str]:
    """The files among these outputs and in their folders, but for hidden ones such as locks."""
    found = (path for output in outputs for path in (place / output, *(place / output).rglob("[!.]*")))
    return sorted({str(path.relative_to(place)) for path in found if path.is_file()})


def _can_be_accepted(job: Job, finished: Finished, as_found: Mapping[str, Finished], code: Code) -> bool:
    """Whether a result has this job's step, and was made from the results that are done or accepted now."""
    if any(code.get(file, digest) != digest for file, digest in finished.identity.code_files.items()):
        return False
    if not _has_step(finished.record, job.step) or not as_found.keys() >= set(job.needs):
        return False
    needs = {name: as_found[name].record for name in job.needs}
    if "needs" not in finished.record:  # a record of release 0.1.0, whose time must tell
        return all(record["finished"] <= finished.record["finished"] for record in needs.values())
    return all(
        finished.identity.needs.get(name)
        in (record.get("result"), *record.get("accepted", {}).get("results", ()))
        for name, record in needs.items()
    )


def _has_step(record: Mapping[str, Any], step: Step) -> bool:
    """Some older records have the training method in their digest."""
    forms = step.arguments(), step.arguments() | {"method": record.get("method")}
    return record.get("step_digest") in [digest_of_arguments(form) for form in forms]


def _accepted(job: Job, finished: Finished, identity: Identity) -> Finished:
    """The result under today's identity. Its record says for good which code really made it."""
    record = finished.record
    mark = record.get("accepted", {"made_by_code": record.get("code"), "results": []})
    mark = mark | {
        "results": [*mark["results"], *filter(None, [record.get("result")])],
        "on": datetime.now(UTC).date().isoformat(),
    }
    result = result_of(job.step, identity, finished.place, files_in(finished.place, job.outputs))
    renewed = {"result": result, "accepted": mark, "as_made": record.get("as_made", record)}
    return Finished(finished.place, record | identity.model_dump() | renewed)


def _own_outputs(job: Job, place: Path) -> list[Path]:
    """The job's log and those of its outputs that are there, without its part of a shared folder."""
    files = [file for file in job.files if not any(map(file.is_relative_to, job.folders))]
    others = [path.relative_to(place) for pattern in job.other_files for path in place.glob(pattern)]
    return [path for path in (*job.folders, *files, *others, layout.log(job.name)) if (place / path).exists()]


def _link(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        shutil.copytree(source, target, copy_function=link_or_copy)
    else:
        link_or_copy(source, target)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink()
