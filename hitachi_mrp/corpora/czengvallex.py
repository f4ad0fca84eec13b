"""The English half of CzEngVallex (section 4.4): each verb's frames, with the arguments that they require."""

from pathlib import Path
from xml.etree.ElementTree import Element, ParseError
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import parse

from hitachi_mrp.corpora.corpus import Valency
from hitachi_mrp.errors import UserError

_ENGLISH = "ev-"  # starts the id of a frame. The Czech half has the same form, with other ids.


def read_czengvallex(path: Path) -> Valency:
    """From `vallex_en.xml`."""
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
    """Alternatives lie one level deeper, and no one of them is required."""
    elements = frame.iterfind("{*}frame_elements/*[@functor]")
    return sorted({each.attrib["functor"] for each in elements if each.get("type") != "non-oblig"})
