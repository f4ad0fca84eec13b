"""What the readers of all formats share: their options, the entry that each gives for a graph, and limits."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.graph import Graph

# The largest passage of the UCCA corpora has 1,107 nodes, and the largest file 250,000 characters.
MAX_NODES = 10_000
MAX_CHARACTERS = 20_000_000

BYTE_ORDER_MARK = "\ufeff"  # files that were joined with `cat` have one inside

# The forms of a `#` line that gives an id, the surest first.
_ID_LINES = [
    re.compile(pattern)
    for pattern in (
        r"#\s*(?:sent_id\s*=|::id\s)\s*(.+)",
        r"#(\S*\d\S*)",
        r"#(\S*\w\S*)",
        r"#\s+(\S*\d\S*)",
        r"#(\S.*)",
    )
]


class NotationError(UserError):
    """A mistake at a known line of one graph's notation, counted from 1."""

    def __init__(self, cause: str, line: int) -> None:
        super().__init__(cause)
        self.line = line


@dataclass(frozen=True)
class Options:
    framework: str = ""  # the one that the user named
    default_framework: str = ""  # for a file that shows none
    keep_wiki: bool = False


DEFAULTS = Options()


@dataclass
class Entry:
    """One graph of a file. A graph that cannot be read still has its place, and its id and text if known."""

    line: int
    id: str = ""
    has_id: bool = False  # if not, the id is the graph's number in the input
    framework: str = ""
    text: str | None = None
    is_joined: bool = False  # the file has only tokens, which were joined to make the text
    graph: Graph | None = None  # None if it cannot be read
    problems: list[str] = field(default_factory=list)  # why not, or else faults that a Graph cannot show
    notes: list[str] = field(default_factory=list)  # what the reader left out or mended
    file: str = ""
    format: str = ""

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}"

    def start(self, own_id: str | None, framework: str, text: str | None = None) -> Graph:
        """Record what is known before the nodes are read, and return the graph to add them to."""
        if own_id is not None:
            self.id, self.has_id = own_id, True
        self.framework, self.text = framework, text
        return Graph(self.id, framework, text)


def read_entry(number: int, line: int, notation: str, decode: Callable[[str, Entry], Graph]) -> Entry:
    """Decode the graph that starts at `line`. A mistake is recorded, so that reading can go on."""
    entry = Entry(line, str(number))
    try:
        if len(notation) > MAX_CHARACTERS:
            raise UserError(f"a graph of {len(notation):,} characters; the limit is {MAX_CHARACTERS:,}")
        entry.graph = decode(notation, entry)
        entry.text, entry.notes = entry.graph.text, list(dict.fromkeys(entry.notes))
    except UserError as error:
        entry.line += error.line - 1 if isinstance(error, NotationError) else 0
        entry.problems, entry.notes = [one_line(str(error))], []
    return entry


def id_lines(comments: Sequence[str]) -> dict[int, str]:
    """The ids among the `#` lines before a graph, by index. SDP and EDS write ids and comments alike.

    The last id is that of the graph, and any before it is that of a graph with no nodes.
    """
    for pattern in _ID_LINES:
        if ids := {at: match[1] for at, line in enumerate(comments) if (match := pattern.fullmatch(line))}:
            return ids if pattern is not _ID_LINES[-1] else dict([ids.popitem()])
    return {}


def check_size(graph_id: str, nodes: int, limit: int = MAX_NODES) -> None:
    if nodes > limit:
        raise UserError(f"graph {graph_id} has {nodes:,} nodes; the limit is {limit:,}")


def one_line(message: str) -> str:
    """Escape the line breaks and control characters that ids and labels bring into a message."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in message)
