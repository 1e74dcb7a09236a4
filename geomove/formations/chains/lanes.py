"""Lanes: gaps that a link, or the landed body, fits with next to nothing to spare.

Tables typed in round figures are full of them: two friends ½ UD apart leave just a link's width.
No search hits one by chance, so the turns that enter it are solved for.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import shapely

from geomove.formations.chains.kernel.judge import ChainJudge
from geomove.formations.chains.links import turns_onto
from geomove.formations.model.geometry import TOLERANCE, Floats
from geomove.formations.model.pieces import footprint

# With more room than this, a search finds its own way in.
_SPARE = 0.05
_PARALLEL = 1e-7
_MOST_WALLS = 300
_MOST_LANES = 16


class Walls(NamedTuple):
    """Straight edges, measured from the chain's start. Each normal points to open ground."""

    normals: Floats
    middles: Floats
    half_lengths: Floats


class _Sides(NamedTuple):
    """The longest walls in range, and which of them are those of friends and of enemies."""

    walls: Walls
    friends: np.ndarray
    enemies: np.ndarray


def is_square(judge: ChainJudge) -> bool:
    """Whether the mover stands parallel or square to anything in its range."""
    angles = np.arctan2(*_sides(judge).walls.normals.T) - np.radians(judge.start.facing)
    return bool((np.abs(np.sin(2 * angles)) < _PARALLEL).any())


def lanes(judge: ChainJudge) -> Floats:
    """The nearest lanes, each as a heading and how far to the right of the start it runs."""
    key = ("lanes", judge.mover, judge.scout, judge.kind)
    return judge.position.memo(key, lambda: _lanes(judge))


def _lanes(judge: ChainJudge) -> Floats:
    rules, shape, charge = judge.position.rules, footprint(judge.mover), judge.kind == "charge"
    gap = rules.enemy_gap
    for_links = _walls(judge, 0, (gap,) if judge.kind == "move" else (gap, 0))
    for_body = _walls(judge, rules.friend_gap, (0 if charge else gap,))
    found = [
        *_between(for_links, rules.link_width, 0),
        *_between(for_body, judge.mover.width, -shape.scout_offset(judge.scout)),
    ]
    unique = {(round(lane[1], 6), round(lane[2], 6)): lane[1:] for lane in sorted(found)}
    return np.array(list(unique.values())[:_MOST_LANES]).reshape(-1, 2)


def entering(judge: ChainJudge, stems: Floats, lanes: Floats) -> Floats:
    """Each stem with two more links, in every way that lays the second along a lane."""
    start = judge.start
    x = y = np.zeros((1, 1))
    if stems.shape[1]:
        far = judge.prefixes(stems)
        x, y = far.x[:, None] - start.x, far.y[:, None] - start.y
    heading = np.radians(lanes[:, 0])
    askew = np.radians(start.facing + stems.sum(axis=1, keepdims=True)) - heading
    aside = lanes[:, 1] - (x * np.cos(heading) - y * np.sin(heading))
    rows, turns = turns_onto(askew, aside, judge.position.rules.link_width)
    return np.column_stack([stems[rows], turns])


def _between(walls: Walls, width: float, centre: float) -> list[tuple[float, float, float]]:
    """The distance, heading and offset of each lane of `width`, once in each direction."""
    normals, middles, halves = walls
    offsets = (normals * middles).sum(axis=1)
    spare = -offsets[:, None] - offsets - width
    one, other = np.nonzero((spare > -TOLERANCE) & (spare < _SPARE))
    apart = np.linalg.norm(middles[one] - middles[other], axis=1)
    facing = np.abs(normals[one] + normals[other]).max(axis=1) < _PARALLEL
    paired = facing & (apart < halves[one] + halves[other] + width + 1)
    one, other = one[paired], other[paired]
    distances = np.linalg.norm(middles, axis=1) - halves
    columns = (
        np.maximum(distances[one], distances[other]),
        np.degrees(np.arctan2(-normals[one, 1], normals[one, 0])) % 360,
        (offsets[one] - offsets[other]) / 2 - centre,
    )
    return list(zip(*(column.tolist() for column in columns), strict=True))


def _walls(judge: ChainJudge, friend_gap: float, enemy_gaps: tuple[float, ...]) -> Walls:
    """The edges in range, those of formations moved out by the gap kept from them."""
    (normals, middles, halves), friends, enemies = _sides(judge)
    rows = np.concatenate([np.flatnonzero(~enemies), *[np.flatnonzero(enemies)] * len(enemy_gaps)])
    gaps = np.append(friend_gap * friends[~enemies], np.repeat(enemy_gaps, enemies.sum()))
    return Walls(normals[rows], middles[rows] + gaps[:, None] * normals[rows], halves[rows])


def _sides(judge: ChainJudge) -> _Sides:
    key = ("sides", judge.mover, judge.scout, judge.kind)
    return judge.position.memo(key, lambda: _longest_sides(judge))


def _longest_sides(judge: ChainJudge) -> _Sides:
    position, mover, start = judge.position, judge.mover, np.array(judge.start.point)
    rules, here = position.rules, shapely.Point(start)
    far = judge.limits.half_link + (mover.move - 1) * judge.limits.stride + judge.limits.lever
    gap = max(rules.enemy_gap, rules.friend_gap)
    # Rings that run with the solid on their left. The table's runs the other way round.
    (width, depth), others = position.size, position.neighbours(mover, here, far + gap)
    rings = [np.array([(0, 0), (0, depth), (width, depth), (width, 0), (0, 0)], float)]
    for rock in position.rocks(shapely.box(*start - far, *start + far)):
        rings += map(
            shapely.get_coordinates,
            shapely.get_rings(shapely.orient_polygons(shapely.get_parts(rock.shape))),
        )
    sides = [0] * len(rings)
    for other in others:
        rings += list(footprint(other).corners[:, [0, 1, 2, 3, 0]])
        sides += [1 if other.side == mover.side else -1] * (len(rings) - len(sides))
    corners, following = np.vstack([r[:-1] for r in rings]), np.vstack([r[1:] for r in rings])
    side, lengths = (
        np.repeat(sides, [len(r) - 1 for r in rings]),
        np.hypot(*(following - corners).T),
    )
    normals = (following - corners)[:, ::-1] * (1, -1) / np.maximum(lengths, 1e-12)[:, None]
    middles = (corners + following) / 2 - start
    beside = np.abs((normals * middles).sum(axis=1))
    beyond = np.maximum(beside, np.hypot(*middles.T) - lengths / 2) - gap * np.abs(side)
    near = np.flatnonzero((lengths > 0) & (beyond < far))
    near = near[np.argsort(-lengths[near], kind="stable")[:_MOST_WALLS]]
    walls = Walls(normals[near], middles[near], lengths[near] / 2)
    return _Sides(walls, side[near] > 0, side[near] < 0)
