"""The README's results are those of results/."""

import shutil
from xml.etree import ElementTree

import pytest

from hitachi_mrp.config.overlay import Overlay
from hitachi_mrp.config.recipe import Recipe
from hitachi_mrp.files import PACKAGE, read_json, read_text, write_json, write_text
from hitachi_mrp.reproduction.hitachi.readme import DEFAULT_RUN, FIGURE, README, generated

CHECKOUT = PACKAGE.parent


def described(svg):
    """A figure's geometry changes with the library's version, but what it shows does not."""
    return ElementTree.fromstring(svg).find("{*}desc").text


@pytest.fixture
def checkout(tmp_path):
    """With the default run alone."""
    shutil.copy(CHECKOUT / README, tmp_path)
    shutil.copytree(CHECKOUT / DEFAULT_RUN, tmp_path / DEFAULT_RUN)
    return tmp_path


def test_the_generated_part_is_up_to_date():
    files, advice = generated(CHECKOUT), "run `hitachi-mrp reproduce readme`"
    assert files[CHECKOUT / README] == read_text(CHECKOUT / README), advice
    assert described(files[CHECKOUT / FIGURE]) == described(read_text(CHECKOUT / FIGURE)), advice


def test_it_follows_a_change_in_the_results(checkout):
    score = read_json(checkout / DEFAULT_RUN / "table3.json")["rows"]["sfl-ensemble"]["dm"]
    for path in (checkout / DEFAULT_RUN).glob("table?.json"):
        write_text(path, read_text(path).replace(str(score), "0.1"))
    files = generated(checkout)
    assert "| DM | MRP F1, LPPS | .8939 | .1000 |" in files[checkout / README]
    assert "DM: published .8939, ours .1000 [" in described(files[checkout / FIGURE])


def test_the_run_at_the_papers_size_is_the_headline_even_if_it_scores_less(checkout):
    table = read_json(checkout / DEFAULT_RUN / "table3.json")
    table["comparisons"]["bert-sfl"]["ucca"] |= {"reproduced": 0.5, "interval": [0.4, 0.6]}
    changes = {"size": "paper", "rows": {"bert-sfl": {"ucca": 0.5}}}
    write_json(checkout / "results/open-paper/table3.json", table | changes)
    shutil.copy(checkout / DEFAULT_RUN / "provenance.json", checkout / "results/open-paper")
    rows = {line.split(" | ")[0]: line for line in generated(checkout)[checkout / README].splitlines()}
    assert rows["| UCCA"].endswith(r"| .7498 | .5000 | \[.4000, .6000\] | below | open-paper |")
    assert rows["| DM"].endswith("| open-mini |")


@pytest.mark.parametrize(("epochs", "is_named"), [(10, True), (15, False)])
def test_a_headline_whose_training_had_not_converged_is_named(checkout, epochs, is_named):
    path = checkout / DEFAULT_RUN / "provenance.json"
    provenance = read_json(path)
    for job in provenance["jobs"].values():
        if "ucca" in job.get("best", {}):
            job["updates"], job["best"]["ucca"] = epochs, {"epoch": 10, "updates": 10}
    write_json(path, provenance)
    named = generated(checkout)[checkout / README].partition("not converged** in ")[2].partition("\n")[0]
    assert ("UCCA" in named) == is_named


def test_the_headline_run_has_table_4s_values_for_dm_and_only_adds_patience():
    ours, papers = Recipe.resolve([Overlay.read(CHECKOUT / "reproduce/open-paper.yaml")]), Recipe.resolve()
    for task, framework in (("sdp", "dm"), ("eds", "eds"), ("ucca", "ucca")):
        assert ours.untuned(task, framework) == papers.untuned(task, framework).model_copy(
            update={"patience": 5}
        )
    assert ours.untuned("sdp", "psd") == ours.untuned("sdp", "dm")
