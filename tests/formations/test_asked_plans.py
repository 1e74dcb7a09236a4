"""Plans with a margin, on an edge or proved shortest; their graphs; and the hard cases."""

import math
import pickle
from itertools import islice
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import shapely

import geomove as gm
from benchmarks import accuracy, brute_force, defiles
from benchmarks.tables import odd_table, random_chains, with_switches
from geomove.formations.chains import edges
from geomove.formations.chains.bounds import no_last_link
from geomove.formations.engine.judge import judge_for
from geomove.formations.model.path import Landings
from geomove.formations.model.position import position_of
from geomove.formations.planning.charge import can_charge
from tests.formations.positions import enemy, friend, rock, spears, table


def round_a_rock():
    return table(enemy((10, 9.5)), rock(8, 6, 10.6, 7.5), mover=spears(move=6))


def in_whole_degrees(plan):
    return all(turn == round(turn) for turn in plan.turns)


def test_a_charge_with_a_margin_is_in_whole_degrees_and_still_legal():
    start = round_a_rock()
    plan = start.plan_charge("Spears", "Wolves", margin="2 mm")
    assert start.plan_charge("Spears", "Wolves").verdict.margin < 0.01
    assert in_whole_degrees(plan)
    assert start.check("Spears", plan.turns, plan.scout, "Wolves").margin >= 0.05
    assert start.plan_charges("blue", margin="2 mm")[0].turns == plan.turns


def test_a_margin_that_cannot_be_had_names_what_is_tight():
    walls = rock(0, 6, 9.7, 7, "West"), rock(10.3, 6, 30, 7, "East")
    start = table(*walls, enemy((10, 8.5)))
    for plan in (
        start.plan_charge("Spears", "Wolves", margin=0.1),
        start.remove("Wolves").route("Spears", (10, 8.5), margin=0.1),
    ):
        assert (plan.status, plan.nearest.legal) == ("impossible", True)
        assert "(impassable)" in plan.reason


def test_a_route_and_a_flight_keep_a_margin():
    route = table(rock(8, 6, 10.2, 6.5)).route("Spears", (10.6, 8.3), margin=0.1)
    flight = table(enemy((10, 5)), rock(5, 2.5, 10, 3)).plan_flight("Spears", margin=0.1)
    for plan in (route, flight):
        assert in_whole_degrees(plan)
        assert (plan.status, plan.verdict.margin >= 0.1) == ("found", True)


def test_a_flight_that_is_too_tight_is_not_called_destroyed():
    flight = table(enemy((10, 5)), rock(5, 2.5, 9.73, 3)).plan_flight("Spears", margin=0.1)
    assert (flight.turns, flight.reason, flight.status) == ((0, 0, 0), "too-tight", "impossible")
    assert not flight.destroyed
    assert "Rock" in str(flight)


def test_a_flank_charge_must_not_be_a_detour():
    start = table(enemy((10, 7.6), ranks=6), mover=spears(files=1, move=6))
    refused = start.plan_charge("Spears", "Wolves", edge="flank")
    assert not refused.found
    assert "not-shortest" in refused.reason
    free = start.with_rules(shortest_slack=9)
    for edge in ("left", "right", "front"):
        assert free.plan_charge("Spears", "Wolves", edge=edge).verdict.contacts[0].edge == edge
    assert start.plan_charge("Spears", "Wolves", edge="rear").status == "impossible"
    for each, edge, answer in (
        (start, "flank", False),
        (free, "flank", True),
        (start, "rear", False),
    ):
        assert can_charge(position_of(each), each["Spears"], each["Wolves"], edge) == answer


def legal_charges(seed, count):
    """Tables under any rules and switches, each with the verdicts on some charges of one pair."""
    rng = np.random.default_rng(seed)
    cases = accuracy.pairs((2, 3, 4), seed, lambda s, moves: with_switches(odd_table(s, moves), s))
    for start, name, target in islice(cases, 8):
        turns = random_chains(rng, 5000, start[name].move)
        rows = turns[start.check_many(name, turns, "left", target).legal][:count]
        verdicts = [start.check(name, row[row == row], "left", target, math.inf) for row in rows]
        if verdicts:
            yield start, start[name], start[target], verdicts


@pytest.mark.parametrize("seed", range(3))
def test_the_planner_and_the_referee_agree_on_the_edge(seed):
    seen = set()
    for start, mover, target, verdicts in legal_charges(seed, 8):
        landings = Landings(*np.array([(*v.end.at, v.end.facing) for v in verdicts]).T)
        met = np.array([next(c.edge for c in v.contacts if c.name == v.target) for v in verdicts])
        seen.update(met)
        for edge in ("front", "rear", "left", "right"):
            case = mover, target, edge, start.rules, landings
            assert ((edges.wrong_edge(*case) == 0) == (met == edge)).all()
            assert not (edges.never_on_edge(*case, 0.01) & (met == edge)).any()
    assert len(seen) > 1


@pytest.mark.parametrize("seed", range(3))
def test_no_last_link_of_a_legal_charge_is_ruled_out(seed):
    cases = list(legal_charges(seed, 5))
    assert cases
    for start, mover, target, verdicts in cases:
        judge, least = (
            judge_for(position_of(start), mover, "left", target),
            min(v.length for v in verdicts),
        )
        assert not no_last_link(judge, least + 1e-6, 30_000)


def test_a_long_move_is_proved_to_have_nowhere_to_land():
    guards = [friend(at, name=f"Bows {at}", files=9) for at in ((10, 8), (10, 11.6))]
    sides = rock(5, 8.2, 8.3, 10.4, "West"), rock(11.7, 8.2, 15, 10.4, "East")
    start = table(enemy((10, 8.8)), *guards, *sides, mover=spears(move=9))
    assert start.plan_charge("Spears", "Wolves", budget=50_000).status == "impossible"


def test_prove_within_raises_the_bound_but_never_past_a_charge():
    start = table(enemy((10, 8.6)), rock(8, 6, 10.4, 6.6), mover=spears(move=4))
    plan = start.plan_charge("Spears", "Wolves", prove_within=0.05)
    assert plan.length - start.plan_charge("Spears", "Wolves").lower_bound > 0.05
    assert plan.length - 0.05 <= plan.lower_bound
    assert plan.lower_bound <= brute_force.shortest_charge(start, "Spears", "Wolves", 50_000)


def test_a_house_rule_in_the_way_is_named_and_proves_nothing():
    nowhere = gm.formations.rule("nowhere", "it may not move")(lambda moves: moves.x > 0)
    plan = table(enemy((10, 8))).with_rules(house=[nowhere]).plan_charge("Spears", "Wolves")
    assert (plan.status, "a house rule (nowhere)" in plan.reason) == ("not-found", True)


@pytest.mark.parametrize("variant", accuracy.VARIANTS)
def test_against_brute_force_under_other_rules(variant):
    for start, plan in islice(accuracy.charges((3,), make=accuracy.varied(variant)), 2):
        shortest = brute_force.shortest_charge(start, plan.name, plan.target, 3000)
        assert plan.lower_bound <= shortest
        assert (plan.length if plan.found else math.inf) <= shortest + 0.05


@pytest.mark.parametrize("kind", defiles.KINDS)
def test_a_chain_that_is_walled_in_is_found(kind):
    start, known = defiles.defile(0, kind, 8)
    assert defiles.planned(start, kind, known).status == "found"


@pytest.mark.parametrize("seed", [7, 11])
def test_a_flight_is_found_where_cutting_corners_gets_stuck(seed):
    start, _ = defiles.defile(seed, "flight", 12)
    assert not start.plan_flight("Mover").destroyed


def test_a_plan_gives_its_ways():
    start = round_a_rock()
    plan = pickle.loads(pickle.dumps(start.plan_charge("Spears", "Wolves")))
    assert plan.way.coords[0] == plan.graph.nodes["start"]["pos"] == (10, 5)
    assert plan.way.distance(start["Rock"].shape) > 0.15
    shortest = nx.shortest_path_length(plan.graph, "start", "goal", "weight")
    assert plan.way.length == pytest.approx(shortest, abs=1e-4)
    assert table().route("Spears", (10, 8.5)).way.equals(shapely.LineString([(10, 5), (10, 8.5)]))
    assert table(enemy((10, 9)), rock(0, 5.5, 30, 7)).plan_charge("Spears", "Wolves").way is None
    assert table(enemy((10, 5))).plan_flight("Spears").way.coords[-1][1] < 3
    legend = plan.plot(show=["ways"]).get_legend() or plan.plot(show=["ways"]).figure.legends[0]
    assert "shortest way" in [text.get_text() for text in legend.get_texts()]


def test_the_charge_graph_has_an_edge_for_each_charge():
    graph = table(enemy((10, 8), move=1), enemy((25, 15), name="Boars")).charge_graph()
    assert (set(graph), list(graph.edges)) == (
        {"Spears", "Wolves", "Boars"},
        [("Spears", "Wolves")],
    )
    charge = graph.edges["Spears", "Wolves"]
    assert (charge["length"], charge["edge"]) == (pytest.approx(3), "front")
    assert charge["margin"] == pytest.approx(0.5)


def test_an_approach_ends_with_the_facing_asked_for():
    end = table().approach("Spears", (14, 11), facing="west").after["Spears"]
    assert (*end.at, end.facing / 20) == pytest.approx((14, 11, 13.5), abs=0.1)
    with pytest.raises(gm.BadArgument, match="to a point"):
        table(enemy((10, 15))).approach("Spears", "Wolves", facing=0)


def test_threats_ignore_this_turns_orders():
    assert table(mover=spears(order=[])).threats("blue").at((10, 8)) == ["Spears"]


def test_threats_reach_as_far_as_a_very_large_base_does():
    giant = spears((50, 50), files=1, ranks=1, base=(12, 8), move=1)
    start = table(mover=giant, size=(100, 100))
    region, turns = start.threats("blue").region, np.linspace(-180, 180, 25)
    corners = [corner for turn in turns for corner in start.check("Spears", [turn]).end.front]
    assert shapely.distance(shapely.points(corners), region).max() == 0
    furthest = max(math.dist(corner, (50, 50)) for corner in corners) + 0.5
    rim = np.hypot(*(shapely.get_coordinates(region) - 50).T).max()
    assert rim == pytest.approx(furthest, abs=0.15)


@pytest.mark.parametrize(
    ("at", "shortest"), [((2, 10.5), 9.56), ((2.5, 10.5), 9.12), ((2, 10), 9.04)]
)
def test_a_longer_move_never_makes_a_charge_longer(at, shortest):
    #  The way leads between two zones that leave just a link's width. A neighbour of the target
    #  then halts the body just the engage gap short, so the chain must also lean by a hair.
    start = gm.load(Path(__file__).with_name("tight_gap.toml"))
    for move in (9, 10, 11, 12):
        plan = start.replace("red10_1", at=at, move=move).plan_charge("red10_1", "blue3_5")
        assert plan.length < shortest + 0.03, f"with a move of {move}"


@pytest.mark.filterwarnings("ignore:.*stands in")
def test_a_charge_on_a_target_that_is_flush_with_a_wall():
    #  The Wolves' front lies along the wall's face, so the body that they halt touches both.
    wolves, mover = enemy((6, 3), files=1, ranks=4), spears((5, 3), layout=["X..", "..X"])
    start = table(wolves, rock(3.5, 3, 7.5, 3.5), mover=mover)
    assert start.plan_charge("Spears", "Wolves").length < 3.96
