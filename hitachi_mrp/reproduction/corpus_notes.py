"""The notes under a table that only one corpus needs, from the report of its build."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from hitachi_mrp.corpora.catalogue import Supplied
from hitachi_mrp.corpora.store import Contents


def caveats(corpus: str, contents: Contents) -> dict[str, str]:
    """By framework, what must be said beside its column."""
    if corpus != "open":
        return {}
    return {
        "dm": "Apart from the sample, the DM graphs for training, validation and the own test split are "
        "derived from EDS by rule. Those of LPPS are the organisers'.",
        "psd": f"PSD has only the sample: {contents.graphs['train']['psd']} training graphs, and "
        f"{contents.graphs['tuning']['psd']} in validation set (ii).",
        "amr": "AMR trains on the rest of the Little Prince, which is in-domain data that the paper did "
        "not have.",
    }


def corpus_notes(contents: Contents) -> list[str]:
    sources = contents.report.get("sources", {})
    tallies = {
        "Removed, so that no test sentence is in the training or validation data": _tally(sources, "removed"),
        "Skipped as unusable": _tally(sources, "skipped"),
    }
    checks = ", ".join(
        f"{name} {each['f']:.4f}" for name, each in contents.report.get("conversions", {}).items()
    )
    return [
        *(f"{title}: {tally}. corpus.json has the reasons." for title, tally in tallies.items() if tally),
        *([f"MRP F1 of the conversions against the sample's gold graphs: {checks}."] if checks else []),
    ]


def release_notes(contents: Contents, supplied: Supplied) -> list[str]:
    notes = [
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
