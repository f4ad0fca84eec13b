"""The file formats by name, and reading a file, a folder or standard input in any of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs import conllu, eds, mrp, penman, sdp, ucca_xml
from hitachi_mrp.graphs.entries import Entry
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.graphs.streams import STANDARD_STREAM, content_suffix, input_name, read_input
from hitachi_mrp.graphs.validation import usable_graph


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: tuple[str, ...]
    frameworks: tuple[str, ...] | None  # None: any, and several in one file
    scan: Callable[[str], Iterator[Entry]]
    encode: Callable[[Graph], str]
    header: str = ""
    gap: str = "\n"  # after each graph
    has_tokens: bool = False  # instead of the text
    one_graph: bool = False  # in a file


FORMATS = {
    format.name: format
    for format in (
        Format("mrp", (".mrp", ".jsonl", ".json"), None, mrp.scan, mrp.encode),
        Format("sdp", (".sdp",), ("dm", "psd"), sdp.scan, sdp.encode, f"{sdp.HEADER}\n", has_tokens=True),
        Format("penman", (".amr", ".penman"), ("amr",), penman.scan, penman.encode),
        Format("eds", (".eds",), ("eds",), eds.scan, eds.encode),
        Format(
            "ucca-xml",
            (".xml",),
            ("ucca",),
            ucca_xml.scan,
            ucca_xml.encode,
            gap="",
            has_tokens=True,
            one_graph=True,
        ),
        Format("conllu", (".conllu",), ("ucca",), conllu.scan, conllu.encode),
    )
}


def read_graphs(path: Path, format: str | None = None, framework: str | None = None) -> list[Graph]:
    """All the graphs, or those of one framework. The first that cannot be read is an error."""
    graphs = [usable_graph(entry) for entry in read_entries(path, format, framework)]
    return [graph for graph in graphs if framework in (None, graph.framework)]


def read_entries(path: Path, format: str | None = None, framework: str | None = None) -> Iterator[Entry]:
    """An entry for every graph, readable or not. `framework` says whether an SDP file is DM or PSD."""
    chosen = find_format(path, format)
    if framework and chosen.frameworks and framework not in chosen.frameworks:
        raise UserError(f"the {chosen.name} format holds {' or '.join(chosen.frameworks)}, not {framework}")
    for each in _files(path, chosen) if path != STANDARD_STREAM and path.is_dir() else [path]:
        for entry in chosen.scan(read_input(each)):
            entry.file = input_name(each)
            if entry.graph and chosen.frameworks:
                entry.graph.framework = framework or entry.graph.framework
                if not entry.graph.framework:
                    raise UserError(f"{entry.file} does not show whether it is DM or PSD; give --framework")
            yield entry


def find_format(path: Path, name: str | None = None) -> Format:
    """The named format, or else that of the suffix. Standard input is MRP, and a folder holds UCCA."""
    if name:
        if name not in FORMATS:
            raise UserError(f"the format `{name}` is none of {', '.join(FORMATS)}")
        return FORMATS[name]
    if path == STANDARD_STREAM:
        return FORMATS["mrp"]
    if path.is_dir():
        xml, table = FORMATS["ucca-xml"], FORMATS["conllu"]
        return table if _files(path, table) and not _files(path, xml) else xml
    for format in FORMATS.values():
        if content_suffix(path) in format.suffixes:
            return format
    if not path.exists():
        raise UserError(f"cannot read {path}: No such file or directory")
    raise UserError(f"the suffix of {path} does not show its format; give --from {'|'.join(FORMATS)}")


def _files(folder: Path, format: Format) -> list[Path]:
    return sorted(each for each in folder.iterdir() if content_suffix(each) in format.suffixes)
