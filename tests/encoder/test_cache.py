import multiprocessing
import os
import shutil
import signal
from types import SimpleNamespace

import numpy as np
import pytest

from hitachi_mrp import digests as storage
from hitachi_mrp.encoder import cache
from hitachi_mrp.encoder.cache import FeatureStore
from hitachi_mrp.errors import UserError

SENTENCES = [("Owls", "hunt", "."), (), ("Mice",), ("a b", "語"), ("Mice",), ("Voles", "dig")]


class Lengths:
    """A token's features are its length and its position. Each call is logged in a file."""

    shape = (1, 2)

    def __init__(self, log, cache_key="lengths", is_batch_invariant=False):
        self.log, self.cache_key, self.is_batch_invariant = log, cache_key, is_batch_invariant
        log.touch()

    def embed(self, sentences):
        with self.log.open("a") as file:
            print(len(sentences), file=file)
        return [
            np.float32([(len(token), place) for place, token in enumerate(tokens)]).reshape(-1, 1, 2)
            for tokens in sentences
        ]

    def batch_sizes(self):
        return [int(line) for line in self.log.read_text().split()]


class Killed(Lengths):
    def embed(self, sentences):
        os.kill(os.getpid(), signal.SIGKILL)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HITACHI_MRP_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def extractor(tmp_path):
    return Lengths(tmp_path / "log")


def cached_features(extractor, sentences, corpus="owls"):
    store = FeatureStore(extractor, corpus)
    store.add(sentences)
    return store


def exit_codes(target, *arguments, copies=1):
    processes = [
        multiprocessing.get_context("fork").Process(target=target, args=arguments) for _ in range(copies)
    ]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    return [process.exitcode for process in processes]


def test_features_are_written_in_batches_and_read_by_tokens(extractor, monkeypatch):
    monkeypatch.setattr(cache, "SENTENCES_AT_ONCE", 2)
    store = cached_features(extractor, SENTENCES)
    assert extractor.batch_sizes() == [2, 2, 1]
    assert store["Owls", "hunt", "."].tolist() == [[[4, 0]], [[4, 1]], [[1, 2]]]
    for tokens in SENTENCES:
        np.testing.assert_array_equal(store[tokens], extractor.embed([tokens])[0], strict=True)
    assert ("Mice",) in store and ("Owls",) not in store
    with pytest.raises(KeyError):
        store["Owls", "hunt"]


def test_a_corpus_may_have_no_tokens(extractor):
    assert cached_features(extractor, [[]])[()].shape == (0, 1, 2)
    assert () not in cached_features(extractor, [])


def test_the_same_sentences_in_any_order_are_computed_once(extractor):
    cached_features(extractor, SENTENCES)
    assert cached_features(extractor, SENTENCES[::-1])["Voles", "dig"].tolist() == [[[5, 0]], [[3, 1]]]
    assert extractor.batch_sizes() == [5]


def test_other_tokens_or_weights_are_computed_anew(extractor):
    for sentences in ([["a", "b"]], [["a b"]], [["ab"]], [["a"], ["b"]], [["A", "b"]]):
        cached_features(extractor, sentences)
    cached_features(Lengths(extractor.log, "retrained"), [["a", "b"]])
    assert len(extractor.batch_sizes()) == 6


def test_a_subset_costs_nothing_and_a_superset_only_its_new_sentences(extractor, monkeypatch):
    monkeypatch.setattr(cache, "SENTENCES_IN_A_SHARD", 2)
    cached_features(extractor, SENTENCES)
    assert cached_features(extractor, [["Voles", "dig"]])["Voles", "dig"].tolist() == [[[5, 0]], [[3, 1]]]
    store = cached_features(extractor, [*SENTENCES, ["Bats"]])
    assert extractor.batch_sizes() == [2, 2, 1, 1]
    for tokens in [*SENTENCES, ["Bats"]]:
        np.testing.assert_array_equal(store[tokens], extractor.embed([tokens])[0], strict=True)


def test_another_corpus_takes_nothing_from_this_one(extractor):
    cached_features(extractor, SENTENCES)
    cached_features(extractor, SENTENCES[:1], corpus="larks")
    assert extractor.batch_sizes() == [5, 1]


def test_corpora_share_features_that_no_batch_can_change(tmp_path):
    extractor = Lengths(tmp_path / "log", is_batch_invariant=True)
    cached_features(extractor, SENTENCES)
    store = cached_features(extractor, [SENTENCES[-1], ["Larks"]], corpus="larks")
    assert extractor.batch_sizes() == [5, 1]
    assert store["Voles", "dig"].tolist() == [[[5, 0]], [[3, 1]]]


def test_processes_that_start_together_share_one_computation(extractor):
    together = multiprocessing.get_context("fork").Barrier(3)
    sentences = [[str(number)] for number in range(5000)]

    def job():
        together.wait()
        assert cached_features(extractor, sentences)[["4999"]].tolist() == [[[4, 0]]]

    assert exit_codes(job, copies=3) == [0, 0, 0]
    assert sum(extractor.batch_sizes()) == 5000


def test_a_killed_process_leaves_nothing_in_the_way(extractor, folder):
    assert exit_codes(cached_features, Killed(extractor.log), SENTENCES) == [-signal.SIGKILL]
    assert len(list(folder.rglob("*.h5"))) == 1  # its draft
    store = cached_features(extractor, SENTENCES)
    assert store[["Mice"]].tolist() == [[[4, 0]]]
    assert list(folder.rglob("*.h5")) == list(store.folder.glob("*.h5"))


def test_a_full_disk_is_reported_before_any_work(extractor, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=10))
    with pytest.raises(UserError, match="GB are needed"):
        cached_features(extractor, SENTENCES)
    assert extractor.batch_sizes() == []


def test_a_damaged_cache_is_named(extractor):
    [path] = cached_features(extractor, SENTENCES).folder.glob("*.h5")
    path.write_bytes(path.read_bytes()[:-8])
    with pytest.raises(UserError, match=f"{path.name} is damaged"):
        cached_features(extractor, SENTENCES)


def test_a_large_file_is_hashed_again_only_when_it_changes(tmp_path, monkeypatch):
    hashed, file_digest = [], storage.file_digest
    monkeypatch.setattr(storage, "file_digest", lambda path: hashed.append(path) or file_digest(path))
    weights, other = tmp_path / "weights", tmp_path / "other"
    weights.write_bytes(b"0" * 2_000_000)
    other.write_bytes(b"1" * 2_000_000)
    first = storage.fingerprint_of("method", [weights])
    assert storage.fingerprint_of("method", [weights]) == first
    assert storage.fingerprint_of("another method", [weights]) != first
    assert hashed == [weights]
    shutil.copystat(weights, other)
    other.replace(weights)
    assert storage.fingerprint_of("method", [weights]) != first
