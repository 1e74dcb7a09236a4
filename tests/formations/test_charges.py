"""The rules of a combat move."""

import math

import pytest

from tests.formations.positions import broken, enemy, friend, rock, spears, table, turned


def charge(start, turns, scout="left"):
    return broken(start, turns, scout=scout, target="Wolves")


@pytest.mark.parametrize(
    ("y", "turns", "lands", "length"),
    [(7.6, [0, 0, 0], 7.6, 2.6), (7.6, [0, 0], 7.5, 2.6), (8.9, [0, 0, 0], 8.5, 3.9)],
)
def test_landing_and_length(y, turns, lands, length):
    verdict = table(enemy((10, y))).check("Spears", turns, target="Wolves")
    assert verdict.legal
    assert (*verdict.end.at, verdict.length) == pytest.approx((10, lands, length), abs=1e-9)


def test_exactly_the_engage_gap_falls_short():
    assert charge(table(enemy((10, 9))), [0, 0, 0]) == {"falls-short"}
    assert charge(table(enemy((10, 8.9999))), [0, 0, 0]) == set()


def test_a_zigzag_reaches_where_no_straight_chain_does():
    assert table(enemy((10, 9.3))).check("Spears", [15, -30, 30], target="Wolves").legal


def test_the_last_link_is_cut_to_the_run():
    verdict = table(enemy((10, 7.6))).check("Spears", [0, 0, 0], target="Wolves")
    assert verdict.links[-1].bounds == pytest.approx((9.75, 7, 10.25, 7.6))


def test_a_link_cut_to_nothing_is_not_tested_but_counts():
    verdict = table(enemy((10, 7))).check("Spears", [0, 0, 0], target="Wolves")
    assert (verdict.legal, verdict.length, verdict.links[-1].is_empty) == (True, 2, True)
    assert charge(table(enemy((10, 7)), mover=spears(move=2)), [0, 0, 0]) == {"too-far"}


def test_an_engaged_formation_fights_with_the_empty_chain():
    start = table(enemy((10, 5.3)))
    verdict = start.check("Spears", [], target="Wolves")
    assert (verdict.legal, verdict.length, verdict.after) == (True, 0, start)
    assert charge(start, [0]) == {"engaged"}
    assert charge(start.replace("Spears", order=[]), []) == {"no-order"}


def test_the_empty_chain_against_a_far_target_only_falls_short():
    start = table(enemy((10, 12)), enemy((10, 5), name="Boars"), mover=spears(order=[]))
    assert charge(start, []) == {"falls-short"}


def test_a_link_may_not_overlap_the_target():
    assert "overlaps-enemy" in charge(table(enemy((10, 6.5))), [0, 0, 0])


def test_a_body_that_overlaps_where_it_is_set_down_has_no_run():
    #  The chain passes the Wolves by, but the right file would be set down on them.
    start = table(enemy((12, 6.8)))
    verdict = start.check("Spears", [0, 0, 0], target="Wolves")
    assert charge(start, [0, 0, 0]) == {"overlaps-enemy"}
    assert verdict.end.at == (10, 7)


@pytest.mark.parametrize("degrees", range(0, 360, 7))
def test_sliding_along_an_enemy_does_not_halt_a_charge(degrees):
    start = turned(table(enemy((13, 7.2)), charge_contact="any"), degrees)
    verdict = start.check("Spears", [0, 0, 0], target="Wolves", shortest=math.inf)
    assert charge(start, [0, 0, 0]) == set()
    assert math.dist(verdict.end.at, start["Spears"].at) == pytest.approx(3.5)


def test_the_scout_must_reach_unless_any_base_may():
    wolves = enemy((12.6, 8.5))
    assert charge(table(wolves), [0, 0, 0]) == {"falls-short"}
    assert charge(table(wolves, charge_contact="any"), [0, 0, 0]) == set()


def test_a_neighbour_in_the_line_shields_the_target_unless_the_zone_is_dropped():
    line = enemy((9, 8.4)), enemy((12, 8.4), name="Boars")
    assert charge(table(*line), [0, 0, 0]) == {"near-enemy"}
    assert charge(table(*line, charge_zone="first"), [0, 0, 0]) == set()


def test_a_dropped_zone_still_holds_before_the_first_link_near_the_target():
    start = table(enemy((10, 8.6)), enemy((11, 5.9), 270, "Boars", files=1), charge_zone="first")
    assert "near-enemy" in charge(start.replace("Spears", files=1), [0, 0, 0])


def test_wrong_target():
    def line(boars_at):
        boars = enemy((11.8, boars_at), name="Boars")
        return table(enemy((8.8, 8.8)), boars, charge_zone="first")

    assert charge(line(8.8), [0, 0, 0]) == set()
    assert charge(line(8.7999), [0, 0, 0]) == {"wrong-target"}


def test_a_charge_still_keeps_from_friends_and_terrain():
    assert charge(table(enemy((10, 8)), friend((13.2, 8))), [0, 0, 0]) == {"ends-near-friend"}
    assert charge(table(enemy((10, 8)), rock(11, 7, 12, 7.5)), [0, 0, 0]) == {"impassable"}


def test_not_shortest_compares_with_the_planner_or_with_a_given_length():
    start = table(enemy((10, 7.6)))
    detour = start.check("Spears", [45, -90, 45], target="Wolves")
    assert detour.broken == {"not-shortest"}
    assert detour.violations[0].limit == pytest.approx(3.1)
    assert start.check("Spears", [45, -90, 45], "left", "Wolves", detour.length - 0.5).legal
    assert not start.check("Spears", [45, -90, 45], "left", "Wolves", detour.length - 0.5001).legal
    assert start.with_rules(shortest_slack=2).check("Spears", [45, -90, 45], target="Wolves").legal
    assert start.check_many("Spears", [[45, -90, 45]], target="Wolves").legal.all()


def test_a_charge_is_judged_even_past_the_planners_limit():
    assert table(enemy((10, 7.6)), mover=spears(move=20)).check("Spears", [0, 0], target="Wolves")
