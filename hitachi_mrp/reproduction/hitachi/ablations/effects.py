"""What each ablation changed, from the counts of its two arms, and the notes that a reader needs with it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.corpora.store import Contents
from hitachi_mrp.encoder.pretrained import TAGGER_VECTORS
from hitachi_mrp.files import read_text
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction.hitachi import places
from hitachi_mrp.reproduction.hitachi.ablations.plan import Pair
from hitachi_mrp.reproduction.hitachi.ablations.results import ALL, Effect, Result
from hitachi_mrp.reproduction.hitachi.ablations.scoring import ArmCounts
from hitachi_mrp.reproduction.hitachi.audit.verdicts import unfit_data
from hitachi_mrp.reproduction.hitachi.convergence import unconverged
from hitachi_mrp.reproduction.hitachi.experiment import Experiment, fallback_note
from hitachi_mrp.scoring.score import Counts
from hitachi_mrp.scoring.significance import FEWEST_SENTENCES, interval_over_seeds, resampled_change

_TOO_FEW = " So few support no conclusion, whatever the interval."
_NO_FRAMES = (
    "LPPS has no PSD frames, so each predicted frame counts as an error. There, PSD's properties, and with "
    "them its F1, reward predicting fewer."
)


Seeds = Sequence[tuple[Sequence[Counts], Sequence[Counts]]]
"""For each seed, each sentence's counts before and after the change."""


def result_of(pair: Pair, folder: Path, on_lpps: bool, jobs: Mapping[str, Any]) -> Result:
    """`jobs` are those of the provenance."""
    baseline, ablated = _counts(pair, folder)
    effects = {}
    for kind in baseline.seeds[0]:
        seeds = _paired(baseline, ablated, kind)
        if kind == ALL or any(each.gold or each.system for seed in seeds for arm in seed for each in arm):
            effects[kind] = effect(seeds)
    sentences, remarks = len(baseline.seeds[0][ALL]), list(pair.remarks)
    if baseline.scored_on == "validation":
        remarks.append(
            f"Scored on the {sentences:,} sentences of the tuning set, which stop no training."
            + (_TOO_FEW if sentences < FEWEST_SENTENCES else "")
        )
    if inexact := baseline.inexact + ablated.inexact:
        remarks.append(f"The scorer met its limit on {inexact} graphs, and gives a lower bound for them.")
    lacks_frames = on_lpps and pair.entry.framework == "psd" and baseline.scored_on == "test"
    return Result(
        **dict(pair.entry),
        retrains=pair.retrains,
        scored_on=baseline.scored_on,
        sentences=sentences,
        effects=effects,
        remarks=remarks,
        caveat=_NO_FRAMES if lacks_frames else None,
        unconverged=dict(item for each in pair.checkpoints for item in unconverged(jobs, *each).items()),
    )


def averages(pairs: Sequence[Pair], folder: Path) -> dict[str, Effect]:
    """By ablation, the effect on the mean of all frameworks' F1, by which the task ranked systems."""
    frameworks: dict[str, list[Seeds]] = {}
    for pair in pairs:
        baseline, ablated = _counts(pair, folder)
        if baseline.scored_on == "test":
            frameworks.setdefault(pair.entry.name, []).append(_paired(baseline, ablated, ALL))
    return {name: effect(*each) for name, each in frameworks.items() if len(each) == len(FRAMEWORKS)}


def effect(*frameworks: Seeds) -> Effect:
    """On the mean F1 of these frameworks."""
    seeds = list(zip(*frameworks, strict=True))
    before, after = (
        [fmean(sum(arms[side], Counts()).f for arms in seed) for seed in seeds] for side in (0, 1)
    )
    changes = [new - old for old, new in zip(before, after, strict=True)]
    resampled = [np.mean([resampled_change(*arms) for arms in seed], axis=0) for seed in seeds]
    low, high = interval_over_seeds(changes, resampled)
    return Effect(
        baseline=fmean(before),
        ablated=fmean(after),
        change=fmean(changes),
        low=low,
        high=high,
        by_seed=changes,
    )


def _counts(pair: Pair, folder: Path) -> list[ArmCounts]:
    arms = pair.baseline, pair.ablated
    return [ArmCounts.model_validate_json(read_text(folder / places.arm_counts(arm.name))) for arm in arms]


def _paired(baseline: ArmCounts, ablated: ArmCounts, kind: str) -> Seeds:
    return [(old[kind], new[kind]) for old, new in zip(baseline.seeds, ablated.seeds, strict=True)]


def notes(experiment: Experiment, contents: Contents, seeds: int) -> list[str]:
    source = CORPORA[experiment.corpus]
    graphs = ", ".join(f"{contents.graphs['train'][name]:,} {name.upper()}" for name in FRAMEWORKS)
    too_small = (
        f"The {experiment.corpus} corpus supports no conclusion. With {contents.sentences['train']:,} "
        "training sentences, it shows little more than that each ablation runs."
    )
    stand_in = "spaCy's word vectors stand in for GloVe."
    return [
        *([fallback_note(experiment.why_demo)] if experiment.why_demo else []),
        *([too_small] if unfit_data(experiment.corpus, None) else []),
        "The paper reports no ablation, so there is no published number beside these. They are "
        "scored by the exact search and with no charge for PSD frames, so a baseline can be above Table 3's.",
        f"Training graphs: {graphs}, from {source.training_data}. Unless a row says otherwise, scores are on "
        f"{source.test_data} ({contents.sentences['test']:,} sentences).",
        f"Size: {experiment.size}{', changed by a settings file' if experiment.customised else ''}.",
        *([stand_in] if experiment.recipe.features.glove == TAGGER_VECTORS else []),
        "Unless a row says otherwise, the baseline of seed k is trial k of the SFL search, without BERT. "
        "The ablated run has the same "
        "settings and seed but for the change. EDS starts from the DM of its seed, which a change to a "
        "setting that they share reaches too.",
        _seeds_note(seeds, experiment.recipe.random_search),
    ]


def _seeds_note(count: int, random_search: bool) -> str:
    if count == 1:
        return "With one seed, the interval covers the choice of sentences, but not seed variance."
    drawn = " The seeds also differ in the hyperparameters that the search drew." if random_search else ""
    return (
        "The interval is Student's t, from the variance of a paired bootstrap over the sentences plus the "
        f"variance among the {count} seeds.{drawn}"
    )
