"""GCN-Sem's Tables 1 and 2 and the figures of its section 5, beside the published ones.

Two comparisons follow that neither paper made: GCN-Sem without its GCN, and the Hitachi UCCA parser.
"""

from collections.abc import Iterable, Mapping
from math import exp
from typing import Any

from pydantic import RootModel

from hitachi_mrp.corpora.semeval import SOURCES, SPLIT_NOTES
from hitachi_mrp.files import read_resource
from hitachi_mrp.gcn_sem.settings import GcnSemSettings
from hitachi_mrp.reproduction.gcn_sem import places
from hitachi_mrp.reproduction.gcn_sem.counting import (
    ATTACHMENTS,
    CONVERTED,
    HEADS,
    LABELS,
    MRP_METRIC,
    POOLED,
    PRIMARY,
    UCCA_METRIC,
)
from hitachi_mrp.reproduction.gcn_sem.places import ELMO, GCN_SEM, HITACHI, NO_GCN, ROUND_TRIP
from hitachi_mrp.reproduction.gcn_sem.plan import Study, hitachi_settings, preset
from hitachi_mrp.reproduction.gcn_sem.scores import Figure, Scores
from hitachi_mrp.reproduction.report.comparison import Comparability, Comparison, comparison_table
from hitachi_mrp.reproduction.report.table import Document, Table, format_score, span
from hitachi_mrp.scoring.semeval import CATEGORIES
from hitachi_mrp.scoring.significance import Interval
from hitachi_mrp.settings import Strict

PUBLISHED = read_resource("gcn_sem/published.yaml")
KINDS = {"labeled": "Labelled", "unlabeled": "Unlabelled"}
# None where the split is inferred from the task's sizes.
_SAME_TEST_SET = {"english-20k": True, "german-20k": None, "french-20k": None}
_FEW_UNITS = 20
_CATEGORY_NOTES = [
    "As in the task's scorer, a category pools primary and remote edges, and a sentence's punctuation counts "
    "once. Our gold graphs lack implicit units, and take an ampersand for a word. In a trial, that raised "
    "A, P and S by up to 3 points, and Wiki's N by 7.",
    "The way back from dependencies makes a scene's main relation a P, which is why S is at or near zero.",
]


SYSTEMS = {GCN_SEM: "GCN-Sem", NO_GCN: "No GCN", HITACHI: "Hitachi"}
_EDGES = {PRIMARY: "labelled", "unlabeled primary": "unlabelled"}
_METRICS = {
    PRIMARY: "SemEval, primary",
    "unlabeled primary": "SemEval, unlabelled primary",
    "labeled remote": "SemEval, remote",
    POOLED: "SemEval, all edges",
    UCCA_METRIC: "MRP 2019, UCCA metric",
    MRP_METRIC: "MRP 2019, MRP metric",
}
_PAIRED = "The interval is the paired bootstrap's, over sentences. Each system is one run, of one seed."


def table1(scores: Scores) -> Document:
    rows, limits = (
        {n: _row(scores.figures[system][n]) for n in scores.test_sets} for system in (GCN_SEM, ROUND_TRIP)
    )
    sections = [
        [
            [title(name), *_cells(rows[name])],
            *(
                [["  published", *_cells(PUBLISHED["table1"][name], True)]]
                if name in PUBLISHED["table1"]
                else []
            ),
            ["  round trip", *_cells(limits[name])],
        ]
        for name in rows
    ]
    legend = (
        "The first four columns are labelled, and those with U unlabelled. Avg. is F1 over primary and "
        "remote edges together; the rest are of primary edges. The round trip is gold graphs turned into "
        "dependencies and back, which is what a perfect tagger would give."
    )
    french = ["The English model parses French, as in the paper."] if "french-20k" in rows else []
    header = ["Test set", "Avg.", "P", "R", "F1", "U avg.", "UP", "UR", "UF1"]
    notes = [legend, *french, *_data_notes(scores, scores.test_sets), *scores.notes]
    comparisons = primary_comparisons(scores)
    tables = [
        Table(f"GCN-Sem's Table 1 {scores.setting}", header, sections, notes),
        comparison_table("F1 of primary edges, against the paper", comparisons),
    ]
    return _document("table1", tables, scores, rows=rows, round_trips=limits, comparisons=comparisons)


def primary_comparisons(scores: Scores) -> dict[str, list[Comparison]]:
    return {
        label: [
            _compared(
                scores,
                title(name),
                name,
                PUBLISHED["table1"].get(name, {}).get(kind, {}).get("f"),
                scores.figures[GCN_SEM][name][f"{kind} primary"],
            )
            for name in scores.test_sets
        ]
        for kind, label in KINDS.items()
    }


def _row(figures: dict[str, Figure]) -> dict[str, dict[str, float]]:
    return {
        kind: {"average": figures[f"{kind} all"].f} | figures[f"{kind} primary"].model_dump(include={*"prf"})
        for kind in KINDS
    }


def _cells(row: dict[str, dict[str, float]], published: bool = False) -> list[str]:
    return [
        (_published if published else format_score)(score) for kind in KINDS for score in row[kind].values()
    ]


def table2(scores: Scores) -> Document:
    columns = category_comparisons(scores)
    header = ["Category", *(heading for name in columns for heading in (title(name), "published"))]
    rows = [
        [
            row[0].name,
            *(cell for each in row for cell in (format_score(each.reproduced), _published(each.published))),
        ]
        for row in zip(*columns.values(), strict=True)
    ]
    notes = [
        *_CATEGORY_NOTES,
        *_rare_categories(scores),
        *_data_notes(scores, scores.test_sets),
        "table2.json has the intervals and differences.",
    ]
    table = Table(f"GCN-Sem's Table 2 {scores.setting}: F1 by category", header, [rows], notes)
    scored = {name: {each.name: each.reproduced for each in column} for name, column in columns.items()}
    return _document("table2", [table], scores, rows=scored, comparisons=columns)


def category_comparisons(scores: Scores) -> dict[str, list[Comparison]]:
    comparisons = {}
    for name in scores.test_sets:
        published = dict(zip(PUBLISHED["categories"], PUBLISHED["table2"].get(name, ()), strict=False))
        ours = scores.figures[GCN_SEM][name]
        comparisons[name] = [
            _compared(scores, label, name, published.get(label), ours[f"categories {label}"])
            for label in CATEGORIES
        ]
    return comparisons


def _rare_categories(scores: Scores) -> list[str]:
    rare = [
        f"{label} on {title(name)} ({gold})"
        for name in scores.test_sets
        for label in CATEGORIES
        if (gold := scores.figures[GCN_SEM][name][f"categories {label}"].gold) < _FEW_UNITS
    ]
    return [f"These have too few gold units for F1 to mean much: {', '.join(rare)}."] if rare else []


def section5(scores: Scores) -> Document:
    source, published = scores.sources[0], PUBLISHED["section5"] if scores.agreement else {}
    name, development = SOURCES[source].test, places.development(source)
    ours, converted = scores.figures[GCN_SEM][development], scores.figures[ROUND_TRIP]
    figures = {
        "As dependencies": [
            ("head and label", "dependencies", ours[ATTACHMENTS]),
            ("head", None, ours[HEADS]),
            ("label", None, ours[LABELS]),
        ],
        "As graphs": [
            ("all edges", "graphs", ours[POOLED]),
            ("primary edges", None, ours[PRIMARY]),
            ("against converted gold", None, ours[CONVERTED]),
        ],
        "Round trip of gold": [
            ("development set", None, converted[development][PRIMARY]),
            ("whole corpus", "round_trip", converted[f"{name}-{places.WHOLE}"][PRIMARY]),
        ],
    }
    comparisons = {
        group: [_compared(scores, label, name, published.get(key), each) for label, key, each in rows]
        for group, rows in figures.items()
    }
    notes = [
        "The paper does not define its F1 on dependencies. Ours is the share of all tokens that are right. "
        "Graphs have labelled F1, and all but the first of their rows count primary edges only.",
        "Converted gold has been to dependencies and back, so against it the conversion costs nothing.",
        "All but the last row are of the development set, which also chose the epoch.",
        *_data_notes(scores, [name]),
    ]
    if agreed := scores.agreement:
        notes.append(
            f"On English-20K, {agreed.both:,} of {agreed.tokens:,} tokens get the head and label that the "
            "corpus authors' CoNLL-U has."
        )
    table = comparison_table(
        f"Section 5 {scores.setting}: {title(name)}'s development set", comparisons, notes
    )
    return _document("section5", [table], scores, comparisons=comparisons, agreement=scores.agreement)


class Contrast(Strict):
    name: str
    gcn_sem: float
    other: float
    change: float
    interval: Interval


def comparisons(scores: Scores) -> Document:
    found, source = contrasts(scores), scores.sources[0]
    test = SOURCES[source].test
    without = (
        "Without the GCN only its self-loops are left, so a dense layer of the same size takes its place and "
        "no syntactic tree is read. All else is the same, the seed and the ELMo included."
    )
    hitachi = [
        "Both read the same tokens, tags and ELMo. GCN-Sem also reads syntactic trees. The Hitachi parser "
        "learns embeddings of words and lemmas, and has no GloVe or BERT here. Its graphs are made "
        "well-formed, as by the parse command. provenance.json has the settings and the time of each.",
        hitachi_size(scores.corpus, scores.size),
        "GCN-Sem predicts no remote edges.",
        "SemEval's scorer matches a unit by its own yield, and MRP's UCCA metric by its parent's too, so "
        "figures in different rows cannot be compared. On the longest sentences the MRP metric can meet its "
        "search limit, and is then a lower bound.",
    ]
    tables = [
        _contrast_table(
            f"GCN-Sem without its GCN {scores.setting}: primary edges",
            NO_GCN,
            found[NO_GCN],
            [without, _PAIRED, *_data_notes(scores, list(places.test_sets(source)))],
        ),
        _contrast_table(
            f"GCN-Sem and the Hitachi UCCA parser {scores.setting}: {title(test)}",
            HITACHI,
            found[HITACHI],
            [*hitachi, _PAIRED, *_data_notes(scores, [test])],
        ),
    ]
    return _document("comparisons", tables, scores, rows=found)


def contrasts(scores: Scores) -> dict[str, list[Contrast]]:
    source = scores.sources[0]
    by_set = {
        f"{title(name)}, {label}": (name, row)
        for row, label in _EDGES.items()
        for name in places.test_sets(source)
    }
    by_metric = {label: (SOURCES[source].test, row) for row, label in _METRICS.items()}
    return {
        system: [_contrast(scores, system, label, *place) for label, place in rows.items()]
        for system, rows in ((NO_GCN, by_set), (HITACHI, by_metric))
    }


def _contrast(scores: Scores, system: str, label: str, name: str, row: str) -> Contrast:
    ours, other = (scores.figures[each][name][row] for each in (GCN_SEM, system))
    assert other.change
    return Contrast(name=label, gcn_sem=ours.f, other=other.f, change=other.f - ours.f, interval=other.change)


def _contrast_table(heading: str, system: str, found: Iterable[Contrast], notes: list[str]) -> Table:
    rows = [
        [
            each.name,
            format_score(each.gcn_sem),
            format_score(each.other),
            format_score(each.change, "+"),
            span(each.interval, "+"),
        ]
        for each in found
    ]
    return Table(heading, ["F1", SYSTEMS[GCN_SEM], SYSTEMS[system], "Change", "95% interval"], [rows], notes)


def notes(study: Study, records: Mapping[str, Mapping[str, Any]]) -> list[str]:
    """`records` are those of the provenance, by job."""
    ours, paper = study.settings, GcnSemSettings.resolve()
    remarks = []
    if study.why_demo:
        remarks.append(f"This is the demo corpus, because the task's is unavailable: {study.why_demo}")
    sizes = {
        "ELMo": (ours.elmo.size, paper.elmo.size),
        "GCN": (ours.tagger.gcn_size, paper.tagger.gcn_size),
        "biLSTM": (ours.tagger.lstm_size, paper.tagger.lstm_size),
        "epochs": (ours.tagger.epochs, paper.tagger.epochs),
    }
    listed = ", ".join(f"{name} {mine} ({theirs})" for name, (mine, theirs) in sizes.items())
    remarks.append(f"Sizes, with the paper's in brackets: {listed}. Each model is one run, of one seed.")
    for source in study.sources:
        elmo, tagger = (records[f"train.{system}.{source}"] for system in (ELMO, GCN_SEM))
        (likelihood,), (kept,) = elmo["best"].values(), tagger["best"].values()
        remarks.append(
            f"{source.capitalize()}: ELMo has {elmo['parameters']:,} parameters, and learnt from the "
            f"{elmo['tokens']:,} training tokens alone. Its development perplexity is "
            f"{exp(-likelihood['value']):.1f}, over {elmo['vocabulary']:,} words. The tagger is that of "
            f"epoch {kept['epoch']}."
        )
    return remarks


def hitachi_size(corpus: str, size: str) -> str:
    ours, paper = hitachi_settings(preset(corpus, size)), hitachi_settings("paper")
    keys = {"encoder_size": "biLSTM", "edge_mlp": "edge MLP", "label_mlp": "label MLP", "epochs": "epochs"}
    listed = ", ".join(f"{name} {getattr(ours, key)} ({getattr(paper, key)})" for key, name in keys.items())
    return f"The Hitachi parser's sizes, with its paper's in brackets: {listed}. It had no search."


def _data_notes(scores: Scores, names: list[str]) -> list[str]:
    return [*(f"{title(name)}: {SPLIT_NOTES[name]}" for name in names), *scores.caveats]


def title(name: str) -> str:
    return name.title()


def _document(name: str, tables: list[Table], scores: Scores, **data: Any) -> Document:
    heading = {"corpus": scores.corpus, "size": scores.size}
    return Document(name, tables, RootModel[dict[str, Any]](heading | data))


def _compared(scores: Scores, label: str, name: str, published: float | None, ours: Figure) -> Comparison:
    is_whole = scores.size != "quick"
    comparability = Comparability(
        same_test_set=_SAME_TEST_SET.get(name, False) if is_whole else False,
        same_training_data=None if is_whole and name == "german-20k" else False,
        same_size=scores.has_papers_size,
    )
    return Comparison.of(label, published, ours.f, ours.interval, comparability)


def _published(score: float | None) -> str:
    return "-" if score is None else f"({f'{score:.3f}'.removeprefix('0')})"
