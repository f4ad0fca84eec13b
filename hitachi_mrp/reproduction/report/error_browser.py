"""The error browser: gold and predicted graphs, drawn beforehand, which the page unpacks on demand."""

import base64
import functools
import gzip
import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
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
from hitachi_mrp.reproduction.report.page import absent, macros
from hitachi_mrp.scoring.score import pair_graphs

LEFT_OUT = "Recorded results leave out the error browser, as it holds other people's text."
MOST_SENTENCES = 200  # of one set
MOST_NODES = 50_000  # in all pictures, which bounds the time and the size. Six parses of LPPS fit.


@dataclass(frozen=True)
class GraphSet:
    """Gold graphs of one framework, and each variant's answers. Answers to other graphs are ignored."""

    name: str
    gold: Sequence[Graph]
    predicted: Mapping[str, Sequence[Graph]]


def error_browser(sets: Sequence[GraphSet], chooser: str = "Framework", cache: Path | None = None) -> Markup:
    """`chooser` says what the sets are. `cache` is a folder that keeps the pictures for next time."""
    sets = [each for each in sets if each.gold and each.predicted]
    if not sets:
        return absent("There are no predictions on test sentences to show.")
    limit, packer = _limit(sets), _Packer(cache)
    contents, cuts = [], []
    for each in sets:
        gold = _evenly_spaced(each.gold, limit)
        if len(gold) < len(each.gold):
            cuts.append(f"{len(gold):,} of {len(each.gold):,} for {each.name}")
        variants = [
            {"name": name, "packed": packer.pack(_answer, pair_graphs(gold, graphs))}
            for name, graphs in each.predicted.items()
        ]
        packed = packer.pack(_sentence, [(graph,) for graph in gold])
        contents.append({"name": each.name, "packed": packed, "variants": variants})
    packer.forget_others()
    return macros().error_browser(contents, chooser, cuts)


def _limit(sets: Sequence[GraphSet]) -> int:
    nodes_a_sentence = sum(
        fmean(len(graph.nodes) for graph in each.gold) * (1 + len(each.predicted)) for each in sets
    )
    return max(1, min(MOST_SENTENCES, int(MOST_NODES / max(nodes_a_sentence, 1))))


def _evenly_spaced(graphs: Sequence[Graph], limit: int) -> list[Graph]:
    count = min(limit, len(graphs))
    return [graphs[index * len(graphs) // count] for index in range(count)]


def _sentence(gold: Graph) -> dict[str, Any]:
    return {"id": gold.id, "text": gold.text or "", **_picture(gold)}


def _answer(gold: Graph, predicted: Graph) -> dict[str, Any]:
    result = differences(gold, predicted)
    picture = _picture(predicted) if predicted != gold else {"as_gold": True}
    return {
        "counts": result.counts.as_json(),
        "differences": result.found,
        "partners": result.partners,
    } | picture


def _picture(graph: Graph) -> dict[str, Any]:
    try:
        return {"svg": inline_svg(graph)} if graph.nodes else {"why_not": "The graph is empty."}
    except UserError as error:
        return {"why_not": str(error)}


class _Packer:
    """Makes a list as JSON, gzip and base64, unless the cache has it from the same graphs and code."""

    def __init__(self, cache: Path | None) -> None:
        self.cache = cache
        self.used: set[str] = set()
        self.described: dict[str, Any] = {}  # variants often give a sentence the same graph

    def pack(self, describe: Callable[..., Any], items: Sequence[tuple[Graph, ...]]) -> str:
        keys = [ascii(graphs) for graphs in items]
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
