"""Where a side could charge."""

from __future__ import annotations

import copy
from functools import partial

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.errors import BadArgument
from geomove.core.frozen import FrozenMap
from geomove.core.words import Message
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import Position
from geomove.formations.planning.parallel import all_done
from geomove.formations.results.control import Control
from geomove.formations.results.threats import Threats
from geomove.formations.search.space import require_plannable

_MOST_POINTS = 4_000_000


def threats(position: Position, side: str) -> Threats:
    then = position.next_turn
    movers = [then.counted(formation) for formation in then.formations if formation.side == side]
    jobs = [partial(_chargeable, then, mover) for mover in movers]
    found = all_done(position, jobs, Message("Mapping threats"))
    regions = {mover.name: region for mover, region in zip(movers, found, strict=True)}
    return Threats(before=position.table, side=side, regions=regions)


def control(position: Position, spacing: float) -> Control:
    """Each side's threats, counted at the middle of each square of about that `spacing`."""
    across, up = (max(round(length / spacing), 1) for length in position.size)
    if across * up > _MOST_POINTS:
        raise BadArgument(f"The limit is {_MOST_POINTS:,} points. Give a wider 'spacing'.")
    x, y = (
        (np.arange(count) + 0.5) * length / count
        for count, length in zip((across, up), position.size, strict=True)
    )
    sides = {
        side: threats(position, side) for side in dict.fromkeys(f.side for f in position.formations)
    }
    counts = {side: np.zeros((up, across), np.int64) for side in sides}
    for side, found in sides.items():
        for region in (region for region in found.regions.values() if not region.is_empty):
            left, bottom, right, top = region.bounds
            columns, rows = (
                slice(*x.searchsorted([left, right + 1e-9])),
                slice(*y.searchsorted([bottom, top + 1e-9])),
            )
            # The test indexes its shape, which must then not be shared among threads.
            counts[side][rows, columns] += shapely.intersects_xy(
                copy.copy(region), x[columns], y[rows, None]
            )
    for array in (x, y, *counts.values()):
        array.flags.writeable = False
    return Control(before=position.table, x=x, y=y, counts=FrozenMap(counts), _threats=sides)


def _chargeable(position: Position, mover: Formation) -> BaseGeometry:
    require_plannable(position, mover)
    rules = position.rules
    far = position.motion.charge_range(mover) + 2 * (mover.width + mover.depth) + rules.engage_gap
    window, table = shapely.Point(mover.at).buffer(far).envelope, position.top
    bodies = [mover.body, *(other.body for other in position.neighbours(mover, window, 0))]
    rocks = [rock.shape for rock in position.rocks(window)]
    taken = shapely.union_all([*bodies, *rocks, window.difference(table)])
    # An enemy this near is engaged already, and so needs no move.
    area: BaseGeometry = mover.body.buffer(rules.engage_gap)
    if (by_moving := position.motion.planner.chargeable(position, mover, taken)) is not None:
        area = area.union(by_moving)
    return area.difference(taken)
