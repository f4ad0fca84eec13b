"""PSD graphs derived from DM graphs by rule, which stand in for the licensed ones.

The rules follow the Prague tectogrammatical guidelines for English and the sample's training sentences.
Their graphs are an approximation, without frames, and never serve as a test set.
"""

from hitachi_mrp.corpora.derived_psd.derivation import derive_psd

__all__ = ["derive_psd"]
