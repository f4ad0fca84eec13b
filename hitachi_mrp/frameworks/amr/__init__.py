"""Section 7: AMR.

7.1: `preprocess` turns a graph into a `tree` with anonymised `entities`, which `recogniser` finds in new
text and `values` reads. 7.2: `generator` produces the nodes (equation 23). 7.3: `beam` searches for them,
`model` predicts their edges, `settings` weighs the losses (equation 24), and `codec` rebuilds the graph.
"""
