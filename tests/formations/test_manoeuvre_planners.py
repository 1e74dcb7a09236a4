"""The planners under wheels and pivots."""

from fractions import Fraction
from itertools import islice

import numpy as np
import pytest
import shapely

import geomove as gm
from benchmarks.manoeuvres_accuracy import charges, landings, least_turning, turning
from benchmarks.regiments import odd_moves, round_table
from tests.formations.regiments import block, ends, enemy, friend, table

BOTH = pytest.mark.parametrize("motion", ["wheel", "pivot"])


def plan(t, **more):
    return t.plan_charge("Pikes", "Trolls", **more)


# Charges.


@BOTH
def test_a_charge_goes_straight_if_it_can(motion):
    found = plan(table(motion, enemy((22, 18))))

    assert (found.turns, found.edge, found.length) == (((0, 0),), "front", pytest.approx(8))
    assert ends(found.verdict, 22, 18)


def test_a_charge_turns_least_in_whole_degrees():
    t = table("pivot", enemy((27, 18)))

    assert plan(t).turns == ((12, 0),)
    assert not t.check("Pikes", [(11, 0)], target="Trolls")


def test_a_plan_gives_the_odds():
    assert plan(table("wheel", enemy((20, 20.5)))).odds == Fraction(13, 18)


def test_a_charge_advances_no_further_than_it_must_before_it_turns():
    # The friend is flush against its side, so it can pivot only once it has drawn clear.
    t = table("pivot", enemy((28, 22)), friend((25, 10)), move=8)

    (_, ahead), (turn, _) = plan(t).turns

    assert t.check("Pikes", [(0, ahead), (turn, 0)], target="Trolls")
    assert not t.check("Pikes", [(0, ahead - 0.1), (turn, 0)], target="Trolls")


def test_a_nimble_charger_goes_round_what_stops_another():
    pieces = enemy((20, 27)), block(19.5, 17, 20.5, 18, height=0.5)

    stopped, nimble = (plan(table("pivot", *pieces, move=9, nimble=n, rules={"max_turn": 45}))
                       for n in (False, True))  # fmt: skip

    assert stopped.status == "impossible"
    assert "no way there with 1 change of direction" in stopped.reason
    assert "Rock" in stopped.reason
    assert len([turn for turn, _ in nimble.turns if turn]) == 2


@pytest.mark.parametrize(
    ("rule", "pieces"),
    [
        ("out-of-arc", [enemy((32, 12))]),
        ("out-of-range", [enemy((20, 20.5))]),
        ("out-of-sight", [enemy((20, 19)), friend((20, 15))]),
        (
            "no-room",
            [enemy((20, 18), files=1), block(16, 17, 19, 19), block(21, 17, 24, 19, "Wall")],
        ),
        ("engaged", [enemy((20, 18)), enemy((17.5, 8), 90, "Wolves")]),
    ],
)
def test_a_plan_says_why_there_is_no_charge(rule, pieces):
    t = table("pivot", *pieces)

    assert plan(t).status == "impossible"
    assert plan(t).reason.endswith(f"({rule})")
    with pytest.raises(gm.IllegalMove, match=rule):
        t.charge("Pikes", "Trolls")


def test_an_engaged_formation_fights_where_it_stands():
    assert plan(table("wheel", enemy((20, 10)))).turns == ()


def test_only_the_edge_whose_arc_it_is_in_can_be_asked_for():
    t = table("pivot", enemy((22, 17), 90))

    assert plan(t, edge="flank").edge == "right"
    assert plan(t, edge="front").status == "impossible"


def test_a_margin_is_kept_in_whole_degrees():
    t = table("pivot", enemy((21, 19)), block(16, 13, 17.4, 14))

    assert plan(t).verdict.margin == pytest.approx(0.1)
    assert plan(t, margin=0.4).verdict.margin >= 0.4
    assert all(turn % 1 == 0 for turn, _ in plan(t, margin=0.4).turns)
    assert "to spare" in plan(t, margin=5).reason


def test_a_house_rule_sees_the_steps_and_the_landing_of_the_plan():
    left_of_middle = gm.formations.rule("left")(lambda moves: moves.x > 21)
    straight = gm.formations.rule("turn-first")(lambda moves: np.abs(moves.turns[:, 0, 0]) < 5)
    t = table("pivot", enemy((22, 18))).with_rules(house=[left_of_middle, straight])

    assert plan(t).status == "not-found"
    assert turning(plan(t, offset=-2)) == 5
    assert t.charge("Pikes", "Trolls", offset=-2)["Pikes"].at == pytest.approx((20, 18))


def test_only_a_chain_is_proved_shortest():
    with pytest.raises(gm.BadArgument, match="'prove_within' is for chains"):
        plan(table("wheel", enemy((22, 18))), prove_within=0.1)


def test_charges_against_brute_force():
    statuses = set()
    for t, found in islice(charges(), 16):
        least = least_turning(t, found.name, found.target, samples=10_000)
        statuses.add(found.status)

        assert turning(found) <= least + 1 if found else least == np.inf
    assert statuses == {"found", "impossible"}


@pytest.mark.filterwarnings("ignore::geomove.GeomoveWarning")
def test_a_charge_that_must_first_turn_exactly_about_is_found():
    start = round_table(1029)
    assert start.check("F13", [(-180, 2), (-90, 0)], target="F2").legal
    assert turning(start.plan_charge("F13", "F2")) <= 270


def test_the_pitched_battle_has_its_three_lessons():
    plans = {(p.name, p.target): p for p in gm.example("pitched").plan_charges()}

    assert "out-of-sight" in plans["Pikes", "Warlocks"].reason
    assert "no-room" in plans["Halberds", "Catapult"].reason
    assert plans["Knights", "Trolls"].turns == ((0, 11), (65, 0))


# Simple moves.


@pytest.mark.parametrize(
    ("motion", "to", "facing", "turns"),
    [
        ("pivot", (20, 20), None, ((0, 10),)),
        ("pivot", (25, 10), 90, ((0, 2), (90, 3))),
        ("wheel", (22.1464, 13.182), 45, ((45, 2),)),
        ("wheel", (22, 10), 0, ((0, 0, 2),)),
        ("wheel", (20, 8), 0, ((0, -2),)),
        ("wheel", (20, 6), 180, ((180, 0),)),
    ],
)
def test_a_route_takes_the_plain_way(motion, to, facing, turns):
    assert table(motion).route("Pikes", to, facing).turns == turns


def test_a_route_finds_the_landing_of_any_legal_move():
    for t, move in islice(landings(), 30):
        assert t.route(move.name, move.end.at, move.end.facing), move.turns


def test_a_route_is_impossible_only_if_more_wheels_would_not_help():
    assert table("pivot").route("Pikes", (26, 16)).status == "impossible"
    assert table("wheel").route("Pikes", (28, 10)).status == "not-found"
    assert table("wheel").route("Pikes", (35, 10)).status == "impossible"


def test_a_route_aims_a_charge_by_its_offset():
    t = table("pivot", enemy((22, 18)))

    assert t.route("Pikes", (24, 18), target="Trolls").after["Pikes"].at == pytest.approx((24, 18))
    assert t.route("Pikes", (24, 15), target="Trolls").status == "impossible"


@BOTH
def test_a_reach_holds_every_landing_and_its_ends_can_be_played(motion):
    t = table(motion, enemy((24, 19)), block(13, 12, 16, 14), move=4)
    reach, moves = (
        t.reach("Pikes"),
        t.check_many("Pikes", odd_moves(np.random.default_rng(0), 5000)),
    )

    assert shapely.dwithin(reach.region, shapely.points(moves.x, moves.y)[moves.legal], 0.1).all()
    assert t.check_many("Pikes", reach.ends.turns).legal.all()
    assert ((0, 0),) not in [end.turns for end in reach.ends[:200]]
    assert ((0, 0, 2),) in [end.turns for end in reach.ends[:200]]
    for end in reach.ends[:: len(reach.ends) // 20]:
        assert ends(t.check("Pikes", end.turns), end.x, end.y, end.facing)


def test_an_engaged_formation_can_reach_only_backward():
    reach = table("pivot", enemy((20, 10))).reach("Pikes")

    assert (reach.ends.y[1:].min(), reach.ends.y[1:].max()) == pytest.approx((7.5, 9))


def test_a_long_move_can_be_planned():
    assert table("pivot", move=24, at=(5, 5)).route("Pikes", (20, 20)).found


@BOTH
def test_an_approach_ends_in_a_charge(motion):
    found = table(motion, enemy((40, 10), 270), move=6).approach("Pikes", "Trolls")

    assert len(found.verdicts) > 1
    assert found.after.engaged("Pikes") == ("Trolls",)


@pytest.mark.parametrize(("through", "status"), [(True, "found"), (False, "impossible")])
def test_a_wall_of_friends_seals_a_way_unless_they_may_be_crossed(through, status):
    wall = friend((24, 13), files=48, ranks=1)
    t = table("pivot", wall, rules={"through_friends": through})

    assert t.approach("Pikes", (20, 26)).status == status


@pytest.mark.parametrize("max_turn", [0, 45, 180])
def test_a_narrow_front_threatens_all_that_it_can_turn_to(max_turn):
    mover = gm.Formation("Scout", "blue", (20, 10), 0, 1, 1, move=5, base=(0.02, 0.02))
    start = gm.Table((48, 36), [mover], rules={"preset": "wheel", "max_turn": max_turn})

    quarter_circle = np.pi * (5 + 12) ** 2 / 4
    area = start.threats("blue").region.area
    assert area == pytest.approx(quarter_circle if max_turn else 0, abs=2)


def test_threats_are_what_is_in_arc_in_sight_in_range_and_can_be_got_to():
    wall = block(8, 12, 18.5, 12.5, "Wall", height=0.5)
    wood = block(24, 13, 27, 15, "Wood", impassable=False, height=2)
    threatened = table("pivot", wall, wood, rules={"max_turn": 45}).threats("blue").region

    def holds(x, y):
        return threatened.contains(shapely.Point(x, y))

    assert holds(23, 19)
    assert holds(25, 14), "a wood does not hide what stands in it"
    assert not holds(27, 15.5), "it hides what is behind it"
    assert not holds(22, 20), "out of range"
    assert not holds(26, 11), "out of arc"
    assert not holds(15, 15), "seen over the wall, but its front cannot get there"


def test_two_chargers_share_an_edge():
    t = table("pivot", enemy((22.5, 18), files=8), friend((25, 10)))

    after = t.plan_together([("Pikes", "Trolls"), ("Bows", "Trolls")]).after

    assert set(after.engaged("Trolls")) == {"Pikes", "Bows"}


@BOTH
def test_a_safe_landing_cannot_be_charged(motion):
    t = table(motion, enemy((20, 28 if motion == "wheel" else 22)), move=3)

    safety = t.safe_landings("Pikes", spacing=2)

    assert safety.ends
    assert safety.exposed
    for end in (safety.ends[-1], next(iter(safety.exposed))):
        charged = t.move("Pikes", end.turns).plan_charge("Trolls", "Pikes").found
        assert charged == (end in safety.exposed)


@BOTH
def test_threats_obey_house_rules(motion):
    @gm.formations.rule("in-the-ford", "a charge may not stop in the ford")
    def ford(moves):
        return (moves.kind == "charge") & (moves.y > 12) & (moves.y < 18.5)

    free = table(motion, rules={"max_turn": 5})
    threats = free.with_rules(house=[ford]).threats("blue")

    assert free.threats("blue").at((20, 15))
    assert [bool(threats.at((20, y))) for y in (11.5, 13, 15, 17.5, 19.5)] == [1, 0, 0, 0, 1]
