"""Sections 4 to 7: the paper's system for each framework.

A framework's folder is named after its task, and has at least three modules. `settings` has the
hyperparameters and the loss weights. `codec` has the pre- and post-processing, which needs no Chainer.
`model` has the network, and ends with the `Framework` that `hitachi_mrp.registry` lists.
"""
