"""Playing the dungeon, Eidos and pawns."""

import pytest

import geomove as gm
from geomove.eidos.draw.ground import seat_of
from geomove.eidos.world import atlas_of


@pytest.fixture
def dungeon():
    #   E..|..      E  Elf, with a move of 2;  |  a shut door
    #   HO....      H  Hero, facing O, an Orc that faces it
    figures = [
        gm.Figure("Elf", "heroes", (0, 0), "E", 2),
        gm.Figure("Hero", "heroes", (0, 2), "E", 3),
        gm.Figure("Orc", "orcs", (1, 2), "W", 3, health=50),
    ]
    return gm.Dungeon("......\n######\n......", figures, doors=[gm.dungeon.Door([(4, 0), (5, 0)])])


def test_a_click_plays_one_move_and_enter_as_many_as_it_takes(edit, dungeon):
    hand = edit(dungeon)
    hand.click((0, 0), (1, 0), (1, 0))
    hand.point((4, 0))
    assert (hand.verdict[0], hand.editor.now["Elf"].at) == (False, (1, 0))
    hand.type("down", "enter")

    assert (hand.editor.now["Elf"].at, hand.editor.now["Elf"].facing) == ((4, 0), "S")
    assert len(hand.view["log"]) == 1 + 3


@pytest.mark.parametrize(
    "show",
    [lambda hand: hand.drag((0, 0), (2, 0)), lambda hand: hand.click((0, 0), (2, 0), touch=True)],
    ids=["a drop", "a tap"],
)
def test_a_drop_or_a_tap_only_shows_the_move(edit, dungeon, show):
    hand = edit(dungeon)
    show(hand)
    assert (hand.plays, hand.verdict[0]) == ([], True)
    hand.click((1, 0))
    assert (hand.plays, hand.verdict[0]) == ([], None)
    hand.type("escape")
    show(hand)
    hand.click((2, 0))

    assert hand.editor.now["Elf"].at == (2, 0)


def test_a_figure_turns_on_its_square_by_keys_or_by_buttons(edit, dungeon):
    hand = edit(dungeon)
    hand.click((0, 0))
    hand.type("up", "enter")
    hand.click((0, 0))
    hand.press("W")
    hand.press("Play")

    assert [state["Elf"].facing for state in hand.editor.record.states] == ["E", "N", "W"]


def test_a_door_is_opened_by_its_key_and_shut_by_its_button(edit, dungeon):
    hand = edit(dungeon)
    hand.point((4.4, 0))
    hand.type("o")
    hand.press("Open or shut a door")
    hand.click((4.6, 0))

    assert [action for action, _ in hand.plays] == ["open_door", "shut_door"]


def test_the_dice_of_a_fight_stand_though_it_is_undone(edit, dungeon):
    hand, rolls = edit(dungeon), []
    for _ in range(3):
        hand.click((0, 2))
        hand.point((1, 2))
        hand.type("f")
        rolls.append(hand.plays[0][1]["rolls"])
        hand.type("u")

    assert rolls[0] == rolls[1] == rolls[2]


def test_the_dice_of_a_fight_can_be_typed(edit, dungeon):
    hand = edit(dungeon)
    hand.fill("Your own dice", "the next fights", "7 7")
    assert "Type the attack" in hand.notice
    hand.fill("Your own dice", "the next fights", "6 5 4 v 1, 1, 2")
    hand.click((0, 2))
    hand.press(next(label for label in hand.buttons("Hero") if "Orc" in label))

    assert hand.plays[0][1]["rolls"] == [[[6, 5, 4], [1, 1, 2]]]
    assert hand.fields("Your own dice") == {"the next fights": ""}


def test_bones_are_raised_and_another_figure_appears(edit):
    hand = edit(gm.Dungeon(".b."))
    hand.point((1, 0))
    hand.type("b")
    hand.click((1, 0))
    hand.press("Another appears…")
    hand.click((2, 0))

    assert [action for action, _ in hand.plays] == ["raise_bones", "appear"]
    assert hand.editor.now["Skeleton 2"].at == (2, 0)


def test_in_a_shared_eido_the_being_that_is_dragged_is_the_one_that_was_chosen(edit):
    world = gm.example("archipelago").add(gm.Being("Squire", "Harbour"))
    harbour, dunes = world.position("Harbour"), world.position("Dunes")
    hand = edit(world)
    hand.click(harbour, harbour)
    hand.drag(harbour, dunes)
    hand.type("enter")

    assert (hand.editor.now["Squire"].at, hand.editor.now["Ranger"].at) == ("Dunes", "Harbour")


def test_a_beings_die_is_given_once_and_stands_until_it_has_moved(edit):
    world = gm.example("archipelago")
    harbour, dunes = world.position("Harbour"), world.position("Dunes")
    hand = edit(world)
    hand.click(harbour)
    hand.type("2", "6", "d", "escape")
    hand.click(harbour)
    assert (hand.buttons("The die"), "rolled 2" in hand.view["status"]) == ([], True)
    hand.click(dunes, dunes)
    assert hand.plays == [("move", {"name": "Ranger", "path": ["Dunes"], "rolls": 2})]
    assert "Roll" in hand.buttons("The die")
    hand.type("u")
    hand.click(harbour)

    assert "rolled 2" in hand.view["status"]


def test_w_makes_a_being_wander(edit):
    world = gm.example("archipelago")
    hand = edit(world)
    hand.click(world.position(world["Gull"].at))
    hand.type("w")

    assert [(action, given["name"]) for action, given in hand.plays] == [("wander", "Gull")]


def test_a_pawns_player_picks_the_cards(edit):
    hand = edit(gm.example("courtyard"))
    hand.click((0, 4))
    hand.press("1", "Spend cards")
    hand.press("2", "Spend cards")
    hand.click((1, 2))
    hand.type("t")

    assert hand.editor.now["Scout"].at == (1, 2)
    assert (hand.editor.now.hands["red"], hand.editor.now["Scout"].spent) == ((3,), ())
    assert hand.editor.now.turn == "blue"


def test_a_being_is_picked_out_of_a_crowd_by_its_marker(edit):
    world = gm.example("archipelago").add(gm.Being("Squire", "Harbour"))
    seat, _ = seat_of(atlas_of(world), world.beings, world["Squire"])
    hand = edit(world)
    hand.drag(seat, world.position("Dunes"))
    hand.type("enter")

    assert hand.editor.now["Squire"].at == "Dunes"


def test_a_pawns_poor_roll_stands_and_it_then_moves_as_far_as_that_goes(edit):
    hand = edit(gm.Board("." * 120, [gm.Pawn("Hare", "red", (0, 0), ["15d6"])]))
    hand.click((0, 0), (90, 0))
    [total] = hand.editor.now["Hare"].rolled
    assert "falls short" in hand.notice
    hand.type("u")
    hand.click((0, 0), (90, 0))
    assert hand.editor.now["Hare"].rolled == (total,)
    hand.click((total, 0))

    assert hand.editor.now["Hare"].at == (total, 0)


def test_a_pawns_roll_can_be_typed_or_made_with_the_move(edit):
    hand = edit(gm.example("courtyard"))
    hand.click((0, 4))
    hand.fill("Your own dice", "1d6", "3")
    hand.click((1, 2))
    scout = hand.editor.now["Scout"]
    assert (scout.at, scout.spent) == ((1, 2), ("1d6",))
    hand.type("u", "u")
    hand.click((0, 4))
    hand.press("1d6", "Spend attributes")
    hand.click((0, 3))

    assert [action for action, _ in hand.plays] == ["roll", "move"]


def test_t_ends_a_dungeons_turn_where_figures_move_once_a_turn(edit, dungeon):
    hand = edit(dungeon.with_rules(activations=True))
    hand.click((0, 0), (1, 0))
    hand.type("t")
    hand.click((1, 0), (2, 0))

    assert [action for action, _ in hand.plays] == ["move", "end_turn", "move"]


def test_with_a_die_the_hint_promises_one_move_and_enter_plays_one(edit):
    world = gm.example("archipelago")
    hand = edit(world)
    hand.click(world.position("Harbour"))
    hand.type("2")
    hand.point(world.position("Tor"))
    assert "makes the first" in hand.preview["hint"]
    hand.type("enter")

    assert len(hand.plays) == 1
