import numpy as np
import pytest

from wordcompany.documents.fields import typed_field
from wordcompany.errors import InvalidQueryError


def field(*texts):
    return typed_field("f", list(texts), np.arange(len(texts)))


def each_value(typed):
    return [typed.values[number] for number in typed.of_document]


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("number", {"1,234": 1234, "1945.0": 1945, " 7 ": 7, "NA": None, "": None, "−2.5": -2.5, "1e-05": 1e-5}),
        ("number", {"1.234,5": 1234.5, "1.234": 1234, "0,125": 0.125, "unknown": None, "12 000 €": 12000}),
        ("number", {"1,23,456": 123456, "1'000": 1000, ".5": 0.5, "0": 0, "20210304": 20210304}),
        ("date", {"2021-03-04T10:00Z": "2021-03-04T10:00:00", "2021-03-04 23:30:01.25-05:00": "2021-03-04T23:30:01"}),
        ("date", dict.fromkeys(["4 March 2021", "March 4th, 2021", "4. März 2021", "04-Mar-21"], "2021-03-04")),
        ("date", dict.fromkeys(["Thursday, 4 Mar. 2021", "4 de marzo de 2021", "2021/3/4", "4.3.2021"], "2021-03-04")),
        ("date", {"Thu, 4 Mar 2021 10:00:05 -0800 (PST)": "2021-03-04T10:00:05", "n.d.": None}),
        (
            "date",
            {"Thu Mar  4 10:00:05 UTC 2021": "2021-03-04T10:00:05", "Thu Mar 4 10:00 2021": "2021-03-04T10:00:00"},
        ),
        ("date", {"1790": "1790", "1790-02": "1790-02", "May 1790": "1790-05", "1790-01-08 00:00:00": "1790-01-08"}),
        ("date", {"3/4/2021": "2021-04-03", "13/4/2021": "2021-04-13"}),
        ("date", {"3/4/21 12:05 AM": "2021-03-04T00:05:00", "4/13/61 1:05 PM": "1961-04-13T13:05:00"}),
        ("date", {"20210304": "2021-03-04"}),
        ("text", {"007": "007", "7": "7", "NA": None}),
        ("text", {"NA": "NA", "EU": "EU", "": None}),
        ("text", {"none": "none", "Whig ": "Whig", "N/A": None}),
        ("text", {text: text for text in ["12345678901234567890", "12345678901234567891"]}),
        ("text", {"1.2.10": "1.2.10"}),
        ("text", {"12E4": "12E4"}),
    ],
)
def test_a_column_is_read_as_people_write_it(kind, expected):
    typed = field(*expected)
    assert (typed.type, each_value(typed)) == (kind, list(expected.values()))


@pytest.mark.parametrize(
    ("texts", "comparison", "typed", "expected"),
    [
        (["9", "10", "", "1,000"], ">", "9", [1, 3]),
        (["9", "10", "", "1,000"], "<=", "10.0", [0, 1]),
        (["9", "10", "", "1,000"], "=", "1000|", [2, 3]),
        (["9", "10", "", "1,000"], "!=", "9", [1, 2, 3]),
        (["9", "10", "", "1,000"], "!=", "NA", [0, 1, 3]),
        (["1.234,5", "1.234", "2"], "=", "1.234", [1]),
        (["1.234,5", "1.234", "2"], ">=", "1234.5", [0]),
        (["2021-03-04T10:00", "2021-03-31", "2021-04-01", "2021"], "=", "2021-03", [0, 1]),
        (["2021-03-04T10:00", "2021-03-31", "2021-04-01", "2021"], "<=", "4 March 2021", [0, 3]),
        (["2021-03-04T10:00", "2021-03-31", "2021-04-01", "2021"], ">", "2021-03", [2]),
        (["2021-01-01", "2021"], "=", "2021-01-01", [0]),
        (["2021-01-01", "2021"], ">=", "2021-01-01", [0, 1]),
        (["3/4/2021", "13/4/2021"], "=", "3/4/2021", [0]),
        (["a|b", "a", "b", "c"], "=", "a|b", [0]),
        (["a|b", "a", "b", "c"], "=", r"a\|b | c", [0, 3]),
        (["Zoë", "Zoe"], "=", "Zoe\N{COMBINING DIAERESIS}", [0]),
    ],
)
def test_conditions(texts, comparison, typed, expected):
    assert np.flatnonzero(field(*texts).meets(comparison, typed)).tolist() == expected


@pytest.mark.parametrize(
    ("size", "expected"),
    [
        ("10", {"1949": 1940, "1950": 1950, "-1": -10, "": None}),
        ("0.1", {"0.3": 0.3, "0.39": 0.3}),
        ("month", {"1969-12-31T23:59": "1969-12-01", "2021-03": "2021-03-01", "2021": None}),
        ("quarter", {"2021-06-30": "2021-04-01"}),
        ("week", {"2021-03-07": "2021-03-01", "2021-03-08": "2021-03-08"}),
        ("decade", {"1799-12-31": "1790-01-01", "1800": "1800-01-01"}),
        ("25", {"1799-12-31": "1775-01-01"}),
    ],
)
def test_a_bin_is_named_by_its_start(size, expected):
    assert each_value(field(*expected).binned(size)) == list(expected.values())


@pytest.mark.parametrize(
    ("texts", "comparison", "typed", "cause"),
    [
        (["3/4/2021", "5/6/2021"], ">", "2021", "whether '3/4/2021' has the day or the month first"),
        (["13/4/2021", "4/13/2021"], ">", "2021", "'4/13/2021' is not a number or a date in the notation of"),
        (["1850", "c. 1860"], ">", "1855", "'c. 1860' is not a number"),
        (["2021-03-04"], ">", "3/4/2021", "the day or the month first"),
        (["1", "2"], ">", "many", "'many' is not a number, and f has 1, 2"),
        (["Whig", "Tory", ""], "=", "Tory|whig", r"it has Tory, Whig and a missing value \(f=\); did you mean 'Whig'"),
        (list(map(str, range(100))), "=", "100", "100 values, from 0 to 99"),
    ],
)
def test_an_error_names_its_cause(texts, comparison, typed, cause):
    with pytest.raises(InvalidQueryError, match=cause):
        field(*texts).meets(comparison, typed)
