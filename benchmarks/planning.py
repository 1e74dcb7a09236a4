"""The planners' speed and that of games, with nothing cached. Give `--against` a release."""

from collections.abc import Iterator

import numpy as np

import geomove as gm
from benchmarks import against
from benchmarks.measure import Figure, seconds


def _on_battle(one_core, call, *arguments):
    """The call on a new table each time. Only Linux lets it be kept to `one_core`."""
    import os

    table = gm.example("battle")
    fields = table.size, table.formations, table.terrain, table.rules, table.unit, table.ud_mm

    def timed():
        cores = os.sched_getaffinity(0) if one_core and hasattr(os, "sched_getaffinity") else None
        if cores:
            os.sched_setaffinity(0, {min(cores)})
        try:
            getattr(gm.Table(*fields), call)(*arguments)
        finally:
            if cores:
                os.sched_setaffinity(0, cores)

    return timed


def _each(call):
    """The call for many movers of a crowded table."""
    table = next(gm.formations.deployments(1, 0, kind="scattered", size=(28, 20), formations=22))
    if call == "plan_flight":
        table = next(gm.formations.deployments(1, 0, kind="scattered", engaged=0.7, ranks=(3, 4)))
    cases = [(name,) for name in table if bool(table.engaged(name)) == (call == "plan_flight")]
    if call == "route":
        turns = np.random.default_rng(0).uniform(-60, 60, (50, 3))
        tried = [(name, table.check_many(name, turns)) for (name,) in cases]
        rows = [(name, many, many.legal.argmax()) for name, many in tried if many.legal.any()]
        cases = [(name, (m.x[row], m.y[row]), m.facing[row]) for name, m, row in rows]
    pieces = table.size, table.formations, table.terrain
    return lambda: [getattr(gm.Table(*pieces), call)(*case) for case in cases]


def battle() -> Iterator[Figure]:
    for name, at_least, call in (
        ("plan_charges on battle", 2, ("plan_charges",)),
        ("threats on battle", None, ("threats", "red")),
        ("reach on battle", None, ("reach", "Hussars")),
        ("approach across battle", None, ("approach", "Hussars", "Jackals")),
    ):
        runs = 7 if call[0] in ("plan_charges", "reach") else 1
        yield against.speedup(name, _on_battle, True, *call, at_least=at_least, runs=runs)


def others() -> Iterator[Figure]:
    for call in ("plan_flight", "route"):
        yield against.speedup(f"{call} on a crowded table", _each, call, at_least=1)


def _games(bot, count):
    """Other games at each call, so that no game gains by what an earlier call left cached."""
    import itertools

    seeds = itertools.count()

    def play():
        for seed in itertools.islice(seeds, count):
            table = next(gm.formations.deployments(1, seed, formations=20, apart=12))
            gm.play_out(gm.Battle(table, seed=seed), bot)

    return play


def games() -> Iterator[Figure]:
    for bot, count, at_least in (("greedy", 8, 2), ("search", 3, 3)):
        name = f"{count} {bot} games of twenty formations"
        yield against.speedup(name, _games, bot, count, at_least=at_least, runs=5)


def small_bases() -> Iterator[Figure]:
    def threats(base, files):
        mover = gm.Formation("A", "red", (24, 8), 10, files, 4, move=5, base=(base, base))
        enemy = gm.Formation("B", "blue", (18, 20), 180, 5, 4, move=5)
        pond = gm.Terrain("Pond", [(22, 14), (25, 13), (25, 16), (23, 17)], kind="lake")
        return lambda: gm.Table((48, 36), [mover, enemy], [pond], {"preset": "wheel"}).threats(
            "red"
        )

    for files in (1, 5):
        tiny, small = seconds(threats(0.02, files), threats(0.25, files))
        name = f"threats under wheels, {files} files of 0.02 UD"
        yield Figure(name, tiny / small, "× bases of 0.25", None, 2, f"{1000 * tiny:.0f} ms")


def cores() -> Iterator[Figure]:
    for call in (("plan_charges",), ("threats", "red")):
        one, every = seconds(_on_battle(True, *call), _on_battle(False, *call), runs=3)
        yield Figure(f"{call[0]}, every core", one / every, "× one core")


SECTIONS = (battle, others, games, small_bases, cores)
