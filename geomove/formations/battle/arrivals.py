"""Where a formation comes on to the table, if its own place is taken."""

from __future__ import annotations

import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.frozen import trusted_copy
from geomove.formations.model.geometry import Point, Pose, meeting_places
from geomove.formations.model.pieces import Formation, footprint, placed
from geomove.formations.model.position import Position
from geomove.formations.referee import laid
from geomove.formations.rules.book import broken
from geomove.formations.rules.ground import Impassable, OffTable
from geomove.formations.rules.spacing import EndsNearEnemy, EndsNearFriend

# Shapely rounds a corner by chords, which cut it. This much more of a gap, as a share, clears it.
_ROUNDING = 4e-4


def standing_at(formation: Formation, at: Point) -> Formation:
    return trusted_copy(placed(formation, Pose(*at, formation.facing)), fighting=())


def can_land(position: Position, newcomer: Formation) -> bool:
    """Whether a simple move could end where `newcomer` stands. House rules are not asked."""
    with_it = position.with_formations((*position.formations, newcomer))
    rules = (OffTable(), Impassable(), EndsNearFriend(), EndsNearEnemy())
    return not broken(laid(with_it, newcomer, (), "left"), rules)


def arrival_place(position: Position, newcomer: Formation) -> Point | None:
    """The nearest `at` to its own where it can land with the same facing; None if there is none."""
    if can_land(position, newcomer):
        return newcomer.at
    for widened in (1, 1 + _ROUNDING):
        if not (free := _free_places(position, newcomer, widened)).is_empty:
            x, y = shapely.shortest_line(free, shapely.Point(newcomer.at)).coords[0]
            if can_land(position, standing_at(newcomer, at := (round(x, 9), round(y, 9)))):
                return at
    return None


def _free_places(position: Position, newcomer: Formation, widened: float) -> BaseGeometry:
    """Everywhere that its `at` may be, with the rules' gaps `widened` so many times."""
    rects = footprint(position.counted(newcomer)).corners - newcomer.at
    low, high = rects.min(axis=(0, 1)), rects.max(axis=(0, 1))
    taken = [meeting_places(rock.shape, rects) for rock in position.rocks(position.top)]
    for other in map(position.counted, position.formations):
        gap = position.rules.friend_gap if other.side == newcomer.side else position.rules.enemy_gap
        taken.append(meeting_places(other.body, rects).buffer(gap * widened, quad_segs=32))
    on_table: BaseGeometry = shapely.box(*-low, *(position.size - high))
    return on_table.difference(shapely.union_all(taken))
