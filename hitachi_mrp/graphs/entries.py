"""What the reader of any format gives for one graph of a file, and the limits on its size."""

from collections.abc import Callable
from dataclasses import dataclass, field

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.graph import Graph

# The largest passage of the UCCA corpora has 1,107 nodes, and the largest file 250,000 characters.
MAX_NODES = 10_000
MAX_CHARACTERS = 20_000_000


class NotationError(UserError):
    """A mistake at a known line of one graph's notation, counted from 1."""

    def __init__(self, cause: str, line: int) -> None:
        super().__init__(cause)
        self.line = line


@dataclass
class Entry:
    line: int
    graph: Graph | None = None  # None if it cannot be read
    problems: list[str] = field(default_factory=list)  # why not, or else faults that a Graph cannot show
    notes: list[str] = field(default_factory=list)  # what the reader left out or supplied
    file: str = ""

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}"


def read_entry(line: int, notation: str, decode: Callable[[str, Entry], Graph]) -> Entry:
    """Decode the graph that starts at `line`. A mistake is recorded, so that reading can go on."""
    entry = Entry(line)
    try:
        if len(notation) > MAX_CHARACTERS:
            raise UserError(f"a graph of {len(notation):,} characters; the limit is {MAX_CHARACTERS:,}")
        entry.graph = decode(notation, entry)
    except UserError as error:
        offset = error.line - 1 if isinstance(error, NotationError) else 0
        return Entry(line + offset, problems=[one_line(str(error))])
    return entry


def check_size(graph_id: str, nodes: int, limit: int = MAX_NODES) -> None:
    if nodes > limit:
        raise UserError(f"graph {graph_id} has {nodes:,} nodes; the limit is {limit:,}")


def one_line(message: str) -> str:
    """Escape the line breaks and control characters that ids and labels bring into a message."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in message)
