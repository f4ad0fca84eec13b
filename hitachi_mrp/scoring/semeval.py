"""The UCCA metric of SemEval-2019 Task 1 (Hershcovich et al. 2019): units, known by their own yields."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.scoring.framework_metrics import edge_rows
from hitachi_mrp.scoring.score import Counts, Rows, Score
from hitachi_mrp.scoring.semeval_normalisation import TERMINAL, Passage, Yield, normalised_passages

CATEGORIES = (*"DCNEFGLHAPURS", TERMINAL)  # as in the task's results; others follow them when they occur

Labels = dict[Yield, set[str]]


class SemevalScore(Score):
    """The rows are `labeled` and `unlabeled` by `primary`, `remote` and `all`, and then the categories."""

    HEADLINE = "labeled all"  # the task's "average F1", by which it ranked

    @property
    def categories(self) -> Rows:
        rows = ((name.partition(" "), counts) for name, counts in self.rows.items())
        return {label: counts for (group, _, label), counts in rows if group == "categories"}


def score_semeval(gold: Iterable[Graph], system: Iterable[Graph]) -> SemevalScore:
    return SemevalScore.of(_compare, gold, system)


def _compare(gold: Graph, system: Graph) -> Rows:
    passages = normalised_passages(gold, system)
    edges = [list(_edges(passage)) for passage in passages]
    kinds = [[_units(side, remote) for side in edges] for remote in (False, True)]
    labeled = (_labeled(*sides) for sides in kinds)
    unlabeled = (Counts.of(*(side.keys() for side in sides)) for sides in kinds)
    rows = edge_rows("labeled", *labeled) | edge_rows("unlabeled", *unlabeled)
    wanted, offered = map(_by_category, edges)
    for label in dict.fromkeys([*CATEGORIES, *sorted({*wanted, *offered} - {""})]):
        rows[f"categories {label}"] = Counts.of(wanted[label], offered[label])
    return rows


def _edges(passage: Passage) -> Iterator[tuple[Yield, str, bool]]:
    yields = passage.yields()
    for unit in passage.units:
        for link in unit.down:
            for label in link.labels:
                yield yields[link.child], label, link.remote


def _units(edges: list[tuple[Yield, str, bool]], remote: bool) -> Labels:
    units = defaultdict(set)
    for place, label, is_remote in edges:
        if is_remote == remote and label not in ("U", TERMINAL):
            units[place].add(label)
    return units


def _labeled(gold: Labels, system: Labels) -> Counts:
    """Units with one yield count once, and match if any of their labels do."""
    correct = sum(not labels.isdisjoint(system.get(place, ())) for place, labels in gold.items())
    return Counts(len(gold), len(system), correct)


def _by_category(edges: list[tuple[Yield, str, bool]]) -> dict[str, set[Yield]]:
    """Remote edges are included. All of a graph's punctuation has the empty yield, and so counts once."""
    places = defaultdict(set)
    for place, label, _ in edges:
        places[label].add(place)
    return places
