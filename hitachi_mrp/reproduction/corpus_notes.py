"""The notes under a table that only one corpus needs, from the report of its build."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from hitachi_mrp.corpora.catalogue import Supplied
from hitachi_mrp.corpora.store import Contents
from hitachi_mrp.frameworks.registry import frameworks_of
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction.experiment import Experiment
from hitachi_mrp.settings import SdpSettings

_CHECKS = "MRP F1 of the conversions against the sample's gold graphs, which their rules were written from"


def caveats(experiment: Experiment, contents: Contents) -> dict[str, str]:
    """By framework, what must be said beside its column."""
    if experiment.corpus != "open":
        return {}
    improved = (experiment.recipe.improved_training(name) for name in frameworks_of("sdp"))
    derives = experiment.recipe.improved and any(
        isinstance(s, SdpSettings) and s.derived_psd for s in improved
    )
    return {
        "dm": "Apart from the sample, the DM graphs for training, validation and Redwoods' test split are "
        "derived from EDS by rule, so the scores on that split are against converted graphs. Those of LPPS "
        "are the organisers'.",
        "psd": f"The only gold PSD is the sample's: {contents.graphs['train']['psd']} training graphs, and "
        f"{contents.graphs['tuning']['psd']} in validation set (ii)."
        + (" Improved also trains on PSD that is derived from the DM graphs by rule." if derives else ""),
        "eds": "Redwoods' EDS, its test split included, is mapped by rule from a later grammar to the task's "
        "conventions, so the scores on that split are against converted graphs.",
        "ucca": "UCCA Wiki, its test split included, is converted by rule to the later guidelines that the "
        "task follows, so the scores on that split are against converted graphs.",
        "amr": "AMR trains on the rest of the Little Prince, which is in-domain data that the paper did "
        "not have.",
    }


def corpus_notes(contents: Contents) -> list[str]:
    sources = contents.report.get("sources", {})
    removed = "Removed, so that the test, validation and training data have no sentence in common"
    tallies = {removed: _tally(sources, "removed"), "Skipped as unusable": _tally(sources, "skipped")}
    checks = ", ".join(
        f"{name} {each['f']:.4f}" for name, each in contents.report.get("conversions", {}).items()
    )
    return [
        *(f"{title}: {tally}. corpus.json has the reasons." for title, tally in tallies.items() if tally),
        *([f"{_CHECKS}: {checks}."] if checks else []),
    ]


def release_notes(contents: Contents, supplied: Supplied) -> list[str]:
    parts = [contents.graphs[part] for part in ("train", "stopping", "tuning")]
    sizes = ", ".join(f"{sum(part[name] for part in parts):,} {name.upper()}" for name in FRAMEWORKS)
    notes = [
        f"Graphs read from the release's training folder: {sizes}.",
        "submissions/ has a file for input.mrp from each row that has all five frameworks. The paper "
        "submitted SFL (ensemble).",
        "PSD frames and their required arguments are from CzEngVallex, and their frequencies from the "
        "training graphs."
        if supplied.czengvallex
        else "CzEngVallex was not supplied, so PSD frames are collected from the training graphs.",
    ]
    if supplied.held_out:
        notes.append("The settings change the sizes of Appendix A's validation sets.")
    if contents.sentences["test"] and (unscored := sum(contents.graphs["unscored"].values())):
        notes.append(f"{unscored:,} of the graphs that input.mrp asks for have no gold graph, and no score.")
    for part, flaws in contents.report["flaws"].items():
        if flaws:
            notes.append(f"In the {part} data, {'; '.join(f'{flaw}: {n:,}' for flaw, n in flaws.items())}.")
    if seen := contents.report["seen_in_evaluation"]:
        notes.append(
            f"Training or validation sentences with the words of an evaluation sentence: {seen:,}. They are "
            "kept, as the paper mentions no removal."
        )
    return notes


def _tally(sources: Mapping[str, Any], key: str) -> str:
    counts = {name: Counter(source.get(key, {})).total() for name, source in sources.items()}
    return ", ".join(f"{count:,} from {name}" for name, count in counts.items() if count)
