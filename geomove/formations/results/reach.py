"""Where a formation can be after one simple move."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, overload

import numpy as np
from numpy.typing import NDArray
from shapely.geometry import mapping
from shapely.geometry.base import BaseGeometry

from geomove.core.plain import plain
from geomove.core.reach import Reach
from geomove.core.text import counted, trimmed
from geomove.formations.geometry import Floats, Point
from geomove.formations.ground import TableState

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas


class End(NamedTuple):
    """A legal landing, and the chain that gets there."""

    x: float
    y: float
    facing: float
    turns: tuple[float, ...]
    scout: str

    @property
    def at(self) -> Point:
        return self.x, self.y

    def to_dict(self) -> dict[str, Any]:
        return plain(self._asdict())  # type: ignore[no-any-return]


@dataclass(frozen=True, eq=False)
class Ends(Sequence[End]):
    """Many landings. As arrays they are `x`, `y`, `facing`, and `turns` padded with NaN."""

    turns: Floats
    x: Floats
    y: Floats
    facing: Floats
    _right: NDArray[np.bool_]

    @overload
    def __getitem__(self, index: int) -> End: ...
    @overload
    def __getitem__(self, index: slice) -> Ends: ...
    def __getitem__(self, index: int | slice) -> End | Ends:
        turns, x, y, facing, right = (column[index] for column in vars(self).values())
        if isinstance(index, slice):
            return Ends(turns, x, y, facing, right)
        chain = tuple(turns[~np.isnan(turns)].tolist())
        return End(float(x), float(y), float(facing), chain, "right" if right else "left")

    def __len__(self) -> int:
        return len(self.x)

    def __repr__(self) -> str:
        return f"<Ends: {counted(len(self), 'landing')}>"


class Survey(Protocol):
    def covered(self, ends: Ends) -> BaseGeometry: ...
    def cut_off(self, region: BaseGeometry) -> dict[str, BaseGeometry]: ...


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class AreaReach(Reach):
    """`region` is where `at` can be, the start included, and `ends` are landings all over it."""

    before: TableState
    region: BaseGeometry
    ends: Ends
    _survey: Survey = field(repr=False)

    @cached_property
    def covered(self) -> BaseGeometry:
        """The ground that some part of the body can end on."""
        return self._survey.covered(self.ends)

    @cached_property
    def cut_off(self) -> dict[str, BaseGeometry]:
        """The places that it could reach on an empty table but not here, by the rule to blame."""
        return self._survey.cut_off(self.region)

    def to_dict(self) -> dict[str, Any]:
        region = plain(mapping(self.region))
        return {
            "name": self.name,
            "area": self.region.area,
            "ends": len(self.ends),
            "region": region,
        }

    def __str__(self) -> str:
        if len(self.ends) == 1:
            return f"{self.name} can only stand still"
        start = self.before[self.name].at
        furthest = float(np.hypot(self.ends.x - start[0], self.ends.y - start[1]).max())
        away = self.before._ground.units.said(furthest)
        return (
            f"{self.name} can land in {trimmed(self.region.area, 1)} square UD, up to {away} away"
        )

    def __repr__(self) -> str:
        return f"<Reach {self.name}: {trimmed(self.region.area, 1)} square UD>"

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.areas import draw_reach

        poses = np.column_stack([self.ends.x, self.ends.y, self.ends.facing])
        ground = self.before._ground
        draw_reach(
            canvas,
            ground,
            self.name,
            self.region,
            poses,
            lambda: self.covered,
            lambda: self.cut_off,
        )
        canvas.headline(str(self))
