"""How well DM derived from gold EDS agrees with gold DM, on sentences that have both."""

from collections.abc import Iterable, Mapping

from hitachi_mrp.corpora.redwoods.dm import derive_dm
from hitachi_mrp.corpora.redwoods.dm_config import DmConfig
from hitachi_mrp.scoring.mrp import MrpScore, score_mrp
from hitachi_mrp.text.sentence import Example, Sentence, Token


def agreement_with_companion(
    examples: Iterable[Example], config: DmConfig, semi: Mapping[str, list[str]]
) -> MrpScore:
    """The score with the companion's tokens and tags, whose errors count against it."""
    paired = _paired(examples)
    derived = [derive_dm(each.graphs["eds"], each.sentence, config, semi) for each in paired]
    return score_mrp([each.graphs["dm"] for each in paired], derived)["dm"]


def agreement_with_gold_tokens(
    examples: Iterable[Example], config: DmConfig, semi: Mapping[str, list[str]]
) -> MrpScore:
    """The score given the span and tag of each token that is a gold node. No gold label is given."""
    retagged = [Example(_gold_tokens(each), each.graphs) for each in _paired(examples)]
    return agreement_with_companion(retagged, config, semi)


def _paired(examples: Iterable[Example]) -> list[Example]:
    return [each for each in examples if "dm" in each.graphs and "eds" in each.graphs]


def _gold_tokens(example: Example) -> Sentence:
    sentence, nodes = example.sentence, example.graphs["dm"].nodes
    replaced = set(sentence.tokens_under(span for node in nodes for span in node.anchors))
    tokens = [token for index, token in enumerate(sentence.tokens) if index not in replaced]
    for node in nodes:
        start, end = node.anchors[0]
        form = sentence.text[start:end].replace("’", "'")
        tokens.append(Token(form, form, "X", node.get("pos") or "", start, end))
    return Sentence(sentence.id, sentence.text, tuple(sorted(tokens, key=lambda token: token.span)))
