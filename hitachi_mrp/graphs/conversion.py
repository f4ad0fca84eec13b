"""From one format to another, with an account of all that changed on the way."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from hitachi_mrp.errors import UserError
from hitachi_mrp.files import keep_permissions, replacing
from hitachi_mrp.graphs.entries import Entry, one_line
from hitachi_mrp.graphs.formats import Format
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.graphs.losses import losses
from hitachi_mrp.graphs.streams import is_stream, write_output
from hitachi_mrp.graphs.tokens import with_text
from hitachi_mrp.graphs.validation import usable_graph


@dataclass
class Conversion:
    source: Format
    target: Format
    framework: str | None = None  # the only one to convert
    texts: Mapping[str, str] | None = None
    written: list[tuple[Graph, str]] = field(default_factory=list)
    notes: dict[str, list[str]] = field(default_factory=dict)  # the ids of the graphs that each concerns

    def add(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            graph = usable_graph(entry)
            try:
                notes = self._add(graph, list(entry.notes))
            except UserError as error:
                raise UserError(
                    one_line(f"{entry.place}: {graph.framework} graph {graph.id}: {error}")
                ) from None
            for note in dict.fromkeys(notes):
                self.notes.setdefault(note, []).append(graph.id)

    def save(self, path: Path) -> None:
        """A format with one graph a file gets a folder, unless `path` is a stream or has its suffix."""
        if self.target.one_graph:
            if not is_stream(path) and path.suffix.lower() not in self.target.suffixes:
                return self._save_folder(path)
            if (count := len(self.written)) != 1:
                raise UserError(
                    f"{self.target.name} holds one graph a file, not {count}; give --output FOLDER"
                )
        graphs = "".join(notation + self.target.gap for _, notation in self.written)
        return write_output(path, self.target.header + graphs)

    def _add(self, graph: Graph, notes: list[str]) -> list[str]:
        if self.framework not in (None, graph.framework):
            return [f"left out the {graph.framework} graphs"]
        if held := self.target.frameworks:
            first = self.written[0][0].framework if self.written else graph.framework
            if graph.framework not in held or graph.framework != first:
                only = " or only ".join(held)
                raise UserError(f"a file in {self.target.name} holds only {only}; choose with --framework")
        if self.texts is not None and graph.id in self.texts:
            graph = with_text(graph, self.texts[graph.id])
        elif self.texts is not None:
            notes.append("--text has no sentence with the id")
        elif self.source.has_tokens and not self.target.has_tokens:
            notes.append("without --text, the text is the tokens joined by spaces")
        elif graph.text is None and self.source is not self.target:
            notes.append("without --text, there is no text")
        notation = self.target.encode(graph)
        self.written.append((graph, notation))
        if self.target.frameworks:
            notes += [
                f"{self.target.name} does not keep {part}" for part in losses(graph, self._reread(notation))
            ]
        return notes

    def _reread(self, notation: str) -> Graph:
        copies = list(self.target.scan(notation))
        if len(copies) != 1 or copies[0].graph is None:
            causes = "".join(f" ({cause})" for copy in copies[:1] for cause in copy.problems)
            raise UserError(f"{self.target.name} cannot hold it{causes}")
        return copies[0].graph

    def _save_folder(self, folder: Path) -> None:
        files: dict[str, str] = {}
        for graph, notation in self.written:
            name = quote(graph.id, safe="") + self.target.suffixes[0]  # so no id can lead out of the folder
            if name in files:
                raise UserError(one_line(f"two graphs have the id {graph.id}, which names their file"))
            files[name] = notation
        try:
            others = (
                sorted({each.name for each in folder.iterdir()} - files.keys()) if folder.exists() else []
            )
            if others:
                raise UserError(f"replacing {folder} would delete {others[0]}; give a new or empty folder")
            with replacing(folder.resolve()) as draft:
                draft.mkdir()
                for name, notation in files.items():
                    with (draft / name).open("xb") as file:
                        file.write(notation.encode())
                    keep_permissions(folder / name, draft / name)
        except OSError as error:
            raise UserError(f"cannot write {folder}: {error.strerror}") from None
