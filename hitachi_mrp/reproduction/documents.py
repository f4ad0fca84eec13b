"""Everything that is derived from a results folder."""

from pathlib import Path

from hitachi_mrp.files import write_text
from hitachi_mrp.reproduction.grids import grids
from hitachi_mrp.reproduction.rendering import latex, markdown
from hitachi_mrp.reproduction.results import Results


def write_documents(folder: Path) -> None:
    if table := Results(folder).table3:
        write_text(folder / "table3.md", markdown(grids(table)))
        write_text(folder / "table3.tex", latex(grids(table)))
