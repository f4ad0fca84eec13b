# The schedule of the default run. It was set on validation data.
# docs/settings.md has the reasons.
bert: google-bert/bert-base-uncased:4
trials: {sdp: 2, ucca: 2, amr: 1}
all:
  min_count: 2
  encoder_size: 96
  batch_size: 16
  learning_rate: {log10_uniform: [-2.4, -2.2], chosen: 0.005}
  adam_betas: [0.9, 0.95]
  epochs: 4
  encoder_dropout: {choices: [0.1, 0.2], chosen: 0.1}
  biaffine_dropout: {choices: [0.05, 0.1], chosen: 0.05}
  label_dropout: 0.1
  frame_dropout: 0.2
  pointer_dropout: 0.2
eds:
  epochs: 1
multitask:
  batch_size: 32
