import pytest

from hitachi_mrp.reproduction.workflow import worker
from hitachi_mrp.reproduction.workflow.worker import Attempts


@pytest.fixture
def attempt(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def start(commit, step="step"):
        monkeypatch.setattr(worker, "commit", lambda: commit)
        started = Attempts("job", step)
        started.note_progress()
        return started

    return start


def commits(counted):
    return [each.commit for each in counted]


def test_a_continued_training_counts_the_attempts_with_its_settings(attempt):
    attempt("a", step="other settings")
    attempt("b")
    assert commits(attempt("c").finish("inputs")) == ["b", "c"]


def test_a_training_that_was_found_finished_keeps_the_commit_that_made_it(attempt):
    attempt("a").finish("inputs")
    assert commits(attempt("b").finish("inputs")) == ["a", "b"]
    assert commits(attempt("c").finish("other data")) == ["c"]


def test_any_other_job_starts_afresh(attempt):
    attempt("a")
    assert commits(attempt("b").finish(None)) == ["b"]
