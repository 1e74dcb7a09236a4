"""What the dungeon's calls answer with."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from geomove.core.drawable import Drawable
from geomove.core.fields import Square
from geomove.core.frozen import trusted_copy
from geomove.core.plain import plain, plain_fields
from geomove.core.results import MappedReach, Plan, Report
from geomove.core.sheet import Sheet
from geomove.core.verdict import Verdict
from geomove.core.words import Message, lines, listing, number, percentage, point, valued
from geomove.dungeon import fights
from geomove.dungeon.fights import Bout, Fight
from geomove.dungeon.pieces import Figure
from geomove.dungeon.scene import Scene

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas, MovingPiece

FACINGS = {
    "N": Message.within("facing", "N"),
    "E": Message.within("facing", "E"),
    "S": Message.within("facing", "S"),
    "W": Message.within("facing", "W"),
}
_NO_SQUARES = Message.within("squares", "none")
_COLUMNS = (
    Message("figure"),
    Message("side"),
    Message.within("square", "at"),
    Message("facing"),
    Message.within("steps", "move"),
    Message("squares in reach"),
    Message("forced stops"),
    Message("free attacks"),
    Message("survival"),
)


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

    def _with_risk(self, text: str, of_any_step: bool = False) -> str:
        """`text`, and under it the free attacks, if there are any."""
        if not self._bouts:
            return text
        names, odds = listing(self.free_attacks), percentage(self.survival)
        if of_any_step:
            risk = Message.plural(
                "Any step brings a free attack from {names}; survival {odds}",
                "Any step brings free attacks from {names}; survival {odds}",
                count=len(self._bouts), names=names, odds=odds,
            )  # fmt: skip
        else:
            risk = Message.plural(
                "It takes a free attack from {names}; survival {odds}",
                "It takes free attacks from {names}; survival {odds}",
                count=len(self._bouts), names=names, odds=odds,
            )  # fmt: skip
        return lines(text, [risk], "  ")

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
        moved = self._figure.moved or self._scene.rules.activations
        return trusted_copy(self._figure, at=at, facing=self.facing, moved=moved)

    def _outcome(self) -> Any:
        if self._bouts:
            return self._fought
        end = self.end
        return self.before.replace(self.name, at=end.at, facing=end.facing, moved=end.moved)

    def _summary(self) -> str:
        at, facing = self.end.at, FACINGS[self.facing]
        if not self.path:
            return Message("stays on {at}, facing {facing}", at=at, facing=facing)
        move = Message.plural(
            "takes {count} step to {at}, facing {facing}",
            "takes {count} steps to {at}, facing {facing}",
            count=len(self.path), at=at, facing=facing,
        )  # fmt: skip
        return self._with_risk(move)

    def to_dict(self) -> dict[str, Any]:
        move = plain_fields(self, "path", "facing") | {"at": plain(self.end.at)}
        return super().to_dict() | move | self._risk_dict()

    def _paint_moving_piece(self, canvas: Canvas) -> MovingPiece | None:
        from geomove.dungeon.draw import ground, overlays

        if not self.path:
            return None
        ground.scene(canvas, self._scene, self._figure, without=self._figure)
        overlays.route(canvas, self._scene, self._figure, [self.path], self.facing, self.legal)
        return overlays.moving_piece(canvas, self._scene, self._figure, self.path)

    def _paint(self, canvas: Canvas) -> None:
        from geomove.dungeon.draw import ground, overlays

        ground.scene(canvas, self._scene, self._figure, self.path)
        overlays.route(canvas, self._scene, self._figure, [self.path], self.facing, self.legal)
        overlays.faults(canvas, self._scene, self._figure.at, self.path, self.violations)
        overlays.attacks(canvas, self._bouts)
        canvas.headline(str(self))


@dataclass(frozen=True, kw_only=True, repr=False)
class ArrivalVerdict(_Risk, Verdict):
    """The verdict on a figure that appears, or rises from a pile of bones."""

    _arrived: Any = field(compare=False)  # the state before any free attack, if the square is free
    _from_bones: bool

    @property
    def end(self) -> Figure:
        """The figure as it arrives, legal or not."""
        return self._figure

    def _outcome(self) -> Any:
        return self._fought if self._bouts else self._arrived

    def _summary(self) -> str:
        at, facing = self._figure.at, FACINGS[self._figure.facing]
        return self._with_risk(
            Message("rises at {at}, facing {facing}", at=at, facing=facing)
            if self._from_bones
            else Message("appears at {at}, facing {facing}", at=at, facing=facing)
        )

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"at": plain(self._figure.at)} | self._risk_dict()

    def _paint(self, canvas: Canvas) -> None:
        from geomove.dungeon.draw import ground, overlays

        ground.scene(canvas, self._scene, self._figure)
        overlays.faults(canvas, self._scene, self._figure.at, (), self.violations)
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
        moves = Message.plural("{count} activation", "{count} activations", count=len(self.legs))
        steps = Message.plural("{count} step", "{count} steps", count=len(self.path))
        way = Message("reaches {to} in {moves}, {steps}", to=self.to, moves=moves, steps=steps)
        return self._with_risk(way)

    def to_dict(self) -> dict[str, Any]:
        route = plain_fields(self, "to", "path", "legs", "activations")
        return super().to_dict() | route | self._risk_dict()

    def _paint(self, canvas: Canvas) -> None:
        from geomove.dungeon.draw import ground, overlays

        ground.scene(canvas, self._scene, self._figure, [*self.path, self.to])
        if not self.found:
            overlays.cross(canvas, self._scene, self.to, Message("no way here"))
        elif self.actions:
            facing = self.actions[-1].arguments.get("facing", self._figure.facing)
            overlays.route(canvas, self._scene, self._figure, self.legs, facing)
            overlays.attacks(canvas, self._bouts)
        canvas.headline(str(self))


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class DungeonReach(_Risk, MappedReach[Square, int]):
    """Maps squares to steps. On those in `stops`, a front arc ends the move."""

    stops: frozenset[Square]

    def __str__(self) -> str:
        stops = [Message("It must stop on {squares}", squares=listing(sorted(self.stops)))]
        reach = lines(self._by_cost(), stops if self.stops else (), "  ")
        return str(self._with_risk(reach, of_any_step=True))

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"stops": plain(self.stops)} | self._risk_dict()

    def _paint(self, canvas: Canvas) -> None:
        from geomove.dungeon.draw import ground, overlays

        ground.scene(canvas, self._scene, self._figure, list(self))
        overlays.reach(canvas, self._scene, self.costs, self.stops)
        overlays.attacks(canvas, self._bouts)
        reach = Message.plural(
            "{name} can move to {count} square", "{name} can move to {count} squares",
            count=len(self) - 1, name=self.name,
        )  # fmt: skip
        canvas.headline(self._with_risk(reach, of_any_step=True))


@dataclass(frozen=True, kw_only=True, repr=False)
class Arcs(Drawable):
    """The squares in the `front` and `rear` arcs of the figure `name`."""

    name: str
    front: frozenset[Square]
    rear: frozenset[Square]
    _scene: Scene = field(compare=False)
    _figure: Figure

    def __str__(self) -> str:
        front, rear = (listing(sorted(arc)) or _NO_SQUARES for arc in (self.front, self.rear))
        arcs = Message("front: {squares}", squares=front), Message("rear: {squares}", squares=rear)
        return str(lines(Message("Arcs of {name}", name=self.name), arcs, "  "))

    def __repr__(self) -> str:
        return f"<Arcs {self.name}: {len(self.front)} front, {len(self.rear)} rear>"

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, "front": plain(self.front), "rear": plain(self.rear)}

    def _paint(self, canvas: Canvas) -> None:
        from geomove.dungeon.draw import ground

        ground.scene(canvas, self._scene, self._figure, own_arcs=True)
        canvas.headline(Message("Arcs of {name}", name=self.name))


@dataclass(frozen=True, kw_only=True, repr=False)
class DungeonReport(Report):
    """Each figure's reach, and what it risks by moving."""

    reaches: tuple[DungeonReach, ...]
    _scene: Scene = field(compare=False)

    @property
    def sheets(self) -> tuple[Sheet, ...]:
        return (Sheet(Message("Reach"), _COLUMNS, tuple(map(_row, self.reaches))),)

    def _paint(self, canvas: Canvas) -> None:
        from geomove.dungeon.draw import ground, overlays

        ground.scene(canvas, self._scene, usual_arcs=False)
        overlays.reaches(canvas, self._scene, {r._figure: r.costs for r in self.reaches})
        overlays.attacks(canvas, [bout for reach in self.reaches for bout in reach._bouts])
        canvas.headline(Message("Where each figure can move"))


def _row(reach: DungeonReach) -> tuple[str, ...]:
    figure = reach._figure
    at = valued(point(figure.at), figure.at)
    facing = valued(FACINGS[figure.facing], figure.facing)
    counts = map(number, (figure.move, len(reach) - 1, len(reach.stops)))
    attackers = listing(reach.free_attacks) or Message.within("free attacks", "none")
    return figure.name, figure.side, at, facing, *counts, attackers, percentage(reach.survival)
