"""`gm.benchmark`: the same random moves through `check_many` and through the baseline."""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable

import numpy as np

from geomove.core.errors import BadArgument
from geomove.core.text import brief
from geomove.formations.arguments import as_formation
from geomove.formations.baseline import Baseline
from geomove.formations.benchmarking.result import Benchmark, Timing
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import position_of
from geomove.formations.table import Table

_MOVES = 100_000
_MOST_MOVERS = 8
# The baseline judges the first few thousand moves, and then as many more as take about so long.
_FIRST_FEW, _BASELINE_SECONDS = 2_000, 0.15


def benchmark(table: Table, name: str | None = None) -> Benchmark:
    """Time how fast simple moves are judged on a table, beside tuned and vectorised Shapely.

    Both judge the same random moves, on one thread and after a warm-up. The movers are the
    formation `name`, or up to eight that are free to move.
    """
    if not isinstance(table, Table):
        raise BadArgument(f"A benchmark is run on a Table of formations, not on {brief(table)}.")
    if name is None:
        free = [f.name for f in table.formations if _can_move(table, f)]
        names = free[:: -(-len(free) // _MOST_MOVERS) or 1]
        if not names:
            raise BadArgument("No formation on that table is free to move, so none can be timed.")
    elif not _can_move(table, mover := as_formation(table[name])):
        raise BadArgument(f"{mover.name} is not free to move, so it cannot be timed. Name another.")
    else:
        names = [mover.name]
    return Benchmark(motion=table.rules.motion, timings=tuple(_timing(table, n) for n in names))


def baseline_for(table: Table, name: str) -> Baseline:
    position = position_of(table)
    return position.motion.baseline(position, position.counted(position[name]))


def timing(table: Table, name: str, turns: np.ndarray) -> Timing:
    """How fast each of the two judges those moves, and on how many they differ."""
    baseline = baseline_for(table, name)
    legal = table.check_many(name, turns, threads=1).legal
    hot_loop = _seconds(lambda: table.check_many(name, turns, threads=1), 0.05)
    each = _seconds(lambda: baseline.legal(turns[:_FIRST_FEW]), 0) / _FIRST_FEW
    compared = turns[: max(int(_BASELINE_SECONDS / each), _FIRST_FEW)]
    start = time.perf_counter()
    differ = baseline.legal(compared) != legal[: len(compared)]
    each = min(each, (time.perf_counter() - start) / len(compared))
    return Timing(
        name=name,
        hot_loop=len(turns) / hot_loop,
        baseline=1 / each,
        legal=float(legal.mean()),
        compared=len(compared),
        differ=int(differ.sum()),
    )


def _timing(table: Table, name: str) -> Timing:
    return timing(table, name, baseline_for(table, name).sample(np.random.default_rng(0), _MOVES))


def _can_move(table: Table, formation: Formation) -> bool:
    position = position_of(table)
    return position.can_move(formation) and not position.holding(formation)


def _seconds(call: Callable[[], object], least: float) -> float:
    """The median time of a call that is made twice, and then until `least` seconds are spent."""
    times: list[float] = []
    while len(times) < 2 or sum(times) < least:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median_low(times)
