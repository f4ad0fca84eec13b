# The schedule for the open corpus on two cores. docs/settings.md has the reasons.
bert: google-bert/bert-base-uncased:8
all:
  min_count: 3
  encoder_size: 96
  batch_size: 32
  learning_rate: {log10_uniform: [-2.6, -2.3], chosen: 0.004}
  adam_betas: [0.9, 0.95]
  epochs: 5
  patience: 3
  encoder_dropout: {choices: [0.1, 0.2], chosen: 0.15}
  biaffine_dropout: {choices: [0.05, 0.1], chosen: 0.1}
  label_dropout: 0.2
  frame_dropout: 0.25
  pointer_dropout: 0.2
eds:
  epochs: 2
ucca:
  epochs: 7

# The sixth row: `bert-sfl` with the switches of docs/settings.md.
improved:
  sdp:
    annealing: true
    extra_data: true
    grammar_labels: true
    likely_nodes: true
    learning_rate: 0.006
    lambda_label: 0.04
    # DM's values of Table 4, so that one run serves both.
    pos_drop: 0.1
    lemma_drop: 0.2
  eds:
    extra_data: true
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
    decoder_type: shallow wide
    lambda_coverage: 0.1
    lambda_generation: 0.5
    min_count: 2
    label_mlp: 64
