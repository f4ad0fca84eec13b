"""Relative clauses and participles. DM points from the verb to the noun, and PSD the other way."""

from collections.abc import Iterator

from hitachi_mrp.corpora.redwoods.psd.draft import Draft, Word, between, is_conjunction, is_free, lexicon
from hitachi_mrp.corpora.redwoods.psd.heads import clause_governors, head, is_modal, predicate

_Gap = tuple[Word, str, Word]
"""A DM edge from inside a clause to a noun."""


def add_relative_clauses(draft: Draft) -> None:
    """Hang each clause that nothing governs on its noun, and give the noun's role to the relative pronoun."""
    main = [predicate(word) for word in draft.words if word.is_top]
    for word in draft.words:
        is_clause = word.copula or (word.is_verb and word.in_dm and not word.is_preposition)
        if not is_clause or is_modal(word) or word in main or clause_governors(word):
            continue
        if any(label in ("subord", "compound", "parenthetical", "loc") for label, _ in word.outgoing):
            continue
        if not word.governors("subord"):
            _attach(draft, word)


def _attach(draft: Draft, verb: Word) -> None:
    clause = _clause(verb)
    gaps = list(_gaps(clause))
    noun = _antecedent(draft, verb, clause, gaps)
    if noun is None:
        return
    if noun.form in lexicon().words["free_relative"]:
        _make_free_relative(verb, noun, clause)
        return
    span = between(draft.words, noun, head(verb)) if noun.index < verb.index else []
    pronouns = [word for word in span if is_free(word) and word.form in lexicon().words["relative"]]
    whose = [word for word in span if word.form == "whose"]
    for source, label, target in gaps:
        if target is noun:
            source.unlink(label, noun)
            source.gaps.append(label)
            if pronouns:
                source.link(label, pronouns[-1])
                pronouns[-1].is_used = True
    for label, target in list(noun.outgoing):
        if target.index > noun.index and label in ("loc", "poss", "temp") and _is_in(target, clause, gaps):
            noun.unlink(label, target)
            if whose and label == "poss":
                draft.add(target, "APP", whose[-1])
    opening = next((word for word in reversed(span) if word in pronouns or word.tag in ("WRB", "WP$")), None)
    before = draft.words[opening.index - 1] if opening else next(iter(span), verb)
    draft.add(noun, "DESCR" if before.form in (",", "(", "--", "—") else "RSTR", head(verb))


def _make_free_relative(verb: Word, pronoun: Word, clause: list[Word]) -> None:
    """In "take what you need", the clause is the object, and "what" belongs to it."""
    for label, source in list(pronoun.incoming):
        if source not in clause:
            source.unlink(label, pronoun)
            source.link(label, verb)


def _is_in(word: Word, clause: list[Word], gaps: list[_Gap]) -> bool:
    return word in clause or any(word is target for _, _, target in gaps)


def _clause(verb: Word) -> list[Word]:
    """The verb, with the verbs and prepositions under it."""
    found = [verb]
    for word in found:
        below = [
            predicate(target)
            for label, target in word.outgoing
            if word.takes_clause(label) or is_conjunction(label)
        ]
        below += [source for source in word.governors("ARG1") if source.is_preposition]
        found += [each for each in dict.fromkeys(below) if each not in found and not each.is_noun]
    return found


def _gaps(clause: list[Word]) -> Iterator[_Gap]:
    for word in clause:
        for label, target in word.outgoing:
            if (label.startswith("ARG") or label == "loc") and target not in clause and not target.is_verb:
                yield word, label, target


def _antecedent(draft: Draft, verb: Word, clause: list[Word], gaps: list[_Gap]) -> Word | None:
    nouns = [target for _, _, target in gaps]
    nouns += [source for word in [*clause, *nouns] for source in word.governors("loc", "temp", "poss")]

    def is_used_outside(noun: Word) -> bool:
        return (
            noun.is_top
            or any(label in ("appos", "compound") for label, _ in noun.outgoing)
            or any(source.copula and source not in clause for source in noun.governors("ARG1", "loc"))
            or any(source not in clause for _, source in clause_governors(noun))
        )

    earlier = sorted((noun for noun in nouns if noun.index < verb.index), key=lambda noun: noun.index)
    shared = [noun for noun in earlier if is_used_outside(noun) and noun.form not in ("when", "where")]
    if shared:
        return shared[0]
    span = between(draft.words, earlier[0], verb) if earlier else []
    has_auxiliary = any(is_free(word) and word.tag.startswith(("VB", "MD")) for word in span)
    if verb.tag in ("VBZ", "VBP", "VBD", "VB") or verb.copula or has_auxiliary:
        if any(is_free(word) and word.form in lexicon().words["relative"] for word in span):
            return earlier[0]
        is_attributive = not earlier and not verb.copula  # and so its tag is wrong
        return next((noun for noun in nouns if is_attributive and is_used_outside(noun)), None)
    own = [target for source, _, target in gaps if source is verb]
    return next(filter(is_used_outside, own), next(iter(own), None))
