"""`dm.cfg`, the English Resource Grammar's recipe for reducing EDS to DM (Ivanova et al., 2012)."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_text

# How many fields a line of each section may have. `[contracted]` is not read: it names lexical entries, which
# a graph does not show.
_FIELD_COUNTS = {
    "transparent": (2,),
    "relational": (3, 4),
    "redundant": (3,),
    "lexical": (1,),
    "roles": (2,),
    "predicates": (2,),
}
# The released graphs shorten two more labels than the file does, and lack one that it names.
_SHORT_LABELS = {"of_p": "of", "unspec_manner": "manner"}
_UNRELEASED_LABEL = "instrument"

_Line = tuple[re.Pattern[str], list[str]]


@dataclass(frozen=True)
class Relation:
    """An edge between two of a predicate's arguments. ARG0 is the predicate itself."""

    head: str
    dependent: str
    label: str


@dataclass(frozen=True)
class Treatment:
    """All that the file says of one predicate."""

    is_lexical: bool  # it may be a token
    stands_for: tuple[str, ...]  # the roles of the arguments that it is merged with
    relations: tuple[Relation, ...]
    redundant: tuple[tuple[str, str], ...]  # given the first role, the second is dropped


@dataclass
class DmConfig:
    sections: dict[str, list[_Line]]
    _treatments: dict[str, Treatment] = field(default_factory=dict, repr=False, compare=False)
    _role_labels: dict[str, str] = field(default_factory=dict, repr=False, compare=False)

    def treatment(self, predicate: str) -> Treatment:
        if predicate not in self._treatments:
            label = self._renamed("predicates", predicate)
            self._treatments[predicate] = Treatment(
                is_lexical=bool(self._about("lexical", predicate)),
                stands_for=tuple(role for (role,) in self._about("transparent", predicate)),
                relations=tuple(
                    Relation(head, dependent, own_label[0] if own_label else _SHORT_LABELS.get(label, label))
                    for head, dependent, *own_label in self._about("relational", predicate)
                    if own_label != [_UNRELEASED_LABEL]
                ),
                redundant=tuple((kept, dropped) for kept, dropped in self._about("redundant", predicate)),
            )
        return self._treatments[predicate]

    def rules(self) -> dict[str, list[tuple[str, list[str]]]]:
        """The rules as plain data."""
        return {
            section: [(pattern.pattern, fields) for pattern, fields in lines]
            for section, lines in self.sections.items()
        }

    def role_label(self, role: str) -> str:
        if role not in self._role_labels:
            self._role_labels[role] = self._renamed("roles", role)
        return self._role_labels[role]

    def _renamed(self, section: str, name: str) -> str:
        return next((new_name for (new_name,) in self._about(section, name)), name)

    def _about(self, section: str, name: str) -> list[list[str]]:
        return [fields for pattern, fields in self.sections.get(section, []) if pattern.search(name)]


def read_dm_config(path: Path) -> DmConfig:
    sections: dict[str, list[_Line]] = defaultdict(list)
    for number, section, (name, *fields) in _lines(read_text(path)):
        if section == "contracted":
            continue
        if len(fields) + 1 not in _FIELD_COUNTS.get(section, ()):
            raise UserError(f"{path}, line {number}: not a rule of any section of dm.cfg")
        is_expression = len(name) > 2 and name[0] == name[-1] == "/"
        try:
            pattern = re.compile(name[1:-1] if is_expression else f"^{re.escape(name)}$")
        except re.error as error:
            raise UserError(f"{path}, line {number}: bad regular expression: {error}") from None
        sections[section].append((pattern, fields))
    if "lexical" not in sections:
        raise UserError(f"{path} is not dm.cfg: it has no [lexical] rules")
    return DmConfig(dict(sections))


def _lines(text: str) -> Iterable[tuple[int, str, list[str]]]:
    """Each rule's line number, section and fields."""
    section = ""
    for number, line in enumerate(text.split("\n"), start=1):
        fields = line.partition(";")[0].split()
        if len(fields) == 1 and fields[0].startswith("["):
            section = fields[0].strip("[]")
        elif fields:
            yield number, section, fields
