"""What the shared planners ask of each motion."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar

from shapely.geometry.base import BaseGeometry

from geomove.formations.model.losses import Losses
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import Position
from geomove.formations.planning.approach import Passage
from geomove.formations.planning.request import Request
from geomove.formations.planning.route import Aim, search_route
from geomove.formations.planning.together import Pair, in_some_order
from geomove.formations.results.flight import Flight
from geomove.formations.results.plan import MovePlan
from geomove.formations.results.verdict import MoveVerdict
from geomove.formations.search.guides import Guide
from geomove.formations.search.space import Space


class Planner(ABC):
    # A route has too many moves to try everywhere, so its search follows the ways round obstacles.
    follows_ways: ClassVar[bool]

    # Simple moves.

    @abstractmethod
    def spaces(
        self,
        position: Position,
        mover: Formation,
        target: Formation | None = None,
        margin: float = 0.0,
    ) -> list[Space]:
        """Spaces that between them hold all its simple moves, or all its charges on `target`."""

    @abstractmethod
    def reach_breadth(self, mover: Formation) -> int:
        """How widely to search for its reach. A longer move has more narrow gaps to find."""

    @abstractmethod
    def out_of_reach(self, position: Position, nearest: MoveVerdict, aim: Aim, miss: str) -> str:
        """Why no move lands on `aim`. `miss` says how far off the `nearest` is."""

    @abstractmethod
    def passage(self, position: Position, mover: Formation, to: Aim | Formation) -> Passage:
        """What it needs of the ground to get there in several moves."""

    # Charges.

    @abstractmethod
    def plan_charge(
        self, position: Position, mover: Formation, target: Formation, request: Request
    ) -> MovePlan:
        """The best legal charge, or why there is none."""

    @abstractmethod
    def can_charge(
        self, position: Position, mover: Formation, target: Formation, edge: str | None
    ) -> bool:
        """Whether `plan_charge` would find one."""

    def plan_aimed_charge(
        self, guide: Guide, aim: Aim, target: Formation, request: Request
    ) -> MovePlan:
        """A charge that lands on `aim`."""
        return search_route(guide, aim, target, request)

    def joint_refusal(self, position: Position, pairs: Sequence[Pair]) -> MovePlan | None:
        """The failed plan of any charge that the rules forbid for being made with the others."""
        return None

    def together(
        self, position: Position, pairs: Sequence[Pair], alone: Sequence[MoveVerdict]
    ) -> list[MoveVerdict] | None:
        """All those charges, in the order of play. Each could be made `alone` in that way."""
        return in_some_order(position, pairs)

    @abstractmethod
    def other_charges(
        self, position: Position, best: MoveVerdict, pair: Pair, rest: Sequence[Pair]
    ) -> Iterator[MoveVerdict]:
        """Other ways to make the `best` charge of a `pair`, which may leave the `rest` room."""

    @abstractmethod
    def chargeable(
        self, position: Position, mover: Formation, taken: BaseGeometry
    ) -> BaseGeometry | None:
        """Where it could move to charge a point. The ground that is `taken` may be left out."""

    # Flights.

    def plan_flight(self, position: Position, losses: Losses, request: Request) -> Flight:
        """For a motion that `flees`: the way out that turns least."""
        raise NotImplementedError
