"""Finds in the original text the tokens of another tool, which may have respelled their punctuation.

Letters and digits must be the text's own. The punctuation between them is matched as closely as it can be.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import chain, groupby, pairwise
from unicodedata import category, normalize

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.graph import Span

BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_BRACKET = re.compile("|".join(BRACKETS))
_PLAIN = dict.fromkeys("‘’‚`´", "'") | dict.fromkeys('"“”„«»', "''") | dict.fromkeys("‐‑‒–—―−", "-")

Character = tuple[str, int]
"""A character in plain spelling, with its place in the text or the number of its token."""


def anchor(text: str, forms: Sequence[str], given: Sequence[Span | None] = ()) -> list[Span]:
    """Where each form lies. The `given` spans stand if they fit the text."""
    spans = [span for span in given if span and 0 <= span[0] < span[1] <= len(text)]
    agreeing = 0
    if len(spans) == len(forms) and spans == sorted(spans):
        agreeing = sum(_letters(text[a:b]) == _letters(f) for f, (a, b) in zip(forms, spans, strict=True))
        if agreeing == len(forms) and _letters(text) == "".join(map(_letters, forms)):
            return spans
    try:
        return _search(text, forms)
    except UserError:
        # The tool may have respelled a word, and said where it is.
        if agreeing > len(forms) / 2 and _letters(text) == "".join(_letters(text[a:b]) for a, b in spans):
            return spans
        raise


def _search(text: str, forms: Sequence[str]) -> list[Span]:
    ours = list(_characters(enumerate(text)))
    unescaped = (form if form in text else _unescaped(form) for form in forms)
    theirs = list(_characters(enumerate(unescaped)))
    text_letters, token_letters = _letter_indices(ours), _letter_indices(theirs)
    for step in range(max(len(text_letters), len(token_letters))):
        own = ours[text_letters[step]] if step < len(text_letters) else None
        other = theirs[token_letters[step]] if step < len(token_letters) else None
        if not own or not other or own[0] != other[0]:
            found = repr(text[own[1] :][:20]) if own else "nothing"
            form = repr(forms[other[1]][:20]) if other else "nothing"
            raise UserError(f"the tokens have {form} where the text has {found}")
    if forms and not ours:
        raise UserError("there are tokens, but the text is blank")

    places = defaultdict(list)
    matched = [(-1, -1), *zip(text_letters, token_letters, strict=True), (len(ours), len(theirs))]
    for here, there in matched[1:-1]:
        places[theirs[there][1]].append(ours[here][1])
    for (a, b), (next_a, next_b) in pairwise(matched):
        for token, place in _match_punctuation(ours[a + 1 : next_a], theirs[b + 1 : next_b]):
            places[token].append(place)
    spans: list[Span] = []
    for token in range(len(forms)):
        # One that the tool added, such as a second period after "Inc.", shares the character before it.
        own_places = places[token] or [spans[-1][1] - 1 if spans else ours[0][1]]
        spans.append((min(own_places), max(own_places) + 1))
    return spans


def _match_punctuation(ours: Sequence[Character], theirs: Sequence[Character]) -> Iterator[tuple[int, int]]:
    """Pairs of a token and a place. A run of one mark counts once, so that `--` matches a dash."""
    if not ours or not theirs:
        return
    if [mark for mark, _ in ours] == [mark for mark, _ in theirs]:
        yield from _stretched(ours, theirs)
        return
    our_runs, their_runs = _runs(ours), _runs(theirs)
    matcher = SequenceMatcher(None, [run[0][0] for run in our_runs], [run[0][0] for run in their_runs])
    for kind, start, end, first, last in matcher.get_opcodes():
        here, there = our_runs[start:end], their_runs[first:last]
        if kind != "equal":
            here, there = [list(chain(*here))], [list(chain(*there))]
        for our_run, their_run in zip(here, there, strict=True):
            yield from _stretched(our_run, their_run)


def _runs(characters: Sequence[Character]) -> list[list[Character]]:
    return [list(run) for _, run in groupby(characters, key=lambda character: character[0])]


def _stretched(ours: Sequence[Character], theirs: Sequence[Character]) -> list[tuple[int, int]]:
    """Pair the tokens and places in order, repeating those of the shorter list."""
    size = max(len(ours), len(theirs)) if ours and theirs else 0
    return [(theirs[i * len(theirs) // size][1], ours[i * len(ours) // size][1]) for i in range(size)]


def _characters(pieces: Iterable[tuple[int, str]]) -> Iterator[Character]:
    for owner, piece in pieces:
        for each in piece:
            plain = _PLAIN.get(each) or normalize("NFKD", each).casefold()
            yield from ((character, owner) for character in plain if not character.isspace())


def _is_letter(character: str) -> bool:
    return category(character)[0] in "LN"


def _letter_indices(characters: Sequence[Character]) -> list[int]:
    return [index for index, (character, _) in enumerate(characters) if _is_letter(character)]


def _letters(text: str) -> str:
    return "".join(filter(_is_letter, normalize("NFKD", _unescaped(text)).casefold()))


def _unescaped(form: str) -> str:
    return _BRACKET.sub(lambda found: BRACKETS[found[0]], form)
