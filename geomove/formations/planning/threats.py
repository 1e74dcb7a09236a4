"""Where a side could charge."""

from __future__ import annotations

from functools import partial

import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.words import Message
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import Position
from geomove.formations.planning.parallel import all_done
from geomove.formations.results.threats import Threats
from geomove.formations.search.space import require_plannable


def threats(position: Position, side: str) -> Threats:
    then = position.next_turn
    movers = [then.counted(formation) for formation in then.formations if formation.side == side]
    jobs = [partial(_chargeable, then, mover) for mover in movers]
    found = all_done(position, jobs, Message("Mapping threats"))
    regions = {mover.name: region for mover, region in zip(movers, found, strict=True)}
    return Threats(before=position.table, side=side, regions=regions)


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
