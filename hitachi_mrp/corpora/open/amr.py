"""AMR from WISeR's dialogue, QALD-9's questions and a parser's output. The Little Prince is held out."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hitachi_mrp.corpora.converter import PLAIN, Converter
from hitachi_mrp.corpora.downloads import fetch, fetch_members, source
from hitachi_mrp.corpora.open.sources import WHOLE, Slice
from hitachi_mrp.corpora.splits import divide
from hitachi_mrp.corpora.treebank import Treebank, examples_of, wording
from hitachi_mrp.graphs import penman
from hitachi_mrp.graphs.formats import read_graphs
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.graphs.penman import metadata
from hitachi_mrp.graphs.validation import problems

DEVELOPMENT_END = 288  # sentences of The Little Prince; LPPS lies among the rest
STOPPING_SHARE = 0.25  # as in Appendix A

_COLUMN_TITLES = {"#1 String", "#2 String", "sentence_A", "sentence_B"}  # parsed as if they were sentences
_CLITIC = re.compile(r" (n't|' ?(?:s|m|d|re|ve|ll))\b|(?<=n) (' t)\b", re.IGNORECASE)
_HYPHEN = re.compile(r"(?<=\w) - (?=\w)")


def little_prince(part: Slice = WHOLE, converter: Converter = PLAIN) -> Treebank:
    graphs = pinned_graphs("amr-little-prince", "little-prince")
    development = examples_of(part.development.of(graphs[:DEVELOPMENT_END]), converter)
    test = examples_of(part.test.of(graphs[DEVELOPMENT_END:]), converter)
    return Treebank("amr-little-prince", [], *divide(development, STOPPING_SHARE), test)


def wiser(part: Slice = WHOLE, converter: Converter = PLAIN) -> Treebank:
    return Treebank("amr-wiser", examples_of(part.train.of(pinned_graphs("amr-wiser", "wiser")), converter))


def qald(converter: Converter = PLAIN) -> Treebank:
    train, test = (
        examples_of(pinned_graphs(f"amr-qald-{each}", f"qald-{each}"), converter)
        for each in ("train", "test")
    )
    return Treebank("amr-qald-9", train, test=test)


def silver(part: Slice = WHOLE, converter: Converter = PLAIN) -> Treebank:
    """A parser's graphs, for training only. A sentence that the files repeat is taken once."""
    seen: set[str] = set()
    chosen = []  # each graph's id and text, its notation, and any reason to skip it
    for graph_id, text, block in _silver_blocks():
        is_repeat = (words := wording(text)) in seen
        seen.add(words)
        if part.train.has(graph_id, text):
            is_sentence = words and text not in _COLUMN_TITLES
            reason = "repeated sentence" if is_repeat else None if is_sentence else "not a sentence"
            chosen.append((graph_id, text, block, reason))
    blocks = [(text, block) for _, text, block, reason in chosen if not reason]
    decoded = iter(converter.map(_silver_graphs, blocks, Graph | None))
    graphs, skipped = [], Counter[str]()
    for graph_id, _, _, reason in chosen:
        if not reason and (graph := next(decoded)):
            graphs.append(replace(graph, id=graph_id))
        else:
            skipped[reason or "ill-formed or empty graph"] += 1
    return Treebank("amr-silver", examples_of(graphs, converter), skipped=skipped)


def _silver_graphs(blocks: Sequence[tuple[str, str]]) -> list[Graph | None]:
    """Each sentence and its notation give a graph, or None if that is ill-formed."""
    graphs = ((text, next(penman.scan(block)).graph) for text, block in blocks)
    return [
        _with_capitals(replace(graph, text=rejoined(text))) if graph and not problems(graph) else None
        for text, graph in graphs
    ]


def _with_capitals(graph: Graph) -> Graph:
    """Spell names as the text does. The silver graphs have them in lower case, which a parser would learn."""

    def as_written(part: str) -> str:
        found = re.findall(rf"(?<!\w){re.escape(part)}(?!\w)", graph.text or "", re.IGNORECASE)
        # A name that the text implies, as "Italian" does Italy, most likely has a capital too.
        return min(found, default=part.capitalize())

    nodes = [
        replace(node, properties=[(key, as_written(str(value))) for key, value in node.properties])
        if node.label == "name" and all(key.startswith("op") for key, _ in node.properties)
        else node
        for node in graph.nodes
    ]
    return replace(graph, nodes=nodes)


def rejoined(text: str) -> str:
    """Undo the splits at clitics and hyphens, so that the text gets the tokens that raw text would."""
    return _HYPHEN.sub("-", _CLITIC.sub(lambda clitic: clitic[0].replace(" ", ""), text))


def pinned_graphs(name: str, prefix: str) -> list[Graph]:
    graphs = read_graphs(fetch(source(name)), "penman")
    return [replace(graph, id=f"{prefix}/{graph.id}", text=rejoined(graph.text or "")) for graph in graphs]


def _silver_blocks() -> Iterator[tuple[str, str, str]]:
    """Each graph's id, sentence and notation. The files all count their ids from zero."""
    for path, text in fetch_members(source("amr-silver")).items():
        corpus, _, name = path.removesuffix(".amr").split("/")
        for block in text.split("\n\n"):  # `blocks` would tokenise each graph, wanted or not
            if fields := metadata(block.lstrip("\n")):
                yield f"silver/{corpus}.{name}/{fields['id']}", fields.get("snt", ""), block
