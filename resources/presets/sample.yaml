# The schedule for 73 training sentences, at 5 updates an epoch. It was set on the validation sentences.
all:
  min_count: 2
  batch_size: 15
  learning_rate: {log10_uniform: [-2.5, -2.2], chosen: 0.005}
  epochs: 200
  patience: 15
  min_updates: 300
