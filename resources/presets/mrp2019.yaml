# A shorter schedule for the licensed release. It is a guess: it has not been tried on that data.
all:
  batch_size: 32
  learning_rate: {log10_uniform: [-2.8, -2.5], chosen: 0.002}
  epochs: 20
  patience: 3
