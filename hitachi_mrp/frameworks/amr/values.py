"""Reads names, dates and numbers off tokens, as AMR writes them (sections 7.1 and 7.3).

This restores an anonymised entity's attributes, and lets a constant be copied from its tokens.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache

from hitachi_mrp.files import read_resource

WORDS = read_resource("amr_words.yaml")
LONGEST_PHRASE = 8  # tokens in a number or a date
DATE, ORDINAL, PERCENTAGE = "date-entity", "ordinal-entity", "percentage-entity"


_SHORTEST_MONTH = 3  # letters, as in "Nov"
_DATE_FILLERS = (",", ".", "of")
_ISO_DATE = re.compile(r"([12]\d{3})-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])", re.ASCII)
_PERCENT_SIGNS = (["%"], ["percent"], ["per", "cent"])
_DIGITS = re.compile(r"-?(\d{1,3}(,\d{3}){1,7}|\d{1,24})(\.\d+)?|\.\d+", re.ASCII)
_HYPHEN = re.compile(r"(?<=[a-z])-")
_DIGIT_ORDINAL = re.compile(r"(\d{1,9})(st|nd|rd|th)", re.ASCII)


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


def read_number(words: Sequence[str]) -> str | None:
    """The number that all of `words` spell together, such as 2500000 for "2.5 million"."""
    parts = [part for word in words for part in _parts(word)]
    if not parts or "and" in (parts[0], parts[-1]):
        return None
    terms: list[Decimal] = []  # in falling order of size; the number is their sum
    for previous, part in zip(["", *parts], parts, strict=False):
        if not terms and _DIGITS.fullmatch(part):
            terms.append(Decimal(part.replace(",", "")))
        elif scale := WORDS["scales"].get(part):
            scaled = sum(term for term in terms if term < scale) if terms else 1
            if not scaled:
                return None
            terms = [*(term for term in terms if term >= scale), (Decimal(scale) * scaled).normalize()]
        elif part in WORDS["cardinals"] and (not terms or _continues(previous, part)):
            terms.append(Decimal(WORDS["cardinals"][part]))
        elif part != "and" or previous not in WORDS["scales"]:
            return None
    return f"{sum(terms[1:], terms[0]):f}"


def read_ordinal(word: str) -> int | None:
    """3 for "third" or "3rd", 21 for "twenty-first", and -1 for "last"."""
    if digits := _DIGIT_ORDINAL.fullmatch(word.lower()):
        return int(digits[1])
    tens, _, unit = word.lower().rpartition("-")
    value = WORDS["ordinals"].get(unit)
    if not tens or value is None:
        return value
    return WORDS["cardinals"][tens] + value if _is_tens(tens) and 0 < value < 10 else None


def readable_spans(
    words: Sequence[str],
    read: Callable[[Sequence[str]], object],
    may_start: Callable[[str], bool] = lambda _: True,
) -> Iterator[tuple[int, int]]:
    """From left to right, the longest spans of `words` in which `read` finds something."""
    reached = 0
    for start, word in enumerate(words):
        if start >= reached and may_start(word):
            ends = range(min(start + LONGEST_PHRASE, len(words)), start, -1)
            if end := next((end for end in ends if read(words[start:end])), None):
                yield start, end
                reached = end


@lru_cache(maxsize=2**16)
def starts_number(word: str) -> bool:
    """Whether `read_number` can read words that start with this one."""
    return read_number(_parts(word)[:1]) is not None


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


def _parts(word: str) -> list[str]:
    return _HYPHEN.split(word.lower())


def _continues(previous: str, word: str) -> bool:
    """Whether a number word belongs to the number before it: "twenty one" does, "two three" does not."""
    after_scale = previous == "and" or previous in WORDS["scales"]
    return after_scale or (_is_tens(previous) and 0 < WORDS["cardinals"][word] < 10)


def _is_tens(word: str) -> bool:
    return WORDS["cardinals"].get(word, 0) >= 20
