"""General neural layers on Chainer. Nothing here depends on a framework or on the graph type.

A batch is *packed*: its sequences lie end to end in one matrix, with no padding (see `packing`).
Shape letters: B sequences, N rows of a packed batch, L the longest sequence, D an input size,
H a hidden size, K layers, R directions, C classes.
"""
