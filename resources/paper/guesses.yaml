# Values that the paper does not give. docs/deviations.md has the reason for each.
seed: 1
precision: mixed
all:
  bert_mlp: 512
  max_gradient_norm: 5.0
  patience: null
  min_updates: 0
  pointer_attention_size: 512
  position_size: 100
  order_lstm_size: 512
eds:  # its encoder and optimiser are those that Table 4 chose for DM
  anchor_label_size: 100
  anchor_lstm_size: 256
  anchor_dropout: 0.25
  epochs: 50
  batch_size: 64
multitask:
  frame_dropout: 0.55
  pointer_dropout: 0.5
  decoder_dropout: 0.33
