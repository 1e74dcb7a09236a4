"""How often a move is still legal on a real table, where nothing lies exactly as measured."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterator
from functools import cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.frozen import trusted_copy
from geomove.formations.model.geometry import TOLERANCE, Floats, Pose, shapes
from geomove.formations.model.outlines import shifted
from geomove.formations.model.pieces import Formation, placed
from geomove.formations.model.position import Position
from geomove.formations.model.terrain import Terrain
from geomove.formations.referee import check_charge, check_move
from geomove.formations.rules.move import Move


def outcomes(
    move: Move,
    error: float,
    turn_error: float,
    rng: np.random.Generator,
) -> Iterator[bool]:
    """Whether the move is legal in one trial after another, each on a table shaken afresh."""
    position, mover, scout, target = move.position, move.path.mover, move.path.scout, move.target

    @cache
    def shortest() -> float:
        """That on the table as it was measured, which is the one that players would go by."""
        from geomove.formations.planning.charge import shortest_length

        assert target is not None
        return shortest_length(position, mover, target)

    def mislaid(turn: float) -> float:
        """A player who means to keep within the sharpest turn allowed does keep within it."""
        laid, most = turn + rng.uniform(-turn_error, turn_error), position.rules.max_turn
        return min(max(laid, -most), most) if abs(turn) <= most + TOLERANCE else laid

    formations, terrain = _within_reach(move, error, turn_error)
    groups = _touching([f.body for f in formations] + [t.shape for t in terrain], position)
    while True:
        # Even over a disc, so that no way is likelier than another.
        radii, angles = error * np.sqrt(rng.random(len(groups))), rng.uniform(0, 360, len(groups))
        shifts = (radii * np.array([np.sin(np.radians(angles)), np.cos(np.radians(angles))])).T
        of_formations, of_terrain = np.split(shifts[groups], [len(formations)])
        shaken = dataclasses.replace(
            position,
            formations=tuple(map(_shifted_formation, formations, of_formations)),
            terrain=tuple(map(_shifted_terrain, terrain, of_terrain)),
        )
        turns = position.motion.with_turns(move.path.turns, mislaid)
        moved = shaken.counted(shaken[mover.name])
        if target is None:
            yield check_move(shaken, moved, turns, scout).legal
        else:
            charged = shaken.counted(shaken[target.name])
            yield check_charge(shaken, moved, turns, scout, charged, lambda _: shortest()).legal


def _within_reach(
    move: Move, error: float, turn_error: float
) -> tuple[list[Formation], list[Terrain]]:
    """The pieces that could matter. A house rule may look at any."""
    position, mover = move.position, move.path.mover
    if position.rules.house:
        return list(position.formations), list(position.terrain)
    ends = [move.window, mover.body, *([move.target.body] if move.target else [])]
    area = shapely.GeometryCollection(ends).envelope
    rules, left, bottom, right, top = position.rules, *area.bounds
    swing = min(math.radians(turn_error * len(move.path.turns)), 2)
    stray = 2 * error + swing * math.hypot(right - left, top - bottom) + mover.width
    area = area.buffer(stray + max(rules.enemy_gap, rules.friend_gap, rules.engage_gap))
    return [mover, *position.neighbours(mover, area, 0)], position.landscape.pieces_near(area)


def _touching(outlines: list[BaseGeometry], position: Position) -> list[int]:
    """For each outline, the number of the first one that it is in contact with, at any remove."""
    from networkx.utils import UnionFind  # slow to import, and seldom needed

    array = shapes(outlines)
    pairs = shapely.STRtree(array).query(array, "dwithin", position.rules.contact_slack + TOLERANCE)
    huddles: UnionFind[int] = UnionFind(range(len(array)))
    for first, second in pairs.T.tolist():
        huddles.union(first, second)
    firsts = {number: min(huddle) for huddle in huddles.to_sets() for number in huddle}
    return [firsts[number] for number in range(len(array))]


def _shifted_formation(formation: Formation, by: Floats) -> Formation:
    x, y = (formation.at + by).tolist()
    return placed(formation, Pose(x, y, formation.facing))


def _shifted_terrain(piece: Terrain, by: Floats) -> Terrain:
    return trusted_copy(piece, **shifted(piece, tuple(by.tolist())))
