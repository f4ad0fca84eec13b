"""The treebanks that `open` takes from Redwoods, each with EDS, derived DM and derived PSD."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from hitachi_mrp.corpora.converter import PLAIN, Converter
from hitachi_mrp.corpora.downloads import fetch, source
from hitachi_mrp.corpora.open import sources
from hitachi_mrp.corpora.open.sources import EVERY, WHOLE, Slice
from hitachi_mrp.corpora.redwoods.conversion import ILL_FORMED, TOO_LONG, Conversion
from hitachi_mrp.corpora.redwoods.dm_config import DmConfig
from hitachi_mrp.corpora.redwoods.profiles import read_profile
from hitachi_mrp.corpora.splits import divide
from hitachi_mrp.corpora.treebank import Treebank
from hitachi_mrp.errors import UserError
from hitachi_mrp.scoring.metrics import METRICS, own_metric
from hitachi_mrp.scoring.mrp import score_mrp
from hitachi_mrp.text.sentence import Example

STOPPING_SHARE = 0.25  # as in Appendix A


Wanted = Callable[[str, str], bool]
"""Whether to take an item, given its id and its text."""


@dataclass(frozen=True)
class Redwoods:
    """Makes treebanks of profiles, with the grammar's SEM-I and its rules for DM."""

    semi: Mapping[str, list[str]]
    dm_config: DmConfig
    converter: Converter = PLAIN

    def wsj(self, sections: Iterable[str], sample: Sequence[Example], part: Slice = WHOLE) -> Treebank:
        """Section 00 is the validation data, except for `sample`, which has the organisers' own graphs."""
        skipped: Counter[str] = Counter()
        others = part.development.model_copy(update={"without": part.development.without | _in_wsj(sample)})
        train = self._pinned(sections, skipped, part.train.has)
        development = self._pinned([sources.WSJ_DEVELOPMENT], skipped, others.has)
        return Treebank("wsj", train, *divide(development, STOPPING_SHARE), skipped=skipped)

    def other_domains(self) -> Treebank:
        treebank = Treebank("redwoods-other-domains", [])
        treebank.extra = self._pinned(sources.OTHER_DOMAINS, treebank.skipped)
        return treebank

    def test_split(self, profile: str) -> Treebank:
        """A test set in DM and EDS. Derived PSD is too far from gold to be a test."""
        treebank = Treebank(profile, [])
        treebank.test = self._pinned([profile], treebank.skipped)
        for example in treebank.test:
            example.graphs.pop("psd", None)
        return treebank

    def added(self, folder: Path, number: int) -> Treebank:
        """A user's own profile, all for training. The number keeps apart folders of one name.

        Its text may be under a licence, so it stays out of the cache.
        """
        treebank = Treebank(f"redwoods-added-{number}-{folder.name}", [])
        treebank.train = self._examples(folder, treebank.skipped, prefix=f"added-{number}/", keep=False)
        if not treebank.train:
            raise UserError(f"the profile {folder} has no usable item; skipped: {dict(treebank.skipped)}")
        return treebank

    def agreement(self, sample: Sequence[Example]) -> dict[str, Any]:
        """The F1 of the converted graphs against the organisers' own, from end to end, by framework."""
        ids = _in_wsj(sample)
        converted = self._pinned([sources.WSJ_DEVELOPMENT], Counter(), lambda item_id, _: item_id in ids)
        scores = {}
        for name in ("eds", "dm", "psd"):
            by_text = {each.sentence.text: each.graphs[name] for each in converted if name in each.graphs}
            gold = [each.graphs[name] for each in sample if each.sentence.text in by_text]
            ours = [replace(by_text[graph.text or ""], id=graph.id) for graph in gold]
            scores[name] = {
                "n": len(gold),
                "mrp": score_mrp(gold, ours)[name].all.f,
                own_metric(name): METRICS[own_metric(name)].score(name, gold, ours).total().f,
            }
        return scores

    def _pinned(
        self, profiles: Iterable[str], skipped: Counter[str], wanted: Wanted = EVERY.has
    ) -> list[Example]:
        return [each for name in profiles for each in self._examples(pinned_folder(name), skipped, wanted)]

    def _examples(
        self,
        folder: Path,
        skipped: Counter[str],
        wanted: Wanted = EVERY.has,
        prefix: str = "",
        keep: bool = True,
    ) -> list[Example]:
        items = [(name, analysis) for name, analysis in read_profile(folder) if wanted(name, analysis.marked)]
        conversion, analyses = self._conversion, [analysis for _, analysis in items]
        outcomes = self.converter.map(
            conversion.examples, analyses, Example | str, given=conversion.digest, keep=keep
        )
        by_id: dict[str, Example | str] = {}
        for (name, _), outcome in zip(items, outcomes, strict=True):
            if isinstance(outcome, str) and outcome not in (TOO_LONG, ILL_FORMED):
                skipped[outcome] += 1  # it has no EDS, and so needs no id of its own
            elif prefix + name in by_id:
                raise UserError(f"the profile {folder} gives one i-id to two items")
            else:
                by_id[prefix + name] = outcome
        skipped.update(outcome for outcome in by_id.values() if isinstance(outcome, str))
        return [each.renamed(name) for name, each in by_id.items() if isinstance(each, Example)]

    @cached_property
    def _conversion(self) -> Conversion:
        return Conversion(self.semi, self.dm_config)


def pinned_folder(profile: str) -> Path:
    [folder] = {fetch(source(name)).parent for name in sources.redwoods_files([profile])}
    return folder


def _in_wsj(sample: Sequence[Example]) -> set[str]:
    """The ids that the sample's sentences have here. Redwoods numbers the WSJ as the task does."""
    return {f"{sources.WSJ_DEVELOPMENT}/{example.sentence.id}" for example in sample}
