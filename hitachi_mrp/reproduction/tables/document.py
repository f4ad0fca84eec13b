"""What the tables share: their form, and the notes that any score beside a published one needs."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.files import write_json
from hitachi_mrp.reproduction.official_scoring import CHARGED_FRAMES, EXACT_UCCA, OFFICIAL_UCCA
from hitachi_mrp.reproduction.published import AVERAGE, rank
from hitachi_mrp.reproduction.rendering import Table, format_score, write_grids
from hitachi_mrp.reproduction.table3 import Table3


@dataclass(frozen=True)
class Document:
    name: str  # of its files
    grids: list[Table]
    data: BaseModel  # its JSON

    def write(self, folder: Path) -> None:
        write_grids(folder, self.name, self.grids)
        write_json(folder / f"{self.name}.json", self.data.model_dump(mode="json"))


def column_title(column: str, table: Table3 | None = None) -> str:
    """Given the `table`, it is a title for our own scores."""
    if column == "psd" and table and table.derived_psd:
        return "PSD (derived)"
    return "Average" if column == AVERAGE else column.upper()


def ranked(score: float | None, rank: int | None) -> str:
    return format_score(score) + (f" /{rank}" if rank else "")


def setting(table: Table3) -> str:
    return f"on the {table.corpus} corpus, size {table.size}"


def origin(table: Table3) -> str:
    """In short what the notes of Table 3 say at length."""
    source = CORPORA[table.corpus]
    scored = f"scored on {source.test_data}" if table.rows else "not scored, as no gold graphs were found"
    return (
        f"Ours is SFL (ensemble), the variant that the paper submitted. It is trained on "
        f"{table.training_data}, and {scored}. The notes of Table 3 list the differences from the paper."
    )


def lpps_caveats(table: Table3) -> list[str]:
    """What a score on LPPS hides. The other frameworks' caveats are about their own test splits."""
    of_data = [table.caveats[name] for name in ("psd", "amr") if name in table.caveats]
    return [CHARGED_FRAMES, *of_data] if table.published_on_lpps else []


def ucca_note(table: Table3) -> str:
    return OFFICIAL_UCCA if table.search == "official" else EXACT_UCCA


def rank_note(table: Table3) -> str:
    if reason := table.likeness.why_no_ranks:
        return f"Our scores have no rank, as {reason}."
    return "Our rank follows the slash. It is among the other teams of Table 1, in place of Hitachi."


def ranks_of(table: Table3, scores: Mapping[str, float]) -> dict[str, int]:
    return {} if table.likeness.why_no_ranks else {name: rank(name, score) for name, score in scores.items()}
