"""Which of a formation's landings no enemy could charge."""

from __future__ import annotations

import numpy as np
from scipy.spatial import KDTree

from geomove.formations.model.geometry import Pose
from geomove.formations.model.pieces import Formation, placed
from geomove.formations.model.position import Position
from geomove.formations.planning import areas
from geomove.formations.planning.demands import charger_of
from geomove.formations.planning.reach import REGION_MARGIN, legal_ends
from geomove.formations.results.reach import End
from geomove.formations.results.safety import Safety
from geomove.formations.search import grids
from geomove.formations.search.space import require_plannable


def safe_landings(position: Position, mover: Formation, spacing: float, facings: int) -> Safety:
    """Try the plainest landing in each square of `spacing`, at each of so many `facings`."""
    require_plannable(position, mover)
    ends, then = legal_ends(position, mover, stems=600, rounds=3), position.next_turn

    def charger(end: End) -> str | None:
        landed = placed(then[mover.name], Pose(end.x, end.y, end.facing))
        return charger_of(then.with_formation(landed), mover.name)

    rank = np.arange(len(ends), dtype=float)
    rows = np.sort(grids.best_in_cells(ends.x, ends.y, ends.facing, rank, spacing, 360 / facings))
    chargers = {end: charger(end) for end in map(ends.__getitem__, rows.tolist())}
    # Each place in reach is presumed to fare as the nearest landing that was tried.
    places = np.column_stack([ends.x, ends.y])
    is_safe = np.array([name is None for name in chargers.values()])
    nearest = KDTree(places[rows]).query(places, k=[*range(1, min(facings, len(rows)) + 1)])[1]
    safe = is_safe[nearest].any(axis=1)
    region = areas.around(ends.x[safe], ends.y[safe], REGION_MARGIN)
    return Safety(
        before=position.table,
        name=mover.name,
        ends=tuple(end for end, name in chargers.items() if name is None),
        exposed={end: name for end, name in chargers.items() if name is not None},
        region=region.intersection(position.top),
    )
