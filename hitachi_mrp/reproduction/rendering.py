"""A table with notes, as Markdown and for a terminal."""

import re
import textwrap
from dataclasses import dataclass

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text


@dataclass(frozen=True)
class Grid:
    title: str
    header: list[str]
    sections: list[list[list[str]]]  # groups of rows; a row's first cell names it
    notes: list[str]

    def markdown(self) -> str:
        rows = [
            [*map(_escaped, row)] for row in (self.header, *(row for rows in self.sections for row in rows))
        ]
        rows.insert(1, ["---", *["---:"] * (len(self.header) - 1)])
        table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
        notes = "\n".join(f"- {_escaped(note)}" for note in self.notes)
        return f"# {_escaped(self.title)}\n\n{table}\n\n{notes}\n"

    def print(self, console: Console) -> None:
        numbers = (Column(heading, justify="right", overflow="fold") for heading in self.header[1:])
        names = Column(self.header[0], overflow="fold")
        table = Table(names, *numbers, box=box.HORIZONTALS, padding=(0, 0, 0, 1), pad_edge=False)
        for rows in self.sections:
            for row in rows:
                table.add_row(*map(Text, row))
            table.add_section()
        console.print(Text(self.title, "bold"))
        console.print(table)
        wrapper = textwrap.TextWrapper(
            min(console.width, 110), initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False
        )
        for note in self.notes:
            console.print(Text(wrapper.fill(note)))


def _escaped(text: str) -> str:
    """Notes quote file names and error messages, which must stay text."""
    return re.sub(r"([\\`*\[\]<>|&]|\b_|_\b)", r"\\\1", " ".join(text.split()))
