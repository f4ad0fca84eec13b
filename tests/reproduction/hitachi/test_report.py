"""What report.html says of a results folder."""

import html
import re
import shutil
from dataclasses import replace

import pytest

from hitachi_mrp.config.overlay import Overlay
from hitachi_mrp.config.recipe import Recipe
from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.files import PACKAGE, read_json, read_text, write_json
from hitachi_mrp.graphs.mrp import write_mrp
from hitachi_mrp.reproduction.hitachi.ablations.results import Ablations, Effect, Result
from hitachi_mrp.reproduction.hitachi.audit.document import audit
from hitachi_mrp.reproduction.hitachi.comparability import features_table, settings_tables
from hitachi_mrp.reproduction.hitachi.documents import tables, write_documents
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.plan import Plan
from hitachi_mrp.reproduction.hitachi.report import write_report
from hitachi_mrp.reproduction.hitachi.results import Results
from hitachi_mrp.reproduction.report.plots import COLOURS
from hitachi_mrp.reproduction.report.sections import written_deviations
from tests.reproduction.recorded import demo_gold, write_results

RECORDED = PACKAGE.parent / "results" / "open-mini"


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


def test_the_features_are_listed_and_the_size_of_one_that_is_off_is_not():
    provenance = read_json(RECORDED / "provenance.json")
    assert [row[2] for row in features_table(provenance).sections[0]] == [
        "spaCy's word vectors",
        "off",
        "only the first 4 layers of bert-base-uncased",
    ]
    changed = {row[0]: row[3] for rows in settings_tables(provenance)[0].sections for row in rows}
    assert "elmo_mlp" not in changed and changed["glove_mlp"] == "all"
    assert changed["bert_mlp"] == "BERT+SFL (NT), BERT+MTL+FT (NT)"


@pytest.fixture
def one_row(tmp_path):
    """BERT+SFL without AMR, at the paper's size and with the settings of results/open-paper."""
    frameworks = ["dm", "psd", "eds", "ucca"]
    overlay = Overlay.read(PACKAGE.parent / "reproduce" / "open-paper.yaml")
    plan, jobs = Plan(Experiment("open", "paper", Recipe.resolve([overlay]), customised=True)), {}
    for name in frameworks:
        [member] = plan.jobs[f"parse.bert-sfl.{name}"].step.candidates
        jobs[f"parse.bert-sfl.{name}"] = {"members": [member]}
        jobs[f"train.{member}"] = plan.jobs[f"train.{member}"].step.model_dump(mode="json")
    details = {"dm": {"sdp": {"f": 0.92, "interval": [0.91, 0.93], "by_source": {"wsj": 0.92}}}}
    write_results(
        tmp_path,
        ["bert-sfl"],
        frameworks,
        corpus="open",
        derived_psd=True,
        best=dict.fromkeys(frameworks, "bert-sfl"),
        caveats={"psd": "PSD is derived.", "amr": "AMR is silver."},
        evaluation_set={"bert-sfl": {"dm": {"sdp": 0.92}}},
        evaluation_details={"bert-sfl": details},
    )
    write_json(tmp_path / "table3.json", read_json(tmp_path / "table3.json") | {"size": "paper"})
    recorded = read_json(RECORDED / "provenance.json")
    ended = {"finished": "", "commits": [], "cpu_seconds": 0}
    write_json(
        tmp_path / "provenance.json",
        recorded | {"jobs": {name: ended | job for name, job in jobs.items()}},
    )
    results = Results(tmp_path)
    results.gold = demo_gold()
    write_documents(results)
    return tmp_path


def test_one_row_at_the_papers_size_says_exactly_which_settings_differ(one_row):
    assert read_json(one_row / "table3.json")["changed_settings"] == (
        "These settings differ from the paper's, which are in brackets. DM and PSD: patience 5 (none). PSD: "
        "biaffine_dropout 0.45 (0.2), encoder_dropout 0.25 (0.5), encoder_layers 3 (2), "
        "label_dropout 0.33 (0.5), lambda_label 0.021 (0.0242), learning_rate 0.000858 (0.000675), "
        "lemma_drop 0.2 (0.1), pos_drop 0.1 (0.4). EDS: patience 5 (none). UCCA: patience 5 (none)."
    )
    text = read_text(one_row / "table3.md")
    assert "These settings differ" in text and "(a) PSD is derived." in text
    assert "Best on validation" not in text and "| Edges only |" in text


def test_the_summary_gives_each_number_its_verdict_and_caveats_and_links_to_the_claims(one_row):
    page = read_text(one_row / "report.html")
    cards = re.findall(
        r'<dt>(.*?)</dt>.*?data-verdict="(.*?)"(.*?)</div>', page.partition("<h3>The paper")[0], re.DOTALL
    )
    verdicts = {name: verdict for name, verdict, _ in cards}
    assert (verdicts["PSD (derived)"], verdicts["DM, SDP F1"]) == ("not testable", "reproduced")
    assert list(verdicts) == ["DM", "PSD (derived)", "EDS", "UCCA", "DM, SDP F1"]
    assert [name for name, _, rest in cards if "PSD is derived." in rest] == ["PSD (derived)"]
    assert "those of the paper's SFL (ensemble)" in section(page, "summary")
    assert "reproduced" not in re.search("<title>.*", page)[0]
    claims = re.findall('href="#(claim-.*?)"', page)
    assert len(claims) >= 5 and claims == re.findall('<details id="(.*?)"', page)


@pytest.mark.parametrize(("trials", "named"), [(3, [1, 2, 3]), (12, [10])])
def test_trials_have_their_own_names_and_colours_or_in_a_long_search_the_chosen_ones(
    demo_results, trials, named
):
    log = {"best": {"ucca": {"epoch": 1}}, "curve": [{"epoch": 1, "loss": 1, "validation": {"ucca": 0.5}}]}
    for number in range(1, trials + 1):
        write_json(demo_results / "curves" / f"sfl.ucca.{number}.json", log)
    provenance = read_json(RECORDED / "provenance.json")
    cell, training = (provenance["jobs"][name] for name in ("parse.sfl.ucca", "train.sfl.ucca.1"))
    jobs = {"parse.sfl.ucca": cell | {"members": ["sfl.ucca.10"]}, "train.sfl.ucca.10": training}
    write_json(demo_results / "provenance.json", provenance | {"jobs": jobs})
    plot = re.search(
        '<svg role="img" aria-label="UCCA: validation.*?</svg>', report(demo_results), re.DOTALL
    )[0]
    assert re.findall(r">SFL, trial (\d+)<", plot) == list(map(str, named))
    assert sum(colour in plot for colour in COLOURS) == len(named)
    assert ("SFL, other trials" in plot) == (trials > len(named))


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
    folder = shutil.copytree(RECORDED, tmp_path / "record")
    page = report(folder)
    assert len(page.encode()) < 600_000
    text = html.unescape(page)
    assert not [graph.id for graph in Results(folder).gold if graph.text in text]
    assert Results(folder).provenance["commit"] in section(page, "provenance")
    assert "validation labelled F1" in section(page, "learning-curves")
    assert "BERT+SFL (NT), PSD's run" in section(page, "learning-curves")
