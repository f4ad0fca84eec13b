"""How large a sentence may be. The task's longest has 429 tokens, and decoding costs their square."""

from hitachi_mrp.errors import UserError

MAX_TOKENS = 600
MAX_CHARACTERS = 10_000
MAX_UNBROKEN = 1_000  # characters without a space, on which the tokeniser is slow


def check_text(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise UserError(f"a sentence of {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
    longest = max(map(len, text.split()), default=0)
    if longest > MAX_UNBROKEN:
        raise UserError(f"{longest:,} characters without a space; the limit is {MAX_UNBROKEN:,}")


def check_tokens(count: int) -> None:
    if count > MAX_TOKENS:
        raise UserError(f"a sentence of {count:,} tokens; the limit is {MAX_TOKENS:,}")
