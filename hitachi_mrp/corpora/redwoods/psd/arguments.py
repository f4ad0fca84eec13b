"""Valency: DM's numbered arguments become ACT, PAT, ADDR, ORIG and EFF."""

from hitachi_mrp.corpora.redwoods.psd.draft import Draft, Word, is_free, lexicon
from hitachi_mrp.corpora.redwoods.psd.heads import content, head, predicate, subject
from hitachi_mrp.corpora.redwoods.psd.modifiers import adverb_functor, of_functor, preposition_functor

_OBJECTS = ("ARG2", "ARG3", "ARG4")
_THIRD_ARGUMENTS = {"to": "ADDR", "from": "ORIG", "as": "EFF", "into": "EFF", "with": "EFF"}


def add_verb_arguments(draft: Draft, verb: Word) -> None:
    first = verb.argument("ARG1")
    objects = [(role, target) for role in _OBJECTS if (target := verb.argument(role))]
    if first and verb.takes_clause("ARG1") and not objects:
        objects, first = [("ARG1", first)], None
    if first:
        draft.add(verb, "ACT", head(first))
    for role, target in objects:
        inner = predicate(target)
        if _is_small_clause(verb, role, inner):
            _add_small_clause(draft, verb, inner, has_object=len(objects) > 1)
        elif verb.takes_clause(role) and not first and _raises(draft, verb, inner, role):
            continue
        else:
            draft.add(verb, _object_functor(draft, verb, role, target), head(target))


def _is_small_clause(verb: Word, role: str, inner: Word) -> bool:
    if inner.is_verb or inner.copula:
        return False
    is_said_of_something = subject(inner) is not None or bool(inner.gaps)
    return is_said_of_something and (verb.takes_clause(role) or inner.is_preposition)


def _raises(draft: Draft, verb: Word, inner: Word, role: str) -> bool:
    """The clause is the actor in "she seems to know". In "she began to sing", both verbs have "she"."""
    if verb.lemma in lexicon().verbs["raising"]:
        draft.add(verb, "ACT", head(inner))
        return True
    if role == "ARG1":
        earlier = [target for label, target in inner.outgoing if label.startswith("ARG")]
        if actor := next((word for word in earlier if word.index < verb.index), None):
            draft.add(verb, "ACT", head(actor))
    return False


def _add_small_clause(draft: Draft, verb: Word, inner: Word, has_object: bool) -> None:
    """The last word of "seems happy", of "makes her happy" and of "put it there"."""
    has_object = has_object or any(role in verb.gaps for role in _OBJECTS)
    if said_of := subject(inner):
        inner.unlink("ARG1", said_of)
        inner.unlink("loc", said_of)
        is_raised = said_of.index < verb.index or verb.lemma in lexicon().verbs["raising"]
        if is_raised and not (verb.argument("ARG1") or "ARG1" in verb.gaps or has_object):
            draft.add(verb, "ACT", head(said_of))
        elif said_of is not verb.argument("ARG1"):
            draft.add(verb, "PAT", head(said_of))
            has_object = True
    if inner.is_preposition and inner.argument("ARG2"):
        functor = preposition_functor(inner, verb)
    elif inner.kind == "a":
        functor = "EFF" if has_object else "PAT"
    else:
        functor = adverb_functor(inner, verb)
    draft.add(verb, functor, content(inner))


def _object_functor(draft: Draft, verb: Word, role: str, target: Word) -> str:
    classes = lexicon().verbs
    is_clause = verb.takes_clause(role) or predicate(target).is_verb
    others = [each for each in _OBJECTS if each != role and (verb.argument(each) or each in verb.gaps)]
    preposition = None if is_clause else _preposition(draft, verb, target)
    if preposition:
        is_addressed = verb.lemma in classes["addressing"]
        usual = _THIRD_ARGUMENTS.get(preposition, "PAT" if is_addressed else "EFF") if others else "PAT"
        return lexicon().governed.get((verb.lemma, preposition), usual)
    if target.lemma in lexicon().light_verbs.get(verb.lemma, ()):
        return "CPHR"
    if verb.lemma in classes["using"]:
        return "AIM" if verb.takes_clause(role) else "PAT"
    if verb.lemma in classes["predicating"] and others:
        other = verb.argument(others[0])
        is_second = target.index > (other or verb).index
        return "EFF" if is_clause or (is_second and not verb.takes_clause(others[0])) else "PAT"
    if not is_clause and _is_addressee(draft, verb, role, target, others):
        return "ADDR"
    is_infinitive = is_clause and draft.form_before(head(target)) == "to"
    return "EFF" if verb.lemma in classes["reporting"] and not is_infinitive else "PAT"


def _is_addressee(draft: Draft, verb: Word, role: str, target: Word, others: list[str]) -> bool:
    if not others:
        return verb.lemma in lexicon().verbs["addressing"] and _is_person(target)
    other = verb.argument(others[0])
    if verb.takes_clause(others[0]):
        return not (other and _is_small_clause(verb, others[0], predicate(other)))
    if other and other.is_preposition:
        return False
    if other and _preposition(draft, verb, other):
        return verb.lemma in lexicon().verbs["addressing"]
    if other and verb.index < min(target.index, other.index):
        return target.index < other.index
    if _is_person(target) != bool(other and _is_person(other)):
        return _is_person(target)
    return (role == "ARG2") == (verb.lemma in lexicon().verbs["addressing"])


def _is_person(word: Word) -> bool:
    return word.is_name or word.frame_type == "person" or (word.tag == "PRP" and word.form != "it")


def _preposition(draft: Draft, verb: Word, noun: Word) -> str | None:
    """The preposition before an argument, which DM folds into the verb's frame."""
    for word in reversed(draft.words[verb.index + 1 : noun.index]):
        if (
            word.tag in ("IN", "TO")
            and is_free(word)
            and word.form != "that"
            and (word.form != "of" or "of" in verb.sense)
        ):
            return word.form
        if any(source is verb for _, source in word.incoming):
            break
    return None


def add_copula_arguments(draft: Draft, word: Word, be: Word) -> None:
    said_of, clause = subject(word), word.argument("ARG2")
    if said_of and said_of.form == "it" and clause and word.kind == "a" and word.takes_clause("ARG2"):
        word.unlink("ARG2", clause)
        said_of.is_used = True  # it only anticipates the clause
        said_of = clause
    if said_of:
        draft.add(be, "ACT", head(said_of))
    if word.is_preposition and word.argument("ARG2"):
        functor = preposition_functor(word, be)
    elif (word.is_preposition or word.argument("loc")) and word.form != "alone":
        functor = adverb_functor(word, be)
    else:
        functor = "PAT"
    draft.add(be, functor, content(word))


def add_complements(draft: Draft, word: Word) -> None:
    """What a noun or an adjective governs."""
    for role, target in word.outgoing:
        if word.kind == "n" and role in ("ARG1", "ARG2"):
            is_of = word.frame_type.startswith("n_of") and not word.takes_clause(role)
            draft.add(word, of_functor(word) if is_of else "PAT", head(target))
        elif role in _OBJECTS:
            draft.add(word, "CPR" if word.frame_type.startswith(("a_as", "a_than")) else "PAT", head(target))


def share_subjects(draft: Draft) -> None:
    """A gerund or an infinitive without a subject is controlled by that of the verb that it modifies."""
    for (parent, child), label in list(draft.edges.items()):
        is_open = child.is_verb and child.tag in ("VBG", "VB") and not draft.child(child, "ACT-arg")
        is_adjunct = not label.endswith("-arg") and label not in ("RSTR", "DESCR", "COND", "PAR")
        if is_open and is_adjunct and (actor := draft.child(parent, "ACT-arg")):
            draft.add(child, "ACT", actor)
