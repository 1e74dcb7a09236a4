"""The verdict on a move, and the plan for a route."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any, cast

from geomove.core.plain import plain, plain_fields
from geomove.core.plan import Plan
from geomove.core.play import Play
from geomove.core.state import State
from geomove.core.text import counted, listed, percent
from geomove.core.verdict import Verdict
from geomove.eidos import routes, rules
from geomove.eidos.atlas import Atlas
from geomove.eidos.pieces import FACES, Being
from geomove.eidos.rules import Event, Path

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas
    from geomove.core.draw.motion import Motion


@dataclass(frozen=True, kw_only=True, repr=False)
class PathVerdict(Verdict):
    """A verdict on a `path`, with its `cost` and its `events` in order.

    `points` is None before the roll: the path is then legal if the best roll pays for it, and
    `odds` is the chance that the roll will.
    """

    path: Path
    cost: float
    points: float | None
    odds: Fraction
    events: tuple[Event, ...]
    _atlas: Atlas = field(compare=False)

    def _outcome(self) -> Any:
        if self.legal and self.odds < 1:
            return None
        return self.before.replace(self.name, at=self.path[-1]) if self.path else self.before

    def _summary(self) -> str:
        if not self.path:
            return f"stays in {self.before[self.name].at}"
        summary = f"reaches {self.path[-1]} for {counted(self.cost, 'point')}"
        return summary if self.odds == 1 else f"{summary}, if the roll pays ({percent(self.odds)})"

    def __str__(self) -> str:
        return "\n".join([super().__str__(), *numbered(self.events if self.legal else ())])

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | plain_fields(self, "path", "cost", "points", "odds", "events")

    def _told(self) -> str:
        return "\n".join([super()._told(), *map(str, self.events)])

    def _paint_motion(self, canvas: Canvas) -> Motion | None:
        from geomove.core.draw.motion import Motion
        from geomove.eidos import draw, draw_map

        if not self.path:
            return None
        mover, world = self.before[self.name], cast(Any, self.before)
        world.remove(self.name)._paint(canvas)
        draw.path(canvas, self._atlas, mover.at, self.path, self.violations)
        points = [self._atlas.centre(eido) for eido in (mover.at, *self.path)]
        return Motion.along([draw_map.token(canvas, mover, points[0])], points)

    def _paint(self, canvas: Canvas) -> None:
        from geomove.eidos import draw

        self.before._paint(canvas)
        start = self.before[self.name].at
        draw.path(canvas, self._atlas, start, self.path, self.violations)
        draw.events(canvas, self._atlas, self.events if self.legal else ())
        canvas.headline(str(self))


@dataclass(frozen=True, kw_only=True, repr=False)
class Route(Plan):
    """The cheapest `path`, cut into `legs`, one for each roll. `length` is its cost in points."""

    path: Path = ()
    legs: tuple[Path, ...] = ()
    _atlas: Atlas = field(compare=False)

    def _summary(self) -> str:
        if not self.path:
            return "is already there"
        cost = counted(self.length or 0, "point")
        rolls = f" over {len(self.legs)} rolls" if len(self.legs) > 1 else ""
        way = f", by {listed(self.path[:-1])}" if len(self.path) > 1 else ""
        return f"reaches {self.path[-1]} for {cost}{rolls}{way}"

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"path": plain(self.path), "legs": plain(self.legs)}

    def _paint(self, canvas: Canvas) -> None:
        from geomove.eidos import draw

        self.before._paint(canvas)
        draw.path(canvas, self._atlas, self.before[self.name].at, self.path)
        if len(self.legs) > 1:
            ends = ((leg[-1], f"roll {number}") for number, leg in enumerate(self.legs, 1))
            draw.badges(canvas, self._atlas, ends)
        canvas.headline(str(self))


@dataclass(frozen=True)
class Referee:
    """Judges and plans the moves of one being in one state."""

    state: State
    mover: Being
    beings: tuple[Being, ...]
    atlas: Atlas = field(compare=False)

    def check(self, path: Path, points: float | None, ignored: Collection[Being]) -> PathVerdict:
        atlas, mover = self.atlas, self.mover
        costs = rules.step_costs(atlas, mover, path)
        events = tuple(rules.events(atlas, self.beings, mover, path, ignored))
        violations = (
            *rules.not_adjacent(atlas, mover, path),
            *rules.closed(atlas, mover, path),
            *rules.too_far(costs, self.at_most(points), rolled=points is not None),
            *rules.hostile(events, ignored),
        )
        paid = routes.odds_of_paying(mover, costs, 1) if points is None else Fraction(1)
        return PathVerdict(
            before=self.state,
            name=mover.name,
            violations=tuple(sorted(violations, key=lambda violation: violation.step or 0)),
            path=path,
            cost=routes.tidy(sum(costs)),
            points=points,
            odds=Fraction(0) if violations else paid,
            events=events,
            _atlas=atlas,
        )

    def route(self, to: str, points: float | None, avoid_hostile: bool) -> Route:
        atlas, mover, budget = self.atlas, self.mover, self.at_most(points)
        avoid = self.guarded(to) if avoid_hostile else set()
        path = routes.cheapest(atlas, mover, to, budget, avoid)
        common: dict[str, Any] = {"before": self.state, "name": mover.name, "_atlas": atlas}
        if path is None:
            return Route(status="impossible", reason=self._obstacle(to, budget), **common)
        costs = rules.step_costs(atlas, mover, path)
        legs = routes.legs(path, costs, budget)
        moves = ({"name": mover.name, "path": leg, "points": budget} for leg in legs)
        return Route(
            status="found",
            length=routes.tidy(sum(costs)),
            actions=tuple(Play("move", move) for move in moves),
            verdict=self.check(legs[0], budget, ()),
            path=path,
            legs=legs,
            **common,
        )

    def at_most(self, points: float | None) -> float:
        """The points given or, before the roll, the best roll's."""
        return self.mover._points(max(FACES)) if points is None else points

    def guarded(self, to: str) -> set[str]:
        """The Eidos with a hostile being to avoid. The destination cannot be avoided."""
        return {being.at for being in self.beings if being._is_threat} - {to, self.mover.at}

    def _obstacle(self, to: str, budget: float) -> str:
        """Why there is no route, found by lifting one restriction after another."""
        atlas, mover = self.atlas, self.mover
        if mover.cost(terrain := atlas.by_name[to].terrain) is None:
            return f"{to} is {terrain}, which is closed to it"
        if routes.cheapest(atlas, mover, to, budget) is not None:
            return f"every way to {to} meets a hostile being"
        if routes.cheapest(atlas, mover, to) is not None:
            return f"every way to {to} has a step that costs more than {counted(budget, 'point')}"
        if routes.cheapest(atlas, mover._with(travels="air", costs=None), to) is not None:
            return f"every way to {to} crosses terrain that is closed to it"
        return f"no chain of adjacent Eidos joins {mover.at} to {to}"


def numbered(events: Iterable[Event]) -> list[str]:
    return [f"  {number}. {event}" for number, event in enumerate(events, 1)]
