# The network that `hitachi-mrp reproduce improved` trains, over presets/small.yaml and presets/improved.yaml.
min_count: 8
min_concept_count: 2
word_feature: false
lemma_size: 48
pos_size: 24
entity_size: 16
glove_mlp: 64
bert_mlp: 320
standardised_bert: true
word_drop: 0.05
pos_drop: 0.1
lemma_drop: 0.2
encoder_layers: 3
encoder_size: 256
encoder_dropout: 0.2
edge_mlp: 256
label_mlp: 64
frame_mlp: 128
biaffine_dropout: 0.1
edge_dropout: 0.15
label_dropout: 0.15
frame_dropout: 0.2
anchor_label_size: 16
anchor_lstm_size: 48
anchor_dropout: 0.1
pointer_dropout: 0.2
position_size: 32
order_lstm_size: 112
shallow_wide_size: 192
decoder_dropout: 0.25
learning_rate: 0.0025
adam_betas: [0.9, 0.95]
max_gradient_norm: 5
batch_size: 96
epochs: 5
patience: null
min_updates: 0
extra_data: true
ucca_repeats: 3
gold_amr_repeats: 3
weights:
  dm: {edge: 1, label: 1, frame: 0.3}
  psd: {edge: 0.5, label: 0.5}
  eds: {anchor: 0.5}
  ucca: {edge: 0.5, label: 0.5, remote: 0.5, decoder: 0.5}
  amr: {edge: 0.5, label: 0.5, decoder: 1, coverage: 0.1}
