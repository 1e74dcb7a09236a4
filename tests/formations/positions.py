"""The position that most tests start from: Spears, 3 × 2 at (10, 5), facing north."""

import math

import geomove as gm


def spears(at=(10, 5), facing=0, **fields):
    shape = {} if "layout" in fields else {"files": 3, "ranks": 2}
    return gm.Formation("Spears", "blue", at, facing, **shape | {"move": 3} | fields)


def enemy(at, facing=180, name="Wolves", **fields):
    return spears(at, facing, **fields)._with(name=name, side="red")


def friend(at, facing=0, name="Bows", **fields):
    return spears(at, facing, **fields)._with(name=name)


def rock(left, bottom, right, top, name="Rock", **fields):
    outline = [(left, bottom), (right, bottom), (right, top), (left, top)]
    return gm.Terrain(name, outline, **fields)


def table(*others, mover=None, size=(30, 20), **rules):
    formations = [mover or spears(), *(o for o in others if isinstance(o, gm.Formation))]
    terrain = [other for other in others if isinstance(other, gm.Terrain)]
    return gm.Table(size, formations, terrain, gm.Rules(**rules))


def turned(table, degrees, centre=(100, 100), mirror=False):
    """The same position turned clockwise, perhaps mirrored first, in the middle of a vast table."""
    sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    flip = -1 if mirror else 1

    def point(at):
        x, y = flip * at[0], at[1]
        return centre[0] + x * cos + y * sin, centre[1] - x * sin + y * cos

    formations = [
        f._with(
            at=point(f.at),
            facing=flip * f.facing + degrees,
            layout=[row[::flip] for row in f.layout],
        )
        for f in table.formations
    ]
    terrain = [
        t._with(outline=map(point, t.outline), holes=[map(point, hole) for hole in t.holes])
        for t in table.terrain
    ]
    return gm.Table((2 * centre[0], 2 * centre[1]), formations, terrain, table.rules)


def broken(table, turns, name="Spears", scout="left", target=None):
    """The rules that the referee finds broken, once the hot loop is seen to agree."""
    verdict = table.check(name, turns, scout, target, target and math.inf)
    [rule] = table.check_many(name, [turns], scout, target).rule
    assert rule in (verdict.broken or {""}), f"the hot loop says {rule!r}; the referee: {verdict}"
    return set(verdict.broken)
