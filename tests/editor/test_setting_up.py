"""The set-up mode, in which no rule of movement applies."""

import pytest

import geomove as gm


def test_a_formation_is_dragged_turned_copied_and_removed(edit, table):
    hand = edit(table)
    hand.type("e")
    hand.drag((10, 4.5), (4, 3.5))
    hand.type("right", "right", "shift+left")
    spears = hand.editor.now["Spears"]
    assert (spears.at, spears.facing) == (pytest.approx((4, 4), abs=0.03), 29)
    hand.point((7, 11))
    hand.type("a", "n")
    copy = hand.editor.now["Spears 2"]
    assert (copy.side, copy.facing, copy.at) == ("red", 29, pytest.approx((7, 11), abs=0.03))
    hand.click((16, 4.75))
    hand.type("delete")
    assert list(hand.editor.now) == ["Spears", "Wolves", "Spears 2"]
    hand.type(*"u" * len(hand.plays))
    assert hand.editor.now == table


def test_a_formation_cannot_be_put_on_another(edit, table):
    hand = edit(table)
    hand.type("e")
    hand.press((10, 4.5))
    hand.point((12, 8.5))
    assert hand.light == "red"
    hand.release((12, 8.5))
    assert "overlap" in hand.reads("notice")
    assert not hand.plays


def test_terrain_is_dragged_and_copied(edit, table):
    hand = edit(table)
    hand.type("e")
    hand.drag((2, 11), (5, 11))
    hand.point((2, 2))
    hand.type("a")
    centres = [piece.shape.centroid.coords[0] for piece in hand.editor.now.terrain]
    assert centres == [pytest.approx((5, 11), abs=0.03), pytest.approx((2, 2), abs=0.03)]


def test_an_empty_table_can_be_filled_and_then_played(edit):
    hand = edit(gm.Table((20, 14)))
    hand.type("e")
    hand.point((10, 5))
    hand.type("a", "e")
    hand.click((10, 4.5), (10, 12))
    hand.type("enter")
    assert hand.editor.now["Formation"].at == pytest.approx((10, 6.5), abs=0.03)


@pytest.mark.parametrize(
    ("example", "name", "to", "spare"),
    [
        ("crypt", "Elf", (12, 8), (2, 7)),
        ("archipelago", "Ranger", "Skerry", "Holm"),
        ("courtyard", "Scout", (9, 5), (4, 0)),
    ],
)
def test_the_other_games_are_set_up_too(edit, example, name, to, spare):
    state = gm.example(example)
    hand = edit(state)
    hand.type("e")
    hand.point(state.position(spare))
    hand.type("a", "delete")
    hand.drag(state.position(state[name].at), state.position(to))
    assert hand.editor.now == state.replace(name, at=to)
    hand.point(state.position(spare))
    hand.type("a")
    assert hand.editor.now[f"{name} 2"].at == spare
    assert [action for action, _ in hand.plays] == ["add", "remove", "replace", "add"]


def test_a_figure_turns_by_quarters_and_keeps_off_rock(edit):
    hand = edit(gm.example("crypt"))
    hand.type("e")
    hand.drag((1, 1), (0, 0))
    assert "No piece can stand there" in hand.reads("notice")
    hand.type("left")
    assert hand.plays == [("replace", {"name": "Elf", "facing": "E"})]
