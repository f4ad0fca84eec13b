"""A table as Markdown, as LaTeX and in a terminal."""

import io
from collections import Counter

import pytest
from rich.console import Console

from hitachi_mrp.reproduction.report.table import Table


def test_a_users_text_stays_text():
    note = "read from [bold]_a_ | <b>"
    table = Table("Title", ["Variant", "DM"], [[["a|b", ".5"]]], [note])
    assert table.markdown().splitlines()[2:] == [
        "| Variant | DM |",
        "| --- | ---: |",
        r"| a\|b | .5 |",
        "",
        r"- read from \[bold\]\_a\_ \| \<b\>",
    ]
    console = Console(file=io.StringIO())
    table.print(console)
    assert note in console.file.getvalue()


def test_a_crowded_table_wraps_its_headings_between_words():
    table = Table(
        "", ["Split", "SFL (ensemble)", "BERT +MTL +FT"], [[["little prince", ".5000", ".6000"]]], []
    )
    console = Console(file=io.StringIO(), width=35)
    table.print(console)
    assert "(ensemble)" in console.file.getvalue() and "little prince" in console.file.getvalue()


@pytest.mark.parametrize("width", [20, 50, 60, 80, 95, 100, 140])
def test_no_terminal_is_so_narrow_that_a_name_or_a_number_is_lost(width):
    rows = [["Improved", *[".9415"] * 5], [" 95% interval", *["[.9319, .9506]"] * 5]]
    rows.append(["The best of 2019 (published)", *[".9496"] * 5])
    console = Console(file=io.StringIO(), width=width)
    Table("", ["System", "DM", "PSD", "EDS", "UCCA", "AMR"], [rows], []).print(console)
    printed = console.file.getvalue()
    assert Counter(word for row in rows for cell in row for word in cell.split()) <= Counter(printed.split())
    assert max(map(len, printed.splitlines())) <= max(width, 58)  # the longest words, and the gaps


def test_latex_keeps_a_users_text_as_text():
    table = Table("100% #1", ["a_b", "$"], [[["[x] --y", "-.0123"], ["  *", "-"]]], [r"\input{x} ~^<&>"])
    assert table.latex().splitlines()[2:] == [
        *(
            r"\caption{100\% \#1}",
            r"\makebox[\linewidth]{%",
            r"\begin{tabular}{lr}",
            r"\toprule",
            r"a\_b & \$ \\",
            r"\midrule",
        ),
        *(r"{[}x{]} -{}-y & $-$.0123 \\", r"\quad {*} & - \\", r"\bottomrule", r"\end{tabular}}"),
        *(r"\end{table}", r"\begin{itemize}\footnotesize"),
        r"\item \textbackslash{}input\{x\} \textasciitilde{}\textasciicircum{}\textless{}\&\textgreater{}",
        r"\end{itemize}",
    ]
