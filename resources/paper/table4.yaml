# Table 4, as published. A searched setting has `choices`, `uniform` or `log10_uniform`, and under
# `chosen` the value of each framework's best model.
common:
  word_size: 100
  lemma_size: 100
  pos_size: 100
  entity_size: 100
  glove_mlp: 125
  elmo_mlp: 512
  word_drop: {choices: [0.1, 0.2, 0.4], chosen: 0.1}
  pos_drop: {choices: [0.1, 0.2, 0.4], chosen: {dm: 0.1, psd: 0.4, ucca: 0.1, amr: 0.2}}
  lemma_drop: {choices: [0.1, 0.2, 0.4], chosen: {dm: 0.2, psd: 0.1, ucca: 0.4, amr: 0.2}}
  encoder_layers: {choices: [2, 3], chosen: {dm: 3, psd: 2, ucca: 2, amr: 3}}
  encoder_size: {choices: [256, 512], chosen: 512}
  encoder_dropout: {choices: [0.1, 0.25, 0.5], chosen: {dm: 0.25, psd: 0.5, ucca: 0.5, amr: 0.1}}
  biaffine_dropout: {choices: [0.2, 0.45], chosen: {dm: 0.45, psd: 0.2, ucca: 0.2, amr: 0.2}}
  edge_dropout: {choices: [0.25, 0.4], chosen: 0.25}
  learning_rate:
    log10_uniform: [-3.32, -2.92]
    chosen: {dm: 0.000858, psd: 0.000675, ucca: 0.00117, amr: 0.00059}
  adam_betas:
    choices: [[0.9, 0.999], [0, 0.95]]
    chosen: {dm: [0.9, 0.999], psd: [0.9, 0.999], ucca: [0, 0.95], amr: [0, 0.95]}
sdp:
  edge_mlp: 600
  label_mlp: 600
  frame_mlp: 600
  frame_dropout: {choices: [0.2, 0.55], chosen: 0.55}
  label_dropout: {choices: [0.33, 0.5], chosen: {dm: 0.33, psd: 0.5}}
  lambda_label: {uniform: [0.02, 0.03], chosen: {dm: 0.0210, psd: 0.0242}}
  lambda_frame: 0.5
  epochs: 50
  batch_size: 64
ucca:
  edge_mlp: {choices: [400, 500, 600], chosen: 500}
  label_mlp: {choices: [400, 500, 600], chosen: 400}
  label_dropout: {choices: [0.25, 0.33], chosen: 0.25}
  pointer_dropout: 0.5
  lambda_edge: 0.3
  lambda_label: 0.3
  lambda_remote: 0.2
  lambda_pointer: 0.2
  epochs: 40
  batch_size: 100
amr:
  edge_mlp: 600
  label_mlp: 600
  label_dropout: {choices: [0.33, 0.5], chosen: 0.33}
  decoder_type: {choices: [deep small, shallow wide], chosen: deep small}
  decoder_dropout: {choices: [0.25, 0.33, 0.5], chosen: 0.33}
  lambda_label: {uniform: [0.1, 0.5], chosen: 0.395}
  lambda_coverage: {uniform: [0.2, 0.4], chosen: 0.339}
  lambda_generation: {uniform: [0.2, 0.4], chosen: 0.271}
  epochs: 50
  batch_size: 64
