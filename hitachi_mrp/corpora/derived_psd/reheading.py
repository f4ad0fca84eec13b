"""Phrases whose head in PSD is a dependent in DM. Their DM edges move before any functor is chosen."""

from hitachi_mrp.corpora.derived_psd.draft import Draft
from hitachi_mrp.corpora.derived_psd.lexicon import lexicon
from hitachi_mrp.corpora.derived_psd.words import QUOTES, Word, between, is_conjunction


def rehead(draft: Draft) -> None:
    for word in draft.words:
        for label, target in list(word.outgoing):
            if (label, target) in word.outgoing:
                _rehead(draft, word, label, target)
    for word in draft.words:
        _join_quotations(draft, word)


def _rehead(draft: Draft, word: Word, label: str, target: Word) -> None:
    gap = [each.form for each in between(draft.words, word, target)]
    if label == "of" and word.frame_type == "mofy":  # June 3
        _take_over(draft, word, "RSTR", target)
    elif label == "compound" and word.is_name and target.is_name and word.index > target.index:  # Acme Inc.
        _take_over(draft, word, "NE", target)
    elif label == "compound" and word.is_name and target.is_name and gap == [","]:  # Paris, Texas
        _take_over(draft, word, "PAR", target)
    elif (
        label == "loc" and word.form in ("later", "earlier") and target.kind == "n" and not gap
    ):  # days later
        _take_over(draft, word, "DIFF", target)
    elif label == "part" and "of" not in gap:  # all the work
        _take_over(draft, target, "RSTR", word)
    elif label == "loc" and word.is_preposition and word.argument("ARG2"):  # It was for you that I came.
        word.unlink(label, target)
        word.link("ARG1", target)
    elif label == "ARG1" and target.form == "do" and not target.outgoing and word.is_verb:  # Don't go.
        word.unlink(label, target)
    elif label == "subord":
        _promote_main_clause(word, target)
    elif label in ("conj", "parenthetical") and _only_reports(target, word):  # It is late, she said.
        word.unlink(label, target)
        target.link("ARG2", word)
    elif label == "parenthetical" and _only_reports(word, target):
        word.unlink(label, target)
        word.link("ARG2", target)


def _only_reports(verb: Word, clause: Word) -> bool:
    """Whether the verb lacks what it reports, and has a subject of its own."""
    if verb.argument("ARG2") or verb.argument("ARG1") in (None, clause.argument("ARG1")):
        return False
    return verb.is_verb and (verb.lemma in lexicon().verbs["reporting"] or verb.takes_clause("ARG2"))


def _join_quotations(draft: Draft, verb: Word) -> None:
    """Speech that goes on after "she said" is coordinated with its beginning, and not with "said"."""
    beginning = verb.argument("ARG2")
    if verb.is_verb and beginning and beginning.index < verb.index:
        for label, rest in list(verb.outgoing):
            if is_conjunction(label) and any(
                word.form in QUOTES for word in between(draft.words, verb, rest)
            ):
                verb.unlink(label, rest)
                beginning.link(label, rest)


def _take_over(draft: Draft, new: Word, functor: str, old: Word) -> None:
    """The old head keeps only the rest of its name, or what counts it."""
    for role, source in list(old.incoming):
        counts = functor == "DIFF" and role in ("ARG1", "BV") and source.index < old.index
        if not (counts or (role == "compound" and source.is_name and source is not new)):
            source.unlink(role, old)
            source.link(role, new)
    for role, target in list(old.outgoing):
        old.unlink(role, target)
        new.link(role, target)
    new.is_top, old.is_top = new.is_top or old.is_top, False
    draft.add(new, functor, old)


def _promote_main_clause(adjunct: Word, main: Word) -> None:
    """In DM, "laughing" heads "she left, laughing"."""
    for role, source in list(adjunct.incoming):
        if source.takes_clause(role) or is_conjunction(role) or source.kind == "c":
            source.unlink(role, adjunct)
            source.link(role, main)
    for role, target in list(adjunct.outgoing):
        if is_conjunction(role) and (target.tag != adjunct.tag or target.argument("subord")):
            adjunct.unlink(role, target)
            main.link(role, target)
    main.is_top, adjunct.is_top = main.is_top or adjunct.is_top, False
