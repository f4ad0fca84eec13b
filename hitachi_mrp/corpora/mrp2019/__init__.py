"""The task's licensed release: where the files lie in the user's copy. `build` makes the corpus of them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from hitachi_mrp.graphs.graph import FRAMEWORKS

UDPIPE = "udpipe.mrp"


@dataclass(frozen=True)
class Release:
    root: Path

    @classmethod
    def find(cls, folder: Path) -> Self:
        """The organisers' archives unpack to `mrp/2019`. `folder` is that, `mrp`, or the one above."""
        return cls(next(filter(Path.is_dir, [folder / "mrp" / "2019", folder / "2019"]), folder))

    @property
    def input(self) -> Path:
        return self.root / "evaluation" / "input.mrp"

    def training(self, framework: str) -> list[Path]:
        return _files(self.root / "training" / framework, "*.mrp")

    def companion(self, folder: str) -> list[Path]:
        """The companion data in `companion` or `evaluation`: one MRP file, or else CoNLL-U files."""
        return _files(self.root / folder, UDPIPE) or _files(self.root / folder, "**/*.conllu")

    def possible_gold(self) -> list[Path]:
        """The files that may hold gold graphs, which only their contents can tell."""
        files = _files(self.root / "evaluation", "**/*.mrp")
        return [path for path in files if path.name not in (self.input.name, UDPIPE)]

    def files(self) -> list[Path]:
        """All the files that the build reads."""
        training = [path for name in FRAMEWORKS for path in self.training(name)]
        companions = [*self.companion("companion"), *self.companion("evaluation")]
        return [*training, *companions, self.input, *self.possible_gold()]

    def missing(self) -> list[str]:
        found = {
            **{f"training/{name}/*.mrp": self.training(name) for name in FRAMEWORKS},
            f"companion/{UDPIPE} (or .conllu files)": self.companion("companion"),
            "evaluation/input.mrp": _files(self.input.parent, self.input.name),
            f"evaluation/{UDPIPE} (or .conllu files)": self.companion("evaluation"),
        }
        return [name for name, files in found.items() if not files]


def _files(folder: Path, pattern: str) -> list[Path]:
    """The files that are neither empty nor hidden, as is the `._wsj.mrp` that macOS adds to an archive."""
    return sorted(
        path
        for path in folder.glob(pattern)
        if path.is_file()
        and path.stat().st_size
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )
