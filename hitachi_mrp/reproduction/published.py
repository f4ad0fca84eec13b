"""The paper's own numbers, from `resources/paper/`."""

from hitachi_mrp.files import read_resource
from hitachi_mrp.graphs.graph import FRAMEWORKS


def table3() -> dict[str, dict[str, float]]:
    """MRP F1 on the evaluation set, by variant and then by framework or `average`."""
    table = read_resource("paper/table3.yaml")
    return {
        variant: {column: score for column, (score, _) in zip(table["columns"], cells, strict=True)}
        for variant, cells in table["rows"].items()
    }


def lpps(kind: str = "all") -> dict[str, float]:
    """Table 2's F1 on LPPS for one type of tuple, which the paper gives only for the SFL ensemble."""
    table = read_resource("paper/table2.yaml")
    column = table["columns"].index(kind)
    rows = {"average": "all"} | {name: name for name in FRAMEWORKS}
    return {name: table["rows"][row]["lpps"][column][0] for name, row in rows.items()}
