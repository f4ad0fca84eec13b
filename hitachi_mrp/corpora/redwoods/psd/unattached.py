"""Tops, and unattached words: those that DM lacks or leaves loose, such as vocatives and interjections."""

from hitachi_mrp.corpora.redwoods.psd.coordination import coordinate
from hitachi_mrp.corpora.redwoods.psd.draft import QUOTES, Draft, Word, is_free, lexicon
from hitachi_mrp.corpora.redwoods.psd.heads import content, head
from hitachi_mrp.corpora.redwoods.psd.modifiers import adverb_functor, preposition_functor


def choose_top(draft: Draft) -> None:
    """DM's top, or what now governs it. Failing that, the first verb that nothing governs, or any word."""
    tops = [head(word) for word in draft.words if word.is_top]
    candidates = [
        *(top for top in tops if top.is_used or top.is_verb or top.is_noun),
        *sorted(_roots(draft), key=lambda word: not word.is_verb),
        *tops,
        *(head(word) for word in draft.words if word.in_dm),
        *(word for word in draft.words if word.is_alphanumeric),
        *draft.words,
    ]
    path = candidates[:1]
    while path and (above := [word for word in draft.parents(path[-1]) if word not in path]):
        path.append(above[0])
    draft.tops = path[-1:]


def _roots(draft: Draft) -> list[Word]:
    heads = {parent for parent, _ in draft.edges} | {each.members[0] for each in draft.coordinations}
    heads -= {child for _, child in draft.edges}
    heads -= {member for each in draft.coordinations for member in each.members[1:]}
    return [word for word in draft.words if word in heads]


def attach_roots(draft: Draft) -> None:
    """A loose clause is coordinated with the top, and a loose noun phrase before a comma is a vocative."""
    top = draft.tops[0]
    for word in draft.words:
        if word.is_preposition and word.argument("ARG2") and _is_loose(draft, word):
            draft.add(top, preposition_functor(word, top), content(word))
    for root in _roots(draft):
        if root is not top:
            _attach_root(draft, root, top)


def _is_loose(draft: Draft, preposition: Word) -> bool:
    return not (preposition.argument("ARG1") or draft.parents(content(preposition)))


def _attach_root(draft: Draft, root: Word, top: Word) -> None:
    before = draft.words[max(root.index - 1, 0)]
    lacks_speech = top.lemma in lexicon().verbs["reporting"] and not draft.child(top, "EFF-arg")
    if root.is_verb and before.form in ("which", "who") and is_free(before):
        draft.add(root, "ACT", before)
        draft.add(top, "DESCR", root)
    elif lacks_speech and _has_quotes(draft):
        draft.add(top, "EFF", root)
    elif root.is_verb and top.is_verb:
        coordinate(draft, sorted((top, root), key=lambda word: word.index), "conj")
    else:
        draft.add(_utterance(draft), "VOCAT" if root.is_noun and _is_set_off(draft, root) else "PAR", root)


def _has_quotes(draft: Draft) -> bool:
    return any(word.form in QUOTES for word in draft.words)


def _utterance(draft: Draft) -> Word:
    """What a vocative or an interjection belongs to: the quoted speech, if the top only reports it."""
    top = draft.tops[0]
    speech = draft.child(top, "EFF-arg") or (top.lemma == "ask" and draft.child(top, "PAT-arg"))
    return speech if speech and _has_quotes(draft) else top


def attach_words(draft: Draft) -> None:
    attached = {word for pair in draft.edges for word in pair} | set(draft.tops)
    attached |= {word for each in draft.coordinations for word in (each.coordinator, *each.members)}
    verbs = [word for word in draft.words if word in attached and word.is_verb]
    for word in draft.words:
        if word in attached or word.is_used or word.outgoing or not word.is_alphanumeric:
            continue
        nearest = min(verbs or draft.tops, key=lambda verb: abs(verb.index - word.index))
        if functor := _sentence_functor(draft, word):
            draft.add(_utterance(draft), functor, word)
        elif functor := _clause_functor(draft, word, nearest):
            draft.add(nearest, functor, word)


def _sentence_functor(draft: Draft, word: Word) -> str | None:
    is_alone = _is_set_off(draft, word) and not draft.form_before(word)[:1].isalnum()
    if word.form == "please":
        return "ATT"
    if word.tag == "UH" or (word.form in lexicon().words["interjection"] and is_alone):
        return "PARTL"
    if word.tag == "CC" and not any(each.is_alphanumeric for each in draft.words[: word.index]):
        return None if word.form in ("both", "either", "neither") else "PREC"
    return "VOCAT" if word.tag.startswith("NN") and is_alone else None


def _clause_functor(draft: Draft, word: Word, verb: Word) -> str | None:
    if word.form == "it":
        return None if draft.child(verb, "ACT-arg") else "ACT"
    if word.is_negation or (word.form == "example" and draft.form_before(word) == "for"):
        return "RHEM"
    if word.form.endswith(("self", "selves")):
        return "COMPL" if draft.child(verb, "PAT-arg") or word.index < verb.index else "PAT"
    if word.form == "so" and word.index == verb.index + 1:
        return "EFF" if verb.lemma in lexicon().verbs["reporting"] else "PAT"
    is_particle = word.tag == "RP" or word.form in verb.sense
    if word.tag == "RB" and (word.form in lexicon().adverbs or word.form.endswith("ly")) and not is_particle:
        return adverb_functor(word, verb)
    return None


def _is_set_off(draft: Draft, word: Word) -> bool:
    return not draft.form_after(word)[:1].isalnum()
