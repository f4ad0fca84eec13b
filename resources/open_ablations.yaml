# `open-ablations` narrows the training data of `open-mini` (open_mini.yaml), so that the 150 trainings of all
# ablations can converge in a few core-hours.
train:
  wsj: {max_words: 25}
  ucca-ewt: {max_words: 20}
  amr-silver: {share: 0.04}
# No ablation chooses among trials, so most of the validation data serves early stopping.
stopping_share: 0.75
