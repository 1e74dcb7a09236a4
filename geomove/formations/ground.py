"""A table as the referee and the planners see it: its pieces, indexed by where they are."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol, TypeVar

import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.state import State
from geomove.formations.geometry import TOLERANCE, Point
from geomove.formations.pieces import Formation, Rules, Terrain
from geomove.formations.units import Units

T = TypeVar("T")

_KEPT = 256


@dataclass(frozen=True, eq=False)
class Ground:
    size: Point
    formations: tuple[Formation, ...]
    terrain: tuple[Terrain, ...]
    rules: Rules
    units: Units
    _kept: dict[Hashable, Any] = field(default_factory=dict, repr=False)
    _lock: threading.Lock = field(default_factory=threading.Lock, repr=False)

    @cached_property
    def tree(self) -> shapely.STRtree:
        """The formations' bodies, in the file's order."""
        return shapely.STRtree([formation.body for formation in self.formations])

    def neighbours(self, mover: Formation, shape: BaseGeometry, within: float) -> list[Formation]:
        """The other formations no further than `within` from `shape`, in the file's order."""
        found = self.tree.query(shape, "dwithin", within + TOLERANCE)
        near = (self.formations[index] for index in sorted(found.tolist()))
        return [formation for formation in near if formation.name != mover.name]

    def enemies(self, mover: Formation, shape: BaseGeometry, within: float) -> list[Formation]:
        return [
            other for other in self.neighbours(mover, shape, within) if other.side != mover.side
        ]

    def rocks(self, shape: BaseGeometry) -> list[Terrain]:
        """The impassable terrain whose bounding box meets that of `shape`."""
        rocks, tree = self._rocks
        return [rocks[index] for index in sorted(tree.query(shape).tolist())]

    def engaged(self, mover: Formation) -> list[tuple[Formation, float]]:
        """The enemies that `mover` is engaged with, each with the gap between the bodies."""

        def find() -> list[tuple[Formation, float]]:
            near = self.enemies(mover, mover.body, self.rules.engage_gap)
            gaps = ((enemy, mover.body.distance(enemy.body)) for enemy in near)
            return [(enemy, gap) for enemy, gap in gaps if gap < self.rules.engage_gap - TOLERANCE]

        return self.kept(("engaged", mover), find)

    def can_move(self, mover: Formation) -> bool:
        """Whether any chain with a link in it could be legal."""
        return mover._may_move and mover.move > 0 and not self.engaged(mover)

    def kept(self, key: Hashable, make: Callable[[], T]) -> T:
        """What `make` gave for `key` before, if that was recent enough; or else what it gives."""
        try:
            return self._kept[key]  # type: ignore[no-any-return]
        except KeyError:
            value = make()
        with self._lock:
            if len(self._kept) >= _KEPT:
                del self._kept[next(iter(self._kept))]
            self._kept[key] = value
        return value

    def __reduce__(self) -> tuple[Any, ...]:
        return Ground, (self.size, self.formations, self.terrain, self.rules, self.units)

    @cached_property
    def _rocks(self) -> tuple[list[Terrain], shapely.STRtree]:
        rocks = [piece for piece in self.terrain if piece.impassable]
        return rocks, shapely.STRtree([rock.shape for rock in rocks])


class TableState(State, Protocol):
    """All that planners and results know of a table."""

    @property
    def _ground(self) -> Ground: ...
    def remove(self, name: str) -> Any: ...
