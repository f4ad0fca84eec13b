"""PSD graphs derived from DM graphs by rule, as extra training data. This is not in the paper.

The rules follow the Prague tectogrammatical guidelines for English and the sample's training sentences.
Their graphs are an approximation, without frames, and never serve as gold for a score.
"""

from hitachi_mrp.frameworks.sdp.derived_psd.derivation import derive_psd

__all__ = ["derive_psd"]
