"""The edges that DM names after a construction, such as `compound`, `poss` and `loc`, and multiwords."""

from hitachi_mrp.corpora.derived_psd.draft import Draft
from hitachi_mrp.corpora.derived_psd.heads import content, head, joined_clauses
from hitachi_mrp.corpora.derived_psd.lexicon import lexicon
from hitachi_mrp.corpora.derived_psd.modifiers import adverb_functor, focus_parent
from hitachi_mrp.corpora.derived_psd.words import ADVERBIALS, Word


def add_relations(draft: Draft, word: Word) -> None:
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
        draft.add(focus_parent(target), "RHEM", word)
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
