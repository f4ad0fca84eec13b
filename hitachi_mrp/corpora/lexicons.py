"""The lexicons that constrain frames (section 4.4): the ERG's SEM-I for DM, and CzEngVallex for PSD."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import parse
from delphin import semi

from hitachi_mrp.corpora.corpus import Valency
from hitachi_mrp.corpora.downloads import fetch, source
from hitachi_mrp.errors import UserError

_ENGLISH = "ev-"  # starts the id of a frame. The Czech half has the same form, with other ids.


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
    """A surface predicate without its lemma and any numbered sense. An abstract one is its own type."""
    if not predicate.startswith("_"):
        return predicate
    return "_".join(part for part in predicate.split("_")[2:] if not part.isdigit())


def read_czengvallex(path: Path) -> Valency:
    """Each English verb's frames, with the arguments that they require, from `vallex_en.xml`."""
    try:
        root = parse(path).getroot()
    except ParseError as error:
        raise UserError(f"{path}, line {error.position[0]}: not XML: {ErrorString(error.code)}") from None
    except DefusedXmlException:
        raise UserError(f"{path} declares XML entities, which are not read") from None
    except (LookupError, ValueError) as error:  # about the encoding that it declares
        raise UserError(f"cannot read {path}: {error}. Save it as UTF-8.") from None
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from None
    valency: Valency = {}
    for word in root.iterfind("{*}body/{*}word[@lemma]"):
        for frame in word.iterfind("{*}valency_frames/{*}frame[@id]"):
            valency.setdefault(word.attrib["lemma"].lower(), {})[frame.attrib["id"]] = _required(frame)
    if not any(name.startswith(_ENGLISH) for frames in valency.values() for name in frames):
        raise UserError(f"{path} has no English valency frames. Give CzEngVallex's vallex_en.xml.")
    return valency


def _required(frame: Element) -> list[str]:
    """The frame's obligatory functors. Alternatives lie one level deeper, and no one of them is required."""
    elements = frame.iterfind("{*}frame_elements/*[@functor]")
    return sorted({each.attrib["functor"] for each in elements if each.get("type") != "non-oblig"})
