"""Section 6: UCCA.

`preprocess` serialises a graph (section 6.1), `model` has the networks (equations 16 to 21), `settings`
weighs the losses (equation 22), and `codec` rebuilds the graph (section 6.3).
"""
