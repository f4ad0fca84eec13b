"""The frames that the English Resource Grammar's SEM-I allows each predicate (section 4.4)."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from delphin import semi

from hitachi_mrp.corpora.downloads import fetch, source


def load_semi() -> dict[str, list[str]]:
    """The SEM-I of release 1214, which the paper used."""
    for included in ("hierarchy", "abstract", "surface"):  # the main file looks for these beside itself
        fetch(source(f"semi-{included}"))
    return read_semi(fetch(source("semi-erg")))


def read_semi(path: Path) -> dict[str, list[str]]:
    """Each predicate's frames: `_mend_v_1 : ARG0 e, ARG1 i, [ ARG2 p ]` gives `v:e-i-p` and `v:e-i`."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", semi.SemIWarning)  # about variable properties, which frames lack
        predicates = semi.load(path).to_dict()["predicates"]
    frames = {}
    for predicate, entry in sorted(predicates.items()):
        found = [each for synopsis in entry.get("synopses", []) for each in _signatures(synopsis["roles"])]
        if found:
            frames[predicate] = [f"{_frame_type(predicate)}:{each}" for each in dict.fromkeys(found)]
    return frames


def _signatures(roles: list[dict[str, Any]]) -> Iterator[str]:
    """The roles' variable types in full, and then without each optional role at the end."""
    for count in range(len(roles), 0, -1):
        yield "-".join(role["value"] for role in roles[:count])
        if not roles[count - 1].get("optional"):
            return


def _frame_type(predicate: str) -> str:
    """A surface predicate less its lemma and any numbered sense. An abstract one is its own type."""
    if not predicate.startswith("_"):
        return predicate
    return "_".join(part for part in predicate.split("_")[2:] if not part.isdigit())
