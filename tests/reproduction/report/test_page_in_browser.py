"""A report in Chromium, opened from a file."""

import shutil
from dataclasses import replace

import pytest

from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.graphs.graph import FRAMEWORKS, Edge, Graph, Node
from hitachi_mrp.reproduction.report.error_browser import GraphSet, error_browser
from hitachi_mrp.reproduction.report.page import Section, figures, folded, page, paragraph, table
from hitachi_mrp.reproduction.report.plots import Change, interval_plot
from hitachi_mrp.reproduction.report.table import Table
from hitachi_mrp.scoring.mrp import score_graph
from tests.skipping import skip_outside_ci

pytestmark = pytest.mark.slow

AWKWARD = """</script><img src=x> "'&amp; <!-- {{1}}"""
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def awkward_graph(label):
    nodes = [Node(0, "root", anchors=[(0, 9)]), Node(1, label, [("carg", label)], [(9, 20)])]
    return Graph(AWKWARD, "eds", AWKWARD, [0], nodes, [Edge(0, 1, "ARG1"), Edge(1, 0, label)])


def damaged(graph):
    """Without its first edge and its top, and with another value in the last property of each node."""
    nodes = [
        replace(
            node, properties=[*node.properties[:-1], *((key, "other") for key, _ in node.properties[-1:])]
        )
        for node in graph.nodes
    ]
    return replace(graph, nodes=nodes, edges=graph.edges[1:], tops=[])


@pytest.fixture(scope="module")
def gold():
    examples = demo_examples("test")[:3]
    return {name: [example.graphs[name] for example in examples] for name in FRAMEWORKS}


@pytest.fixture(scope="module")
def report(tmp_path_factory, gold):
    sets = [
        GraphSet(name, graphs, {"damaged": [*map(damaged, graphs)], "perfect": graphs, "silent": []})
        for name, graphs in gold.items()
    ]
    sets.append(GraphSet(AWKWARD, [awkward_graph(AWKWARD)], {AWKWARD: [awkward_graph("plain")]}))
    grid = Table(AWKWARD, [AWKWARD, *["A heading"] * 12], [[[AWKWARD, *[".1234"] * 12]]], [AWKWARD])
    plot = figures([interval_plot([Change("<img src=x>", 1, 0, 2)], AWKWARD)], AWKWARD)
    sections = [
        Section(AWKWARD, [table(grid), plot, folded("More", paragraph("Folded away"))]),
        Section("Errors", [error_browser(sets)]),
    ]
    path = tmp_path_factory.mktemp("report") / "report.html"
    path.write_text(page(AWKWARD, AWKWARD, sections), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        found = map(shutil.which, [*BROWSERS, playwright.chromium.executable_path])
        if not (program := next(filter(None, found), None)):
            skip_outside_ci("needs Chromium or Chrome on the PATH")
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def tab(chromium, report):
    """Whatever a test does, the page must log nothing and ask for nothing but itself."""
    tab, messages, requests = chromium.new_page(offline=True), [], []
    tab.on("console", lambda message: messages.append(message.text))
    tab.on("pageerror", lambda error: messages.append(str(error)))
    tab.on("request", lambda request: requests.append(request.url))
    tab.goto(report.as_uri())
    tab.wait_for_selector("#gold svg")
    yield tab
    tab.close()
    assert messages == []
    assert requests == [report.as_uri()]


def choose(tab, **choices):
    for control, label in choices.items():
        tab.select_option(f"#{control}", label=label)
        tab.wait_for_selector("#browser[aria-busy=false]")


def badges(tab):
    return [tab.locator(f"#{side} .badge").count() for side in ("gold", "predicted")]


def test_each_framework_starts_at_its_worst_sentence_with_a_badge_for_each_unmatched_tuple(tab, gold):
    for name, graphs in gold.items():
        choose(tab, set=name)
        scores = {graph.text: score_graph(graph, damaged(graph)).all for graph in graphs}
        shown = scores[tab.text_content("#text")]
        assert shown.f == min(counts.f for counts in scores.values())
        assert badges(tab) == [shown.gold - shown.correct, shown.system - shown.correct]
        marked_rows = tab.locator("#predicted .node text.marked").all_text_contents()
        assert len(marked_rows) == shown.system - shown.correct
        assert all(row.endswith("other") for row in marked_rows)


def test_the_controls_change_the_drawing(tab, gold):
    first = tab.inner_html("#gold")
    tab.click("#next")
    assert tab.inner_html("#gold") != first
    tab.press("#sentences", "ArrowUp")
    assert tab.inner_html("#gold") == first

    tab.click("#sentences div:last-child")
    sentence = tab.text_content("#text")
    choose(tab, variant="perfect")
    assert (tab.text_content("#text"), badges(tab)) == (sentence, [0, 0])
    assert tab.inner_html("#predicted") == tab.inner_html("#gold")
    choose(tab, variant="silent")
    assert tab.text_content("#predicted") == "The graph is empty."

    tab.fill("#search", gold["dm"][1].text.upper())
    assert tab.text_content("#text") == gold["dm"][1].text
    assert tab.text_content("#position") == "1 of 1 found among 3"
    tab.fill("#search", "(no such words")
    assert tab.text_content("#position") == "No sentence matches."
    assert tab.is_hidden("#gold")


def test_text_stays_text(tab):
    choose(tab, set=AWKWARD)
    for selector in ("h1", "h2", "nav a", "tbody th", ".notes li", "figcaption", "#text", "#differences td"):
        assert tab.text_content(selector) == AWKWARD
    rows = tab.locator("#gold text.marked").all_text_contents()
    assert rows == [AWKWARD, f"carg {AWKWARD}"]
    assert tab.locator("img").count() == 0


def test_a_phone_does_not_scroll_sideways_and_paper_shows_what_is_folded(tab):
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.uncheck("#fit")
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    assert tab.get_by_text("Folded away").is_hidden()
    tab.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert tab.get_by_text("Folded away").is_visible()
