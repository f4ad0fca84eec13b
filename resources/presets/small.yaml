# `--size small`: narrow layers, BERT-base and a short search. The corpus's own overlay follows this one.
trials: {sdp: 3, ucca: 3, amr: 3}
bert: google-bert/bert-base-uncased
all:
  word_size: 32
  lemma_size: 32
  pos_size: 32
  entity_size: 16
  glove_mlp: 64
  elmo_mlp: 128
  bert_mlp: 128
  encoder_layers: 2
  encoder_size: 80
  edge_mlp: 160
  label_mlp: 48
  frame_mlp: 96
  pointer_attention_size: 64
  position_size: 32
  order_lstm_size: 64
  deep_small_size: 96
  shallow_wide_size: 128
  anchor_label_size: 16
  anchor_lstm_size: 32
  # Narrow layers underfit at the paper's rates of up to 0.5.
  encoder_dropout: {choices: [0.1, 0.25], chosen: 0.25}
  biaffine_dropout: {choices: [0.1, 0.2], chosen: 0.15}
  edge_dropout: {choices: [0.1, 0.2], chosen: 0.15}
