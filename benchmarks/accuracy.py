"""How right the hot loop and the planners are, against Shapely and against brute force.

Each section takes the size of its sample as an argument.
"""

import math
import statistics
from collections.abc import Iterator
from itertools import count, islice

import numpy as np
import shapely

import geomove as gm
from benchmarks import brute_force, defiles
from benchmarks.measure import Figure
from benchmarks.tables import (
    crowded_table,
    in_round_figures,
    nearest_enemy,
    odd_table,
    random_chains,
    round_table,
    square_chains,
    with_switches,
)
from geomove.formations.model.pieces import footprint
from geomove.formations.model.position import position_of
from geomove.formations.planning.charge import in_range

SAMPLES = 300_000


@gm.formations.rule("stripes", "it may not land on a stripe")
def landing_rule(moves):
    return np.sin(1.3 * moves.x + 0.7 * moves.y) - 0.3


_POSTS = shapely.multipoints(np.mgrid[1:28:2.5, 1:20:2.5].reshape(2, -1).T)
shapely.prepare(_POSTS)


@gm.formations.rule("posts", "its links may not touch a post")
def path_rule(moves):
    return shapely.intersects(_POSTS, moves.path)


def _with_marshes(table):
    corners = np.mgrid[1:28:6, 1:20:6].reshape(2, -1).T[:, None] + [(0, 0), (3, 0), (2, 3)]
    marshes = (
        gm.Terrain(f"Marsh {n}", outline.tolist(), impassable=False, cost=2)
        for n, outline in enumerate(corners)
    )
    return gm.Table(table.size, table.formations, [*table.terrain, *marshes])


VARIANTS = {
    "a house rule on the landing": lambda table: table.with_rules(house=[landing_rule]),
    "a house rule on the path": lambda table: table.with_rules(house=[path_rule]),
    "sweep": lambda table: table.with_rules(sweep=True),
    "terrain costs": _with_marshes,
    "first_met": lambda table: table.with_rules(first_met="body"),
}


def disagreements(seed, chains, switches=False, round_figures=False):
    """Each chain on which `check_many` and `check` differ; how many were legal, and of how many."""
    rng, table = np.random.default_rng(seed), odd_table(seed)
    table = with_switches(table, seed) if switches else table
    table = in_round_figures(table) if round_figures else table
    differ, legal, compared = [], 0, 0
    for mover in table.formations:
        for target in (None, nearest_enemy(table, mover).name):
            scout = str(rng.choice(["left", "right"]))
            turns = random_chains(rng, 100 * chains, mover.move + 1, table.rules.max_turn + 3)
            turns = rng.permutation(square_chains(mover.move)) if round_figures else turns
            turns[0] = np.nan
            many = table.check_many(mover.name, turns, scout, target)
            # Legal charges are rare, so take as many legal chains as others.
            rows = [*np.flatnonzero(many.legal)[: chains // 2], *range(len(turns))]
            for row in list(dict.fromkeys(rows))[:chains]:
                chain = turns[row][~np.isnan(turns[row])]
                one = table.check(mover.name, chain, scout, target, target and math.inf)
                legal, compared = legal + one.legal, compared + 1
                if not _agree(one, many, row):
                    differ.append((seed, mover.name, chain.tolist(), scout, target))
    return differ, legal, compared


def _agree(one, many, row):
    if not one.legal:
        return many.rule[row] in one.broken
    askew = (one.end.facing - many.facing[row] + 180) % 360 - 180
    errors = [math.dist(one.end.at, (many.x[row], many.y[row])), askew]
    errors += [] if one.length is None else [one.length - many.length[row]]
    return many.legal[row] and max(map(abs, errors)) < 1e-6


def pairs(moves=(3, 4, 5, 6), first_seed=0, make=crowded_table):
    """Tables, each with a few pairs in range. Those that need no search are left out."""
    for seed in count(first_seed):
        position = position_of(table := make(seed, moves))
        movers = [mover for mover in table.formations if position.can_move(mover)]
        free = [(m.name, target.name) for m in movers for target in in_range(position, m)]
        yield from ((table, *pair) for pair in free[:: len(free) // 10 + 1])


def charges(moves=(3, 4, 5, 6), first_seed=0, make=crowded_table):
    """The table and the plan of each of those pairs."""
    return ((table, table.plan_charge(*pair)) for table, *pair in pairs(moves, first_seed, make))


def varied(variant):
    """What makes crowded tables under one of the VARIANTS."""
    return lambda seed, moves: VARIANTS[variant](crowded_table(seed, moves))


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
    for scout in footprint(table[name]).scouts:
        many = table.check_many(name, random_chains(rng, samples, table[name].move), scout)
        found.append(np.column_stack([many.x, many.y])[many.legal])
    points = np.unique(np.concatenate(found).round(2), axis=0)
    shapely.prepare(reach.region)
    outside = shapely.points(points[~shapely.intersects_xy(reach.region, points)])
    edge = shapely.points(shapely.get_coordinates(reach.region.segmentize(0.05)))
    ends = shapely.STRtree(shapely.points(reach.ends.x, reach.ends.y))
    _, stray = ends.query_nearest(edge, return_distance=True)
    return shapely.distance(outside, reach.region).max(initial=0), stray.max()


def hot_loop(chains=100_000) -> Iterator[Figure]:
    for title, round_figures in (("random tables", False), ("round figures", True)):
        seeds = range(chains // 1000)
        rounds = [disagreements(seed, 50, seed % 2, round_figures) for seed in seeds]
        differ, legal, compared = np.sum([(len(d), *counts) for d, *counts in rounds], axis=0)
        name = f"hot loop and referee differ, {title}"
        detail = f"of {compared:,} chains, {legal:,} of them legal"
        yield Figure(name, int(differ), "chains", at_most=0, detail=detail)


def shortest(size=300, samples=SAMPLES) -> Iterator[Figure]:
    yield from _against_brute_force("charges", islice(charges(), size), samples)
    in_round = islice(charges(make=round_table), size)
    yield from _against_brute_force("charges in round figures", in_round, samples // 10)


def variants(size=40, samples=SAMPLES // 3) -> Iterator[Figure]:
    for name in VARIANTS:
        # A rule on the path builds the links of each legal chain in Shapely, which is slow.
        fewer = samples // 10 if "path" in name else samples
        yield from _against_brute_force(name, islice(charges(make=varied(name)), size), fewer)


def _against_brute_force(title, cases, samples):
    tried = [
        (plan, brute_force.shortest_charge(table, plan.name, plan.target, samples))
        for table, plan in cases
    ]
    possible = [(plan, length) for plan, length in tried if length < math.inf]
    detail = f"of {len(possible)} that brute force finds among {len(tried)} pairs"
    missed = sum(not plan.found for plan, _ in possible)
    yield Figure(f"{title}: missed", missed, "charges", at_most=0, detail=detail)
    over = max(plan.length - length for plan, length in possible if plan.found)
    yield Figure(f"{title}: most over brute force", over, "UD", at_most=0.05)
    under = sum(length < plan.lower_bound for plan, length in possible)
    yield Figure(f"{title}: wrong bounds or proofs", under, "charges", at_most=0)


def proofs(size=800, proved_size=100, samples=SAMPLES // 10) -> Iterator[Figure]:
    for moves, within, near, none in (((3, 4), 0.05, 90, 97), ((5, 6), 0.25, 80, 85)):
        cases, which = list(islice(charges(moves), size)), "moves {} and {}".format(*moves)
        blocked = [plan.status == "impossible" for _, plan in cases if not plan.found]
        share, detail = 100 * statistics.mean(blocked), f"of {len(blocked)} pairs"
        yield Figure(f"no charge, {which}: proved", share, "%", at_least=none, detail=detail)
        found = [(table, plan) for table, plan in cases if plan.found]
        slack = statistics.median(plan.length - plan.lower_bound for _, plan in found)
        yield Figure(f"lower bound, {which}: median under the plan", slack, "UD", at_most=0.25)
        plans = [
            t.plan_charge(p.name, p.target, prove_within=within) for t, p in found[:proved_size]
        ]
        share = 100 * statistics.mean(p.length - p.lower_bound <= within for p in plans)
        detail = f"of {len(plans)} charges"
        yield Figure(f"prove_within={within}, {which}", share, "%", at_least=near, detail=detail)
        wrong = sum(
            brute_force.shortest_charge(p.before, p.name, p.target, samples) < p.lower_bound
            for p in plans
        )
        yield Figure(f"prove_within, {which}: wrong bounds", wrong, "charges", at_most=0)


def walled_in(size=20) -> Iterator[Figure]:
    for kind in defiles.KINDS:
        cases = [defiles.defile(seed, kind, move) for seed in range(size) for move in (4, 8, 12)]
        missed = sum(defiles.planned(table, kind, way).status != "found" for table, way in cases)
        detail = f"of {len(cases)}, at moves 4, 8 and 12"
        yield Figure(f"walled-in {kind}s missed", missed, "chains", at_most=0, detail=detail)


def routes(size=300) -> Iterator[Figure]:
    plans = [
        table.route(move.name, move.end.at, move.end.facing if number % 3 else None)
        for number, (table, move) in enumerate(islice(landings(), size))
    ]
    missed = sum(not plan.found for plan in plans)
    yield Figure("routes missed", missed, "routes", at_most=0, detail=f"of {size} legal landings")


def reaches(size=10, samples=500_000) -> Iterator[Figure]:
    errors = [reach_errors(crowded_table(seed), "Blue 1", samples) for seed in range(size)]
    (outside, stray), detail = np.max(errors, axis=0), f"on {size} tables"
    yield Figure("reach: furthest landing outside", outside, "UD", at_most=0.1, detail=detail)
    yield Figure("reach: furthest from a landing", stray, "UD", at_most=0.2, detail=detail)


def ways_out(size=150, samples=SAMPLES // 3) -> Iterator[Figure]:
    tried = [
        (flight, brute_force.straightest_flight(table, flight.name, samples))
        for table, flight in islice(flights(), size)
    ]
    possible = [(flight, turning) for flight, turning in tried if turning < math.inf]
    missed = sum(flight.destroyed for flight, _ in possible)
    detail = f"of {len(possible)} that brute force finds among {size} flights"
    yield Figure("ways out missed", missed, "flights", at_most=0, detail=detail)
    over = max(sum(map(abs, f.turns)) - turning for f, turning in possible if not f.destroyed)
    yield Figure("flight: most turning over brute force", over, "degrees")
    trapped = [flight for flight, _ in tried if flight.destroyed]
    proved = 100 * sum(flight.status == "impossible" for flight in trapped) / len(trapped)
    yield Figure("no way out: proved", proved, "%", at_least=80, detail=f"of {len(trapped)}")


SECTIONS = (hot_loop, shortest, variants, proofs, ways_out, walled_in, routes, reaches)
