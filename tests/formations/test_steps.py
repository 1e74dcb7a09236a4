"""Simple moves by wheels and pivots."""

import math

import numpy as np
import pytest
import shapely

import geomove as gm
from geomove.formations.manoeuvres import steps
from geomove.formations.manoeuvres.swept import Sector
from tests.formations.regiments import block, ends, enemy, friend, table

BOTH = pytest.mark.parametrize("preset", ["wheel", "pivot"])
HAIR = 1e-4
MUD = {"name": "Mud", "impassable": False, "cost": 2}


def broken(t, move):
    return set(t.check("Pikes", move).broken)


@pytest.mark.parametrize(
    ("preset", "move", "end"),
    [
        ("wheel", [(45, 2)], (22.1464, 13.1820, 45)),
        ("wheel", [(90, 2.1)], (24.6, 12.5, 90)),
        ("wheel", [(-90, 0)], (17.5, 12.5, 270)),
        ("wheel", [(180, 0)], (20, 6, 180)),
        ("wheel", [(0, 0), (-135, 0)], (20 - 2**0.5, 8 - 2**0.5, 225)),
        ("pivot", [(0, 2), (90, 3)], (25, 10, 90)),
        ("pivot", [(180, 0)], (20, 6, 180)),
        ("pivot", [(0, 0, 2.5)], (22.5, 10, 0)),
        ("pivot", [(0, 0, -2.5)], (17.5, 10, 0)),
        ("wheel", [(0, -2.5)], (20, 7.5, 0)),
        ("pivot", [(0, "10 in")], (20, 20, 0)),
        ("pivot", [(0, 0)], (20, 10, 0)),
    ],
)
def test_where_a_move_ends(preset, move, end):
    assert ends(table(preset).check("Pikes", move), *end)


@pytest.mark.parametrize(
    ("preset", "more", "longest"),
    [
        ("wheel", {}, [(90, 10 - 2.5 * math.pi)]),
        ("wheel", {}, [(10, 1), (-10, 1), (10, 8 - 5 * math.pi / 6)]),
        ("pivot", {}, [(0, 10)]),
        ("pivot", {}, [(0, 2), (90, 3)]),
        ("pivot", {"nimble": True}, [(0, 2), (90, 8)]),
        ("pivot", {"nimble": True}, [(10, 2), (80, 3)]),
    ],
)
def test_a_move_may_spend_its_whole_allowance_and_no_more(preset, more, longest):
    t, (turn, ahead) = table(preset, **more), longest[-1]

    assert broken(t, longest) == set()
    assert broken(t, [*longest[:-1], (turn, ahead + HAIR)]) == {"too-far"}


@BOTH
def test_a_shift_costs_double_and_is_no_march(preset):
    for shift in ([(0, -2.5 - HAIR)], [(0, 0, 2.5 + HAIR)], [(0, -3)]):
        assert broken(table(preset), shift) == {"too-far"}


@BOTH
@pytest.mark.parametrize(
    ("box", "slows"),
    [
        ((22.5, 0, 30, 30), False),
        ((22.5 - HAIR, 12, 30, 13), True),
        ((10, 0, 30, 6), False),
        ((10, 0, 30, 6 + HAIR), True),  # only the starting rectangle is in it
    ],
)
def test_slow_terrain_forbids_the_march(preset, box, slows):
    t = table(preset, block(*box, **MUD))

    assert broken(t, [(0, 5)]) == set()
    assert broken(t, [(0, 6)]) == ({"too-far"} if slows else set())


def test_only_pivots_are_counted():
    twice, thrice = [(10, 1), (0, 1), (10, 1)], [(10, 1)] * 3

    assert broken(table("wheel"), thrice) == set()
    assert broken(table("pivot"), twice) == {"too-many-turns"}
    assert broken(table("pivot", nimble=True), twice) == set()
    assert broken(table("pivot", nimble=True), thrice) == {"too-many-turns"}


@BOTH
def test_only_a_reform_may_turn_past_the_limit(preset):
    t = table(preset)

    assert broken(t, [(90, 1)]) == broken(t, [(91, 0)]) == set()
    assert broken(t, [(90 + HAIR, 1)]) == broken(t, [(0, 1), (91, 0)]) == {"too-sharp"}


def test_friends_are_passed_through_under_pivots_but_never_stood_on():
    bows = friend((20, 15))

    assert broken(table("wheel", bows), [(0, 10)]) == {"crosses-friend"}
    assert ends(table("pivot", bows).check("Pikes", [(0, 10)]), 20, 20)
    assert broken(table("pivot", bows), [(0, 9)]) == set()
    assert broken(table("pivot", bows), [(0, 9 - HAIR)]) == {"ends-near-friend"}


def test_wheels_keep_a_gap_from_friends_only_at_the_end():
    t = table("wheel", friend((25, 14)))

    assert broken(t, [(0, 9)]) == set()
    assert broken(t, [(0, 9 - HAIR)]) == {"ends-near-friend"}


@BOTH
def test_the_path_keeps_its_gap_from_an_enemy(preset):
    assert broken(table(preset, enemy((26, 11))), [(0, 10)]) == set()
    assert broken(table(preset, enemy((26 - HAIR, 11))), [(0, 10)]) == {"near-enemy"}


@BOTH
def test_from_an_enemy_that_it_starts_near_it_need_only_keep_clear(preset):
    beside, ahead = table(preset, enemy((25.5, 8))), table(preset, enemy((20, 10.5)))

    assert broken(beside, [(0, 7)]) == set()
    assert broken(beside, [(0, 0)]) == {"ends-near-enemy"}
    assert broken(beside, []) == set()
    assert broken(ahead, [(0, 10)]) == {"near-enemy"}


@BOTH
def test_an_engaged_formation_may_only_shift_backward(preset):
    t = table(preset, enemy((20, 10)))

    assert ends(t.check("Pikes", [(0, -1)]), 20, 9)
    assert broken(t, [(0, -0.9)]) == {"ends-near-enemy"}
    assert "engaged" in broken(t, [(0, 0, 2)])
    assert broken(t.replace("Pikes", order=["fight"]), [(0, -1)]) == {"no-order"}


@pytest.mark.parametrize("bearing", [280.3, 301.7, 315, 344.4])
def test_a_wheels_sector_is_exact(bearing):
    # A spike points at the corner that Pikes wheel about, and ends on the arc of the other.
    def spike(tip):
        points = ((tip, bearing), (tip + 1, bearing - 1), (tip + 1, bearing + 1))
        polar = [(r, math.radians(b)) for r, b in points]
        return gm.Terrain(
            "Spike", [(22.5 + r * math.sin(b), 10 + r * math.cos(b)) for r, b in polar]
        )

    def wheeled(tip):
        return table("wheel", spike(tip), ranks=1).check("Pikes", [(90, 2)])

    assert wheeled(5).legal
    assert wheeled(5 - 1e-5).broken == {"impassable"}
    assert wheeled(5.25).margin == pytest.approx(0.25)


def test_a_sector_measures_as_a_very_fine_polygon_does():
    rng = np.random.default_rng(0)
    for _ in range(60):
        sector = Sector((0, 0), 3, rng.uniform(0, 360), rng.choice([5, 90, 180, 250, 360]))
        angles = np.radians(sector.start + np.linspace(0, sector.angle, 2_000))
        fine = shapely.Polygon([(0, 0), *np.column_stack([np.sin(angles), np.cos(angles)]) * 3])
        others = shapely.polygons(rng.uniform(-5, 5, (8, 1, 2)) + rng.uniform(-2, 2, (8, 3, 2)))
        gaps = shapely.distance(others, fine)

        assert sector.gaps(others) == pytest.approx(gaps, abs=1e-5)
        assert [sector.overlaps(other) for other in others] == list(gaps == 0)
        assert sector.bounds == pytest.approx(fine.bounds, abs=1e-5)


def test_the_swing_of_the_rear_ranks_and_of_a_pivot_is_not_tested():
    assert broken(table("wheel", block(16.5, 7, 17.4, 9)), [(90, 2)]) == set()
    assert broken(table("pivot", block(22.6, 7.5, 23, 8.5)), [(180, 0)]) == set()
    assert broken(table("pivot", block(19, 10.1, 20, 10.4)), [(90, 5)]) == {"impassable"}


@BOTH
def test_a_shift_sweeps_the_whole_rectangle(preset):
    t = table(preset, block(23, 7, 23.2, 8), files=1, at=(22, 10))

    assert broken(t, [(0, 0, 0.5)]) == set()
    assert broken(t, [(0, 0, 2.5)]) == {"impassable"}


def test_the_arc_of_a_wheel_must_stay_on_the_table():
    # Facing north-west, its outer corner passes due west of the inner one.
    def wheeling(x):
        half = 2.5 / 2**0.5
        return table("wheel", at=(x - half, 15 - half), facing=315)

    assert broken(wheeling(5), [(90, 2)]) == set()
    assert broken(wheeling(5 - HAIR), [(90, 2)]) == {"off-table"}


@BOTH
def test_a_formation_counts_as_its_rectangle_but_keeps_its_layout(preset):
    wedge = ["..X..", ".XXX.", "XXXXX", "XXXXX"]
    t = table(preset, enemy((24.5, 16), layout=wedge), layout=wedge)

    assert broken(t, [(0, 5.5)]) == {"near-enemy", "ends-near-enemy"}
    assert t.measure("Pikes", "Trolls").distance == 6
    assert t.check("Pikes", [(0, 5)]).end.layout == tuple(wedge)
    after = t.move("Pikes", [], target="Trolls", seed=0)
    assert [formation.layout for formation in after.formations] == [tuple(wedge)] * 2
    assert after.engaged("Pikes") == ("Trolls",)
    with pytest.raises(gm.ScenarioError, match="overlap"):
        t.replace("Trolls", at=(24.5, 9.5))


def test_the_margin_is_the_least_room_to_spare():
    verdict = table("wheel", enemy((26.3, 11)), friend((14.5, 13))).check("Pikes", [(0, 10)])

    assert verdict.margin == pytest.approx(0.3)
    assert (verdict.tightest.rule, verdict.tightest.other) == ("near-enemy", "Trolls")
    assert table("pivot", friend((20, 15))).check("Pikes", [(0, 10)]).margin == pytest.approx(1)


@BOTH
@pytest.mark.parametrize(
    ("move", "form"),
    [
        ([0, 30], r"no chain.*\[\(0, 2\), \(45, 3\)\]"),
        ((45, 2), r"\[\(0, 2\), \(45, 3\)\]"),
        ([(1, 2, 3, 4)], r"\(turn, ahead\)"),
        ([(math.nan, 2)], r"\(turn, ahead\)"),
        ([(0, 1), (0, -1)], r"by itself: \[\(0, -2\)\]"),
        ([(0, 0, 1), (0, 0, 1)], "by itself"),
        ([(45, -1)], "by itself"),
        ([(0, 1, 1)], "by itself"),
        ([(0, -1, 1)], "by itself"),
        ([(10, 0, 1)], "by itself"),
    ],
)
def test_bad_steps_are_shown_the_right_form(preset, move, form):
    with pytest.raises(gm.BadArgument, match=form):
        table(preset).check("Pikes", move)
    with pytest.raises(gm.BadArgument, match=r"\(turn, ahead\)"):
        steps.read_rows([move], charge=False)


def test_rows_hold_steps_and_shifts():
    moves = [[(10, 1), (20, 2)], [], [(0, -1)], [(0, 0, 2)], [(0, 0, -2)]]
    rows = steps.read_rows(moves, charge=False)

    assert rows[:, :2][[0, 2, 3, 4]].tolist() == [[10, 1], [0, -1], [90, -2], [-90, -2]]
    assert [list(steps.steps_of(row)) for row in rows] == moves


@BOTH
def test_there_is_no_flight(preset):
    t = table(preset, enemy((20, 10)))
    for flight in (t.flee, t.plan_flight, lambda name: t.check_flight(name, [0])):
        with pytest.raises(gm.BadArgument, match="no flight"):
            flight("Pikes")


@BOTH
@pytest.mark.parametrize(
    ("move", "target"),
    [
        ([(0, 2), (45, 3)], None),
        ([(-30, 1), (0, 1), (60, 0)], None),
        ([(170, 0)], None),
        ([(0, -1)], None),
        ([(0, 0, 2)], None),
        ([(0, 0, -2)], None),
        ([(0, 1), (12, 99)], "Trolls"),
        ([(-45, 3)], "Trolls"),
    ],
)
def test_a_house_rule_sees_the_steps_and_their_path(preset, move, target):
    seen = []

    @gm.formations.rule("watch")
    def watch(moves):
        seen.append(moves)
        return moves.x > 21

    t = table(preset, enemy((25, 18)), facing=10).with_rules(house=[watch])
    verdict = t.check("Pikes", move, target=target)

    [moves] = seen
    assert ("watch" in verdict.broken) == (verdict.end.at[0] > 21)
    assert moves.turns.tolist() == [[list(step) for step in move]]
    ground = shapely.union_all(verdict.links)
    assert shapely.union_all(moves.path[0].geoms).symmetric_difference(ground).area < 1e-6


def test_deployments_deal_regiments_for_these_presets():
    def dealt(**more):
        return next(gm.formations.deployments(1, size=(72, 48), files=5, ranks=4, **more))

    t = dealt(rules={"preset": "wheel"}, base=(1, 1), nimble=0.5, engaged=0.3)

    assert {(f.width, f.depth, f.nimble) for f in t.formations} == {(5, 4, True), (5, 4, False)}
    assert any(map(t.engaged, t))
    assert dealt(rules={"preset": "pivot"}).formations == dealt().formations
