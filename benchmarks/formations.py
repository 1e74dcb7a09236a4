"""The speed of the formations game, against the Shapely baseline measured in the same run."""

import multiprocessing
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import geomove as gm
from benchmarks.baseline import Baseline
from benchmarks.measure import Figure, peak_megabytes, seconds

CHAINS = 100_000
_RAGGED = ["XXXX", "X.XX", "X..X"]


def usual_tables(count=3, formations=24, **options):
    """Tables of 24 formations and 4 rocks on 45 × 30 UD, or larger ones of the same density."""
    scale = (formations / 24) ** 0.5
    shape = {"size": (45 * scale, 30 * scale), "formations": formations, "rocks": formations // 6}
    options = {"kind": "scattered", "move": 4} | shape | options
    return list(gm.formations.deployments(count, 1, **options))


def chains(count=CHAINS, links=(3, 4)):
    """Turns uniform in ±60°, for chains of each of those numbers of links in equal parts."""
    rng = np.random.default_rng(0)
    turns = rng.uniform(-60, 60, (count, max(links)))
    turns[np.arange(max(links)) >= rng.choice(links, (count, 1))] = np.nan
    return turns


def free_movers(tables, most):
    """Formations that may move, as (table, name): up to `most` from each table."""
    return [
        (table, name)
        for table in tables
        for name in [n for n in table if table.check_many(n, chains(200, [1])).legal.any()][:most]
    ]


def fresh(table):
    """The same table, with nothing worked out yet."""
    return table.with_rules()


def bulk(movers, turns, threads=1):
    """A call that judges `turns` for each mover: a table, a name and perhaps a target."""

    def call():
        for table, name, *target in movers:
            table.check_many(name, turns, "left", *target, threads=threads)

    return call


def baseline(movers, turns):
    judges = [Baseline(table, name) for table, name in movers]
    return lambda: [judge.legal(turns) for judge in judges]


def against_baseline(movers, turns):
    """The seconds for one chain in the baseline and in the hot loop, a mover at a time by turns."""
    for table, name in movers:
        same = (
            Baseline(table, name).legal(turns[:5000]) == table.check_many(name, turns[:5000]).legal
        )
        assert same.all(), f"the baseline and the hot loop differ for {name}"
    slow = fast = 0
    for mover in movers:
        call = bulk([mover], turns)
        # The hot loop is over in milliseconds, so it is timed over many calls, warm as in use.
        times = seconds(baseline([mover], turns), lambda: [call() for _ in range(20)], runs=3)  # noqa: B023
        slow, fast = slow + times[0], fast + times[1] / 20
    return slow / len(movers) / len(turns), fast / len(movers) / len(turns)


def run(tables=None) -> Iterator[Figure]:
    """On the usual tables, or on a user's own; the targets are for the usual ones."""
    own = tables is not None
    tables = tables or usual_tables()
    movers = free_movers(tables, 12 if own else 4)
    if not movers:
        raise gm.BadArgument("No formation on that table is free to move.")
    most = max(min(table[name].move for table, name in movers), 1)
    turns = chains(links=(max(most - 1, 1), most))
    slow, fast = against_baseline(movers, turns)
    detail = f"{1e-6 / fast:.1f} million chains a second, against {1 / slow:,.0f}"
    figures = [
        Figure("check_many, one thread", slow / fast, "× the baseline", 150, detail=detail),
        *_variants(movers, turns),
        *_calls(tables, movers, turns, slow),
    ]
    if own:
        yield from (Figure(f.name, f.value, f.unit, detail=f.detail) for f in figures)
        return
    yield from figures
    battle = gm.example("battle")
    [taken] = seconds(lambda: fresh(battle).plan_charges(), runs=3)
    detail = f"{taken:.2f} s for {len(battle.plan_charges())} pairs"
    yield Figure(
        "plan_charges, 40 formations", taken / slow, "baseline chains", None, 250_000, detail
    )
    yield from _by_links_and_crowding()
    yield from _larger_tables()
    yield _two_workers()


def _nearest_enemy(table, name):
    enemies = [other for other in table.formations if other.side != table[name].side]
    return min(enemies, key=lambda enemy: enemy.body.distance(table[name].body)).name


def _variants(movers, turns):
    charges = [(t, name, _nearest_enemy(t, name)) for t, name in movers if len(t.sides) > 1]
    ragged = [(_made_ragged(table, name), name) for table, name in movers]
    one, charging, holed = seconds(*(bulk(m, turns) for m in (movers, charges, ragged)), runs=25)
    yield Figure("check_many, charges", charging / one, "× simple moves", at_most=3)
    yield Figure("check_many, ragged bodies", holed / one, "× simple moves", at_most=3)
    one, two = seconds(*(bulk(movers, turns, threads) for threads in (1, 2)), runs=51)
    yield Figure("check_many, two threads", one / two, "× one thread", at_least=1.7)
    (table, name), many = movers[0], np.tile(turns, (100, 1))
    one, two = seconds(*(bulk(movers[:1], many, threads) for threads in (1, 2)), runs=9)
    yield Figure("check_many, two threads, 10 million chains", one / two, "× one thread", 1.7)
    megabytes = peak_megabytes(lambda: table.check_many(name, many).rule)
    yield Figure("check_many, 10 million chains", megabytes, "MB", at_most=1000)


def _made_ragged(table, name):
    """The table with every formation ragged, within the ground that it stood on."""
    return gm.Table(
        table.size,
        [f._with(layout=_RAGGED, base=(f.width / 4, f.depth / 3)) for f in table.formations],
        table.terrain,
        table.rules,
    )


def _calls(tables, movers, turns, slow):
    def figure(name, times, most, slow=slow):
        taken = statistics.median(times)
        detail = f"{1000 * taken:.3g} ms, of {len(times)}"
        return Figure(f"{name}, median", taken / slow, "baseline chains", None, most, detail)

    def timed(call, table, *arguments):
        table, start = fresh(table), time.perf_counter()
        getattr(table, call)(*arguments)
        return time.perf_counter() - start

    rows = [row[~np.isnan(row)].tolist() for row in turns[:100]]
    # So short a call is timed by turns with the baseline, in case the machine's pace changes.
    *checks, yardstick = seconds(
        *(lambda t=t, n=n: [t.check(n, row).legal for row in rows] for t, n in movers),
        baseline(movers, turns[:20_000]),
    )
    each = [taken / len(rows) for taken in checks]
    yield figure("check", each, 50, yardstick / len(movers) / 20_000)
    pairs = [
        (t, p.name, p.target) for t in tables for p in t.plan_charges() if not t.engaged(p.name)
    ]
    if pairs:
        yield figure("plan_charge", [timed("plan_charge", *pair) for pair in pairs], 6000)
    ends = [(table, name, table.reach(name).ends) for table, name in movers]
    yield figure("reach", [timed("reach", *mover) for mover in movers], 30_000)
    aims = [
        (t, name, e.at, e.facing) for t, name, all_ in ends for e in all_[1 :: len(all_) // 5 + 1]
    ]
    yield figure("route", [timed("route", *aim) for aim in aims], 5000)


def _by_links_and_crowding():
    def figure(name, tables, links):
        slow, fast = against_baseline(free_movers(tables, 4), chains(30_000, links))
        return Figure(name, slow / fast, "× the baseline", detail=f"{1e9 * fast:.0f} ns a chain")

    for links in (1, 2, 4, 8, 12):
        yield figure(f"check_many, chains of {links}", usual_tables(1, move=links), [links])
    for count in (6, 24, 48):
        tables = usual_tables(1, count, size=(45, 30), rocks=4)
        yield figure(f"check_many, {count} formations on 45 × 30", tables, (3, 4))


def _larger_tables():
    """The same table tiled, so that a mover in the first tile meets just what it did."""
    [small], turns = usual_tables(1), chains()
    tables = [small, _tiled(small, 5, 2), _tiled(small, 10, 10)]
    names = [name for _, name in free_movers([small], 8)]
    with TemporaryDirectory() as folder:
        paths = [Path(folder) / f"{n}.toml" for n in range(3)]
        measures = {
            "saving": [partial(gm.save, *pair) for pair in zip(tables, paths, strict=True)],
            "loading": [partial(gm.load, path) for path in paths],
            "check": [lambda t=t: [t.check(name, [0, 30, 0]) for name in names] for t in tables],
            "check_many": [bulk([(t, name) for name in names], turns) for t in tables],
            "plotting": [partial(gm.save_picture, t, Path(folder) / "t.png") for t in tables],
        }
        for name, calls in measures.items():
            usual, *larger = seconds(*calls, runs=3 if name == "plotting" else 9)
            for times, taken in zip((10, 100), larger, strict=True):
                most = 1.5 if name.startswith("check") else 1.2 * times
                yield Figure(f"{name}, {times} × the formations", taken / usual, "×", None, most)


def _tiled(table, across, up):
    (width, depth), formations, terrain = table.size, [], []
    for n in range(across * up):
        shift, mark = np.array([n % across * width, n // across * depth]), f" {n}" if n else ""
        formations += [
            f._with(name=f.name + "." * bool(n) + mark, at=f.at + shift) for f in table.formations
        ]
        terrain += [
            t._with(name=t.name + "." * bool(n) + mark, outline=t.outline + shift)
            for t in table.terrain
        ]
    return gm.Table((across * width, up * depth), formations, terrain)


def _count_charges(table, rng):
    return sum(plan.found for plan in fresh(table).plan_charges())


def _two_workers():
    tables, context = usual_tables(24), multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context) as one, ProcessPoolExecutor(2, context) as two:
        studies = (
            partial(gm.study, _count_charges, tables, pool, progress=False) for pool in (one, two)
        )
        alone, together = seconds(*studies, runs=1)
    detail = f"{len(tables)} tables in {together:.1f} s"
    return Figure("a study on two workers", alone / together, "× one worker", 1.7, detail=detail)
