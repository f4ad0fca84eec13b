"""Coordination and apposition.

DM chains the members from the first. In PSD the conjunction or a punctuation mark points to every member,
and what governs or modifies the whole is joined to each.
"""

from hitachi_mrp.corpora.redwoods.psd.draft import (
    Coordination,
    Draft,
    Word,
    between,
    is_conjunction,
    is_free,
    lexicon,
)
from hitachi_mrp.corpora.redwoods.psd.heads import content, head, is_subordinator, predicate

_MARKS = (";", ":", "--", "—", "–", "(", ",", "-", "...", "/", ".", "?", "!")  # the strongest first


def is_coordinating(word: Word) -> bool:
    """DM counts "so" and "for" between clauses as subordinators."""
    joins_two = word.argument("ARG1") and word.argument("ARG2")
    return bool(joins_two) and is_subordinator(word) and word.form in ("so", "for", "yet", "but", "and")


def find_coordinations(draft: Draft) -> None:
    links = [
        (word, label, target)
        for word in draft.words
        for label, target in word.outgoing
        if is_conjunction(label) or label == "discourse"
    ]
    links.sort(key=lambda link: (link[0].index, link[2].index))
    open_lists: dict[Word, list[Word]] = {}  # the earlier members, by the last so far
    for left, label, right in links:
        members = list(dict.fromkeys([*open_lists.pop(left, []), left]))
        continues = label == "conj" and right.index > left.index and left.is_noun == right.is_noun
        if continues and any(source is right for source, _, _ in links):
            open_lists[right] = members
        elif continues and any(source is left and later.index > right.index for source, _, later in links):
            open_lists[left] = [*members, right]
        else:
            coordinate(draft, [*members, right], label)
    for word in draft.words:
        if is_coordinating(word):
            clauses = [head(target) for label, target in word.outgoing if label in ("ARG1", "ARG2")]
            _add(draft, word, lexicon().coordinators.get(word.form, "CONJ"), clauses)
        elif word.form in ("such+as", "e.g.", "i.e.") and (first := word.argument("ARG1")):
            _add(draft, word, "APPS", [head(first), content(word)])
        for label, target in word.outgoing:
            if label == "appos":
                _appose(draft, *sorted((head(word), head(target)), key=lambda each: each.index))


def coordinate(draft: Draft, conjuncts: list[Word], label: str) -> None:
    members = [head(word) for word in conjuncts]
    if members[0] is members[-1]:  # they share a copula
        members = [content(predicate(word)) for word in conjuncts]
    span = [word for word in between(draft.words, members[-2], members[-1]) if is_free(word)]
    parts = label.removesuffix("_c").strip("_").replace("-", "+").split("+")
    named = [word for word in span if word.form in parts or word.tag == "CC"] if label.endswith("_c") else []
    named.sort(key=lambda word: (word.form not in parts, word.tag != "CC", -word.index))
    if coordinator := next(iter(named), None) or _mark(span):
        _add(draft, coordinator, lexicon().coordinators.get(coordinator.form, "CONJ"), members)
    else:
        draft.add(members[0], "PAR", members[-1])


def _appose(draft: Draft, first: Word, second: Word) -> None:
    if mark := _mark([word for word in between(draft.words, first, second) if is_free(word)]):
        _add(draft, mark, "APPS", [first, second])
    elif draft.parents(second):
        draft.add(second, "RSTR", first)
    else:
        draft.add(first, "ID" if second.is_name else "RSTR", second)


def _mark(span: list[Word]) -> Word | None:
    marks = [word for word in span if word.form in _MARKS]
    return min(marks, key=lambda word: _MARKS.index(word.form), default=None)


def _add(draft: Draft, coordinator: Word, functor: str, members: list[Word]) -> None:
    if len(members := list(dict.fromkeys(members))) > 1 and coordinator not in members:
        coordinator.is_used = True
        draft.coordinations.append(Coordination(coordinator, functor, members))


def distribute(draft: Draft) -> None:
    """Give the other members the first one's parents, and those of its modifiers that are meant for all."""
    for coordination in sorted(draft.coordinations, key=lambda each: each.members[0].index):
        first, *others = coordination.members
        for (parent, child), label in list(draft.edges.items()):
            if child is first and parent not in others:
                for member in others:
                    draft.add(parent, label, member)
            elif parent is first and child not in others and _is_shared(draft, coordination, child, label):
                for member in others:
                    draft.add(member, label, child)
        if any(member in draft.tops for member in coordination.members):
            draft.tops += [member for member in coordination.members if member not in draft.tops]
    _add_members(draft)


def _is_shared(draft: Draft, coordination: Coordination, child: Word, label: str) -> bool:
    first, last = coordination.members[0], coordination.members[-1]
    if child.index > last.index:
        return not label.endswith("-arg") or not draft.child(last, label)
    if child.index > first.index or coordination.functor == "APPS":
        return False
    if first.is_noun:
        is_determiner = child.argument("BV") or (child.tag == "PRP$" and child.argument("poss"))
        return bool(is_determiner) and last.kind == "n" and not last.governors("BV", "poss")
    actor = draft.child(first, "ACT-arg")
    is_fronted = actor is not None and child.index < actor.index and actor is draft.child(last, "ACT-arg")
    return label == "PREC" or (is_fronted and not label.endswith("-arg"))


def _add_members(draft: Draft) -> None:
    """Where coordinations nest, the inner one's coordinator is a member of the outer."""
    standing_for: dict[Word, Word] = {}
    inner_first = sorted(
        draft.coordinations, key=lambda each: (-each.members[0].index, each.members[-1].index)
    )
    for coordination in inner_first:
        for member in coordination.members:
            draft.add(
                coordination.coordinator, f"{coordination.functor}.member", standing_for.get(member, member)
            )
        standing_for[coordination.members[0]] = coordination.coordinator
