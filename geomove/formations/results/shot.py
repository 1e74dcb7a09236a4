"""The verdict on a shot."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from geomove.core.plain import plain_fields
from geomove.core.verdict import Verdict
from geomove.core.words import Message, lines
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import Position
from geomove.formations.model.sight import View
from geomove.formations.rules.shooting import broken_by_shot, shot_distance

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas


@dataclass(frozen=True, kw_only=True, repr=False)
class ShotVerdict(Verdict):
    """Whether `name` may shoot at `target`, whose nearest point is that `distance` from its `at`.

    `after` is None, since what a shot does is up to a battle's dice.
    """

    target: str
    distance: float
    _view: View = field(compare=False)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | plain_fields(self, "target", "distance")

    def __str__(self) -> str:
        return str(lines(self._finding(), self._view.crack_in_words(), "  "))

    def _outcome(self) -> None:
        return None

    def _summary(self) -> str:
        away = self._view.position.units.said(self.distance)
        return Message("can shoot at {target}, {distance} away", target=self.target, distance=away)

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.shots import draw_shot

        draw_shot(canvas, self._view, self.violations)
        canvas.headline(str(self))


def check_shot(position: Position, shooter: Formation, target: Formation) -> ShotVerdict:
    view = View(position, shooter, target)
    return ShotVerdict(
        before=position.table,
        name=shooter.name,
        violations=tuple(broken_by_shot(view, target)),
        target=target.name,
        distance=shot_distance(shooter, target),
        _view=view,
    )
