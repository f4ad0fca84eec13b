"""Reads the attributes of an entity off its tokens: the inverse of anonymisation (sections 7.1, 7.3)."""

import re
from collections.abc import Sequence

from hitachi_mrp.frameworks.amr.numerals import WORDS, read_number, read_ordinal

DATE, ORDINAL, PERCENTAGE = "date-entity", "ordinal-entity", "percentage-entity"

_SHORTEST_MONTH = 3  # letters, as in "Nov"
_DATE_FILLERS = (",", ".", "of")
_ISO_DATE = re.compile(r"([12]\d{3})-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])", re.ASCII)
_PERCENT_SIGNS = (["%"], ["percent"], ["per", "cent"])


def has_value(concept: str) -> bool:
    """Whether entities of this concept carry their attributes themselves, and not in a `name` node."""
    return concept.endswith("-entity")


def read_name(words: Sequence[str]) -> list[str]:
    """The `op` values of a `name` node."""
    *leading, last = words
    parts = [*leading, re.sub(r"^([A-Z].*)-[a-z]+ed$", r"\1", last)]  # "Oslo-based" names Oslo
    place = WORDS["places"].get(" ".join(parts))
    return place.split() if place else parts


def read_value(concept: str, words: Sequence[str]) -> dict[str, str]:
    """The properties of an `*-entity` node. Empty unless all of `words` spell such an entity."""
    if concept == DATE:
        return _read_date([word.lower() for word in words])
    value: object
    if concept == PERCENTAGE:
        value = _read_percentage([word.lower() for word in words])
    elif concept == ORDINAL:
        value = read_ordinal(words[0]) if len(words) == 1 else None
    else:
        value = " ".join(words)
    return {} if value is None else {"value": str(value)}


def _read_percentage(words: list[str]) -> str | None:
    sign = next((sign for sign in _PERCENT_SIGNS if words[-len(sign) :] == sign), None)
    return read_number(words[: -len(sign)]) if sign else None


def _read_date(words: list[str]) -> dict[str, str]:
    if iso := _ISO_DATE.fullmatch(" ".join(words)):
        return {"year": iso[1], "month": iso[2].lstrip("0"), "day": iso[3].lstrip("0")}
    if words[0] in _DATE_FILLERS or words[-1] in _DATE_FILLERS:
        return {}
    date: dict[str, str] = {}
    for word in words:
        if word not in _DATE_FILLERS:
            field = _date_field(word)
            if field is None or field[0] in date:
                return {}
            date[field[0]] = str(field[1])
    return {} if "day" in date and "month" not in date else date  # a bare "12" is just a number


def _date_field(word: str) -> tuple[str, int] | None:
    prefix = word.removesuffix(".")
    for number, month in enumerate(WORDS["months"], start=1):
        if len(prefix) >= _SHORTEST_MONTH and month.startswith(prefix):
            return "month", number
    if re.fullmatch(r"[12][0-9]{3}", word):
        return "year", int(word)
    if decade := re.fullmatch(r"(?:(?:early|mid|late)-)?([12][0-9]{2}0)'?s", word):
        return "decade", int(decade[1])
    day = int(word) if re.fullmatch(r"[0-9]{1,2}", word) else read_ordinal(word)
    return ("day", day) if day is not None and 1 <= day <= 31 else None
