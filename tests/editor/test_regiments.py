"""Playing wheels and pivots, and battles."""

import dataclasses
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import geomove as gm
from geomove.core.draw.canvas import Canvas
from geomove.core.options import Options
from geomove.formations.editor.overlays import draw_last_moves

PIKES, ORCS = (20, 8), (20, 22)


def field(preset, orcs_at=(20, 20.5)):
    pikes = gm.Formation("Pikes", "blue", (20, 10), 0, 5, 4, move=5, base=(1, 1))
    orcs = gm.Formation("Orcs", "red", orcs_at, 180, 5, 4, move=5, base=(1, 1))
    return gm.Table((48, 36), [pikes, orcs], rules=gm.Rules(preset=preset))


@pytest.mark.parametrize(
    ("preset", "points", "steps"),
    [
        ("wheel", [(22.1464, 13.1820)], [[45, 2]]),
        ("pivot", [(20.05, 12), (25, 10)], [[0, 2], [90, 3]]),
    ],
)
def test_each_click_is_a_step_that_takes_the_front_there(edit, preset, points, steps):
    hand = edit(field(preset))
    hand.click(PIKES, *points)
    hand.type("enter")

    assert hand.plays[0][1]["turns"] == steps


@pytest.mark.parametrize(
    ("to", "steps"), [((20.1, 12), [[0, 4]]), ((20, 6), [[0, -2]]), ((22, 8.1), [[0, 0, 2]])]
)
def test_a_drag_goes_straight_or_shifts_where_that_will_do(edit, to, steps):
    hand = edit(field("pivot"))
    hand.drag(PIKES, to)
    hand.type("enter")

    assert hand.plays[0][1]["turns"] == steps


def test_the_handle_and_the_arrows_add_a_turn_on_the_spot(edit):
    hand = edit(field("wheel"))
    hand.drag(PIKES, (20, 11))
    hand.turn_to((23.2, 14.2))
    hand.type("left", "enter")

    assert hand.plays[0][1]["turns"] == [[0, 3], [30, 0]]


def test_the_dice_of_a_charge_stand_when_they_fall_short(edit):
    hand = edit(field("wheel"))
    hand.click(PIKES, ORCS)
    assert "72" in hand.verdict[1]  # 13 in 18
    hand.fill("The charge", "your own dice", "1 9")
    assert hand.view["notice"]["legal"] is False
    hand.fill("The charge", "your own dice", "1, 2")
    hand.type("enter", "d", "escape")
    hand.click(PIKES, ORCS, ORCS)

    assert (hand.plays, hand.verdict[0], "rolled 1 and 2" in hand.view["status"]) == (
        [],
        False,
        True,
    )


def test_a_charge_is_rolled_as_it_is_played_and_aligned_where_asked(edit):
    hand = edit(field("wheel", orcs_at=(20, 16)))
    hand.click(PIKES, (20, 18))
    hand.fill("The charge", "offset", "1.5")
    hand.type("enter")

    assert (len(hand.plays[0][1]["rolls"]), hand.editor.now["Pikes"].at) == (2, (21.5, 16))


@pytest.mark.parametrize(("keys", "steps"), [("", [[22, 3.4]]), ("x", [[34, 3.6], [-34, 0]])])
def test_a_drag_aslant_turns_that_way_unless_the_facing_is_kept(edit, keys, steps):
    hand = edit(field("pivot").replace("Pikes", nimble=True))
    hand.click(PIKES)
    hand.type(*keys)
    hand.drag(PIKES, (22, 11))
    hand.type("enter")

    assert hand.plays[0][1]["turns"] == steps


def test_a_ghost_that_was_turned_keeps_that_facing_as_it_is_dragged(edit):
    hand = edit(field("pivot"))
    hand.click(PIKES, (20, 12))
    hand.type("right", "right")
    hand.drag((20, 10), (20, 12))
    hand.type("enter")

    assert hand.plays[0][1]["turns"] == [[0, 4], [30, 0]]


@pytest.mark.parametrize(
    ("overdo", "steps"),
    [
        (lambda hand: hand.drag(PIKES, (20, 18.3)), [[0, 9.5]]),  # an inch from the Orcs
        (lambda hand: hand.drag(PIKES, (20, 3)), [[0, -2.5]]),
        (lambda hand: hand.click(PIKES, (20, 12), (35, 10)), [[0, 2], [90, 3]]),
    ],
)
def test_a_move_that_goes_too_far_is_offered_cut_short(edit, overdo, steps):
    hand = edit(field("pivot"))
    overdo(hand)
    assert hand.verdict[0] is False
    hand.type("n", "enter")

    assert hand.plays[0][1]["turns"] == steps


@pytest.mark.parametrize(
    ("keys", "steps"),
    [
        ("down", [[0, -1]]),
        ("up up right up up down", [[0, 2], [15, 1]]),
        ("down right", [[0, -1], [15, 0]]),
    ],
)
def test_the_arrows_make_a_move_by_whole_inches(edit, keys, steps):
    hand = edit(field("kow3").replace("Pikes", nimble=True))
    hand.click(PIKES)
    hand.type(*keys.split(), "enter")

    assert hand.plays[0][1]["turns"] == steps


def test_a_counter_charge_is_a_click_on_the_enemy(edit):
    table = field("kow3", orcs_at=(20, 18)).charge("Pikes", "Orcs", offset=2)
    hand = edit(table)
    hand.click((20, 20), (22, 16), (22, 16))

    assert hand.editor.now == table.charge("Orcs", "Pikes") != table


def test_two_charge_one_enemy_together_and_it_is_removed(edit):
    table = field("wheel", orcs_at=(23, 16))
    hand = edit(table.add(dataclasses.replace(table["Pikes"], name="Bills", at=(26, 10))))
    hand.click(PIKES, (26, 8), shift=True)
    hand.click((23, 18))
    hand.type("enter")
    assert sorted(hand.editor.now.engaged("Orcs")) == ["Bills", "Pikes"]
    assert [len(given["rolls"]) for _, given in hand.plays] == [2, 2]
    hand.click((23, 18))
    hand.press("Remove")

    assert list(hand.editor.now) == ["Pikes", "Bills"]


def test_those_that_have_moved_are_ticked_until_the_other_side_moves(table):
    def ticks(record):
        ax = Figure().add_subplot()
        draw_last_moves(Canvas(ax, Options()), record)
        return [round(x) for line in ax.lines for x in line.get_xdata() if x == x]

    record = gm.Record(table).play("move", "Spears", []).play("move", "Bows", [])

    assert (ticks(record), ticks(record.play("move", "Wolves", []))) == ([10, 16], [12])


def test_arcs_and_sight_are_overlays(edit):
    hand = edit(field("pivot"), drawn=True)
    hand.type("v")
    hand.click(PIKES)
    legends = [hand.view["scene"]["legend"]["svg"]]
    for key in "kl":
        hand.type(key)
        legends.append(hand.view["scene"]["legend"]["svg"])

    assert len(legends[0]) < len(legends[1]) < len(legends[2])
    assert hand.view["scene"]["svg"].count(">Orcs<") == 1


@pytest.fixture
def battle(table):
    return gm.Battle(table, turns=2, seed=1, order_die=[["move"]])


def test_a_battle_keeps_the_turns_and_a_bot_takes_its_goes(edit, battle):
    hand = edit(battle)
    hand.drag((12, 8.7), (12, 12))
    assert (hand.verdict[0], "for blue to go" in hand.verdict[1]) == (False, True)
    hand.type("enter", "escape")
    hand.fill("Played by", "red", "greedy")
    assert (hand.editor.game, hand.view["goes_on"]) == (battle, False)
    hand.click((16, 4.75))
    hand.type("h")
    assert hand.view["goes_on"]
    hand.send("go-on")

    held = battle.play("move", "Bows", [])
    assert hand.editor.game == gm.play_out(held, {"red": "greedy"}, goes=1)
    hand.type("u")
    assert (hand.editor.game, hand.view["goes_on"]) == (held, False)


def test_a_battle_is_told_noted_recovered_and_saved_as_a_battle(edit, battle):
    hand = edit(battle, "battle.toml")
    hand.click((10, 4.5), (12, 8.7))
    assert "Fight: wins" in hand.view["prompt"]["hint"]
    hand.type("enter", "p")
    hand.send("note", index=1, value="First blood")
    assert "Spears charges Wolves" in hand.view["log"][1]["words"]
    assert hand.editor.record.plays[0].note == "First blood"
    assert gm.edit(battle, "battle.toml", resume=True).game == hand.editor.game
    hand.type("s")

    assert gm.load_battle("battle.toml") == gm.edit("battle.toml").game == hand.editor.game


def test_a_battle_that_is_taken_up_keeps_its_own_fight(edit, table):
    battle = gm.Battle(table, seed=1, order_die=[["move"]], fight=lambda table, a, d, rng: d)
    edit(battle).type("p")
    again = gm.edit(battle, resume=True).game

    assert again.play("charge", "Wolves", "Spears").record.plays[-1].arguments["name"] == "Spears"


def test_nobody_plays_for_a_bot_and_the_prompts_say_how_things_stand(edit, battle):
    hand = edit(battle)
    hand.fill("Played by", "red", "random")
    hand.click((16, 4.75))
    hand.type("h", "p")
    hand.click((12, 8.7))
    assert (hand.verdict[1], hand.view["prompt"]["hint"]) == ("A bot plays red.", "")
    hand.drag((12, 8.7), (12, 12))
    hand.type("enter", "!", "h")
    hand.click((16, 4.75))
    assert hand.editor.game == battle.play("move", "Bows", [])
    hand.send("go-on")
    after = hand.editor.game
    hand.type("u")
    assert "waits" in hand.verdict[1]
    hand.press("Let the bot play")
    assert hand.editor.game == after
    hand.type("u")
    hand.click((16, 4.75))

    assert (hand.verdict[1], hand.view["prompt"]["hint"]) == ("Bows has acted.", "")


@pytest.mark.parametrize("other", [{"turns": 3}, {"seed": 2}, {"order_die": [["move"]] * 2}])
def test_a_battle_on_other_terms_is_offered_but_not_resumed(edit, table, other):
    terms = {"turns": 2, "seed": 1, "order_die": [["move"]]}
    edit(gm.Battle(table, **terms)).type("p")
    hand = edit(opened := gm.Battle(table, **terms | other), resume=True)

    assert hand.editor.game == opened
    assert "1 play " in hand.questions[0]
    assert hand.questions[0].endswith(f"It differs in {next(iter(other))}.")


def test_a_battle_that_is_resumed_keeps_its_bots_and_its_file(edit, battle):
    hand = edit(battle)
    hand.fill("Played by", "red", "random")
    hand.type("p", "s")
    hand.send("go-on")
    again = edit(battle, resume=True)
    again.type("s")

    assert (again.fields("Played by")["red"], again.questions) == ("random", [])
    assert [path.name for path in Path().iterdir()] == ["record.toml"]
    assert gm.load_battle("record.toml") == hand.editor.game
    assert edit("record.toml").fields("Played by")["red"] == "random"


def test_a_battle_is_set_up_before_its_first_go_and_not_after(edit, battle, table):
    hand = edit(battle)
    hand.type("e")
    hand.drag((10, 4.5), (6, 3.5))
    hand.type("e", "p", "e")
    moved = gm.Battle(table.replace("Spears", at=(6, 4)), turns=2, seed=1, order_die=[["move"]])

    assert (hand.editor.game, hand.view["setting_up"]) == (moved.play("pass"), False)


def test_the_board_marks_the_last_go(edit, table):
    battle = gm.Battle(table, seed=1, order_die=[["move"]], fight=lambda table, a, d, rng: d)
    legend = edit(battle.play("charge", "Spears", "Wolves"), drawn=True).view["scene"]["legend"]

    assert all(f">{mark}<" in legend["svg"] for mark in ("charge", "fight", "flight"))


def test_in_a_battle_a_line_goes_until_it_is_the_other_sides_go(edit, table):
    battle = gm.Battle(table.replace("Wolves", at=(12, 12)), seed=1, order_die=[["move"]])
    hand = edit(battle)
    hand.type("a")
    hand.click((10, 4.5), (16, 4.75))
    hand.type("up", "enter")

    assert hand.notice == "Advanced: Spears. Left for a later go: Bows."


@pytest.mark.filterwarnings("ignore:no face of the order die")
def test_a_shot_is_shown_and_then_played(edit, table):
    battle = gm.Battle(table.replace("Spears", range=6), seed=1, order_die=[["shoot"]])
    hand = edit(battle)
    hand.click((10, 4.5))
    assert "no order die left for a move" in hand.verdict[1]
    hand.press("Wolves", "Shoot at")
    assert (hand.editor.game, "can shoot at Wolves" in hand.verdict[1]) == (battle, True)
    hand.click((12, 8.7))

    assert hand.editor.game == battle.play("shoot", "Spears", "Wolves")


def test_reserves_are_on_the_board_in_set_up_alone(edit, table):
    hand = edit(gm.Battle(table.replace("Bows", arrives=2), seed=1))
    playing = len(hand.view["grips"])
    hand.type("e")
    hand.click((16, 4.75))

    assert (playing, hand.fields("In a battle")["arrives"]) == (2, "2")
