"""Which word heads a phrase in PSD.

DM makes modals, negation, subordinators and prepositions heads, and has no node for the copula. PSD has it
the other way round. Other phrases have a head in PSD that is a dependent in DM, and `rehead` moves their DM
edges before any functor is chosen.
"""

from hitachi_mrp.corpora.redwoods.psd.draft import (
    ADVERBIALS,
    QUOTES,
    Draft,
    Word,
    between,
    is_conjunction,
    is_free,
    lexicon,
)


def head(word: Word) -> Word:
    """The node that stands for the word's whole phrase or clause."""
    word = predicate(word)
    return word.copula or content(word)


def predicate(word: Word) -> Word:
    """The word under any operators."""
    seen = [word]
    while (inner := _operand(seen[-1])) and inner not in seen:
        seen.append(inner)
    return seen[-1]


def content(word: Word) -> Word:
    """The object of a preposition, the word that "more" grades, or the noun of an article."""
    if word.is_preposition and (inner := word.argument("ARG2")):
        inner = predicate(inner)
        return inner.copula or (inner.is_preposition and inner.argument("ARG2")) or inner
    if word.form in lexicon().words["article"]:
        return word.argument("BV") or word.argument("ARG1") or word
    return _graded(word) or word


def _graded(word: Word) -> Word | None:
    return next((target for label, target in word.outgoing if label.partition("_")[0] == "comp"), None)


def is_modal(word: Word) -> bool:
    if not word.argument("ARG1") or word.is_negation:
        return False
    if word.frame_type == "v_qmodal":
        return word.form.rpartition("+")[0] in ("going", "ought") or word.form in lexicon().words["modal"]
    return word.frame_type == "v_modal" or (word.tag == "MD" and word.takes_clause("ARG1"))


def is_subordinator(word: Word) -> bool:
    return word.slots[:2] == ("h", "h") and word.kind in ("x", "p", "a", "c", "subord")


def joined_clauses(word: Word) -> list[Word]:
    """The main and the subordinate clause that "where" joins in "stay where you are"."""
    clauses = [target for label, target in word.outgoing if label in ADVERBIALS]
    if word.tag != "WRB" or len(clauses) != 2:
        return []
    return sorted(clauses, key=lambda clause: (clause.index > word.index, -clause.index))


def _is_sentence_adverb(word: Word) -> bool:
    return word.kind == "a" and word.takes_clause("ARG1") and not word.copula


def _operand(word: Word) -> Word | None:
    if word.is_negation:
        return word.argument("neg") or word.argument("ARG1")
    if word.kind == "c":
        return word.argument("ARG2")
    if is_subordinator(word):
        return word.argument("ARG1") or word.argument("ARG2")
    if is_modal(word) or _is_sentence_adverb(word):
        return word.argument("ARG1")
    return None


def clause_governors(word: Word) -> list[tuple[str, Word]]:
    """The edges that make the word's clause a part of something else."""
    found, queue = [], [word]
    for current in queue:
        for label, source in current.incoming:
            if _operand(source) is current:
                if source not in queue:
                    queue.append(source)
            elif _governs(source, label):
                found.append((label, source))
    return found


def _governs(source: Word, label: str) -> bool:
    if label == "ARG1":  # a modifier's ARG1 is its head
        return bool(source.takes_clause(label) or source.is_verb or source.copula or source.kind == "n")
    if label in ADVERBIALS:
        return bool(joined_clauses(source))
    return label.startswith("ARG") or label in ("than", "part", "instrument") or is_conjunction(label)


def subject(word: Word) -> Word | None:
    """What an adjective, a preposition or an adverb of place is said of."""
    return word.argument("ARG1") or word.argument("loc")


def find_copulas(words: list[Word]) -> None:
    """Give each form of "be" that is neither a DM node nor an auxiliary to its predicate."""
    tops = [word for word in words if word.is_top]
    for be in words:
        if be.is_be and is_free(be) and (found := _copular_predicate(be, words, tops)):
            be.is_used = True
            conjuncts = [found]
            for conjunct in conjuncts:
                conjunct.copula = be
                conjuncts += [
                    other
                    for label, other in conjunct.outgoing
                    if is_conjunction(label)
                    and other not in conjuncts
                    and _can_be_predicate(other)
                    and not any(each.is_be for each in between(words, conjunct, other))
                ]


def _copular_predicate(be: Word, words: list[Word], tops: list[Word]) -> Word | None:
    following = []
    for word in words[be.index + 1 :]:
        if word.is_be or (word.is_verb and word.in_dm and not _is_attributive(word)):
            break
        following.append(word)
    else:
        word = be
    is_auxiliary = word is not be and (word.tag in ("VBG", "VBN") or word.form in ("going", "gonna"))
    main = [*tops, *map(predicate, tops)]

    def heads_clause(word: Word) -> bool:
        return word in main or any(
            source.takes_clause(label) or (is_conjunction(label) and (source.is_verb or source.copula))
            for label, source in clause_governors(word)
        )

    def has_earlier_subject(word: Word) -> bool:
        noun = subject(word)
        return noun is not None and noun.index < be.index and not noun.is_verb

    after = [word for word in following if _can_be_predicate(word)]
    before = [word for word in reversed(words[: be.index]) if _can_be_predicate(word)]
    candidates = [*filter(heads_clause, after), *filter(has_earlier_subject, after)]
    if not is_auxiliary:
        candidates += [word for word in before if word in main or word.tag == "WRB"]
        candidates += [word for word in after if word.tag.startswith("JJ") and not _modifies_noun(word)]
    return next(iter(candidates), None)


def _modifies_noun(word: Word) -> bool:
    said_of = subject(word)
    return said_of is not None and said_of.is_noun


def _is_attributive(verb: Word) -> bool:
    if verb.tag not in ("VBG", "VBN", "JJ") or verb.is_top or clause_governors(verb):
        return False
    return bool(verb.outgoing) and all(target.index > verb.index for _, target in verb.outgoing)


def _can_be_predicate(word: Word) -> bool:
    if not word.in_dm or word.copula or word.is_verb or word.is_negation or is_subordinator(word):
        return False
    said_of = subject(word)
    if word.tag.startswith(("RB", "UH")) and (word.takes_clause("ARG1") or (said_of and not said_of.is_noun)):
        return False
    return word.kind in ("a", "p") or (said_of is not None and word.kind != "n") or bool(word.argument("loc"))


def rehead(draft: Draft) -> None:
    """Move the DM edges of each phrase whose head in PSD is a dependent in DM."""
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
