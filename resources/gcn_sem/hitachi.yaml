# The Hitachi UCCA parser beside GCN-Sem. Each size changes the one before it, and `small` changes the presets
# of the open corpus. At the paper's size it has Table 4's values.
small: {encoder_size: 96, epochs: 15, patience: null, batch_size: 16, learning_rate: 0.003}
quick: {epochs: 2, learning_rate: 0.01}
demo: {epochs: 40, min_count: 2}
