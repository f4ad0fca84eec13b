# From the predicates of recent releases of the English Resource Grammar to those of release 1214. Listed
# here is only what the general rule, the nearest sense in the 1214 SEM-I, would get wrong.

predicates:
  # Degree words have become surface predicates.
  _enough_x_comp: comp_enough
  _less_x_comp: comp_less
  _more_x_comp: comp
  _so_x_comp: comp_so
  _too_x_comp: comp_too
  more_comp: comp

  basic_free_relative_q: free_relative_q
  basic_numbered_hour: numbered_hour
  def_poss_q: def_explicit_q
  defdate_q: def_explicit_q
  era: named
  mod: loc_nonsp
  one+more_a: much-many_a
  quant: udef_q
  unspec_a: unspec_adj

  _please_a_1: polite
  _so_a_also: _so_a_1
  _so_a_truly: _so_a_true
  _though_a_1: _though_x

# The constant argument that a predicate has only in 1214.
constants: {polite: please}

# Words that have a predicate of their own in 1214, by their present predicate.
words:
  _far_a_from: {further: _further_a_1}

# Senses that the treebank of 1214 leaves unresolved on a preposition, though its SEM-I lists them.
unresolved_senses: [dir, loc, state]

# Verbs whose clause was ARG2 when its subject is raised, as in "she seems to know".
raising_verbs: [_appear_v_to, _seem_v_to]

# Besides the conjunctions in _c, these have left and right arguments.
coordinations: [discourse, fw_seq, implicit_conj, num_seq]

# The part of speech of an unknown word, by the start of its tag.
parts_of_speech: {fw: n, jj: a, nn: n, rb: a, vb: v}

# The task's data keeps the tag of an unknown word with one of these.
kept_tags: [vb, vbp]

# From an inflected unknown word to its stem: the first pattern that matches, with what replaces it.
inflections:
  nns: &s_form
    - ['(?<=..)ies$', 'y']
    - ['(ss|sh|ch|x)es$', '\1']
    - ['(?<![isu])s$', '']
  vbz: *s_form
  vbd: &participle
    - ['ied$', 'y']
    - ['([bdgmnprt])\1(ed|ing)$', '\1']
    - ['([^aeiou]at|[dr]g|[cuvz]|[^s]s|[^aeiourl]l|[^aeiou][aiou][bdgkmr])(ed|ing)$', '\1e']
    - ['(ed|ing)$', '']
  vbg: *participle
  vbn: *participle
