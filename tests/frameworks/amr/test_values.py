import pytest

from hitachi_mrp.frameworks.amr.values import read_name, read_number, read_ordinal, read_value


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("12,500", "12500"),
        ("3.50", "3.50"),
        ("-4", "-4"),
        ("zero", "0"),
        ("Forty-two", "42"),
        ("2.5 million", "2500000"),
        ("two dozen", "24"),
        ("three hundred and six", "306"),
        ("two million four hundred thousand twenty one", "2400021"),
        ("two three", None),
        ("two and three", None),
        ("hundred and", None),
        ("1,2", None),
        ("nan", None),
    ],
)
def test_numbers(text, number):
    assert read_number(text.split()) == number


@pytest.mark.parametrize(
    ("word", "value"),
    [("Third", 3), ("22nd", 22), ("thirty-first", 31), ("last", -1), ("one-third", None), ("3", None)],
)
def test_ordinals(word, value):
    assert read_ordinal(word) == value


@pytest.mark.parametrize(
    ("concept", "text", "properties"),
    [
        ("date-entity", "Sept. 3 , 2004", {"month": "9", "day": "3", "year": "2004"}),
        ("date-entity", "fifth of June", {"day": "5", "month": "6"}),
        ("date-entity", "2004-09-03", {"year": "2004", "month": "9", "day": "3"}),
        ("date-entity", "1880s", {"decade": "1880"}),
        ("date-entity", "12", {}),
        ("date-entity", "June July", {}),
        ("percentage-entity", "six per cent", {"value": "6"}),
        ("percentage-entity", "%", {}),
        ("ordinal-entity", "4th", {"value": "4"}),
        ("string-entity", "hello", {"value": "hello"}),
    ],
)
def test_values(concept, text, properties):
    assert read_value(concept, text.split()) == properties


@pytest.mark.parametrize(
    ("text", "name"),
    [("Ada Brook", "Ada Brook"), ("Oslo-based", "Oslo"), ("Min-jun", "Min-jun"), ("French", "France")],
)
def test_names(text, name):
    assert read_name(text.split()) == name.split()
