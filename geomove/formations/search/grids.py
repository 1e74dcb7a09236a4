"""Sorting many places into the cells of a grid. These kernels know nothing of the rules."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from geomove.formations.engine.compiling import kernel
from geomove.formations.engine.maths import Array, least, point_to_box, sin_cos, turned


def best_in_cells(
    x: Array, y: Array, facing: Array, score: Array, cell: float, angle: float
) -> NDArray[np.intp]:
    """The index of the least finite score in each cell of place and facing (0 to 360)."""
    best = np.empty(len(score), np.intp)  # made here, since a kernel is slow to hand an array back
    return best[: _list_best(x, y, facing, score, cell, angle, best)]


@kernel
def _list_best(
    x: Array, y: Array, facing: Array, score: Array, cell: float, angle: float, best: Array
) -> int:
    size = 64
    while size < 2 * len(score):
        size *= 2
    slots = np.empty(size, np.int32)
    slots[:] = -1
    keys, count = np.empty(len(score), np.int64), 0
    per_cell, per_angle = 1 / cell, 1 / angle
    for i in range(len(score)):
        if not score[i] < np.inf:
            continue
        bearing = facing[i] + angle / 2
        key = (math.floor(x[i] * per_cell) * 4_000_037 + math.floor(y[i] * per_cell)) * 1021
        key += int((bearing - 360 if bearing >= 360 else bearing) * per_angle)
        slot = ((key * 0x2545F4914F6CDD1D) >> 24) & (size - 1)
        while slots[slot] >= 0 and keys[slots[slot]] != key:
            slot = (slot + 1) & (size - 1)
        if slots[slot] < 0:
            slots[slot], keys[count], best[count] = count, key, i
            count += 1
        elif score[i] < score[best[slots[slot]]]:
            best[slots[slot]] = i
    return count


@kernel
def stamp(
    field: Array,
    x: Array,
    y: Array,
    facing: Array,
    half_width: float,
    half_depth: float,
    far: float,
) -> None:
    """Lower each pixel of `field` to its squared distance from the nearest of some rectangles.

    All lengths are in pixels. Distances over `far` are not looked for.
    """
    for i in range(len(x)):
        sin, cos = sin_cos(facing[i])
        wide = half_width * abs(cos) + half_depth * abs(sin) + far
        tall = half_width * abs(sin) + half_depth * abs(cos) + far
        left, right = max(int(x[i] - wide), 0), min(int(x[i] + wide) + 1, field.shape[1])
        for row in range(max(int(y[i] - tall), 0), min(int(y[i] + tall) + 1, field.shape[0])):
            pixels, dy, dx = field[row, left:right], row - y[i], left - x[i]
            for k in range(len(pixels)):
                across, along = turned(dx + np.int32(k), dy, sin, cos)
                pixels[k] = least(point_to_box(across, along, half_width, half_depth), pixels[k])
