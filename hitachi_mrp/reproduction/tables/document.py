"""What the tables share: their form, and the notes that any score beside a published one needs."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.files import write_json
from hitachi_mrp.reproduction.published import AVERAGE, rank
from hitachi_mrp.reproduction.rendering import Grid, figure, write_grids
from hitachi_mrp.reproduction.table3 import Table3

EXACT_UCCA = (
    "Our UCCA scores are exact. The published ones are the official scorer's, which can cut its search "
    "short. That cost 1.3 points on a reference pair of files, and 2.2 to 2.6 on three of our own outputs."
)


@dataclass(frozen=True)
class Document:
    name: str  # of its files
    grids: list[Grid]
    data: BaseModel  # its JSON

    def write(self, folder: Path) -> None:
        write_grids(folder, self.name, self.grids)
        write_json(folder / f"{self.name}.json", self.data.model_dump(mode="json"))


def column_title(column: str) -> str:
    return "Average" if column == AVERAGE else column.upper()


def ranked(score: float | None, rank: int | None) -> str:
    return figure(score) + (f" /{rank}" if rank else "")


def setting(table: Table3) -> str:
    return f"on the {table.corpus} corpus, size {table.size}"


def origin(table: Table3) -> str:
    """In short what the notes of Table 3 say at length."""
    source = CORPORA[table.corpus]
    scored = f"scored on {source.test_data}" if table.rows else "not scored, as no gold graphs were found"
    return (
        f"Ours is SFL (ensemble), the variant that the paper submitted. It is trained on "
        f"{source.training_data}, and {scored}. The notes of Table 3 list the differences from the paper."
    )


def lpps_caveats(table: Table3) -> list[str]:
    """What a score on LPPS hides. The other frameworks' caveats are about their own test splits."""
    no_frames = (
        "The public LPPS graphs have no PSD frames, so each frame that we predict counts against PSD's "
        "properties and MRP F1."
    )
    of_data = [table.caveats[name] for name in ("psd", "amr") if name in table.caveats]
    return [no_frames, *of_data] if table.published_on_lpps else []


def rank_note(table: Table3) -> str:
    if reason := table.likeness.why_no_ranks:
        return f"Our scores have no rank, as {reason}."
    return "Our rank follows the slash. It is among the other teams of Table 1, in place of Hitachi."


def ranks_of(table: Table3, scores: Mapping[str, float]) -> dict[str, int]:
    return {} if table.likeness.why_no_ranks else {name: rank(name, score) for name, score in scores.items()}
