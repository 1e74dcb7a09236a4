"""Small kernels that the planners use round the hot loop. They know nothing of the rules."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from geomove.formations.hot.compiling import kernel, part

_KINDS_OF_CHANGE = 8


@kernel
def best_in_cells(x: Any, y: Any, facing: Any, score: Any, cell: float, angle: float) -> Any:
    """The index of the least finite score in each cell of place and facing (0 to 360)."""
    size = 64
    while size < 2 * len(score):
        size *= 2
    slots = np.empty(size, np.int32)
    slots[:] = -1
    keys, best, count = np.empty(len(score), np.int64), np.empty(len(score), np.int64), 0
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
    return best[:count]


@kernel
def breed(
    parents: Any, steps: Any, trends: Any, noise: Any, at: int, most: float, children: Any
) -> None:
    """Fill `children` (parents × brood × links) with varied copies of each parent's turns.

    `steps` is the usual size of a change, and `trends` the last change that paid. `noise` holds
    normal draws, which are read from `at` on. No turn comes out sharper than `most`.
    """
    width = parents.shape[1]
    for p in range(len(parents)):
        links = 0
        while links < width and parents[p, links] == parents[p, links]:
            links += 1
        for c in range(children.shape[1]):
            at = (at + width + 3) % (len(noise) - width - 3)
            size = steps[p] * noise[at] * (0.3 + noise[at + 1] ** 2)
            one = int(abs(noise[at + 2]) * 9973) % links
            other = int(abs(noise[at + 1]) * 9973) % links
            carried = 0.0
            for k in range(width):
                turn, draw = parents[p, k], size * noise[at + 3 + k]
                kind = c % _KINDS_OF_CHANGE
                if kind == 0:  # every link's heading
                    change, carried = draw - carried, draw
                elif kind == 1:  # one turn
                    change = size if k == one else 0.0
                elif kind == 2:  # one heading
                    change = size if k == one else -size if k == one + 1 else 0.0
                elif kind == 3:  # straighten one link, and let another make up for it
                    change = -turn if k == one else parents[p, one] + size if k == other else 0.0
                elif kind == 4:  # two turns
                    change = draw if (k == one) | (k == other) else 0.0
                elif kind == 5:  # further the way that paid
                    change = trends[p, k] * (0.5 + abs(noise[at])) + 0.1 * draw * (turn != 0)
                elif kind == 6:  # the headings from one link on
                    change, carried = (draw - carried, draw) if k >= one else (0.0, 0.0)
                else:  # only the turns already made, since a straight link is often just right
                    change = draw if turn != 0 else 0.0
                children[p, c, k] = _clipped(turn + change, most)


@kernel
def stamp(field: Any, x: Any, y: Any, facing: Any, half_width: float, half_depth: float) -> None:
    """Lower each pixel of `field` to its distance from the nearest of some rectangles.

    All lengths are in pixels. Distances over 6 are not looked for.
    """
    for i in range(len(x)):
        sin, cos = math.sin(math.radians(facing[i])), math.cos(math.radians(facing[i]))
        wide = half_width * abs(cos) + half_depth * abs(sin) + 6
        tall = half_width * abs(sin) + half_depth * abs(cos) + 6
        left, right = max(int(x[i] - wide), 0), min(int(x[i] + wide) + 1, field.shape[1])
        for row in range(max(int(y[i] - tall), 0), min(int(y[i] + tall) + 1, field.shape[0])):
            pixels, dy, dx = field[row, left:right], row - y[i], left - x[i]
            for k in range(len(pixels)):
                across = max(abs((dx + k) * cos - dy * sin) - half_width, 0.0)
                along = max(abs((dx + k) * sin + dy * cos) - half_depth, 0.0)
                pixels[k] = min(pixels[k], math.sqrt(across * across + along * along))


@part
def _clipped(turn: float, most: float) -> float:
    """NaN stays NaN."""
    return most if turn > most else -most if turn < -most else turn
