# The schedule of `hitachi-mrp train`, for a corpus of some tens to some thousands of graphs.
all:
  min_count: 2
  batch_size: 16
  learning_rate: 0.004
  epochs: 200
  patience: 15
  min_updates: 300
