# PSD's special node labels (section 4.4), by lower-cased surface and POS tag. The paper does not print
# its dictionary. This one follows the public sample and the Prague treebanks' substitute t-lemmas.
# An entry without `tags` holds for any tag.

- label: "#PersPron"
  tags: [PRP, PRP$]
  forms: [
    i, me, my, mine, myself,
    you, your, yours, yourself, yourselves,
    thou, thee, thy, thine, thyself, ye, ya,
    he, him, his, himself,
    she, her, hers, herself,
    it, its, itself,
    we, us, "'s", "’s", our, ours, ourselves,
    they, them, "'em", "’em", their, theirs, themselves,
    oneself,
  ]
- {label: "#Neg", forms: [not, "n't", "n’t"]}

- {label: "#Amp", forms: ["&"]}
- {label: "#Ast", forms: ["*"]}
- {label: "#Percnt", forms: ["%"]}

# Punctuation is a node where it heads a coordination or an apposition.
- {label: "#Bracket", forms: ["(", ")", "[", "]", "{", "}", -lrb-, -rrb-, -lsb-, -rsb-, -lcb-, -rcb-]}
- {label: "#Colon", forms: [":"]}
- {label: "#Comma", forms: [","]}
- {label: "#Dash", forms: ["-", "--", "---", "–", "—"]}
- {label: "#Period", forms: ["."]}
- {label: "#Period3", forms: ["...", "…"]}
- {label: "#Semicolon", forms: [";"]}
- {label: "#Slash", forms: ["/"]}
