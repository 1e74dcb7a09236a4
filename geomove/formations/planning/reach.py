"""Where a formation can land, and where it could charge."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.formations.chain import full_run
from geomove.formations.ground import Ground, TableState
from geomove.formations.hot import grids, kernel
from geomove.formations.hot.scene import scene_for
from geomove.formations.pieces import Formation
from geomove.formations.planning import areas, exploring
from geomove.formations.planning.goal import require_plannable, turning
from geomove.formations.results.reach import AreaReach, Ends
from geomove.formations.results.threats import Threats

# The region's margin round the landings found. They are found to about a cell, so the true
# edge falls within it.
_MARGIN = 0.12
_THREAT_MARGIN = 0.05


@dataclass(frozen=True)
class _Survey:
    """What a reach works out only on request."""

    ground: Ground
    mover: Formation

    def covered(self, ends: Ends) -> BaseGeometry:
        swept = areas.covered(self.mover, ends.x, ends.y, ends.facing)
        return swept.union(self.mover.body).intersection(shapely.box(0, 0, *self.ground.size))

    def cut_off(self, region: BaseGeometry) -> dict[str, BaseGeometry]:
        """Each place out of reach goes to the rule that its best chain breaks."""
        scenes = [scene_for(self.ground, self.mover, scout) for scout in self.mover._scouts]
        tried = [s.judge(turns) for s in scenes for turns in exploring.chains(s, 2500, math.inf)]
        if not tried:
            return {}
        code, x, y, _, _, excess = map(np.concatenate, zip(*tried, strict=True))
        best = grids.best_in_cells(x, y, 0 * x, excess, exploring.CELL, 360.0)
        code, x, y = code[best], x[best], y[best]
        parts, taken = {}, region
        for number in sorted(set(code.tolist()) - {0}, key=lambda n: -(code == n).sum()):
            part = areas.around(x[code == number], y[code == number], 0.09).difference(taken)
            part = part.buffer(-0.06, quad_segs=2).buffer(0.08, quad_segs=2).difference(taken)
            taken = taken.union(part)
            if part.area > 4 * exploring.CELL**2:
                parts[kernel.RULES[number]] = part
        return parts


def reach(table: TableState, mover: Formation) -> AreaReach:
    require_plannable(mover)
    # A longer chain has more ground to cover, and more narrow gaps to find.
    stems = 2500 * min(max(2 * mover.move - 7, 1), 8)
    ends = legal_ends(table._ground, mover, stems, rounds=12)
    region = areas.around(ends.x, ends.y, _MARGIN)
    survey = _Survey(table._ground, mover)
    return AreaReach(before=table, name=mover.name, region=region, ends=ends, _survey=survey)


def legal_ends(ground: Ground, mover: Formation, stems: int, rounds: int) -> Ends:
    """Standing still, and then landings all over the reach, the plainest chains first."""
    standing = np.full((1, max(mover.move, 1)), np.nan)
    parts = [(standing, *np.array([mover._pose]).T, np.zeros(1, bool))]
    for scout in mover._scouts if ground.can_move(mover) else ():
        spots = exploring.landings(scene_for(ground, mover, scout), stems, rounds)
        parts.append((*spots[:4], np.full(len(spots.x), scout == "right")))
    turns, *rest = map(np.concatenate, zip(*parts, strict=True))
    order = np.argsort(turning(turns), kind="stable")
    return Ends(turns[order], *(column[order] for column in rest))


def threats(table: TableState, side: str) -> Threats:
    ground = table._ground
    movers = [formation for formation in ground.formations if formation.side == side]
    regions = {mover.name: _chargeable(ground, mover) for mover in movers}
    return Threats(before=table, side=side, regions=regions)


def _chargeable(ground: Ground, mover: Formation) -> BaseGeometry:
    require_plannable(mover)
    rules = ground.rules
    if not mover._may_move:
        return shapely.Polygon()
    # An enemy this near is engaged already, and so needs no chain.
    parts: list[BaseGeometry] = [mover.body.buffer(rules.engage_gap)]
    for scout in mover._scouts if ground.can_move(mover) else ():
        left, rear, right, _ = (
            mover._frame if rules.charge_contact == "any" else mover._scout(scout)
        )
        offset, gap = mover._scout_offset(scout), rules.engage_gap
        ahead = full_run(mover, rules) - 1
        window = np.array(
            [left - offset - gap, min(rear + ahead - gap, -1), right - offset + gap, ahead + gap]
        )
        walking, charging = (scene_for(ground, mover, scout, marked=m) for m in (False, True))
        spots = exploring.marks(walking, charging, window)
        parts.append(areas.around(spots.x, spots.y, _THREAT_MARGIN))
    area = shapely.union_all(parts).intersection(shapely.box(0, 0, *ground.size))
    bodies = [mover.body, *(other.body for other in ground.neighbours(mover, area, 0))]
    return area.difference(
        shapely.union_all([*bodies, *(rock.shape for rock in ground.rocks(area))])
    )
