"""Numbers as AMR writes them, so that a constant can be copied from its tokens (section 7.1)."""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache

from hitachi_mrp.files import read_resource

WORDS = read_resource("amr_words.yaml")
LONGEST_PHRASE = 8  # tokens in a number or a date

_DIGITS = re.compile(r"-?(\d{1,3}(,\d{3}){1,7}|\d{1,24})(\.\d+)?|\.\d+", re.ASCII)
_HYPHEN = re.compile(r"(?<=[a-z])-")
_DIGIT_ORDINAL = re.compile(r"(\d{1,9})(st|nd|rd|th)", re.ASCII)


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


def _parts(word: str) -> list[str]:
    return _HYPHEN.split(word.lower())


def _continues(previous: str, word: str) -> bool:
    """Whether a number word belongs to the number before it: "twenty one" does, "two three" does not."""
    after_scale = previous == "and" or previous in WORDS["scales"]
    return after_scale or (_is_tens(previous) and 0 < WORDS["cardinals"][word] < 10)


def _is_tens(word: str) -> bool:
    return WORDS["cardinals"].get(word, 0) >= 20
