"""Playing formations."""

import dataclasses

import pytest

import geomove as gm
from geomove.core.language import speaking

SPEARS, BOWS, WOLVES = (10, 4.5), (16, 4.75), (12, 8.7)


def test_a_chain_is_laid_by_clicks_and_played_by_enter(edit, table):
    hand = edit(table)
    hand.click(SPEARS, (10, 7))
    hand.point((4, 6.25))
    assert hand.preview["hint"] == "Click to lay link 2 at -90°."
    hand.click((4, 6.25))
    assert hand.plays == []
    hand.type("enter")

    assert hand.editor.now == table.move("Spears", [0, -90])


def test_enter_plays_the_links_that_are_laid_and_not_the_one_to_the_pointer(edit, table):
    hand = edit(table)
    hand.click(BOWS, (15.5, 9))
    shown = hand.verdict[1]
    hand.point((19, 9))
    hand.type("enter")

    assert hand.editor.record.plays[0].arguments["turns"] == [0]
    assert str(hand.editor.record.verdicts[0]) in shown


def test_backspace_takes_a_link_back_and_c_changes_the_scout(edit, table):
    hand = edit(table)
    hand.click(BOWS, (15.5, 9), (19, 9))
    hand.type("backspace", "c", "enter")

    assert hand.plays == [("move", {"name": "Bows", "turns": [0], "scout": "right"})]


def test_an_illegal_chain_is_refused_unless_it_is_forced(edit, table):
    hand = edit(table)
    hand.click(SPEARS, (10, 7))
    hand.click((10, 9))
    assert hand.verdict[0] is False
    hand.type("enter")
    assert (hand.plays, hand.notice.startswith("Not played")) == ([], True)
    hand.type("!")

    assert hand.editor.record.plays[0].forced


def test_a_drop_shows_the_move_and_its_margin_and_a_click_on_the_ghost_plays_it(edit, table):
    hand = edit(table)
    hand.hold(BOWS)
    hand.point((17, 7.5))
    dragged = hand.verdict
    hand.drop((17, 7.5))
    assert (hand.plays, hand.verdict) == ([], dragged)
    assert "Margin" in dragged[1]
    hand.click((17, 7.5))

    assert str(hand.editor.record.verdicts[0]) in dragged[1]
    assert hand.editor.now["Bows"].at == pytest.approx((17, 7.75), abs=0.3)
    assert (hand.editor.now["Bows"].facing + 1) % 360 == pytest.approx(1, abs=0.011)


def test_a_drag_finds_a_plain_chain_in_whole_degrees(edit, table):
    table = table.remove("Wolves")
    for facing_key, turns in (("", [-30, 0, 30]), ("x", [-30, 0, 0])):
        x, y = table.check("Spears", turns).end.at
        hand = edit(table, resume=False)
        hand.click(SPEARS)
        hand.type(facing_key)
        hand.drag(SPEARS, (x, y - 0.5))
        hand.type("enter")

        assert hand.plays[0][1]["turns"] == turns


def test_a_drag_nearly_straight_ahead_goes_straight(edit, table):
    hand = edit(table.remove("Wolves"))
    hand.drag(BOWS, (16.1, 7.2))
    hand.type("enter")

    assert hand.editor.record.plays[0].arguments["turns"] == [0, 0]


@pytest.mark.parametrize(
    "cancel",
    [
        lambda hand: hand.type("escape"),
        lambda hand: hand.click((4, 2)),
        lambda hand: hand.drag((16, 7.25), (16.1, 4.8)),
    ],
    ids=["escape", "a click on the ground", "a drop near the start"],
)
def test_a_move_that_is_cancelled_leaves_no_verdict(edit, table, cancel):
    hand = edit(table.remove("Wolves"))
    hand.drag(BOWS, (16, 7.25))
    assert hand.verdict[0] is True
    cancel(hand)
    hand.type("enter")

    assert (hand.plays, hand.verdict[0]) == ([], None)


def test_the_handle_turns_the_ghost_and_dragging_keeps_that_facing(edit, table):
    hand = edit(table)
    hand.click(BOWS)
    hand.turn_to((17.25, 6))
    hand.drag(BOWS, (17.3, 7.3))
    hand.type("enter")

    assert hand.editor.now["Bows"].facing == pytest.approx(45, abs=0.011)


def test_the_arrows_turn_a_ghost_while_it_is_dragged_and_after(edit, table):
    hand = edit(table)
    hand.hold(BOWS)
    hand.type("right", "right")
    hand.point((17, 7.5))
    assert hand.preview["twist"] == 30
    hand.drop((17, 7.5))
    hand.type("shift+left", "enter")

    assert hand.editor.now["Bows"].facing == pytest.approx(29, abs=0.03)


def test_a_ghost_that_no_move_reaches_cannot_be_played(edit, table):
    hand = edit(table)
    hand.drag(BOWS, (16, 13))
    hand.type("enter", "!")

    assert (hand.plays, hand.verdict[0]) == ([], False)


@pytest.mark.parametrize(
    "ask",
    [
        lambda hand: hand.click(SPEARS, WOLVES),
        lambda hand: hand.drag(SPEARS, WOLVES),
        lambda hand: (hand.click(SPEARS), hand.press("Wolves", "Charge")),
    ],
)
def test_an_enemy_offers_its_charge_and_a_second_click_plays_it(edit, table, ask):
    hand = edit(table)
    ask(hand)
    assert hand.plays == []
    hand.click(WOLVES)

    assert hand.editor.now == table.charge("Spears", "Wolves")


def test_a_charge_can_be_laid_by_hand(edit, table):
    table = table.replace("Wolves", at=(10, 7.2))
    hand = edit(table)
    hand.click(SPEARS, (10, 6.8), (10, 8), (10, 6.9))
    hand.type("enter")

    assert hand.editor.now == table.charge("Spears", "Wolves", turns=[0, 0])


def test_f_shows_the_flight_and_enter_plays_it(edit, table):
    table = table.charge("Spears", "Wolves")
    hand = edit(table)
    hand.click(WOLVES)
    hand.type("f")
    assert hand.verdict[1] == str(table.plan_flight("Wolves"))
    hand.type("enter")

    assert hand.editor.now == table.flee("Wolves")


def test_a_formation_beyond_the_planners_lays_its_chain_by_hand(edit, table):
    hand = edit(table.replace("Bows", move=20))
    hand.drag(BOWS, (16.6, 4.75))
    assert "too far for the planners" in hand.verdict[1]
    hand.click((4, 2), (15.5, 9))
    hand.type("enter")

    assert hand.editor.now["Bows"].at == (16, 6.5)


def test_overlays_lie_on_one_table_and_leave_the_board_as_large_as_it_was(edit, table):
    hand = edit(table, drawn=True)
    size = hand.view["scene"]["size"]
    hand.click(SPEARS)
    hand.type("t")
    scene = hand.view["scene"]

    assert (scene["svg"].count(">Wolves<"), scene["size"]) == (1, size)
    assert {"1 charger", "its body can cover"} <= set(
        scene["legend"]["svg"].replace("<", ">").split(">")
    )


def test_the_scene_is_sent_only_when_it_changes(edit, table):
    hand = edit(table)
    hand.click(BOWS)
    assert hand.view["scene"]
    hand.click((15.5, 9))

    assert hand.view["scene"] is None


def test_the_ruler_measures_the_ground_or_the_gap_between_formations(edit, table):
    hand = edit(table)
    hand.press("Ruler")
    hand.drag((1, 1), (4, 5))
    assert hand.verdict[1] == "5 UD"
    hand.drag(SPEARS, BOWS)

    assert (hand.verdict[1], hand.plays) == ("2.5 UD from Spears to Bows", [])


def test_a_house_rule_is_obeyed_and_one_that_fails_is_reported(edit, table):
    east = gm.formations.rule("east", "it may not go east")(lambda moves: moves.x > 16.5)
    hand = edit(table.with_rules(house=[east]))
    hand.click(BOWS, (19, 7))
    assert hand.verdict[0] is False
    assert "it may not go east" in hand.verdict[1]

    broken = gm.formations.rule("broken", "it fails")(lambda moves: 1 / 0)
    hand = edit(table.with_rules(house=[broken]))
    hand.click(BOWS)
    assert "broken" in hand.notice


def test_suggested_moves_do_what_is_asked_and_one_is_played(edit, table):
    hand = edit(table)
    hand.click(BOWS)
    hand.fill("A suggested move…", "is safe", "false")
    hand.fill("A suggested move…", "threatens", "Wolves")
    hand.fill("A suggested move…", "edge", "flank")
    hand.type("g", "2", "enter")

    assert hand.editor.now.plan_charge("Bows", "Wolves", edge="flank").found


def test_a_suggestion_to_stand_still_is_shown_and_a_ghost_is_chosen_by_a_click(edit, table):
    table = table.replace("Wolves", at=(6, 12), move=1)
    moves = table.find_moves("Bows", safe=True).moves
    hand = edit(table)
    hand.click(BOWS)
    hand.type("g")
    assert (moves[0].turns, hand.verdict[0], "stands still" in hand.verdict[1]) == ((), True, True)
    middle = moves[-1].verdict.end.body.centroid.coords[0]
    hand.click(middle, middle)

    assert hand.editor.now == moves[-1].after


def test_no_ghost_stays_up_when_no_move_is_found(edit, table):
    hand = edit(table.replace("Bows", move=1))
    hand.drag(BOWS, (16, 6.25))
    for name, value in {"threatens": "Wolves", "edge": "rear"}.items():
        hand.fill("A suggested move…", name, value)
    hand.type("g")

    assert (hand.view["notice"]["legal"], hand.verdict[0]) == (False, None)


def test_a_click_on_a_flights_ghost_plays_it(edit, table):
    table = table.charge("Spears", "Wolves")
    hand = edit(table)
    hand.click(WOLVES)
    hand.type("f")
    hand.click(table.plan_flight("Wolves").end.body.centroid.coords[0])

    assert hand.editor.now == table.flee("Wolves")


def test_a_refusal_names_no_rule_and_offers_the_nearest_landing(edit, table):
    hand = edit(dataclasses.replace(table.remove("Wolves"), unit="cm"))
    hand.drag(BOWS, (16, 9.5))
    legal, words = hand.verdict
    assert (legal, "cm away" in words, "too-far" in words, "UD" in words) == (
        False,
        True,
        False,
        False,
    )
    hand.type("n", "enter")

    assert hand.editor.now["Bows"].at == pytest.approx((16, 8.5), abs=0.5)
    assert "UD" not in hand.view["log"][1]["words"]


@pytest.mark.parametrize("name", ["Flee", "Play", "Charge", "Roll the range", "Game"])
def test_a_piece_may_be_named_like_any_button(edit, table, name):
    table = table.replace("Wolves", name=name).replace("Spears", name="Show")
    hand = edit(gm.Battle(table, seed=1, order_die=[["move"]]))
    hand.click(SPEARS)
    ids = [command["id"] for command in hand.view["commands"]]
    hand.press(name, "Charge")

    assert (len(set(ids)), f"charges {name}" in hand.verdict[1]) == (len(ids), True)


def column(*ys):
    blocks = [gm.Formation(f"F{y}", "blue", (5, y), 0, 2, 1, move=4) for y in ys]
    return gm.Table((10, 14), blocks)


@pytest.mark.parametrize("ys", [(2, 4, 6), (6, 2, 4)])
def test_a_line_advances_in_an_order_that_works(edit, ys):
    hand = edit(table := column(*ys))
    hand.click((5, ys[0] - 0.2))
    hand.click(*[(5, y - 0.2) for y in ys[1:]], shift=True)
    hand.drag((5, 3.8), (5.4, 6.3))
    hand.click((5, 8.3))

    assert [given["name"] for _, given in hand.plays] == ["F6", "F4", "F2"]
    assert [hand.editor.now[name].at[1] - table[name].at[1] for name in table] == [2.5] * 3


def test_a_line_that_cannot_all_advance_says_who_and_plays_nothing(edit):
    hand = edit(column(2, 4, 8))
    hand.press("Choose several")
    hand.click((5, 1.8), (5, 3.8))
    hand.fill("The advance", "distance", "14 cm")
    hand.type("enter")
    assert (hand.plays, hand.verdict[0], "Illegal for F4" in hand.verdict[1]) == ([], False, True)
    hand.type("down", "enter")

    assert len(hand.plays) == 2


def test_the_buttons_and_hints_follow_the_language(edit, table):
    hand = edit(table)
    with speaking("fr"):
        hand.click(BOWS, (15.5, 9))
        assert (hand.view["prompt"]["hint"], hand.view["words"]["Log"]) == (
            "Jouez-le, ou prolongez-le.",
            "Journal",
        )
        hand.press("Jouer")
        assert hand.view["log"][0]["words"] == "Le début"

    assert len(hand.plays) == 1


def test_the_landing_that_is_offered_is_legal_though_the_nearest_is_not(edit, table):
    hand = edit(table)
    hand.drag(SPEARS, (11, 13))
    hand.press("Nearest landing")

    assert hand.verdict[0] is True
