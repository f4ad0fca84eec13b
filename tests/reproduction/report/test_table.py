"""A table as Markdown, as LaTeX and in a terminal."""

import io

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
