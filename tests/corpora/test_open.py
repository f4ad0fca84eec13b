import gzip
import shutil
import sqlite3
from collections import Counter
from contextlib import closing

import pytest
from spacy.tokens import Doc

from hitachi_mrp.corpora.converter import PLAIN, Converter, SentenceCache
from hitachi_mrp.corpora.downloads import fetch, source
from hitachi_mrp.corpora.open import amr, build, sources, ucca
from hitachi_mrp.corpora.open.redwoods import Redwoods, pinned_folder
from hitachi_mrp.corpora.open.sources import Sample
from hitachi_mrp.corpora.redwoods import conversion
from hitachi_mrp.corpora.redwoods.dm_config import DmConfig, read_dm_config
from hitachi_mrp.corpora.redwoods.profiles import PlainText, read_profile
from hitachi_mrp.corpora.sample import lpps_examples
from hitachi_mrp.corpora.splits import divide
from hitachi_mrp.corpora.treebank import IN_MAIN_TEST, IN_OWN_TEST, IN_VALIDATION, Treebank, wording
from hitachi_mrp.corpora.ucca.archives import wiki_split
from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs import penman
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.text import tagger
from hitachi_mrp.text.sentence import Example
from hitachi_mrp.workers import Workers
from tests.builders import sentence


def examples(framework, *texts):
    return [Example(sentence(text, id=text), {framework: Graph(text, framework, text)}) for text in texts]


def texts(part):
    return [example.sentence.text for example in part]


def treebanks():
    birds = Treebank(
        "birds",
        train=examples("amr", "Owls do n't sing .", "Wrens nest", "Bats fly !", "Crows caw", "Owls sing"),
        stopping=examples("amr", "owls don't sing", "Larks rise"),
        test=examples("amr", "Swifts sleep"),
    )
    beasts = Treebank(
        "beasts",
        train=examples("ucca", "SWIFTS SLEEP.", "Larks rise.", "Voles dig"),
        tuning=examples("ucca", "Crows caw", "Swifts - sleep"),
        test=examples("ucca", "Bats fly"),
    )
    return [birds, beasts]


def test_a_test_sentence_leaves_the_other_data_of_every_framework_however_it_is_written():
    corpus = build.merge(treebanks(), examples("dm", "“Owls don’t sing.”"))
    assert texts(corpus.train) == ["Wrens nest", "Owls sing", "Voles dig"]
    assert (texts(corpus.stopping), texts(corpus.tuning)) == (["Larks rise"], ["Crows caw"])
    assert {name: texts(part) for name, part in corpus.own_tests.items()} == {
        "birds": ["Swifts sleep"],
        "beasts": ["Bats fly"],
    }
    assert {name: facts["removed"] for name, facts in corpus.report["sources"].items()} == {
        "birds": {IN_MAIN_TEST: 2, IN_OWN_TEST: 1, IN_VALIDATION: 1},
        "beasts": {IN_OWN_TEST: 2, IN_VALIDATION: 1},
    }


@pytest.mark.parametrize(("main_test", "named"), [("Wrens nest.", "Wrens nest"), ("Eels swim", "Bats fly !")])
def test_the_build_fails_if_a_test_sentence_remains(monkeypatch, main_test, named):
    monkeypatch.setattr(build, "remove_leaks", lambda *_: None)
    with pytest.raises(UserError, match=f"{named} has the words of the test sentence"):
        build.merge(treebanks(), examples("dm", main_test))


def test_a_development_split_is_divided_whatever_its_order():
    development = examples("amr", *(f"Sentence {number}" for number in range(20)))
    stopping, tuning = divide(development, 0.25)
    assert (len(stopping), sorted(texts(stopping + tuning))) == (5, sorted(texts(development)))
    assert divide(development[::-1], 0.25) == (stopping, tuning)


@pytest.mark.parametrize(
    ("tokenised", "raw"),
    [
        ("I 'm sure they ca n't .", "I'm sure they can't ."),
        ("There ' s a well - fed owl , isn ' t there ?", "There's a well-fed owl , isn't there ?"),
        ("Owls -- ' mice ' too", "Owls -- ' mice ' too"),
    ],
)
def test_tokenised_text_is_joined_where_the_tokeniser_needs_it(tokenised, raw):
    assert amr.rejoined(tokenised) == raw


@pytest.fixture
def added(shared, tmp_path):
    """Reads a user's profile, made of a pinned one's first items."""
    pinned = {
        part: fetch(source(f"redwoods-hike-{part}")) for part in ("relations", "item", "parse", "result")
    }
    folder = tmp_path / "my walks"
    folder.mkdir()
    for path in pinned.values():
        shutil.copyfile(path, folder / path.name)
    items = gzip.decompress(pinned["item"].read_bytes()).splitlines(keepends=True)

    def read(*numbers, converter=PLAIN):
        (folder / "item.gz").write_bytes(gzip.compress(b"".join(items[number] for number in numbers)))
        return Redwoods({}, read_dm_config(fetch(source("dm-config"))), converter).added(folder, 2)

    return read


def test_a_users_profile_is_all_for_training_under_ids_of_its_own(added):
    treebank = added(0, 1, 2)
    assert [len(part) for part in treebank.parts.values()] == [3, 0, 0, 0]
    for example in treebank.train:
        assert example.sentence.id.startswith("added-2/my walks/")
        assert {name: graph.id for name, graph in example.graphs.items()} == dict.fromkeys(
            ["dm", "eds", "psd"], example.sentence.id
        )


@pytest.mark.parametrize(("numbers", "cause"), [((), "no usable item"), ((0, 0), "one i-id to two items")])
def test_an_unusable_profile_is_refused(added, numbers, cause):
    with pytest.raises(UserError, match=cause):
        added(*numbers)


@pytest.fixture
def cache(tmp_path):
    cache = SentenceCache()
    cache.path = tmp_path / "sentences.sqlite"
    return cache


def test_a_users_profile_stays_out_of_the_cache(added, cache):
    assert len(added(0, 1, 2, converter=Converter(cache=cache)).train) == 3
    with closing(sqlite3.connect(cache.path)) as database:
        assert database.execute("SELECT * FROM entries").fetchall() == []


def test_a_profile_is_the_same_from_workers_and_from_the_cache(shared, cache, monkeypatch):
    config = read_dm_config(fetch(source("dm-config")))
    alone = Redwoods({}, config).test_split("hike")
    with Workers(2) as workers:
        assert Redwoods({}, config, Converter(workers, cache)).test_split("hike") == alone
    monkeypatch.setattr(conversion, "convert", lambda *_: "converted again")
    assert Redwoods({}, config, Converter(cache=cache)).test_split("hike") == alone
    for other in ({"_owl_n_1": ["n:x"]}, config), ({}, DmConfig(config.sections | {"roles": []})):
        assert list(Redwoods(*other, Converter(cache=cache)).test_split("hike").skipped) == [
            "converted again"
        ]


def test_the_taggers_vectors_do_not_depend_on_the_batch(sample):
    """The cache and the workers regroup the sentences, and a difference in rounding could change a tag."""
    model = tagger._model("en")

    def vectors(batch_size):
        documents = (Doc(model.vocab, [token.form for token in each.sentence.tokens]) for each in sample)
        return [each.tensor.tobytes() for each in model.pipe(documents, batch_size=batch_size)]

    assert vectors(1) == vectors(tagger.BATCH)


def test_extra_data_loses_its_leaks_too_and_stays_out_of_the_training_part():
    banks = treebanks()
    banks[0].extra = examples("dm", "Bats fly", "Larks rise", "Moles burrow")
    corpus = build.merge(banks, [])
    assert texts(corpus.extra) == ["Moles burrow"]
    assert "Moles burrow" not in texts(corpus.train)


def test_a_sample_takes_its_share_and_a_larger_one_takes_those_too():
    ids = [f"book/{number}" for number in range(2000)]
    few, more = ({each for each in ids if Sample(share=share).has(each, "")} for share in (0.1, 0.5))
    assert few < more
    assert (len(few), len(more)) == pytest.approx((200, 1000), rel=0.15)
    short = Sample(max_words=2, without={"b"})
    assert [short.has(*each) for each in [("a", "Owls sing"), ("a", "Owls sing well"), ("b", "Owls")]] == [
        True,
        False,
        False,
    ]


def test_silver_graphs_are_taken_once_each_with_ids_of_their_own_and_names_as_written(monkeypatch):
    def file(*entries):
        return "\n\n".join(f"# ::id {n}\n# ::snt {text}\n{graph}" for n, (text, graph) in enumerate(entries))

    named = '(s / sing-01 :ARG0 (p / person :name (n / name :op1 "ada" :op2 "mcOwl" :op3 "wales")))'.lower()
    files = {
        "a/main/src.amr": file(("sentence_A", "(s / sentence)"), ("Welsh Ada McOwl sang.", named)),
        "b/main/src.amr": file(
            ("welsh ada mcowl sang", "(s / sing-01)"),
            ("Wrens nest.", "(n / nest-01)"),
            ("Bats fly.", "(f / fly-01 :ARG0"),
        ),
    }
    monkeypatch.setattr(amr, "fetch_members", lambda _: files)
    monkeypatch.setattr(amr, "examples_of", lambda graphs, _: graphs)
    treebank = amr.silver()
    assert [graph.id for graph in treebank.train] == ["silver/a.src/1", "silver/b.src/1"]
    assert (
        ':op1 "Ada"' in (written := penman.encode(treebank.train[0]))
        and '"McOwl"' in written
        and '"Wales"' in written
    )
    assert treebank.skipped == {"not a sentence": 1, "repeated sentence": 1, "ill-formed or empty graph": 1}
    assert treebank.stopping + treebank.tuning + treebank.test == []


def test_the_papers_rows_train_on_the_tasks_sections_alone():
    assert sources.WSJ_TRAIN[0] == "wsj01" and sources.WSJ_TRAIN[-1] == "wsj20"
    assert set(sources.MINI_WSJ_TRAIN) < set(sources.WSJ_TRAIN)
    assert not {"scm", *sources.EVALUATION_SET, sources.WSJ_DEVELOPMENT} & {
        *sources.WSJ_TRAIN,
        *sources.OTHER_DOMAINS,
    }


def test_the_default_corpus_needs_at_most_30_requests():
    """An archive is redirected, and so takes two, as the tagger may. Identical files are fetched once."""
    files = {source(name).sha256: source(name) for name in sources.MINI_DOWNLOADS}
    assert 2 + sum(2 if each.members else 1 for each in files.values()) <= 30
    assert set(sources.MINI_DOWNLOADS) < set(sources.DOWNLOADS)


def test_no_sentence_of_the_little_prince_trains(shared, monkeypatch):
    monkeypatch.setattr(
        amr, "examples_of", lambda graphs, _: examples("amr", *(graph.id for graph in graphs))
    )
    book = amr.little_prince()
    assert [len(book.train), len(book.stopping + book.tuning), len(book.test)] == [0, 288, 1274]


@pytest.fixture(scope="module")
def converter(shared, tmp_path_factory):
    """The slices of `open` share their tagging and conversion through its cache."""
    cache = SentenceCache()
    cache.path = tmp_path_factory.mktemp("cache") / "sentences.sqlite"
    return Converter(cache=cache)


@pytest.fixture(scope="module")
def mini(converter):
    return build.build_open_mini(converter)


@pytest.fixture(scope="module")
def ablations(converter):
    return build.build_open_ablations(converter)


def by_id(examples):
    return {example.sentence.id: example for example in examples}


@pytest.mark.slow
def test_the_ablations_train_and_validate_on_sentences_of_the_mini_corpus(mini, ablations):
    assert len(mini.train) / 2 < len(ablations.train) < len(mini.train)
    train = by_id(mini.train)
    assert [each.sentence.id for each in ablations.train if each != train.get(each.sentence.id)] == []
    assert by_id(ablations.stopping + ablations.tuning) == by_id(mini.stopping + mini.tuning)
    assert len(ablations.stopping) > len(ablations.tuning)
    assert ablations.test == mini.test


@pytest.mark.slow
def test_the_ablations_extra_data_is_the_little_prince_without_lpps_or_validation(ablations):
    held_out = set(map(wording, texts(ablations.test + ablations.stopping + ablations.tuning)))
    rest = amr.pinned_graphs("amr-little-prince", "little-prince")[amr.DEVELOPMENT_END :]
    expected = [graph for graph in rest if wording(graph.text) not in held_out]
    assert [each.graphs for each in ablations.extra] == [{"amr": graph} for graph in expected]
    assert 1000 < len(expected) <= len(rest) - len(ablations.test)
    assert not ablations.own_tests


@pytest.mark.slow
def test_the_mini_corpus_has_derived_psd_beside_each_dm_graph_and_says_so(mini):
    train = {example.sentence.id: example for example in mini.train}
    assert len(train) == len(mini.train)
    marks = Counter(sources.provenance(each.graphs["psd"]) for each in mini.train if "dm" in each.graphs)
    assert marks == {None: 73, "derived by rule from DM": mini.report["sources"]["wsj"]["train"]}
    assert not any(name.startswith(("wsj00/", "little-prince/")) for name in train)
    validating = {example.sentence.id for example in mini.stopping + mini.tuning}
    assert any(name.startswith("wsj00/") for name in validating)
    assert not validating & {f"wsj00/{name}" for name in train.keys() | validating}


@pytest.mark.slow
def test_the_conversions_agree_with_the_organisers_graphs(mini):
    eds, dm, psd = (mini.report["agreement"][name] for name in ("eds", "dm", "psd"))
    assert eds["n"] == dm["n"] == psd["n"] == 89
    assert eds["mrp"] > 0.98 and eds["edm"] > 0.97 and dm["sdp"] > 0.96 and psd["sdp"] > 0.8


@pytest.mark.slow
def test_the_mini_corpus_learns_from_nothing_that_the_whole_holds_out(mini):
    """It does not download all of that, so `open_mini.yaml` lists the sentences to leave out."""

    def items(*profiles):
        found = (item for name in profiles for item in read_profile(pinned_folder(name)))
        return {item_id: PlainText(analysis.marked).text for item_id, analysis in found}

    def of(*splits):
        return [graph.text for graphs in splits for graph in graphs]

    def among(part, held_out):
        barred = set(map(wording, held_out))
        return [each.sentence.id for each in part if wording(each.sentence.text) in barred]

    (_, wiki_dev, wiki_test), web = wiki_split(), ucca.web_graphs()
    ewt_dev, ewt_test = (ucca.web_split(web, split) for split in ("dev", "test"))
    book, sample = (
        amr.pinned_graphs("amr-little-prince", ""),
        {f"wsj00/{each.sentence.id}" for each in mini.train},
    )
    test = [*items(*sources.EVALUATION_SET, sources.OTHER_DOMAINS_TEST).values(), *texts(lpps_examples())]
    test += of(wiki_test, ewt_test, book[amr.DEVELOPMENT_END :], amr.pinned_graphs("amr-qald-test", ""))
    development = [text for name, text in items(sources.WSJ_DEVELOPMENT).items() if name not in sample]
    development += of(wiki_dev, ewt_dev, book[: amr.DEVELOPMENT_END])
    assert len(test) > 7000 and len(development) > 3000
    assert among(mini.train, test + development) + among(mini.stopping + mini.tuning, test) == []
