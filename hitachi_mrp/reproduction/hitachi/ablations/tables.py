"""The ablations laid out: for each framework the change in F1 and its parts, and then what was not run."""

from collections import Counter
from collections.abc import Sequence

from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction.hitachi.ablations.results import ALL, Ablations, Effect, Result
from hitachi_mrp.reproduction.report.table import Table
from hitachi_mrp.scoring.tuples import KINDS

_HEADER = ["Ablation", "Baseline", "Ablated", "Change", "95% interval", "By seed"]
_LEGEND = (
    "Scores are MRP F1 in points, as the mean over the seeds. The change is ablated minus baseline. "
    "A * marks one whose 95% interval excludes zero, with no correction for the number of comparisons."
)


def ablation_tables(ablations: Ablations) -> list[Table]:
    tables = []
    for name in FRAMEWORKS:
        if results := [each for each in ablations.results if each.framework == name]:
            title = "PSD (derived)" if name == "psd" and ablations.derived_psd else name.upper()
            subject = f"{title} ablations on the {ablations.corpus} corpus"
            tables += [_overall(subject, results), _by_type(subject, results)]
    return [*([_averages(ablations)] if ablations.averages else []), *tables, _summary(ablations)]


def _averages(ablations: Ablations) -> Table:
    rows, flagged = [], []
    for name, effect in ablations.averages.items():
        results = [each for each in ablations.results if each.name == name]
        rows.append([results[0].title + _convergence_mark(results), *_figures(effect)])
        flagged += results
    title = f"Ablations on the {ablations.corpus} corpus: mean MRP F1 of the five frameworks"
    return Table(title, _HEADER, [rows], _convergence_note(flagged))


def _overall(subject: str, results: Sequence[Result]) -> Table:
    remarks = dict.fromkeys(remark for result in results for remark in result.remarks)
    marks = {remark: f"({number})" for number, remark in enumerate(remarks, 1)}
    rows = [
        [
            " ".join([_title(result), *map(marks.__getitem__, result.remarks)]) + _convergence_mark([result]),
            *_figures(result.effects[ALL]),
        ]
        for result in results
    ]
    notes = [*(f"{mark} {remark}" for remark, mark in marks.items()), *_convergence_note(results)]
    return Table(f"{subject}: MRP F1", _HEADER, [rows], [*notes, *_caveats(results)])


def _figures(effect: Effect) -> list[str]:
    return [
        *(f"{100 * score:.2f}" for score in (effect.baseline, effect.ablated)),
        _marked(effect),
        f"{_points(effect.low)} to {_points(effect.high)}",
        " ".join(_points(change, digits=1) for change in effect.by_seed),
    ]


def _convergence_mark(results: Sequence[Result]) -> str:
    return " (!)" if any(result.unconverged for result in results) else ""


def _convergence_note(results: Sequence[Result]) -> list[str]:
    reasons = Counter(
        {name: why for each in results for name, why in (each.unconverged or {}).items()}.values()
    )
    counts = ", ".join(f"{count} {reason}" for reason, count in reasons.items())
    return [f"(!) It rests on trainings that had not converged: {counts}."] if reasons else []


def _by_type(subject: str, results: Sequence[Result]) -> Table:
    kinds = [kind for kind in KINDS if any(kind in result.effects for result in results)]
    rows = [
        [
            _title(result),
            *(_marked(result.effects[kind]) if kind in result.effects else "-" for kind in kinds),
        ]
        for result in results
    ]
    header = ["Ablation", *map(str.capitalize, kinds)]
    caveats = _caveats(results)
    if caveats and "properties" in kinds:
        header[1 + kinds.index("properties")] += " (a)"
    return Table(f"{subject}: change by type of tuple", header, [rows], [f"(a) {each}" for each in caveats])


def _summary(ablations: Ablations) -> Table:
    rows = [
        [title, *(str(sum(entry.framework == name for entry in entries)) for name in FRAMEWORKS)]
        for title, entries in (("Run", ablations.results), ("Not run", ablations.not_run))
    ]
    by_reason: dict[str, dict[str, list[str]]] = {}
    for entry in ablations.not_run:
        by_reason.setdefault(entry.reason, {}).setdefault(entry.name, []).append(entry.framework.upper())
    reasons = [
        f"Not run, as {reason}: {', '.join(_with_frameworks(*each) for each in names.items())}."
        for reason, names in by_reason.items()
    ]
    return Table(
        title=f"Ablations on the {ablations.corpus} corpus, size {ablations.size}",
        header=["Ablations", *map(str.upper, FRAMEWORKS)],
        sections=[rows],
        notes=[*reasons, *ablations.notes, _LEGEND],
    )


def _caveats(results: Sequence[Result]) -> list[str]:
    return list(dict.fromkeys(result.caveat for result in results if result.caveat))


def _with_frameworks(name: str, frameworks: Sequence[str]) -> str:
    return name if len(frameworks) == len(FRAMEWORKS) else f"{name} ({', '.join(frameworks)})"


def _title(result: Result) -> str:
    return result.title + (", on validation" if result.scored_on == "validation" else "")


def _marked(effect: Effect) -> str:
    """The mark comes first, so that the digits of a column stay in line."""
    return ("* " if effect.excludes_zero else "") + _points(effect.change)


def _points(change: float, digits: int = 2) -> str:
    return f"{100 * change:+.{digits}f}" if change else f"{0:.{digits}f}"
