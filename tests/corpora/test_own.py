"""A user's own graphs, in any format, as examples to train on."""

import gzip
from dataclasses import replace

import pytest

from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.corpora.own import Discards, own_examples
from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.formats import FORMATS
from tests.models import blank_tagger

DEMO = demo_examples("train")[:3]
OWLS, WRENS = "# ::snt Owls hunt.\n(h / hunt-01 :ARG0 (o / owl))\n\n", "# ::snt Wrens!\n(w / wren)\n\n"


@pytest.fixture(scope="module", autouse=True)
def tagger(tmp_path_factory):
    with blank_tagger(tmp_path_factory.mktemp("cache")):
        yield


@pytest.fixture
def read(tmp_path):
    def read(files, frameworks=(), **options):
        for name, text in files.items():
            (tmp_path / name).write_bytes(gzip.compress(text.encode()) if ".gz" in name else text.encode())
        return own_examples([tmp_path / name for name in files], frameworks, None, Discards(), **options)

    return read


def written(format, name, **changes):
    chosen = FORMATS[format]
    return chosen.dumps([chosen.encode(replace(each.graphs[name], **changes)) for each in DEMO])


def summary(examples):
    return [(each.sentence.id, each.sentence.text, sorted(each.graphs)) for each in examples]


def test_files_of_several_formats_join_by_id_in_the_raw_text(read):
    files = {"a.sdp": written("sdp", "dm"), "b.txt": written("penman", "amr")}
    examples = read(files | {"c.mrp.gz": written("mrp", "eds")})
    assert summary(examples) == [(e.sentence.id, e.sentence.text, ["amr", "dm", "eds"]) for e in DEMO]
    for ours, gold in zip(examples, DEMO, strict=True):
        assert sorted(n.anchors for n in ours.graphs["dm"].nodes) == sorted(
            n.anchors for n in gold.graphs["dm"].nodes
        )


def test_graphs_without_ids_are_all_kept_and_join_other_frameworks_by_their_text(read):
    first = DEMO[0].sentence
    unnamed = f"# ::snt {first.text}\n(t / thing)\n"
    examples = read({"a.amr": OWLS + OWLS, "b.amr": WRENS + unnamed, "c.mrp": written("mrp", "dm")})
    assert [text for _, text, _ in summary(examples)[:3]] == ["Owls hunt.", "Owls hunt.", "Wrens!"]
    assert summary(examples)[3] == (first.id, first.text, ["amr", "dm"])
    assert len({each.sentence.id for each in examples}) == 6


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.amr": "(o / owl)\n"}, r"a\.amr, line 1: .* no `# ::snt` line"),
        ({"a.amr": "# ::id 1\n" + OWLS, "b.amr": "# ::id 1\n" + WRENS}, r"another sentence in .*a\.amr"),
    ],
)
def test_a_graph_without_a_sentence_of_its_own_is_refused(read, files, message):
    with pytest.raises(UserError, match=message):
        read(files)


def test_a_sixth_framework_is_kept_if_it_is_supported(read):
    files = {"a.mrp": written("mrp", "dm", framework="toy")}
    assert [list(each.graphs) for each in read(files, supported=["dm", "toy"])] == [["toy"]] * 3
    with pytest.raises(UserError, match=r"line 1: .*`toy` is none of dm, amr"):
        read(files, supported=["dm", "amr"])
