# On top of `quick`: the schedule for a few dozen short sentences.
elmo:
  epochs: 10
tagger:
  epochs: 40
