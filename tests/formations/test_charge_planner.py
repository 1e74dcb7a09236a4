"""The shortest charge, its lower bound, and proofs that there is none."""

import math
from itertools import islice, product

import numpy as np
import pytest
import shapely

import geomove as gm
from benchmarks import brute_force
from benchmarks.accuracy import charges
from benchmarks.tables import crowded_table, odd_table
from geomove.formations.engine.judge import judge_for
from geomove.formations.model.pieces import footprint
from geomove.formations.results.verdict import move_of
from tests.formations.positions import enemy, friend, rock, spears, table, turned


def test_a_tie_goes_to_the_smaller_final_gap():
    plan = table(enemy((10, 7.6))).plan_charge("Spears", "Wolves")
    assert (plan.turns, plan.verdict.end.at) == ((0, 0, 0), pytest.approx((10, 7.6)))
    assert (plan.length, plan.lower_bound) == pytest.approx((2.6, 2.6))


def test_then_to_fewer_links_and_the_left_scout():
    plan = table(enemy((10, 7.2)), mover=spears(files=4)).plan_charge("Spears", "Wolves")
    assert (plan.turns, plan.scout) == ((0, 0), "left")


def test_an_open_charge_and_one_with_nowhere_to_land_need_no_search(monkeypatch):
    monkeypatch.setattr("geomove.formations.chains.charge.solve", None)
    open_ground = table(enemy((10.3, 8), 185)).plan_charge("Spears", "Wolves")
    walled = table(enemy((10, 9)), rock(0, 5.5, 30, 8.4)).plan_charge("Spears", "Wolves")

    assert open_ground.length - open_ground.lower_bound < 0.02
    assert walled.status == "impossible"


def test_the_straight_line_ends_where_shapely_has_it():
    ragged = gm.Formation("Ragged", "red", (5, 5), 37, move=3, layout=["X.XX", "XXX.", "X..X"])
    for point in np.random.default_rng(0).uniform(2, 8, (200, 2)).tolist():
        gap = ragged.body.distance(shapely.Point(point))
        assert footprint(ragged).distance(point) == pytest.approx(gap, abs=1e-9)
        assert math.dist(footprint(ragged).nearest(point), point) == pytest.approx(gap, abs=1e-9)


def test_an_engaged_pair_needs_no_chain():
    plan = table(enemy((10, 5.2))).plan_charge("Spears", "Wolves")
    assert (plan.status, plan.turns, plan.length, plan.lower_bound) == ("found", (), 0, 0)


@pytest.mark.parametrize(
    ("start", "words"),
    [
        (table(enemy((10, 15))), "10.00 UD away"),
        (table(enemy((10, 8)), mover=spears(order=[])), "no-order"),
        (table(enemy((10, 8)), enemy((10, 4), 0, "Boars")), "engaged"),
        (table(enemy((10, 8)), mover=spears(move=0)), "too-far"),
        (table(enemy((10, 9)), rock(0, 5.5, 30, 7)), "Rock"),
        (table(enemy((10, 8.9)), friend((10, 7), files=9)), "Bows"),
        (table(enemy((10, 9.6))), "falls-short"),
    ],
)
def test_an_impossible_charge_says_why(start, words):
    plan = start.plan_charge("Spears", "Wolves")
    assert (plan.status, plan.turns, plan.actions) == ("impossible", None, ())
    assert words in plan.reason
    with pytest.raises(gm.IllegalMove):
        start.charge("Spears", "Wolves")


def test_without_a_budget_nothing_is_proved():
    plan = table(enemy((10, 9.6))).plan_charge("Spears", "Wolves", budget=0)
    assert (plan.status, plan.nearest.broken) == ("not-found", {"falls-short"})


def test_a_charge_across_a_thin_wall():
    plan = table(enemy((10, 8.8)), rock(0, 8.55, 30, 8.65)).plan_charge("Spears", "Wolves")
    assert (plan.length, plan.lower_bound) == pytest.approx((3.8, 3.8))


def test_a_charge_on_a_single_base_between_two_enemies():
    flanks = enemy((7.6, 8.9), name="West"), enemy((12.4, 8.9), name="East")
    plan = table(enemy((10, 8.9), files=1), *flanks).plan_charge("Spears", "Wolves")
    assert plan.lower_bound <= plan.length == pytest.approx(3.9)


@pytest.mark.parametrize("degrees", [0, 33.3, 271])
def test_a_start_exactly_on_a_zones_edge(degrees):
    #  With the Boars exactly 1 UD ahead, only a full about-turn keeps out of their zone.
    start = table(enemy((13, 2), 270), enemy((10, 6), name="Boars"), mover=spears(move=5))
    plan = turned(start, degrees).plan_charge("Spears", "Wolves")
    assert abs(plan.turns[0]) == 180


def test_a_charge_goes_round_and_the_bound_knows_it():
    start = table(enemy((10, 9.5)), rock(8, 6, 11.5, 7.5), mover=spears(move=6))
    plan = start.plan_charge("Spears", "Wolves")
    assert 4.9 < plan.lower_bound <= plan.length < 7
    assert start.charge("Spears", "Wolves") == plan.verdict.after == plan.after


def test_plan_charges_lists_the_pairs_in_range():
    start = table(enemy((10, 8)), enemy((25, 15), name="Boars"))
    pairs = [(plan.name, plan.target) for plan in start.plan_charges()]
    assert pairs == [("Spears", "Wolves"), ("Wolves", "Spears")]
    assert [plan.name for plan in start.plan_charges("RED")] == ["Wolves"]
    assert [plan.target for plan in start.plan_charges(name="Spears")] == ["Wolves"]
    with pytest.raises(gm.UnknownName, match="Did you mean 'blue'"):
        start.plan_charges("bleu")


def test_the_same_table_always_gives_the_same_plans():
    first, second = ([p.to_dict() for p in crowded_table(3).plan_charges("red")] for _ in "12")
    assert first == second


@pytest.mark.parametrize("make", [crowded_table, odd_table])
def test_against_brute_force(make):
    cases = list(islice(charges(make=make), 20))
    assert {plan.found for _, plan in cases} == {True, False}
    for start, plan in cases:
        shortest = brute_force.shortest_charge(start, plan.name, plan.target, 50_000)
        assert plan.lower_bound <= shortest
        assert (plan.length if plan.found else math.inf) <= shortest + 0.05
        assert not plan.found or start.check(plan.name, plan.turns, plan.scout, plan.target).legal


@pytest.mark.parametrize("seed", range(6))
def test_a_charge_that_is_only_just_possible_is_never_called_impossible(seed):
    #  Narrow the engage gap until a charge that is known only just reaches.
    start, plan = next((t, p) for t, p in charges((3,), seed) if p.found and p.length > 4)
    bases = plan.verdict.end.bases[: plan.verdict.end.files]
    gap = bases[(len(bases) - (plan.scout == "left")) // 2].distance(start[plan.target].body)
    tight = start.with_rules(engage_gap=max(gap + 1e-5, 0.001))
    assert tight.check(plan.name, plan.turns, plan.scout, plan.target, math.inf).legal
    assert tight.plan_charge(plan.name, plan.target).status != "impossible"


@pytest.mark.parametrize("seed", range(12))
def test_no_box_that_holds_a_legal_chain_is_discarded(seed):
    start, rng, boxes = odd_table(seed), np.random.default_rng(seed), 0
    for mover in start.formations:
        enemies = [other for other in start.formations if other.side != mover.side]
        for target in (None, *sorted(enemies, key=lambda e: e.body.distance(mover.body))[:2]):
            judge = judge_for(start._position, mover, "right", target)
            aim = (target.name, math.inf) if target else ()
            for links, widest in product(range(1, mover.move + 1), (0.1, 2, 20)):
                turns = rng.uniform(-1, 1, (3000, links)) * start.rules.max_turn
                turns = turns[judge(turns).code == 0][:10]
                laid = [move_of(start.check(mover.name, row, "right", *aim)).path for row in turns]
                runs = np.add.outer([chain.run for chain in laid], (-0.01, 0.01)).clip(
                    0, judge.limits.slide
                )
                # A box with the legal chain at one of its corners, where the bound is tightest.
                spreads = rng.uniform(0, widest, links)
                middles = turns + np.diff(spreads * rng.choice([-1, 1], turns.shape), prepend=0)
                assert (judge.bound_runs(middles, spreads, runs).excess <= 1e-6).all()
                stems = judge.bound_prefixes(middles[:, :-1], spreads[:-1])
                assert links == 1 or (stems.excess <= 1e-6).all()
                boxes += len(turns)
    assert boxes > 100
