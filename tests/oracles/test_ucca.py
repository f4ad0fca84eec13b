"""The SemEval scorer against the organisers' `ucca` package, on real sentences and damaged copies."""

import random
import tarfile
from collections import defaultdict
from copy import deepcopy
from itertools import islice
from xml.etree.ElementTree import fromstring

import pytest

from hitachi_mrp.graphs import ucca_xml
from hitachi_mrp.graphs.graph import Edge
from hitachi_mrp.graphs.validation import usable_graph
from hitachi_mrp.scoring.score import Counts
from hitachi_mrp.scoring.semeval import score_semeval

pytestmark = pytest.mark.oracle

LABELS = "ACDEFGHLNPRSUACFH"  # those that normalisation acts on come twice
SENTENCES = 60


def corpus(shared, language, size=SENTENCES):
    """The first sentences of 20K Leagues, each as its XML and its graph."""
    found = []
    for path in (shared / "corpora").glob(f"*/UCCA_{language}-20K/*.tar.gz"):
        with tarfile.open(path) as archive:
            members = islice((each for each in archive if each.name.endswith(".xml")), size)
            found += [archive.extractfile(member).read().decode() for member in members]
    assert len(found) == size
    return [(text, usable_graph(next(ucca_xml.scan(text)))) for text in found]


def damage(gold, rate=0.08):
    """A tree still, with edges relabelled, moved, split in two and merged, and with other remote edges."""
    chance, graph = random.Random(gold.id), deepcopy(gold)
    inner = [node.id for node in graph.nodes if not node.anchors]
    into = {edge.target: edge for edge in graph.edges if not edge.is_remote}

    def is_under(node, other):
        return node == other or (node in into and is_under(into[node].source, other))

    for edge in list(into.values()):
        siblings = [each for each in into.values() if each.source == edge.source and each is not edge]
        if chance.random() < rate:
            edge.label = chance.choice(LABELS)
        if siblings and chance.random() < rate:
            edge.source = chance.choice([node for node in inner if not is_under(node, edge.target)])
        if chance.random() < rate:
            middle = graph.add_node().id
            into[middle] = Edge(edge.source, middle, chance.choice(LABELS))
            graph.edges.append(into[middle])
            edge.source = middle
    graph.edges = [edge for edge in graph.edges if not edge.is_remote or chance.random() > 0.3]
    source, target = chance.choice(inner), chance.choice(list(into))
    joined = {(edge.source, edge.target) for edge in graph.edges}
    if (source, target) not in joined and not is_under(source, target) and into[target].label != "U":
        graph.edges.append(Edge(source, target, chance.choice("ACP"), attributes=[("remote", True)]))
    return graph


def official_rows(gold_xml, system_xml):
    from ucca import convert, evaluation

    system, gold = (convert.from_standard(fromstring(text)) for text in (system_xml, gold_xml))
    scores = evaluation.evaluate(system, gold, constructions=["categories"])
    rows = defaultdict(Counts)
    for group in ("labeled", "unlabeled"):
        for part, result in scores[group].results.items():
            counts = Counts(result.num_ref, result.num_guessed, result.num_matches)
            if part.default:
                rows[f"{group} {part}"] = counts
                rows[f"{group} all"] += counts
            elif group == "labeled":
                rows[f"categories {part}"] = counts
        assert rows[f"{group} all"].f == pytest.approx(scores.average_f1(group))
    return rows


def occurring(rows):
    return {name: counts for name, counts in rows.items() if counts != Counts()}


@pytest.mark.parametrize("language", ["English", "French", "German"])
def test_every_count_of_every_sentence_is_the_official_one(shared, language):
    golds = [graph for _, graph in corpus(shared, language)]
    answers = [damage(graph) for graph in golds]
    score = score_semeval(golds, answers)
    assert 0.5 < score.total().f < 0.9
    for gold, answer in zip(golds, answers, strict=True):
        official = official_rows(ucca_xml.encode(gold), ucca_xml.encode(answer))
        assert occurring(score.graphs[gold.id]) == occurring(official), gold.id


def test_implicit_units_which_graphs_lack_change_only_the_categories(shared):
    sentences = corpus(shared, "English")
    with_implicit = [(text, gold) for text, gold in sentences if 'implicit="True"' in text]
    assert len(with_implicit) > 10
    for text, gold in with_implicit:
        answer = damage(gold)
        ours = score_semeval([gold], [answer]).graphs[gold.id]
        official = official_rows(text, ucca_xml.encode(answer))
        differing = [name for name in ours if ours[name] != official[name]]
        assert differing, gold.id
        for name in differing:
            assert name.startswith("categories"), gold.id
            assert ours[name].gold < official[name].gold, gold.id
