"""What `--record` may replace."""

from pathlib import Path

from hitachi_mrp.errors import UserError
from hitachi_mrp.reproduction.ablations.results import Ablations
from hitachi_mrp.reproduction.results import Results
from hitachi_mrp.reproduction.table3 import Table3

_MOST_NAMED = 3


def require_no_loss(destination: Path, new: Table3 | Ablations) -> None:
    """A record is of one corpus and size, and gives way only to results that have all that it has."""
    recorded = Results(destination)
    for old in (recorded.table3, recorded.ablations):
        if old and (held := _lost(old, new)):
            raise UserError(
                f"nothing was recorded, as {destination} holds {held}. Choose another folder for --record, "
                "or delete that one. The run is saved, and will not train again."
            )


def _lost(old: Table3 | Ablations, new: Table3 | Ablations) -> str | None:
    if (old.corpus, old.size) != (new.corpus, new.size):
        return f"results of the {old.corpus} corpus, size {old.size}"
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
