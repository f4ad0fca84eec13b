"""The transcriptions in resources/paper/, against the paper's text."""

import re

import pytest

from hitachi_mrp.files import read_resource
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction.hitachi import published


@pytest.fixture(scope="module")
def between(shared):
    """The paper's lines from the one after `start` to the one before `end`."""
    text = (shared / "papers" / "hitachi-mrp2019.txt").read_text(encoding="utf-8")
    return lambda start, end: re.search(rf"^{start}.*\n((?:.*\n)+?){end}", text, re.MULTILINE)[1].splitlines()


def cells(line):
    found = re.findall(r" (-)(?= |$)|(\d?\.\d{4})(?: /(\d+))?", line)
    return [None if dash else [float(score), int(rank) if rank else None] for dash, score, rank in found]


def numbers(value):
    return {float(number) for number in re.findall(r"(?<![\w.])\d+(?:\.\d+)?(?:e-\d+)?", str(value))}


def test_table_1(between):
    rows = read_resource("paper/table1.yaml")["rows"]
    lines = between("Team Mean", "baseline")
    assert list(rows.values()) == list(map(cells, lines))
    assert all(map(str.startswith, lines, rows))


def test_table_2(between):
    rows = read_resource("paper/table2.yaml")["rows"]
    lines = between("Framework Tops", "DM/PSD: SDP")
    assert [row[part] for row in rows.values() for part in ("evaluation", "lpps")] == list(map(cells, lines))
    assert list(rows) == [line.split()[0].lower() for line in lines[::2]]


def test_table_3(between):
    assert list(read_resource("paper/table3.yaml")["rows"].values()) == list(
        map(cells, between("Variant Average", "SFL: single"))
    )


@pytest.mark.parametrize(
    ("table", "start", "end"), [(4, "Hyperparameter Value or", "Commonly"), (5, "Table 5:", "See Table")]
)
def test_tables_4_and_5_have_the_papers_numbers_row_by_row(between, table, start, end):
    text = "\n".join(between(start, end))
    text = re.sub(r"\n(?=\\rightarrow|\d)", " ", text)  # rows that go on over several lines
    # A formula comes in several renderings, run together. Only the LaTeX of a distribution is kept.
    text = re.sub(r"\S*\\mathcal\{U\}\((\S+?)\)\S*", r"\1", text)
    text = re.sub(r"\S*\\(beta|lambda)\S*", "", text)
    sections = read_resource(f"paper/table{table}.yaml")
    sections |= sections.pop("fine_tuning", {})
    ours = [numbers(value) for section in sections.values() for value in section.values()]
    assert list(filter(None, ours)) == list(filter(None, map(numbers, text.splitlines())))


def test_the_published_averages_are_the_means_of_their_rows():
    for row in (*published.table3().values(), published.lpps()):
        assert row["average"] == pytest.approx(sum(row[name] for name in FRAMEWORKS) / 5, abs=1e-4)


def test_the_lpps_row_is_table_2s_mrp_score():
    assert [published.lpps()[name] for name in FRAMEWORKS] == [0.8939, 0.8840, 0.8110, 0.7498, 0.4701]
