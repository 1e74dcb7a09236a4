"""Where a formation can land, and where it could charge."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.words import Message
from geomove.formations.chains import threats as by_chain
from geomove.formations.manoeuvres import threats as by_steps
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position
from geomove.formations.motions.choice import motion_of
from geomove.formations.planning import areas
from geomove.formations.planning.parallel import all_done
from geomove.formations.planning.spaces import charge_range, spaces_for
from geomove.formations.results.reach import AreaReach, Ends
from geomove.formations.results.threats import Threats
from geomove.formations.search import exploring, grids
from geomove.formations.search.atlas import CELL, Lure
from geomove.formations.search.space import padded, require_plannable

# The region's margin round the landings found. They are found to about a cell, so the true
# edge falls within it.
REGION_MARGIN = 0.12


@dataclass(frozen=True)
class _Survey:
    """What a reach works out only on request."""

    position: Position
    mover: Formation

    def covered(self, ends: Ends) -> BaseGeometry:
        swept = areas.covered(self.mover, ends.x, ends.y, ends.facing)
        return swept.union(self.mover.body).intersection(shapely.box(0, 0, *self.position.size))

    def cut_off(self, region: BaseGeometry) -> dict[str, BaseGeometry]:
        """Each place out of reach goes to the rule that its best chain breaks."""
        if not self.mover.move:
            return {}
        spaces = spaces_for(self.position, self.mover)
        tried = [space.judge(rows) for space in spaces for rows in space.covering(2500, math.inf)]
        columns = ((each.code, each.x, each.y, each.excess) for each in tried)
        code, x, y, excess = map(np.concatenate, zip(*columns, strict=True))
        best = grids.best_in_cells(x, y, 0 * x, excess, CELL, 360.0)
        code, x, y = code[best], x[best], y[best]
        parts, taken = {}, region
        for number in sorted(set(code.tolist()) - {0}, key=lambda n: -(code == n).sum()):
            part = areas.around(x[code == number], y[code == number], 0.09).difference(taken)
            part = part.buffer(-0.06, quad_segs=2).buffer(0.08, quad_segs=2).difference(taken)
            taken = taken.union(part)
            if part.area > 4 * CELL**2:
                parts[spaces[0].judge.rule_ids[number]] = part
        return parts


def reach(position: Position, mover: Formation) -> AreaReach:
    require_plannable(position, mover)
    # A longer move has more ground to cover, and more narrow gaps to find.
    if position.rules.motion == "chain":
        stems = 120 * max(mover.move - 1, 3) ** 2
    else:
        stems = 2500 * min(max(2 * mover.move - 7, 1), 8)
    ends = legal_ends(position, mover, stems, rounds=12)
    region = areas.around(ends.x, ends.y, REGION_MARGIN)
    survey = _Survey(position, mover)
    return AreaReach(
        before=position.table, name=mover.name, region=region, ends=ends, _survey=survey
    )


def legal_ends(
    position: Position,
    mover: Formation,
    stems: int,
    rounds: int,
    margin: float = 0.0,
    lure: Lure | None = None,
) -> Ends:
    """Standing still, and then landings all over the reach, the plainest moves first."""
    spaces = spaces_for(position, mover, margin=margin)
    standing = np.full((1, spaces[0].width), np.nan)
    parts = [(standing, *np.array([footprint(mover).pose]).T, np.zeros(1, bool))]
    for space in spaces if position.can_move(mover) else ():
        spots = exploring.landings(space, stems, rounds, lure)
        right = np.full(len(spots.x), space.judge.scout == "right")
        parts.append((padded(spots.turns, standing.size), *spots[1:4], right))
    rows, *rest = map(np.concatenate, zip(*parts, strict=True))
    motion = motion_of(position.rules)
    ends = Ends(motion.as_given(motion.plain(rows + 0.0)), *rest)
    order = np.argsort(ends.turning, kind="stable")
    # A step that goes nowhere adds nothing to standing still.
    goes = np.hypot(ends.x - mover.at[0], ends.y - mover.at[1]) + ends.turning > 0
    return ends[order.take(np.flatnonzero(goes[order] | (order == 0)))]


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
    far = charge_range(mover, rules) + 2 * (mover.width + mover.depth) + rules.engage_gap
    window, table = shapely.Point(mover.at).buffer(far).envelope, shapely.box(0, 0, *position.size)
    bodies = [mover.body, *(other.body for other in position.neighbours(mover, window, 0))]
    rocks = [rock.shape for rock in position.rocks(window)]
    taken = shapely.union_all([*bodies, *rocks, window.difference(table)])
    # An enemy this near is engaged already, and so needs no move.
    area: BaseGeometry = mover.body.buffer(rules.engage_gap)
    if rules.motion != "chain":
        area = area.union(by_steps.chargeable(position, mover))
    elif position.can_move(mover):
        area = area.union(by_chain.chargeable(position, mover, taken))
    return area.difference(taken)
