"""Reach, threats, safe landings, routes and approaches."""

import math
from itertools import islice

import numpy as np
import pytest
import shapely

import geomove as gm
from benchmarks.accuracy import landings, reach_errors
from benchmarks.tables import crowded_table, odd_table
from tests.formations.positions import enemy, friend, rock, spears, table


@pytest.mark.parametrize(("make", "name"), [(crowded_table, "Blue 1"), (odd_table, "F0")])
@pytest.mark.parametrize("seed", range(3))
def test_a_reach_holds_every_landing_and_little_else(make, name, seed):
    start = make(seed)
    outside, stray = reach_errors(start, name, 200_000)
    assert outside <= 0.1
    assert stray <= 0.2
    ends = start.reach(name).ends
    for end in ends[:: len(ends) // 40 + 1]:
        verdict = start.check(name, end.turns, end.scout)
        assert verdict.legal
        assert verdict.end.at == pytest.approx(end.at)


def test_with_one_link_the_reach_is_the_start_and_a_ring_apart_from_it():
    region = table(mover=spears(move=1)).reach("Spears").region
    assert len(shapely.get_parts(region)) == 2
    inside = shapely.contains_xy(region, [10, 10, 11.75, 10], [5, 6.5, 5.25, 5.7])
    assert inside.tolist() == [True, True, True, False]


def test_an_engaged_formation_reaches_only_its_start():
    reach = table(enemy((10, 5))).reach("Spears")
    assert [end.turns for end in reach.ends] == [()]
    assert reach.region.area < 0.1


def test_a_reach_says_what_ground_is_covered_and_what_cuts_it_off():
    reach = table(enemy((10, 9)), rock(4, 0, 7, 20)).reach("Spears")
    assert reach.covered.contains(shapely.Point(13.9, 5))
    assert not reach.covered.intersects(shapely.Point(10, 8.2))
    assert reach.cut_off["impassable"].contains(shapely.Point(6.7, 5))
    assert reach.cut_off["ends-near-enemy"].contains(shapely.Point(10, 8.3))


@pytest.mark.parametrize("rules", [{}, {"charge_contact": "any", "charge_zone": "first"}])
def test_threats_agree_with_the_planner_on_a_tiny_enemy(rules):
    start = table(friend((13, 8)), rock(6, 6, 8, 8), enemy((10, 1), 0), **rules)
    threats = start.threats("blue")
    region, seen = threats.regions["Spears"], set()
    taken = shapely.union_all([*(f.body for f in start.formations), start["Rock"].shape])
    for at in np.random.default_rng(0).uniform((4, 0.5), (16, 11), (70, 2)):
        point = shapely.Point(at)
        if region.boundary.distance(point) > 0.15 and taken.distance(point) > 0.05:
            speck = enemy(at, name="Speck", files=1, ranks=1, base=(0.002, 0.002))
            found = start.add(speck).plan_charge("Spears", "Speck", budget=20_000).found
            assert region.contains(point) == found == ("Spears" in threats.at(at)), at
            seen.add(found)
    assert seen == {True, False}
    assert threats.region.covers(region.buffer(-1e-6))


def test_safe_landings_are_those_that_no_enemy_can_charge():
    start = table(enemy((10, 10)))
    safety = start.safe_landings("Spears", spacing=2)
    assert safety.ends
    assert safety.exposed
    for end in (*safety.ends, *safety.exposed):
        after = start.move("Spears", end.turns, end.scout)
        assert after.plan_charge("Wolves", "Spears").found == (end in safety.exposed)


@pytest.mark.parametrize("make", [crowded_table, odd_table])
def test_a_route_finds_any_legal_landing(make):
    for number, (start, move) in enumerate(islice(landings(make=make), 40)):
        facing = move.end.facing if number % 3 else None
        plan = start.route(move.name, move.end.at, facing)
        end = start.move(move.name, plan.turns, plan.scout)[move.name]
        assert math.dist(end.at, move.end.at) <= 0.1
        assert facing is None or abs((end.facing - facing + 180) % 360 - 180) <= 2


def test_a_route_takes_the_plainest_chain():
    assert table().route("Spears", (10, 8.5), facing=0).turns == (0, 0, 0)
    assert table().route("Spears", ("47 cm", "21 cm"), facing="east").turns == (90,)
    assert table().route("Spears", (10, 5)).turns == ()


def test_where_there_is_no_route_it_names_the_rule_and_the_formation():
    plan = table(enemy((10, 9.2))).route("Spears", (10, 8.5), facing=0)
    assert plan.status == "impossible"
    assert "Wolves (ends-near-enemy)" in plan.reason
    assert math.dist(plan.nearest.end.at, (10, 8.5)) <= 0.1


def test_a_route_that_is_too_long_shows_how_near_it_gets():
    plan = table().route("Spears", (10, 15))
    assert (plan.status, "too-far" in plan.reason) == ("impossible", True)
    assert 8.5 < plan.nearest.end.at[1] < 9


def test_a_route_may_be_a_charge_but_not_a_detour():
    start = table(enemy((10, 7.6)), mover=spears(move=6))
    assert start.route("Spears", (10.3, 7.5), 0, target="Wolves").verdict.length < 3.1
    flank = {"to": (11.6, 8.1), "facing": 270, "target": "Wolves"}
    assert start.with_rules(shortest_slack=9).route("Spears", **flank).found
    assert start.route("Spears", **flank).nearest.broken == {"not-shortest"}


def played(start, plan):
    return gm.Record(start).play(plan).now


def test_an_approach_over_open_ground_takes_the_fewest_moves():
    plan = table().approach("Spears", (10, 15.5))
    assert len(plan.actions) == 3
    assert sum(map(abs, plan.turns)) < 20, "it should not zigzag when there is no need"
    assert played(table(), plan)["Spears"].at == pytest.approx((10, 15.5), abs=0.1)


def test_an_approach_gets_out_of_a_u_shaped_wall():
    cup = [(5, 3), (6, 3), (6, 9), (14, 9), (14, 3), (15, 3), (15, 10), (5, 10)]
    start = table(gm.Terrain("Cup", cup), enemy((10, 15)))
    plan = start.approach("Spears", "Wolves")
    assert len(plan.actions) <= 6
    assert played(start, plan).engaged("Spears") == ("Wolves",)


@pytest.mark.parametrize("east", [rock(10, 8, 30, 9, "East"), rock(10, 9, 30, 10, "East")])
def test_an_approach_does_not_slip_between_obstacles_that_touch(east):
    plan = table(rock(0, 8, 10, 9), east).approach("Spears", (10, 15))
    assert (plan.status, "sealed" in plan.reason) == ("impossible", True)


def test_an_approach_threads_a_gap_that_only_the_chain_fits():
    start = table(rock(0, 8, 20, 9), rock(20.7, 8, 30, 9, "East"))
    assert played(start, start.approach("Spears", (10, 15)))["Spears"].at[1] > 14


def test_an_approach_goes_round_a_defile_that_its_body_cannot_stop_in():
    start = table(rock(0, 7, 9.6, 14), rock(10.4, 7, 22, 14, "East"))
    assert played(start, start.approach("Spears", (10, 17)))["Spears"].at[1] > 16


def test_an_approach_to_where_the_body_cannot_land_says_so():
    plan = table(friend((20, 15), files=9, ranks=9)).approach("Spears", (20, 15.2))
    assert not plan.found
    assert "Bows" in plan.reason


def test_deployments_depend_on_the_seed_alone():
    def tables(count, seed, **options):
        return [t.formations for t in gm.formations.deployments(count, seed, **options)]

    assert tables(3, 1) == tables(5, 1, rules={"enemy_gap": 0.5})[:3] != tables(3, 2)


@pytest.mark.parametrize("kind", ["lines", "scattered"])
def test_deployments_hold_what_is_asked_for(kind):
    [apart] = gm.formations.deployments(1, kind=kind, formations=10, rocks=2, move=5)
    [fighting] = gm.formations.deployments(1, kind=kind, engaged=1)
    assert ([f.move for f in apart.formations], len(apart.terrain)) == ([5] * 10, 2)
    assert not any(map(apart.engaged, apart))
    assert sum(bool(fighting.engaged(name)) for name in fighting) > 12


@pytest.mark.parametrize(("size", "formations", "rocks"), [((16, 12), 4, 0), ((12, 9), 4, 1)])
def test_deployments_find_room_on_a_small_table(size, formations, rocks):
    tables = list(gm.formations.deployments(60, size=size, formations=formations, rocks=rocks))

    assert {len(table.formations) for table in tables} == {formations}
    for formation in (formation for dealt in tables for formation in dealt.formations):
        assert (formation.at[1] > size[1] / 2) == (formation.side == "red")


def test_too_many_formations_for_the_table_are_refused():
    with pytest.raises(gm.BadArgument, match="no room"):
        next(gm.formations.deployments(1, size=(8, 8)))


def test_an_approach_is_not_drawn_to_the_near_side_of_a_thin_wall():
    walls = rock(6, 8, 14, 8.2, "North"), rock(6, 2, 6.2, 8, "West"), rock(13.8, 2, 14, 8, "East")
    assert len(table(*walls, mover=spears(move=6)).approach("Spears", (10, 14)).actions) <= 3


@pytest.mark.parametrize(("move", "max_turn", "most"), [(1, 180, 7), (2, 15, 4)])
def test_an_approach_lands_on_a_point_though_each_move_reaches_a_thin_band(move, max_turn, most):
    start = table(mover=spears(move=move), max_turn=max_turn)
    plan = start.approach("Spears", (17, 12))
    assert 0 < len(plan.actions) <= most
    assert math.dist(plan.after["Spears"].at, (17, 12)) <= 0.1 + 1e-6


@pytest.mark.parametrize(
    ("to", "reason"), [((31, 5), "off the table"), ((17, 7), "in Rock"), ((10, 9), "too near Bows")]
)
def test_a_spot_with_no_room_is_impossible_and_says_why(to, reason):
    start = table(rock(15, 5, 20, 10), friend((10, 9)), mover=spears(move=8))
    assert reason in start.approach("Spears", to).reason
    assert start.route("Spears", to, budget=0).status == "impossible"
