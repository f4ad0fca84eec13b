"""The conversion rules of section 5, as `resources/eds_rules.yaml` states them."""

from functools import cache, lru_cache

from pydantic import BaseModel, ConfigDict

from hitachi_mrp.files import read_resource

OWN_PREDICATE = "WORD"


class _Rule(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Relation(_Rule):
    """The EDS node that a DM edge stands for."""

    predicate: str
    source: str = "ARG2"  # the node's role that leads to the source of the DM edge
    target: str = "ARG1"
    heads_phrase: bool = False  # whether DM moved this node's incoming edges to that source

    @property
    def coordinates(self) -> bool:
        return self.source == "L-INDEX"


class Entry(_Rule):
    """The EDS nodes that one DM node stands for. An empty condition always holds."""

    words: list[str] = []
    tags: list[str] = []
    frames: list[str] = []
    edges: list[str] = []
    nodes: dict[str, dict[str, str]]  # each label, with its roles and their targets
    type: str | None = None  # the frame type of the word's own predicate, if not that of the DM node
    relation: str | None = None


class Rules(_Rule):
    relations: dict[str, Relation]
    coordinators: dict[str, str]
    stand_ins: list[str]
    entries: list[Entry]
    contracted_frames: dict[str, str]
    types_by_tag: dict[str, str]
    proper_types: list[str]
    time_types: list[str]
    stems: dict[str, str]
    endings: dict[str, list[str]]
    numbers: dict[str, int]

    def relation(self, dm_label: str) -> Relation | None:
        if dm_label.endswith("_c"):
            return _renamed(self.relations["conj"], dm_label)
        return self.relations.get(dm_label)

    def relation_named(self, predicate: str) -> Relation | None:
        """The rule that generates nodes with this EDS label."""
        if predicate.endswith("_c"):
            return self.relation(predicate)
        return next((rule for rule in self.relations.values() if rule.predicate == predicate), None)


@lru_cache
def _renamed(rule: Relation, predicate: str) -> Relation:
    return rule.model_copy(update={"predicate": predicate})


@cache
def rules() -> Rules:
    return Rules.model_validate(read_resource("eds_rules.yaml"))
