"""The error browser: gold and predicted graphs, drawn beforehand, which the page unpacks on demand."""

import base64
import functools
import gzip
import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from statistics import fmean
from typing import Any

from markupsafe import Markup

from hitachi_mrp.digests import file_digest
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import PACKAGE, read_text, write_text
from hitachi_mrp.graphs.drawing.pictures import inline_svg
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.reproduction.report.differences import differences
from hitachi_mrp.reproduction.report.page import Section, absent, macros, page, paragraph, table
from hitachi_mrp.reproduction.report.table import Table
from hitachi_mrp.scoring.mrp import Search, score_graph
from hitachi_mrp.scoring.score import pair_graphs

LEFT_OUT = "Recorded results leave out the error browser, as it holds other people's text."
MOST_SENTENCES = 200  # of one set
MOST_NODES = 50_000  # in all pictures, which bounds the time and the size. Six parses of LPPS fit.


@dataclass(frozen=True)
class GraphSet:
    """Gold graphs of one framework, and each variant's answers. Answers to other graphs are ignored.

    A set that is too large for the page is cut to evenly spaced sentences or, given `f1`, to the worst.
    """

    name: str
    gold: Sequence[Graph]
    predicted: Mapping[str, Sequence[Graph]]
    f1: Mapping[str, Mapping[str, float]] | None = None  # by variant and graph id


def write_error_page(
    path: Path,
    gold: Sequence[Graph],
    systems: Mapping[str, Sequence[Graph]],
    *,
    title: str,
    summary: Sequence[str | Table] = (),
    search: Search = "exact",
    f1: Mapping[str, Mapping[str, Mapping[str, float]]] | None = None,
) -> None:
    """Write a page with the errors of the named systems, in every framework of the gold graphs.

    The paragraphs and tables of `summary` come first. `f1` is each graph's score, by framework, system and
    id, which decides the worst sentences. Without it, all graphs are scored here.
    """
    sets = []
    for name in dict.fromkeys(graph.framework for graph in gold):
        golds = [graph for graph in gold if graph.framework == name]
        answers = {key: [graph for graph in each if graph.framework == name] for key, each in systems.items()}
        scores = f1[name] if f1 else {key: _f1_by_id(golds, each, search) for key, each in answers.items()}
        sets.append(GraphSet(name.upper(), golds, answers, scores))
    blocks = [table(each) if isinstance(each, Table) else paragraph(each) for each in summary]
    sections = [
        *([Section("Scores", blocks)] if blocks else []),
        Section("Error browser", [error_browser(sets, search=search, variants_are="System")]),
    ]
    write_text(path, page(title, f"{len(gold):,} gold graph{'' if len(gold) == 1 else 's'}", sections))


def error_browser(
    sets: Sequence[GraphSet],
    chooser: str = "Framework",
    cache: Path | None = None,
    *,
    search: Search = "exact",
    variants_are: str = "Variant",
) -> Markup:
    """`chooser` says what the sets are. `cache` is a folder that keeps the pictures for next time."""
    sets = [each for each in sets if each.gold and each.predicted]
    if not sets:
        return absent("There are no predictions on test sentences to show.")
    limit, packer = _limit(sets), _Packer(cache)
    # The chosen sentences, and above all the worst, can be far larger than the mean.
    limit = min(limit, _limit([replace(each, gold=_shown(each, limit)) for each in sets]))
    contents = []
    cuts: dict[str, list[str]] = {}  # by how the sentences were chosen
    for each in sets:
        gold = _shown(each, limit)
        if len(gold) < len(each.gold):
            cuts.setdefault(_choice(each), []).append(f"{len(gold):,} of {len(each.gold):,} for {each.name}")
        variants = [
            {
                "name": name,
                "packed": packer.pack(_answer, [(*pair, search) for pair in pair_graphs(gold, graphs)]),
            }
            for name, graphs in each.predicted.items()
        ]
        packed = packer.pack(_sentence, [(graph,) for graph in gold])
        contents.append({"name": each.name, "packed": packed, "variants": variants})
    packer.forget_others()
    return macros().error_browser(
        contents, chooser, variants_are, [f"{', '.join(each)} ({how})" for how, each in cuts.items()]
    )


def _f1_by_id(gold: Sequence[Graph], system: Sequence[Graph], search: Search) -> dict[str, float]:
    return {graph.id: score_graph(graph, answer, search).all.f for graph, answer in pair_graphs(gold, system)}


def _limit(sets: Sequence[GraphSet]) -> int:
    nodes_a_sentence = sum(
        fmean(len(graph.nodes) for graph in each.gold) * (1 + len(each.predicted)) for each in sets
    )
    return max(1, min(MOST_SENTENCES, int(MOST_NODES / max(nodes_a_sentence, 1))))


def _shown(graphs: GraphSet, limit: int) -> list[Graph]:
    if graphs.f1:
        return _worst(graphs.gold, graphs.f1, limit)
    count = min(limit, len(graphs.gold))
    return [graphs.gold[index * len(graphs.gold) // count] for index in range(count)]


def _worst(gold: Sequence[Graph], f1: Mapping[str, Mapping[str, float]], limit: int) -> list[Graph]:
    """Each variant's worst sentences in turn and, of two variants, those on which they differ most."""
    scores = [[each.get(graph.id, 0) for graph in gold] for each in f1.values()]
    if len(scores) == 2:
        scores.append([-abs(first - second) for first, second in zip(*scores, strict=True)])
    rankings = [sorted(range(len(gold)), key=each.__getitem__) for each in scores]
    in_turn = dict.fromkeys(chain.from_iterable(zip(*rankings, strict=True)))
    return [gold[index] for index in sorted(islice(in_turn, limit))]


def _choice(graphs: GraphSet) -> str:
    if not graphs.f1:
        return "evenly spaced"
    return "the worst of each, and those where they differ most" if len(graphs.f1) == 2 else "the worst"


def _sentence(gold: Graph) -> dict[str, Any]:
    return {"id": gold.id, "text": gold.text or "", **_picture(gold)}


def _answer(gold: Graph, predicted: Graph, search: Search) -> dict[str, Any]:
    result = differences(gold, predicted, search)
    picture = _picture(predicted) if predicted != gold else {"as_gold": True}
    return {
        "counts": result.counts.as_json(),
        "differences": result.found,
        "partners": result.partners,
        "exact": result.exact,
    } | picture


def _picture(graph: Graph) -> dict[str, Any]:
    try:
        return {"svg": inline_svg(graph)} if graph.nodes else {"why_not": "The graph is empty."}
    except UserError as error:
        return {"why_not": str(error)}


class _Packer:
    """Packs a list as JSON, gzip and base64, unless the cache has it from the same graphs and code."""

    def __init__(self, cache: Path | None) -> None:
        self.cache = cache
        self.used: set[str] = set()
        self.described: dict[str, Any] = {}  # variants often give a sentence the same graph

    def pack(self, describe: Callable[..., Any], items: Sequence[tuple[object, ...]]) -> str:
        # A graph's own repr is only a summary.
        keys = [ascii([vars(each) if isinstance(each, Graph) else each for each in item]) for item in items]
        name = hashlib.sha256(ascii((_code_digests(), keys)).encode()).hexdigest() + ".base64"
        self.used.add(name)
        if self.cache and (self.cache / name).exists():
            return read_text(self.cache / name)
        for key, graphs in zip(keys, items, strict=True):
            if key not in self.described:
                self.described[key] = describe(*graphs)
        content = json.dumps([self.described[key] for key in keys], separators=(",", ":"))
        packed = base64.b64encode(gzip.compress(content.encode(), 6, mtime=0)).decode()
        if self.cache:
            write_text(self.cache / name, packed)
        return packed

    def forget_others(self) -> None:
        for path in self.cache.glob("*.base64") if self.cache else ():
            if path.name not in self.used:
                path.unlink(missing_ok=True)


@functools.cache
def _code_digests() -> list[str]:
    sources = [*(PACKAGE / "graphs" / "drawing").glob("*.py"), *(PACKAGE / "scoring").glob("*.py")]
    sources += [Path(__file__), Path(__file__).with_name("differences.py")]
    return [file_digest(path) for path in sorted(sources)]
