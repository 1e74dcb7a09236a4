"""Shares and their confidence intervals."""

import json

import numpy as np
import pytest

import geomove as gm


def test_independent_outcomes_get_wilsons_interval():
    found = gm.share(np.arange(20) < 5)

    assert (found.value, found.hits, found.trials, found.cases) == (0.25, 5, 20, 20)
    # The ends are the shares from which the one seen lies just 1.96 standard errors away.
    for end in (found.low, found.high):
        assert abs(0.25 - end) == pytest.approx(1.959964 * (end * (1 - end) / 20) ** 0.5)
    assert found == gm.share([(1, 1)] * 5 + [(0, 1)] * 15) == gm.share([1] * 5 + [0] * 15)
    assert json.loads(json.dumps(found.to_dict()))["value"] == float(found)


def test_no_hit_at_all_still_leaves_room_for_doubt():
    none, every = gm.share([(0, 10)] * 20), gm.share([True] * 20)
    assert (none.low, every.high) == (0, 1)
    assert none.high == pytest.approx(1 - every.low) == pytest.approx(0.1611, abs=1e-4)


def test_trials_that_stand_or_fall_together_count_as_one():
    together = gm.share([(10, 10)] * 60 + [(0, 10)] * 140)
    single = gm.share([True] * 60 + [False] * 140)
    assert (together.low, together.high) == pytest.approx((single.low, single.high), abs=0.002)


def test_a_case_with_no_trial_changes_nothing_but_the_count():
    pairs = [(1, 4), (3, 5), (0, 2)]
    padded = gm.share([*pairs, (0, 0)])
    assert padded.to_dict() == gm.share(pairs).to_dict() | {"cases": 4}


@pytest.mark.parametrize("tables", [8, 60])
def test_the_interval_holds_the_truth_when_tables_differ(tables):
    rng = np.random.default_rng(tables)
    held = naive = 0
    for _ in range(400):
        trials = rng.integers(5, 40, tables)
        hits = rng.binomial(trials, rng.beta(0.9, 2.1, tables))  # the true share is 0.3
        found = gm.share(zip(hits, trials, strict=True))
        held += found.low <= 0.3 <= found.high
        naive += abs(found.value - 0.3) <= 1.96 * (0.21 / found.trials) ** 0.5

    assert 0.92 <= held / 400 <= 0.985
    assert naive / 400 < 0.7, "the sample must be one that independence would get wrong"


@pytest.mark.parametrize("outcomes", [[], [(0, 0)], [(3, 2)], [0.5], [2], [None], ["no"], 7])
def test_bad_outcomes_are_named(outcomes):
    with pytest.raises(gm.BadArgument, match="'outcomes"):
        gm.share(outcomes)


def test_confidence_is_a_fraction_and_more_of_it_is_wider():
    assert gm.share([True, False], 0.99).low < gm.share([True, False]).low
    with pytest.raises(gm.BadArgument, match="'confidence' is 95"):
        gm.share([True], 95)
