"""A part of a built corpus as MRP, for other parsers to train and test on."""

import hashlib
from collections.abc import Iterator, Sequence

from hitachi_mrp.corpora.catalogue import CORPORA, CorpusSource
from hitachi_mrp.corpora.converter import builders_digest
from hitachi_mrp.corpora.store import CONTENTS, EXTRA, CorpusStore, own_test
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import cache_folder
from hitachi_mrp.graphs.mrp import encode


def _parts_of(source: CorpusSource) -> dict[str, list[str]]:
    """Each name that a user can give, with the stored parts that it stands for."""
    parts = {name: [name] for name in ("train", "stopping", "tuning")}
    parts |= {"validation": ["stopping", "tuning"], "test": ["test"]}
    parts |= {EXTRA: [EXTRA]} if source.has_extra_data else {}
    parts |= {"evaluation": list(map(own_test, source.evaluation_set))} if source.evaluation_set else {}
    return parts | {name: [own_test(name)] for name in source.own_tests}


def stored_parts(corpus: str, part: str) -> list[str]:
    """The stored parts that a name stands for. A test split may also go by its name in `corpus.json`."""
    parts = _parts_of(CORPORA[corpus])
    if stored := parts.get(part) or next((each for each in parts.values() if each == [part]), None):
        return stored
    raise UserError(f"the {corpus} corpus has no part `{part}`. Its parts are {', '.join(parts)}.")


def cached_store(corpus: str) -> CorpusStore:
    """The store's place follows from the data, code and rules that build it, so it is never out of date."""
    digest = hashlib.sha256(repr([builders_digest(), CORPORA[corpus].digests()]).encode()).hexdigest()
    return CorpusStore(cache_folder() / "corpora" / f"{corpus}-{digest[:16]}")


def is_built(store: CorpusStore) -> bool:
    return (store.folder / CONTENTS).exists()


def mrp_lines(
    corpus: str, store: CorpusStore, parts: Sequence[str], frameworks: Sequence[str]
) -> Iterator[str]:
    """The graphs, framework by framework. One that is not its annotators' own says so in `provenance`."""
    for name in (each for each in store.contents.graphs[parts[0]] if each in frameworks):
        for part in parts:
            for example in store.examples(part, name):
                yield encode(example.graphs[name], CORPORA[corpus].provenance(example.graphs[name])) + "\n"
