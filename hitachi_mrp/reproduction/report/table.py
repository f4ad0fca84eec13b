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

_LEAST_TEXT_WIDTH = 12  # in a crowded terminal; a longer word is folded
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
        widths, needed = self._widths(console.width)
        columns = []
        for index, (heading, width) in enumerate(zip(self.header, widths, strict=True)):
            justify: JustifyMethod = "left" if index in self.text_columns else "right"
            columns.append(Column(Text(heading), justify=justify, overflow="fold", width=width))
        # Lines that the terminal wraps are ugly, but a table that is cut to fit loses names and digits.
        overlong = needed if needed > console.width else None
        table = RichTable(*columns, box=box.HORIZONTALS, padding=(0, 0, 0, 1), pad_edge=False, width=overlong)
        for rows in self.sections:
            for row in rows:
                table.add_row(*map(Text, row))
            table.add_section()
        console.print(Text(self.title, "bold"))
        console.print(table, crop=False)
        wrapper = textwrap.TextWrapper(
            min(console.width, 110), initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False
        )
        for note in self.notes:
            console.print(Text(wrapper.fill(note)))

    def _widths(self, room: int) -> tuple[list[int | None], int]:
        """Each column's width, or None where Rich may choose, and the least room that the table then needs.

        Left alone, Rich would squeeze all columns alike, and break words and numbers.
        """
        cells = list(zip(self.header, *(row for rows in self.sections for row in rows), strict=True))
        gaps = 2 * len(cells)
        if gaps + sum(max(map(len, column)) for column in cells) <= room:
            return [None] * len(cells), room
        for splits_values in (False, True):  # an interval can take two lines
            least = [
                min(_longest(" ".join(column).split()), _LEAST_TEXT_WIDTH)
                if index in self.text_columns
                else _longest(
                    " ".join(column).split() if splits_values else [*column[0].split(), *column[1:]]
                )
                for index, column in enumerate(cells)
            ]
            if gaps + sum(least) <= room:
                break
        return [None if index in self.text_columns else n for index, n in enumerate(least)], gaps + sum(least)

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


def _longest(texts: Iterable[str]) -> int:
    return max(map(len, texts), default=0)


def _latex(text: str) -> str:
    return re.sub("-(?=-)", "-{}", " ".join(text.split()).translate(_LATEX))


def _latex_row(cells: list[str]) -> str:
    indent = r"\quad " if cells[0].startswith(" ") else ""
    typeset = (re.sub(r"(?<![\w-])-(?=\d*\.\d)", "$-$", _latex(cell)) for cell in cells)
    return indent + " & ".join(typeset) + r" \\"
