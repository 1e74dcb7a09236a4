"""Random tables of every kind, for holding the hot loop and the planners to account."""

import contextlib
from itertools import product

import numpy as np
import shapely

import geomove as gm
from geomove.core.checked import changed

_LAYOUTS = (
    ["XXX", "X.X"],
    [".X.", "XXX"],
    ["X.X", "XXX"],
    ["X..X", "XXXX", ".XX."],
    ["XX.", ".XX"],
    ["X.", ".X"],
)
_BASES = ((1, 0.5), (1, 0.5), (1, 1), (0.75, 0.75), (0.4, 0.3), (1.5, 0.4))


def random_rules(rng):
    choices = {
        "landing": ("beyond", "flush"),
        "charge_zone": ("target", "first"),
        "charge_contact": ("scout", "any"),
        "enemy_gap": (1, 1, 0.5, 1.5, 0),
        "friend_gap": (0.5, 0.5, 0.25, 0),
        "engage_gap": (0.5, 0.5, 0.25),
        "link_width": (0.5, 0.5, 0.3, 1),
        "max_turn": (180, 180, 90, 45),
    }
    return gm.Rules(**_chosen(rng, choices))


def odd_table(seed, moves=(2, 3, 4, 5), gap=0.3):
    """A small, crowded table: ragged bodies, odd bases, concave terrain with holes, any rules."""
    rng = np.random.default_rng(seed)
    size = (20, 16)
    terrain = [_odd_terrain(rng, f"Rock {n}", size) for n in range(2)]
    taken, formations = [piece.shape for piece in terrain], []
    for _ in range(200):
        shape = {"files": rng.integers(1, 5), "ranks": rng.integers(1, 4)}
        if rng.random() < 0.4:
            shape = {"layout": _LAYOUTS[rng.integers(len(_LAYOUTS))]}
        formation = gm.Formation(
            f"F{len(formations)}",
            ("blue", "red", "blue", "red", "green")[len(formations) % 5],
            at=rng.uniform(0, size),
            facing=rng.uniform(0, 360),
            move=rng.choice(moves),
            base=_BASES[rng.integers(len(_BASES))],
            order=["shoot"] if rng.random() < 0.03 else None,
            **shape,
        )
        body = formation.body
        if shapely.box(0, 0, *size).contains(body) and not shapely.dwithin(body, taken, gap).any():
            taken.append(body)
            formations.append(formation)
        if len(formations) == 10:
            break
    return gm.Table(size, formations, terrain, random_rules(rng))


def with_switches(table, seed):
    """The table under other readings, with marshes that cost more and a crag of many points."""
    rng = np.random.default_rng([seed, 1])
    marshes = [
        changed(_odd_terrain(rng, f"Marsh {n}", table.size), impassable=False, cost=cost)
        for n, cost in enumerate((2, 2, 3)[: rng.integers(4)])
    ]
    crags = (_odd_terrain(rng, "Crag", table.size, points=150) for _ in range(50))
    bodies = [formation.body for formation in table.formations]
    crag = next(([c] for c in crags if not shapely.intersects(c.shape, bodies).any()), [])
    choices = {
        "sweep": (True, False),
        "first_met": ("scout", "body"),
        "flight_contact": ("engaged", "nearest"),
        "flight_arc": (90, 90, 60, 30),
    }
    table = gm.Table(table.size, table.formations, [*table.terrain, *marshes, *crag], table.rules)
    return table.with_rules(**_chosen(rng, choices))


def crowded_table(seed, moves=(3, 4, 5, 6), **options):
    """A scattered fight under the usual rules, about twice as dense as a usual table."""
    options = {"kind": "scattered", "size": (28, 20), "formations": 22, "move": moves} | options
    return next(gm.formations.deployments(1, seed, **options))


def riverside(smooth=True):
    """Four formations on the bank of a river that is typed as a line of 8 points."""
    line = [(0, 16), (6, 17), (13, 14), (20, 15), (26, 13), (32, 16), (39, 17), (45, 15)]
    poses = [((6, 13), 0), ((15, 11.5), 30), ((26, 10), 0), ((36, 12), 300)]
    movers = [gm.Formation(f"F{n}", "blue", *pose, 3, 2, move=4) for n, pose in enumerate(poses)]
    river = gm.Terrain("River", kind="river", line=line, width=2, smooth=smooth)
    return gm.Table((45, 30), movers, [river])


def random_chains(rng, count, most_links, sharpest=180):
    """Chains of 1 to `most_links` links, padded with NaN: gentle, sharp and straight ones."""
    turns = rng.uniform(-1, 1, (count, most_links)) * rng.choice([0.1, 0.35, 1], (count, 1))
    turns *= sharpest * (rng.random(turns.shape) > 0.1)
    turns[np.arange(most_links) >= rng.integers(1, most_links + 1, (count, 1))] = np.nan
    return turns


def square_chains(most_links):
    """Every chain of right angles that has 1 to `most_links` links, padded with NaN."""
    return np.array(
        [
            [*turns, *[np.nan] * (most_links - links)]
            for links in range(1, most_links + 1)
            for turns in product((0, -90, 90, -180, 180), repeat=links)
        ]
    )


def round_table(seed, moves=(2, 3, 4), **options):
    return in_round_figures(crowded_table(seed, moves, **options))


def in_round_figures(table):
    """The table as someone would type it: in half UD and right angles, so that things lie flush.

    Terrain becomes a staircase of squares. A formation that no longer fits is left out.
    """
    terrain = [_in_squares(piece) for piece in table.terrain]
    rules = table.rules
    if rules.link_width < 0.5:
        rules = changed(rules, link_width=0.5)
    table, formations = gm.Table(table.size, [], terrain, rules), table.formations
    for formation in formations:
        at, base = to_halves(formation.at), np.maximum(to_halves(formation.base), 0.5)
        facing = to_right_angles(formation.facing)
        with contextlib.suppress(gm.GeomoveError):
            table = table.add(changed(formation, at=tuple(at), base=tuple(base), facing=facing))
    return table


def to_halves(lengths):
    return np.round(np.multiply(lengths, 2)) / 2


def to_right_angles(turns):
    return 90 * np.round(np.divide(turns, 90))


def _in_squares(terrain):
    """Those whose middles it covers. An outline of many points gets small ones, and keeps many."""
    side = 0.5 if len(terrain.outline) > 40 else 1
    left, bottom, right, top = np.round(terrain.shape.bounds)
    x, y = np.mgrid[left - 1 : right + 1 : side, bottom - 1 : top + 1 : side].reshape(2, -1)
    distances = shapely.distance(terrain.shape, shapely.points(x + side / 2, y + side / 2))
    squares = shapely.box(x, y, x + side, y + side)[distances == distances.min()]
    shape = max(shapely.get_parts(shapely.union_all(squares)), key=shapely.area)
    outline, *holes = (ring.coords[:-1] for ring in shapely.get_rings(shape))
    return changed(terrain, outline=outline, holes=holes)


def _chosen(rng, choices):
    return {key: values[rng.integers(len(values))] for key, values in choices.items()}


def _odd_terrain(rng, name, size, points=9):
    angles = (np.arange(points) + rng.uniform(-0.3, 0.3, points)) * 2 * np.pi / points
    spokes = np.column_stack([np.sin(angles), np.cos(angles)])
    middle, radii = rng.uniform(0, size), rng.uniform(1, 3, (9, 1))
    if points > 9:  # the same rough shape, with a jagged edge
        radii = np.interp(angles, np.arange(9) * 2 * np.pi / 9, radii[:, 0])[:, None]
        radii *= rng.uniform(0.9, 1, radii.shape)
    holes = [(middle + 0.7 * radii * spokes).tolist()] if rng.random() < 0.5 else []
    return gm.Terrain(name, (middle + radii * spokes).tolist(), holes, rng.random() < 0.9)


def nearest_enemy(table, mover):
    enemies = (other for other in table.formations if other.side != mover.side)
    return min(enemies, key=lambda enemy: enemy.body.distance(mover.body))
