"""The rows of Table 3 (section 9.1), by the names that `--variant` takes. The command line imports this."""

VARIANTS = {
    "sfl": "SFL",
    "sfl-ensemble": "SFL (ensemble)",
    "bert-sfl": "BERT+SFL (NT)",
    "bert-mtl": "BERT+MTL (NT)",
    "bert-mtl-ft": "BERT+MTL+FT (NT)",
}
IMPROVED = "improved"  # the one row that is not the paper's
ROWS = VARIANTS | {IMPROVED: "Improved"}


def uses_bert(variant: str) -> bool:
    return variant not in ("sfl", "sfl-ensemble")
