"""Reviews: whether their remarks are right, and how long they take.

GEOMOVE_GAMES sets how many cases or games each section has, in place of its usual number.
"""

import math
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
import shapely

import geomove as gm
from benchmarks.battlefields import MOTIONS, any_battle, lines
from benchmarks.battles import games
from benchmarks.measure import Figure

# Only a chain's loser flees, so no other can be boxed in.
CASES = [(kind, motion) for kind in ("exposed", "missed", "tight") for motion in MOTIONS]
CASES.append(("boxed-in", "chain"))


def planted(kind, motion, rng):
    """A record of one move by Own, which deserves that remark about Other, at any bearing."""
    bearing, hand = rng.uniform(0, 360), rng.choice([-1, 1])
    sin, cos = math.sin(math.radians(bearing)), math.cos(math.radians(bearing))
    files, rules, walls = int(rng.integers(2, 4)), gm.Rules(**MOTIONS[motion]), []

    def at(right, ahead):
        return 20 + right * cos + ahead * sin, 20 - right * sin + ahead * cos

    def block(name, side, right, ahead, turn, ranks=2):
        return gm.Formation(name, side, at(right, ahead), bearing + turn, files, ranks, move=5)

    def way(turn, links):
        return [turn, *[0] * links][: max(links, 1)] if motion == "chain" else [(turn, links)]

    if kind == "exposed":  # it faces the enemy, and turns away
        others = [block("Other", "red", 0, rng.uniform(4, 4.5), 180)]
        move = way(hand * rng.uniform(75, 90), 0)
    elif kind == "missed":  # the enemy stands side on, and it only steps up
        others = [block("Other", "red", hand, files / 2 + rng.uniform(2.5, 3), hand * 90)]
        move = way(0, 1)
    elif kind == "tight":  # it stops less than 1 mm short of the enemy's zone
        alone = gm.Table((40, 40), [block("Own", "blue", 0, 0, 0)], rules=rules)
        way_gone = math.dist(at(0, 0), alone.check("Own", move := way(0, 2)).end.at)
        spare = rng.uniform(0.05, 0.95) / alone.ud_mm
        others = [block("Other", "red", 0, way_gone + rules.enemy_gap + spare, 180)]
    else:  # it follows an engaged friend up a lane, and so stops the lane
        others = [block("Other", "blue", 0, 9, 0, ranks=3), block("Foe", "red", 0, 9, 180)]
        move, near = way(0, 5), files / 2 + rng.uniform(0.2, 0.4)
        for side in (-1, 1):
            corners = [(near, -3), (near + 6, -3), (near + 6, 11), (near, 11)]
            walls.append(gm.Terrain(f"Wall {side}", [at(side * x, y) for x, y in corners]))
    table = gm.Table((40, 40), [block("Own", "blue", 0, 0, 0), *others], walls, rules)
    return gm.Record(table).play("move", "Own", move)


def facts(record):
    """The remarks that a record deserves, by asking the Table's planners of every pair."""

    def flanks(table, name, target):
        plan = table.plan_charge(name, target)
        ahead = table.arcs(target).front.buffer(1e-6)
        if not plan or ahead.intersects(shapely.Point(table[name].at)):
            return False
        return bool(plan.turns) or plan.edge != "front"

    steps = zip(record.plays, record.verdicts, record.states, record.states[1:], strict=False)
    for index, (play, verdict, before, after) in enumerate(steps):
        if play.action not in ("move", "charge"):
            continue
        name = verdict.name
        for other in (f for f in before.formations if f.name != name):
            if other.side != before[name].side and verdict.target is None:
                if flanks(before, name, other.name):
                    yield "missed", index, other.name
                if flanks(after, other.name, name) and not flanks(before, other.name, name):
                    yield "exposed", index, other.name
            may_flee = before.rules.motion == "chain" and before.engaged(other.name)
            if other.side == before[name].side and may_flee:
                fates = [table.plan_flight(other.name).destroyed for table in (before, after)]
                yield from [("boxed-in", index, other.name)] * (fates == [False, True])
        if verdict.margin is not None and verdict.margin * before.ud_mm < 1 - 1e-4:
            yield "tight", index, verdict.tightest.other


def stands(remark):
    """Whether the referee lets its plan be played, with the room that a tight one promises."""
    if (plan := remark.plan) is None:
        return remark.kind == "tight"
    [play], table = plan.actions, plan.before
    if remark.kind == "boxed-in":
        return table.check_flight(plan.name, plan.turns, plan.scout, plan.threat).legal
    verdict = table.check(**play.arguments)
    return verdict.legal and (remark.kind != "tight" or verdict.margin * table.ud_mm >= 2 - 1e-4)


def remarks_planted():
    count = games(20)
    for kind, motion in CASES:
        reviews = [gm.review(planted(kind, motion, np.random.default_rng(n))) for n in range(count)]
        found = [r for one in reviews for r in one.remarks if (r.kind, r.other) == (kind, "Other")]
        shown = sum(remark.plan is not None and stands(remark) for remark in found)
        detail = f"{len(found)} of {count}; {shown} with a plan that the referee passes"
        yield Figure(f"{kind}, by {motion}", 100 * len(found) / count, "% found", 100, None, detail)


def remarks_in_games():
    """Random games under every motion, with random switches and now and then a house rule."""
    wrong, kinds = 0, Counter()
    for number in range(games(10)):
        record = gm.play_out(any_battle(number, number), "random").record
        remarks = gm.review(record, progress=False).remarks
        wrong += len({(r.kind, r.index, r.other) for r in remarks} ^ set(facts(record)))
        wrong += sum(not stands(remark) for remark in remarks)
        kinds.update(remark.kind for remark in remarks)
    detail = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())
    yield Figure("remarks missing or refuted", wrong, "remarks", None, 0, detail)


def cpu_seconds(call, *arguments):
    start = time.process_time()
    return call(*arguments), time.process_time() - start


def speed():
    """A review's CPU time, as a share of playing that game with `search` on both sides.

    The game is reviewed from its file, so that nothing that the bots worked out is kept.
    """
    starts = {name: list(lines(games(3) + 1, rules=rules)) for name, rules in MOTIONS.items()}
    starts["The Two Fords"] = [gm.example("fords")] * (games(3) + 1)
    for name, scenarios in starts.items():
        times = []
        for seed, table in enumerate(scenarios):
            done, playing = cpu_seconds(gm.play_out, gm.Battle(table, seed=seed), "search")
            with tempfile.TemporaryDirectory() as folder:
                gm.save(done, path := Path(folder, "game.json"))
                times.append((playing, cpu_seconds(gm.review, gm.load_battle(path))[1]))
        playing, reviewing = np.array(times[1:]).T  # the first game loads the planners
        ratios = reviewing / playing
        detail = f"{reviewing.mean():.2f} s a game; from {ratios.min():.2f} to {ratios.max():.2f}"
        yield Figure(name, reviewing.sum() / playing.sum(), "× playing it", None, 1, detail)


SECTIONS = (remarks_planted, remarks_in_games, speed)
