"""Tables for battles: with terrain to find a way through, with objectives, and with every field."""

from dataclasses import replace

import numpy as np
import shapely

import geomove as gm
from benchmarks.tables import random_rules, with_switches
from geomove.formations.model.traits import TRAITS

MOTIONS = {"chain": {}, "wheel": {"preset": "wheel"}, "pivot": {"preset": "pivot"}}
SIZE = (45, 30)

# A battle needs two sides. This one never moves, and is out of everybody's way.
_BYSTANDER = gm.Formation("Bystander", "red", (44, 29), 180, 1, 1, move=0)


def lines(count, seed=0, **options):
    return gm.formations.deployments(count, seed, **{"formations": 20, "apart": 12} | options)


def with_objectives(table, places=(0.25, 0.5, 0.75)):
    """Along the middle of the table, at those shares of its width."""
    width, depth = table.size
    for number, share in enumerate(places, 1):
        table = table.add(gm.Objective(f"Objective {number}", (share * width, depth / 2)))
    return table


def varied_battle(number, rng):
    """Of 8 to 16 formations in any motion. Some have objectives, and some points and archers."""
    if number % 12 == 11:
        return gm.Battle(gm.example("fords"), seed=rng)
    motion, count = ("chain", "wheel", "chain", "pivot")[number % 4], rng.choice([8, 12, 16])
    options = {"formations": count, "size": (2 * count + 6, 26), "rocks": count // 5}
    table = next(lines(1, rng, apart=rng.uniform(8, 14), rules=MOTIONS[motion], **options))
    if rng.random() < 0.6:
        table = with_objectives(table, [[0.5], [0.3, 0.7], [0.2, 0.5, 0.8]][rng.integers(3)])
        if rng.random() < 0.25:
            table = table.replace("Objective 1", each_turn=True, points=3)
    if rng.random() < 0.4:
        for own in table.formations:
            hits_on, shoots = int(rng.integers(3, 6)), rng.random() < 0.3
            points = own.files * own.ranks * (7 - hits_on + shoots) / 3
            reach = rng.uniform(8, 16) if shoots else None
            table = table.replace(own.name, hits_on=hits_on, range=reach, points=round(points))
    rout = None if motion == "chain" else rng.choice(["remove", "rank"])
    return gm.Battle(table, seed=rng, alternate=rng.random() < 0.85, rout=rout)


def _river(rng, frontage):
    """It winds across the table. Its fords are from barely wider than a regiment to twice that."""
    line = np.column_stack([np.linspace(-1, 46, 5), rng.uniform(12.5, 16.5, 5)]).tolist()
    pieces = [gm.Terrain("River", kind="river", line=line, width=rng.uniform(1.5, 3))]
    for number, x in enumerate(rng.uniform(5, 40, rng.integers(1, 3))):
        half = frontage * rng.uniform(1.1, 2) / 2
        pieces.append(gm.Terrain(f"Ford {number}", kind="ford", box=(x - half, 9, x + half, 20)))
    return pieces


def _walls(rng, frontage):
    """Two high walls, from opposite edges."""
    first, second = rng.uniform(15, 30, 2)
    ways = [(0, 11), (first, rng.uniform(10, 12))], [(45, 19), (45 - second, rng.uniform(18, 20))]
    return [gm.Terrain(f"Wall {n}", line=way, width=0.5) for n, way in enumerate(ways)]


def _dead_end(rng, frontage):
    """A yard that is open towards the formation."""
    x, half, depth = rng.uniform(18, 27), rng.uniform(5, 10), rng.uniform(4, 8)
    way = [(x - half, 18 - depth), (x - half, 18), (x + half, 18), (x + half, 18 - depth)]
    return [gm.Terrain("Yard", line=way, width=rng.uniform(0.4, 1.5))]


def obstacle_course(number, motion):
    """One formation, and an objective beyond a river, walls or a dead end."""
    rng = np.random.default_rng([number, 24])
    files, ranks, move = (int(rng.integers(*span)) for span in ((2, 6), (2, 4), (3, 6)))
    at, facing = (rng.uniform(12, 33), rng.uniform(4, 6)), rng.uniform(-40, 40)
    walker = gm.Formation("Walker", "blue", at, facing, files, ranks, move=move)
    terrain = (_river, _walls, _dead_end)[number % 3](rng, walker.width)
    mill = gm.Objective("Mill", (rng.uniform(10, 32), rng.uniform(23, 27)))
    return gm.Table(SIZE, [walker, _BYSTANDER], terrain, MOTIONS[motion], objectives=[mill])


def two_fords(number, motion):
    """Six regiments, a river with two fords a little wider than they are, and a town beyond."""
    rng = np.random.default_rng([number, 25])
    army = [
        gm.Formation(f"Blue {n}", "blue", (7.5 + 6 * n, rng.uniform(4, 7)), 0, 4, 3, move=4)
        for n in range(6)
    ]
    terrain = [gm.Terrain("River", kind="river", line=[(0, 14), (45, 14)], width=2)]
    for name, x in (("West", rng.uniform(9, 17)), ("East", rng.uniform(28, 36))):
        half = rng.uniform(2.25, 3)
        terrain.append(gm.Terrain(name, kind="ford", box=(x - half, 12, x + half, 16)))
    garrison = replace(_BYSTANDER, at=(22.5, 29))
    towns = [gm.Objective(f"Town {n}", (x, 25)) for n, x in enumerate((12, 33))]
    return gm.Table(SIZE, [*army, garrison], terrain, MOTIONS[motion], objectives=towns)


def mirrored(table, first):
    """Blue's half of the table, and the same turned about for red. The side `first` begins."""
    width, depth = table.size
    half = shapely.box(0, 0, width, depth / 2)

    def opposite(point):
        return width - point[0], depth - point[1]

    rocks = [rock for rock in table.terrain if half.contains(rock.shape)]
    rocks += [gm.Terrain(f"Far {r.name}", list(map(opposite, r.outline))) for r in rocks]
    blue = [formation for formation in table.formations if formation.side == "blue"]
    red = [
        replace(f, name=f"Far {f.name}", side="red", at=opposite(f.at), facing=f.facing + 180)
        for f in blue
    ]
    return gm.Table(table.size, blue + red if first == "blue" else red + blue, rocks)


@gm.formations.rule("no-about-turn", "it may not turn by more than 135°")
def no_about_turn(moves):
    return np.abs((moves.facing - moves.mover.facing + 180) % 360 - 180) - 135


def _under_any_rules(number, rng):
    """The motions in turn, each under random switches, and now and then with a house rule."""
    kind = ("chain", "chain", "strict", "wheel", "pivot", "kow3")[number % 6]
    count = rng.choice([4, 6, 8, 20], p=[0.4, 0.35, 0.2, 0.05])
    armies = {"formations": count, "size": (2 * count + 8, 22), "rocks": count // 4, "apart": 7}
    if kind in ("wheel", "pivot", "kow3"):
        table = next(lines(1, number, rules={"preset": kind}, nimble=0.3, **armies))
        choices = {
            "through_friends": (True, False),
            "charge_from": ("body", "leader", "front"),
            "charge_dice": ("2d6", "d6", "none"),
            "charge_moves": (1, 2),
        }
        table = table.with_rules(**{key: of[rng.integers(len(of))] for key, of in choices.items()})
        for name in list(table) if kind == "kow3" else ():
            traits = [trait for trait in TRAITS if rng.random() < 0.15]
            table = table.replace(
                name, traits=traits, charge_bonus=(None, 1, "d3")[rng.integers(3)]
            )
    else:
        table = with_switches(next(lines(1, number, rules=random_rules(rng), **armies)), number)
        table = table.with_rules(panic_per_base=int(rng.integers(4)))
        table = table.with_rules(preset="strict") if kind == "strict" else table
    return table.with_rules(house=[no_about_turn]) if rng.random() < 0.2 else table


def _grinding(table, attacker, defender, rng, charge):
    return {attacker: rng.integers(3), defender: rng.integers(3) + (charge.edge != "front")}


def any_battle(number, seed):
    """Under any rules and terms, with points, archers, reserves, objectives and a third side."""
    rng = np.random.default_rng([number, 2])
    table, priced = _under_any_rules(number, rng), rng.random() < 0.5
    for name in list(table):
        table = table.replace(
            name,
            points=int(rng.integers(50)) if priced else None,
            hits_on=int(rng.integers(2, 7)),
            range=rng.uniform(4, 20) if rng.random() < 0.25 else None,
            arrives=int(rng.integers(1, 6)) if rng.random() < 0.15 else None,
        )
    if rng.random() < 0.2:
        table = table.replace(table.formations[-1].name, side="green")
    for n in range(rng.integers(4)):
        kind = {"each_turn": rng.random() < 0.5, "side": rng.choice([None, None, "red"])}
        table = table.add(
            gm.Objective(f"Objective {n}", rng.uniform(0, table.size).tolist(), **kind)
        )
    terms = {"first": rng.choice(table.sides), "alternate": rng.random() < 0.7}
    if table.rules.motion != "chain":
        terms["rout"] = rng.choice(["remove", "rank"])
    return gm.Battle(table, seed=seed, fight=_grinding if rng.random() < 0.2 else None, **terms)
