# Values that the paper gives in its text rather than in Tables 4 and 5.
trials: {sdp: 20, ucca: 50, amr: 25}  # A.2
bert: google-bert/bert-large-uncased  # 3.1
all:
  min_count: 4  # 3.1
  beam_width: 5  # 7.3
  deep_small_size: 512  # under Table 4
  shallow_wide_size: 1024
