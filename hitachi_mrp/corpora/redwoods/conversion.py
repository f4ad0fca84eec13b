"""The whole chain for one item of a profile: its MRS to EDS, that to DM, and that to PSD."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from delphin import mrs
from delphin.exceptions import PyDelphinException
from pydantic_core import to_json

from hitachi_mrp.corpora.redwoods.dm import derive_dm
from hitachi_mrp.corpora.redwoods.dm_config import DmConfig
from hitachi_mrp.corpora.redwoods.eds import from_mrs
from hitachi_mrp.corpora.redwoods.erg_1214 import Predicates, to_1214
from hitachi_mrp.corpora.redwoods.profiles import Analysis, PlainText, decode_mrs, has_markup, is_prose
from hitachi_mrp.corpora.redwoods.psd import derive_psd
from hitachi_mrp.corpora.treebank import tagged
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.graphs.validation import problems
from hitachi_mrp.text.sentence import MAX_TOKENS, Example, Sentence

TOO_LONG, ILL_FORMED = "too long", "ill-formed or empty graph"


@dataclass
class Item:
    """An item of a profile, with its EDS."""

    text: str
    eds: Graph  # without an id
    variables: dict[int, dict[str, str]]  # by node and role, with ARG0 and the roles that nothing fills


class Conversion:
    """Turns a profile's analyses into tagged sentences with their three graphs."""

    def __init__(self, semi: Mapping[str, list[str]], dm_config: DmConfig) -> None:
        self.semi, self.dm_config, self.predicates = semi, dm_config, Predicates(semi)
        self.digest = hashlib.sha256(to_json([semi, dm_config.rules()])).hexdigest()

    def examples(self, analyses: Sequence[Analysis]) -> list[Example | str]:
        """Each analysis gives an example without an id, or the reason why there is none."""
        items = [convert(analysis, self.predicates) for analysis in analyses]
        sentences = iter(tagged([item.text for item in items if isinstance(item, Item)]))
        return [self._example(item, next(sentences)) if isinstance(item, Item) else item for item in items]

    def _example(self, item: Item, sentence: Sentence) -> Example | str:
        if len(sentence.tokens) > MAX_TOKENS:
            return TOO_LONG
        dm = derive_dm(item.eds, sentence, self.dm_config, self.semi, item.variables)
        if problems(item.eds) or problems(dm):
            return ILL_FORMED
        psd = derive_psd(dm, sentence)
        return Example(sentence, {"dm": dm, "eds": item.eds} | ({} if problems(psd) else {"psd": psd}))


def convert(analysis: Analysis, predicates: Predicates) -> Item | str:
    """The item in the conventions of ERG 1214, or why there is none."""
    marked = analysis.marked
    if not analysis.is_grammatical:
        return "ungrammatical"
    if not analysis.mrs:
        return "no result"
    if not is_prose(marked):
        return "formula or code"
    try:
        source = decode_mrs(analysis.mrs)
    except (PyDelphinException, StopIteration, ValueError):
        return "unreadable MRS"
    if not source.rels or not mrs.has_intrinsic_variable_property(source):
        return "ill-formed MRS"
    if any(has_markup(each.carg or "") for each in source.rels):
        return "analysis rests on markup"  # such as italics, which the grammar reads as quotation marks
    if any(each.cto > len(marked) for each in source.rels):
        return "invalid anchors"
    semantics = from_mrs(source, PlainText(marked))
    to_1214(semantics, predicates)
    if not all(map(semantics.words, semantics.nodes)):
        return "invalid anchors"
    variables = {index: node.types for index, node in enumerate(semantics.nodes)}
    return Item(semantics.text, semantics.graph(""), variables)
