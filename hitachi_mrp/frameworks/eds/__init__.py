"""Section 5: EDS, converted from DM. `codec` runs the three steps.

(i) `words` reads the DM graph, and `surface` makes the surface nodes by `rules` and a `lexicon`.
(ii) `abstract` adds the abstract nodes, with the regressions of `classifier`, which learn from `gold`.
(iii) `model` anchors them (equation 15), with the fast scores of `anchors`.
"""
