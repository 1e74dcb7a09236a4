from fractions import Fraction

import pytest

import geomove as gm
from tests.eidos.maps import grid, random_world

MAP = """A B C . Z
         D E F . .
         g . . . ."""
WORLD = grid(MAP, gm.Being("Ana", "A"), gm.Being("Wolf", "B", "animal", attitude="hostile"))


def test_reach_maps_eidos_to_costs():
    assert WORLD.reach("Ana", points=2) == {"A": 0, "B": 1, "D": 1, "C": 2, "E": 2}
    assert WORLD.reach("Ana", points=0) == {"A": 0}
    assert WORLD.replace("Ana", bonus=-5).reach("Ana") == {"A": 0, "B": 1, "D": 1}


def test_the_cheapest_route_goes_round_dear_terrain():
    world = WORLD.replace("Wolf", travels="air").replace("Ana", costs={"land": 1, "bog": 3.5})
    assert world.replace("B", terrain="bog").route("Ana", "C").path == ("D", "E", "F", "C")


def test_of_routes_that_cost_the_same_the_shortest_is_taken():
    world = WORLD.replace("Wolf", travels="air").replace("Ana", costs={"land": 1, "bog": 3})
    assert world.replace("B", terrain="bog").route("Ana", "C").path == ("B", "C")


def test_a_route_avoids_hostile_beings_on_request():
    assert WORLD.route("Ana", "C").path == ("B", "C")
    assert WORLD.route("Ana", "C", avoid_hostile=True).path == ("D", "E", "F", "C")
    assert WORLD.route("Ana", "B", avoid_hostile=True).path == ("B",)


def test_a_long_route_takes_several_rolls():
    plan = WORLD.route("Ana", "C", points=3, avoid_hostile=True)
    assert (plan.legs, plan.length) == ((("D", "E", "F"), ("C",)), 4)
    assert plan.verdict.path == plan.legs[0]
    assert [state["Ana"].at for state in gm.Record(WORLD).play(plan).states] == ["A", "F", "C"]


@pytest.mark.parametrize(
    ("plan", "reason"),
    [
        (WORLD.route("Ana", "g"), "g is sea"),
        (WORLD.route("Ana", "Z"), "no chain"),
        (WORLD.link("g", "Z").route("Ana", "Z"), "crosses terrain that is closed"),
        (WORLD.route("Ana", "B", points=0.5), "costs more than 0.5 points"),
        (WORLD.cut("E", "F").route("Ana", "C", avoid_hostile=True), "meets a hostile being"),
    ],
)
def test_an_impossible_route_says_why(plan, reason):
    assert plan.status == "impossible"
    assert reason in plan.reason


def test_odds_are_the_share_of_rolls_that_pay():
    assert [WORLD.odds("Ana", to) for to in "ABFZ"] == [1, 1, Fraction(2, 3), 0]
    assert WORLD.odds("Ana", "F", n_rolls=2) == Fraction(35, 36)
    # Two steps of 1.5: a 1 buys nothing, and what is left of a roll is lost.
    assert WORLD.replace("Ana", costs={"land": 1.5}).odds("Ana", "C", 2) == Fraction(33, 36)


@pytest.mark.parametrize("seed", range(5))
def test_reach_and_routes_agree_with_trying_every_path(seed):
    world = random_world(seed)
    graph, best, paths = world.to_networkx(), {}, [[]]
    for path in paths:
        verdict, end = world.check("Ana", path, points=4), path[-1] if path else "É0"
        if verdict.legal and verdict.cost < best.get(end, 99):
            best[end] = verdict.cost
            paths += [[*path, step] for step in graph[end]]
    assert world.reach("Ana", points=4) == best
    assert {to: world.route("Ana", to, points=4).length for to in best} == best
