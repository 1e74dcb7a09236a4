"""Reviewing a game."""

import pytest

import geomove as gm


@pytest.fixture
def blunder(table):
    """Blue passes, though Spears could take the Wolves in the rear."""
    start = table.remove("Bows").replace("Wolves", at=(10, 7.5), facing=0, ranks=1, move=1)
    return gm.Battle(start, turns=1, seed=1, order_die=[["move"]]).play("pass").play("pass")


def test_the_log_has_the_marks_and_the_graph_has_the_chances(edit, blunder):
    hand, review = edit(blunder), gm.review(blunder)
    assert hand.view["graph"] is None
    hand.type("i")

    marks = [(entry["mark"] or {"words": ""})["words"] for entry in hand.view["log"][1:]]
    chances = [point["shares"][0] for point in hand.view["graph"]["points"][1:]]
    assert marks == [go.mark for go in review.goes]
    assert (marks[0], chances) == ("blunder", [go.win["blue"] for go in review.goes])


def test_a_marked_go_shows_the_better_play_which_can_take_its_place(edit, blunder):
    hand = edit(blunder, "game.toml", drawn=True)
    hand.type("i")
    hand.send("step", index=1)
    assert "Better: Spears charges Wolves" in hand.verdict[1]
    assert "<path" in hand.view["prompt"]["drawing"]["svg"]
    hand.type("s")
    assert gm.load_battle("game.toml") == blunder  # with the go that follows the one shown
    hand.press("Play the better one")

    assert [go.target for go in hand.editor.game.goes] == ["Wolves"]
    assert (hand.view["log"][1]["mark"], "Other games" in hand.notice) == (None, True)


def test_a_record_has_remarks_on_the_right_plays_after_a_change_in_set_up(edit, blunder):
    hand = edit(blunder.scenario)
    hand.type("i", "e")
    hand.drag((2, 11), (2, 10))
    hand.type("e")
    hand.drag((10, 4.5), (7.5, 4.5))
    hand.type("n", "enter", "i", "u", "right")

    assert "could have attacked Wolves in the rear" in hand.verdict[1]
    assert (hand.view["graph"], hand.view["log"][1]["mark"]["sign"]) == (None, "•")
