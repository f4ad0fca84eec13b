"""What the plots show, read back from the SVG."""

from xml.etree import ElementTree

import matplotlib
import pytest

from hitachi_mrp.reproduction.report import plots
from hitachi_mrp.reproduction.report.comparison import Comparability, Comparison
from hitachi_mrp.reproduction.report.plots import Change, Curve, comparison_plot, curve_plot, interval_plot
from hitachi_mrp.scoring.significance import Interval

SAME = Comparability(same_test_set=True, same_training_data=True, same_size=True)
AWKWARD = "$x^$ <b> &amp; 1.23456"


def elements(svg, name):
    return ElementTree.fromstring(svg).findall(f".//{{*}}{name}")


def dots(svg, colour):
    """Where each is, and whether it is filled."""
    marks = [use for use in elements(svg, "use") if f"stroke: {colour}" in use.get("style")]
    return [(float(use.get("x")), f"fill: {colour}" in use.get("style")) for use in marks]


def tick(svg, label):
    return next(float(text.get("x")) for text in elements(svg, "text") if text.text == label)


def test_published_and_reproduced_stand_at_their_scores():
    rows = [
        Comparison.of(AWKWARD, 0.4, 0.8, Interval(0.7, 0.9), SAME),
        Comparison.of("not run", 0.6, None, None, SAME),
    ]
    svg = comparison_plot({"DM": rows})
    *published, _key = dots(svg, plots.PUBLISHED)
    *ours, _key = dots(svg, plots.OURS)
    assert [x for x, _ in published] == pytest.approx([tick(svg, "0.4"), tick(svg, "0.6")], abs=0.1)
    assert [x for x, _ in ours] == pytest.approx([tick(svg, "0.8")], abs=0.1)
    assert {"DM", AWKWARD, "not run"} <= {text.text for text in elements(svg, "text")}


def test_a_dot_is_filled_only_if_its_interval_excludes_zero():
    changes = [Change("a", -0.2, -0.3, -0.1), Change("b", 0.1, -0.1, 0.2), Change("c", 0, 0, 0)]
    assert [filled for _, filled in dots(interval_plot(changes, "DM"), plots.OURS)] == [True, False, False]


def test_the_kept_epoch_is_marked_and_the_users_style_changes_nothing():
    curves = [Curve("SFL", [(1, 0.1), (2, 0.5), (3, 0.4)], kept=2)]
    svg = curve_plot(curves, "DM", "F1")
    assert [x for x, _ in dots(svg, plots.COLOURS[0])] == pytest.approx([tick(svg, "2")], abs=0.1)
    with matplotlib.rc_context({"axes.facecolor": "red"}):
        assert curve_plot(curves, "DM", "F1") == svg


def test_every_plot_has_a_name_for_screen_readers():
    drawn = [
        comparison_plot({"DM": []}, AWKWARD),
        interval_plot([Change("a", 0, 0, 0)], AWKWARD),
        curve_plot([Curve("a", [(1, 1)])], AWKWARD, "loss"),
    ]
    for root in map(ElementTree.fromstring, drawn):
        assert root.get("role") == "img" and root.get("aria-label").startswith(f"{AWKWARD}: ")
