# The settings of results/open-paper, on top of `--corpus open --size paper`. docs/results.md has the command.
all:
  patience: 5
# DM's values of Table 4, so that its joint run serves PSD too.
sdp:
  pos_drop: 0.1
  lemma_drop: 0.2
  encoder_layers: 3
  encoder_dropout: 0.25
  biaffine_dropout: 0.45
  label_dropout: 0.33
  learning_rate: 0.000858
  lambda_label: 0.021
