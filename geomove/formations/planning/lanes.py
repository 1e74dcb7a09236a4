"""Lanes: gaps that a link, or the landed body, fits with next to nothing to spare.

Tables typed in round figures are full of them: two friends ½ UD apart leave just a link's width.
No search hits one by chance, so the turns that enter it are solved for.
"""

from __future__ import annotations

import itertools
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from geomove.formations.geometry import TOLERANCE, Floats, shortest_turn
from geomove.formations.hot.scene import Scene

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


def is_square(scene: Scene) -> bool:
    """Whether the mover stands parallel or square to anything in its range."""
    normals = _walls(scene, 0, (0,)).normals
    angles = np.arctan2(*normals.T) - np.radians(scene.start.facing)
    return bool((np.abs(np.sin(2 * angles)) < _PARALLEL).any())


@lru_cache(maxsize=4)  # a search or a reach asks more than once for each scout
def lanes(scene: Scene) -> Floats:
    """The nearest lanes, each as a heading and how far to the right of the start it runs."""
    rules, parts = scene.arrays[0][0], scene.arrays[1]
    left = (parts["across"] - parts["half_width"]).min()
    right = (parts["across"] + parts["half_width"]).max()
    gap = rules["enemy_gap"]
    for_links = _walls(scene, 0, (gap, 0) if rules["charge"] or rules["waive_first"] else (gap,))
    for_body = _walls(scene, rules["friend_gap"], (0 if rules["charge"] else gap,))
    found = [
        *_between(for_links, 2 * scene.half_link, 0),
        *_between(for_body, right - left, (left + right) / 2),
    ]
    unique = {(round(lane[1], 6), round(lane[2], 6)): lane[1:] for lane in sorted(found)}
    return np.array(list(unique.values())[:_MOST_LANES]).reshape(-1, 2)


def entering(scene: Scene, stems: Floats, lanes: Floats) -> Floats:
    """Each stem with two more links, in every way that lays the second along a lane."""
    half, start = scene.half_link, scene.start
    x = y = np.zeros((1, 1))
    if stems.shape[1]:
        far = scene.judge(stems, lands=False)
        x, y = far.x[:, None] - start.x, far.y[:, None] - start.y
    heading = np.radians(lanes[:, 0])
    askew = np.radians(start.facing + stems.sum(axis=1, keepdims=True)) - heading
    aside = lanes[:, 1] - (x * np.cos(heading) - y * np.sin(heading))
    chains = []
    # A turn's sign decides its pivot. With the first link at an angle a to the lane, the second
    # is on it if sin a + (second − first) × half × cos a comes to `needed`.
    for first, second in itertools.product((-1, 1), repeat=2):
        needed = aside - first * half * np.cos(askew) + second * half
        lean = (second - first) * half
        sine = needed / np.hypot(1, lean)
        root = np.arcsin(np.clip(sine, -1, 1))
        for angle in (root - np.arctan(lean), np.pi - root - np.arctan(lean)):
            turns = np.round(shortest_turn(np.degrees([angle - askew, -angle])), 9)
            fits = (np.abs(sine) <= 1) & (first * turns[0] >= 0) & (second * turns[1] >= 0)
            chains.append(np.column_stack([stems[np.nonzero(fits)[0]], *turns[:, fits]]))
    return np.vstack(chains)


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


def _walls(scene: Scene, friend_gap: float, enemy_gaps: tuple[float, ...]) -> Walls:
    """The longest edges in range, those of formations moved out by the gap kept from them."""
    (rules,), _, blocks, rocks = scene.arrays
    far = scene.mover.move * scene.stride + scene.lever
    edges = np.array([rules[edge] for edge in ("left", "bottom", "right", "top")])
    axes = np.array([(1, 0), (0, 1), (1, 0), (0, 1)])[np.abs(edges) < far]
    inward, edges = (column[np.abs(edges) < far, None] for column in (np.r_[1, 1, -1, -1], edges))
    parts = [(axes * inward, axes * edges, np.full(len(axes), far))]

    friends, enemies = np.split(blocks, [rules["enemies"]])
    for group, gap in ((friends, friend_gap), *((enemies, gap) for gap in enemy_gaps)):
        sin, cos, wide, deep = (group[key] for key in ("sin", "cos", "half_width", "half_depth"))
        normals = np.column_stack([np.r_[cos, -cos, sin, -sin], np.r_[-sin, sin, cos, -cos]])
        centres = np.tile(np.column_stack([group["x"], group["y"]]), (4, 1))
        out = np.r_[wide, wide, deep, deep][:, None] + gap
        parts.append((normals, centres + out * normals, np.r_[deep, deep, wide, wide]))

    corners = np.stack([rocks["xs"], rocks["ys"]], axis=2)
    sides = (np.roll(corners, -1, axis=1) - corners).reshape(-1, 2)
    normals = np.column_stack([rocks["normal_x"].ravel(), rocks["normal_y"].ravel()])
    parts.append((normals, corners.reshape(-1, 2) + sides / 2, np.hypot(*sides.T) / 2))
    walls = Walls(*map(np.concatenate, zip(*parts, strict=True)))
    longest = np.argsort(-walls.half_lengths, kind="stable")[:_MOST_WALLS]
    return Walls(*(column[longest] for column in walls))
