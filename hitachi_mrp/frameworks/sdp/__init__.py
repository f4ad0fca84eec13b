"""Section 4: DM and PSD.

`preprocess` lays a graph over the tokens, `model` predicts arcs and DM's frames (equations 6 to 13),
`settings` weighs the losses (equation 14), and `codec` and `frames` rebuild the graph (section 4.4).
"""
