# The schedule for the open corpus. Every training runs until it has converged. docs/settings.md has the
# reasons.
bert: google-bert/bert-base-uncased:8
trials: {sdp: 2, ucca: 2, amr: 1}
all:
  min_count: 3
  encoder_size: 128
  batch_size: 32
  learning_rate: {log10_uniform: [-2.8, -2.5], chosen: 0.002}
  adam_betas: [0.9, 0.95]
  epochs: 60
  patience: 3
  encoder_dropout: {choices: [0.1, 0.2], chosen: 0.15}
  biaffine_dropout: {choices: [0.05, 0.1], chosen: 0.1}
  label_dropout: 0.2
  frame_dropout: 0.25
  pointer_dropout: 0.2
# PSD takes DM's chosen values of Table 4, so that one joint training of `bert-sfl` serves both. This section
# also reaches fine-tuning, which takes the values under `sdp`: those of Table 5.
sdp:
  pos_drop: {choices: [0.1, 0.2, 0.4], chosen: {dm: 0.1, psd: 0.1, sdp: 0.2}}
  lemma_drop: {choices: [0.1, 0.2, 0.4], chosen: 0.2}
  lambda_label: {uniform: [0.02, 0.03], chosen: {dm: 0.021, psd: 0.021, sdp: 0.025}}
ucca:
  patience: 6  # its epochs are short, and its validation score is noisy
multitask:
  batch_size: 64

# The sixth row: `bert-sfl` with the switches of improved.yaml, and these changes.
improved:
  sdp:
    extra_data: true
    epochs: 5
    learning_rate: 0.006
    lambda_label: 0.04
  eds:
    extra_data: true
  ucca:
    epochs: 15
  amr:
    epochs: 7
    min_count: 2
    label_mlp: 64
