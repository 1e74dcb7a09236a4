"""What the dungeon's calls answer with."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from geomove.core.drawable import Drawable
from geomove.core.fields import Square
from geomove.core.plain import plain, plain_fields
from geomove.core.plan import Plan
from geomove.core.reach import MappedReach
from geomove.core.report import Report
from geomove.core.sheet import Sheet
from geomove.core.text import counted, listed, percent
from geomove.core.verdict import Verdict
from geomove.dungeon import fights
from geomove.dungeon.fights import Bout, Fight
from geomove.dungeon.pieces import Figure
from geomove.dungeon.scene import Scene

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas
    from geomove.core.draw.motion import Motion


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class _Risk:
    """The free attacks that the figure `_figure` runs into."""

    _scene: Scene = field(compare=False)
    _figure: Figure
    _bouts: tuple[Bout, ...] = ()
    _fight: Fight | None = None
    _fought: Any = None  # the state after the attacks, once their dice are known

    @property
    def free_attacks(self) -> tuple[str, ...]:
        """The attackers' names, in the order that they strike."""
        return tuple(bout.attacker.name for bout in self._bouts)

    @cached_property
    def survival(self) -> Fraction:
        """The odds of living through all the free attacks."""
        return fights.survival(self._bouts, self._fight)

    def _risk(self, lead: str = "") -> str:
        if not self._bouts:
            return ""
        attacks = "a free attack" if len(self._bouts) == 1 else "free attacks"
        odds = percent(self.survival)
        return (
            f"\n  {lead or 'It takes'} {attacks} from {listed(self.free_attacks)}; survival {odds}"
        )

    def _risk_dict(self) -> dict[str, Any]:
        return {"free_attacks": list(self.free_attacks), "survival": plain(self.survival)}


@dataclass(frozen=True, kw_only=True, repr=False)
class DungeonVerdict(_Risk, Verdict):
    """The verdict on a `path` that ends with that `facing`."""

    path: tuple[Square, ...]
    facing: str

    @property
    def end(self) -> Figure:
        """The figure where the path ends, legal or not, and before any wound."""
        at = self.path[-1] if self.path else self._figure.at
        return self._figure._with_trusted(at=at, facing=self.facing)

    def _outcome(self) -> Any:
        if self._bouts:
            return self._fought
        return self.before.replace(self.name, at=self.end.at, facing=self.facing)

    def _summary(self) -> str:
        if not self.path:
            return f"stays on {self.end.at}, facing {self.facing}"
        steps = counted(len(self.path), "step")
        return f"takes {steps} to {self.end.at}, facing {self.facing}{self._risk()}"

    def to_dict(self) -> dict[str, Any]:
        move = plain_fields(self, "path", "facing") | {"at": plain(self.end.at)}
        return super().to_dict() | move | self._risk_dict()

    def _paint_motion(self, canvas: Canvas) -> Motion | None:
        from geomove.dungeon.draw import ground, overlays

        if not self.path:
            return None
        ground.scene(canvas, self._scene, self._figure, without=self._figure)
        overlays.route(canvas, self._scene, self._figure, [self.path], self.facing, self.legal)
        return overlays.motion(canvas, self._scene, self._figure, self.path)

    def _paint(self, canvas: Canvas) -> None:
        from geomove.dungeon.draw import ground, overlays

        ground.scene(canvas, self._scene, self._figure, self.path)
        overlays.route(canvas, self._scene, self._figure, [self.path], self.facing, self.legal)
        overlays.faults(canvas, self._scene, self.path, self.violations)
        overlays.attacks(canvas, self._bouts)
        canvas.headline(str(self))


@dataclass(frozen=True, kw_only=True, repr=False)
class RaisingVerdict(_Risk, Verdict):
    """The verdict on raising a pile of bones."""

    _risen: Any = field(compare=False)  # the state before any free attack, if the square is free

    @property
    def end(self) -> Figure:
        """The figure as raised, legal or not."""
        return self._figure

    def _outcome(self) -> Any:
        return self._fought if self._bouts else self._risen

    def _summary(self) -> str:
        return f"rises at {self._figure.at}, facing {self._figure.facing}{self._risk()}"

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"at": plain(self._figure.at)} | self._risk_dict()

    def _paint(self, canvas: Canvas) -> None:
        from geomove.dungeon.draw import ground, overlays

        ground.scene(canvas, self._scene, self._figure)
        if not self.legal:
            overlays.cross(canvas, self._scene, self._figure.at, listed(sorted(self.broken)))
        overlays.attacks(canvas, self._bouts)
        canvas.headline(str(self))


@dataclass(frozen=True, kw_only=True, repr=False)
class DungeonPlan(_Risk, Plan):
    """A way `to` a square. `path` spans all its `legs`, one for each activation."""

    to: Square
    legs: tuple[tuple[Square, ...], ...] = ()

    @cached_property
    def survival(self) -> Fraction | None:  # type: ignore[override]
        """The odds of living through every free attack on the way; None if there is no way."""
        return fights.survival(self._bouts) if self.found else None

    @cached_property
    def path(self) -> tuple[Square, ...]:
        return tuple(square for leg in self.legs for square in leg)

    @property
    def activations(self) -> int | None:
        return len(self.legs) if self.found else None

    def _summary(self) -> str:
        steps, activations = counted(len(self.path), "step"), counted(len(self.legs), "activation")
        return f"reaches {self.to} in {activations}, {steps}{self._risk()}"

    def to_dict(self) -> dict[str, Any]:
        route = plain_fields(self, "to", "path", "legs", "activations")
        return super().to_dict() | route | self._risk_dict()

    def _paint(self, canvas: Canvas) -> None:
        from geomove.dungeon.draw import ground, overlays

        ground.scene(canvas, self._scene, self._figure, [*self.path, self.to])
        if not self.found:
            overlays.cross(canvas, self._scene, self.to, "no way here")
        elif self.actions:
            facing = self.actions[-1].arguments.get("facing", self._figure.facing)
            overlays.route(canvas, self._scene, self._figure, self.legs, facing)
            overlays.attacks(canvas, self._bouts)
        canvas.headline(str(self))


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class DungeonReach(_Risk, MappedReach[Square, int]):
    """Maps squares to steps. On those in `stops`, an enemy's front arc ends the move."""

    stops: frozenset[Square]

    def __str__(self) -> str:
        stops = f"\n  It must stop on {listed(sorted(self.stops))}" if self.stops else ""
        return super().__str__() + stops + self._risk("Any step brings")

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"stops": plain(self.stops)} | self._risk_dict()

    def _paint(self, canvas: Canvas) -> None:
        from geomove.dungeon.draw import ground, overlays

        ground.scene(canvas, self._scene, self._figure, list(self))
        overlays.reach(canvas, self._scene, self.costs, self.stops)
        overlays.attacks(canvas, self._bouts)
        squares = counted(len(self) - 1, "square")
        canvas.headline(f"{self.name} can move to {squares}{self._risk('Any step brings')}")


@dataclass(frozen=True, kw_only=True, repr=False)
class Arcs(Drawable):
    """The squares in the `front` and `rear` arcs of the figure `name`."""

    name: str
    front: frozenset[Square]
    rear: frozenset[Square]
    _scene: Scene = field(compare=False)
    _figure: Figure

    def __str__(self) -> str:
        front, rear = (listed(sorted(arc)) or "none" for arc in (self.front, self.rear))
        return f"Arcs of {self.name}\n  front: {front}\n  rear: {rear}"

    def __repr__(self) -> str:
        return f"<Arcs {self.name}: {len(self.front)} front, {len(self.rear)} rear>"

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, "front": plain(self.front), "rear": plain(self.rear)}

    def _paint(self, canvas: Canvas) -> None:
        from geomove.dungeon.draw import ground

        ground.scene(canvas, self._scene, self._figure, own_arcs=True)
        canvas.headline(f"Arcs of {self.name}")


@dataclass(frozen=True, kw_only=True, repr=False)
class DungeonReport(Report):
    """Each figure's reach, and what it risks by moving."""

    reaches: tuple[DungeonReach, ...]
    _scene: Scene = field(compare=False)

    @property
    def sheets(self) -> tuple[Sheet, ...]:
        figure = ("figure", "side", "at", "facing", "move")
        columns = (*figure, "squares in reach", "forced stops", "free attacks", "survival")
        return (Sheet("Reach", columns, tuple(map(_row, self.reaches))),)

    def _paint(self, canvas: Canvas) -> None:
        from geomove.dungeon.draw import ground, overlays

        ground.scene(canvas, self._scene, usual_arcs=False)
        overlays.reaches(canvas, self._scene, {r._figure: r.costs for r in self.reaches})
        overlays.attacks(canvas, [bout for reach in self.reaches for bout in reach._bouts])
        canvas.headline("Where each figure can move")


def _row(reach: DungeonReach) -> tuple[str, ...]:
    figure = reach._figure
    cells = figure.name, figure.side, figure.at, figure.facing, figure.move, len(reach) - 1
    risk = listed(reach.free_attacks) or "none", percent(reach.survival)
    return tuple(map(str, (*cells, len(reach.stops), *risk)))
