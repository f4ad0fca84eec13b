"""A table with notes, and its renderings: Markdown, LaTeX and the terminal."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel
from rich import box
from rich.console import Console, JustifyMethod
from rich.table import Column
from rich.table import Table as RichTable
from rich.text import Text

from hitachi_mrp.files import write_json, write_text

# Brackets and stars are braced because LaTeX reads them as options of a `\\` or `\item` before them.
_LATEX = str.maketrans(
    {char: f"\\{char}" for char in "#$%&_{}"}
    | {char: f"{{{char}}}" for char in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"`": r"\textasciigrave{}", '"': r"\texttt{\char34}"}
)


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    sections: list[list[list[str]]]  # groups of rows; a row's first cell names it
    notes: list[str]
    text_columns: tuple[int, ...] = (0,)  # aligned left; the others hold numbers

    def markdown(self, level: int = 1) -> str:
        notes = "".join(f"- {escaped(note)}\n" for note in self.notes)
        title = f"{'#' * level} {escaped(self.title)}\n"
        return "\n".join(filter(None, [title, self.markdown_table(), notes]))

    def markdown_table(self) -> str:
        rows = [
            [*map(escaped, row)] for row in (self.header, *(row for rows in self.sections for row in rows))
        ]
        rows.insert(1, self._by_alignment("---", "---:"))
        return "".join(f"| {' | '.join(row)} |\n" for row in rows)

    def latex(self) -> str:
        """For a document that uses booktabs. The notes follow the float, as they may not fit in it."""
        lines = [
            r"\begin{table}[htbp]",
            r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
            rf"\caption{{{_latex(self.title)}}}",
            r"\makebox[\linewidth]{%",  # a table that is too wide stays centred
            rf"\begin{{tabular}}{{{''.join(self._by_alignment('l', 'r'))}}}",
            r"\toprule",
            _latex_row(self.header),
            *(line for rows in self.sections if rows for line in (r"\midrule", *map(_latex_row, rows))),
            r"\bottomrule",
            r"\end{tabular}}",
            r"\end{table}",
        ]
        if self.notes:
            items = (rf"\item {_latex(note)}" for note in self.notes)
            lines += [r"\begin{itemize}\footnotesize", *items, r"\end{itemize}"]
        return "\n".join(lines) + "\n"

    def print(self, console: Console) -> None:
        cells = list(zip(self.header, *(row for rows in self.sections for row in rows), strict=True))
        crowded = sum(max(map(len, column)) + 2 for column in cells) > console.width
        columns = []
        for index, (heading, *values) in enumerate(cells):
            text = index in self.text_columns
            # Left alone, Rich would squeeze all columns alike, and break words and numbers.
            width = max(map(len, [*heading.split(), *values]), default=0) if crowded and not text else None
            justify: JustifyMethod = "left" if text else "right"
            columns.append(Column(Text(heading), justify=justify, overflow="fold", width=width))
        table = RichTable(*columns, box=box.HORIZONTALS, padding=(0, 0, 0, 1), pad_edge=False)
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

    def _by_alignment(self, left: str, right: str) -> list[str]:
        return [left if index in self.text_columns else right for index in range(len(self.header))]


@dataclass(frozen=True)
class Document:
    """A result, such as a paper's Table 1: the tables that show it, and its numbers."""

    name: str  # of its files
    tables: list[Table]
    data: BaseModel  # its JSON

    def write(self, folder: Path) -> None:
        write_tables(folder, self.name, self.tables)
        write_json(folder / f"{self.name}.json", self.data.model_dump(mode="json"))


def markdown(tables: Iterable[Table]) -> str:
    return "\n".join(table.markdown() for table in tables)


def latex(tables: Iterable[Table]) -> str:
    return "\n".join(["% Needs \\usepackage{booktabs}.", *(table.latex() for table in tables)])


def write_tables(folder: Path, name: str, tables: Sequence[Table]) -> None:
    write_text(folder / f"{name}.md", markdown(tables))
    write_text(folder / f"{name}.tex", latex(tables))


def format_score(score: float | None, sign: str = "") -> str:
    """Four decimals and no leading zero, as in the paper. `sign` is "+" for a difference."""
    return "-" if score is None else re.sub(r"^([-+]?)0", r"\1", f"{score:{sign}z.4f}")


def span(interval: tuple[float, float] | None, sign: str = "") -> str:
    return f"[{format_score(interval[0], sign)}, {format_score(interval[1], sign)}]" if interval else "-"


def escaped(text: str) -> str:
    """Notes quote file names and error messages, which must stay text."""
    return re.sub(r"([\\`*\[\]<>|&~$]|\b_|_\b)", r"\\\1", " ".join(text.split()))


def _latex(text: str) -> str:
    return re.sub("-(?=-)", "-{}", " ".join(text.split()).translate(_LATEX))


def _latex_row(cells: list[str]) -> str:
    indent = r"\quad " if cells[0].startswith(" ") else ""
    typeset = (re.sub(r"(?<![\w-])-(?=\d*\.\d)", "$-$", _latex(cell)) for cell in cells)
    return indent + " & ".join(typeset) + r" \\"
