"""Section 7.1: anonymisation, alignment, and the mapping from the tagger's spans."""

import pytest

from hitachi_mrp.frameworks.amr.entities import Mention, anonymise, restore_entities
from tests.builders import sentence
from tests.frameworks.amr.builders import amr, content, example, fitted


def named(concept, name, variable="x"):
    ops = " ".join(f':op{index} "{part}"' for index, part in enumerate(name.split(), start=1))
    return f"({variable} / {concept} :name ({variable}n / name {ops}))"


@pytest.mark.parametrize(
    ("text", "gold", "anonymised"),
    [
        (
            "Ada Brook sang",
            f"(s / sing-01 :ARG0 {named('person', 'Ada Brook')})",
            "(s / sing-01 :ARG0 (x / PERSON.0))",
        ),
        ("on Nov. 4", "(d / date-entity :month 11 :day 4)", "(d / DATE-ENTITY.0)"),
        ("in November", "(d / date-entity :month 11 :year 2001)", "(d / DATE-ENTITY.0 :year 2001)"),
        (
            "Friday , May 2",
            "(d / date-entity :month 5 :day 2 :weekday (f / friday))",
            "(d / DATE-ENTITY.0 :weekday (f / friday))",
        ),
        ("ten percent", "(p / percentage-entity :value 10)", "(p / PERCENTAGE-ENTITY.0)"),
        ("the Long War", named("war-01", "Long War"), "(x / WAR-01.0)"),
        (
            "Bo and Ada",
            f"(a / and :op1 {named('person', 'Ada')} :op2 {named('person', 'Bo', 'y')})",
            "(a / and :op1 (x / PERSON.1) :op2 (y / PERSON.0))",
        ),
    ],
    ids=["name", "date", "half-spelled date", "weekday", "percentage", "sense", "numbered by position"],
)
def test_anonymisation_and_its_inverse(text, gold, anonymised):
    graph, mentions = anonymise(amr(gold), text.split())
    assert content(graph) == content(amr(anonymised))
    restore_entities(graph, mentions, {})
    assert content(graph) == content(amr(gold))


@pytest.mark.parametrize(
    ("text", "name", "spans"),
    [
        ("Port Lane near Port Ellen", "Port Ellen", [range(3, 5)]),
        ("a Bolivian hat", "Bolivia", [range(1, 2)]),
        ("Bolivian hats from Bolivia", "Bolivia", [range(3, 4)]),
        ("in Calif. now", "California", [range(1, 2)]),
        ("a French hat", "France", [range(1, 2)]),
        ("at Stow - on - Sea , today", "Stow-on-Sea", [range(1, 6)]),
        ("Ada likes Ada", "Ada", [range(1), range(2, 3)]),
        ("a unit", "United Provinces", []),
    ],
)
def test_alignment_by_longest_common_prefix(text, name, spans):
    _, mentions = anonymise(amr(named("place", name)), text.split())
    assert [mention.tokens for mention in mentions] == spans


def test_a_name_within_a_longer_name_takes_its_own_tokens():
    gold = amr(f"(a / and :op1 {named('city', 'Leeds')} :op2 {named('team', 'Leeds Owls', 'y')})")
    _, mentions = anonymise(gold, ["Leeds", "Owls", "of", "Leeds"])
    assert [(mention.concept, mention.start) for mention in mentions] == [("team", 0), ("city", 3)]


@pytest.mark.parametrize(
    "gold",
    [
        named("person", "Bo"),
        "(d / date-entity :weekday (m / monday))",
        '(p / person :name (n / name :op1 "Ada" :mod (f / false)))',
    ],
    ids=["not in the text", "no attribute", "name with a modifier"],
)
def test_what_the_tokens_cannot_restore_is_kept(gold):
    graph, mentions = anonymise(amr(gold), ["Ada", "on", "Monday"])
    assert (content(graph), mentions) == (content(amr(gold)), [])


def test_a_name_comes_from_the_tokens_and_not_from_the_gold_graph():
    graph, mentions = anonymise(amr(named("state", "California")), ["Calif."])
    restore_entities(graph, mentions, {})
    assert content(graph) == content(amr(named("state", "Calif.")))


def test_a_label_without_a_span_takes_an_unused_name_or_stays_bare():
    graph = amr("(a / and :op1 (x / CITY.0) :op2 (y / PERSON.3) :op3 (z / DATE-ENTITY.0))")
    restore_entities(graph, [Mention(0, ("Oslo",), "country")], {})
    expected = f"(a / and :op1 {named('city', 'Oslo')} :op2 (y / person) :op3 (z / date-entity))"
    assert content(graph) == content(amr(expected))


@pytest.fixture(scope="module")
def codec():
    return fitted(
        example("Oslo|||B-GPE", named("city", "Oslo")),
        example("Lima|||B-GPE", named("city", "Lima")),
        example("Calif.|||B-GPE", named("state", "California")),
        example("measles", named("disease", "measles")),
        example("Hello|||B-GPE", "(h / hello)"),
        example("in 1999|||B-DATE", "(d / date-entity :year 1999)"),
        known_phrases=True,
    )


@pytest.mark.parametrize(
    ("tagged", "labels"),
    [
        ("Quito|||B-GPE Bern|||B-GPE", ("CITY.0", "CITY.1")),
        ("the|||B-GPE Hague|||I-GPE 's|||I-GPE", ("the", "CITY.0", "'s")),
        ("Calif.|||B-GPE", ("STATE.0",)),
        ("measles", ("DISEASE.0",)),
        ("Hello|||B-GPE", ("hello",)),
        ("Calif.|||B-GPE City|||I-GPE", ("CITY.0", "CITY.0")),
        ("Acme|||B-ORG", ("acme",)),
        ("1901|||B-DATE to|||I-DATE 1905|||I-DATE", ("DATE-ENTITY.0", "to", "DATE-ENTITY.1")),
        ("six|||B-DATE days||day|I-DATE", ("6", "day")),
        ("CITY.0||CITY.0 Oslo", ("city.0", "CITY.0")),
    ],
    ids=[
        "the tag's usual concept",
        "trimmed span",
        "words before tag",
        "missed by the tagger",
        "known mistake of the tagger",
        "longer span wins",
        "unseen tag",
        "two dates in a span",
        "duration",
        "reserved word",
    ],
)
def test_entities_at_prediction(codec, tagged, labels):
    assert codec.copy_labels(sentence(tagged)) == labels


def test_a_phrase_takes_its_usual_name_from_training(codec):
    state = example("Calif.", named("state", "California"))
    assert content(codec.round_trip(state)) == content(state.graphs["amr"])
