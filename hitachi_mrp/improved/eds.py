"""The switch `repaired_dm`: rules that mend a predicted DM graph before section 5, step (i).

Each rule looks for something that gold graphs hardly ever have, such as an "and" that joins nothing.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Self

from hitachi_mrp.frameworks.codec import Lexicons, from_settings
from hitachi_mrp.frameworks.eds.codec import EdsCodec
from hitachi_mrp.frameworks.eds.lexicon import Lexicon, corrections
from hitachi_mrp.frameworks.eds.rules import rules
from hitachi_mrp.frameworks.eds.words import LONGEST_EXPRESSION, Dependency, Word, merge_words, read_words
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.settings import CommonSettings
from hitachi_mrp.text.sentence import Example, Sentence

_FINITE = ("VBD", "VBZ", "VBP", "MD")
_TRANSITIVE_PREPOSITION = ("e-u-i", "e-x-i")


class ExpressionLexicon(Lexicon):
    expressions: dict[str, str] = {}  # the frames of token runs that are mostly one word, such as "a+few"

    def merge_expressions(self, sentence: Sentence, at_token: dict[int, Word]) -> None:
        """Make each expression one word, even where DM lacks its `mwe` edges."""
        for tokens, form in _token_runs(sentence):
            inside = (
                [at_token[index] for index in tokens if index in at_token] if form in self.expressions else []
            )
            if inside and all(set(word.tokens) < set(tokens) for word in inside):
                whole = replace(inside[-1], tokens=tokens, label=form, frame=self.expressions[form])
                merge_words(sentence, at_token, whole, whole)


class ImprovedEdsCodec(EdsCodec):
    lexicon: ExpressionLexicon
    repaired_dm: bool = from_settings(False)

    @classmethod
    def fit(
        cls, examples: Sequence[Example], lexicons: Lexicons, settings: CommonSettings | None = None
    ) -> Self:
        """The expressions are always learned, as the switch can be turned on after training."""
        codec = EdsCodec.fit(examples, lexicons, settings)
        lexicon = ExpressionLexicon(**dict(codec.lexicon), expressions=_expressions(examples))
        return cls(lexicon=lexicon, regressions=codec.regressions, abstract_labels=codec.abstract_labels)

    def predicted_words(self, sentence: Sentence, dm: Graph) -> list[Word]:
        if not self.repaired_dm:
            return super().predicted_words(sentence, dm)
        return _repair(sentence, read_words(sentence, dm, self.lexicon.merge_expressions))


def _expressions(examples: Sequence[Example]) -> dict[str, str]:
    """The token runs that are one word at least four times in five, each with its commonest frame."""
    usable = [example for example in examples if "dm" in example.graphs]
    words = (word for example in usable for word in read_words(example.sentence, example.graphs["dm"]))
    multiword = [word for word in words if len(word.tokens) > 1]
    frames = corrections((word.form, None, word.frame) for word in multiword)
    joined = Counter(word.form for word in multiword)
    runs = Counter(form for example in usable for _, form in _token_runs(example.sentence) if form in frames)
    return {form: frame for form, frame in frames.items() if 5 * joined[form] >= 4 * runs[form]}


def _token_runs(sentence: Sentence) -> Iterator[tuple[range, str]]:
    """Each run of tokens that is short enough to be a multiword expression, with its form."""
    forms = [token.form.lower() for token in sentence.tokens]
    for length in range(LONGEST_EXPRESSION, 1, -1):
        for start in range(len(forms) - length + 1):
            yield range(start, start + length), "+".join(forms[start : start + length])


def _repair(sentence: Sentence, words: list[Word]) -> list[Word]:
    """Return the words that remain. Their edges and tops change in place."""
    for word in words:
        _fold_selected_preposition(word)
    for index, word in enumerate(words):
        _attach_forwards(word, (words[later] for later in range(index + 1, len(words))))
    words = _without_empty_words(words)
    for index, word in enumerate(words):
        _attach_backwards(word, (words[earlier] for earlier in reversed(range(index))))
    _restore_coordinations(sentence, words)
    _raise_tops(words)
    return words


def _fold_selected_preposition(word: Word) -> None:
    """The noun `n_of` takes the object of "of" as its own argument."""
    for head in word.dependents("ARG1"):
        if word.type == "p" and head.type == f"n_{word.form}" and head.position + 1 == word.position:
            for edge in list(word.outgoing):
                edge.remove()
                if edge.label == "ARG2" and not head.dependents("ARG1"):
                    head.link("ARG1", edge.target)


def _attach_forwards(word: Word, after: Iterable[Word]) -> None:
    """Give a determiner or an adjective its noun, and a preposition or a verb its object."""
    noun = _noun_after(word, after)
    if noun is None:
        return
    if not word.outgoing and not word.incoming:
        if word.tag == "PRP$":
            word.link("poss", noun)
        elif word.type[:1] == "q" and not any(edge.label in ("BV", "poss") for edge in noun.incoming):
            word.link("BV", noun)
        elif word.tag.startswith("JJ") and word.type[:1] == "a":
            word.link("ARG1", noun)
    is_verb = word.type[:1] == "v" and word.signature[3:5] in ("-p", "-i")
    if (is_verb or _is_preposition(word)) and not word.dependents("ARG2") and not _governor(noun):
        word.link("ARG2", noun)


def _without_empty_words(words: list[Word]) -> list[Word]:
    """A copula, a preposition or a subordinator with nothing to govern is a function word, and no node."""
    kept = []
    for index, word in enumerate(words):
        if len(words) > 1 and _is_empty(word):
            for edge in [*word.incoming, *word.outgoing]:
                edge.remove()
            if word.is_top and index + 1 < len(words) and not any(w.is_top for w in words if w is not word):
                _head(words[index + 1], words[index + 1 :]).is_top = True
        else:
            kept.append(word)
    return kept


def _is_empty(word: Word) -> bool:
    if word.dependents("ARG2"):
        return False
    if word.type == "v_id":
        return not word.outgoing
    if _is_preposition(word):
        return word.form in ("of", "to", "as", "by") and not word.incoming
    return word.frame == "x:e-h-h" and word.form in ("to", "that")


def _attach_backwards(word: Word, earlier: Iterable[Word]) -> None:
    """Give a verb its subject, and a preposition what it modifies. The `earlier` words come nearest first."""
    if word.dependents("ARG1"):
        return
    before = (other for other in earlier if other.position < word.position)
    if word.tag in _FINITE and word.type[:1] == "v" and word.signature.startswith(("e-i", "e-p")):
        word.link("ARG1", _first(other for other in before if other.is_noun and not _governor(other)))
    elif _is_preposition(word):
        word.link("ARG1", _first(other for other in before if other.is_noun or other.type[:1] == "v"))


def _restore_coordinations(sentence: Sentence, words: list[Word]) -> None:
    """Join the phrase after an unexplained "and" to the nearest of its kind before it."""
    covered = {index for word in words for index in word.tokens}
    for index, token in enumerate(sentence.tokens):
        label = rules().coordinators.get(token.form.lower())
        if not label or index in covered:
            continue
        before = [word for word in reversed(words) if word.position < index]
        after = [word for word in words if word.position > index]
        if not before or not after or any(_is_joined(word, before) for word in after):
            continue
        right = _head(after[0], after)
        if unnamed := next((edge for edge in right.incoming if edge.label == "conj"), None):
            unnamed.remove()
            unnamed.source.link(label, right)
        else:
            _left_conjunct(right, before).link(label, right)


def _is_joined(word: Word, before: list[Word]) -> bool:
    return any(edge.label.endswith("_c") and edge.source in before for edge in word.incoming)


def _left_conjunct(right: Word, before: list[Word]) -> Word:
    """The likeliest partner of `right` among the words `before`, which come nearest first."""
    if right.is_noun:
        return _first(word for word in before if word.is_noun) or before[0]
    alike = [word for word in before if word.tag == right.tag and word.type[:1] == right.type[:1]]
    if right.tag in _FINITE or not alike:
        clauses = [word for word in before if not word.is_noun and _governor(word) is None]
        main = [word for word in clauses if word.is_top or word.tag in _FINITE]
        return (main or alike or clauses or before)[0]
    return alike[0]


def _raise_tops(words: list[Word]) -> None:
    """The top is outside the scope of every word."""
    for word in [word for word in words if word.is_top]:
        word.is_top, seen = False, {word}
        while (outer := _first(_scopes(word))) and outer not in seen:
            seen.add(word := outer)
        word.is_top = True


def _scopes(word: Word) -> Iterator[Word]:
    for edge in word.incoming:
        if edge.coordinates or edge.label in ("subord", "neg") or edge.source.expects(edge.label) == "h":
            yield edge.source


def _is_preposition(word: Word) -> bool:
    return word.type[:1] == "p" and word.signature in _TRANSITIVE_PREPOSITION


def _noun_after(word: Word, after: Iterable[Word]) -> Word | None:
    """The head of the noun phrase that starts right after a word."""
    end = word.position
    for other in after:
        if other.tokens[0] != end + 1 or other.type[:1] == "v" or _is_preposition(other):
            break
        if other.is_noun and not other.dependents("compound", "poss"):
            return other
        end = other.position
    return None


def _modifies(edge: Dependency) -> bool:
    """Whether the source depends on the target in the syntax, as an adjective does on its noun."""
    if edge.label == "ARG1":
        return edge.source.type[:1] != "v" and not edge.source.is_noun and not edge.source.is_top
    return not (edge.label.startswith("ARG") or edge.coordinates or edge.label in ("part", "than"))


def _governor(word: Word) -> Word | None:
    governing = (edge.source for edge in word.incoming if not _modifies(edge))
    return _first(governing) or _first(edge.target for edge in word.outgoing if _modifies(edge))


def _head(word: Word, within: list[Word]) -> Word:
    """The highest of these words above one of them."""
    seen = {word}
    while (outer := _governor(word)) and outer in within and outer not in seen:
        seen.add(word := outer)
    return word


def _first(words: Iterable[Word]) -> Word | None:
    return next(iter(words), None)
