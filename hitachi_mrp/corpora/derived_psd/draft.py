"""The PSD graph under way: dependencies as if each coordination were its first member, and the members."""

from dataclasses import dataclass, field

from hitachi_mrp.corpora.derived_psd.words import Word

_ALWAYS_ARGUMENTS = ("ACT", "PAT", "ADDR", "ORIG", "EFF", "CPHR", "DPHR")


@dataclass(eq=False)
class Coordination:
    """An apposition too."""

    coordinator: Word
    functor: str
    members: list[Word]


@dataclass
class Draft:
    words: list[Word]
    tops: list[Word] = field(default_factory=list)
    edges: dict[tuple[Word, Word], str] = field(default_factory=dict)
    coordinations: list[Coordination] = field(default_factory=list)

    def add(self, parent: Word, functor: str, child: Word) -> None:
        """The first rule to join two words wins, whatever the direction."""
        if parent is not child and (child, parent) not in self.edges:
            label = f"{functor}-arg" if functor in _ALWAYS_ARGUMENTS else functor
            self.edges.setdefault((parent, child), label)
            parent.is_used = child.is_used = True

    def child(self, parent: Word, label: str) -> Word | None:
        return next(
            (pair[1] for pair, each in self.edges.items() if pair[0] is parent and each == label), None
        )

    def form_after(self, word: Word) -> str:
        return self.words[word.index + 1].form if word.index + 1 < len(self.words) else ""

    def form_before(self, word: Word) -> str:
        return self.words[word.index - 1].form if word.index else ""

    def parents(self, child: Word) -> list[Word]:
        return [parent for parent, each in self.edges if each is child]
