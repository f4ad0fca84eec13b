bert: google-bert/bert-base-uncased:8
all:
  min_count: 3
  batch_size: 32
  encoder_size: 128
  learning_rate: {log10_uniform: [-2.7, -2.4], chosen: 0.003}
  epochs: 8
  patience: 3
