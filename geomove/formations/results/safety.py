"""A formation's landings, sorted by whether an enemy could charge them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from geomove.core.drawable import Drawable
from geomove.core.text import counted
from geomove.formations.geometry import Pose
from geomove.formations.ground import TableState
from geomove.formations.results.reach import End

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas


@dataclass(frozen=True, kw_only=True, repr=False)
class Safety(Drawable):
    """The planner finds no charge on any of `ends`. `exposed` maps the others to a charger."""

    before: TableState
    name: str
    ends: tuple[End, ...]
    exposed: Mapping[End, str]

    def to_dict(self) -> dict[str, Any]:
        exposed = [end.to_dict() | {"charger": name} for end, name in self.exposed.items()]
        return {"name": self.name, "ends": [end.to_dict() for end in self.ends], "exposed": exposed}

    def __str__(self) -> str:
        tried = counted(len(self.ends) + len(self.exposed), "landing")
        return f"{self.name} is safe from a charge at {len(self.ends):,} of {tried} tried"

    def __repr__(self) -> str:
        return f"<Safety {self.name}: {len(self.ends):,} safe, {len(self.exposed):,} exposed>"

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.areas import draw_safety

        safe, exposed = ([Pose(*end[:3]) for end in ends] for ends in (self.ends, self.exposed))
        draw_safety(canvas, self.before._ground, self.name, safe, exposed)
        canvas.headline(str(self))
