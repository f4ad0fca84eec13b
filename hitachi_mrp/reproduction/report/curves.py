"""A run's learning curves, with the trainings of one framework in one plot."""

from collections import defaultdict
from pathlib import Path

from markupsafe import Markup

from hitachi_mrp.files import read_json
from hitachi_mrp.frameworks.registry import REGISTRY
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction.hitachi.experiment import ROWS
from hitachi_mrp.reproduction.report.page import absent, figures, folded
from hitachi_mrp.reproduction.report.plots import Curve, curve_plot
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.training.curves import validation_figure
from hitachi_mrp.training.stopping import JOINT

TASK_TITLES = {"sdp": "DM and PSD", "eds": "EDS", "ucca": "UCCA", "amr": "AMR", "multitask": "Multi-task"}


def learning_curves(folder: Path) -> list[Markup]:
    validation: dict[str, list[Curve]] = defaultdict(list)
    training: dict[str, list[Curve]] = defaultdict(list)
    for variant, title in ROWS.items():
        for path in sorted((folder / layout.CURVES).glob(f"{variant}.*json")):
            log = read_json(path)
            criteria = [JOINT] if JOINT in log["best"] else list(log["best"])
            task = "multitask" if JOINT in criteria else REGISTRY[criteria[0]].task
            training[task].append(Curve(title, [(point["epoch"], point["loss"]) for point in log["curve"]]))
            for name in criteria:
                validated = [point for point in log["curve"] if point["validation"]]
                points = [
                    (at["epoch"], validation_figure(name, at["validation"][name])[1]) for at in validated
                ]
                validation[name].append(Curve(title, points, log["best"][name]["epoch"]))
    if not training:
        return [absent("These results have no learning curves.")]
    names = list(ROWS.values())
    above = [
        curve_plot(
            validation[name],
            TASK_TITLES["multitask"] if name == JOINT else name.upper(),
            f"validation {validation_figure(name, 0)[0]}",
            names,
        )
        for name in (*FRAMEWORKS, JOINT)
        if name in validation
    ]
    below = [
        curve_plot(training[task], title, "training loss", names)
        for task, title in TASK_TITLES.items()
        if task in training
    ]
    caption = (
        "What early stopping watched on validation set (i). Each line is one training, so a search has "
        "several. A dot marks the epoch that was kept. Trainings weigh the parts of a loss differently, so "
        "compare the shapes of losses and not their heights."
    )
    losses = figures(below, "The mean over each epoch.")
    return [figures(above, caption), folded("Training loss", losses)]
