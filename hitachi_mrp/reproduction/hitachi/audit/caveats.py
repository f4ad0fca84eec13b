"""What limits a verdict, from the provenance of the trainings behind it."""

from typing import Any

from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction.hitachi.experiment import ROWS, uses_bert
from hitachi_mrp.reproduction.hitachi.plan import cell_name
from hitachi_mrp.reproduction.likeness import TRAINING_GRAPHS
from hitachi_mrp.reproduction.published import SUBMITTED
from hitachi_mrp.reproduction.results import Results

_FEW = 0.1  # of the paper's training graphs


def contrast_caveats(results: Results, *variants: str) -> list[str]:
    caveats = ["Each variant is one seed, so the interval leaves out the luck of training."]
    likeness = results.require_table3().likeness
    if not likeness.paper_settings:
        caveats.append(f"The layers, schedule and search are those of size {results.size}, not the paper's.")
    if any(map(uses_bert, variants)) and not likeness.bert_large:
        caveats.append("BERT is not the paper's BERT-large.")
    caveats += [note for variant in variants for note in _cut_short(results, variant)]
    if "bert-mtl-ft" in variants:
        caveats.append(
            "Fine-tuning adds its epochs to those of the multi-task run, so that variant trains for longer."
        )
    if SUBMITTED in variants:
        sizes = ", ".join(
            f"{name.upper()} {len(members)}"
            for name in FRAMEWORKS
            if (members := _members(results, SUBMITTED, name))
        )
        caveats.append("The ensembles were chosen on validation set (ii), which flatters them there.")
        caveats += [f"Networks in each: {sizes}. EDS reads the DM ensemble."] if sizes else []
    return caveats + scarce_data(results, *FRAMEWORKS)


def scarce_data(results: Results, *frameworks: str) -> list[str]:
    graphs = results.sizes.get("graphs", {}).get("train", {})
    is_derived = "psd" in frameworks and results.table3 and results.table3.derived_psd
    derived = ["PSD trains on graphs that are derived from DM by rule."] if is_derived else []
    return derived + [
        f"{name.upper()} has {graphs[name]:,} training graphs, where the paper had {TRAINING_GRAPHS[name]:,}."
        for name in frameworks
        if name in graphs and graphs[name] < _FEW * TRAINING_GRAPHS[name]
    ]


def _cut_short(results: Results, variant: str) -> list[str]:
    def kept_last_epoch(training: str, framework: str) -> bool:
        log = _job(results, f"train.{training}")
        return framework in log.get("best", {}) and log["best"][framework]["updates"] == log["updates"]

    names = [
        name.upper()
        for name in FRAMEWORKS
        if any(kept_last_epoch(training, name) for training in _members(results, variant, name))
    ]
    note = f"{ROWS[variant]} was cut short in {', '.join(names)}: the epoch that it kept was the last."
    return [note] if names else []


def _members(results: Results, variant: str, framework: str) -> list[str]:
    return list(_job(results, cell_name(variant, framework)).get("members", []))


def _job(results: Results, name: str) -> dict[str, Any]:
    return dict(results.provenance.get("jobs", {}).get(name, {}))
