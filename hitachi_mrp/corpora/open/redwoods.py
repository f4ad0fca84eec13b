"""EDS from Redwoods, DM derived from that by rule, and PSD derived from the DM."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hitachi_mrp.corpora.companion import annotate
from hitachi_mrp.corpora.derived_psd import derive_psd
from hitachi_mrp.corpora.downloads import fetch, source
from hitachi_mrp.corpora.limits import MAX_TOKENS
from hitachi_mrp.corpora.open import sources
from hitachi_mrp.corpora.open.slices import EVERY, WHOLE, Slice
from hitachi_mrp.corpora.redwoods.dm import derive_dm
from hitachi_mrp.corpora.redwoods.dm_config import DmConfig
from hitachi_mrp.corpora.redwoods.profiles import Wanted, read_profile
from hitachi_mrp.corpora.sentence import Example
from hitachi_mrp.corpora.splits import divide
from hitachi_mrp.corpora.treebank import Treebank
from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.validation import problems
from hitachi_mrp.scoring.metrics import METRICS, own_metric
from hitachi_mrp.scoring.mrp import score_mrp

STOPPING_SHARE = 0.25  # as in Appendix A


@dataclass(frozen=True)
class Redwoods:
    semi: Mapping[str, list[str]]
    dm_config: DmConfig

    def wsj(self, sections: Iterable[str], sample: Sequence[Example], part: Slice = WHOLE) -> Treebank:
        """Section 00 validates, but for the sentences of `sample`, which has the organisers' own graphs."""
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
        """In DM and EDS. Derived PSD is too far from gold to be a test."""
        treebank = Treebank(profile, [])
        treebank.test = self._pinned([profile], treebank.skipped)
        for example in treebank.test:
            example.graphs.pop("psd", None)
        return treebank

    def added(self, folder: Path, number: int) -> Treebank:
        """A user's own profile, all for training. The number keeps apart folders of one name."""
        treebank = Treebank(f"redwoods-added-{number}-{folder.name}", [])
        treebank.train = self._examples(folder, treebank.skipped, prefix=f"added-{number}/")
        if not treebank.train:
            raise UserError(f"the profile {folder} has no usable item; skipped: {dict(treebank.skipped)}")
        return treebank

    def agreement(self, sample: Sequence[Example]) -> dict[str, Any]:
        """By framework, the F1 of the converted graphs against the organisers' own, from end to end."""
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
        self, folder: Path, skipped: Counter[str], wanted: Wanted = EVERY.has, prefix: str = ""
    ) -> list[Example]:
        profile = read_profile(folder, self.semi, wanted)
        skipped.update(profile.skipped)
        if len({item.id for item in profile.items}) < len(profile.items):
            raise UserError(f"the profile {folder} gives one i-id to two items")
        sentences = annotate({prefix + item.id: item.text for item in profile.items})
        examples = []
        for item, sentence in zip(profile.items, sentences, strict=True):
            eds = replace(item.eds, id=sentence.id)
            dm = derive_dm(eds, sentence, self.dm_config, self.semi, item.variables)
            if len(sentence.tokens) > MAX_TOKENS:
                skipped["too long"] += 1
            elif problems(eds) or problems(dm):
                skipped["ill-formed or empty graph"] += 1
            else:
                psd = derive_psd(dm, sentence)
                examples.append(
                    Example(sentence, {"dm": dm, "eds": eds} | ({} if problems(psd) else {"psd": psd}))
                )
        return examples


def pinned_folder(profile: str) -> Path:
    [folder] = {fetch(source(name)).parent for name in sources.redwoods_files([profile])}
    return folder


def _in_wsj(sample: Sequence[Example]) -> set[str]:
    """The ids that the sample's sentences have here. Redwoods numbers the WSJ as the task does."""
    return {f"{sources.WSJ_DEVELOPMENT}/{example.sentence.id}" for example in sample}
