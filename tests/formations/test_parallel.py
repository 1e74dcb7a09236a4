"""Sharing the planners' jobs among threads."""

import threading

import pytest

import geomove as gm
from geomove.formations.model.position import position_of
from geomove.formations.planning import parallel
from tests.formations.positions import table


@gm.formations.rule("anything-goes")
def anything_goes(moves):
    return moves.x * 0


@pytest.mark.parametrize(
    ("long_job", "house", "on_main"),
    [(0, [], 1), (float("inf"), [], 6), (0, [anything_goes], 6)],
    ids=["long jobs", "short jobs", "a house rule"],
)
def test_only_long_jobs_go_to_threads_and_all_keep_their_order(
    monkeypatch, long_job, house, on_main
):
    clock = iter(range(10_000))
    monkeypatch.setattr(parallel, "monotonic", lambda: next(clock) / 1000)
    monkeypatch.setattr(parallel, "cores", lambda: 2)
    monkeypatch.setattr(parallel, "_in_main_thread", lambda: True)
    monkeypatch.setattr(parallel, "_LONG_JOB_SECONDS", long_job)
    jobs = [lambda n=n: (n, threading.get_ident()) for n in range(6)]

    done = parallel.all_done(position_of(table().with_rules(house=house)), jobs, "Jobs")

    assert [number for number, _ in done] == list(range(6))
    assert sum(thread == threading.get_ident() for _, thread in done) == on_main
