# The recorded run: the paper's tagger for fewer epochs, on an ELMo that one core can train.
elmo:
  size: 256
  cells: 256
  filters: [16, 32, 64, 64, 80]
  highways: 1
  vocabulary: 2000
  dropout: 0.2
  learning_rate: 0.004
  batch_size: 16
tagger:
  learning_rate: 0.003
  epochs: 30
