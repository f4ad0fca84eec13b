"""What report.html says of a results folder."""

import html
import re
import shutil
from dataclasses import replace

import pytest

from hitachi_mrp.config.recipe import Recipe
from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.files import PACKAGE, read_json, write_json
from hitachi_mrp.graphs.mrp import write_mrp
from hitachi_mrp.reproduction.hitachi.ablations.results import Ablations, Effect, Result
from hitachi_mrp.reproduction.hitachi.audit.document import audit
from hitachi_mrp.reproduction.hitachi.comparability import settings_tables
from hitachi_mrp.reproduction.hitachi.documents import tables
from hitachi_mrp.reproduction.hitachi.report import write_report
from hitachi_mrp.reproduction.hitachi.results import Results
from hitachi_mrp.reproduction.report.sections import written_deviations

RECORDED = PACKAGE.parent / "results" / "open"


def report(folder):
    results = Results(folder)
    write_report(results, tables(results), audit(results))
    return (folder / "report.html").read_text(encoding="utf-8")


def section(page, anchor):
    markup = re.search(f'<section id="{anchor}">.*?</h2>(.*?)</section>', page, re.DOTALL)[1]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


@pytest.fixture
def demo_results(tmp_path):
    """A recorded run with one perfect cell."""
    gold = [example.graphs["dm"] for example in demo_examples("test")]
    write_mrp(tmp_path / "predictions" / "sfl.mrp", [replace(graph, text=None) for graph in gold])
    table = {"corpus": "demo", "size": "small", "rows": {"sfl": {"dm": 1.0}}, "published_on_lpps": None}
    table |= {key: {} for key in ("averages", "not_run", "baseline", "ceilings")}
    write_json(
        tmp_path / "table3.json",
        table | {"published": read_json(RECORDED / "table3.json")["published"], "notes": []},
    )
    return tmp_path


def test_only_a_run_folder_has_the_error_browser_and_absent_inputs_are_named(demo_results):
    page = report(demo_results)
    assert report(demo_results) == page
    assert section(page, "summary").startswith("The demo corpus is too small")
    assert "DM 1.0000 not testable 95% interval [1.0000, 1.0000] No published score" in section(
        page, "summary"
    )
    assert section(page, "tables").startswith("Tables 1 and 2 need SFL (ensemble)")
    assert section(page, "ablations") == "These results have no ablations."
    assert section(page, "learning-curves") == "These results have no learning curves."
    assert section(page, "provenance") == "These results have no provenance.json."
    assert section(page, "error-browser").startswith("Recorded results leave out the error browser")
    assert not re.search('(?:href|src)="(?!#|data:)', page)

    (demo_results / "work").mkdir()
    assert '"packed": ' in report(demo_results) and '"packed": ' not in page


def test_ablations_alone_make_a_report(tmp_path):
    effect = Effect(baseline=0.8, ablated=0.7, change=-0.1, low=-0.15, high=-0.05, by_seed=[-0.1])
    result = Result(
        name="x",
        title="No <b>",
        framework="amr",
        retrains=False,
        scored_on="validation",
        sentences=9,
        effects={"all": effect},
    )
    ablations = Ablations(corpus="demo", size="small", seeds=1, results=[result], not_run=[], notes=[])
    write_json(tmp_path / "ablations.json", ablations.model_dump())
    page = report(tmp_path)
    assert "1 run and 0 not run. The interval excludes zero for 1." in section(page, "summary")
    assert re.search("<text[^>]*>No &lt;b&gt;, on validation</text>", page)
    assert re.findall('<section id="(.*)"', page) == [
        "summary",
        "audit",
        "ablations",
        "deviations",
        "provenance",
    ]


def trainings(**changes):
    """The provenance of some of the paper's own trainings."""
    paper = replace(Recipe.resolve(), seed=7)
    settings = {f"sfl.sdp.{number}": paper.trial("sdp", number) for number in range(1, 21)}
    settings |= {"bert-sfl.psd": paper.untuned("sdp", "psd"), "bert-mtl-ft.sdp": paper.fine_tuning("sdp")}
    jobs = {
        f"train.{name}": {"settings": each.model_dump(mode="json") | changes, "start_from": "-ft" in name}
        for name, each in settings.items()
    }
    return {"seed": 7, "jobs": jobs}


def test_the_settings_that_differ_from_the_papers_are_listed_and_no_others():
    assert settings_tables(trainings()) == []
    provenance = trainings(encoder_size=96, batch_size=8)
    del provenance["jobs"]["train.sfl.sdp.20"]
    [grid] = settings_tables(provenance)
    assert [row for rows in grid.sections for row in rows] == [
        ["batch_size", "64", "8", "all"],
        ["encoder_size", "256 or 512", "96", "SFL"],
        ["", "512", "96", "BERT+SFL (NT), BERT+MTL+FT (NT)"],
        ["trials", "20", "19", "SFL"],
    ]


def test_the_written_deviations_are_the_manuals_without_its_links():
    manual = (PACKAGE.parent / "docs" / "deviations.md").read_text(encoding="utf-8")
    page = "".join(written_deviations())
    assert page.count("<tr>") == manual.count("\n| ") - manual.count("\n| ---")
    assert "well-formed graphs (<code>docs/parsing.md</code>)" in page
    assert "<code>&lt;UNK&gt;</code>" in page


@pytest.mark.slow
def test_the_recorded_report_is_small_and_has_no_test_sentence(shared, tmp_path):
    folder = shutil.copytree(RECORDED, tmp_path / "open")
    page = report(folder)
    assert len(page.encode()) < 600_000
    text = html.unescape(page)
    assert not [graph.id for graph in Results(folder).gold if graph.text in text]
    assert Results(folder).provenance["commit"] in section(page, "provenance")
    assert "validation labelled F1" in section(page, "learning-curves")
