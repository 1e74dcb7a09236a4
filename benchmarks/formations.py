"""The speed of the formations game, against Shapely, Box2D and another checkout."""

import multiprocessing
import statistics
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import geomove as gm
from benchmarks import against, box2d
from benchmarks.measure import Figure, peak_megabytes, seconds
from benchmarks.tables import nearest_enemy, riverside
from geomove.core.checked import changed
from geomove.formations.benchmarking.timing import baseline_for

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


def timed(call, table, *arguments):
    table, start = fresh(table), time.perf_counter()
    getattr(table, call)(*arguments)
    return time.perf_counter() - start


def bulk(movers, turns, threads=1, landings=True):
    """A call that judges `turns` for each mover: a table, a name and perhaps a target."""

    def call():
        for table, name, *target in movers:
            table.check_many(name, turns, "left", *target, threads=threads, landings=landings)

    return call


def baseline(movers, turns):
    judges = [baseline_for(table, name) for table, name in movers]
    return lambda: [judge.legal(turns) for judge in judges]


def against_baseline(movers, turns):
    """The seconds for one chain in the baseline and in the hot loop, a mover at a time by turns."""
    for table, name in movers:
        same = (
            baseline_for(table, name).legal(turns[:5000])
            == table.check_many(name, turns[:5000]).legal
        )
        assert same.all(), f"the baseline and the hot loop differ for {name}"
    slow = fast = 0
    for mover in movers:
        call = bulk([mover], turns)
        # The hot loop is over in milliseconds, so it is timed over many calls, warm as in use.
        times = seconds(baseline([mover], turns), lambda: [call() for _ in range(20)], runs=3)  # noqa: B023
        slow, fast = slow + times[0], fast + times[1] / 20
    return slow / len(movers) / len(turns), fast / len(movers) / len(turns)


def on_own_table(table) -> Iterator[Figure]:
    """The hot loop and the planners on a user's table, for which there are no targets."""
    found = gm.benchmark(table)
    detail = f"{1e-6 * found.hot_loop:.1f} million moves a second, against {found.baseline:,.0f}"
    yield Figure("check_many, one thread", found.ratio, "× the baseline", detail=detail)
    if table.rules.motion == "chain":
        movers = [(table, timing.name) for timing in found.timings]
        for figure in _planners([table], movers, 1 / found.baseline):
            yield Figure(figure.name, figure.value, figure.unit, detail=figure.detail)


def _usual_movers():
    return free_movers(usual_tables(), 4)


def _both_lengths():
    """The usual chains, and those of 12 links: what to call them, their movers and their turns."""
    yield "check_many", _usual_movers(), chains()
    yield "check_many, 12 links", free_movers(usual_tables(move=12), 4), chains(links=[12])


def _plain(movers):
    return [(table.to_dict(), *rest) for table, *rest in movers]


def shapely_baseline():
    slow, fast = against_baseline(_usual_movers(), chains(30_000))
    detail = f"{1e-6 / fast:.1f} million chains a second, against {1 / slow:,.0f}"
    yield Figure("check_many, one thread", slow / fast, "× the baseline", 150, detail=detail)


def box2d_peer():
    try:
        box2d.library()
    except box2d.Unavailable as reason:
        print(f"Box2D is skipped: {reason}.", file=sys.stderr)
        return
    for (name, movers, turns), targets in zip(_both_lengths(), ((12, 20), (8, None)), strict=True):
        times, differ, count = np.zeros(3), 0, len(movers) * len(turns)
        for table, mover in movers:
            peer = partial(box2d.Box2D(table, mover).legal, turns)
            full, bare = (bulk([(table, mover)], turns, landings=flag) for flag in (True, False))
            times += seconds(peer, _five_times(full), _five_times(bare), runs=5)
            differ += (peer() != table.check_many(mover, turns, landings=False).legal).sum()
        slow, *ours = 1e9 * times / count / (1, 5, 5)
        for how, fast, least in zip(("", ", no landings"), ours, targets, strict=True):
            detail = f"{fast:.0f} ns a chain against {slow:.0f}"
            detail += f"; {differ} of {count:,} verdicts differ"
            yield Figure(name + how, slow / fast, "× Box2D", least, detail=detail)


def _five_times(call):
    return lambda: [call() for _ in range(5)]


def other_checkout():
    def many(movers, turns):
        # Each of the 16 calls gets tables with nothing worked out.
        rounds = [[(gm.from_dict(table), *rest) for table, *rest in movers] for _ in range(16)]
        return lambda: [
            len(table.check_many(name, turns, "left", *target, threads=1))
            for table, name, *target in rounds.pop()
        ]

    def singly(movers, rows):
        movers = [(gm.from_dict(table), name) for table, name in movers]
        return lambda: [table.check(name, row).legal for table, name in movers for row in rows]

    # No slower, but for what two runs of the same code differ by.
    compared = partial(against.speedup, at_least=0.95, runs=15)
    for name, movers, turns in _both_lengths():
        yield compared(name, many, _plain(movers), turns)
    movers = _usual_movers()
    for name, those, count in (
        ("charges", _charging(movers), CHAINS),
        ("1,000 chains", movers, 1000),
    ):
        yield compared(f"check_many, {name}", many, _plain(those), chains(count))
    yield compared("check_many, slow terrain", many, _plain(_slowed(movers)), chains(), at_least=3)
    rows = [row[~np.isnan(row)].tolist() for row in chains(50)]
    yield compared("check", singly, _plain(movers), rows, runs=9)


def _charging(movers):
    return [(table, name, nearest_enemy(table, table[name]).name) for table, name in movers]


def _slowed(movers):
    """Each mover with a round wood of 48 points just ahead and to its right."""

    def wood(mover):
        bearing, angles = np.radians(mover.facing + 30), np.linspace(0, 2 * np.pi, 48, False)
        x, y = mover.at[0] + 4 * np.sin(bearing), mover.at[1] + 4 * np.cos(bearing)
        outline = np.column_stack([x + 3 * np.cos(angles), y + 3 * np.sin(angles)])
        return gm.Terrain("Slow wood", outline, impassable=False, cost=2)

    return [(table.add(wood(table[name])), name) for table, name in movers]


@gm.formations.rule("too-far-north")
def _too_far_north(moves):
    return moves.y - moves.mover.at[1] - 3


def variants():
    movers, turns = _usual_movers(), chains()
    kinds = {
        ("charges", 3): _charging(movers),
        ("ragged bodies", 3): [(_made_ragged(table), name) for table, name in movers],
        ("slow terrain", None): _slowed(movers),
        ("sweep", 3): [(table.with_rules(sweep=True), name) for table, name in movers],
        ("a house rule in NumPy", 2): [
            (t.with_rules(house=[_too_far_north]), n) for t, n in movers
        ],
    }
    plain, *others = seconds(*(bulk(m, turns) for m in (movers, *kinds.values())), runs=15)
    for (name, most), taken in zip(kinds, others, strict=True):
        yield Figure(f"check_many, {name}", taken / plain, "× simple moves", at_most=most)


def _made_ragged(table):
    """The table with every formation ragged, within the ground that it stood on."""
    return gm.Table(
        table.size,
        [changed(f, layout=_RAGGED, base=(f.width / 4, f.depth / 3)) for f in table.formations],
        table.terrain,
        table.rules,
    )


def threads():
    movers, turns = _usual_movers(), chains()
    one, two = seconds(*(bulk(movers, turns, threads) for threads in (1, 2)), runs=51)
    yield Figure("check_many, two threads", one / two, "× one thread", at_least=1.7)
    (table, name), many = movers[0], np.tile(turns, (100, 1))
    one, two = seconds(*(bulk(movers[:1], many, threads) for threads in (1, 2)), runs=9)
    yield Figure("check_many, two threads, 10 million chains", one / two, "× one thread", 1.7)
    megabytes = peak_megabytes(lambda: table.check_many(name, many).rule)
    yield Figure("check_many, 10 million chains", megabytes, "MB", at_most=1000)


def large_wood():
    def beside_a_wood(points):
        angles = np.linspace(0, 2 * np.pi, points, endpoint=False)
        radii = 3 + 0.3 * np.sin(5 * angles)
        outline = np.column_stack([13.5 + radii * np.cos(angles), 9 + radii * np.sin(angles)])
        mover = gm.Formation("Spears", "blue", (10, 5), 0, files=3, ranks=2, move=4)
        return gm.Table((30, 20), [mover], [gm.Terrain("Wood", outline)])

    def anew(table):  # a table that is only given new rules keeps what it knows of its terrain
        return gm.Table(table.size, table.formations, table.terrain)

    tables, turns = [beside_a_wood(points) for points in (20, 2000)], chains()
    for name, call, most in (
        ("reach", lambda table: anew(table).reach("Spears"), 2),
        ("check_many", lambda table: anew(table).check_many("Spears", turns, threads=1), None),
    ):
        few, many = seconds(*(partial(call, table) for table in tables), runs=7)
        detail = f"{1000 * many:.3g} ms against {1000 * few:.3g} ms"
        yield Figure(
            f"{name} beside a wood of 2,000 points", many / few, "× 20 points", None, most, detail
        )


def smoothed_river():
    for preset in (None, "wheel", "pivot"):
        tables = [riverside(smooth).with_rules(preset=preset) for smooth in (False, True)]
        sample = baseline_for(tables[0], "F0").sample(np.random.default_rng(0), CHAINS)
        calls = (bulk([(table, name) for name in table], sample) for table in tables)
        plain, smoothed = seconds(*calls, runs=15)
        name = f"check_many beside a smoothed river, {preset or 'chain'}s"
        detail = f"{1000 * smoothed:.3g} ms against {1000 * plain:.3g} ms"
        yield Figure(name, smoothed / plain, "× a plain one", None, 2, detail)


def first_run():
    def first(call):
        import os
        import subprocess
        import sys
        import tempfile

        def run():
            with tempfile.TemporaryDirectory() as empty:
                script = f"import geomove as gm, numpy as np; gm.example('battle').{call}"
                environment = os.environ | {"NUMBA_CACHE_DIR": empty}
                subprocess.run([sys.executable, "-c", script], env=environment, check=True)

        return run

    name = "the first plan_charges on battle, compiling"
    yield against.speedup(name, first, "plan_charges()", at_least=1, runs=0)


def start_up():
    def whole_process(*arguments):
        import os
        import subprocess
        import sys
        import tempfile

        # The warm-up leaves Python's bytecode behind, as installing does.
        folder = tempfile.TemporaryDirectory()
        environment = os.environ | {"PYTHONPYCACHEPREFIX": folder.name}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)

        def run():
            typed = [argument.format(folder.name) for argument in arguments]
            command = [sys.executable, "-m", "geomove", *typed]
            subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)

        return run

    name, report = "geomove report ambush", ("report", "ambush")
    yield against.speedup(name, whole_process, *report, at_least=1.5, runs=7)
    yield against.speedup(f"{name} -o", whole_process, *report, "-o", "{}/ambush.png", runs=5)


def planners():
    tables = usual_tables()
    movers = free_movers(tables, 4)
    slow, _ = against_baseline(movers, chains(20_000))
    yield from _planners(tables, movers, slow)
    battle = gm.example("battle")
    [taken] = seconds(lambda: fresh(battle).plan_charges(), runs=3)
    detail = f"{taken:.2f} s for {len(battle.plan_charges())} pairs"
    yield Figure(
        "plan_charges, 40 formations", taken / slow, "baseline chains", None, 250_000, detail
    )


def _planners(tables, movers, slow):
    turns = chains(20_000)

    def figure(name, times, most, slow=slow):
        taken = statistics.median(times)
        detail = f"{1000 * taken:.3g} ms, of {len(times)}"
        return Figure(f"{name}, median", taken / slow, "baseline chains", None, most, detail)

    rows = [row[~np.isnan(row)].tolist() for row in turns[:100]]
    # So short a call is timed by turns with the baseline, in case the machine's pace changes.
    *checks, yardstick = seconds(
        *(lambda t=t, n=n: [t.check(n, row).legal for row in rows] for t, n in movers),
        baseline(movers, turns),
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


def links_and_crowding():
    def figure(name, tables, links):
        slow, fast = against_baseline(free_movers(tables, 4), chains(30_000, links))
        return Figure(name, slow / fast, "× the baseline", detail=f"{1e9 * fast:.0f} ns a chain")

    for links in (1, 2, 4, 8, 12):
        yield figure(f"check_many, chains of {links}", usual_tables(1, move=links), [links])
    for count in (6, 24, 48):
        tables = usual_tables(1, count, size=(45, 30), rocks=4)
        yield figure(f"check_many, {count} formations on 45 × 30", tables, (3, 4))


def larger_tables():
    """The same table tiled, so that a mover in the first tile meets just what it did."""
    [small], turns = usual_tables(1), chains()
    tables = [small, _tiled(small, 5, 2), _tiled(small, 10, 10)]
    names = [name for _, name in free_movers([small], 8)]
    names = [name for name in names if small.check_many(name, turns).legal.any()]
    legal = [turns[small.check_many(name, turns).legal][0] for name in names]
    moves = [(name, row[~np.isnan(row)].tolist()) for name, row in zip(names, legal, strict=True)]
    with TemporaryDirectory() as folder:
        paths = [Path(folder) / f"{n}.toml" for n in range(3)]
        measures = {
            "saving": [partial(gm.save, *pair) for pair in zip(tables, paths, strict=True)],
            "loading": [partial(gm.load, path) for path in paths],
            "check": [lambda t=t: [t.check(name, [0, 30, 0]) for name in names] for t in tables],
            "check_many": [bulk([(t, name) for name in names], turns) for t in tables],
            "move": [lambda t=t: [t.move(*move) for move in moves] for t in tables],
            "plotting": [partial(gm.save_picture, t, Path(folder) / "t.png") for t in tables],
        }
        for name, calls in measures.items():
            usual, *larger = seconds(*calls, runs=3 if name == "plotting" else 9)
            for times, taken in zip((10, 100), larger, strict=True):
                most = {"check": 1.5, "check_many": 1.5, "move": 2}.get(name, 1.2 * times)
                yield Figure(f"{name}, {times} × the formations", taken / usual, "×", None, most)


def _tiled(table, across, up):
    (width, depth), formations, terrain = table.size, [], []
    for n in range(across * up):
        shift, mark = np.array([n % across * width, n // across * depth]), f" {n}" if n else ""
        formations += [
            changed(f, name=f.name + "." * bool(n) + mark, at=f.at + shift)
            for f in table.formations
        ]
        terrain += [
            changed(t, name=t.name + "." * bool(n) + mark, outline=t.outline + shift)
            for t in table.terrain
        ]
    return gm.Table((across * width, up * depth), formations, terrain)


def _count_charges(table, rng):
    return sum(plan.found for plan in fresh(table).plan_charges())


def two_workers():
    tables, context = usual_tables(24), multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context) as one, ProcessPoolExecutor(2, context) as two:
        studies = (
            partial(gm.study, _count_charges, tables, pool, progress=False) for pool in (one, two)
        )
        alone, together = seconds(*studies, runs=1)
    detail = f"{len(tables)} tables in {together:.1f} s"
    yield Figure("a study on two workers", alone / together, "× one worker", 1.7, detail=detail)


SECTIONS = (
    *(shapely_baseline, box2d_peer, other_checkout, variants, threads, large_wood, smoothed_river),
    *(first_run, start_up, planners, links_and_crowding, larger_tables, two_workers),
)
