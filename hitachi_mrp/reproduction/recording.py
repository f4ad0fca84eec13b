"""What a run and its `--record` may replace."""

from pathlib import Path

from pydantic import BaseModel

from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_model, require_writable
from hitachi_mrp.reproduction.gcn_sem.places import SCORES
from hitachi_mrp.reproduction.gcn_sem.study import Study
from hitachi_mrp.reproduction.hitachi.ablations.results import FILE as ABLATIONS
from hitachi_mrp.reproduction.hitachi.ablations.results import Ablations
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.results import TABLE3, Results, Table3
from hitachi_mrp.reproduction.workflow.layout import WORK

_FILES = {Experiment: {TABLE3, ABLATIONS}, Study: {SCORES}}  # by which each paper's record is known
_MOST_NAMED = 3
_SUFFIXES = {".json", ".md", ".tex", ".html", ".mrp", ".png"}  # of the results and their documents


class _Heading(BaseModel):
    """What each of those files begins with, in any release."""

    corpus: str
    size: str


def require_recordable(destination: Path, run_folder: Path, asked: Experiment | Study) -> None:
    """All that can be known before the run. A record is of one paper, corpus and size."""
    if reason := _why_not(destination, run_folder, asked):
        raise UserError(f"{destination} {reason}. Choose another folder for --record.")
    require_writable_results(destination)


def require_writable_results(folder: Path) -> None:
    """So that a read-only table is met before the training, and not when half of the results are new."""
    files = [path for pattern in ("*", "*/*") for path in folder.glob(pattern) if path.suffix in _SUFFIXES]
    require_writable(folder, *sorted({path.parent for path in files}), *files)


def require_no_loss(destination: Path, new: Table3 | Ablations) -> None:
    """A record gives way only to results that have all that it has. It may have changed during the run."""
    recorded = Results(destination)
    for old in (recorded.table3, recorded.ablations):
        if old and (held := _of_another_run(old, new) or _lost(old, new)):
            raise UserError(
                f"nothing was recorded, as {destination} holds {held}. Choose another folder for --record, "
                "or delete that one. The run is saved, and will not train again."
            )


def _why_not(destination: Path, run_folder: Path, asked: Experiment | Study) -> str | None:
    if destination.resolve() == run_folder.resolve() or (destination / WORK).is_dir():
        return "is a run folder"
    if destination.is_file():
        return "is a file"
    names, ours = {path.name for path in destination.glob("[!.]*")}, _FILES[type(asked)]
    if any(names & files for files in _FILES.values() if files != ours):
        return "holds results of the other paper"
    if names and not names & ours:  # a user's own table1.tex would be replaced
        return "is in use and holds no recorded results"
    for name in sorted(names & ours):
        if held := _of_another_run(read_model(destination / name, _Heading), asked):
            return f"holds {held}"
    return None


def _of_another_run(
    old: _Heading | Table3 | Ablations, new: Experiment | Study | Table3 | Ablations
) -> str | None:
    if (old.corpus, old.size) == (new.corpus, new.size):
        return None
    return f"results of the {old.corpus} corpus, size {old.size}"


def _lost(old: Table3 | Ablations, new: Table3 | Ablations) -> str | None:
    if type(old) is not type(new):
        return None
    if lost := [name for name in _names(old) if name not in _names(new)]:
        more = f" and {len(lost) - _MOST_NAMED} more" if len(lost) > _MOST_NAMED else ""
        return f"results that this run lacks: {', '.join(lost[:_MOST_NAMED])}{more}"
    if isinstance(old, Ablations) and isinstance(new, Ablations) and old.seeds > new.seeds:
        return f"ablations over {old.seeds} seeds"
    return None


def _names(results: Table3 | Ablations) -> list[str]:
    if isinstance(results, Ablations):
        return [f"{each.name} {each.framework}" for each in results.results]
    rows = results.validation | results.rows  # a release without gold test graphs gives only the first
    return [f"{variant} {framework}" for variant, row in rows.items() for framework in row]
