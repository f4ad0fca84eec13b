"""Decodes SimpleMRS. PyDelphin's lexer is slow, so the plain form that ACE writes is matched directly."""

import re

from delphin import mrs, predicate
from delphin.codecs import simplemrs
from delphin.lnk import Lnk

_NAME = r"""[^\s_<>\[\]:"]++"""
_PREDICATE = rf"_{_NAME}_[nvajrscpqxud](?:_{_NAME})?|[a-z][a-z0-9_+-]*+"
_VARIABLE = r"[a-z]\d++(?: \[ [a-z](?: [A-Z]++: [a-z0-9+-]++)*+ \])?+"
_ARGUMENTS = rf"""(?: CARG: "[^"\\\[\]\n]*+"| (?!CARG)[A-Z][A-Z0-9-]*+: {_VARIABLE})*+"""
_PREDICATION = re.compile(rf" +\[ ({_PREDICATE})<(\d++):(\d++)> LBL: (h\d++)({_ARGUMENTS}) \]")
_FRAME = re.compile(
    rf"\[ L?TOP: (h\d++) INDEX: ({_VARIABLE}) RELS: <(.*) > HCONS: <((?: h\d++ qeq h\d++)*+) >"
    rf"(?: ICONS: <(?: {_VARIABLE} [a-z-]++ {_VARIABLE})*+ >)? \]"
)
_ARGUMENT = re.compile(r' ([A-Z][A-Z0-9-]*+): (?:"([^"]*+)"|([a-z]\d++)(?: \[[^\]]*+\])?)')
_TENSE = re.compile(r" ([a-z]\d++) \[ [^\]]* TENSE: (\S++)")


def decode(text: str) -> mrs.MRS:
    """The MRS may lack what an EDS does not need: its ICONS, and all properties but TENSE."""
    return decode_plain(text) or simplemrs.decode(text)


def decode_plain(text: str) -> mrs.MRS | None:
    """None unless all of the text is in the plain form."""
    if not (frame := _FRAME.fullmatch(text)):
        return None
    top, index, written, constraints = frame.groups()
    predications, done = [], 0
    while done < len(written):
        if not (found := _PREDICATION.match(written, done)):
            return None
        name, start, end, label, roles = found.groups()
        arguments = {role: variable or constant for role, constant, variable in _ARGUMENT.findall(roles)}
        span = Lnk.charspan(int(start), int(end))
        predications.append(mrs.EP(predicate.normalize(name), label, arguments, lnk=span))
        done = found.end()
    words = constraints.split()
    hcons = list(map(mrs.HCons.qeq, words[::3], words[2::3]))
    tenses = {variable: {"TENSE": tense} for variable, tense in _TENSE.findall(text)}
    return mrs.MRS(top, index.partition(" ")[0], predications, hcons, variables=tenses)
