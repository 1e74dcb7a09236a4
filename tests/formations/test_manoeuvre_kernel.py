"""The kernel for wheels and pivots, held to the Shapely referee."""

from functools import cache

import numba
import numpy as np
import pytest

import geomove as gm
from benchmarks.manoeuvres_accuracy import telling_moves
from benchmarks.regiments import (
    declarable,
    disagreements,
    kow3_table,
    odd_moves,
    odd_table,
    round_table,
    square_moves,
    steps_in,
)
from benchmarks.tables import to_halves, to_right_angles
from geomove.formations.engine import convex
from geomove.formations.engine.judge import judge_for
from geomove.formations.manoeuvres import free_turns
from geomove.formations.manoeuvres.kernel import records
from geomove.formations.model.position import position_of
from geomove.formations.search.space import SURE
from tests.formations.regiments import block, enemy, friend, table

NAN = np.nan
# From this seed on, tables and moves are in round figures, so that things lie flush.
ROUND = 1000
ROUND_SEEDS = range(ROUND, ROUND + 3)
# From this one on they are under kow3, with traits, and every other is in round figures.
KOW3 = 2000
KOW3_SEEDS = range(KOW3, KOW3 + 4)


def is_round(seed):
    return seed % 2 == 0 if seed >= KOW3 else seed >= ROUND


@cache
def table_of(seed):
    if seed >= KOW3:
        return kow3_table(seed, is_round(seed))
    return round_table(seed) if is_round(seed) else odd_table(seed)


def moves_of(seed):
    return square_moves if is_round(seed) else odd_moves


@cache
def cases(seed):
    """A table, and some of its movers: each with a target, or None."""
    t = table_of(seed)
    return t, [*((name, None) for name in list(t)[:3]), *declarable(t)[:3]]


def judge_of(t, name, target, **more):
    return judge_for(position_of(t), t[name], "left", target and t[target], **more)


@pytest.mark.parametrize("seed", [*range(6), *ROUND_SEEDS, *KOW3_SEEDS])
def test_the_kernel_agrees_with_the_referee(seed):
    (t, movers), rng = cases(seed), np.random.default_rng(seed)

    for name, target in movers:
        moves = telling_moves(t, name, target, rng, 24, moves_of(seed))
        assert not disagreements(t, name, moves, target)


@pytest.mark.parametrize("seed", [*range(6), *ROUND_SEEDS, *KOW3_SEEDS])
def test_very_many_moves_get_the_verdicts_that_a_few_do(seed):
    t, moves = table_of(seed), moves_of(seed)(np.random.default_rng(seed), 24_000)
    moves = np.ascontiguousarray(moves[~(moves[:, 0, 2] ** 2 > 0), :, :2])

    for name in list(t)[:5]:
        many = t.check_many(name, moves)
        few = [t.check_many(name, half) for half in np.array_split(moves, 2)]

        assert (many.legal == np.concatenate([part.legal for part in few])).all()
        assert np.allclose(many.x, np.concatenate([part.x for part in few]), equal_nan=True)
        for rule in many.counts:
            assert rule in t.check(name, steps_in(moves[(many.rule == rule).argmax()])).broken


@pytest.mark.parametrize("seed", KOW3_SEEDS[:2])
def test_many_free_turns_are_declared_as_one_is(seed):
    t = table_of(seed)
    t, turns = (
        t.replace(name := t.formations[0].name, traits=["individual"]),
        np.arange(0, 360, 22.5),
    )

    for enemy_ in (other for other in t.formations if other.side != t[name].side):
        rules = free_turns.faults(position_of(t), t[name], enemy_, turns)
        for turn, rule in zip(turns, rules, strict=True):
            broken = t.check(name, [(turn, 0)], target=enemy_.name).broken
            assert rule in broken if rule else not any(id.startswith("out-of") for id in broken)


@pytest.mark.parametrize("real", [np.float32, np.float64])
def test_numba_does_not_take_a_piece_for_one_of_the_chain_kernels_and_warn(real):
    ours, theirs = (numba.from_dtype(module.piece(real)) for module in (records, convex))

    assert ours.can_convert_to(None, theirs) is None


@pytest.mark.parametrize("step", [(30, -1), (np.inf, 1), (NAN, 1), (1, NAN)])
def test_one_malformed_move_among_very_many_is_named(step):
    moves = np.tile((10.0, 1.0), (30_000, 1, 1))
    moves[25_000] = step

    with pytest.raises(gm.BadArgument, match="Move 25000 of 'turns'"):
        table("wheel").check_many("Pikes", moves)


@pytest.mark.parametrize("count", [1, 20_000])
@pytest.mark.parametrize(("distance", "legal"), [(5.001, True), (4.999, False)])
def test_a_sector_is_exact(distance, legal, count):
    # A wheel to the right swings the front about (22.5, 10). The rock points at that corner.
    tip = np.array([22.5, 10]) + distance * np.array([-0.8, 0.6])
    rock = gm.Terrain("Rock", np.add(tip, [(0, 0), (-1, 2), (-2, 0)]).tolist())

    verdicts = table("wheel", rock).check_many("Pikes", np.tile((90.0, 0), (count, 1, 1)))

    assert set(verdicts.rule) == {"" if legal else "impassable"}


@pytest.mark.parametrize("count", [1, 20_000])
def test_a_formation_that_starts_on_a_rock_must_get_off_it(count):
    start, moves = table("pivot", block(19, 8.5, 20, 9.5)), np.tile((0.0, 0.5), (count, 1, 1))

    assert start.check_many("Pikes", moves).counts == {"impassable": count}


def test_shifts_and_standing_still():
    moves = [[(0, 0, 2.5)], [(0, -3, 0)], [(0, 0, -2)], [(NAN, NAN, NAN)]]

    verdicts = table("pivot", block(15, 5, 16, 9)).check_many("Pikes", np.array(moves))

    assert verdicts.rule.tolist() == ["", "too-far", "impassable", ""]
    assert verdicts.x[[0, 3]] == pytest.approx([22.5, 20])


def test_a_charge_lands_as_aligned_with_its_length():
    t = table("pivot", enemy((18, 18)), friend((14.5, 17.5)))

    verdicts = t.check_many("Pikes", [[(0, 0)], [(60, 0)]], target="Trolls")

    assert verdicts.rule.tolist() == ["", "falls-short"]
    assert (verdicts.x[0], verdicts.y[0], verdicts.length[0]) == pytest.approx((19.5, 18, 8))


def test_house_rules_are_obeyed():
    rule = gm.formations.rule("no-left")(lambda moves: moves.turns[:, 0, 0] < 0)

    verdicts = table("wheel").with_rules(house=[rule]).check_many("Pikes", [[(-9, 1)], [(9, 1)]])

    assert verdicts.rule.tolist() == ["no-left", ""]


@pytest.mark.parametrize("seed", [*range(0, 8, 2), ROUND])
def test_a_margin_is_the_referees(seed):
    (t, movers), rng = cases(seed), np.random.default_rng(seed)

    for name, target in movers:
        moves = moves_of(seed)(rng, 400, charge=True)
        moves = moves[t.check_many(name, moves, target=target).legal & (moves[:, 0, 1] > 0)][:4]
        for move in moves:
            margin, row = t.check(name, steps_in(move), target=target).margin, move[:, :2].ravel()
            less, more = (
                judge_of(t, name, target, margin=margin + change)(row[None]).excess[0]
                for change in (-1e-4, 1e-4)
            )

            assert less < 1e-9 < more


@pytest.mark.parametrize("seed", [*range(12), *ROUND_SEEDS, *KOW3_SEEDS])
def test_no_box_that_holds_a_legal_move_is_discarded(seed):
    (t, movers), rng = cases(seed), np.random.default_rng(seed)
    tested = 0

    for name, target in movers:
        free = "individual" in t[name].traits
        edge = t.plan_charge(name, target).edge or "front" if free and target else None
        judge = judge_of(t, name, target, margin=0.2 * (seed % 3 == 2), edge=edge)
        rows = rng.uniform(-1, 1, (6_000, 6)) * np.tile((t.rules.max_turn, 4), 3)
        rows[:, 0], rows[:, 1::2] = 2 * free * rows[:, 0], np.abs(rows[:, 1::2])
        rows[:, 2:] *= rng.choice([0, 0.2, 1], (len(rows), 4))
        if is_round(seed):
            rows[:, ::2], rows[:, 1::2] = to_right_angles(rows[:, ::2]), to_halves(rows[:, 1::2])
        legal = rows[judge(rows).excess <= 0]
        for size in (0.02, 0.5, 8):
            spreads = size * rng.random(6) * (free, 0.2, 1, 0.2, 1, 0.2)
            # The legal move is at a corner of the box, whose turns are given as headings.
            changes = rng.choice([-1, 1], legal.shape) * spreads
            changes[:, 2::2] = np.diff(changes[:, ::2])
            middles = legal + changes
            middles = middles[(middles[:, 1::2] >= spreads[1::2]).all(axis=1)]
            tested += len(middles)

            assert (judge.bound(middles, spreads).excess <= SURE).all()
    assert tested > 100
