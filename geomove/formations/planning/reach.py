"""Where a formation can land."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from shapely.geometry.base import BaseGeometry

from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position
from geomove.formations.planning import areas
from geomove.formations.results.reach import AreaReach, Ends
from geomove.formations.search import exploring, grids
from geomove.formations.search.exploring import CELL, Lure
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
        return swept.union(self.mover.body).intersection(self.position.top)

    def cut_off(self, region: BaseGeometry) -> dict[str, BaseGeometry]:
        """Each place out of reach goes to the rule that its best chain breaks."""
        if not self.mover.move:
            return {}
        spaces = self.position.motion.planner.spaces(self.position, self.mover)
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
    ends = legal_ends(position, mover, position.motion.planner.reach_breadth(mover), rounds=12)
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
    spaces = position.motion.planner.spaces(position, mover, margin=margin)
    standing = np.full((1, max(space.width for space in spaces)), np.nan)
    parts = [(standing, *np.array([footprint(mover).pose]).T, np.zeros(1, bool))]
    for space in spaces if position.can_move(mover) else ():
        spots = exploring.landings(space, stems, rounds, lure)
        right = np.full(len(spots.x), space.judge.scout == "right")
        parts.append((padded(spots.turns, standing.size), *spots[1:4], right))
    rows, *rest = map(np.concatenate, zip(*parts, strict=True))
    motion = position.motion
    ends = Ends(motion.as_given(motion.plain(mover, rows + 0.0)), *rest)
    order = np.argsort(ends.turning, kind="stable")
    # A step that goes nowhere adds nothing to standing still.
    goes = np.hypot(ends.x - mover.at[0], ends.y - mover.at[1]) + ends.turning > 0
    return ends[order.take(np.flatnonzero(goes[order] | (order == 0)))]
