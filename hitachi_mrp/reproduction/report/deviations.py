"""How a run departs from the paper: its own settings, and the choices that docs/deviations.md lists."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import Markup

from hitachi_mrp.files import read_text
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction.experiment import ROWS
from hitachi_mrp.reproduction.rendering import Grid
from hitachi_mrp.reproduction.report.curves import TASK_TITLES
from hitachi_mrp.reproduction.report.page import TEMPLATES, absent, folded, paragraph, table
from hitachi_mrp.training.recipe import Recipe
from hitachi_mrp.training.search import Range

MOST_VALUES = 3  # the trials of a longer search are given as a range

_LOCAL_LINK = re.compile(r"\[([^\]]*)\]\((?!\w+:)([^)#]*)[^)]*\)")


def written_deviations(keep: Callable[[str], bool] = lambda title: True) -> list[Markup]:
    """Those parts of docs/deviations.md whose title is kept, each folded away."""
    text = _LOCAL_LINK.sub(_named_page, read_text(TEMPLATES / "deviations.md"))
    renderer = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    _, *parts = re.split(r"^## +", text, flags=re.MULTILINE)
    return [
        folded(title, Markup('<div class="written">{}</div>').format(Markup(renderer.render(body))))
        for title, _, body in (part.partition("\n") for part in parts)
        if keep(title)
    ]


def _named_page(link: re.Match[str]) -> str:
    """The report travels without the manual, so a link to it would lead nowhere."""
    return f"{link[1]} (`docs/{link[2]}`)" if link[2] else link[1]


def changed_settings(provenance: Mapping[str, Any]) -> list[Markup]:
    if not any("settings" in job for job in provenance.get("jobs", {}).values()):
        return [absent("These results do not record the settings of any training.")]
    if not (grids := settings_grids(provenance)):
        return [paragraph("Every training has the paper's settings.")]
    lead = "Each setting that a training has otherwise than the paper, or than our guess where it is silent."
    return [paragraph(lead), *(folded(grid.title, table(grid, titled=False)) for grid in grids)]


def settings_grids(provenance: Mapping[str, Any]) -> list[Grid]:
    """One for each task that has any change."""
    values: dict[tuple[str, str, str, str], list[Any]] = defaultdict(list)
    for task, key, in_paper, variant, value in _changes(provenance):
        values[task, key, in_paper, variant].append(value)
    variants: dict[str, dict[tuple[str, str, str], list[str]]] = defaultdict(lambda: defaultdict(list))
    for (task, key, in_paper, variant), ours in values.items():
        variants[task][key, in_paper, _summarised(ours)].append(ROWS[variant])
    grids = []
    for task, title in TASK_TITLES.items():
        rows = [[*change, ", ".join(names)] for change, names in variants[task].items()]
        if count := len({row[0] for row in rows}):
            header, rows = ["Setting", "Paper", "This run", "In"], sorted(rows, key=lambda row: row[0])
            grids.append(Grid(f"{title}: {count} changed", header, [rows], [], text_columns=(0, 1, 2, 3)))
    return grids


def _changes(provenance: Mapping[str, Any]) -> Iterator[tuple[str, str, str, str, Any]]:
    """Each setting draws from its own random stream, so a trial differs only where its range does."""
    paper = replace(Recipe.resolve(), seed=provenance["seed"])
    trials: dict[str, int] = defaultdict(int)
    for name, job in provenance["jobs"].items():
        variant, _, rest = name.removeprefix("train.").partition(".")
        if "settings" not in job or variant not in ROWS:
            continue
        task, last = job["settings"]["task"], rest.rpartition(".")[2]
        if job["start_from"]:
            expected = paper.fine_tuning(task)
        elif last.isdigit():
            expected = paper.trial(task, int(last))
            trials[task] += 1
        else:
            expected = paper.untuned(task, last if last in FRAMEWORKS else None)
        for key, value in expected.model_dump(mode="json").items():
            if job["settings"].get(key, value) != value:
                searched = paper.spaces[task].get(key) if last.isdigit() else None
                in_paper = _range(Range(**searched)) if isinstance(searched, dict) else _shown(value)
                yield task, key, in_paper, variant, job["settings"][key]
    for task, count in trials.items():
        if count != paper.trials[task]:
            yield task, "trials", str(paper.trials[task]), "sfl", count


def _range(searched: Range) -> str:
    if searched.choices:
        return " or ".join(map(_shown, searched.choices))
    ends = searched.uniform or [10**exponent for exponent in searched.log10_uniform or ()]
    return " to ".join(map(_shown, ends))


def _summarised(values: list[Any]) -> str:
    shown = list(dict.fromkeys(map(_shown, values)))
    if len(shown) > MOST_VALUES and all(isinstance(value, int | float) for value in values):
        return f"{_shown(min(values))} to {_shown(max(values))}"
    return ", ".join(shown)


def _shown(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"({', '.join(map(_shown, value))})"
    return f"{value:.3g}" if isinstance(value, float) else str(value).lower()
