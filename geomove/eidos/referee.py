"""Putting rules and searches together into results."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Protocol

from geomove.core.play import Play
from geomove.core.state import State
from geomove.core.words import Message
from geomove.eidos import routes, rules
from geomove.eidos.atlas import Atlas
from geomove.eidos.pieces import (
    FACES,
    Being,
    Eido,
    Pair,
    Rules,
    is_threat,
    points_for,
    terrain_words,
)
from geomove.eidos.results import WorldPlan, WorldVerdict
from geomove.eidos.rules import Path


class WorldState(State, Protocol):
    """What is needed here of a World, which stands on a higher layer."""

    @property
    def eidos(self) -> tuple[Eido, ...]: ...
    @property
    def beings(self) -> tuple[Being, ...]: ...
    @property
    def links(self) -> tuple[Pair, ...]: ...
    @property
    def cuts(self) -> tuple[Pair, ...]: ...
    @property
    def rules(self) -> Rules: ...


@dataclass(frozen=True)
class Referee:
    """Judges and plans the moves of one being in one state. `of` gives another's referee."""

    state: WorldState
    mover: Being
    beings: tuple[Being, ...]
    atlas: Atlas = field(compare=False)
    of: Callable[[object, str], Referee] = field(compare=False)

    def check(
        self, path: Path, points: float | None, ignored: Collection[Being], halts: bool = False
    ) -> WorldVerdict:
        atlas, mover = self.atlas, self.mover
        costs = rules.step_costs(atlas, mover, path)
        events = tuple(rules.events(atlas, self.beings, mover, path, ignored, halts))
        violations = (
            *rules.not_adjacent(atlas, mover, path),
            *rules.closed(atlas, mover, path),
            *rules.too_far(costs, self.at_most(points), rolled=points is not None),
            *rules.hostile(events, ignored if path or halts else ()),
        )
        paid = routes.odds_of_paying(mover, costs, 1) if points is None else Fraction(1)
        return WorldVerdict(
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

    def route(self, to: str, points: float | None, avoid_hostile: bool) -> WorldPlan:
        atlas, mover, budget = self.atlas, self.mover, self.at_most(points)
        avoid = self.guarded(to) if avoid_hostile else set()
        path = routes.cheapest(atlas, mover, to, budget, avoid)
        common: dict[str, Any] = {"before": self.state, "name": mover.name, "to": to}
        common["_atlas"] = atlas
        if path is None:
            return WorldPlan(status="impossible", reason=self._obstacle(to, budget), **common)
        costs = rules.step_costs(atlas, mover, path)
        legs = routes.legs(path, costs, budget)
        moves = ({"name": mover.name, "path": leg, "points": budget} for leg in legs)
        return WorldPlan(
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
        return points_for(self.mover, max(FACES)) if points is None else points

    def met_in(self, eido: str) -> list[str]:
        """The beings with whom the mover has an encounter there, unless it ignores them."""
        return rules.met_in(self.beings, self.mover).get(eido, [])

    def guarded(self, to: str) -> set[str]:
        """The Eidos with a hostile being to avoid. The destination cannot be avoided."""
        return {being.at for being in self.beings if is_threat(being)} - {to, self.mover.at}

    def _obstacle(self, to: str, budget: float) -> str:
        """Why there is no route, found by lifting one restriction after another."""
        atlas, mover = self.atlas, self.mover
        if mover.cost(terrain := atlas.by_name[to].terrain) is None:
            return Message(
                "{to} is {terrain}, which is closed to it", to=to, terrain=terrain_words(terrain)
            )
        if routes.cheapest(atlas, mover, to, budget) is not None:
            return Message("every way to {to} meets a hostile being", to=to)
        if routes.cheapest(atlas, mover, to) is not None:
            return Message.plural(
                "every way to {to} has a step that costs more than {count} point",
                "every way to {to} has a step that costs more than {count} points",
                count=budget, to=to,
            )  # fmt: skip
        if routes.cheapest(atlas, replace(mover, travels="air", costs=None), to) is not None:
            return Message("every way to {to} crosses terrain that is closed to it", to=to)
        return Message("no chain of adjacent Eidos joins {start} to {to}", start=mover.at, to=to)
