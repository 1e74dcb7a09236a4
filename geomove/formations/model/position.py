"""A table as the referee and the planners see it: typed, indexed and cheap to update."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache, cached_property
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.frozen import trusted_copy
from geomove.core.state import State
from geomove.formations.model.bounding import BoundingBoxes
from geomove.formations.model.geometry import TOLERANCE, Point, with_area
from geomove.formations.model.landscape import Landscape, Patch
from geomove.formations.model.memo import Memo
from geomove.formations.model.pieces import Formation, base_count, may_move
from geomove.formations.model.rulings import MOTIONS, Rules
from geomove.formations.model.scenario import Objective, Scenario, zone_shape
from geomove.formations.model.terrain import Terrain
from geomove.formations.model.units import Units

if TYPE_CHECKING:
    from geomove.formations.motion import Motion


Piece = Formation | Terrain | Objective


@dataclass(frozen=True, eq=False)
class Position:
    """The formations, the terrain and the rules. It checks nothing: a Table does that.

    `make_table` turns a position into the Table that results and house rules hand to the user.
    """

    size: Point
    formations: tuple[Formation, ...]
    terrain: tuple[Terrain, ...]
    rules: Rules
    units: Units
    make_table: Callable[[Position], State] | None = field(default=None, repr=False)
    scenario: Scenario = Scenario()  # noqa: RUF009 - a tuple, and so safe to share

    @cached_property
    def table(self) -> Any:
        assert self.make_table is not None
        return self.make_table(self)

    @cached_property
    def motion(self) -> Motion:
        return motion_class(self.rules.motion)(self.rules)

    @cached_property
    def top(self) -> shapely.Polygon:
        """The table's rectangle."""
        return shapely.box(0, 0, *self.size)

    @cached_property
    def memo(self) -> Memo:
        """Keeps what depends on this whole position."""
        return Memo()

    @cached_property
    def landscape(self) -> Landscape:
        return Landscape(self.terrain)

    # Finding pieces.

    def __getitem__(self, name: str) -> Formation:
        return self.formations[self._numbers[name]]

    def __contains__(self, name: object) -> bool:
        return name in self._numbers

    @property
    def pieces(self) -> Mapping[str, Piece]:
        return _Pieces(self)

    def counted(self, formation: Formation) -> Formation:
        """A formation as the rules count it: under wheels and pivots, as its bounding rectangle.

        `formations` and `position[name]` keep the real layouts. All else here gives these.
        """
        return self.motion.counted(formation)

    def outline(self, name: str) -> BaseGeometry:
        """By name: a formation's body, the shape of some terrain, or an objective's spot."""
        if isinstance(piece := self.pieces[name], Formation):
            return self.counted(piece).body
        return piece.shape if isinstance(piece, Terrain) else shapely.Point(piece.at)

    def obstacle(self, name: str) -> BaseGeometry:
        """The same, as it stands in a move's way: terrain is without its crossings."""
        if (piece := self.landscape.by_name.get(name)) is not None:
            return self.landscape.ground(piece)
        return self.outline(name)

    def height(self, formation: Formation) -> float:
        """Its own height, and that of any hill that it stands on."""
        return formation.height + self.landscape.rise_under(formation.body)

    @cached_property
    def deployment(self) -> list[tuple[str, BaseGeometry]]:
        """The side of each deployment zone, and its ground on the table."""
        shapes = ((zone.side, zone_shape(zone, self.size)) for zone in self.scenario.deployment)
        return [(side, s if self.top.covers(s) else with_area(s & self.top)) for side, s in shapes]

    def holder(self, objective: Objective) -> str | None:
        """The side with the most bases in the formations that are at it; None in a tie."""
        (x, y), reach = objective.at, objective.radius + TOLERANCE
        spot, bases = shapely.Point(x, y), Counter[str]()
        for formation in (self.formations[n] for n in self._boxes.near((x, y, x, y), reach)):
            if self.counted(formation).body.distance(spot) <= reach:
                bases[formation.side] += base_count(formation)
        leaders = [side for side, count in bases.items() if count == max(bases.values())]
        return leaders[0] if len(leaders) == 1 else None

    def neighbours(self, mover: Formation, shape: BaseGeometry, within: float) -> list[Formation]:
        """The other formations no further than `within` from `shape`, in the file's order."""
        if not (others := self.around(mover, shapely.bounds(shape).tolist(), within)):
            return others
        near = shapely.dwithin(shape, [other.body for other in others], within + TOLERANCE)
        return [other for other, is_near in zip(others, near.tolist(), strict=True) if is_near]

    def around(self, mover: Formation, bounds: Sequence[float], within: float) -> list[Formation]:
        """The other formations whose bounding boxes come that near to `bounds`: a quick cull."""
        boxed = [self.formations[n] for n in self._boxes.near(bounds, within + TOLERANCE)]
        return [self.counted(other) for other in boxed if other.name != mover.name]

    def enemies(self, mover: Formation, shape: BaseGeometry, within: float) -> list[Formation]:
        return [
            other for other in self.neighbours(mover, shape, within) if other.side != mover.side
        ]

    def rocks(self, shape: BaseGeometry) -> list[Patch]:
        """The impassable terrain whose bounding box meets that of `shape`."""
        return [piece for piece in self.landscape.near(shape) if piece.impassable]

    def slow_terrain(self, mover: Formation, shape: BaseGeometry) -> list[Patch]:
        """The terrain that slows `mover`, and whose bounding box meets that of `shape`."""
        near = self.landscape.near(shape) if self.landscape.has_costs else ()
        walls_alone = "pathfinder" in mover.traits
        return [p for p in near if p.cost > 1 and (p.kind == "wall" or not walls_alone)]

    def engaged(self, mover: Formation) -> list[tuple[Formation, float]]:
        """The enemies that `mover` is engaged with, each with the gap between the bodies."""

        def find() -> list[tuple[Formation, float]]:
            body = self.counted(mover).body
            near = self.enemies(mover, body, self.rules.engage_gap)
            if self.motion.declares_engagement:
                near = [e for e in near if e.name in mover.fighting or mover.name in e.fighting]
            gaps = ((enemy, body.distance(enemy.body)) for enemy in near)
            return [(enemy, gap) for enemy, gap in gaps if gap < self.rules.engage_gap - TOLERANCE]

        return self.memo(("engaged", mover), find)

    def holding(self, mover: Formation) -> list[tuple[Formation, float]]:
        """Those of the enemies `engaged` with it that keep it from moving as it likes."""
        return [] if self.motion.declares_engagement else self.engaged(mover)

    def can_move(self, mover: Formation) -> bool:
        """Whether any move but standing still could be legal."""
        return may_move(mover) and self.motion.can_move(self, mover)

    # Other positions. Each keeps the indexes that still hold.

    def with_formation(self, formation: Formation) -> Position:
        """This position with `formation` in place of the one of its name."""
        number = self._numbers[formation.name]
        formations = list(self.formations)
        formations[number] = formation
        boxes = self._boxes.with_shape(number, self.counted(formation).body)
        after = self.with_formations(tuple(formations))
        vars(after).update(_numbers=self._numbers, _boxes=boxes)
        return after

    @cached_property
    def next_turn(self) -> Position:
        """This position with no orders, since those bind for this turn alone."""
        if all(formation.order is None for formation in self.formations):
            return self
        return self.with_formations(tuple(trusted_copy(f, order=None) for f in self.formations))

    def without(self, name: str) -> Position:
        number = self._numbers[name]
        after = self.with_formations(self.formations[:number] + self.formations[number + 1 :])
        vars(after).update(_boxes=self._boxes.without(number))
        return after.with_no_one_fighting(name)

    def with_no_one_fighting(self, name: str) -> Position:
        after = self
        for other in (other for other in self.formations if name in other.fighting):
            fighting = tuple(enemy for enemy in other.fighting if enemy != name)
            after = after.with_formation(trusted_copy(other, fighting=fighting))
        return after

    def with_formations(self, formations: tuple[Formation, ...]) -> Position:
        after = replace(self, formations=formations)
        vars(after).update(landscape=self.landscape, motion=self.motion)
        return after

    def with_rules(self, rules: Rules) -> Position:
        after = replace(self, rules=rules)
        vars(after).update(landscape=self.landscape, _numbers=self._numbers)
        if type(after.motion) is type(self.motion):
            vars(after).update(_boxes=self._boxes)
        return after

    def __reduce__(self) -> tuple[Any, ...]:
        return Position, tuple(getattr(self, field.name) for field in fields(self))

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {formation.name: number for number, formation in enumerate(self.formations)}

    @cached_property
    def _boxes(self) -> BoundingBoxes:
        return BoundingBoxes.of([self.counted(formation).body for formation in self.formations])


@cache
def motion_class(name: str) -> type[Motion]:
    found: type[Motion] = resolve_name(MOTIONS[name])
    return found


def position_of(table: State) -> Position:
    """The position of a Table, which keeps it out of its users' sight."""
    position: Position = getattr(table, "_position")  # noqa: B009
    return position


class _Pieces(Mapping[str, Piece]):
    """A position's formations, then its terrain and its objectives, by name."""

    def __init__(self, position: Position) -> None:
        self._position = position

    def __getitem__(self, name: str) -> Piece:
        position = self._position
        if name in position:
            return position[name]
        return position.landscape.by_name.get(name) or self._objectives[name]

    def __iter__(self) -> Iterator[str]:
        yield from (formation.name for formation in self._position.formations)
        yield from self._position.landscape.by_name
        yield from self._objectives

    def __len__(self) -> int:
        return len(self._position.formations) + len(self._position.terrain) + len(self._objectives)

    @property
    def _objectives(self) -> dict[str, Objective]:
        return {objective.name: objective for objective in self._position.scenario.objectives}
