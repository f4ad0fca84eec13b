"""Modifiers. DM points from the modifier to its head, and PSD the other way, with a functor.

The edges that DM names after a construction, such as `compound`, `poss` and `loc`, are modifiers too.
"""

from hitachi_mrp.corpora.redwoods.psd.draft import ADVERBIALS, Draft, Word, lexicon
from hitachi_mrp.corpora.redwoods.psd.heads import content, head, joined_clauses, predicate, subject

_PERSONS = ("me", "you", "him", "her", "us", "them")


def add_modifier(draft: Draft, word: Word, target: Word) -> None:
    """An adjective, a number or an adverb, with its ARG1."""
    if word.form in lexicon().words["article"]:
        return
    parent = _modified(word, target)
    is_first = word.index < parent.index
    is_adverb = word.kind == "x" or (word.tag.startswith("RB") and word.form in lexicon().adverbs)
    if word.takes_clause("ARG1") and is_first and _is_interjection(draft, word):
        functor = "PARTL"
    elif word.frame_type == "polite":
        functor = "ATT"
    elif word.form == "so" and parent.is_verb:
        functor = "PREC" if is_first else "MANN"
    elif word.form == "too" and not is_first:
        functor = "RHEM"
    elif parent.is_noun and not is_adverb and not word.takes_clause("ARG1"):
        is_set_off = not is_first and draft.form_after(parent) == ","
        functor = "DESCR" if is_set_off else lexicon().adjectives.get(word.form, "RSTR")
    else:
        functor = adverb_functor(word, parent)
    draft.add(parent, functor, word)


def _modified(word: Word, target: Word) -> Word:
    """A word of degree stays with an adjective, while other adverbs go to its copula."""
    functor = lexicon().adverbs.get(word.form)
    if word.is_negation or functor == "RHEM" or (target.is_preposition and word.kind == "a"):
        return _focus_parent(target)
    is_adjacent = functor is None and word.index == target.index - 1 and not word.takes_clause("ARG1")
    if not target.is_verb and (word.kind == "x" or functor == "EXT" or is_adjacent or target.kind == "n"):
        return target if target.is_negation else content(target)
    return head(target)


def _is_interjection(draft: Draft, word: Word) -> bool:
    has_comma = draft.form_after(word) in (",", "!")
    if word.form in lexicon().words["interjection"] or (has_comma and word.form == "why"):
        return True
    return (
        has_comma and word.form not in lexicon().adverbs and not word.form.endswith("ly") and not word.parts
    )


def _focus_parent(target: Word) -> Word:
    """What modifies a phrase of place, or any with a preposition, is its sister."""
    inner = predicate(target)
    said_of = subject(inner) if _is_place(inner) and not inner.copula else None
    return head(said_of or target)


def _is_place(word: Word) -> bool:
    return word.is_preposition or word.frame_type == "place_n"


def adverb_functor(word: Word, parent: Word) -> str:
    if word.is_negation:
        return "RHEM"
    functor = lexicon().adverbs.get(word.form)
    is_graded = not (parent.is_verb or parent.is_noun)
    if (is_graded and word.form in ("how", "really")) or (
        word.kind == "x" and functor in (None, "COMPL", "DIR3", "LOC")
    ):
        return "EXT"
    if functor is None and word.is_time:
        functor = _time_functor(word)
    elif functor is None and (word.is_preposition or word.frame_type == "place_n"):
        functor = "LOC"
    elif functor is None and _is_amount(word):
        functor = "DIFF"
    elif functor is None and word.is_verb:
        functor = "RSTR" if parent.is_noun else "TWHEN"
    if functor == "LOC" and parent.lemma in lexicon().verbs["motion"]:
        functor = "DIR3"
    if functor == "DIR3" and parent.lemma in lexicon().verbs["position"]:
        functor = "LOC"
    return _marked(functor or "MANN", parent)


def _time_functor(noun: Word) -> str:
    """A noun of time without a preposition says how often, how long or when."""
    determiners = {each.form for each in noun.governors("BV", "ARG1")}
    if determiners & {"every", "each"} or noun.form == "times":
        return "THO"
    return "THL" if noun.tag == "NNS" or determiners & {"all", "a", "an", "long"} else "TWHEN"


def add_preposition(draft: Draft, word: Word, target: Word) -> None:
    if word.argument("ARG2") is None:
        if "ARG2" not in word.gaps and word.form != "as":
            draft.add(head(target), adverb_functor(word, head(target)), word)
        return
    inner = predicate(target)
    parent = head(target)
    if inner.kind == "a" and ((inner.lemma, word.form) in lexicon().governed or not inner.copula):
        parent = inner
    elif _is_place(inner):
        parent = _focus_parent(inner)
    elif (verbs := [each for each in inner.governors("ARG1") if each.frame_type == "v_there"]) and (
        preposition_functor(word, parent) == "LOC"
    ):
        parent = verbs[0]
    draft.add(parent, preposition_functor(word, parent), content(word))


def preposition_functor(word: Word, parent: Word) -> str:
    lists, noun = lexicon(), content(word)
    if word.form == "of" and parent.is_noun:
        return of_functor(parent)
    if not noun.is_time and (governed := lists.governed.get((parent.lemma, word.form))):
        return governed
    if word.form == "in" and noun.lemma in lists.nouns["manner"]:
        return "MANN"
    uses = lists.prepositions.get(word.form) or lists.prepositions.get(word.form.rpartition("+")[2], {})
    contexts = {
        "time": noun.is_time,
        "clause": noun.is_verb or noun.is_be,
        "amount": _is_amount(noun) and not parent.is_noun,
        "deed": noun.is_deed,
        "motion": parent.is_verb and parent.lemma in lists.verbs["motion"],
        "adjective": parent.kind == "a",
        "noun": parent.is_noun,
        "person": noun.form in _PERSONS and parent.lemma not in lists.verbs["motion"],
    }
    found = (uses[context] for context, holds in contexts.items() if holds and context in uses)
    return _marked(next(found, uses.get("usual", "REG")), parent)


def _is_amount(word: Word) -> bool:
    return word.tag == "$" or word.lemma in ("%", "percent", "dollar", "cent")


def _marked(functor: str, parent: Word) -> str:
    """A place or a direction is an argument of a verb that cannot do without it."""
    needed_by = {"LOC": "position", "DIR3": "goal"}.get(functor)
    is_needed = needed_by and parent.is_verb and parent.lemma in lexicon().verbs[needed_by]
    return f"{functor}-arg" if is_needed and parent.frame_type != "v_there" else functor


def of_functor(noun: Word) -> str:
    if noun.lemma in lexicon().nouns["quantity"]:
        return "MAT"
    if noun.kind != "n" and not noun.is_name and not noun.is_time:
        return "DIR1"
    if noun.kind == "n" and noun.is_name and "." not in noun.form:  # the Bank of England
        return "NE"
    return "PAT" if noun.is_deed else "APP"


def add_subordinator(draft: Draft, word: Word) -> None:
    main, clause = word.argument("ARG1"), word.argument("ARG2")
    if main and clause:
        draft.add(head(main), lexicon().subordinators.get(word.form, "COND"), head(clause))
    elif (only := main or clause) and word.form in lexicon().coordinators:
        draft.add(head(only), "PREC", word)


def add_relations(draft: Draft, word: Word) -> None:
    """Convert the word's edges that are named after a construction, and the parts of a multiword."""
    if clauses := joined_clauses(word):
        main, subordinate = map(head, clauses)
        draft.add(main, adverb_functor(word, main), subordinate)
        return
    for label, target in word.outgoing:
        _add_relation(draft, word, label, target)
    if word.is_noun or word.kind in ("card", "ord"):
        for part in word.parts:
            if part.tag.startswith(("NN", "JJ", "CD")) or part.form in ("no", "every", "each"):
                draft.add(word, "NE" if word.is_name else "RSTR", part)


def _add_relation(draft: Draft, word: Word, label: str, target: Word) -> None:
    if label == "BV":
        if word.parts and word.token.form.lower() in lexicon().words["article"]:  # such a, what a
            draft.add(target, "RSTR", word.parts[0])
        elif word.form not in lexicon().words["article"]:
            draft.add(target, "RSTR", word)
    elif label == "compound":
        _add_compound(draft, word, target)
    elif label == "poss":
        draft.add(target, "TWHEN" if word.is_time else "ACT" if target.is_deed else "APP", word)
    elif label == "part":
        draft.add(word, "DIR1", head(target))
    elif label == "than":
        is_result = word.form in ("so", "such", "too", "enough")
        draft.add(content(word), "RESL" if is_result else "CPR", head(target))
    elif label in ("times", "plus", "of") and word.form not in lexicon().words["article"]:
        draft.add(target, "RSTR", word)
    elif label == "measure":
        is_comparative = target.tag in ("JJR", "RBR")
        draft.add(content(target), "DIFF" if is_comparative else "EXT", word)
    elif label == "subord":
        clause = head(word)
        is_purpose = any(each.form == "to" for each in draft.words[max(clause.index - 2, 0) : clause.index])
        draft.add(head(target), "AIM" if is_purpose and clause.tag == "VB" else "COMPL", clause)
    elif label == "instrument":  # a knife to cut with
        draft.add(word, "RSTR", head(target))
    elif label == "parenthetical":
        draft.add(head(target), "PAR", head(word))
    elif label == "neg" and word.is_negation:
        draft.add(_focus_parent(target), "RHEM", word)
    elif label.startswith(("comp", "superl")) and word.form not in ("more", "most", "as"):
        draft.add(content(target), "EXT", word)
    elif label in ADVERBIALS and not word.copula:
        draft.add(head(target), adverb_functor(word, head(target)), word)


def _add_compound(draft: Draft, modifier: Word, noun: Word) -> None:
    """The parts of a person's name all hang on the last."""
    if not (modifier.is_name and noun.is_name) or modifier.form in lexicon().nouns["title"]:
        draft.add(noun, "TWHEN" if modifier.frame_type in ("dofw", "mofy", "season") else "RSTR", modifier)
        return
    surname = noun.argument("compound")
    is_middle_name = noun.token.entity == "I-PERSON" or len(noun.form.rstrip(".")) == 1
    draft.add(surname if surname and surname.is_name and is_middle_name else noun, "NE", modifier)
