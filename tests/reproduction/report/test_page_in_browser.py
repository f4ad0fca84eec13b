"""A report in Chromium, and its links in Firefox too, opened from a file."""

import re
import shutil
from dataclasses import replace

import pytest

from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.graphs.graph import FRAMEWORKS, Edge, Graph, Node
from hitachi_mrp.reproduction.report.error_browser import GraphSet, error_browser, write_error_page
from hitachi_mrp.reproduction.report.page import (
    Section,
    figures,
    folded,
    page,
    paragraph,
    table,
    verdict_links,
)
from hitachi_mrp.reproduction.report.plots import Change, interval_plot
from hitachi_mrp.reproduction.report.table import Table
from hitachi_mrp.scoring.mrp import score_graph
from tests.reproduction.report.firefox import firefox
from tests.skipping import skip_outside_ci

pytestmark = pytest.mark.slow

AWKWARD = """</script><img src=x> "'&amp; <!-- {{1}}"""
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
TEXTS = [
    "The café isn’t open.",
    "She said “naïve” twice.",
    "Education is open to the cat.",
    "小王子画了一只羊",
]
COVERED = """() => [...document.querySelectorAll(".picture")].flatMap((picture) => {
  const boxes = (kind) => [...picture.querySelectorAll(kind)].map((each) => each.getBoundingClientRect());
  const badges = boxes(".badge > :first-child");
  return badges.filter((a) => [...boxes("text"), ...badges].some((b) => a !== b
    && Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1));
}).length"""
IN_VIEW = """(part) => {
  const { x, y, width, height } = part.getBoundingClientRect();
  return document.elementFromPoint(x + width / 2, y + height / 2)?.closest(".picture, #rows")?.contains(part);
}"""


def awkward_graph(label):
    nodes = [Node(0, "root", anchors=[(0, 9)]), Node(1, label, [("carg", label)], [(9, 20)])]
    return Graph(AWKWARD, "eds", AWKWARD, [0], nodes, [Edge(0, 1, "ARG1"), Edge(1, 0, label)])


def chain(length, label):
    """An AMR graph that is taller than any screen."""
    nodes = [Node(key, f"concept-{key}") for key in range(length)]
    return Graph("1", "amr", "Long", [0], nodes, [Edge(key, key + 1, label) for key in range(length - 1)])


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
    texts = [Graph(f"s {at}&#", "amr", text, [0], [Node(0, "a")]) for at, text in enumerate(TEXTS)]
    sets.append(GraphSet("texts", texts, {"perfect": texts, "silent": []}))
    sets.append(
        GraphSet(
            "long", [chain(40, "ARG1")], {"other labels": [chain(40, "ARG2")], "cut": [chain(39, "ARG1")]}
        )
    )
    links = verdict_links([("A claim", "supported", "claim-1")])
    wide = Table(AWKWARD, [AWKWARD, *["A heading"] * 12], [[[AWKWARD, *[".1234"] * 12]]], [AWKWARD])
    plot = figures([interval_plot([Change("<img src=x>", 1, 0, 2)], AWKWARD)], AWKWARD)
    sections = [
        Section(
            AWKWARD, [table(wide), plot, links, folded("More", paragraph("Folded away"), anchor="claim-1")]
        ),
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
    assert tab.inner_html("#predicted svg") == tab.inner_html("#gold svg")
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


def state(tab):
    tab.wait_for_selector("#browser[aria-busy=false]")
    return [
        *(tab.input_value(f"#{each}") for each in ("set", "variant", "order", "search")),
        tab.text_content("#text"),
    ]


def wait_for_address(tab, pattern):
    """The page's policy forbids `wait_for_function`, which evaluates text."""
    wait = """async (pattern) => {
      for (let tries = 0; tries < 1000 && !RegExp(pattern).test(location.hash); tries++)
        await new Promise((go) => setTimeout(go, 20));
      return location.href;
    }"""
    address = tab.evaluate(wait, pattern)
    assert re.search(pattern, address)
    return address


def test_a_link_or_a_reload_leads_to_the_same_sentence(chromium, report):
    tab, other = chromium.new_page(), chromium.new_page()
    tab.goto(report.as_uri())
    state(tab)
    choose(tab, set="texts", variant="silent", order="As in the corpus")
    tab.fill("#search", "open")
    tab.click("#next")
    link, expected = wait_for_address(tab, r"sentence=s\+2"), ["texts", "silent", "corpus", "open", TEXTS[2]]
    other.goto(link)
    assert state(other) == expected
    assert other.locator("#set").bounding_box()["y"] < other.viewport_size["height"]
    tab.reload()
    assert state(tab) == expected

    tab.click("nav a")  # leaving for another section keeps the state
    wait_for_address(tab, r"#(?!errors).*sentence=s\+2")
    tab.evaluate("(link) => { location.href = link }", link.replace("sentence=s+2", "sentence=s+0"))
    tab.wait_for_selector("#text:has-text('café')")


def test_firefox_follows_a_link_and_keeps_the_address_up_to_date(report, tmp_path):
    def when(condition):
        """The controls and the sentence, once the browser has loaded and the condition holds."""
        script = f"""const [done] = arguments, get = (id) => document.getElementById(id);
            const look = () => get("browser").ariaBusy === "false" && {condition}
              ? done([get("set").value, get("variant").value, get("search").value, get("text").textContent])
              : setTimeout(look, 20);
            look();"""
        return send("ExecuteAsyncScript", script=script, args=[])

    with firefox(tmp_path) as send:
        send(
            "Navigate",
            url=f"{report.as_uri()}#errors?framework=texts&variant=silent&search=open&sentence=s+2%26%23",
        )
        assert when('get("set").getBoundingClientRect().top < innerHeight') == [
            "texts",
            "silent",
            "open",
            TEXTS[2],
        ]
        send("ExecuteScript", script='document.getElementById("previous").click()', args=[])
        when('location.hash.includes("sentence=s+0")')
        send("Refresh")
        assert when("true") == ["texts", "silent", "open", TEXTS[0]]


def test_a_link_to_what_the_page_lacks_shows_the_start_and_says_so(chromium, report):
    tab = chromium.new_page()
    tab.goto(f"{report.as_uri()}#errors?framework=none&variant=%&order=none&sentence=none")
    assert state(tab)[:3] == ["dm", "damaged", "f1"]
    assert "The link's sentence is not among them" in tab.text_content("#position")


def test_a_link_to_a_claim_opens_its_evidence_and_a_plot_has_a_name(tab):
    tab.click("text=A claim")
    tab.get_by_text("Folded away").wait_for()
    assert tab.get_by_role("img", name=f"{AWKWARD}: change in F1").count() == 1


def test_the_search_matches_words_in_any_order_whatever_their_accents_and_quotes(tab):
    choose(tab, set="texts", order="As in the corpus")
    expected = {
        "OPEN cafe": [0],
        "isn't": [0],
        '"naive" she': [1],
        "ópen": [0, 2],
        "cat": [2],
        "tion": [],
        "王子": [3],
    }
    for search, found in expected.items():
        tab.fill("#search", search)
        listed = tab.locator("#sentences div").all_text_contents()
        assert [each.removeprefix("1.000") for each in listed] == [TEXTS[at] for at in found], search


def test_the_search_keeps_the_chosen_sentence(tab):
    choose(tab, set="texts", order="As in the corpus")
    tab.click("#sentence-2")
    for search, shown in [("open", 2), ("cafe", 0), ("", 2)]:
        tab.fill("#search", search)
        assert tab.text_content("#text") == TEXTS[shown]


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (360, 640)])
def test_a_click_or_a_key_pins_a_difference_and_brings_it_into_view(tab, width, height):
    def pinned():
        parts = tab.locator(".ring, #differences [aria-pressed=true]").all()
        assert [part.evaluate(IN_VIEW) for part in parts] == [True] * 3
        return tab.text_content("#differences tr:has([aria-pressed=true]) td")

    tab.set_viewport_size({"width": width, "height": height})
    choose(tab, set="long")
    tab.click("text=concept-20 –ARG1→ concept-21")
    tab.mouse.move(width / 2, height - 20)
    assert pinned().startswith("concept-20 ") and tab.locator(".pointed").count() == 2
    tab.keyboard.press("ArrowDown")
    assert pinned().startswith("concept-21 ")
    tab.keyboard.press("Escape")
    assert tab.locator(".ring, [aria-pressed=true]").count() == 0
    tab.press("#differences button >> nth=0", "Enter")
    assert pinned().startswith("concept-0 ")


def test_a_pin_in_one_picture_brings_the_same_place_of_the_other_into_view(tab):
    choose(tab, set="long", variant="cut")
    tab.click("text=concept-38 –ARG1→ concept-39")
    assert tab.locator("#predicted [data-part=n38]").evaluate(IN_VIEW)


def test_no_badge_covers_a_label_or_another_badge(tab, gold):
    for name in gold:
        for variant in ("damaged", "silent"):
            choose(tab, set=name, variant=variant)
            assert sum(badges(tab)) > 0 == tab.evaluate(COVERED), (name, variant)


def test_two_systems_can_be_ordered_by_the_gap_between_them(chromium, gold, tmp_path):
    graphs, path = gold["dm"], tmp_path / "errors.html"
    systems = {"a": graphs, AWKWARD: [graphs[0], damaged(graphs[1]), graphs[2]]}
    write_error_page(path, graphs, systems, title=AWKWARD, summary=[AWKWARD])
    tab = chromium.new_page()
    tab.goto(path.as_uri())
    state(tab)
    choose(tab, order="Largest gap between the two first")
    assert tab.text_content("#text") == graphs[1].text
    assert f"{AWKWARD} has 0." in tab.text_content("#score")
    assert tab.text_content("#scores p") == AWKWARD and tab.locator("img").count() == 0
