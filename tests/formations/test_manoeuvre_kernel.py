"""The kernel for wheels and pivots, held to the Shapely referee."""

import numpy as np
import pytest

import geomove as gm
from benchmarks.manoeuvres_accuracy import telling_moves
from benchmarks.regiments import (
    declarable,
    disagreements,
    odd_moves,
    odd_table,
    round_table,
    square_moves,
    steps_in,
)
from benchmarks.tables import to_halves, to_right_angles
from geomove.formations.engine.judge import judge_for
from geomove.formations.model.position import position_of
from geomove.formations.search.space import SURE
from tests.formations.regiments import block, enemy, friend, table

NAN = np.nan
# From this seed on, tables and moves are in round figures, so that things lie flush.
ROUND = 1000
ROUND_SEEDS = range(ROUND, ROUND + 3)


def table_of(seed):
    return round_table(seed) if seed >= ROUND else odd_table(seed)


def moves_of(seed):
    return square_moves if seed >= ROUND else odd_moves


def cases(seed):
    """A table, and some of its movers: each with a target, or None."""
    t = table_of(seed)
    return t, [*((name, None) for name in list(t)[:3]), *declarable(t)[:3]]


def judge_of(t, name, target, **more):
    return judge_for(position_of(t), t[name], "left", target and t[target], **more)


@pytest.mark.parametrize("seed", [*range(8), *ROUND_SEEDS])
def test_the_kernel_agrees_with_the_referee(seed):
    (t, movers), rng = cases(seed), np.random.default_rng(seed)

    for name, target in movers:
        moves = telling_moves(t, name, target, rng, 24, moves_of(seed))
        assert not disagreements(t, name, moves, target)


@pytest.mark.parametrize("seed", [*range(8), *ROUND_SEEDS])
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


@pytest.mark.parametrize("seed", [*range(12), *ROUND_SEEDS])
def test_no_box_that_holds_a_legal_move_is_discarded(seed):
    (t, movers), rng = cases(seed), np.random.default_rng(seed)
    tested = 0

    for name, target in movers:
        judge = judge_of(t, name, target, margin=0.2 * (seed % 3 == 2))
        rows = rng.uniform(-1, 1, (6_000, 6)) * np.tile((t.rules.max_turn, 4), 3)
        rows[:, 0], rows[:, 1::2] = 0, np.abs(rows[:, 1::2])
        rows[:, 2:] *= rng.choice([0, 0.2, 1], (len(rows), 4))
        if seed >= ROUND:
            rows[:, ::2], rows[:, 1::2] = to_right_angles(rows[:, ::2]), to_halves(rows[:, 1::2])
        legal = rows[judge(rows).excess <= 0]
        for size in (0.02, 0.5, 8):
            spreads = size * rng.random(6) * (0, 0.2, 1, 0.2, 1, 0.2)
            # The legal move is at a corner of the box, whose turns are given as headings.
            changes = rng.choice([-1, 1], legal.shape) * spreads
            changes[:, 4] -= changes[:, 2]
            middles = legal + changes
            middles = middles[(middles[:, 1::2] >= spreads[1::2]).all(axis=1)]
            tested += len(middles)

            assert (judge.bound(middles, spreads).excess <= SURE).all()
    assert tested > 100
