"""The fine-tuning values of Table 5 that its footnote calls bugs: those that differ from Table 4's."""

from functools import cache
from typing import Any, NamedTuple

from hitachi_mrp.config.recipe import Recipe
from hitachi_mrp.config.tasks import fixes_a_shape
from hitachi_mrp.registry import frameworks_of


class Corrections(NamedTuple):
    values: dict[str, Any]  # Table 4's
    hidden: list[str]  # keys for which the run does not use Table 5's value, so there is no bug to correct


def corrections(recipe: Recipe, task: str) -> Corrections:
    printed, corrected = _published(task)
    used = dict(recipe.fine_tuning(task))
    bugs = [key for key in printed if printed[key] != corrected[key]]
    hidden = [key for key in bugs if used[key] != printed[key]]
    return Corrections({key: corrected[key] for key in bugs if key not in hidden}, hidden)


@cache
def _published(task: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """DM and PSD are fine-tuned together, and Table 5 follows Table 4's DM column."""
    paper = Recipe.resolve()
    printed = {key: value for key, value in paper.fine_tuning(task) if not fixes_a_shape(key)}
    return printed, dict(paper.untuned(task, frameworks_of(task)[0]))
