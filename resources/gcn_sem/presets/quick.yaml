# On top of `small`: minutes, to see that everything runs.
elmo:
  size: 64
  cells: 64
  layers: 1
  filters: [16, 16, 32]
  vocabulary: 500
  epochs: 1
tagger:
  gcn_size: 96
  lstm_size: 64
  dropout: 0.1
  learning_rate: 0.01
  epochs: 2
