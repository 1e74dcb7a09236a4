"""A table's terrain as cells, and the way from each of them to each objective."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from geomove.formations.battle.bots.ways import way_to
from geomove.formations.battle.evaluation.records import CELL, ROUTE
from geomove.formations.engine.records import Records
from geomove.formations.model.geometry import Floats
from geomove.formations.model.position import Position

_CELLS = 12_000  # on a table of any size


class Ground(NamedTuple):
    """Square `cells` whose side is `cell`, by column and row. `routes` has those for each width of
    passage and each objective, and `route_of` the number of each formation's passage.
    """

    cell: float
    cells: Records
    routes: Records
    route_of: Mapping[str, int]


def ground_of(scenario: Position) -> Ground:
    cell = math.sqrt(scenario.size[0] * scenario.size[1] / _CELLS)
    x, y = np.meshgrid(
        *(np.minimum(np.arange(cell / 2, side + cell, cell), side) for side in scenario.size),
        indexing="ij",
    )
    passages = {f.name: scenario.motion.pace(f).passage for f in scenario.formations}
    walkers = {passage: name for name, passage in passages.items()}
    objectives = scenario.scenario.objectives
    routes = np.zeros((len(walkers), len(objectives) or 1, *x.shape), ROUTE)
    for name, own in zip(walkers.values(), routes, strict=True):
        for objective, route in zip(objectives, own, strict=False):
            way = way_to(scenario.table, name, objective.at)
            lengths, bearings = way.onward(x, y, objective.at)
            straight = np.hypot(x - objective.at[0], y - objective.at[1])
            route["detour"] = np.maximum(lengths - straight, 0)
            route["sin"], route["cos"] = np.sin(np.radians(bearings)), np.cos(np.radians(bearings))
    route_of = {name: list(walkers).index(passage) for name, passage in passages.items()}
    return Ground(cell, _cells(scenario, cell, x, y), routes, route_of)


def _cells(scenario: Position, cell: float, x: Floats, y: Floats) -> Records:
    def covered(shape: BaseGeometry) -> NDArray[np.bool_]:
        # A little wider, so that no line slips through a thin wall.
        return np.asarray(shapely.contains_xy(shape.buffer(cell / 2), x, y))

    cells = np.zeros(x.shape, CELL)
    cells["cost"] = 1
    for patch in sorted(scenario.landscape.patches, key=lambda p: (p.impassable, p.cost)):
        cells["cost"][covered(patch.shape)] = 0 if patch.impassable else patch.cost
    for number, piece in enumerate(scenario.terrain, 1):
        if height := (piece.impassable and math.inf) if piece.height is None else piece.height:
            inside = covered(piece.shape)
            higher = inside & (cells["hides"] < height)
            cells["hides"][higher], cells["piece"][higher] = height, number
            if piece.kind == "hill":
                cells["rise"][inside] = np.maximum(cells["rise"][inside], height)
    return cells
