"""EDS from Redwoods, and DM derived from it by rule."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hitachi_mrp.corpora.companion import annotate
from hitachi_mrp.corpora.downloads import fetch, source
from hitachi_mrp.corpora.limits import MAX_TOKENS
from hitachi_mrp.corpora.open import sources
from hitachi_mrp.corpora.redwoods.check import agreement
from hitachi_mrp.corpora.redwoods.dm import derive_dm
from hitachi_mrp.corpora.redwoods.dm_agreement import agreement_with_companion, agreement_with_gold_tokens
from hitachi_mrp.corpora.redwoods.dm_config import DmConfig
from hitachi_mrp.corpora.redwoods.profiles import read_profile
from hitachi_mrp.corpora.sentence import Example
from hitachi_mrp.corpora.splits import divide
from hitachi_mrp.corpora.treebank import Treebank
from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.validation import problems

STOPPING_SHARE = 0.25  # as in Appendix A


@dataclass(frozen=True)
class Redwoods:
    semi: Mapping[str, list[str]]
    dm_config: DmConfig

    def pinned(self) -> Treebank:
        skipped: Counter[str] = Counter()
        train, development, test = (
            self._examples(map(_pinned_folder, profiles), skipped)
            for profiles in (sources.REDWOODS_TRAIN, sources.REDWOODS_DEVELOPMENT, sources.REDWOODS_TEST)
        )
        return Treebank("redwoods", train, *divide(development, STOPPING_SHARE), test, skipped)

    def added(self, folder: Path, number: int) -> Treebank:
        """A user's own profile, all for training. The number keeps apart folders of one name."""
        treebank = Treebank(f"redwoods-added-{number}-{folder.name}", [])
        treebank.train = self._examples([folder], treebank.skipped, prefix=f"added-{number}/")
        if not treebank.train:
            raise UserError(f"the profile {folder} has no usable item; skipped: {dict(treebank.skipped)}")
        return treebank

    def conversions(self, sample: Sequence[Example]) -> dict[str, Any]:
        """How well both conversions give the organisers' own graphs of the sample."""
        converted = read_profile(_pinned_folder(sources.REDWOODS_CHECK), self.semi).items
        scores = {
            "redwoods-to-eds": agreement(converted, [example.graphs["eds"] for example in sample]),
            "eds-to-dm": agreement_with_companion(sample, self.dm_config, self.semi),
            "eds-to-dm-with-gold-tokens": agreement_with_gold_tokens(sample, self.dm_config, self.semi),
        }
        return {
            name: {"n": len(score.graphs), "f": score.all.f}
            | {kind: counts.f for kind, counts in score.counts.items() if counts.gold}
            for name, score in scores.items()
        }

    def _examples(self, folders: Iterable[Path], skipped: Counter[str], prefix: str = "") -> list[Example]:
        examples = []
        for folder in folders:
            profile = read_profile(folder, self.semi)
            skipped.update(profile.skipped)
            if len({item.id for item in profile.items}) < len(profile.items):
                raise UserError(f"the profile {folder} gives one i-id to two items")
            sentences = annotate({prefix + item.id: item.text for item in profile.items})
            for item, sentence in zip(profile.items, sentences, strict=True):
                eds = replace(item.eds, id=sentence.id)
                dm = derive_dm(eds, sentence, self.dm_config, self.semi, item.variables)
                if len(sentence.tokens) > MAX_TOKENS:
                    skipped["too long"] += 1
                elif problems(eds) or problems(dm):
                    skipped["ill-formed or empty graph"] += 1
                else:
                    examples.append(Example(sentence, {"dm": dm, "eds": eds}))
        return examples


def _pinned_folder(profile: str) -> Path:
    [folder] = {fetch(source(name)).parent for name in sources.redwoods_files(profile)}
    return folder
