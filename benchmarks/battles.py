"""Whole battles, and the pictures of records.

`battles` measures speed. The sections `battles.ways`, `.fords`, `.patience`, `.strength`,
`.sense`, `.fairness` and `.soak` play many games. GEOMOVE_GAMES sets how many for each row, in
place of its usual number, and GEOMOVE_WORKERS on how many processes, in place of one a core. With a
folder in GEOMOVE_CHECKPOINTS, a section that was stopped goes on from where it was.
"""

import math
import os
import re
import statistics
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

import geomove as gm
from benchmarks import against
from benchmarks.battlefields import (
    MOTIONS,
    any_battle,
    lines,
    mirrored,
    obstacle_course,
    two_fords,
    with_objectives,
)
from benchmarks.formations import chains, free_movers, usual_tables
from benchmarks.measure import Figure, seconds
from geomove.formations.benchmarking.timing import baseline_for

SIDES = ("blue", "red")
ALWAYS = [["move"]]


def games(usual):
    return int(os.environ.get("GEOMOVE_GAMES", usual))


def _pool():
    return ProcessPoolExecutor(int(os.environ.get("GEOMOVE_WORKERS", 0)) or None)


def _checkpoint(name):
    folder = os.environ.get("GEOMOVE_CHECKPOINTS")
    return folder and Path(folder, re.sub(r"\W+", "-", name))


def studied(function, cases, seed=0):
    named = (function.func, *function.args) if isinstance(function, partial) else (function,)
    kept = _checkpoint(" ".join(getattr(part, "__name__", part) for part in named))
    with _pool() as pool:
        return gm.study(function, cases, pool, seed, checkpoint=kept, progress=False)


def passes(battle, rng):
    return None


def greedy_game():
    """The mean time of a game, in chains that the Shapely baseline judges in that time.

    The first row has the yardstick of every other suite. The second times the baseline on the
    deployments themselves, where it has little to do, as the armies are still far apart.
    """
    gm.play_out(gm.Battle(next(lines(1, seed=1)), seed=0), "greedy")  # loads the planners
    usual, turns = free_movers(usual_tables(), 4), chains(20_000)
    games_taken, yardsticks = [], []
    for seed, table in enumerate(lines(len(usual))):
        start = time.perf_counter()
        gm.play_out(gm.Battle(table, seed=seed), "greedy")
        games_taken.append(time.perf_counter() - start)
        baselines = baseline_for(*usual[seed]), baseline_for(table, table.formations[seed].name)
        yardsticks.append(seconds(*(partial(one.legal, turns) for one in baselines), runs=1))
    game, (a_chain, in_the_open) = statistics.mean(games_taken), np.mean(yardsticks, 0) / len(turns)
    detail = f"{game:.2f} s a game, over {len(games_taken)}"
    yield Figure("a greedy game", game / a_chain, "baseline chains", None, 300_000, detail)
    yield Figure("the same, by its own tables", game / in_the_open, "baseline chains")


def _first_goes(battle, bot, count):
    """The processor's time for each of a bot's next goes, with the playing of them."""
    for _ in range(count):
        start = time.process_time()
        battle = gm.play_out(battle, bot, goes=1)
        yield time.process_time() - start


def large_battles():
    """The tables are as crowded as each other, and the armies are about to meet."""
    gm.play_out(gm.Battle(next(lines(1, seed=9)), turns=3, seed=0), "search")  # loads the planners

    def a_go(seed, times):
        options = {"formations": 24 * times, "size": (45 * times, 30), "rocks": 4 * times}
        table = next(lines(1, seed, apart=7, **options))
        return statistics.mean(_first_goes(gm.Battle(table, seed=seed), "search", 16))

    found = gm.mean(a_go(seed, 10) / a_go(seed, 1) for seed in range(6))
    yield Figure("a go of search, 240 formations", found.value, "× 24", None, 10, str(found))


def listing_plays():
    """On fresh tables: before the armies meet, and when most of them can charge."""
    usual, turns = free_movers(usual_tables(), 4), chains(5000)
    for motion, rules in MOTIONS.items():
        gm.Battle(next(lines(1, 99, apart=4, rules=rules)), order_die=ALWAYS).legal_plays()
        for apart in (12, 4):
            ratios = []
            tables = lines(len(usual), formations=24, apart=apart, rules=rules)
            for table, mover in zip(tables, usual, strict=True):
                battle = gm.Battle(table, order_die=ALWAYS)
                [ours] = seconds(battle.legal_plays, runs=0)
                ratios.append(ours / seconds(partial(baseline_for(*mover).legal, turns), runs=1)[0])
            found, name = gm.mean(ratios), f"legal_plays, {motion}, {apart} UD apart"
            yield Figure(name, found.value, "× 5,000 baseline chains", None, 1, str(found))


def _drawing(method, name):
    rng, record = np.random.default_rng(0), gm.Record(gm.example("battle"))
    while len(record.plays) < 40:
        mover = record.now.formations[rng.integers(len(record.now.formations))]
        turns = rng.integers(-40, 40, mover.move).tolist()
        if record.now.check(mover.name, turns).legal:
            record = record.play("move", mover.name, turns)

    def call():
        with tempfile.TemporaryDirectory() as folder:
            getattr(record, method)(f"{folder}{os.sep}{name}")

    return call


def pictures():
    for method, name in (("to_html", "game.html"), ("animate", "game.gif")):
        yield against.speedup(f"{method}, 40 plays", _drawing, method, name, at_least=4, runs=1)


def _takes_the_mill(motion, number, rng):
    """For each bot, with twice the moves that `approach` needs; None if that finds no way."""
    table = obstacle_course(number, motion)
    if not (plan := table.approach("Walker", table["Mill"].at, within=table["Mill"].radius)):
        return None
    battle = gm.Battle(table, 2 * len(plan.actions), rng, order_die=ALWAYS)
    ends = {bot: gm.play_out(battle, {"blue": bot, "red": passes}) for bot in ("greedy", "search")}
    return {bot: done.table.holder("Mill") == "blue" for bot, done in ends.items()}


def ways():
    for motion in MOTIONS:
        rows = list(filter(None, studied(partial(_takes_the_mill, motion), range(games(150)))))
        for bot in ("greedy", "search"):
            found, name = gm.share(row[bot] for row in rows), f"{bot} takes the objective, {motion}"
            yield Figure(name, 100 * found.value, "% of games", 95, None, str(found))


def _across(motion, bot, number, rng):
    # The garrison cannot be beaten, which would end the battle before the rest had crossed.
    battle = gm.Battle(two_fords(number, motion), 12, rng, fight=lambda *_: None)
    done = gm.play_out(battle, {"blue": bot, "red": passes})
    return sum(f.side == "blue" and f.body.bounds[1] >= 15 for f in done.table.formations)


def fords():
    """With the usual order die. A formation is across once all of it is beyond the river."""
    for motion in MOTIONS:
        for bot in ("greedy", "search"):
            found = gm.mean(studied(partial(_across, motion, bot), range(games(40))))
            yield Figure(f"{bot} at two fords, {motion}", found.value, "of 6", 5, None, str(found))


def waits(battle, rng):
    """It makes a charge that is likelier won than lost, and otherwise stands still."""
    for play in battle.legal_plays(action="charge"):
        odds = battle.fight_odds(battle.table.check(**play.arguments, shortest=math.inf))
        if odds.win > odds.lose:
            return play
    return gm.Play("move", {"name": battle.waiting[0], "turns": []})


def _won(name, tables, bot, other, target):
    """Each table is played twice, with the sides swapped. A draw is no win."""
    battles = [gm.Battle(table) for table in tables]
    with _pool() as pool, warnings.catch_warnings(action="ignore"):
        options = {"executor": pool, "checkpoint": _checkpoint(name), "progress": False}
        rows = gm.match(battles, bot, other, 2 * len(battles), **options).rows
    wins = [row["winner"] == row["side_a"] for row in rows]
    found = gm.share((sum(pair), 2) for pair in zip(wins[::2], wins[1::2], strict=True))
    return Figure(name, 100 * found.value, "% won", target, None, str(found))


def patience():
    tables = (with_objectives(table, [0.5]) for table in lines(games(200) // 2))
    yield _won("search against one that waits", tables, "search", waits, 75)


def strength():
    count = games(200) // 2
    yield _won("search against greedy", lines(count), "search", "greedy", 70)
    tables = map(with_objectives, lines(count))
    yield _won("the same, with three objectives", tables, "search", "greedy", 70)


def sense():
    yield _won("greedy against random", lines(games(200) // 2), "greedy", "random", 80)


def _winners(bot, table, rng):
    seed = int(rng.integers(2**53))
    battles = (gm.Battle(mirrored(table, first), seed=seed) for first in SIDES)
    return [gm.play_out(battle, bot).winner for battle in battles]


def fairness():
    """Blue's share of the games that are won, in half-widths of its interval from an even one.

    Each side begins once with the same dice, so that a run of luck is not taken for a bias.
    """
    for bot in ("random", "greedy", "search"):
        cases = [table for table in lines(games(200) // 4) for _ in range(2)]
        pairs = studied(partial(_winners, bot), cases)
        found = gm.share(side == "blue" for pair in pairs for side in pair if side)
        room = found.high - found.value if found.value < 0.5 else found.value - found.low
        bias = abs(found.value - 0.5) / room
        yield Figure(f"{bot} against itself", bias, "half-widths from even", None, 1, str(found))


def fault_in_game(number, rng):
    """What went wrong in a random game, if anything did."""
    try:
        done = gm.play_out(any_battle(number, rng), "random")
        for state in done.record.states:
            gm.Table(state.size, state.formations, state.terrain, state.rules)  # checks them all
        with tempfile.TemporaryDirectory() as folder:
            gm.save(done, path := Path(folder, "game.toml" if number % 2 else "game.json"))
            replayed = gm.load_battle(path, house=done.table.rules.house)
        same = (replayed, str(replayed), replayed.score) == (done, str(done), done.score)
        return None if same else "its replay differs"
    except Exception as error:
        return repr(error)


def soak():
    faults = studied(fault_in_game, range(count := games(2000)))
    failed = [f"game {number}: {fault}" for number, fault in enumerate(faults) if fault]
    detail = "; ".join(failed[:3]) or "no error, no illegal position, and each replays equal"
    yield Figure(f"{count:,} random games", len(failed), "faults", at_most=0, detail=detail)


SECTIONS = (
    *(greedy_game, large_battles, listing_plays, pictures),
    *(ways, fords, patience, strength, sense, fairness, soak),
)


def run():
    yield from greedy_game()
    yield from large_battles()
    yield from listing_plays()
    yield from pictures()
