"""The supported frameworks. Training, ensembling and parsing know frameworks only from here.

`graphs.graph.FRAMEWORKS` is another list: the five of MRP 2019, which are the columns of the paper's tables.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace

from hitachi_mrp.frameworks.amr.model import AMR
from hitachi_mrp.frameworks.eds.model import EDS
from hitachi_mrp.frameworks.head import Framework
from hitachi_mrp.frameworks.sdp.model import DM, PSD
from hitachi_mrp.frameworks.ucca.model import UCCA
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.improved.amr import ImprovedAmrCodec
from hitachi_mrp.improved.amr_model import amr_head
from hitachi_mrp.improved.eds import ImprovedEdsCodec
from hitachi_mrp.improved.sdp import ImprovedDmCodec, ImprovedPsdCodec
from hitachi_mrp.improved.settings import (
    ImprovedAmrSettings,
    ImprovedEdsSettings,
    ImprovedSdpSettings,
    ImprovedUccaSettings,
)
from hitachi_mrp.improved.ucca import ImprovedUccaCodec
from hitachi_mrp.improved.ucca_model import ucca_head

# Each of the paper's five gets our switches. While they are off, its head is the paper's class, and its
# codec does as the paper's does. The codec's class is fixed, since decoding switches can come later.
_FRAMEWORKS = [
    replace(DM, settings=ImprovedSdpSettings, codec=ImprovedDmCodec),
    replace(PSD, settings=ImprovedSdpSettings, codec=ImprovedPsdCodec),
    replace(EDS, settings=ImprovedEdsSettings, codec=ImprovedEdsCodec),
    replace(UCCA, settings=ImprovedUccaSettings, codec=ImprovedUccaCodec, head=ucca_head),
    replace(AMR, settings=ImprovedAmrSettings, codec=ImprovedAmrCodec, head=amr_head),
]
REGISTRY: dict[str, Framework] = {framework.name: framework for framework in _FRAMEWORKS}
"""A framework comes after the one that it builds on."""


def frameworks_of(task: str) -> list[str]:
    """The frameworks that a task trains."""
    if task == "shared":
        return list(FRAMEWORKS)
    if task == "multitask":
        return [name for name, framework in REGISTRY.items() if framework.multitask]
    return [name for name, framework in REGISTRY.items() if framework.task == task]


def foundations_of(*frameworks: str) -> list[str]:
    """The frameworks whose graphs these start from."""
    return [base for name in frameworks if (base := REGISTRY[name].builds_on)]


def with_foundations(frameworks: Collection[str]) -> list[str]:
    """These frameworks and those that they build on, in the order in which they are parsed."""
    needed = {*frameworks, *foundations_of(*frameworks)}
    return [name for name in REGISTRY if name in needed]


def folders_of(frameworks: Iterable[str]) -> set[str]:
    """The folders of `frameworks/` with the code of these frameworks and of their foundations."""
    return {REGISTRY[name].task for each in frameworks for name in (each, *foundations_of(each))}
