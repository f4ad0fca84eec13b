# Values that the GCN-Sem paper does not give. docs/deviations.md has the reason for each.
seed: 1
elmo:  # the shape of the original ELMo
  cells: 4096
  layers: 2
  character_size: 16
  filters: [32, 32, 64, 128, 256, 512, 1024]
  highways: 2
  vocabulary: 150000
  dropout: 0.1
  learning_rate: 0.001
  adam_betas: [0.9, 0.999]
  max_gradient_norm: 5.0
  annealing: true
  batch_size: 32
  epochs: 10
  patience: null
  min_updates: 0
tagger:
  input_dropout: 0.1
  head_tags: [pos_offset, offset]
  projective: true
  learning_rate: 0.001
  adam_betas: [0.9, 0.999]
  max_gradient_norm: 5.0
  annealing: true
  patience: null
  min_updates: 0
