"""PSD graphs derived from DM graphs by rule, which stand in for the licensed ones.

The rules follow the Prague tectogrammatical guidelines for English and the sample's training sentences.
Their graphs are an approximation, without frames, and never serve as a test set.
This module has the order of the rules, and chooses those that a word gets.
"""

from hitachi_mrp.corpora.redwoods.psd import arguments, coordination, heads, modifiers
from hitachi_mrp.corpora.redwoods.psd.draft import Draft, Word, read_words
from hitachi_mrp.corpora.redwoods.psd.relatives import add_relative_clauses
from hitachi_mrp.corpora.redwoods.psd.unattached import attach_roots, attach_words, choose_top
from hitachi_mrp.corpora.sdp_nodes import psd_node
from hitachi_mrp.graphs.graph import Edge, Graph
from hitachi_mrp.text.sentence import Sentence


def derive_psd(dm: Graph, sentence: Sentence) -> Graph:
    """The PSD graph that the rules give. Each node has its token's index as its id."""
    if not sentence.tokens:
        return Graph(sentence.id, "psd", sentence.text)
    draft = Draft(read_words(dm, sentence))
    heads.rehead(draft)
    heads.find_copulas(draft.words)
    add_relative_clauses(draft)
    # Verbs go first, as they claim the adjectives and prepositions that are their complements.
    for word in sorted(draft.words, key=lambda word: not word.is_verb):
        _add_roles(draft, word)
    for word in draft.words:
        modifiers.add_relations(draft, word)
    coordination.find_coordinations(draft)
    arguments.share_subjects(draft)
    choose_top(draft)
    attach_roots(draft)
    attach_words(draft)
    coordination.distribute(draft)
    return _graph(draft, sentence)


def _add_roles(draft: Draft, word: Word) -> None:
    """Convert the word's numbered arguments."""
    first = word.argument("ARG1")
    if heads.is_modal(word) or coordination.is_coordinating(word) or word.form == "such+as":
        return
    if word.copula:
        arguments.add_copula_arguments(draft, word, word.copula)
        if not word.is_preposition:
            arguments.add_complements(draft, word)
    elif word.kind == "c":
        if clause := word.argument("ARG2"):
            draft.add(heads.head(clause), "PREC", word)
    elif heads.is_subordinator(word):
        modifiers.add_subordinator(draft, word)
    elif word.is_preposition:
        if first:
            modifiers.add_preposition(draft, word, first)
    elif word.is_verb:
        arguments.add_verb_arguments(draft, word)
    else:
        if first and word.kind != "n":
            modifiers.add_modifier(draft, word, first)
        arguments.add_complements(draft, word)


def _graph(draft: Draft, sentence: Sentence) -> Graph:
    tops = sorted(word.index for word in draft.tops)
    arcs = sorted((parent.index, child.index, label) for (parent, child), label in draft.edges.items())
    kept = sorted({*tops, *(index for arc in arcs for index in arc[:2])})
    nodes = [psd_node(index, sentence.tokens[index], None) for index in kept]
    return Graph(sentence.id, "psd", sentence.text, tops, nodes, [Edge(*arc) for arc in arcs])
