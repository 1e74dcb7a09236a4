import math

import numpy as np
import pytest

import geomove as gm
from geomove.core import fields
from geomove.core.entries import Entries


@pytest.mark.parametrize("value", [True, np.True_, "3", None, math.nan, -math.inf, 10**400, 1j])
def test_a_number_is_finite_and_not_a_flag(value):
    with pytest.raises(ValueError, match="finite"):
        fields.read_number(value)


def test_a_whole_number_may_have_a_point_or_come_from_numpy():
    read = [fields.read_whole(value) for value in (3, 3.0, np.int8(3), np.float32(3))]

    assert [(value, type(value)) for value in read] == [(3, int)] * 4


@pytest.mark.parametrize(
    ("value", "bearing"),
    [("North-East", 45), ("sw", 225), ("22,5°", 22.5), ("90 deg", 90), (-1e-20, 0), (720, 0)],
)
def test_a_bearing_is_a_word_or_degrees(value, bearing):
    assert fields.read_bearing(value) == bearing


def test_a_name_has_one_form():
    assert [fields.read_name(name) for name in (" E\u0301lf ", 1.0, 2.5)] == ["Élf", "1", "2.5"]


@pytest.mark.parametrize("name", ["", " ", "a\nb", "\x1b[31mred", "\ud800", None, True])
def test_a_name_is_one_line_that_can_be_printed_and_saved(name):
    with pytest.raises(ValueError, match="Give a name"):
        fields.read_name(name)


def test_entries_gather_every_fault():
    entries = Entries(
        {"sise": 1, "count": -1, "terrain": [3, {"name": "W"}]}, ["size", "count", "terrain"]
    )
    entries.value("count", lambda value: fields.read_whole(value, 0), 0)
    entries.pieces("terrain", gm.Terrain)

    with pytest.raises(gm.ScenarioError) as caught:
        entries.refuse()

    assert [(fault.entry, fault.field) for fault in caught.value.faults] == [
        ("", "sise"),
        ("", "count"),
        ("terrain 1", ""),
        ("terrain 'W'", "outline"),
    ]
