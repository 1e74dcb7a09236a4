"""The sieve of a large `check_many`, against the kernel that judges a small one."""

import numpy as np
import pytest

from benchmarks.tables import (
    crowded_table,
    in_round_figures,
    odd_table,
    random_chains,
    riverside,
    square_chains,
    with_switches,
)
from geomove.formations.chains.kernel import sieve
from tests.formations.positions import enemy, table

LARGE, SMALL = 20_000, 10_000


def both_ways(start, name, turns, scout="left"):
    """The verdicts of one large call, having checked them against those of small calls."""
    sifted = start.check_many(name, turns, scout)
    parts = [start.check_many(name, part, scout) for part in np.split(turns, LARGE // SMALL)]
    for column in ("legal", "x", "y", "facing"):
        exact = np.concatenate([getattr(part, column) for part in parts])
        np.testing.assert_allclose(getattr(sifted, column), exact, atol=1e-11, rtol=0)
    assert (start.check_many(name, turns, scout, landings=False).rule == sifted.rule).all()
    return sifted


@pytest.fixture
def sifts(monkeypatch):
    calls, sift = [], sieve.sift
    monkeypatch.setattr(sieve, "sift", lambda *given: calls.append(1) or sift(*given))
    return calls


@pytest.mark.parametrize("seed", range(12))
def test_it_gives_the_kernels_verdicts_and_names_a_rule_that_is_broken(seed, sifts):
    start = (crowded_table, odd_table)[seed % 2](seed).with_rules(sweep=seed % 3 == 0)
    start = with_switches(start, seed) if seed >= 7 else start
    rng, legal = np.random.default_rng(seed), 0
    for number, mover in enumerate(start.formations):
        turns, scout = random_chains(rng, LARGE, mover.move + 1), ("left", "right")[number % 2]
        many = both_ways(start, mover.name, turns, scout)
        legal += many.legal.sum()
        for row in np.flatnonzero(~many.legal)[:5]:
            chain = turns[row][~np.isnan(turns[row])]
            assert many.rule[row] in start.check(mover.name, chain, scout).broken
    assert sifts
    assert legal > 1000


@pytest.mark.parametrize("seed", range(6))
def test_it_gives_the_kernels_verdicts_in_round_figures(seed, sifts):
    start = odd_table(seed, gap=0).with_rules(sweep=seed % 3 == 0)
    start = in_round_figures(with_switches(start, seed) if seed >= 3 else start)
    for mover in start.formations:
        both_ways(start, mover.name, np.resize(square_chains(mover.move), (LARGE, mover.move)))
    assert sifts


def test_it_sifts_beside_a_smoothed_river(sifts):
    start, turns = riverside(), random_chains(np.random.default_rng(0), LARGE, 4)
    for name in start:
        legal = both_ways(start, name, turns).legal[:100].tolist()
        assert legal == [start.check(name, row[~np.isnan(row)]).legal for row in turns[:100]]
    assert len(sifts) >= len(start.formations)


def test_chains_a_hair_either_side_of_a_limit(sifts):
    start, (illegal, legal) = table(enemy((10, 9.4))), (0.0, 90.0)
    for _ in range(50):
        middle = (illegal + legal) / 2
        if start.check("Spears", [0, middle, 0]).legal:
            legal = middle
        else:
            illegal = middle
    turns = np.zeros((LARGE, 3))
    turns[:, 1] = legal + np.linspace(-1e-3, 1e-3, LARGE)
    assert both_ways(start, "Spears", turns).legal.mean() == pytest.approx(0.5, abs=0.01)
    assert sifts


def test_a_turn_too_large_for_single_precision_is_only_too_sharp():
    turns = np.zeros((LARGE, 2))
    turns[7, 1] = 1e300
    assert both_ways(table(), "Spears", turns).rule[6:9].tolist() == ["", "too-sharp", ""]
