# The values of section 4.2 of the GCN-Sem paper. guesses.yaml has the rest.
elmo:
  size: 1024
tagger:
  gcn: true
  gcn_size: 256
  lstm_size: 300
  dropout: 0.5
  batch_size: 16
  epochs: 100
