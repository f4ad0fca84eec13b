"""The five frameworks, as training, ensembling and parsing see them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from hitachi_mrp.frameworks.amr.codec import AmrCodec
from hitachi_mrp.frameworks.amr.model import AmrHead
from hitachi_mrp.frameworks.codec import Codec
from hitachi_mrp.frameworks.eds.codec import EdsCodec
from hitachi_mrp.frameworks.eds.model import EdsHead
from hitachi_mrp.frameworks.head import Head
from hitachi_mrp.frameworks.sdp.codec import DmCodec, PsdCodec
from hitachi_mrp.frameworks.sdp.model import DmHead, SdpHead
from hitachi_mrp.frameworks.ucca.codec import UccaCodec
from hitachi_mrp.frameworks.ucca.model import UccaHead
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.scoring.framework_metrics import labeled_dependencies, labeled_yields
from hitachi_mrp.scoring.score import Counts


@dataclass(frozen=True)
class Framework:
    codec: type[Codec]
    head: type[Head]
    task: str  # frameworks with one task are trained together (section 4.3)
    stopping_metric: Callable[[Iterable[Graph], Iterable[Graph]], Counts] | None = None  # else the loss (A.1)
    ensembles: bool = False  # A.3
    builds_on: str | None = None  # the framework whose predicted graphs it starts from (section 5)


REGISTRY = {
    "dm": Framework(DmCodec, DmHead, "sdp", labeled_dependencies, ensembles=True),
    "psd": Framework(PsdCodec, SdpHead, "sdp", labeled_dependencies, ensembles=True),
    "eds": Framework(EdsCodec, EdsHead, "eds", builds_on="dm"),
    "ucca": Framework(UccaCodec, UccaHead, "ucca", labeled_yields, ensembles=True),
    "amr": Framework(AmrCodec, AmrHead, "amr"),
}


def frameworks_of(task: str) -> list[str]:
    """The frameworks that a task trains. Multi-task training leaves EDS to transfer (section 8)."""
    if task == "multitask":
        return [name for name, framework in REGISTRY.items() if not framework.builds_on]
    return [name for name, framework in REGISTRY.items() if framework.task == task]


def folders_of(frameworks: Iterable[str]) -> set[str]:
    """The folders of `frameworks/` with these frameworks' code, and with that of those they build on."""
    names = [name for each in frameworks for name in (each, *foundations_of(each))]
    return {kind.__module__.split(".")[2] for n in names for kind in (REGISTRY[n].codec, REGISTRY[n].head)}


def foundations_of(*frameworks: str) -> list[str]:
    """The frameworks whose graphs these start from."""
    return [base for name in frameworks if (base := REGISTRY[name].builds_on)]
