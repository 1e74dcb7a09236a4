"""The planners' judge against the referee: under every switch, with margins, and in flights."""

import math

import numpy as np
import pytest

from benchmarks.accuracy import disagreements
from benchmarks.tables import (
    crowded_table,
    in_round_figures,
    nearest_enemy,
    odd_table,
    random_chains,
    to_right_angles,
    with_switches,
)
from geomove.formations.chains.links import near_edges
from geomove.formations.chains.move import ChainMove
from geomove.formations.engine.judge import judge_for
from geomove.formations.model.losses import flight_losses
from geomove.formations.model.pieces import footprint
from geomove.formations.model.position import position_of
from geomove.formations.rules.book import applying, broken, tightest
from tests.formations.positions import broken as rules_broken
from tests.formations.positions import enemy, friend, rock, spears, table

# From this seed on, tables are in round figures and chains in right angles, so things lie flush.
ROUND = 1000
SEEDS = (0, 2, 3, 5, 7, ROUND, ROUND + 1)


def switched(start, seed):
    start = with_switches(start, seed)
    return position_of(in_round_figures(start) if seed >= ROUND else start)


def suited(turns, seed):
    return to_right_angles(turns) if seed >= ROUND else turns


def moves_and_charges(seed, margin=0.0):
    position = switched(odd_table(seed), seed)
    for mover in position.formations:
        for target in (None, nearest_enemy(position, mover)):
            yield judge_for(position, mover, "right", target, margin=margin)


def flights(seed, margin=0.0):
    start = crowded_table(seed, (2, 3, 4), engaged=0.7, ranks=(3, 4), formations=14, size=(24, 18))
    position = switched(start, seed)
    for mover in filter(position.engaged, position.formations):
        losses = flight_losses(position, mover, None)
        if losses.survivors:
            yield judge_for(position, losses.runner, "right", losses=losses, margin=margin)


def refereed(judge, row):
    turns = row[~np.isnan(row)].tolist()
    path = judge.position.motion.lay(judge.position, judge.mover, turns, judge.scout, judge.target)
    return ChainMove(judge.position, path, judge.target, judge.losses)


@pytest.mark.parametrize("seed", SEEDS)
def test_it_agrees_with_the_referee_under_every_switch(seed):
    differ, legal, _ = disagreements(seed, chains=20, switches=True, round_figures=seed >= ROUND)
    assert legal > 10, "the sample needs legal chains too"
    assert differ == []


@pytest.mark.parametrize("seed", SEEDS)
def test_it_agrees_with_the_referee_in_flights(seed):
    rng, legal = np.random.default_rng(seed), 0
    for judge in flights(seed):
        rows = suited(random_chains(rng, 1000, judge.mover.move, 100), seed)
        outcome = judge(rows)
        for row in [*np.flatnonzero(outcome.code == 0)[:8], *range(12)]:
            move = refereed(judge, rows[row])
            faults = {violation.rule for violation in broken(move, applying(move))}
            assert judge.rule_ids[outcome.code[row]] in (faults or {""}), rows[row].tolist()
            legal += not faults
    assert legal > 5


@pytest.mark.parametrize("judges", [moves_and_charges, flights])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_margin_admits_just_the_moves_that_have_it(seed, judges):
    rng, margin, sides = np.random.default_rng(seed), (0.05, 0.15)[seed % 2], set()
    for plain, wary in zip(judges(seed), judges(seed, margin), strict=True):
        rows = suited(random_chains(rng, 3000, plain.mover.move, plain.limits.max_turn), seed)
        legal, excess = plain(rows).code == 0, wary(rows).excess
        assert not (excess[~legal] <= 1e-6).any()
        # Those that only just fail, and those that are the nearest to a move that fails.
        fails, keeps = np.flatnonzero(legal & (excess > 1e-6)), np.flatnonzero(excess <= 1e-6)
        for row in [*fails[excess[fails].argsort()][:3], *keeps[:4]]:
            spare, where = tightest(refereed(plain, rows[row]))
            assert excess[row] == pytest.approx(max(margin - spare, 0), abs=1e-5) or (
                spare < margin and wary.rule_ids[wary(rows[row, None]).code[0]] == "engaged"
            ), (rows[row].tolist(), where)
            sides.add(bool(spare >= margin))
    assert True in sides


def test_a_margin_is_measured_round_a_corner():
    #         RR    The rock's corner is 0.06 across and 0.08 on from the landed body's.
    #     SSS
    position = position_of(table(rock(11.56, 6.58, 13, 8)))
    judges = [judge_for(position, position["Spears"], "left", margin=m) for m in (0.099, 0.101)]
    assert [judge(np.zeros((1, 1))).code[0] == 0 for judge in judges] == [True, False]


@pytest.mark.parametrize("judges", [moves_and_charges, flights])
@pytest.mark.parametrize("seed", SEEDS)
def test_no_box_that_holds_a_legal_chain_is_discarded(seed, judges):
    rng, boxes = np.random.default_rng(seed), 0
    for judge in judges(seed, margin=(0, 0.05, 0)[seed % 3]):
        start = footprint(judge.mover).start(judge.scout)
        for links in range(1, judge.mover.move + 1):
            turns = rng.uniform(-1, 1, (2000, links)) * min(judge.limits.max_turn, 100)
            turns = suited(turns, seed)
            turns = turns[judge(turns).code == 0][:40]
            for widest in (0.1, 2, 20):
                # A box with the legal chain at one of its corners, where the bound is tightest.
                spreads = rng.uniform(0, widest, links)
                middles = turns + np.diff(spreads * rng.choice([-1, 1], turns.shape), prepend=0)
                assert (judge.bound(middles, spreads).excess <= 1e-6).all()
                stems = judge.bound_prefixes(middles[:, :-1], spreads[:-1])
                assert links == 1 or (stems.excess <= 1e-6).all()
            if links > 1:
                x, y, facing = near_edges(start, turns, 2 * judge.limits.half_link)
                way = rng.uniform(0, math.tau, len(turns))
                x, y = x[:, -1] + 0.1 * np.sin(way), y[:, -1] + 0.1 * np.cos(way)
                origins = np.column_stack([x, y, facing[:, -1]])
                last = judge.bound_last_links(origins, drift=0.1, spread=0.0)
                assert (last.excess <= 1e-6).all()
            boxes += len(turns)
    assert boxes > 20


def test_a_last_link_is_judged_from_its_own_origin():
    position = position_of(table(rock(13, 7, 14, 8)))
    judge, origins = judge_for(position, position["Spears"], "left"), [[10, 7, 0], [12.5, 7.5, 90]]
    outcome = judge.bound_last_links(np.array(origins, float), drift=0.0, spread=0.0)
    assert [judge.rule_ids[code] for code in outcome.code] == ["", "impassable"]
    assert (outcome.x[0], outcome.y[0]) == (10, 8.5)


@pytest.mark.parametrize("depth", [0.5, 1, 1.4])
@pytest.mark.parametrize("landing", ["beyond", "flush"])
def test_a_swept_body_fits_a_gap_of_just_its_width(depth, landing):
    mover = spears(base=(1, depth), move=6, ranks=1)
    for left, expected in ((11.5, set()), (11.49, {"no-passage"})):
        sides = rock(7, 6, 8.5, 7), rock(left, 6, 13, 7, name="Crag")
        assert (
            rules_broken(table(*sides, mover=mover, sweep=True, landing=landing), [0] * 6)
            == expected
        )


def test_a_search_has_a_slope_out_of_costly_terrain():
    position = position_of(table(rock(10.1, 7.5, 12, 9, impassable=False, cost=2)))
    rows = np.array([[0, 0, turn] for turn in (0.0, -5, -10, -40)])
    excess = judge_for(position, position["Spears"], "left")(rows).excess
    assert excess[0] == pytest.approx(0.15)
    assert excess[0] > excess[1] > excess[2] > excess[3] == 0


@pytest.mark.parametrize("seed", SEEDS[:5])
def test_very_many_chains_get_the_verdicts_and_landings_of_a_few(seed):
    rng = np.random.default_rng(seed)
    odd = odd_table(seed).with_rules(sweep=bool(seed % 2))
    # Chains on a grid of angles meet pieces on a grid exactly, where rounding matters most.
    grid = table(friend((13.5, 9)), enemy((6, 9.5)), rock(10.25, 7, 11, 8), sweep=bool(seed % 2))
    for start, name in [*((odd, name) for name in list(odd)[:5]), (grid, "Spears")]:
        turns = random_chains(rng, 24_000, start[name].move + 1, start.rules.max_turn + 3)
        turns[::3], turns[0] = 45 * np.round(turns[::3] / 45), np.nan
        many = start.check_many(name, turns)
        few = [start.check_many(name, part) for part in np.split(turns, 4)]
        assert (many.legal == np.concatenate([part.legal for part in few])).all()
        for key in ("x", "y", "facing"):
            expected = np.concatenate([getattr(part, key) for part in few])
            np.testing.assert_allclose(getattr(many, key), expected, rtol=0, atol=1e-12)
        for row in np.flatnonzero(~many.legal)[:10]:
            assert many.rule[row] in start.check(name, turns[row][~np.isnan(turns[row])]).broken
