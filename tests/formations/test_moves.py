"""The rules of a simple move."""

import math

import numpy as np
import pytest
import shapely

import geomove as gm
from benchmarks.tables import odd_table, random_chains
from tests.formations.positions import broken, enemy, friend, rock, spears, table, turned


@pytest.mark.parametrize(
    ("turns", "at", "facing"),
    [
        ([0, 0, 0], (10, 8.5), 0),
        ([90], (11.75, 5.25), 90),
        ([0, 30, -45], (10.1702, 8.6296), 345),
        ([180], (10.5, 3.5), 180),
        ([-180], (9.5, 3.5), 180),
        ([], (10, 5), 0),
    ],
)
def test_landing(turns, at, facing):
    landed = table().move("Spears", turns)["Spears"]
    assert landed.at == pytest.approx(at, abs=5e-5)
    assert landed.facing == pytest.approx(facing)


def test_a_flush_landing_carries_a_formation_one_ud_a_link():
    assert table(landing="flush").check("Spears", [0, 0, 0]).end.at == (10, 8)


@pytest.mark.parametrize(
    ("other", "turns", "rules"),
    [
        (enemy((10, 9.5)), [0, 0, 0], set()),
        (enemy((10, 9.4)), [0, 0, 0], {"ends-near-enemy"}),
        (enemy((10, 8.9)), [0, 0, 0], {"near-enemy", "ends-near-enemy"}),
        (enemy((10, 6)), [90], {"near-enemy", "ends-near-enemy"}),
        (enemy((10, 6)), [180], set()),
        (friend((10, 7)), [0, 0, 0], {"crosses-friend"}),
        (friend((10, 10)), [0, 0, 0], set()),
        (friend((10, 9.9999)), [0, 0, 0], {"ends-near-friend"}),
        (enemy((10, 5.4999)), [180], {"engaged", "near-enemy", "ends-near-enemy"}),
        (enemy((10, 5.5)), [180], {"near-enemy"}),
        (enemy((10, 5)), [], set()),
        (rock(9, 8.5, 11, 9), [0, 0, 0], set()),
        (rock(9, 8.4999, 11, 9), [0, 0, 0], {"impassable"}),
        (rock(10.25, 5.5, 11, 6), [0, 0, 0], set()),
        (rock(10.2499, 5.5, 11, 6), [0, 0, 0], {"impassable"}),
        (rock(9, 6, 11, 9, impassable=False), [0, 0, 0], set()),
    ],
)
def test_rules_at_their_limits(other, turns, rules):
    assert broken(table(other), turns) == rules


def test_too_far():
    assert broken(table(), [0, 0, 0, 0]) == {"too-far"}
    assert broken(table(mover=spears(move=0)), [0]) == {"too-far"}


def test_too_sharp():
    assert broken(table(), [180.001]) == {"too-sharp"}
    assert broken(table(max_turn=45), [45, -45]) == set()
    assert broken(table(max_turn=45), [45, -45.001]) == {"too-sharp"}


def test_no_order_allows_only_standing():
    idle = table(mover=spears(order=["shoot"]))
    assert broken(idle, [0]) == {"no-order"}
    assert broken(idle, []) == set()
    assert broken(table(mover=spears(order=["shoot", "Move"])), [0]) == set()
    assert broken(table(mover=spears(order=[])), [0]) == {"no-order"}


def test_off_table():
    assert broken(table(size=(30, 8.5)), [0, 0, 0]) == set()
    assert broken(table(size=(30, 8.4999)), [0, 0, 0]) == {"off-table"}
    #  The second link pokes over the top edge, though the landing is well inside.
    [violation] = table(size=(30, 6.9)).check("Spears", [0, 0, 180]).violations
    assert (violation.rule, violation.step) == ("off-table", 2)


def test_a_gap_set_to_nothing_still_forbids_overlap():
    assert broken(table(enemy((10, 8.5)), enemy_gap=0), [0, 0, 0]) == set()
    assert broken(table(enemy((10, 8.4)), enemy_gap=0), [0, 0, 0]) == {"ends-near-enemy"}
    assert broken(table(enemy((10, 6)), enemy_gap=0), [0, 0, 0]) == {"near-enemy"}
    assert broken(table(friend((10, 9.4)), friend_gap=0), [0, 0, 0]) == {"ends-near-friend"}


def test_a_wide_block_passes_a_gap_that_only_its_chain_fits():
    wall = rock(0, 6, 9.75, 7, "West"), rock(10.25, 6, 30, 7, "East")
    assert broken(table(*wall), [0, 0, 0]) == set()
    assert broken(table(*wall), [0, 1, 0]) == {"impassable"}


def test_a_hole_in_the_body_may_land_round_a_rock():
    pebble = rock(9.6, 7.5, 10.4, 7.9)._with(outline=[(10.3, 7.6), (10.45, 7.6), (10.4, 7.9)])
    assert broken(table(pebble), [0, 0, 0]) == {"impassable"}
    assert broken(table(pebble, mover=spears(layout=["XXX", "X.X"])), [0, 0, 0]) == set()


def test_a_formation_moves_freely_in_a_hole_in_terrain():
    ring = rock(1, 1, 20, 15, holes=[[(8, 3), (12, 3), (12, 8.5), (8, 8.5)]])
    assert broken(table(ring), [0, 0, 0]) == set()
    assert broken(table(ring), [0, 0, 5]) == {"impassable"}


@pytest.mark.parametrize(
    ("layout", "left", "right"),
    [(["XXX"], 10, 10), (["XXXX"], 9.5, 10.5), (["X.XX"], 10.5, 10.5), (["X..X"], 8.5, 11.5)],
)
def test_the_scout_is_a_central_base_of_those_in_the_front_row(layout, left, right):
    start = table(mover=spears(layout=layout))
    verdicts = [start.check("Spears", [0], scout) for scout in ("left", "right")]
    assert [verdict.links[0].centroid.x for verdict in verdicts] == pytest.approx([left, right])
    assert [verdict.end.at for verdict in verdicts] == [(10, 6.5)] * 2


def test_two_links_share_their_pivot():
    first, second = table().check("Spears", [0, 70]).links
    assert first.distance(shapely.Point(10.25, 6)) == pytest.approx(0)
    assert second.distance(shapely.Point(10.25, 6)) == pytest.approx(0)
    assert first.intersection(second).area == pytest.approx(0)


def test_a_violation_says_which_link_whom_and_by_how_much():
    verdict = table(enemy((10, 8.9))).check("Spears", [0, 0, 0])
    violation = verdict.violations[0]
    assert (violation.step, violation.other) == (3, "Wolves")
    assert (violation.measured, violation.limit) == pytest.approx((0.9, 1))
    assert str(violation) == "link 3 passes 0.90 UD from Wolves; it must keep 1 UD (near-enemy)"
    assert verdict.after is None
    assert verdict.end.at == (10, 8.5)


def test_a_gap_is_never_rounded_onto_its_limit():
    assert "0.9999 UD" in str(table(enemy((10, 9.4999))).check("Spears", [0, 0, 0]))


def test_an_illegal_move_raises_with_its_verdict():
    with pytest.raises(gm.IllegalMove) as caught:
        table(friend((10, 7))).move("Spears", [0, 0, 0])
    assert caught.value.verdict.broken == {"crosses-friend"}


@pytest.mark.parametrize("centre", [(100, 100), (1e6, 2e6)])
@pytest.mark.parametrize(
    ("exactly", "a_hair_closer", "rule"),
    [
        (enemy((10, 9.5)), enemy((10, 9.4999)), "ends-near-enemy"),
        (enemy((11.25, 6), 270, files=1), enemy((11.2499, 6), 270, files=1), "near-enemy"),
        (friend((10, 10)), friend((10, 9.9999)), "ends-near-friend"),
        (friend((11.75, 6.75)), friend((11.7499, 6.75)), "crosses-friend"),
    ],
)
def test_a_limit_is_exact_at_every_whole_degree(centre, exactly, a_hair_closer, rule):
    mover = spears(files=1, ranks=1, at=(10, 5))
    for degrees in range(360):
        assert broken(turned(table(exactly, mover=mover), degrees, centre), [0, 0, 0]) == set()
        closer = turned(table(a_hair_closer, mover=mover), degrees, centre)
        assert broken(closer, [0, 0, 0]) == {rule}


def test_facings_a_circle_apart_are_one_facing():
    assert spears(facing=-90) == spears(facing=270) == spears(facing=630)


@pytest.mark.parametrize("seed", range(4))
def test_turning_or_mirroring_the_table_changes_no_verdict(seed):
    rng, start = np.random.default_rng(seed), turned(odd_table(seed), 0)
    original = odd_table(seed)
    for mirror in (False, True):
        other = turned(original, rng.uniform(0, 360), mirror=mirror)
        for mover in start.formations:
            target = next(f.name for f in start.formations if f.side != mover.side)
            for row in random_chains(rng, 6, mover.move):
                turns, aim = row[~np.isnan(row)], target if rng.random() < 0.5 else None
                one = start.check(mover.name, turns, "left", aim, aim and math.inf)
                way = (-turns, "right") if mirror else (turns, "left")
                two = other.check(mover.name, *way, aim, aim and math.inf)
                assert (one.broken, one.length) == (two.broken, pytest.approx(two.length))


@pytest.mark.parametrize(
    "call",
    [
        lambda t: t.check("Spears", [math.nan]),
        lambda t: t.check("Spears", "0,30"),
        lambda t: t.check("Spears", 30),
        lambda t: t.check("Spears", [True]),
        lambda t: t.check("Spears", [0], scout="middle"),
        lambda t: t.check("Spears", [0], target="Bows"),
        lambda t: t.check("Spears", [0], target="Spears"),
        lambda t: t.check("Spears", [0], shortest=3),
        lambda t: t.check("Rock", [0]),
        lambda t: t.plan_flight("Spears"),
        lambda t: t.route("Spears", (1, math.nan)),
        lambda t: t.route("Spears", (1, 1), within=-1),
        lambda t: t.replace("Spears", move=13).reach("Spears"),
    ],
)
def test_a_call_that_makes_no_sense_is_a_bad_argument(call):
    with pytest.raises(gm.BadArgument):
        call(table(friend((20, 5)), rock(1, 1, 2, 2)))


def test_an_unknown_name_suggests_the_nearest():
    with pytest.raises(gm.UnknownName, match="Did you mean 'Spears'"):
        table().check("Spaers", [0])


def test_measure_and_zones():
    start = table(enemy((14, 9)), rock(1, 1, 2, 4.5))
    assert start.measure("Spears", "Wolves").distance == pytest.approx(math.hypot(1, 4))
    assert start.measure("Spears", "Rock").distance == pytest.approx(6.5)
    zones = start.zones("Spears")
    assert zones.enemy.area == pytest.approx(3 + 8 + math.pi, abs=0.01)
    assert zones.friend.bounds == pytest.approx((8, 3.5, 12, 5.5))
