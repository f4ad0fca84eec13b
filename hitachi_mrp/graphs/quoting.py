"""Strings in double quotes, as PENMAN and native EDS write them. Any script stays as it is."""

import re

STRING = r'"(?:[^"\\\n]|\\.)*+"'

_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}


def quote(text: str) -> str:
    return f'"{text.translate(str.maketrans(_ESCAPES))}"'


def unquote(text: str) -> str:
    """The content of a string. Anything else is returned unchanged."""
    if not text.startswith('"'):
        return text
    return re.sub(r"\\.", lambda escape: _UNESCAPES.get(escape[0], escape[0]), text[1:-1])
