"""Short ways to write sentences for fixtures."""

from pydantic_core import to_jsonable_python

from hitachi_mrp.text.sentence import Sentence, Token


def sentence(tagged, text=None, id="s"):
    """Build a sentence from `form|XPOS|lemma|entity` items. The last two, or three, can be left out.

    Without `text`, the forms are joined by spaces.
    """
    items = [item.split("|") for item in tagged.split()]
    text = text or " ".join(item[0] for item in items)
    tokens, end = [], 0
    for form, *rest in items:
        xpos, lemma, entity = (*rest, "", "", "")[:3]
        start = text.index(form, end)
        end = start + len(form)
        tokens.append(Token(form, lemma or form.lower(), "X", xpos or "NN", start, end, entity or "O"))
    return Sentence(id, text, tuple(tokens))


def spelt_out(value):
    """All that graphs or examples hold. `==` would take True for 1, and a graph's repr is only a summary."""
    return ascii(to_jsonable_python(value))
