"""How right the hot loop and the planners are, against Shapely and against brute force."""

import math
import statistics
from collections.abc import Iterator
from itertools import count, islice

import numpy as np
import shapely

from benchmarks import brute_force
from benchmarks.measure import Figure
from benchmarks.tables import crowded_table, odd_table, random_chains

CHAINS, PAIRS, FLIGHTS, ROUTES, REACHES = 100_000, 300, 200, 500, 20
SAMPLES = 2_000_000


def disagreements(seed, chains):
    """Each chain on which `check_many` and `check` differ, and how many were legal."""
    rng, table = np.random.default_rng(seed), odd_table(seed)
    differ, legal = [], 0
    for mover in table.formations:
        enemies = [other for other in table.formations if other.side != mover.side]
        nearest = min(enemies, key=lambda enemy: enemy.body.distance(mover.body)).name
        for target in (None, nearest):
            scout = str(rng.choice(["left", "right"]))
            turns = random_chains(rng, 100 * chains, mover.move + 1, table.rules.max_turn + 3)
            turns[0] = np.nan
            many = table.check_many(mover.name, turns, scout, target)
            # Legal charges are rare, so take as many legal chains as others.
            rows = [*np.flatnonzero(many.legal)[: chains // 2], *range(chains)][:chains]
            for row in rows:
                chain = turns[row][~np.isnan(turns[row])]
                one = table.check(mover.name, chain, scout, target, target and math.inf)
                legal += one.legal
                if not _agree(one, many, row):
                    differ.append((seed, mover.name, chain.tolist(), scout, target))
    return differ, legal


def _agree(one, many, row):
    if not one.legal:
        return many.rule[row] in one.broken
    askew = (one.end.facing - many.facing[row] + 180) % 360 - 180
    errors = [math.dist(one.end.at, (many.x[row], many.y[row])), askew]
    errors += [] if one.length is None else [one.length - many.length[row]]
    return many.legal[row] and max(map(abs, errors)) < 1e-6


def charges(moves=(3, 4, 5, 6), first_seed=0, make=crowded_table):
    """Tables and plans: a few pairs in range on each, leaving out those that no search settles."""
    for seed in count(first_seed):
        table = make(seed, moves)
        free = [p for p in table.plan_charges() if table[p.name]._may_move]
        free = [plan for plan in free if not table.engaged(plan.name)]
        yield from ((table, plan) for plan in free[:: len(free) // 10 + 1])


def flights(first_seed=0):
    for seed in count(first_seed):
        table = crowded_table(seed, (3, 4, 5), engaged=0.7, ranks=(3, 4), rocks=8)
        plans = (table.plan_flight(name) for name in table if table.engaged(name))
        yield from ((table, flight) for flight in plans if flight.reason != "no-survivors")


def landings(first_seed=0, make=crowded_table):
    """Tables, with the verdict on a random legal move."""
    for seed in count(first_seed):
        rng, table = np.random.default_rng(seed), make(seed, (2, 3, 4, 5, 6))
        for mover in table.formations[:10]:
            turns, scout = random_chains(rng, 2000, mover.move), str(rng.choice(["left", "right"]))
            legal = turns[table.check_many(mover.name, turns, scout).legal]
            longest = legal[np.argsort(np.isnan(legal).sum(axis=1), kind="stable")]
            for row in [*legal[:1], *longest[:1]]:
                yield table, table.check(mover.name, row[~np.isnan(row)], scout)


def reach_errors(table, name, samples):
    """How far the furthest legal landing is outside the region, and the region from a landing."""
    rng, reach, found = np.random.default_rng(0), table.reach(name), []
    for scout in table[name]._scouts:
        many = table.check_many(name, random_chains(rng, samples, table[name].move), scout)
        found.append(np.column_stack([many.x, many.y])[many.legal])
    points = np.unique(np.concatenate(found).round(2), axis=0)
    shapely.prepare(reach.region)
    outside = shapely.points(points[~shapely.intersects_xy(reach.region, points)])
    edge = shapely.points(shapely.get_coordinates(reach.region.segmentize(0.05)))
    ends = shapely.STRtree(shapely.points(reach.ends.x, reach.ends.y))
    _, stray = ends.query_nearest(edge, return_distance=True)
    return shapely.distance(outside, reach.region).max(initial=0), stray.max()


def run() -> Iterator[Figure]:
    rounds = [disagreements(seed, 50) for seed in range(CHAINS // 1000)]
    differ, legal = sum(len(d) for d, _ in rounds), sum(legal for _, legal in rounds)
    detail = f"of {CHAINS:,} chains, {legal:,} of them legal"
    yield Figure("hot loop and referee differ", differ, "chains", at_most=0, detail=detail)
    yield from _charge_figures()
    yield from _flight_figures()
    plans = [
        table.route(move.name, move.end.at, move.end.facing if number % 3 else None)
        for number, (table, move) in enumerate(islice(landings(), ROUTES))
    ]
    missed = sum(not plan.found for plan in plans)
    yield Figure("routes missed", missed, "routes", at_most=0, detail=f"of {ROUTES} legal landings")
    errors = [reach_errors(crowded_table(seed), "Blue 1", SAMPLES) for seed in range(REACHES)]
    outside, stray = np.max(errors, axis=0)
    detail = f"on {REACHES} tables"
    yield Figure("reach: furthest landing outside", outside, "UD", at_most=0.1, detail=detail)
    yield Figure("reach: furthest from a landing", stray, "UD", at_most=0.2, detail=detail)


def _charge_figures():
    pairs = [
        (plan, brute_force.shortest_charge(table, plan.name, plan.target, SAMPLES))
        for table, plan in islice(charges(), PAIRS)
    ]
    possible = [(plan, length) for plan, length in pairs if length < math.inf]
    detail = f"of {len(possible)} that brute force finds among {PAIRS} pairs"
    missed = sum(not plan.found for plan, _ in possible)
    yield Figure("charges missed", missed, "charges", at_most=0, detail=detail)
    over = max(plan.length - length for plan, length in possible if plan.found)
    yield Figure("charge: most over brute force", over, "UD", at_most=0.05)
    under = sum(length < plan.lower_bound for plan, length in possible)
    yield Figure("charges under the lower bound", under, "charges", at_most=0)
    slack = statistics.median(plan.length - plan.lower_bound for plan, _ in pairs if plan.found)
    yield Figure("lower bound: median under the plan", slack, "UD", at_most=0.25)
    blocked = [plan for _, plan in islice(charges((3, 4)), 2 * PAIRS) if not plan.found]
    proved = 100 * sum(plan.status == "impossible" for plan in blocked) / len(blocked)
    detail = f"of {len(blocked)} pairs with no charge, moves 3 and 4"
    yield Figure("no charge: proved", proved, "%", at_least=80, detail=detail)


def _flight_figures():
    pairs = [
        (flight, brute_force.straightest_flight(table, flight.name, SAMPLES // 4))
        for table, flight in islice(flights(), FLIGHTS)
    ]
    ways_out = [(flight, turning) for flight, turning in pairs if turning < math.inf]
    missed = sum(flight.destroyed for flight, _ in ways_out)
    detail = f"of {len(ways_out)} that brute force finds among {FLIGHTS} flights"
    yield Figure("ways out missed", missed, "flights", at_most=0, detail=detail)
    over = max(sum(map(abs, f.turns)) - turning for f, turning in ways_out if not f.destroyed)
    yield Figure("flight: most turning over brute force", over, "degrees")
    trapped = [flight for flight, _ in pairs if flight.destroyed]
    proved = 100 * sum(flight.status == "impossible" for flight in trapped) / len(trapped)
    yield Figure("no way out: proved", proved, "%", at_least=80, detail=f"of {len(trapped)}")
