"""Playing the games of squares and regions with the mouse."""

import geomove as gm


def test_a_figure_goes_where_it_is_sent(edit):
    crypt = gm.example("crypt")
    hand = edit(crypt)
    hand.click((1, 1))
    hand.point((4, 1))
    assert (hand.light, hand.reads("verdict")[:24]) == ("green", "Legal: Elf takes 3 steps")
    hand.type("right")
    hand.click((4, 1))
    assert hand.editor.now == crypt.move("Elf", [(2, 1), (3, 1), (4, 1)], facing="E")


def test_a_figure_can_be_dragged_and_can_turn_on_the_spot(edit):
    hand = edit(gm.example("crypt"))
    hand.drag((1, 1), (2, 3))
    hand.click((2, 3))
    hand.type("left", "enter")
    assert (hand.editor.now["Elf"].at, hand.editor.now["Elf"].facing) == ((2, 3), "W")


def test_a_click_plays_one_move_and_enter_as_many_as_it_takes(edit):
    hand = edit(gm.example("crypt"))
    hand.click((1, 1), (10, 2))
    assert (hand.light, hand.plays) == ("red", [])
    assert "2 activations" in hand.reads("verdict")
    hand.type("enter")
    assert (len(hand.plays), hand.editor.now["Elf"].at) == (2, (10, 2))


def test_a_square_that_cannot_be_reached_is_red(edit):
    hand = edit(gm.example("crypt"))
    hand.click((1, 1), (3, 2), (0, 0))
    hand.point((3, 2))
    assert (hand.light, hand.plays) == ("red", [])
    assert "furniture" in hand.reads("verdict")


def test_doors_open_and_figures_fight(edit):
    hand = edit(gm.example("crypt"))
    hand.point((3, 5.4))
    hand.type("o")
    hand.click((5, 4))
    hand.point((6, 5))
    hand.type("f")
    assert [action for action, _ in hand.plays] == ["open_door", "fight"]
    assert "Dwarf attacks Skeleton. Dice:" in hand.reads("notice")


def test_a_click_on_another_figure_chooses_it(edit):
    hand = edit(gm.example("crypt"))
    hand.click((1, 1), (4, 5))
    assert hand.reads("notice") == "Zombie is chosen."


def test_a_being_moves_by_the_die_that_was_typed(edit):
    world = gm.example("archipelago")
    hand = edit(world)
    hand.click(world.position("Harbour"))
    hand.type("1")
    hand.click(world.position("Headland"))
    assert (hand.light, hand.plays) == ("red", [])
    hand.type("2")
    hand.click(world.position("Headland"))
    assert hand.plays == [("move", {"name": "Ranger", "path": ["Dunes", "Headland"], "points": 2})]


def test_clicks_take_turns_among_the_beings_of_an_eido(edit):
    world = gm.example("archipelago").replace("Wolf", at="Harbour")
    hand = edit(world)
    hand.click(*[world.position("Harbour")] * 2)
    hand.type("w")
    assert (hand.plays[0][0], hand.plays[0][1]["name"]) == ("wander", "Wolf")


def test_a_pawn_moves_and_the_turn_ends(edit):
    hand = edit(gm.example("courtyard"))
    assert "red to play, holding 1, 2 and 3" in hand.reads("verdict")
    hand.click((0, 4), (0, 2))
    hand.type("t")
    assert (hand.editor.now["Scout"].at, hand.editor.now.turn) == ((0, 2), "blue")
    hand.click((0, 2))
    assert "Scout cannot move" in hand.reads("notice")


def test_a_roll_that_falls_short_is_told_and_not_played(edit):
    # Only fifteen sixes would do.
    hand = edit(gm.Board("." * 91, [gm.Pawn("Snail", "red", (0, 0), ["15d6"])]))
    hand.click((0, 0), (90, 0))
    assert not hand.plays
    assert "Snail rolled" in hand.reads("notice")
    assert "too-far" in hand.reads("notice")
