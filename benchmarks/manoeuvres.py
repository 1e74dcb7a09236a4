"""The speed of wheels and pivots, against the Shapely baseline measured in the same run."""

import statistics
from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.formations import fresh, timed
from benchmarks.measure import Figure, seconds
from benchmarks.regiments import declarable, fields, odd_moves, with_traits, without_traits
from benchmarks.tables import in_round_figures
from geomove.formations.benchmarking.timing import baseline_for

MOTIONS = ("wheel", "pivot")
MOVES = 100_000


def movers(motion):
    """Twelve formations on three tables, each with its baseline and its random moves."""
    for table in fields(motion, 3):
        for name in list(table)[:4]:
            baseline = baseline_for(table, name)
            yield table, name, baseline, baseline.sample(np.random.default_rng(0), MOVES)


def bulk() -> Iterator[Figure]:
    for motion in MOTIONS:
        times = []
        for table, name, baseline, moves in movers(motion):
            few = moves[:20_000]
            same = baseline.legal(few) == table.check_many(name, few).legal
            assert same.all(), f"the baseline and the kernel differ for {name}"
            slow, fast = seconds(
                lambda b=baseline, m=few: b.legal(m),
                lambda t=table, n=name, m=moves: [t.check_many(n, m, threads=1) for _ in range(4)],
                runs=3,
            )
            times.append((slow / len(few), fast / 4 / len(moves)))
        slow, fast = np.mean(times, axis=0)
        detail = f"{1e-6 / fast:.1f} million moves a second, against {1 / slow:,.0f}"
        yield Figure(f"check_many, {motion}s", slow / fast, "× the baseline", 80, detail=detail)


def planning() -> Iterator[Figure]:
    """Each call starts from a table that has nothing worked out."""
    for motion in MOTIONS:
        yardsticks = [
            seconds(lambda b=baseline, m=moves: b.legal(m[:20_000]), runs=1)[0] / 20_000
            for _, _, baseline, moves in movers(motion)
        ]
        tables = list(fields(motion, 8))
        pairs = [(table, *pair) for table in tables for pair in declarable(table)]
        tables[0].plan_charges()
        samples = {
            "plan_charge": ([timed("plan_charge", *pair) for pair in pairs], 2_000),
            "reach": ([timed("reach", table, "F0") for table in tables[:5]], None),
        }
        for call, (times, most) in samples.items():
            taken = statistics.median(times)
            detail = f"{1000 * taken:.3g} ms, of {len(times)}; the slowest {1000 * max(times):.0f}"
            moves = taken / np.mean(yardsticks)
            yield Figure(f"{call}, {motion}s, median", moves, "baseline moves", None, most, detail)


def rival_tables(count):
    """Tables of 30 under kow3, every other in round figures; each with its twin under pivot."""
    for seed, table in enumerate(fields("pivot", count, formations=30, size=(72, 48))):
        table = with_traits(in_round_figures(table) if seed % 2 else table, seed)
        yield table, without_traits(table)


def kow3() -> Iterator[Figure]:
    """Against the same pieces under pivot, with no traits. Both judge the same moves."""
    rivals, times = list(rival_tables(8)), []
    for pair in rivals[:4]:
        for name in [name for name in pair[1] if not pair[1].engaged(name)][:8]:
            moves = baseline_for(pair[1], name).sample(np.random.default_rng(0), MOVES)
            calls = (partial(table.check_many, name, moves, threads=1) for table in pair)
            times.append(seconds(*calls))
    yield _against_pivot("check_many", times, 1.5, "formations")
    charges, times = odd_moves(np.random.default_rng(0), MOVES, charge=True)[..., :2].copy(), []
    for pair in rivals[:4]:
        for name, target in declarable(pair[1])[:8]:
            calls = (partial(t.check_many, name, charges, target=target, threads=1) for t in pair)
            times.append(seconds(*calls))
    yield _against_pivot("check_many of charges", times, 1.5, "pairs")
    times = [seconds(*(partial(_every_charge, table) for table in pair), runs=3) for pair in rivals]
    yield _against_pivot("every charge", times, 2, "tables")


def _every_charge(table):
    return fresh(table).plan_charges()


def _against_pivot(call, times, most, things):
    (ours, theirs), ratios = np.mean(times, axis=0), np.divide(*np.transpose(times))
    detail = (
        f"{1000 * ours:.3g} ms, against {1000 * theirs:.3g};"
        f" from {ratios.min():.2f} to {ratios.max():.2f} × over {len(times)} {things}"
    )
    return Figure(f"{call}, kow3", ours / theirs, "× pivot's time", at_most=most, detail=detail)


SECTIONS = (bulk, planning, kow3)
