"""Graphs are written `[A the/F cat/C (A*dog)]`: a unit's category, its children, and its remote edges."""

import copy
import re

import pytest

from hitachi_mrp.corpora.ucca.guidelines import to_later_guidelines
from hitachi_mrp.frameworks.ucca.codec import UccaCodec
from hitachi_mrp.graphs.graph import Edge, Graph
from hitachi_mrp.graphs.validation import problems
from hitachi_mrp.text.sentence import Example
from tests.builders import sentence

CASES = {
    "article and auxiliary": (
        "The|DT cat|NN has|VBZ|have slept|VBN",
        "[H [A The/E cat/C] [P has/F slept/C]]",
        "[H [A The/F cat/C] has/F slept/P]",
    ),
    "modal and secondary verb": (
        "Ann|NNP could|MD try|VB to|TO swim|VB",
        "[H Ann/A [P could/F try/E to/F swim/C]]",
        "[H Ann/A could/D try/D to/F swim/P]",
    ),
    "secondary verb with a scene": (
        "Ann|NNP began|VBD|begin to|TO eat|VB figs|NNS",
        "[H Ann/A began/P [A [P to/F eat/C] figs/A (A*Ann)]]",
        "[H Ann/A began/D to/F eat/P figs/A]",
    ),
    "light verb": (
        "Ann|NNP took|VBD|take a|DT cosy|JJ nap|NN",
        "[H Ann/A [P took/E a/E cosy/E nap/C]]",
        "[H Ann/A [P took/F a/F nap/C] cosy/D]",
    ),
    "copula": ("Ann|NNP was|VBD|be glad|JJ", "[H Ann/A [P was/F glad/C]]", "[H Ann/A was/F glad/S]"),
    "particle": ("Ann|NNP gave|VBD up|RP", "[H Ann/A [P gave/C up/R]]", "[H Ann/A gave_up/P]"),
    "time, but not frequency or manner": (
        "Ann|NNP never|RB swam|VBD well|RB two|CD times|NNS|time in|IN 1990|CD",
        "[H Ann/A never/D swam/P well/D [D two/E times/C] [D in/R 1990/C]]",
        "[H Ann/A never/D+T swam/P well/D [D two/Q times/C] [T in/R 1990/C]]",
    ),
    "date": (
        "Ann|NNP left|VBD on|IN May|NNP 4|CD",
        "[H Ann/A left/P [D on/R May_4/C]]",
        "[H Ann/A left/P [T on/R May/C 4/C]]",
    ),
    "quantity, but not a number in a name": (
        "Six|CD cats|NNS entered|VBD room|NN 4|CD",
        "[H [A Six/E cats/C] entered/P [A room/C 4/E]]",
        "[H [A Six/Q cats/C] entered/P [A room/C 4/E]]",
    ),
    "partitive": (
        "Some|DT of|IN them|PRP left|VBD",
        "[H [A [E Some/C of/R] them/C] left/P]",
        "[H [A Some/Q of/R them/C] left/P]",
    ),
    "currency": (
        "Ann|NNP sold|VBD it|PRP for|IN $|$ 5|CD",
        "[H Ann/A sold/P it/A [A for/R $/U 5/C]]",
        "[H Ann/A sold/P it/A [A for/R $/C 5/Q]]",
    ),
    "relative clause": (
        "cats|NNS that|WDT purr|VBP sleep|VBP",
        "[H [A cats/C [E that/F purr/P (A*cats)]] sleep/P]",
        "[H [A cats/C [E that/R purr/P (A*cats)]] sleep/P]",
    ),
    "nested centre and remote phrase": (
        "The|DT barn|NN owl|NN woke|VBD and|CC flew|VBD",
        "[H [A The/E [C barn/E owl/C]] woke/P] and/L [H flew/P (A*The_barn_owl)]",
        "[H [A The/F barn/E owl/C] woke/P] and/L [H flew/P (A*owl)]",
    ),
    "describing adjectives only": (
        "other|JJ very|RB sour|JJ tropical|JJ figs|NNS fell|VBD",
        "[H [A other/E [E very/E sour/C] tropical/E figs/C] fell/P]",
        "[H [A other/E [E very/D sour/S (A*figs)] tropical/E figs/C] fell/P]",
    ),
    "ownership, but not of a body part": (
        "Her|PRP$ cat|NN licked|VBD his|PRP$ hand|NN",
        "[H [A Her/E cat/C] licked/P [A his/E hand/C]]",
        "[H [A [E Her/S (A*cat)] cat/C] licked/P [A his/E hand/C]]",
    ),
    "relation and occupation": (
        "Her|PRP$ aunt|NN met|VBD a|DT teacher|NN",
        "[H [A Her/E aunt/C] met/P [A a/E teacher/C]]",
        "[H [A Her/A aunt/A+S] met/P [A a/F [C teacher/A+P]]]",
    ),
    "event noun": (
        "Ann|NNP saw|VBD the|DT sudden|JJ arrival|NN",
        "[H Ann/A saw/P [A the/E sudden/E arrival/C]]",
        "[H Ann/A saw/P [A [P the/F arrival/C] sudden/D]]",
    ),
    "punctuation": (
        "“|`` Ann|NNP ate|VBD ,|, Bo|NNP fed|VBD a|DT cat|NN .|.",
        "“/U [H Ann/A ate/P ,/U] [H Bo/A fed/P [A a/E cat/C]] ./U",
        "[H “/U Ann/A ate/P] ,/U [H Bo/A fed/P [A a/F cat/C ./U]]",
    ),
    "punctuation alone": ("!|.", "!/U", "!/U"),
}


def graph_of(brackets, words):
    graph = Graph("s", "ucca", words.text, [0])
    spans = {token.form: token.span for token in words.tokens}
    stack, remotes = [graph.add_node().id], []
    for item in re.findall(r"\]|[^\s\]]+", brackets):
        if item == "]":
            stack.pop()
        elif item.startswith("("):
            remotes.append((stack[-1], *item.strip("()").split("*")))
        else:
            forms, _, categories = item.lstrip("[").rpartition("/")
            node = graph.add_node(anchors=[spans[form] for form in forms.split("_") if form])
            graph.edges += [Edge(stack[-1], node.id, category) for category in categories.split("+")]
            if not forms:
                stack.append(node.id)
    for source, category, forms in remotes:
        target = next(node.id for node in graph.nodes if covered(graph, node.id) == forms)
        graph.edges.append(Edge(source, target, category, attributes=[("remote", True)]))
    return graph


def spans_under(graph, unit):
    own = next(node.anchors for node in graph.nodes if node.id == unit)
    children = [edge.target for edge in graph.edges if edge.source == unit and not edge.is_remote]
    return set(own).union(*(spans_under(graph, child) for child in children))


def covered(graph, unit):
    return "_".join(graph.text[start:end] for start, end in sorted(spans_under(graph, unit)))


def edges_of(graph):
    return sorted(
        (covered(graph, edge.source), edge.label, covered(graph, edge.target), edge.is_remote)
        for edge in graph.edges
    )


@pytest.mark.parametrize(("tagged", "earlier", "later"), CASES.values(), ids=CASES)
def test_a_convention_is_converted(tagged, earlier, later):
    words = sentence(tagged)
    graph = graph_of(earlier, words)
    untouched = copy.deepcopy(graph)

    converted = to_later_guidelines(graph, words)

    assert edges_of(converted) == edges_of(graph_of(later, words))
    assert problems(converted) == []
    assert graph == untouched
    example = Example(words, {"ucca": converted})
    assert edges_of(UccaCodec.fit([example], None).round_trip(example)) == edges_of(converted)


def test_an_empty_graph_stays_empty():
    assert to_later_guidelines(Graph("s", "ucca", "."), sentence(".")).nodes == []
