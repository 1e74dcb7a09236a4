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

from geomove.core.plain import GeoJSON, feature, plain
from geomove.core.results import Reach
from geomove.core.text import counted, trimmed
from geomove.core.words import Message
from geomove.formations.model.geometry import Floats, Point
from geomove.formations.model.path import Turns
from geomove.formations.model.position import position_of

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas


class End(NamedTuple):
    """A legal landing, and the chain or the steps that get there."""

    x: float
    y: float
    facing: float
    turns: Turns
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
    def __getitem__(self, index: slice | NDArray[np.intp]) -> Ends: ...
    def __getitem__(self, index: int | slice | NDArray[np.intp]) -> End | Ends:
        turns, x, y, facing, right = (column[index] for column in vars(self).values())
        if isinstance(index, slice | np.ndarray):
            return Ends(turns, x, y, facing, right)
        return End(float(x), float(y), float(facing), _given(turns), "right" if right else "left")

    @property
    def turning(self) -> Floats:
        """The total of each move's turns, in degrees."""
        turns = self.turns if self.turns.ndim == 2 else self.turns[:, :, 0]
        total: Floats = np.fmax(np.abs(turns), 0) @ np.ones(turns.shape[1])
        return total

    def __len__(self) -> int:
        return len(self.x)

    def __repr__(self) -> str:
        return f"<Ends: {counted(len(self), 'landing')}>"


def _given(turns: Floats) -> Turns:
    """One move without its padding. Only a sideways shift keeps a step's third number."""
    if turns.ndim == 1:
        return tuple(turns[~np.isnan(turns)].tolist())
    steps = turns[~np.isnan(turns[:, 0])].tolist()
    return tuple(tuple(step if any(step[2:]) else step[:2]) for step in steps)


class Survey(Protocol):
    def covered(self, ends: Ends) -> BaseGeometry: ...
    def cut_off(self, region: BaseGeometry) -> dict[str, BaseGeometry]: ...


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class AreaReach(Reach):
    """`region` is where `at` can be, the start included, and `ends` are landings all over it."""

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

    @property
    def __geo_interface__(self) -> GeoJSON:
        return feature(self.region, name=self.name)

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
            return str(Message("{name} can only stand still", name=self.name))
        start = self.before[self.name].at
        furthest = float(np.hypot(self.ends.x - start[0], self.ends.y - start[1]).max())
        units = position_of(self.before).units
        values = {"area": units.area(self.region.area), "length": units.said(furthest)}
        return str(
            Message("{name} can land in {area}, up to {length} away", name=self.name, **values)
        )

    def __repr__(self) -> str:
        return f"<Reach {self.name}: {trimmed(self.region.area, 1)} square UD>"

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.areas import draw_reach

        poses = np.column_stack([self.ends.x, self.ends.y, self.ends.facing])
        position = position_of(self.before)
        draw_reach(
            canvas,
            position,
            self.name,
            self.region,
            poses,
            lambda: self.covered,
            lambda: self.cut_off,
        )
        canvas.headline(str(self))
