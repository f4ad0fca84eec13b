# The schedule for 73 training sentences, at 10 updates an epoch. It was set on the validation sentences.
all:
  min_count: 2
  batch_size: 8
  learning_rate: {log10_uniform: [-2.6, -2.2], chosen: 0.004}
  epochs: 120
  patience: 15
  min_updates: 300
