"""The file formats by name, how each is recognised, and the one reader that all commands use."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs import conllu, eds, mrp, penman, sdp, ucca_xml
from hitachi_mrp.graphs.entries import Entry, Options
from hitachi_mrp.graphs.graph import FRAMEWORKS, Graph
from hitachi_mrp.graphs.streams import STANDARD_STREAM, content_suffix, input_name, read_input
from hitachi_mrp.graphs.validation import usable_graph


class UnknownFrameworkError(UserError):
    """A table of words whose edge labels do not show its framework."""


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: tuple[str, ...]
    frameworks: tuple[str, ...] | None  # None: any, and several in one file
    scan: Callable[[str, Options], Iterator[Entry]]
    encode: Callable[[Graph], str]
    header: str = ""
    gap: str = "\n"  # after each graph
    is_array: bool = False  # of JSON, in place of a header and gaps
    has_tokens: bool = False  # instead of the text
    one_graph: bool = False  # in a file

    def holds(self, framework: str) -> bool:
        """A format for DM holds any further framework whose nodes are words, too."""
        if self.frameworks is None or framework in self.frameworks:
            return True
        return "dm" in self.frameworks and framework not in FRAMEWORKS

    def dumps(self, notations: Iterable[str]) -> str:
        """The content of a file, given what `encode` made of each graph."""
        if self.is_array:
            return "[\n" + ",\n".join(notations) + "\n]\n"
        return self.header + "".join(notation + self.gap for notation in notations)


FORMATS = {
    format.name: format
    for format in (
        Format("mrp", (".mrp", ".jsonl", ".json"), None, mrp.scan, mrp.encode),
        Format("sdp", (".sdp",), ("dm", "psd"), sdp.scan, sdp.encode, f"{sdp.HEADER}\n", has_tokens=True),
        Format("penman", (".amr", ".penman"), ("amr", "eds"), penman.scan, penman.encode),
        Format("eds", (".eds",), ("eds",), eds.scan, eds.encode),
        Format("eds-json", (".json",), ("eds",), eds.scan_json, eds.encode_json, is_array=True),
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
        Format("conllu", (".conllu",), ("ucca", "dm", "psd"), conllu.scan, conllu.encode),
    )
}

_HEAD = 100_000  # the characters that are looked at to recognise a format
_COMMENTS = re.compile(r"(?:[\s\ufeff]*+#(?![^\s{]+[ \t]*\{).*)*+[\s\ufeff]*+")
_JSON = r'\[?\s*\{\s*"[^"\n]*"\s*:'
_PENMAN = r'\(\s*[^\s()/"]+(?:\s+/\s+[^\s()]+\s*(?::\w|\)[ \t]*$|#)|\s*/\s*[^\s()]+\s+:\w)'
_XML = r"<(?:\?xml|!DOCTYPE|root\b|d?mrs\b|graphml\b)"
_ANY = r"(?s:.*?)"
# How a file starts after its comments. The first pattern that fits gives the name of one of our formats,
# or the description of one that we do not read. These count for more than the suffix.
_SURE_STARTS = {
    rf'{_JSON}(?={_ANY}"nodeid"\s*:)': "DMRS in JSON",
    rf'{_JSON}(?={_ANY}"relations"\s*:)(?={_ANY}"constraints"\s*:)': "MRS in JSON",
    rf'(?={_JSON}){_ANY}"multigraph"\s*:': "the node-link JSON of NetworkX",
    rf'(?={_JSON})(?!{_ANY}"framework"\s*:){_ANY}"nodes"\s*:\s*\{{': "eds-json",
    rf'(?={_JSON}){_ANY}"(?:framework|input|tops|nodes)"\s*:': "mrp",
    rf"(?={_PENMAN}){_ANY}:(?:ARG\d|RSTR|MOD)-(?:N?EQ|HEQ|H)\b": "DMRS in PENMAN notation",
    _PENMAN: "penman",
    r'(?:#\S+\s*)?\{[^{}\[]{0,60}?\w:[^\s\["{]{1,200}(?:"[^\[\n]*+|\{[^\[\n]*+)?\[': "eds",
    r"1(?:\t[^\t\n]*){3}\t[+-]\t[+-](?:\t|$)|1(?: +\S+){3} +[+-] +[+-](?: |$)": "sdp",
    r"[01][-.0-9]*(?:\t[^\t\n]*){9}\t*$": "conllu",
    rf"{_XML}{_ANY}passageID\s*=": "ucca-xml",
    rf"(?={_XML}){_ANY}<d?mrs[\s>-]": "MRS or DMRS in XML",
    rf"(?={_XML}){_ANY}<graphml\b": "GraphML",
    r"\(\s*(?:[A-Z][A-Z\d-]*\s*)?\([A-Z][A-Z\d$=-]*\s+(?:\([A-Z]|[^\s()]+\))": "bracketed syntax trees",
    r'(?:SENT: .*\s*)?\[\s*(?:<\S+>\s*)?(?:".*"\s*)?(?:L?TOP|INDEX|RELS):': "MRS in the SimpleMRS notation",
    r"dmrs\s+(?:\S+\s+)?\{": "DMRS in the SimpleDMRS notation",
    r"(?:strict\s+)?digraph\b.*\{": "Graphviz's DOT language",
    r"instance\(\S+,\s*\S+\)": "a conjunction of triples",
    r'(?:%.*\s*)*+b\d+ +\S+ +(?:[a-z]\d+|"[nvar]\.\d\d")\s': "DRS as clauses",
    r"(?:%.*\s*)*+\S+\.[nvar]\.\d\d\s": "DRS in the sequence box notation",
    r"(?s:.{257})ustar": "a tar archive",
}
# These count only where the suffix shows nothing, as they also fit a file whose first graph is broken.
_LIKELY_STARTS = {
    r"1(?:\t[^\t\n]*){10}": "a CoNLL table with more than ten columns, such as CoNLL-2009",
    r"1(?: +\S+){4} +\S*[_=]\S* +(?:\d+|_)(?: +\S+){3} *$": "conllu",
    rf'{_ANY}^\{{.*"framework"\s*:': "mrp",
    rf'{_ANY}"top"\s*:[^,]*,\s*"nodes"\s*:\s*\{{': "eds-json",
    rf"{_ANY}^(?:# ::(?:id|snt) |\(\w+ / \S+\s+:\w)": "penman",
    _JSON: "JSON that has neither MRP nor EDS graphs",
    _XML: "XML other than that of UCCA",
}
_TELLING_COMMENTS = {r"#\s*SDP 20\d\d": "sdp", r"#\s*::(?:id|snt)\s": "penman", r"#\s*sent_id\s*=": "conllu"}


def read_graphs(path: Path | str, format: str | None = None, framework: str | None = None) -> list[Graph]:
    """All the graphs, or those of one framework. The first that cannot be read is an error."""
    graphs = [usable_graph(entry) for entry in read_entries(path, format, framework)]
    return [graph for graph in graphs if framework in (None, graph.framework)]


def read_entries(
    path: Path | str,
    format: str | None = None,
    framework: str | None = None,
    *,
    default_framework: str | None = None,
    keep_wiki: bool = False,
) -> Iterator[Entry]:
    """An entry for every graph, readable or not, of a file, of a folder, or of standard input (`-`).

    `framework` says whether a table is DM or PSD, and `default_framework` does so only if it does not show.
    """
    path, count = Path(path), 0
    if format and format not in FORMATS:
        raise UserError(f"the format `{format}` is none of {', '.join(FORMATS)}")
    is_folder = path != STANDARD_STREAM and path.is_dir()
    for file in _files(path, format) if is_folder else [path]:
        name, text = input_name(file), read_input(file)
        chosen = FORMATS[format] if format else recognise(file, text)
        if chosen is None:
            if is_folder or not text.strip():
                continue
            raise UserError(f"{name} does not look like a file of graphs; give --from {'|'.join(FORMATS)}")
        for entry in scan_entries(
            text, name, chosen, framework, default_framework=default_framework, keep_wiki=keep_wiki
        ):
            count += 1
            if not entry.has_id:  # a folder's graphs are numbered through
                entry.id = str(count)
                if entry.graph:
                    entry.graph.id = entry.id
            yield entry


def scan_entries(
    text: str,
    name: str,
    format: Format | str,
    framework: str | None = None,
    *,
    default_framework: str | None = None,
    keep_wiki: bool = False,
) -> Iterator[Entry]:
    """Like `read_entries`, for a text that has been read already. Messages call it `name`."""
    format = FORMATS[format] if isinstance(format, str) else format
    if framework and not format.holds(framework):
        raise UserError(
            f"the {format.name} format holds {' or '.join(format.frameworks or ())}, not {framework}"
        )
    default = default_framework if default_framework and format.holds(default_framework) else ""
    try:
        for entry in format.scan(text, Options(framework or "", default, keep_wiki)):
            entry.file, entry.format = name, format.name
            if entry.graph and format.frameworks and not entry.framework:
                choices = " or ".join(name.upper() for name in format.frameworks)
                raise UnknownFrameworkError(
                    f"its edge labels do not show whether it is {choices}; give --framework"
                )
            yield entry
    except UserError as error:
        raise type(error)(f"{name}: {error}") from None


def recognise(path: Path | str, text: str) -> Format | None:
    """The format of a file, given its text or the start of it. Plain text has none.

    The content decides where it is clear, and otherwise the suffix. A format that we do not read is an error.
    """
    comments = _COMMENTS.match(text)
    start = comments.end() if comments else 0
    head, suffix = text[start : start + _HEAD], content_suffix(Path(path))
    name = (
        _first_fit(_SURE_STARTS, head)
        or (_first_fit(_LIKELY_STARTS, head) if suffix in (".json", ".jsonl") else None)
        or next((format.name for format in FORMATS.values() if suffix in format.suffixes), None)
        or next((name for mark, name in _TELLING_COMMENTS.items() if re.search(mark, text[:start])), None)
        or _first_fit(_LIKELY_STARTS, head)
    )
    if name and name not in FORMATS:
        raise UserError(
            f"{input_name(Path(path))} holds {name}. The formats that can be read are {', '.join(FORMATS)}."
        )
    return FORMATS[name] if name else None


def _first_fit(starts: dict[str, str], head: str) -> str | None:
    return next((name for pattern, name in starts.items() if re.match(pattern, head, re.MULTILINE)), None)


def _files(folder: Path, name: str | None) -> list[Path]:
    """A folder's files of one format. The AMR releases have theirs as `.txt`, and macOS adds `._` files."""
    files = sorted(each for each in folder.iterdir() if each.is_file() and not each.name.startswith("._"))
    names = [name] if name else ["ucca-xml", "conllu", *FORMATS]
    for suffixes in [*(FORMATS[each].suffixes for each in names), (".txt",)]:
        if found := [each for each in files if content_suffix(each) in suffixes]:
            return found
    return []
