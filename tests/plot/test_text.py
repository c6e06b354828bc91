import pytest

from qboard_plot.text import number, quantity, shorten, width


@pytest.mark.parametrize(
    ("value", "unit", "text"),
    [(0, "", "0"), (68, "", "68"), (0.5, "", "0.500"), (999_600, "", "1.00M"), (4.4958e-3, "J", "4.50 mJ")],
)
def test_quantities(value, unit, text):
    assert quantity(value, unit) == text


def test_numbers_keep_their_digits():
    assert [number(value) for value in (2**63 + 1, 12345.678, 0.000123456)] == [
        "9,223,372,036,854,775,809",
        "12,346",
        "0.0001235",
    ]


def test_long_names_keep_both_ends():
    assert shorten("abcdefghijklmnop", 9) == "abc…lmnop"
    assert width(shorten("层" * 50, 20)) < 21
