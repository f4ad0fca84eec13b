"""The recorded results are what they say they are."""

import pytest

from hitachi_mrp.corpora.downloads import fetch, source
from hitachi_mrp.files import PACKAGE, read_json, read_text
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.reproduction.experiment import VARIANTS
from hitachi_mrp.reproduction.grids import markdown
from hitachi_mrp.reproduction.table3 import COLUMNS, Table3
from hitachi_mrp.scoring.mrp import score_mrp

RECORD = PACKAGE.parent / "results" / "sample"
TABLE = Table3.model_validate(read_json(RECORD / "table3.json"))


@pytest.mark.slow
@pytest.mark.parametrize("variant", VARIANTS)
def test_each_cell_is_the_score_of_the_recorded_predictions(shared, variant):
    system = read_mrp(RECORD / "predictions" / f"{variant}.mrp")
    assert {graph.text for graph in system} == {None}
    scores = score_mrp(read_mrp(fetch(source("lpps"))), system)
    assert {name: score.all.f for name, score in scores.items()} == TABLE.rows[variant]


def test_the_markdown_table_is_the_json_one():
    assert read_text(RECORD / "table3.md") == markdown(TABLE)


def test_the_readme_repeats_the_recorded_figures():
    rows = {title: TABLE.rows[name] | {"average": TABLE.averages[name]} for name, title in VARIANTS.items()}
    rows["Baseline, no parsing"] = TABLE.baseline
    rows["*Published* ensemble, with licensed data"] = TABLE.published_on_lpps
    for title, scores in rows.items():
        cells = [f"{scores[column]:.4f}"[1:] if column in scores else "-" for column in COLUMNS]
        assert f"| {' | '.join([title, *cells])} |" in read_text(PACKAGE.parent / "README.md")
