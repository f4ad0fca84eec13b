"""Conversion between formats. Each graph is read back after writing, to report what the format lost."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from pydantic import BaseModel, ConfigDict, ValidationError

from hitachi_mrp.errors import UserError, first_problem
from hitachi_mrp.files import keep_permissions, replacing_folder
from hitachi_mrp.graphs.bilexical import descent
from hitachi_mrp.graphs.entries import Entry, Options, one_line
from hitachi_mrp.graphs.formats import FORMATS, Format
from hitachi_mrp.graphs.graph import Edge, Graph, Value, normal_role
from hitachi_mrp.graphs.streams import (
    content_suffix,
    is_stream,
    output_writer,
    read_input,
    require_writable_output,
    write_output,
)
from hitachi_mrp.graphs.tokens import plain_letters, with_text
from hitachi_mrp.graphs.validation import fault


@dataclass
class Conversion:
    target: Format
    framework: str | None = None  # the only one to convert
    texts: Mapping[str, str] | None = None
    written: list[tuple[Graph, str]] = field(default_factory=list)
    notes: dict[str, list[str]] = field(default_factory=dict)  # the ids of the graphs that each concerns
    faults: list[str] = field(default_factory=list)  # one for each graph that cannot be read or written
    _kept: str | None = None  # the framework of the output, in a format that holds only one

    def add(self, entries: Iterable[Entry]) -> None:
        entries, texts = list(entries), self.texts or {}
        numbered = _texts_by_number([each for each in entries if not each.has_id], texts) if texts else {}
        for entry in entries:
            text = (texts if entry.has_id else numbered).get(entry.id)
            if self.framework and entry.framework not in ("", self.framework):
                self._note(entry, [f"left out the {entry.framework} graphs"])
            elif message := fault(entry):
                self.faults.append(message)
            elif graph := entry.graph:
                place = f"{entry.place}: {graph.framework} graph {graph.id}"
                self._check_framework(graph.framework, place)
                try:
                    self._note(entry, [*entry.notes, *self._add(graph, entry, text)])
                except UserError as error:
                    self.faults.append(one_line(f"{place}: {error}"))

    def save(self, path: Path) -> None:
        with graph_writer(self.target, path) as write:
            for graph, notation in self.written:
                write(graph.id, notation)

    def _note(self, entry: Entry, notes: list[str]) -> None:
        for note in dict.fromkeys(notes):
            self.notes.setdefault(note, []).append(entry.id)

    def _check_framework(self, framework: str, place: str) -> None:
        """A mixed input ends the conversion, as only the user knows which of its graphs are wanted."""
        if held := self.target.frameworks:
            self._kept = self._kept or framework
            if not self.target.holds(framework) or framework != self._kept:
                cause = f"a file in {self.target.name} holds only {' or only '.join(held)}"
                raise UserError(one_line(f"{place}: {cause}; choose with --framework"))

    def _add(self, graph: Graph, entry: Entry, text: str | None) -> list[str]:
        """Encode the graph, and return the notes on it."""
        notes = [] if entry.has_id else ["a graph without an id gets its number in the input"]
        if text is not None:
            graph = with_text(graph, text)
        elif self.texts is not None:
            notes.append(
                f"--text has no sentence {'with the id' if entry.has_id else 'for a graph without an id'}"
            )
        elif entry.is_joined and not self.target.has_tokens:
            notes.append("without --text, the text is the tokens joined by spaces")
        elif graph.text is None and entry.format != self.target.name:
            notes.append("without --text, there is no text")
        notation, lost = converted(graph, self.target)
        self.written.append((graph, notation))
        return notes + lost


def converted(graph: Graph, target: Format) -> tuple[str, list[str]]:
    """The graph's notation, and a note on each part of it that the format loses."""
    notation = target.encode(graph)
    if not target.frameworks:
        return notation, []
    copies = list(target.scan(notation, Options(graph.framework, keep_wiki=True)))
    if len(copies) != 1 or copies[0].graph is None:
        causes = "".join(f" ({cause})" for copy in copies[:1] for cause in copy.problems)
        raise UserError(f"{target.name} cannot hold it{causes}")
    return notation, [f"{target.name} does not keep {part}" for part in losses(graph, copies[0].graph)]


@contextmanager
def graph_writer(target: Format, path: Path) -> Iterator[Callable[[str, str], object]]:
    """Yield a function that takes a graph's id and notation. A file appears only when it is whole.

    A format with one graph a file gets a folder, unless `path` is a stream or has its suffix.
    """
    if not (target.is_array or target.one_graph):
        with output_writer(path) as write:
            headers = iter([target.header])
            yield lambda _, notation: write(next(headers, "") + notation + target.gap)
        return
    require_writable_output(path)
    is_folder = target.one_graph and not is_stream(path) and content_suffix(path) not in target.suffixes
    if is_folder:  # before the work, as far as it can be known then
        _refuse_to_delete(path, lambda name: not name.endswith(target.suffixes[0]))
    graphs: list[tuple[str, str]] = []

    def add(graph_id: str, notation: str) -> None:
        if graphs and target.one_graph and not is_folder:
            raise UserError(f"{target.name} holds one graph a file, and there are more; give --output FOLDER")
        graphs.append((graph_id, notation))

    yield add
    if is_folder:
        _write_folder(path, graphs, target.suffixes[0])
    else:
        write_output(path, target.dumps(notation for _, notation in graphs))


def _refuse_to_delete(folder: Path, is_other: Callable[[str], bool]) -> None:
    try:
        names = sorted(each.name for each in folder.iterdir()) if folder.exists() else []
    except OSError as error:
        raise UserError(f"cannot write {folder}: {error.strerror}") from None
    for name in filter(is_other, names):
        raise UserError(f"replacing {folder} would delete {name}; give a new or empty folder")


def _write_folder(folder: Path, graphs: Iterable[tuple[str, str]], suffix: str) -> None:
    files: dict[str, str] = {}
    for graph_id, notation in graphs:
        name = quote(graph_id, safe="") + suffix  # so no id can lead out of the folder
        if name in files:
            raise UserError(one_line(f"two graphs have the id {graph_id}, which names their file"))
        files[name] = notation
    try:
        _refuse_to_delete(folder, lambda name: name not in files)
        with replacing_folder(folder.resolve()) as draft:
            for name, notation in files.items():
                with (draft / name).open("xb") as file:
                    file.write(notation.encode())
                keep_permissions(folder / name, draft / name)
    except OSError as error:
        raise UserError(f"cannot write {folder}: {error.strerror}") from None


def _texts_by_number(entries: list[Entry], texts: Mapping[str, str]) -> dict[str, str]:
    """The sentences of graphs that have no id: by their own words, or else by their place in the input.

    A graph's number counts as an id only if the sentences are numbered from 1 too.
    """
    numbers = [entry.id for entry in entries]
    found: dict[str, str] = {}
    if "0" not in texts and ("1" in texts or texts.keys() <= set(numbers)):
        found = dict(texts)
    elif len(texts) == len(numbers):
        found = dict(zip(numbers, texts.values(), strict=True))
    if worded := {entry.id: plain_letters(entry.text) for entry in entries if entry.text}:
        by_letters = {plain_letters(text): text for text in texts.values()}
        for number, letters in worded.items():
            if letters in by_letters and plain_letters(found.get(number, "")) != letters:
                found[number] = by_letters[letters]
    return found


def losses(original: Graph, copy: Graph) -> list[str]:
    """The parts that differ. Node ids, order and the direction in which an edge is written do not count."""
    found = ["the id"] if copy.id != original.id else []
    if original.text and copy.text != original.text:
        is_respaced = "".join((copy.text or "").split()) == "".join(original.text.split())
        found.append("the spacing of the text" if is_respaced else "the text")
        with suppress(UserError):  # the anchors are then compared as they are
            copy = with_text(copy, original.text)
    if len(copy.nodes) != len(original.nodes):
        return [*found, "some nodes"]
    ours, theirs = _parts(original), _parts(copy)
    changed = [name for name in ours if ours[name] != theirs[name]]
    if not changed and original.framework == "ucca" and _nesting(original) != _nesting(copy):
        found.append("the nesting of some units")
    return found + [f"some {name}" for name in changed]


def _parts(graph: Graph) -> dict[str, Counter[Hashable]]:
    """The parts are counted one by one, so that a changed label does not count as changed edges too."""
    return {
        "labels": Counter(node.label for node in graph.nodes),
        "properties": Counter(_pairs(node.properties) for node in graph.nodes if node.properties),
        "anchors": Counter(tuple(sorted(node.anchors)) for node in graph.nodes if node.anchors),
        "tops": Counter({None: len(graph.tops)}),
        "edges": Counter(_role(edge) for edge in graph.edges),
        "edge attributes": Counter(pair for edge in graph.edges for pair in _attributes(edge)),
    }


def _nesting(graph: Graph) -> Counter[Hashable]:
    """The edges between yields. A sum of hashes stands for a yield, so a deep graph takes linear time."""
    yields = {node.id: sum(hash(str(anchor)) for anchor in node.anchors) for node in graph.nodes}
    for unit, parent, _ in reversed(descent(graph)):
        if parent is not None:
            yields[parent] += yields[unit]
    return Counter((yields[edge.source], yields[edge.target], edge.label) for edge in graph.edges)


def _role(edge: Edge) -> str | None:
    return edge.normal or normal_role(edge.label or "") or edge.label


def _attributes(edge: Edge) -> list[tuple[str, str]]:
    pairs = [(name, value.lower()) for name, value in _pairs(edge.attributes)]
    return [pair for pair in pairs if pair != ("remote", "false")]


def _pairs(pairs: list[tuple[str, Value]]) -> tuple[tuple[str, str], ...]:
    return tuple(sorted((name, str(value)) for name, value in pairs))


class _Input(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str
    input: str


def read_texts(path: Path) -> dict[str, str]:
    """Lines of an id, a tab and the text; or, by its suffix, an MRP file such as the task's `input.mrp`."""
    parse = _mrp_line if content_suffix(path) in FORMATS["mrp"].suffixes else _plain_line
    texts: dict[str, str] = {}
    for number, line in enumerate(read_input(path).split("\n"), start=1):
        try:
            if line.strip():
                sentence_id, text = parse(line)
                if texts.setdefault(sentence_id, text) != text:
                    raise UserError(f"a second, different text for {sentence_id}")
        except UserError as error:
            raise UserError(one_line(f"{path}, line {number}: {error}")) from None
    if not texts:
        raise UserError(f"{path} has no sentences")
    return texts


def _plain_line(line: str) -> tuple[str, str]:
    sentence_id, tab, text = line.partition("\t")
    if not tab:
        raise UserError("expected an id, a tab and the text")
    return sentence_id.strip(), text.rstrip()


def _mrp_line(line: str) -> tuple[str, str]:
    try:
        record = _Input.model_validate_json(line)
    except ValidationError as error:
        raise UserError(first_problem(error).replace("at line 1 column", "at column")) from None
    return record.id, record.input
