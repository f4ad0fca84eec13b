"""docs/paper.md names what exists, and leaves nothing of a paper out."""

import ast
import re
from pathlib import Path
from typing import NamedTuple

import pytest

from hitachi_mrp.files import PACKAGE
from tests.skipping import skip_outside_ci

PAGE = PACKAGE.parent / "docs" / "paper.md"
LINK = re.compile(r"\[`([^`]+)`\]\(([^)]+)\)")


class Paper(NamedTuple):
    sections: str  # the innermost ones that describe the system
    equations: int


# By its heading on the page, under which it has one table.
PAPERS = {
    "Hitachi at MRP 2019": Paper(
        "2 3.1 3.2 4.1 4.2 4.3 4.4 5 6.1 6.2 6.3 7.1 7.2 7.3 8 9.1 9.2 A A.1 A.2 A.3", equations=25
    ),
    "GCN-Sem at SemEval-2019": Paper("3 4.1 4.2 4.3 5", equations=2),
}


def tables():
    """By heading, each row as its cells by column."""
    found = {}
    for part in PAGE.read_text(encoding="utf-8").split("\n## ")[1:]:
        heading, *lines = part.splitlines()
        columns, _, *rows = [list(map(str.strip, line.split("|")[1:-1])) for line in lines if line[:1] == "|"]
        found[heading] = [dict(zip(columns, row, strict=True)) for row in rows]
    return found


def numbers(cell):
    """As in "1, 2" and "3–5"."""
    spans = re.findall(r"(\d+)(?:–(\d+))?", cell)
    return {number for first, last in spans for number in range(int(first), int(last or first) + 1)}


def definitions(scope, prefix=""):
    for node in scope.body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield prefix + node.name
        if isinstance(node, ast.ClassDef):
            yield from definitions(node, f"{prefix}{node.name}.")


def is_in(name, path):
    """A link's text is a class, a function or a method of its file, or else the file's own name."""
    return path.is_file() and (
        name == path.name or name in definitions(ast.parse(path.read_text(encoding="utf-8")))
    )


def test_a_name_is_found_only_where_it_is_defined():
    here = Path(__file__)
    assert (
        is_in("Paper", here) and is_in(here.name, here) and is_in("Arcs.tops", PACKAGE / "frameworks/arcs.py")
    )
    assert (
        not is_in("Path", here) and not is_in("Paper.numbers", here) and not is_in("x", here.with_name("x"))
    )


def test_every_name_is_in_the_file_that_it_links_to():
    links = LINK.findall(PAGE.read_text(encoding="utf-8"))
    assert links and [(name, path) for name, path in links if not is_in(name, PAGE.parent / path)] == []


def test_the_page_has_a_table_for_a_cell_and_for_each_paper():
    assert tables().keys() == {"The code behind one cell of Table 3", *PAPERS}


@pytest.mark.parametrize("heading", PAPERS)
def test_every_row_links_to_code_and_to_tests(heading):
    for row in tables()[heading]:
        code, tests = LINK.findall(row["Code"]), LINK.findall(row["Test"])
        assert code and all(path.startswith(("../hitachi_mrp/", "../resources/")) for _, path in code), row
        assert tests and all(
            name.startswith("test_") and path.startswith("../tests/") for name, path in tests
        )
        assert not LINK.sub("", row["Code"] + row["Test"]).strip(", "), row


@pytest.mark.parametrize("heading", PAPERS)
def test_every_section_and_equation_has_a_row(heading):
    rows, paper = tables()[heading], PAPERS[heading]
    assert {row["Section"] for row in rows} == set(paper.sections.split())
    assert {n for row in rows for n in numbers(row["Equations"])} == set(range(1, paper.equations + 1))


def test_each_equation_is_under_the_section_that_prints_it(shared):
    path = shared / "papers" / "hitachi-mrp2019.txt"
    if not path.exists():
        skip_outside_ci("needs the paper's text in ../shared/papers")
    printed, section = set(), None
    for line in path.read_text(encoding="utf-8").splitlines():
        if title := re.fullmatch(r"(\d+(?:\.\d)?) [A-Z][\w -]+", line):
            section = title[1]
        elif equation := re.search(r" \((\d\d?)\)$", line):
            printed.add((section, int(equation[1])))
    rows = tables()["Hitachi at MRP 2019"]
    assert {(row["Section"], n) for row in rows for n in numbers(row["Equations"])} == printed
