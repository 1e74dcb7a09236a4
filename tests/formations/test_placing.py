import math

import pytest

import geomove as gm

WOLVES = {"name": "Wolves", "side": "red", "files": 4, "ranks": 2, "move": 5}
SPEARS = {"name": "Spears", "side": "blue", "files": 3, "ranks": 2, "move": 3}


def table_with(wolves_face=0, unit="UD", **placing):
    """Spears come first, so that they stand against a formation that is yet to be read."""
    wolves = WOLVES | {"at": ["10 UD", "10 UD"], "facing": wolves_face}
    head = {"game": "formations", "unit": unit, "table": "30 x 20 UD"}
    return gm.from_dict(head | {"formation": [SPEARS | placing, wolves]})


def pose(formation):
    return (*formation.at, formation.facing)


@pytest.mark.parametrize(
    ("front", "expected"),
    [
        ([[8.5, 5], [11.5, 5]], (10, 5, 0)),
        ([[11.5, 5], [8.5, 5]], (10, 5, 180)),
        ([[5, 8], [5, 5]], (5, 6.5, 90)),
        ([[5, 5], [7.4, 3.2]], (6.2, 4.1, math.degrees(math.atan2(3, 4)))),
        ([["33.8 cm", "20 cm"], ["46.2 cm", "20 cm"]], (10, 5, 0)),  # taped 4 mm too wide
    ],
)
def test_front_corners_give_the_place_and_the_facing(front, expected):
    assert pose(table_with(front=front)["Spears"]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("edge", "expected"),
    [
        ("front", (10, 10, 180)),
        ("rear", (10, 9, 0)),
        ("left", (8, 9.5, 90)),
        ("right", (12, 9.5, 270)),
    ],
)
def test_against_faces_the_middle_of_an_edge(edge, expected):
    assert pose(table_with(against={"formation": "Wolves", "edge": edge})["Spears"]) == expected


def test_offset_is_to_its_own_right_and_both_lengths_are_in_the_files_unit():
    table = table_with(unit="cm", against={"formation": "Wolves", "offset": 4, "gap": 1})

    assert pose(table["Spears"]) == (9, 10.25, 180)


@pytest.mark.parametrize("facing", [17, 133.3, 271])
def test_against_is_exact_contact_at_any_facing(facing):
    table = table_with(facing, against={"formation": "Wolves", "edge": "left"})

    assert table.measure("Spears", "Wolves").distance < 1e-9
    assert table["Spears"].body.intersection(table["Wolves"].body).area < 1e-9
    assert table.with_rules(contact_slack=0).engaged("Spears") == ("Wolves",)


def test_a_name_that_is_a_number_can_be_stood_against():
    formations = [
        SPEARS | {"against": {"formation": 1.0}},
        WOLVES | {"name": 1, "at": [10, 10], "facing": 0},
    ]

    table = gm.from_dict({"game": "formations", "table": [30, 20], "formation": formations})

    assert table.engaged("Spears") == ("1",)


def test_replace_takes_them_too():
    table = table_with(at=[5, 5], facing=0)

    assert pose(table.replace("Spears", against={"formation": "Wolves"})["Spears"]) == (10, 10, 180)
    assert pose(table.replace("Spears", front=[(5, 8), (5, 5)])["Spears"]) == (5, 6.5, 90)


@pytest.mark.parametrize(
    ("placing", "field", "words"),
    [
        ({"front": [[5, 5], [9, 5]]}, "front", "4 UD apart, but its front is 3 UD"),
        ({"front": [[5, 5]]}, "front", "left and right front corners"),
        ({"front": [[5, 5], [8, 5]], "facing": 0}, "front", "beside 'facing'"),
        ({"front": [[5, 5], [8, 5]], "against": {}}, "front", "beside 'against'"),
        ({"against": "Wolves"}, "against", "keys and values"),
        ({"against": {"formation": "Wolfs"}}, "against", "Did you mean 'Wolves'"),
        ({"against": {"formation": "Spears"}}, "against", "ring"),
        ({"against": {"formation": "Wolves", "edge": "top"}}, "against.edge", "'rear'"),
        ({"against": {"formation": "Wolves", "gap": -1}}, "against.gap", "0 or more"),
        ({"against": {"formation": "Wolves", "ofset": 1}}, "against.ofset", "'offset'"),
        ({"agains": {"formation": "Wolves"}}, "agains", "Did you mean 'against'"),
    ],
)
def test_a_bad_placing_names_the_formation_and_the_field(placing, field, words):
    with pytest.raises(gm.ScenarioError) as caught:
        table_with(**placing)

    [fault] = [fault for fault in caught.value.faults if fault.field == field]
    assert fault.entry == "formation 'Spears'"
    assert words in str(fault)
