"""The notes under a table that only one corpus needs, from the report of its build."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from hitachi_mrp.corpora.catalogue import CORPORA, Supplied
from hitachi_mrp.corpora.store import Contents, own_test
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.rendering import format_score
from hitachi_mrp.scoring.metrics import TITLES, own_metric

_TASK_EVALUATION_SET = "1,410 from WSJ section 21, 1,849 from the Brown corpus and LPPS's 100"


def caveats(experiment: Experiment, contents: Contents) -> dict[str, str]:
    """By framework, what must be said beside its column."""
    if not CORPORA[experiment.corpus].derives_psd:
        return {}
    sources = contents.report["sources"]
    converted = "Apart from the sample and LPPS, which are the organisers', the {} graphs are {} by rule."
    wiki = "UCCA Wiki, its test split included, is converted by rule to the later guidelines of the task."
    return {
        "dm": converted.format("DM", "derived from Redwoods' EDS")
        + " Their tags and many labels are our own tagger's, which flatters MRP F1 on them.",
        "psd": f"PSD trains and validates on graphs that are derived from DM by rule, but for the sample's "
        f"{sum(sources['sample'][part] for part in ('train', 'stopping', 'tuning'))}. It is tested on gold.",
        "eds": converted.format("EDS", "converted from a later grammar's"),
        **({"ucca": wiki} if "ucca-wiki" in sources else {}),
        "amr": f"Of AMR's {contents.graphs['train']['amr']:,} training graphs, "
        f"{sources['amr-silver']['train']:,} are silver: a parser's output. None is of the Little Prince, "
        "whose first chapters validate.",
    }


def corpus_notes(contents: Contents) -> list[str]:
    sources = contents.report.get("sources", {})
    removed = "Removed, so that the test, validation and training data have no sentence in common"
    tallies = {removed: _tally(sources, "removed"), "Skipped as unusable": _tally(sources, "skipped")}
    return [
        *(f"{title}: {tally}. corpus.json has the reasons." for title, tally in tallies.items() if tally),
        *_agreement(contents),
    ]


def evaluation_notes(contents: Contents) -> list[str]:
    """How the rebuilt evaluation set differs from the real one."""
    if not contents.evaluation_set:
        return []
    sizes = " and ".join(f"{contents.sentences[own_test(n)]:,} of {n}" for n in contents.evaluation_set)
    return [
        f"The rebuilt set has Redwoods' sentences: {sizes}. The real one has {_TASK_EVALUATION_SET}: the "
        "task kept only the sentences that had a graph in every framework.",
        "Its graphs are converted by rule from a later grammar's, as the training graphs are, so the parser "
        "is not charged for what the conversion gets wrong in both. No difference to the paper is given.",
        *_agreement(contents),
        "DM's MRP F1 is left out, as the converted graphs have their tags from the parser's own tagger.",
    ]


def _agreement(contents: Contents) -> list[str]:
    if not (agreement := contents.report.get("agreement")):
        return []
    scores = "; ".join(
        f"{name.upper()} "
        + ", ".join(f"{TITLES[m]} {format_score(each[m])}" for m in (own_metric(name), "mrp"))
        for name, each in agreement.items()
    )
    return [
        f"F1 of the converted graphs against gold, on the sample's {agreement['eds']['n']} sentences: "
        f"{scores}. The rules were written with those in view, so they agree less elsewhere."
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
