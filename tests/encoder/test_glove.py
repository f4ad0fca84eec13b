import subprocess
import sys

import numpy as np
import pytest
from gensim.models import KeyedVectors

from hitachi_mrp.encoder.glove import WordVectors
from hitachi_mrp.errors import UnavailableError, UserError
from tests.pretrained import write_tiny_glove


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HITACHI_MRP_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def vectors_of(tmp_path):
    def write(text):
        path = tmp_path / "vectors.txt"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return WordVectors(path)

    return write


def test_the_exact_surface_comes_before_its_lower_case(vectors_of):
    vectors = vectors_of("turkey 1 2\nTurkey 3 4\n")
    assert vectors.dimension == 2
    assert vectors.lookup(["Turkey", "TURKEY", "turkey"], or_lower_case=True).tolist() == [
        [3, 4],
        [1, 2],
        [1, 2],
    ]
    assert vectors.lookup(["TURKEY"]).tolist() == vectors.lookup(["owl"]).tolist() and not vectors.is_stand_in
    assert vectors.lookup([]).shape == (0, 2)


def test_unknown_words_share_one_fixed_normal_vector(tmp_path):
    one, other = (write_tiny_glove(tmp_path / f"{seed}.txt", ["owl"], 900, seed) for seed in (1, 2))
    root, empty, known = WordVectors(one).lookup(["<ROOT>", "", "owl"])
    assert root.tolist() == empty.tolist() == WordVectors(other).lookup(["vole"])[0].tolist()
    assert root.tolist() != known.tolist()
    assert root.std() == pytest.approx(1 / 30, rel=0.1)
    assert root.mean() == pytest.approx(0, abs=0.004)


def test_vectors_are_those_that_gensim_reads(tmp_path):
    words = [f"word{number}" for number in range(500)]
    path = write_tiny_glove(tmp_path / "glove.txt", words)
    with_header = tmp_path / "word2vec.txt"
    with_header.write_text("500 8\n" + path.read_text())
    expected = KeyedVectors.load_word2vec_format(with_header)[words]
    for each in (path, with_header):
        np.testing.assert_array_equal(WordVectors(each).lookup(words), expected, strict=True)


def test_words_may_hold_spaces_and_line_separators(vectors_of):
    words = [",", ". . .", "route 66", "a\u00a0b", "\u0085", "\u2028"]
    vectors = vectors_of("".join(f"{word} {row} 0\n" for row, word in enumerate(words)))
    assert vectors.lookup(words)[:, 0].tolist() == [0, 1, 2, 3, 4, 5]


def test_marks_blank_lines_and_repeated_words_are_tolerated(vectors_of):
    vectors = vectors_of("\ufeffowl 1 2 \r\n\r\nowl 3 4\r\nvole 5 6")
    assert vectors.lookup(["owl", "vole"]).tolist() == [[1, 2], [5, 6]]


def test_a_changed_file_is_read_again(vectors_of):
    first = vectors_of("owl 1 2\n")
    assert first.lookup(["owl"]).tolist() == [[1, 2]]
    second = vectors_of("owl 1 3\n")
    assert second.lookup(["owl"]).tolist() == [[1, 3]]
    assert first.fingerprint != second.fingerprint


def test_later_jobs_do_not_import_gensim(vectors_of, tmp_path):
    assert vectors_of("owl 1 2\n").dimension == 2
    script = (
        "import sys, pathlib; from hitachi_mrp.encoder.glove import WordVectors;"
        "print(WordVectors(pathlib.Path(sys.argv[1])).lookup(['owl']).tolist(), 'gensim' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script, tmp_path / "vectors.txt"], text=True)
    assert output == "[[1.0, 2.0]] False\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no word vectors"),
        ("owl\nvole\n", "has no word vectors"),
        ("owl 1 2\n\nvole 3", "line 3: expected a word and 2"),
        ("owl 1 2\nvole 3 four\n", "line 2"),
        ("owl 1 nan\n", "line 1"),
        ("3 2\nowl 1 2\n", "promises 3"),
        (b"caf\xe9 1 2\n", "not UTF-8"),
    ],
)
def test_a_bad_file_is_refused_and_not_cached(vectors_of, cache, text, message):
    with pytest.raises(UserError, match=message):
        vectors_of(text).lookup(["owl"])
    assert not list(cache.rglob("*.npy"))


def test_missing_vectors_are_unavailable(tmp_path):
    for path in (tmp_path / "absent.txt", tmp_path):
        with pytest.raises(UnavailableError, match="there is no"):
            WordVectors(path)


def test_words_of_a_spacy_model_may_share_a_row(tmp_path):
    import spacy

    model = spacy.blank("en")
    model.to_disk(tmp_path / "without")
    with pytest.raises(UserError, match="has no word vectors"):
        WordVectors(tmp_path / "without").lookup(["owl"])
    model.vocab.vectors = spacy.vectors.Vectors(data=np.float32([[1, 2], [3, 4]]))
    for word, row in {"owl": 0, "vole": 1, "Owlet": 0}.items():
        model.vocab.vectors.add(model.vocab.strings.add(word), row=row)
    model.to_disk(tmp_path / "with")
    vectors = WordVectors(tmp_path / "with")
    assert vectors.lookup(["Owlet", "Vole", "owl"], or_lower_case=True).tolist() == [[1, 2], [3, 4], [1, 2]]
    assert vectors.is_stand_in
