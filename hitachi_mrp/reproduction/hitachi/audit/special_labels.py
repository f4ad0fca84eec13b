"""The claim that PSD's second place is due to the special labels, against the margins of Table 1."""

from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.reproduction import published
from hitachi_mrp.reproduction.hitachi.ablations.results import ALL, Result
from hitachi_mrp.reproduction.hitachi.audit.caveats import scarce_data
from hitachi_mrp.reproduction.hitachi.audit.findings import (
    UNTESTABLE,
    Evidence,
    Finding,
    unfit_data,
    verdict_of,
)
from hitachi_mrp.reproduction.rendering import format_score, span
from hitachi_mrp.reproduction.results import Results
from hitachi_mrp.scoring.significance import Interval

_ABLATION = "special-labels"
_PLACE = (
    'Section 9.2, second paragraph: the "relatively better (second) position in PSD" is put down to node '
    "labels, for which a rule of section 4.4 replaces some lemmas. The paper has no ablation of it."
)


def judge_special_labels(results: Results) -> Finding:
    ours = published.leaderboard()[published.TEAM]
    score, rivals = ours["psd"].score, published.rivals("psd")
    place, usual = (published.rank(name, ours[name].score) for name in ("psd", published.AVERAGE))
    # To fall to place n is to have n - 1 rivals ahead.
    one_place, to_usual = (round(score - rivals[rank - 2], 4) for rank in (place + 1, usual))
    ablations = None if results.stray_ablations else results.ablations
    result = ablations.find(_ABLATION, "psd") if ablations else None
    evidence = [_gain(result, kind) for kind in (ALL, "labels") if kind in result.effects] if result else []
    obstacle = unfit_data(results.corpus, result.sentences if result else None) or results.stray_ablations
    verdict, reason = UNTESTABLE, obstacle or f"It needs the {_ABLATION} ablation of PSD, on the test set."
    caveats = []
    if result and result.scored_on == "test" and not obstacle and (interval := evidence[0].interval):
        verdict = verdict_of(interval, supported_above=to_usual, contradicted_below=one_place)
        best, worst = (published.rank("psd", score - gain) for gain in interval)
        reason = (
            f"They are worth {format_score(evidence[0].ours, '+')} {span(interval, '+')}. With that less, "
            f"the published {format_score(score)} ranks {best if best == worst else f'{best} to {worst}'}."
        )
        caveats = _caveats(results, result)
    return Finding(
        name=_ABLATION,
        statement="The special labels explain PSD's rank",
        place=_PLACE,
        verdict=verdict,
        reason=reason,
        corpus=results.corpus,
        measure="PSD with the special labels less PSD without",
        rule=f"Supported if the 95% interval is above {format_score(to_usual)}, the margin from place "
        f"{place} in PSD down to the team's overall place, {usual}. Contradicted if it is below "
        f"{format_score(one_place)}, the margin to place {place + 1}. Otherwise inconclusive.",
        evidence=evidence,
        caveats=caveats,
    )


def _gain(result: Result, kind: str) -> Evidence:
    effect = result.effects[kind]
    return Evidence(name=f"PSD, {kind}", ours=-effect.change, interval=Interval(-effect.high, -effect.low))


def _caveats(results: Results, result: Result) -> list[str]:
    elsewhere = (
        "The gain is measured on LPPS and the margins on the evaluation set. It grows with a text's share "
        "of pronouns and punctuation, and LPPS is fiction."
    )
    return [
        *([elsewhere] if CORPORA[results.corpus].tests_on_lpps else []),
        "The dictionary is ours, as the paper does not print its own.",
        "The other teams keep their scores, though they may have had such a rule too.",
        *(["It is one seed."] if len(result.effects[ALL].by_seed) == 1 else []),
        *scarce_data(results, "psd"),
    ]
