wsj:
  train: {max_words: 30}
  development: {share: 0.15, max_words: 30}
ucca-ewt:
  train: {max_words: 30}
  development: {share: 0.4}
  test: {share: 0}
amr-little-prince:
  development: {share: 0.6}
  test: {share: 0}
amr-wiser: {}
amr-silver:
  train: {share: 0.06, max_words: 20}
