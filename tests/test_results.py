"""The recorded results are what they say they are."""

import pytest

from hitachi_mrp.corpora.downloads import fetch, source
from hitachi_mrp.files import PACKAGE, read_json, read_text
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.reproduction.experiment import ROWS, VARIANTS
from hitachi_mrp.reproduction.grids import grids
from hitachi_mrp.reproduction.rendering import markdown
from hitachi_mrp.reproduction.table3 import COLUMNS, Table3, best_variants
from hitachi_mrp.scoring.mrp import score_mrp

RESULTS = PACKAGE.parent / "results"
TABLES = {
    name: Table3.model_validate(read_json(RESULTS / name / "table3.json")) for name in ("sample", "open")
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("corpus", "variant"), [*(("sample", each) for each in VARIANTS), *(("open", each) for each in ROWS)]
)
def test_each_cell_is_the_score_of_the_recorded_predictions(shared, corpus, variant):
    system = read_mrp(RESULTS / corpus / "predictions" / f"{variant}.mrp")
    assert {graph.text for graph in system} == {None}
    scores = score_mrp(read_mrp(fetch(source("lpps"))), system)
    assert {name: score.all.f for name, score in scores.items()} == TABLES[corpus].rows[variant]


@pytest.mark.parametrize("corpus", TABLES)
def test_the_markdown_table_is_the_json_one(corpus):
    assert read_text(RESULTS / corpus / "table3.md") == markdown(grids(TABLES[corpus]))


@pytest.mark.parametrize("corpus", TABLES)
def test_the_best_variants_are_those_of_the_validation_scores(corpus):
    assert TABLES[corpus].best == best_variants(TABLES[corpus].validation) != {}


def test_the_readme_repeats_the_recorded_figures():
    table = TABLES["open"]
    rows = {title: table.rows[name] | {"average": table.averages[name]} for name, title in ROWS.items()}
    rows["Baseline, no parsing"] = table.baseline
    rows["*Published* ensemble, with licensed data"] = table.published_on_lpps
    for title, scores in rows.items():
        cells = [f"{scores[column]:.4f}"[1:] if column in scores else "-" for column in COLUMNS]
        assert f"| {' | '.join([title, *cells])} |" in read_text(PACKAGE.parent / "README.md")
