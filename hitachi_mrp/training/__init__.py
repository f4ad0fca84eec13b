"""Section 8 and Appendix A: training, multi-task learning, early stopping and ensembles.

Start at `trainer.Training`, which trains a `network.Network` in the loop of `loop`.
"""
