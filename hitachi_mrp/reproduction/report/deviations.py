"""How a run departs from the paper: its own settings, and the choices that docs/deviations.md lists."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markupsafe import Markup

from hitachi_mrp.files import read_text
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction.hitachi.experiment import ROWS
from hitachi_mrp.reproduction.rendering import Table
from hitachi_mrp.reproduction.report.curves import TASK_TITLES
from hitachi_mrp.reproduction.report.page import TEMPLATES, absent, folded, folded_table, paragraph
from hitachi_mrp.training.recipe import Recipe
from hitachi_mrp.training.search import Range

MOST_VALUES = 3  # the trials of a longer search are given as a range

_LOCAL_LINK = re.compile(r"\[([^\]]*)\]\((?!\w+:)([^)#]*)[^)]*\)")


class _Change(NamedTuple):
    task: str
    variant: str
    key: str
    in_paper: str
    value: Any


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
    lead = "The settings that differ from the paper's, or from our guesses where it is silent."
    return [paragraph(lead), *map(folded_table, grids)]


def settings_grids(provenance: Mapping[str, Any]) -> list[Table]:
    """One for each task that has any change."""
    changes = list(_changes(provenance))
    grids = []
    for task, title in TASK_TITLES.items():
        of_task = [change for change in changes if change.task == task]
        if keys := sorted({change.key for change in of_task}):
            variants = {change.variant for change in of_task}
            sections = [_rows([each for each in of_task if each.key == key], variants) for key in keys]
            header = ["Setting", "Paper", "This run", "Variants"]
            grids.append(
                Table(f"{title}: {len(keys)} changed", header, sections, [], text_columns=(0, 1, 2, 3))
            )
    return grids


def _rows(changes: list[_Change], variants: set[str]) -> list[list[str]]:
    """Of one setting. Variants that change it alike share a row."""
    alike: dict[tuple[str, str], list[str]] = defaultdict(list)
    for variant, title in ROWS.items():
        if own := [change for change in changes if change.variant == variant]:
            in_paper = ", ".join(dict.fromkeys(change.in_paper for change in own))
            alike[in_paper, _summarised([change.value for change in own])].append(title)
    return [
        [
            "" if at else changes[0].key,
            *values,
            "all" if len(titles) == len(variants) else ", ".join(titles),
        ]
        for at, (values, titles) in enumerate(alike.items())
    ]


def _changes(provenance: Mapping[str, Any]) -> Iterator[_Change]:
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
                yield _Change(task, variant, key, in_paper, job["settings"][key])
    for task, count in trials.items():
        if count != paper.trials[task]:
            yield _Change(task, "sfl", "trials", str(paper.trials[task]), count)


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
