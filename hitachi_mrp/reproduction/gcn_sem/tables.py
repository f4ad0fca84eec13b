"""Tables 1 and 2 and the figures of section 5, beside the published ones."""

from typing import Any

from pydantic import RootModel

from hitachi_mrp.corpora.semeval import SOURCES, SPLIT_NOTES
from hitachi_mrp.files import read_resource
from hitachi_mrp.reproduction.gcn_sem import places
from hitachi_mrp.reproduction.gcn_sem.counting import ATTACHMENTS, CONVERTED, HEADS, LABELS, POOLED, PRIMARY
from hitachi_mrp.reproduction.gcn_sem.places import GCN_SEM, ROUND_TRIP
from hitachi_mrp.reproduction.gcn_sem.scores import Figure, Scores
from hitachi_mrp.reproduction.rendering import Table, format_score
from hitachi_mrp.reproduction.tables.comparison import Comparability, Comparison, comparison_grid
from hitachi_mrp.reproduction.tables.document import Document
from hitachi_mrp.scoring.semeval import CATEGORIES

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


def title(name: str) -> str:
    return name.title()


def document(name: str, grids: list[Table], scores: Scores, **data: Any) -> Document:
    heading = {"corpus": scores.corpus, "size": scores.size}
    return Document(name, grids, RootModel[dict[str, Any]](heading | data))


def data_notes(scores: Scores, names: list[str]) -> list[str]:
    return [*(f"{title(name)}: {SPLIT_NOTES[name]}" for name in names), *scores.caveats]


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
    notes = [legend, *french, *data_notes(scores, scores.test_sets), *scores.notes]
    comparisons = primary_comparisons(scores)
    grids = [
        Table(f"GCN-Sem's Table 1 {scores.setting}", header, sections, notes),
        comparison_grid("F1 of primary edges, against the paper", comparisons),
    ]
    return document("table1", grids, scores, rows=rows, round_trips=limits, comparisons=comparisons)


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
        *data_notes(scores, scores.test_sets),
        "table2.json has the intervals and differences.",
    ]
    grid = Table(f"GCN-Sem's Table 2 {scores.setting}: F1 by category", header, [rows], notes)
    scored = {name: {each.name: each.reproduced for each in column} for name, column in columns.items()}
    return document("table2", [grid], scores, rows=scored, comparisons=columns)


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
        *data_notes(scores, [name]),
    ]
    if agreed := scores.agreement:
        notes.append(
            f"On English-20K, {agreed.both:,} of {agreed.tokens:,} tokens get the head and label that the "
            "makers' CoNLL-U has."
        )
    grid = comparison_grid(f"Section 5 {scores.setting}: {title(name)}'s development set", comparisons, notes)
    return document("section5", [grid], scores, comparisons=comparisons, agreement=scores.agreement)


def _rare_categories(scores: Scores) -> list[str]:
    rare = [
        f"{label} on {title(name)} ({gold})"
        for name in scores.test_sets
        for label in CATEGORIES
        if (gold := scores.figures[GCN_SEM][name][f"categories {label}"].gold) < _FEW_UNITS
    ]
    return [f"These have too few gold units for F1 to mean much: {', '.join(rare)}."] if rare else []


def _compared(scores: Scores, label: str, name: str, published: float | None, ours: Figure) -> Comparison:
    is_whole = scores.size != "quick"
    comparability = Comparability(
        same_test_set=_SAME_TEST_SET.get(name, False) if is_whole else False,
        same_training_data=None if is_whole and name == "german-20k" else False,
        same_size=scores.has_papers_size,
    )
    return Comparison.of(label, published, ours.f, ours.interval, comparability)


def _row(figures: dict[str, Figure]) -> dict[str, dict[str, float]]:
    return {
        kind: {"average": figures[f"{kind} all"].f} | figures[f"{kind} primary"].model_dump(include={*"prf"})
        for kind in KINDS
    }


def _cells(row: dict[str, dict[str, float]], published: bool = False) -> list[str]:
    return [
        (_published if published else format_score)(score) for kind in KINDS for score in row[kind].values()
    ]


def _published(score: float | None) -> str:
    return "-" if score is None else f"({f'{score:.3f}'.removeprefix('0')})"
