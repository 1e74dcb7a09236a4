"""How right the kernel and the planners are for wheels and pivots."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import count, islice

import numpy as np

from benchmarks.measure import Figure
from benchmarks.regiments import (
    declarable,
    disagreements,
    fields,
    kow3_table,
    odd_moves,
    odd_table,
    round_table,
    square_moves,
    steps_in,
    with_traits,
)
from benchmarks.tables import in_round_figures

MOVES, PAIRS, BLOCKED, ROUTES = 100_000, 300, 200, 300
SAMPLES = 100_000


def telling_moves(table, name, target, rng, wanted, draw=odd_moves):
    """Random moves, of which up to half are legal and the rest break all kinds of rule."""
    moves = draw(rng, 100 * wanted, target is not None, table.rules.shift_pivot)
    rules = table.check_many(name, moves, target=target).rule
    kinds = [np.flatnonzero(rules == rule) for rule in sorted(set(rules))]
    rows = [*np.flatnonzero(rules == "")[: wanted // 2], *(kind[0] for kind in kinds)]
    return moves[list(dict.fromkeys([*rows, *range(wanted)]))[:wanted]]


def least_turning(table, name, target, samples=SAMPLES):
    """By brute force: random charges, then ever smaller changes to the best. Infinite if none."""
    rng, free = np.random.default_rng(0), "individual" in table[name].traits
    turns = 1 + (table[name].nimble or free)
    most, far = table.rules.max_turn, math.dist(table[name].at, table[target].at) + 10
    moves = np.zeros((samples * turns**2, turns + 1, 2))
    moves[:, 1:, 0] = rng.uniform(-most, most, (len(moves), turns))
    moves[:, :-1, 1] = far * rng.random((len(moves), turns)) ** 2
    moves[:, 0, 0] = rng.uniform(-180, 180, len(moves)) if free else 0
    moves *= rng.random(moves.shape) > 0.1
    best = moves[:0]
    for size in np.geomspace(3, 0.01, 12):
        moves = np.concatenate([best, moves[table.check_many(name, moves, target=target).legal]])
        if not len(moves):
            return math.inf
        best = moves[np.argsort(np.abs(moves[:, 1:, 0]).sum(axis=1))[:200]]
        moves = np.repeat(best, 30, axis=0)
        moves += rng.normal(0, size, moves.shape) * (1, 0.2) * (rng.random(moves.shape) < 0.6)
        moves[:, 0, 0], moves[:, :, 1] = moves[:, 0, 0] * free, np.maximum(moves[:, :, 1], 0)
    return float(np.abs(best[0, 1:, 0]).sum())


def charges(first_seed=0):
    """Crowded tables of each motion in turn, with the plan of each pair that may be declared."""
    for seed in count(first_seed):
        [table] = fields(("wheel", "pivot")[seed % 2], 1, seed, formations=20, size=(36, 30))
        yield from ((table, table.plan_charge(*pair)) for pair in declarable(table))


def kow3_charges(individuals=True):
    """As `charges`, with traits. Every other table is in round figures."""
    for seed in count():
        [table] = fields("pivot", 1, seed, formations=20, size=(36, 30))
        table = with_traits(in_round_figures(table) if seed % 2 else table, seed)
        for name, target in declarable(table):
            if individuals or "individual" not in table[name].traits:
                yield table, table.plan_charge(name, target)


def turning(plan):
    free = "individual" in plan.before[plan.name].traits
    return sum(abs(turn) for turn, _ in plan.turns[free:])


def agreement() -> Iterator[Figure]:
    yield _agreement("random tables", odd_table, odd_moves)
    yield _agreement("round figures", round_table, square_moves)


def kow3_agreement() -> Iterator[Figure]:
    yield _agreement("kow3, random tables", kow3_table, odd_moves, MOVES // 2)
    in_squares = partial(kow3_table, square=True)
    yield _agreement("kow3, round figures", in_squares, square_moves, MOVES // 2)


def _agreement(title, make, draw, wanted=MOVES):
    compared = differ = legal = 0
    for seed in count():
        table, rng = make(seed), np.random.default_rng(seed)
        fights = [(name, enemy) for name in table for enemy in table.engaged(name)]
        pairs = [*declarable(table)[:5], *fights[: 2 * (table.rules.engagement == "declared")]]
        for name, target in [*((name, None) for name in list(table)[:5]), *pairs]:
            moves = telling_moves(table, name, target, rng, 50, draw)
            compared += len(moves)
            differ += len(disagreements(table, name, moves, target))
            legal += table.check_many(name, moves, target=target).legal.sum()
        if compared >= wanted:
            break
    detail = f"of {compared:,} moves, {legal:,} of them legal"
    return Figure(f"kernel and referee differ, {title}", differ, "moves", at_most=0, detail=detail)


def against_brute_force() -> Iterator[Figure]:
    return _against_brute_force(charges())


def kow3_against_brute_force() -> Iterator[Figure]:
    """A free turn is tried every quarter of a degree, which a plan may lose too."""
    figures = _against_brute_force(kow3_charges(), most_over=1.25)
    return (replace(figure, name=f"kow3, {figure.name}") for figure in figures)


def _against_brute_force(plans, most_over=1):
    pairs = [(p, least_turning(t, p.name, p.target)) for t, p in islice(plans, PAIRS)]
    possible = [(plan, least) for plan, least in pairs if least < math.inf]
    detail = f"of {len(possible)} that brute force finds among {PAIRS} pairs"
    missed = [plan.status for plan, _ in possible if not plan.found]
    yield Figure("charges missed", len(missed), "charges", at_most=0, detail=detail)
    yield Figure("wrong proofs", missed.count("impossible"), "charges", at_most=0)
    over = max(turning(plan) - least for plan, least in possible if plan.found)
    yield Figure("most turning over brute force", over, "degrees", at_most=most_over)


def proofs() -> Iterator[Figure]:
    """A pair with no room anywhere on the edge needs no boxes, so those are counted apart."""
    blocked = {False: [], True: []}
    for table, plan in charges():
        if not plan.found and len(plans := blocked[table[plan.name].nimble]) < BLOCKED:
            plans.append(plan)
        if all(len(plans) == BLOCKED for plans in blocked.values()):
            break
    for plans, turns, least in ((blocked[False], "one turn", 95), (blocked[True], "two turns", 70)):
        proved = 100 * sum(plan.status == "impossible" for plan in plans) / len(plans)
        roomless = sum(plan.reason.startswith("it has no room") for plan in plans)
        detail = f"of {len(plans)} pairs with no charge, {roomless} of them for want of any room"
        yield Figure(f"no charge with {turns}: proved", proved, "%", least, detail=detail)


def kow3_proofs() -> Iterator[Figure]:
    blocked = (plan for _, plan in kow3_charges(individuals=False) if not plan.found)
    plans = list(islice(blocked, BLOCKED))
    proved = 100 * sum(plan.status == "impossible" for plan in plans) / len(plans)
    roomless = sum(plan.reason.startswith("it has no room") for plan in plans)
    detail = f"of {len(plans)} pairs with no charge, {roomless} of them for want of any room"
    yield Figure("kow3, no charge: proved", proved, "%", 90, detail=detail)


def landings():
    """Tables, with the verdict on a random legal move of up to three steps."""
    for seed in count():
        table, rng = odd_table(seed), np.random.default_rng(seed)
        for name in list(table)[:4]:
            moves = odd_moves(rng, 200)
            for move in moves[table.check_many(name, moves).legal][:2]:
                yield table, table.check(name, steps_in(move))


def routes() -> Iterator[Figure]:
    plans = [
        table.route(move.name, move.end.at, move.end.facing if number % 3 else None)
        for number, (table, move) in enumerate(islice(landings(), ROUTES))
    ]
    missed = sum(not plan.found for plan in plans)
    yield Figure("routes missed", missed, "routes", at_most=0, detail=f"of {ROUTES} legal landings")


SECTIONS = (
    agreement,
    against_brute_force,
    proofs,
    routes,
    kow3_agreement,
    kow3_against_brute_force,
    kow3_proofs,
)
