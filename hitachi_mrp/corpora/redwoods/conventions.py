"""Takes an EDS of a recent grammar back to the conventions of ERG 1214."""

import re
from collections.abc import Mapping

from hitachi_mrp.corpora.redwoods.semantics import Semantics


def to_1214(semantics: Semantics, semi: Mapping[str, list[str]]) -> None:
    text = semantics.text
    for node in semantics.nodes:
        if found := re.fullmatch(r"(_.+)/(\w+)_u_unknown", node.label):
            node.label = f"{found[1]}_{dict(j='a', r='a', v='v').get(found[2][0], 'n')}_unknown"
        elif node.label not in semi and (shorter := node.label.rpartition("_")[0]) in semi:
            node.label = shorter
        if node.label.endswith(("_c", "implicit_conj")):
            for role, side in (("ARG1", "L"), ("ARG2", "R")):
                if role in node.arguments and node.types["ARG0"] == "e":
                    node.arguments[f"{side}-HNDL"], node.types[f"{side}-HNDL"] = node.arguments[role], "h"
                    node.types[role] = "e"
            node.rename_roles({"ARG1": "L-INDEX", "ARG2": "R-INDEX"})
        start, end = node.span
        while start and text[start - 1] in "\"(":
            start -= 1
        while end < len(text) and text[end] in ".,;:?!\")-":
            end += 1
        node.span = start, end
