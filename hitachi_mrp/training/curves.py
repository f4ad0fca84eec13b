"""Learning curves, from the logs of training runs."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from hitachi_mrp.registry import REGISTRY
from hitachi_mrp.training.stopping import JOINT


def validation_measure(framework: str, value: float) -> tuple[str, float]:
    """The name and value of a framework's criterion, or of `JOINT`. The log has a loss as its negative."""
    is_f1 = framework != JOINT and REGISTRY[framework].stopping_metric
    return ("labelled F1", value) if is_f1 else ("loss", -value)


def _multitask_measure(criterion: str, value: float) -> tuple[str, float]:
    return "loss", -value


def draw_curves(logs: Mapping[str, Any], path: Path) -> None:
    """Draw a column for each task: the training loss, and under it validation with the kept epoch."""
    figure = Figure(figsize=(3.6 * len(logs) + 0.4, 5.4), layout="constrained")
    columns = figure.subplots(2, len(logs), sharex="col", squeeze=False).T
    for (above, below), log in zip(columns, logs.values(), strict=True):
        epochs = [point["epoch"] for point in log["curve"]]
        above.plot(epochs, [point["loss"] for point in log["curve"]], color="0.3")
        title = "Multi-task" if JOINT in log["best"] else " and ".join(log["best"]).upper()
        above.set(title=title, ylabel="training loss")
        read = _multitask_measure if JOINT in log["best"] else validation_measure
        for name, best in log["best"].items():
            measure, kept = read(name, best["value"])
            points = [point for point in log["curve"] if point["validation"]]
            values = [read(name, point["validation"][name])[1] for point in points]
            [line] = below.plot(
                [point["epoch"] for point in points],
                values,
                label=f"{name.upper()}, kept epoch {best['epoch']}",
            )
            below.plot(best["epoch"], kept, "o", color=line.get_color())
            below.set(xlabel="epoch", ylabel=f"validation {measure}")
        below.legend(frameon=False)
    figure.savefig(path, dpi=120)
