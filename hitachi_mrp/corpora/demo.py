"""The `demo` corpus: 48 invented sentences in all five frameworks, with their companion data.

It is model-labelled, and a score on it says nothing about accuracy. It needs no download and no tagger.
`resources/demo/README.md` explains the notation that this module reads.
"""

import re
from collections import Counter
from typing import Literal

from hitachi_mrp.files import read_resource
from hitachi_mrp.graphs import penman
from hitachi_mrp.graphs.graph import Edge, Graph, Node, Span, Value
from hitachi_mrp.text.sentence import OUTSIDE, Example, Sentence, Token

Part = Literal["train", "stopping", "tuning", "test"]

_TOP = "^"
_EDS_NODE = re.compile(r"(?P<label>[^(@]+)(?:\((?P<carg>.+)\))?@(?P<words>.+)")
_UCCA_ITEM = re.compile(r"(?P<label>[A-Z])(?:\[|(?P<kind>[:*])(?P<words>[^\s\]]+))|\]")


def demo_examples(part: Part) -> list[Example]:
    """One part of the corpus. "stopping" is the early-stopping set."""
    records = read_resource(f"demo/{part}.yaml")
    return [_example(f"demo-{part}-{number:02}", record) for number, record in enumerate(records, start=1)]


def _example(sentence_id: str, record: dict[str, str]) -> Example:
    sentence = Sentence(sentence_id, record["text"], _tokens(record["tokens"], record["text"]))
    graphs = [
        _bilexical("dm", record["dm"], sentence),
        _bilexical("psd", record["psd"], sentence),
        _eds(record["eds"], sentence),
        _ucca(record["ucca"], sentence),
        penman.decode(record["amr"], sentence.id, sentence.text),
    ]
    return Example(sentence, {graph.framework: graph for graph in graphs})


def _tokens(notation: str, text: str) -> tuple[Token, ...]:
    tokens, end = [], 0
    for item in notation.split():
        word, upos, xpos, *entity = item.split("/")
        form, _, lemma = word.partition("=")
        lemma = lemma or (form if upos == "PROPN" else form.lower())
        start = text.index(form, end)
        end = start + len(form)
        tokens.append(Token(form, lemma, upos, xpos, start, end, entity[0] if entity else OUTSIDE))
    return tuple(tokens)


def _positions(sentence: Sentence) -> dict[str, int]:
    """Token indices by name: `the` is the first token of that form, and `the~2` the second."""
    seen: Counter[str] = Counter()
    positions = {}
    for index, token in enumerate(sentence.tokens):
        seen[token.form] += 1
        positions[token.form if seen[token.form] == 1 else f"{token.form}~{seen[token.form]}"] = index
    return positions


def _bilexical(framework: str, notation: str, sentence: Sentence) -> Graph:
    graph = Graph(sentence.id, framework, sentence.text)
    positions = _positions(sentence)
    for item in notation.split(";"):
        head, *fields = item.split()
        word, _, label = head.removeprefix(_TOP).partition("=")
        index = positions[word]
        token = sentence.tokens[index]
        lemma = token.lemma.lower() if framework == "psd" else token.lemma
        node = Node(index, label or lemma, [("pos", token.xpos)], [token.span])
        graph.attach(node)
        if head.startswith(_TOP):
            graph.tops.append(index)
        for field in fields:
            name, _, target = field.partition(">")
            if target:
                graph.edges.append(Edge(index, positions[target], name))
            else:
                node.properties.append(("frame", name))
    return graph


def _eds(notation: str, sentence: Sentence) -> Graph:
    graph = Graph(sentence.id, "eds", sentence.text)
    first_on: dict[str, int] = {}
    arguments = []
    for item in notation.split(";"):
        head, *fields = item.split()
        parts = _EDS_NODE.fullmatch(head.removeprefix(_TOP))
        assert parts, head
        properties: list[tuple[str, Value]] = [("carg", parts["carg"])] if parts["carg"] else []
        node = graph.add_node(parts["label"], properties, [_eds_anchor(parts["words"], sentence)])
        first_on.setdefault(parts["words"], node.id)
        if head.startswith(_TOP):
            graph.tops.append(node.id)
        arguments += [(node.id, field.split(">")) for field in fields]
    graph.edges = [Edge(source, first_on[words], role) for source, (role, words) in arguments]
    return graph


def _eds_anchor(words: str, sentence: Sentence) -> Span:
    """EDS counts punctuation as part of the word that it touches."""
    positions = _positions(sentence)
    first, _, last = words.partition("..")
    start, end = sentence.tokens[positions[first]].start, sentence.tokens[positions[last or first]].end
    marks = [token for token in sentence.tokens if token.upos == "PUNCT"]
    for mark in marks:
        if mark.start == end:
            end = mark.end
    for mark in reversed(marks):
        if mark.end == start:
            start = mark.start
    return start, end


def _ucca(notation: str, sentence: Sentence) -> Graph:
    graph = Graph(sentence.id, "ucca", sentence.text)
    positions = _positions(sentence)
    items = list(_UCCA_ITEM.finditer(notation))
    spans = {
        item["words"]: [sentence.tokens[positions[word]].span for word in item["words"].split("+")]
        for item in items
        if item["kind"] == ":"
    }
    # As in the task's files, the terminals come first and in the order of the text.
    terminals = {
        words: graph.add_node(anchors=spans[words]).id for words in sorted(spans, key=spans.__getitem__)
    }
    graph.tops = [graph.add_node().id]
    open_units = list(graph.tops)
    for item in items:
        if item["words"]:
            attributes: list[tuple[str, Value]] = [("remote", True)] if item["kind"] == "*" else []
            graph.edges.append(
                Edge(open_units[-1], terminals[item["words"]], item["label"], None, attributes)
            )
        elif item["label"]:
            unit = graph.add_node().id
            graph.edges.append(Edge(open_units[-1], unit, item["label"]))
            open_units.append(unit)
        else:
            open_units.pop()
    return graph
