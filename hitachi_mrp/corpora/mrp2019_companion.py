"""The licensed release's sentences, with the tokens, lemmas and tags of its companion data (section 3.1)."""

from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

from hitachi_mrp.corpora.mrp2019_files import Release
from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.entries import one_line
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.text.companion import CompanionFile
from hitachi_mrp.text.inputs import analysed, tokenised
from hitachi_mrp.text.sentence import Sentence
from hitachi_mrp.text.tagger import Tokenised, tag


class _Gap(NamedTuple):
    kind: str  # for the report
    detail: str


def sentences_of(
    texts: Mapping[str, str],
    frameworks: Mapping[str, Collection[str]],
    release: Release,
    folder: str,
    flaws: Counter[str],
    fate: str,
) -> list[Sentence]:
    """Both mappings are by id. A sentence over the limits gets no tokens; `fate` says what becomes of it."""
    with ExitStack() as stack:
        files = [stack.enter_context(closing(CompanionFile(path))) for path in release.companion(folder)]
        holders = {name: file for file in files for name in file.ids()}
        found = {name: _analysed(name, text, holders.get(name)) for name, text in texts.items()}
    gaps = {name: each for name, each in found.items() if isinstance(each, _Gap)}
    _check_coverage(gaps, frameworks, release.root / folder)
    return tag(
        [
            _tokenised(name, texts[name], each, flaws, fate) if isinstance(each, _Gap) else each
            for name, each in found.items()
        ]
    )


def _analysed(name: str, text: str, file: CompanionFile | None) -> Tokenised | _Gap:
    if file is None:
        return _Gap("there is no companion entry", "there is none with its id")
    try:
        return analysed(name, text, file.analysis(name)[0])
    except UserError as error:
        return _Gap("the companion entry is unusable", str(error))


def _check_coverage(
    gaps: Mapping[str, _Gap], frameworks: Mapping[str, Collection[str]], folder: Path
) -> None:
    """Most, and not all: some sentences of each framework are also in the others' files."""
    wanted = Counter(framework for names in frameworks.values() for framework in names)
    lacking = Counter(framework for name in gaps for framework in frameworks[name])
    if bare := [framework for framework in FRAMEWORKS if 2 * lacking[framework] > wanted[framework]]:
        first = next(name for name in gaps if bare[0] in frameworks[name])
        raise UserError(
            f"most {', '.join(bare)} sentences have no usable companion entry in {folder}. "
            + one_line(f"For {first}: {gaps[first].detail}")
        )


def _tokenised(name: str, text: str, gap: _Gap, flaws: Counter[str], fate: str) -> Tokenised:
    try:
        sentence = tokenised(name, text)
    except UserError:
        flaws[f"sentences {fate} as too long"] += 1
        return Tokenised(name, text, [])
    flaws[f"sentences tagged by spaCy, as {gap.kind}"] += 1
    return sentence
