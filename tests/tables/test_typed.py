import numpy as np
import pytest

from pointnull_core.tables import TableError, parse_numbers


@pytest.mark.parametrize(
    "text",
    [
        "1.5\n-2\n30\n",
        "1.5 −2\t3e1",
        "1,5; -2; 30",
        "1,5, -2, 30",
        "1.5,-2,30",
        "1.5,\n-2,\n30,",
        "[1.5, -2, 30]",
        "Weight on day 2\r\n1,5\r\n\r\n–2\r\n30",
        "weight: 1.5 -2 30",
    ],
)
def test_ways_to_type_a_list(text):
    assert parse_numbers(text).tolist() == [1.5, -2, 30]


def test_points_are_decimals_and_missing_items_keep_their_place():
    np.testing.assert_array_equal(parse_numbers("1.250 NA 3.400"), [1.25, np.nan, 3.4])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "no numbers"),
        ("70 7l.2 68", 'Item 2, "7l.2"'),
        ("7l.2\n70", 'Item 1, "7l.2"'),
        ("l2.5\n70", 'Item 1, "l2.5"'),
        ("1 inf", '"inf"'),
        ("1,250 3,400", "decimals or thousands"),
        ("100,200,300", "decimals or thousands"),
        ("1.5 2.5 3,5", "another decimal mark"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(TableError, match=cause):
        parse_numbers(text)
