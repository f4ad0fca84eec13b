# The schedule for 32 short training sentences, at 2 updates an epoch.
all:
  min_count: 2
  batch_size: 16
  learning_rate: {log10_uniform: [-2.4, -2.1], chosen: 0.006}
  epochs: 120
  patience: 10
  min_updates: 100
