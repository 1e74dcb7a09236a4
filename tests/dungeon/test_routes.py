import heapq
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

import geomove as gm
from geomove.dungeon.links import Links
from tests.dungeon.samples import drawn, legal_moves, scattered


def bends(points):
    """The diagonals and the turns of a line of squares."""
    steps = [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(points)]
    return sum(map(all, steps)), sum(a != b for a, b in pairwise(steps))


def best_by_trying(dungeon, name):
    """The least (activations, steps, free attacks, diagonals, turns) to each square."""
    moves, best, done = {}, {}, set()
    queue = [((0, 0, 0, 0, 0), (dungeon[name].at,))]
    while queue:
        cost, trail = heapq.heappop(queue)
        if trail[-2:] in done:
            continue
        done.add(trail[-2:])
        at = trail[-1]
        best.setdefault(at, cost)
        if at not in moves:
            moves[at] = legal_moves(dungeon.replace(name, at=at), name)[1:]
        for move in moves[at]:
            longer = trail + move.path
            if longer[-2:] not in done:
                attacks = cost[2] + len(move.free_attacks)
                heapq.heappush(
                    queue, ((cost[0] + 1, len(longer) - 1, attacks, *bends(longer)), longer)
                )
    return best


@pytest.mark.parametrize("seed", range(25))
def test_reach_equals_trying_every_path(seed):
    dungeon = scattered(seed)
    for name in dungeon:
        fewest = {}
        for move in legal_moves(dungeon, name):
            fewest.setdefault(move.path[-1] if move.path else dungeon[name].at, len(move.path))
        assert dict(dungeon.reach(name)) == fewest


def test_reach_marks_forced_stops_and_the_price_of_moving():
    reach = drawn(">H...<").reach("Hero")
    assert reach == {(1, 0): 0, (2, 0): 1, (3, 0): 2, (4, 0): 3}
    assert (reach.stops, reach.free_attacks) == ({(4, 0)}, ("Orc1",))


@pytest.mark.parametrize("seed", range(12))
def test_a_route_is_the_best_of_all_and_the_referee_allows_it(seed):
    dungeon = scattered(seed, 7, 5, crowd=6)
    best = best_by_trying(dungeon, "F0")
    for goal in dungeon.squares:
        plan = dungeon.route("F0", goal)
        assert plan.status == ("found" if goal in best else "impossible")
        if not plan.found:
            continue
        shape = bends([dungeon["F0"].at, *plan.path])
        assert (plan.activations, plan.length, len(plan.free_attacks), *shape) == best[goal]
        now, attacks = dungeon, ()
        for play in plan.actions:
            attacks += now.check(**play.arguments).free_attacks
            now = now.move(**play.arguments, fight=lambda bout: 0)
        assert (now, attacks) == (dungeon.replace("F0", at=goal), plan.free_attacks)


def test_a_longer_way_round_wins_if_it_saves_an_activation():
    dungeon = drawn(
        """
        ...v...
        H......
        .##.##.
        .......""",
        move=9,
    )
    plan = dungeon.route("Hero", (6, 1))
    assert (plan.activations, plan.length, plan.free_attacks) == (1, 8, ())


def test_of_two_equally_short_routes_it_takes_that_with_fewer_free_attacks():
    text = """
        ##v##
        .....
        H###.
        ....."""
    assert (2, 3) in drawn(text, move=1).route("Hero", (4, 2)).path
    flipped = "\n".join(text.split()[::-1]).replace("v", "^")
    assert (2, 0) in drawn(flipped, move=1).route("Hero", (4, 1)).path


def test_of_routes_that_still_tie_it_takes_the_straightest():
    dungeon = drawn(".......\nH......\n.......\n.......")
    assert dungeon.route("Hero", (4, 1)).path == ((1, 1), (2, 1), (3, 1), (4, 1))
    assert dungeon.route("Hero", (4, 3)).path == ((1, 1), (2, 1), (3, 2), (4, 3))


def test_at_a_forced_stop_it_does_not_leave_its_back_to_the_enemy():
    dungeon = drawn("....H\n.#^#.", wounds=4, dice=5).with_rules(diagonal="both")
    plan = dungeon.route("Hero", (0, 0))
    assert [play.arguments.get("facing") for play in plan.actions] == ["E", "N"]
    halted = plan.verdict.after
    assert plan.survival == halted.check(**plan.actions[1].arguments).survival < 1


def test_a_route_to_where_it_stands_takes_nothing_but_a_turn_if_asked():
    plan = drawn("H<").route("Hero", (0, 0))
    assert (plan.found, plan.path, plan.activations, plan.verdict.legal) == (True, (), 0, True)
    turning = drawn("H<").route("Hero", (0, 0), facing="E")
    assert gm.Record(turning.before).play(turning).now == drawn("H<", facing="E")


@pytest.mark.parametrize(
    ("dungeon", "reason"),
    [
        (drawn("H.#"), "is rock"),
        (drawn("H.F"), "is furniture"),
        (drawn("H."), "off the map"),
        (drawn("H.A"), "Ally stands on"),
        (drawn("H..", move=0), "move is 0"),
        (drawn("H#."), "rock and walls"),
        (drawn("HF."), "furniture blocks"),
        (drawn("HA."), "figures block every way to (2, 0): Ally"),
        (drawn("H..", doors=[{"between": [(1, 0), (2, 0)]}]), "shut door"),
        (drawn("H..\n#^#"), "breakaway"),
    ],
)
def test_an_unreachable_goal_is_impossible_with_the_reason(dungeon, reason):
    plan = dungeon.route("Hero", (2, 0))
    assert (plan.status, plan.activations, plan.survival) == ("impossible", None, None)
    assert reason in plan.reason


def test_a_goal_cut_off_on_a_large_map_is_impossible():
    text = "\n".join(["." * 200 + "#" + "." * 200] * 400)
    dungeon = gm.Dungeon(text, [gm.Figure("Hero", "good", (0, 0), "N", 6)])
    assert dungeon.route("Hero", (400, 0)).status == "impossible"
    assert dungeon.route("Hero", (199, 199)).activations == 34


@pytest.mark.parametrize("seed", range(5))
def test_the_parts_of_a_map_are_those_that_networkx_finds(seed):
    free, east, south = np.random.default_rng(seed).random((3, 30, 40)) < [
        [[0.75]],
        [[0.1]],
        [[0.1]],
    ]
    graph = nx.grid_2d_graph(30, 40)
    graph.remove_edges_from(((r, c), (r, c + 1)) for r, c in np.argwhere(east))
    graph.remove_edges_from(((r, c), (r + 1, c)) for r, c in np.argwhere(south))
    graph.remove_nodes_from(map(tuple, np.argwhere(~free)))
    parts = Links.among(free, east, south).parts()
    labels = [{parts[square] for square in part} for part in nx.connected_components(graph)]
    assert all(len(label) == 1 for label in labels)
    assert len(set.union(*labels)) == len(labels) > 1


def test_a_route_follows_a_winding_corridor_and_cuts_its_corners():
    corridor = drawn(
        """
        H....
        ####.
        .....
        .####
        .....""",
        move=5,
    )
    assert corridor.route("Hero", (4, 4)).legs == (
        ((1, 0), (2, 0), (3, 0), (4, 1), (3, 2)),
        ((2, 2), (1, 2), (0, 3), (1, 4), (2, 4)),
        ((3, 4), (4, 4)),
    )


def test_a_route_across_the_largest_open_map_bends_once():
    hall = gm.Dungeon("\n".join(["." * 2048] * 2048), [gm.Figure("Hero", "good", (0, 0), "N", 6)])
    plan = hall.route("Hero", (2047, 1000))
    assert (plan.length, plan.activations, bends([(0, 0), *plan.path])[-1]) == (2047, 342, 1)
