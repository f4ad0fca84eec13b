"""Where things lie in GCN-Sem's run folder, and the sets of sentences that are scored."""

from pathlib import Path

from hitachi_mrp.corpora.semeval import SOURCES
from hitachi_mrp.corpora.store import own_test
from hitachi_mrp.reproduction.workflow import layout

GCN_SEM, NO_GCN, HITACHI = "gcn-sem", "no-gcn", "hitachi"
ELMO, ROUND_TRIP = "elmo", "round-trip"
WHOLE = "whole"  # stands for the training, development and test parts together

SCORES, CURVES = "scores.json", "curves.json"


def corpus(source: str) -> Path:
    return layout.WORK / "corpora" / source


def model(system: str, source: str) -> Path:
    return layout.model(f"{system}-{source}")


def graphs(system: str, name: str) -> Path:
    return layout.predictions(f"{system}.{name}")


def counts(system: str, source: str) -> Path:
    """Each sentence's, by set and by row of a metric."""
    return layout.WORK / "counts" / f"{system}.{source}.json"


def agreement() -> Path:
    return layout.WORK / "agreement.json"


def development(source: str) -> str:
    return f"{SOURCES[source].test}-dev"


def test_sets(source: str) -> dict[str, str]:
    """By name, their parts in the stored corpus."""
    return {SOURCES[source].test: "test"} | {name: own_test(name) for name in SOURCES[source].own_tests}


def scored_sets(system: str, source: str) -> dict[str, str]:
    """The Hitachi parser is compared in domain only."""
    tests = {SOURCES[source].test: "test"} if system == HITACHI else test_sets(source)
    return tests | {development(source): "stopping"}
