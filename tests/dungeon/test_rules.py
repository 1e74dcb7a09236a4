import pytest

import geomove as gm
from tests.dungeon.samples import drawn, neighbours, scattered


def broken(dungeon, *path):
    return [(v.rule, v.step, v.other) for v in dungeon.check("Hero", path).violations]


def test_a_legal_move_ends_with_the_facing_given_or_else_the_old_one():
    dungeon = drawn("H..")
    assert dungeon.move("Hero", [(1, 0), (2, 0)], "west") == drawn("..H", facing="W")
    assert dungeon.check("Hero", [(1, 0)]).after == drawn(".H.")
    assert dungeon == drawn("H..")


def test_not_adjacent_forbids_a_leap_and_a_step_on_the_spot():
    assert broken(drawn("H.."), (2, 0)) == [("not-adjacent", 1, None)]
    assert broken(drawn("H.."), (1, 0), (1, 0)) == [("not-adjacent", 2, None)]
    assert "leaves out the square" in str(drawn("H..").check("Hero", [(0, 0), (1, 0)]))


def test_too_far_counts_a_diagonal_as_one_step():
    dungeon = drawn("H...\n....\n....", move=2)
    assert dungeon.check("Hero", [(1, 1), (2, 2)]).legal
    [violation] = dungeon.check("Hero", [(1, 1), (2, 2), (3, 2)]).violations
    assert (violation.rule, violation.measured, violation.limit) == ("too-far", 3, 2)


@pytest.mark.parametrize(
    ("text", "other"), [("H#", None), ("HF", None), ("H", None), ("HA", "Ally"), ("H>", "Orc1")]
)
def test_blocked_by_rock_furniture_the_edge_a_friend_or_an_enemy(text, other):
    assert broken(drawn(text), (1, 0)) == [("blocked", 1, other)]


def test_a_negative_square_does_not_wrap_round_the_map():
    assert broken(drawn("H.."), (-1, 0)) == [("blocked", 1, None)]


def test_bones_block_nothing():
    assert drawn("Hb\nb.").check("Hero", [(1, 1), (1, 0)]).legal


def test_a_shut_door_is_a_wall_and_an_open_one_is_nothing():
    edge = (1, 0), (0, 0)
    shut = drawn("H.", doors=[{"between": edge}])
    assert broken(drawn("H.", walls=[edge]), (1, 0)) == [("blocked", 1, None)]
    assert broken(shut, (1, 0)) == [("blocked", 1, None)]
    assert broken(shut.open_door(*edge), (1, 0)) == []
    assert shut.open_door(*edge).shut_door(*edge[::-1]) == shut


def test_a_door_that_is_not_there_points_to_the_nearest():
    dungeon = drawn("H..", doors=[{"between": [(1, 0), (2, 0)]}])
    with pytest.raises(gm.BadArgument, match=r"nearest is between \(1, 0\) and \(2, 0\)"):
        dungeon.open_door((0, 0), (1, 0))


def test_the_mover_does_not_block_itself():
    dungeon = drawn("H.\n.#")
    assert broken(dungeon, (1, 0), (0, 0)) == []
    assert broken(dungeon, (1, 0), (0, 1)) == []  # the square that it left is the free side


@pytest.mark.parametrize("text", ["H#\n#.", "HF\n#.", "HA\nF."])
def test_corner_forbids_squeezing_between_two_blocked_squares(text):
    assert broken(drawn(text), (1, 1)) == [("corner", 1, None)]


def test_corner_needs_one_free_side_or_by_the_variant_both():
    dungeon = drawn("H#\n..")
    assert broken(dungeon, (1, 1)) == []
    assert broken(dungeon.with_rules(diagonal="both"), (1, 1)) == [("corner", 1, None)]


def test_corner_allows_rounding_the_end_of_a_wall_only_by_a_free_side():
    #  H|.      H|.      H|.
    #  . .      # .      .|.
    end, rest = [(0, 0), (1, 0)], [(0, 1), (1, 1)]
    assert broken(drawn("H.\n..", walls=[end]), (1, 1)) == []
    assert broken(drawn("H.\n#.", walls=[end]), (1, 1)) == [("corner", 1, None)]
    assert broken(drawn("H.\n..", walls=[end, rest]), (1, 1)) == [("corner", 1, None)]


def test_a_blocked_diagonal_is_not_also_a_corner():
    assert broken(drawn("H#\n##"), (1, 1)) == [("blocked", 1, None)]


@pytest.mark.parametrize("seed", range(20))
def test_a_step_that_is_allowed_one_way_is_allowed_back(seed):
    dungeon = scattered(seed)
    for name in dungeon:
        dungeon = dungeon.replace(name, side="good")
    taken = {figure.at for figure in dungeon.figures[1:]}
    free = {s for s, kind in dungeon.squares.items() if kind != "furniture"} - taken
    placed = {a: dungeon.replace("F0", at=a) for a in free}
    steps = {(a, b) for a in free for b in neighbours(a) if placed[a].check("F0", [b])}
    assert steps
    assert steps == {(b, a) for a, b in steps}


@pytest.mark.parametrize(
    ("arrow", "rear"),
    [
        ("^", {(0, 2), (1, 2), (2, 2)}),
        (">", {(0, 0), (0, 1), (0, 2)}),
        ("v", {(0, 0), (1, 0), (2, 0)}),
        ("<", {(2, 0), (2, 1), (2, 2)}),
    ],
)
def test_the_three_squares_behind_are_the_rear_arc_and_the_other_five_the_front(arrow, rear):
    arcs = drawn(f"...\n.{arrow}.\n...").arcs("Orc1")
    assert (arcs.rear, arcs.front) == (rear, set(neighbours((1, 1))) - rear)


def test_an_arc_stops_at_rock_and_walls_but_not_at_furniture_or_figures():
    assert len(drawn(".F.\nH^A\n...").arcs("Orc1").front) == 5
    assert drawn(".#.\n#^.").arcs("Orc1").front == {(2, 0), (2, 1)}
    walled = drawn("...\n.^.", walls=[[(1, 0), (1, 1)]])
    assert walled.arcs("Orc1").front == {(0, 0), (2, 0), (0, 1), (2, 1)}
    assert walled.with_rules(diagonal="both").arcs("Orc1").front == {(0, 1), (2, 1)}


def test_must_stop_on_entering_an_enemys_front_arc():
    dungeon = drawn("""
        H....
        ..^..""")
    assert broken(dungeon, (1, 0), (0, 0)) == [("must-stop", 2, "Orc1")]


def test_neither_a_rear_arc_nor_a_friends_arc_stops_a_figure():
    path = (1, 0), (2, 0), (3, 0), (4, 0)
    assert broken(drawn("H....\n..v.."), *path) == []
    assert broken(drawn("H....\n..A.."), *path) == []


def test_entering_an_arc_provokes_nothing():
    verdict = drawn("H.\n..\n.^").check("Hero", [(1, 1)])
    assert (verdict.legal, verdict.free_attacks, verdict.survival) == (True, (), 1)
    assert verdict.after["Hero"].at == (1, 1)


def test_turning_on_the_spot_provokes_nothing():
    verdict = drawn("H<").check("Hero", [], "E")
    assert (verdict.free_attacks, verdict.after["Hero"].facing) == ((), "E")


def test_breakaway_must_get_clear_but_may_come_back():
    dungeon = drawn("""
        ...
        .H.
        .^.""")
    assert broken(dungeon, (0, 1)) == [("breakaway", 1, "Orc1")]
    verdict = dungeon.check("Hero", [(0, 0), (0, 1)])
    assert (verdict.legal, verdict.free_attacks, verdict.after) == (True, ("Orc1",), None)


def test_breakaway_into_another_enemys_arc_depends_on_the_variant():
    dungeon = drawn(">H.<")
    assert broken(dungeon, (2, 0)) == []
    assert broken(dungeon.with_rules(breakaway="any"), (2, 0)) == [("breakaway", 1, "Orc2")]
    assert broken(drawn(".H.<", rules={"breakaway": "any"}), (2, 0)) == []


def test_every_broken_rule_is_reported_in_step_order():
    verdict = drawn("H#...", move=1).check("Hero", [(1, 0), (3, 0)])
    assert [(v.rule, v.step) for v in verdict.violations] == [
        ("blocked", 1),
        ("not-adjacent", 2),
        ("too-far", 2),
    ]
    assert verdict.after is None
    with pytest.raises(gm.IllegalMove) as caught:
        verdict.before.move("Hero", verdict.path)
    assert caught.value.verdict == verdict


@pytest.mark.parametrize(
    "call",
    [
        lambda d: d.check("Hero", (1, 0)),
        lambda d: d.check("Hero", [(1.5, 0)]),
        lambda d: d.check("Hero", [(float("nan"), 0)]),
        lambda d: d.check("Hero", None),
        lambda d: d.check("Hero", [], "NE"),
        lambda d: d.check("Hero", [], fight=3),
        lambda d: d.move("Hero", [], seed="x"),
        lambda d: d.route("Hero", "Orc1"),
        lambda d: d.open_door((0, 0), (1, 1)),
        lambda d: d.fight_odds("Hero", "Ally"),
        lambda d: d.fight("Hero", "Orc1"),
        lambda d: d.raise_bones("here", name="S", side="evil", facing="N"),
        lambda d: d.locate(None),
        lambda d: d.replace("Hero", at=(9, 9)),
        lambda d: d.with_rules(diagonal="none"),
        lambda d: d.add("Hero"),
    ],
)
def test_a_call_that_makes_no_sense_is_a_bad_argument(call):
    with pytest.raises(gm.BadArgument):
        call(drawn("H.A.>"))


def test_a_point_of_the_plot_locates_its_square():
    dungeon = drawn("H.#\n...")
    assert dungeon.locate((1.4, 0.6)) == dungeon.locate(dungeon.position((1, 1))) == (1, 1)
    assert [dungeon.locate(point) for point in [(2, 0), (-0.6, 0), (0, 1.6)]] == [None] * 3
