# Table 5, as published, including the fine-tuning values that its footnote calls bugs.
architecture:
  word_size: 100
  lemma_size: 100
  pos_size: 100
  entity_size: 100
  glove_mlp: 125
  elmo_mlp: 512
  encoder_layers: 3
  encoder_size: 512
  edge_mlp: 600
  label_mlp: 600
  frame_mlp: 600
  decoder_type: deep small
multitask:
  word_drop: 0.2
  pos_drop: 0.2
  lemma_drop: 0.2
  encoder_dropout: 0.5
  biaffine_dropout: 0.45
  edge_dropout: 0.25
  label_dropout: 0.33
  learning_rate: 0.00006
  adam_betas: [0.9, 0.999]
  lambda_biaffine: 1.0
  lambda_label: 0.15
  lambda_frame: 0.5
  lambda_remote: 0.5
  lambda_pointer: 0.08
  lambda_generation: 1.2
  lambda_coverage: 1.0
  epochs: 60
  batch_size: 128
fine_tuning:
  sdp:
    word_drop: 0.1
    pos_drop: 0.2
    lemma_drop: 0.2
    encoder_dropout: 0.25
    biaffine_dropout: 0.45
    edge_dropout: 0.25
    learning_rate: 0.001
    adam_betas: [0, 0.95]
    frame_dropout: 0.55
    label_dropout: 0.33
    lambda_label: 0.025
    lambda_frame: 0.5
    epochs: 50
    batch_size: 64
  ucca:
    word_drop: 0.1
    pos_drop: 0.1
    lemma_drop: 0.4
    encoder_dropout: 0.5
    biaffine_dropout: 0.2
    edge_dropout: 0.25
    learning_rate: 0.00117
    adam_betas: [0, 0.95]
    label_dropout: 0.25
    pointer_dropout: 0.5
    lambda_edge: 0.3
    lambda_label: 0.3
    lambda_remote: 0.2
    lambda_pointer: 0.2
    epochs: 40
    batch_size: 100
  amr:
    word_drop: 0.1
    pos_drop: 0.2
    lemma_drop: 0.2
    encoder_dropout: 0.1
    biaffine_dropout: 0.2
    edge_dropout: 0.25
    learning_rate: 0.00059
    adam_betas: [0, 0.95]
    label_dropout: 0.33
    decoder_dropout: 0.33
    lambda_label: 0.395
    lambda_coverage: 0.339
    lambda_generation: 0.271
    epochs: 50
    batch_size: 64
