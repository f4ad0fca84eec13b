"""`scores.json`: all figures of a run, from which its tables and its report are made."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from hitachi_mrp.corpora.semeval.conversion import Agreement
from hitachi_mrp.files import read_json, read_model
from hitachi_mrp.gcn_sem.settings import GcnSemSettings
from hitachi_mrp.reproduction.gcn_sem import places
from hitachi_mrp.reproduction.gcn_sem.counting import Rows, read_counts
from hitachi_mrp.reproduction.gcn_sem.places import GCN_SEM, HITACHI, NO_GCN, ROUND_TRIP
from hitachi_mrp.reproduction.gcn_sem.plan import Study, preset, sentence_limit
from hitachi_mrp.scoring.score import Counts
from hitachi_mrp.scoring.significance import Interval, resampled_change, resampled_f1
from hitachi_mrp.settings import Strict


class Figure(Strict):
    gold: int
    p: float
    r: float
    f: float
    interval: Interval
    change: Interval | None = None  # of F1 minus GCN-Sem's, by the paired bootstrap

    @classmethod
    def of(cls, sentences: Sequence[Counts], gcn_sems: Sequence[Counts] | None) -> Self:
        total = sum(sentences, Counts())
        return cls(
            gold=total.gold,
            p=total.p,
            r=total.r,
            f=total.f,
            interval=Interval.of(resampled_f1(sentences)),
            change=Interval.of(resampled_change(gcn_sems, sentences)) if gcn_sems else None,
        )


class Scores(Strict):
    corpus: str
    size: str
    settings: GcnSemSettings
    sources: list[str]
    figures: dict[str, dict[str, dict[str, Figure]]]  # by system, set of sentences and row of a metric
    agreement: Agreement | None
    corpora: dict[str, Any]  # by test set, the account of its build
    notes: list[str]

    @classmethod
    def read(cls, folder: Path) -> Self:
        return read_model(folder / places.SCORES, cls)

    @classmethod
    def gather(cls, study: Study, folder: Path, corpora: dict[str, Any], notes: list[str]) -> Self:
        counts: dict[str, dict[str, Rows]] = {}
        for source in study.sources:
            for system in (*study.systems(source), ROUND_TRIP):
                counts.setdefault(system, {}).update(read_counts(folder / places.counts(system, source)))
        figures = {
            system: {
                name: _figures(rows, counts[GCN_SEM][name] if system in (NO_GCN, HITACHI) else {})
                for name, rows in sets.items()
            }
            for system, sets in counts.items()
        }
        agreement = folder / places.agreement()
        return cls(
            corpus=study.corpus,
            size=study.size,
            settings=study.settings,
            sources=study.sources,
            figures=figures,
            agreement=Agreement(**read_json(agreement)) if study.has_makers_files else None,
            corpora=corpora,
            notes=notes,
        )

    @property
    def test_sets(self) -> list[str]:
        """In the paper's order, which has French last."""
        names = [name for source in self.sources for name in places.test_sets(source)]
        return sorted(names, key=lambda name: name.startswith("french"))

    @property
    def has_papers_size(self) -> bool:
        paper = GcnSemSettings.resolve()
        return (self.settings.elmo, self.settings.tagger) == (paper.elmo, paper.tagger)

    @property
    def caveats(self) -> list[str]:
        return caveats(self.corpus, self.size, self.settings)

    @property
    def setting(self) -> str:
        return f"on the {self.corpus} corpus, size {self.size}"


def _figures(rows: Rows, gcn_sems: Rows) -> dict[str, Figure]:
    return {row: Figure.of(sentences, gcn_sems.get(row)) for row, sentences in rows.items()}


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


def _flat(settings: GcnSemSettings) -> dict[str, Any]:
    sections = {"elmo": settings.elmo, "tagger": settings.tagger}
    values = {f"{name}.{key}": value for name, section in sections.items() for key, value in section}
    return {"seed": settings.seed} | values
