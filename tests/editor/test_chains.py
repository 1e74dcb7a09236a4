"""Playing formations with the mouse. The position is the fixture `table`."""

import numpy as np
import pytest

from geomove.editor.chains import turn_towards
from geomove.formations.chain import swing
from geomove.formations.geometry import Pose

SPEARS, BOWS, WOLVES = (10, 4.5), (16, 4.75), (12, 8.7)


def test_a_click_shows_the_reach_and_escape_takes_it_away(edit, table):
    hand = edit(table)
    bare = hand.pixels
    hand.click(SPEARS)
    assert hand.reads("notice") == str(table.reach("Spears"))
    assert any("can land" in text.get_text() for text in hand.editor.figure.legends[0].texts)
    hand.type("escape")
    assert np.array_equal(hand.pixels, bare)


def test_a_chain_is_laid_link_by_link(edit, table):
    hand = edit(table)
    hand.click(SPEARS, (5, 5.25), (2, 5.25))
    assert "2 links, [-90, 0]: legal" in hand.reads("notice")
    assert not hand.plays
    hand.type("enter")
    assert hand.editor.now == table.move("Spears", [-90, 0])


def test_a_right_click_plays_and_backspace_takes_a_link_back(edit, table):
    hand = edit(table)
    hand.click(SPEARS, (5, 5.25), (8, 12))
    hand.type("backspace")
    hand.click((3, 3), button=3)
    assert hand.plays == [("move", {"name": "Spears", "turns": [-90], "scout": "left"})]


def test_no_more_links_are_laid_than_its_move(edit, table):
    hand = edit(table)
    hand.click(SPEARS, *[(2, 5.25)] * 4)
    assert "all its links" in hand.reads("notice")
    hand.type("enter")
    assert hand.editor.now == table.move("Spears", [-90, 0, 0])


def test_the_verdict_follows_the_pointer(edit, table):
    hand = edit(table)
    hand.click(SPEARS, (10, 7))
    hand.point((4, 6.25))
    assert hand.light == "green"
    assert "[0, -90]" in hand.reads("verdict")
    hand.point((10, 12))
    assert hand.light == "red"
    assert str(table.check("Spears", [0, 0]).violations[0]) in hand.reads("verdict")


def test_an_illegal_chain_is_refused_unless_forced(edit, table):
    hand = edit(table)
    hand.click(SPEARS, (10, 7), (10, 12))
    hand.type("enter")
    assert not hand.plays
    assert "Not played" in hand.reads("notice")
    hand.type("!")
    assert [play.forced for play in hand.editor.record.plays] == [True]
    assert hand.editor.now["Spears"].at == (10, 7.5)


def test_the_other_scout_starts_the_chain(edit, table):
    hand = edit(table)
    hand.click(BOWS)
    hand.type("c")
    hand.click((16.5, 12))
    hand.type("enter")
    assert hand.plays == [("move", {"name": "Bows", "turns": [0], "scout": "right"})]


def test_a_click_on_a_friend_chooses_it_instead(edit, table):
    hand = edit(table)
    hand.click(SPEARS, BOWS)
    assert hand.reads("notice").startswith("Bows can land")


def test_a_dragged_ghost_finds_its_chain(edit, table):
    hand = edit(table)
    hand.press(SPEARS)
    hand.point((7, 5))
    assert hand.light == "green"
    hand.release((7, 5))
    assert hand.editor.now["Spears"].at == pytest.approx((7, 5.5), abs=0.05)
    assert hand.editor.record.verdicts[0].legal


def test_a_ghost_dragged_about_straight_ahead_goes_straight(edit, table):
    hand = edit(table.remove("Wolves"))
    hand.drag(BOWS, (16.1, 7.35))
    assert hand.plays == [("move", {"name": "Bows", "turns": [0, 0], "scout": "left"})]


def test_a_dragged_ghost_can_be_turned(edit, table):
    hand = edit(table)
    hand.press(SPEARS)
    hand.point((7.5, 5))
    hand.type("right")
    facing = float(hand.reads("notice").split()[-1].rstrip("°."))
    hand.release((7.5, 5))
    assert hand.editor.now["Spears"].facing == pytest.approx(facing, abs=2)


@pytest.mark.parametrize(("to", "rule"), [((3, 4), "too-far"), ((10.5, 7), "enemy")])
def test_a_ghost_dropped_out_of_reach_moves_nothing(edit, table, to, rule):
    hand = edit(table)
    hand.press(SPEARS)
    hand.point(to)
    assert hand.light == "red"
    assert rule in hand.reads("verdict")
    hand.release(to)
    assert not hand.plays
    assert rule in hand.reads("notice")


def test_leaving_the_picture_ends_a_drag(edit, table):
    hand = edit(table)
    hand.press(SPEARS)
    hand.point((7, 5))
    hand.leave()
    hand.release((7, 5))
    assert not hand.plays


def test_a_click_on_an_enemy_shows_the_shortest_charge_and_another_plays_it(edit, table):
    hand = edit(table)
    hand.click(SPEARS, WOLVES)
    assert "charges Wolves" in hand.reads("verdict")
    assert not hand.plays
    hand.click(WOLVES)
    assert hand.editor.now == table.charge("Spears", "Wolves")


def test_an_enemy_out_of_range_is_refused_with_the_reason(edit, table):
    hand = edit(table.replace("Wolves", at=(12, 12)))
    hand.click(SPEARS, (12, 12.5))
    assert "Spears cannot charge Wolves" in hand.reads("notice")


def test_a_chain_laid_by_hand_becomes_a_charge(edit, table):
    ahead = table.replace("Wolves", at=(10, 7.6))
    hand = edit(ahead)
    hand.click(SPEARS, (10, 7), (10, 7), (10, 8.3))
    hand.type("enter")
    assert hand.editor.now == ahead.move("Spears", [0, 0], target="Wolves")


def test_an_engaged_formation_flees_or_fights(edit, table):
    melee = table.replace("Wolves", at=(10, 5))
    hand = edit(melee)
    hand.click(SPEARS)
    assert "engaged" in hand.reads("notice")
    hand.type("f")
    assert "3 bases lost" in hand.reads("verdict")
    hand.type("enter")
    assert hand.editor.now == melee.flee("Spears")
    hand.type("u")
    hand.click(SPEARS, (10, 6), (10, 6))
    assert "fights Wolves where it stands" in hand.reads("notice")


def test_only_an_engaged_formation_flees(edit, table):
    hand = edit(table)
    hand.click(SPEARS)
    hand.type("f")
    assert "cannot flee" in hand.reads("notice")


def test_a_move_too_long_for_the_planners_can_still_be_laid(edit, table):
    hand = edit(table.replace("Spears", move=20))
    hand.click(SPEARS, (2, 5.25))
    hand.type("enter")
    assert hand.editor.now["Spears"].facing == 270


@pytest.mark.parametrize("turn", [-179, -90, -31, 0, 3, 45, 120, 180])
def test_a_link_points_at_the_pointer(turn):
    edge = Pose(4, 7, facing=200)
    assert turn_towards(edge, swing(edge, turn, 0.5).moved(forward=2).point, 0.5) == turn


def test_a_pointer_just_behind_a_link_turns_it_right_round():
    assert turn_towards(Pose(0, 0, facing=0), (0.1, -2), 0.5) == 180
