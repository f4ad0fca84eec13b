"""Section 5, step (ii): the quantifiers that no word expresses, such as udef_q on "chicken" in Figure 2."""

from collections.abc import Sequence

from hitachi_mrp.frameworks.eds.features import part_features
from hitachi_mrp.frameworks.eds.judge import AbstractNodeClassifier
from hitachi_mrp.frameworks.eds.parts import Part
from hitachi_mrp.frameworks.eds.rules import rules
from hitachi_mrp.frameworks.eds.surface import is_quantifier


def missing_quantifiers(parts: Sequence[Part], judge: AbstractNodeClassifier) -> list[Part]:
    bound = {part.arguments.get("BV") for part in parts}
    possessives = {part.arguments.get("ARG1"): part for part in parts if part.label == "poss"}
    quantifiers = []
    for part in parts:
        if part in bound or is_quantifier(part):
            continue
        site, features = ("quantifier", *part.site), part_features(part)
        # Only words are in doubt. A generated thing, such as _and_c between nouns, implies a quantifier.
        if not (judge.exists(site, features, part.is_instance) if part.takes_dm_edges else part.is_instance):
            continue
        if possessive := possessives.get(part):
            quantifier = Part(site, "def_explicit_q", possessive.word, possessive.anchor)
        elif part.label == "pron":
            quantifier = Part(site, "pronoun_q", part.word)
        else:
            guess = "proper_q" if part.label in rules().proper_types else "udef_q"
            quantifier = Part(site, judge.label(site, features, guess), part.word)
        quantifier.arguments["BV"] = part
        quantifiers.append(quantifier)
    return quantifiers
