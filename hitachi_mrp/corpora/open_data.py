"""The entry points of the corpus `open`."""

from hitachi_mrp.corpora.open.build import build_open
from hitachi_mrp.corpora.open.sources import DOWNLOADS

__all__ = ["DOWNLOADS", "build_open"]
