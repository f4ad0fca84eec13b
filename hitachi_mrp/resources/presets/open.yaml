# The schedule for the open corpus on two cores. It was set on validation data. docs/settings.md has the reasons.
bert: google-bert/bert-base-uncased:8
all:
  min_count: 3
  encoder_size: 96
  batch_size: 32
  learning_rate: {log10_uniform: [-2.6, -2.3], chosen: 0.004}
  adam_betas: [0.9, 0.95]
  epochs: 7
  patience: 3
  psd_repeats: 7
  encoder_dropout: {choices: [0.1, 0.2], chosen: 0.15}
  biaffine_dropout: {choices: [0.05, 0.1], chosen: 0.1}
  label_dropout: 0.2
  frame_dropout: 0.25
  pointer_dropout: 0.2
eds:
  epochs: 3
amr:
  batch_size: 24
  epochs: 21
  patience: 5
  encoder_dropout: {choices: [0.2, 0.3], chosen: 0.25}
multitask:
  amr_repeats: 3
