"""The notes on how a run's data and models differ from the paper's."""

from collections.abc import Mapping
from math import exp
from typing import Any

from hitachi_mrp.gcn_sem.settings import GcnSemSettings
from hitachi_mrp.reproduction.gcn_sem.places import ELMO, GCN_SEM
from hitachi_mrp.reproduction.gcn_sem.study import Study, hitachi_settings, preset, sentence_limit


def notes(study: Study, records: Mapping[str, Mapping[str, Any]]) -> list[str]:
    """`records` are those of the provenance, by job."""
    ours, paper = study.settings, GcnSemSettings.resolve()
    remarks = []
    if study.why_demo:
        remarks.append(f"This is the demo corpus, because the task's cannot be had: {study.why_demo}")
    sizes = {
        "ELMo": (ours.elmo.size, paper.elmo.size),
        "GCN": (ours.tagger.gcn_size, paper.tagger.gcn_size),
        "biLSTM": (ours.tagger.lstm_size, paper.tagger.lstm_size),
        "epochs": (ours.tagger.epochs, paper.tagger.epochs),
    }
    listed = ", ".join(f"{name} {mine} ({theirs})" for name, (mine, theirs) in sizes.items())
    remarks.append(f"Sizes, with the paper's in brackets: {listed}. Each model is one run, of one seed.")
    for source in study.sources:
        elmo, tagger = (records[f"train.{system}.{source}"] for system in (ELMO, GCN_SEM))
        (likelihood,), (kept,) = elmo["best"].values(), tagger["best"].values()
        remarks.append(
            f"{source.capitalize()}: ELMo has {elmo['parameters']:,} parameters, and learnt from the "
            f"{elmo['tokens']:,} training tokens alone. Its development perplexity is "
            f"{exp(-likelihood['value']):.1f}, over {elmo['vocabulary']:,} words. The tagger is that of "
            f"epoch {kept['epoch']}."
        )
    return remarks


def caveats(corpus: str, size: str, settings: GcnSemSettings) -> list[str]:
    """What no table may be read without."""
    remarks = []
    if limit := sentence_limit(corpus, size):
        remarks.append(
            f"The quick setting keeps at most {limit} sentences of each part, whatever the notes on the "
            "splits say, and hardly trains. It shows that everything runs, and says nothing about accuracy."
        )
    ours, usual = _flat(settings), _flat(GcnSemSettings.resolve(preset(corpus, size)))
    if changed := [f"{key} is {value} ({usual[key]})" for key, value in ours.items() if value != usual[key]]:
        remarks.append(f"Changed settings, with those of size {size} in brackets: {', '.join(changed)}.")
    return remarks


def hitachi_size(corpus: str, size: str) -> str:
    ours, paper = hitachi_settings(preset(corpus, size)), hitachi_settings("paper")
    keys = {"encoder_size": "biLSTM", "edge_mlp": "edge MLP", "label_mlp": "label MLP", "epochs": "epochs"}
    listed = ", ".join(f"{name} {getattr(ours, key)} ({getattr(paper, key)})" for key, name in keys.items())
    return f"The Hitachi parser's sizes, with its paper's in brackets: {listed}. It had no search."


def _flat(settings: GcnSemSettings) -> dict[str, Any]:
    sections = {"elmo": settings.elmo, "tagger": settings.tagger}
    values = {f"{name}.{key}": value for name, section in sections.items() for key, value in section}
    return {"seed": settings.seed} | values
