"""An EDS graph under construction (section 5)."""

from dataclasses import dataclass, field

from hitachi_mrp.frameworks.eds.rules import Relation
from hitachi_mrp.frameworks.eds.words import Word

Site = tuple[str | int, ...]
"""Names a node by its place in the DM graph: its kind, then the positions of the words that it is on.

Gold nodes get such names too, so a generated node corresponds to the gold node with the same site.
"""

TOP: Site = ("top",)
REVERSED = "<"  # before a role: the edge points at the generated node, not away from it


def relation_site(relation: Relation, source: int, target: int) -> Site:
    return "coordination" if relation.coordinates else relation.predicate, source, target


@dataclass(eq=False)
class Part:
    """A node. A surface node has an anchor; an abstract one waits for the anchor network."""

    site: Site
    label: str
    word: Word  # the word that gave rise to it
    anchor: range | None = None  # tokens
    constant: str | None = None
    is_instance: bool = False  # whether it is a thing, and so needs a quantifier, rather than an event
    arguments: dict[str, "Part"] = field(default_factory=dict, repr=False)

    @property
    def takes_dm_edges(self) -> bool:
        """Whether this is the first node of its word, and so the counterpart of the DM node."""
        return self.site == ("word", self.word.position, 0)

    def tokens_below(self) -> tuple[int, ...]:
        """The paper's T_i: the tokens of the surface nodes below this one, or else those of its word."""
        below, waiting = {self}, [self]
        while waiting:
            for part in waiting.pop().arguments.values():
                if part not in below:
                    below.add(part)
                    waiting.append(part)
        tokens = {index for part in below if part.anchor for index in part.word.tokens}
        return tuple(sorted(tokens or self.word.tokens))
