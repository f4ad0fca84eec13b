"""Two comparisons that neither paper made: GCN-Sem without its GCN, and the Hitachi UCCA parser."""

from collections.abc import Iterable

from hitachi_mrp.corpora.semeval import SOURCES
from hitachi_mrp.reproduction.gcn_sem import places
from hitachi_mrp.reproduction.gcn_sem.counting import MRP_METRIC, POOLED, PRIMARY, UCCA_METRIC
from hitachi_mrp.reproduction.gcn_sem.notes import hitachi_size
from hitachi_mrp.reproduction.gcn_sem.places import GCN_SEM, HITACHI, NO_GCN
from hitachi_mrp.reproduction.gcn_sem.scores import Scores
from hitachi_mrp.reproduction.gcn_sem.tables import data_notes, document, title
from hitachi_mrp.reproduction.rendering import Table, format_score, span
from hitachi_mrp.reproduction.tables.document import Document
from hitachi_mrp.scoring.significance import Interval
from hitachi_mrp.settings import Strict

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


class Contrast(Strict):
    name: str
    gcn_sem: float
    other: float
    change: float
    interval: Interval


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
    grids = [
        _grid(
            f"GCN-Sem without its GCN {scores.setting}: primary edges",
            NO_GCN,
            found[NO_GCN],
            [without, _PAIRED, *data_notes(scores, list(places.test_sets(source)))],
        ),
        _grid(
            f"GCN-Sem and the Hitachi UCCA parser {scores.setting}: {title(test)}",
            HITACHI,
            found[HITACHI],
            [*hitachi, _PAIRED, *data_notes(scores, [test])],
        ),
    ]
    return document("comparisons", grids, scores, rows=found)


def _contrast(scores: Scores, system: str, label: str, name: str, row: str) -> Contrast:
    ours, other = (scores.figures[each][name][row] for each in (GCN_SEM, system))
    assert other.change
    return Contrast(name=label, gcn_sem=ours.f, other=other.f, change=other.f - ours.f, interval=other.change)


def _grid(heading: str, system: str, found: Iterable[Contrast], notes: list[str]) -> Table:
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
