# What `open-mini` takes of each treebank of `open`. It is sized for a quarter of an hour on two cores.
# `without` has the sentences that recur in held-out data of `open` which this slice does not read.
# tests/corpora/test_open.py names any that is missing.
wsj:
  train:
    max_words: 30
    without: [wsj01/20150009, wsj01/20182002, wsj01/20190001, wsj01/20190002, wsj01/20190003, wsj01/20190004,
      wsj01/20190005, wsj01/20199002]
  development: {share: 0.15, max_words: 30, without: [wsj00/20022001]}
ucca-ewt:
  train:
    max_words: 30
    without: [ewt/018465-0022, ewt/018562-0001, ewt/024132-0003, ewt/026883-0001, ewt/030126-0001,
      ewt/035899-0001, ewt/036133-0003, ewt/039856-0001, ewt/043020-0012, ewt/043020-0016, ewt/062167-0001,
      ewt/074896-0001, ewt/079375-0001, ewt/101972-0001, ewt/110441-0004, ewt/110441-0011, ewt/111583-0007,
      ewt/162422-0001, ewt/162422-0002, ewt/162567-0001, ewt/185045-0002, ewt/200429-0001, ewt/200957-0001,
      ewt/201972-0003, ewt/207629-0001, ewt/263870-0001, ewt/303922-0001, ewt/326439-0003, ewt/326439-0011,
      ewt/346960-0001, ewt/348369-0008, ewt/360698-0004, ewt/361348-0001, ewt/365630-0001, ewt/385281-0007]
  development:
    share: 0.4
    without: [ewt/099279-0003, ewt/139456-0003, ewt/198455-0001, ewt/356361-0004]
  test: {share: 0}
amr-little-prince:
  development:
    share: 0.6
    without: [little-prince/lpp_1943.95, little-prince/lpp_1943.98, little-prince/lpp_1943.115,
      little-prince/lpp_1943.117, little-prince/lpp_1943.215, little-prince/lpp_1943.224,
      little-prince/lpp_1943.270]
  test: {share: 0}
amr-wiser:
  train: {without: [wiser/batch04.37]}
amr-silver:
  train: {share: 0.06, max_words: 20}
