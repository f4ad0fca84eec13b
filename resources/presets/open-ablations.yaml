# The schedule of the recorded ablations. Every training runs until it has converged, and repeats differ only
# in their seed. docs/settings.md has the reasons.
random_search: false
all:
  min_count: 2
  encoder_size: 96
  batch_size: 16
  learning_rate: 0.004
  adam_betas: [0.9, 0.95]
  epochs: 60
  patience: 4
  encoder_dropout: 0.1
  biaffine_dropout: 0.05
  label_dropout: 0.1
  frame_dropout: 0.2
  pointer_dropout: 0.2
multitask:
  batch_size: 32
