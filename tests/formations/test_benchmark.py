"""`gm.benchmark`, and the baseline that it holds the hot loop against."""

import json

import numpy as np
import pytest

import geomove as gm
from benchmarks import regiments
from benchmarks.tables import odd_table, random_chains, with_switches
from geomove.formations.benchmarking.timing import baseline_for
from geomove.formations.chains.baseline import ChainBaseline
from tests.formations.positions import enemy, rock, table


@gm.formations.rule("too-far-east")
def too_far_east(moves):
    return moves.x - 10.5


@pytest.fixture(autouse=True)
def _briefly(monkeypatch):
    monkeypatch.setattr("geomove.formations.benchmarking.timing._BASELINE_SECONDS", 0)


@pytest.mark.parametrize("seed", range(6))
def test_the_baseline_agrees_with_the_hot_loop(seed):
    start, rng = odd_table(seed), np.random.default_rng(seed)
    start = with_switches(start, seed).with_rules(house=[too_far_east]) if seed else start
    for name in start:
        turns = random_chains(rng, 500, start[name].move)
        assert (baseline_for(start, name).legal(turns) == start.check_many(name, turns).legal).all()


@pytest.mark.parametrize("motion", ["wheel", "pivot"])
@pytest.mark.parametrize("seed", range(3))
def test_so_does_the_baseline_for_wheels_and_pivots(motion, seed):
    start, rng, legal = regiments.odd_table(seed, motion), np.random.default_rng(seed), []
    for name in start:
        baseline = baseline_for(start, name)
        moves = baseline.sample(rng, 300)
        legal.append(start.check_many(name, moves).legal)
        assert (baseline.legal(moves) == legal[-1]).all()
    assert 0.05 < np.mean(legal) < 0.95


def test_it_times_each_formation_that_is_free_to_move():
    found = gm.benchmark(table(enemy((10, 9.4)), enemy((25, 9), name="Idle", order=["shoot"])))

    data = json.loads(json.dumps(found.to_dict()))
    assert [timing["name"] for timing in data["timings"]] == ["Spears", "Wolves"]
    assert all(0 < timing.legal < 1 for timing in found.timings)
    assert data["ratio"] == found.hot_loop / found.baseline
    assert "differ on 0 of 4,000 moves" in str(found)
    assert [label.get_text() for label in found.plot().get_yticklabels()] == ["Spears", "Wolves"]


def test_it_counts_the_verdicts_that_differ(monkeypatch):
    monkeypatch.setattr(ChainBaseline, "legal", lambda _, turns: np.arange(len(turns)) >= 7)
    assert gm.benchmark(table(), "Spears").differ == 7


@pytest.mark.parametrize(
    ("start", "name", "message"),
    [
        (table(enemy((10, 5))), None, "No formation on that table is free"),
        (table(enemy((10, 5))), "Spears", "Spears is not free to move"),
        (table(rock(1, 1, 2, 2)), "Rock", "Rock is terrain"),
        ("ambush.toml", None, "run on a Table"),
    ],
)
def test_what_cannot_be_timed_is_refused(start, name, message):
    with pytest.raises(gm.BadArgument, match=message):
        gm.benchmark(start, name)
