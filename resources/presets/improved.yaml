# Our additions to the paper's system: the default of `hitachi-mrp train`, and the base of the row `improved`.
# docs/settings.md explains each.
sdp:
  annealing: true
  grammar_labels: true
  likely_nodes: true
  single_top: true
eds:
  repaired_dm: true
ucca:
  annealing: true
  counted_non_terminals: true
  softmax_parents: true
  tree_decoding: true
amr:
  annealing: true
  informed_edges: true
  softmax_parents: true
  concept_lexicon: true
  known_phrases: true
  senses_by_arguments: true
  repetition_penalty: 3
  copy_bonus: 1.5
  repaired_amr: true
  decoder_type: shallow wide
  lambda_coverage: 0.1
  lambda_generation: 0.5
