"""Which word heads a phrase in PSD.

DM makes modals, negation, subordinators and prepositions heads, and has no node for the copula. PSD has it
the other way round.
"""

from hitachi_mrp.corpora.derived_psd.lexicon import lexicon
from hitachi_mrp.corpora.derived_psd.words import ADVERBIALS, Word, between, is_conjunction, is_free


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
