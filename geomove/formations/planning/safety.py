"""Which of a formation's landings no enemy could charge."""

from __future__ import annotations

import numpy as np

from geomove.formations.ground import TableState
from geomove.formations.hot import grids
from geomove.formations.pieces import Formation
from geomove.formations.planning import bounds
from geomove.formations.planning.charge import in_range, plan_charge
from geomove.formations.planning.goal import require_plannable
from geomove.formations.planning.reach import legal_ends
from geomove.formations.results.reach import End
from geomove.formations.results.safety import Safety


def safe_landings(table: TableState, mover: Formation, spacing: float, facings: int) -> Safety:
    """Try the plainest landing in each square of `spacing`, at each of so many `facings`."""
    require_plannable(mover)
    ground = table._ground
    enemies = [other for other in ground.formations if other.side != mover.side]
    furthest = max((bounds.charge_range(enemy, ground.rules) for enemy in enemies), default=0)
    ends = legal_ends(ground, mover, stems=600, rounds=3)
    rank = np.arange(len(ends), dtype=float)
    rows = np.sort(grids.best_in_cells(ends.x, ends.y, ends.facing, rank, spacing, 360 / facings))
    chargers = {ends[row]: _charger(table, mover, ends[row], furthest) for row in rows.tolist()}
    return Safety(
        before=table,
        name=mover.name,
        ends=tuple(end for end, charger in chargers.items() if charger is None),
        exposed={end: charger for end, charger in chargers.items() if charger is not None},
    )


def _charger(table: TableState, mover: Formation, end: End, furthest: float) -> str | None:
    """An enemy for which the planner finds a charge on that landing, from `furthest` at most."""
    after = table.replace(mover.name, at=end.at, facing=end.facing)
    ground, landed = after._ground, after[mover.name]
    near = ground.enemies(landed, landed.body, furthest)
    for enemy in sorted(near, key=lambda enemy: enemy.body.distance(landed.body)):
        if landed in in_range(ground, enemy) and plan_charge(
            after, enemy, landed, any_will_do=True
        ):
            return enemy.name
    return None
