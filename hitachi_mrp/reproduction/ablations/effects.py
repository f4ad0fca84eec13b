"""An ablation's result, from the counts of its two arms."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from hitachi_mrp.files import read_text
from hitachi_mrp.reproduction import layout
from hitachi_mrp.reproduction.ablations.plan import Pair
from hitachi_mrp.reproduction.ablations.results import ALL, Effect, Result
from hitachi_mrp.reproduction.ablations.scoring import ArmCounts
from hitachi_mrp.scoring.counts import Counts
from hitachi_mrp.scoring.significance import FEWEST_SENTENCES, Interval, resampled_change

_TOO_FEW = " So few support no conclusion, whatever the interval."
_NO_FRAMES = (
    "LPPS has no PSD frames, so each predicted frame counts as an error. There, PSD's properties, and with "
    "them its F1, reward predicting fewer."
)


def result_of(pair: Pair, folder: Path, on_lpps: bool) -> Result:
    baseline, ablated = (
        ArmCounts.model_validate_json(read_text(folder / layout.arm_counts(arm.name)))
        for arm in (pair.baseline, pair.ablated)
    )
    effects = {}
    for kind in baseline.seeds[0]:
        seeds = [(old[kind], new[kind]) for old, new in zip(baseline.seeds, ablated.seeds, strict=True)]
        if kind == ALL or any(each.gold or each.system for seed in seeds for arm in seed for each in arm):
            effects[kind] = effect(seeds)
    sentences, remarks = len(baseline.seeds[0][ALL]), list(pair.remarks)
    if baseline.scored_on == "validation":
        remarks.append(
            f"Scored on the {sentences:,} sentences of validation set (ii), which stop no training."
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
    )


def effect(seeds: Sequence[tuple[Sequence[Counts], Sequence[Counts]]]) -> Effect:
    """Given each seed's counts for each sentence, before and after."""
    before, after = ([sum(arm, Counts()).f for arm in arms] for arms in zip(*seeds, strict=True))
    changes = [new - old for old, new in zip(before, after, strict=True)]
    is_untouched = all(old == new for old, new in seeds)
    low, high = (0.0, 0.0) if is_untouched else Interval.of(resampled_change(seeds))
    return Effect(
        baseline=fmean(before),
        ablated=fmean(after),
        change=fmean(changes),
        low=low,
        high=high,
        by_seed=changes,
    )
