"""The calls that give advice: on the next turn, and on what a real table does to a move."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import islice
from typing import Self

from geomove.core.dice import Seed, generator
from geomove.core.fields import argument, read_flag, read_whole
from geomove.formations import arguments
from geomove.formations.calls.base import Length, Way
from geomove.formations.calls.refereeing import Refereeing
from geomove.formations.model.units import read_extent, read_gap, read_point
from geomove.formations.results.found_moves import FoundMoves
from geomove.formations.results.plan import MovePlan
from geomove.formations.results.safety import Safety
from geomove.formations.results.threats import Threats
from geomove.formations.results.verdict import move_of
from geomove.studies.shares import Share, share


class Tactics(Refereeing):
    def chance(
        self,
        name: str,
        turns: Way,
        scout: str = "left",
        target: str | None = None,
        error: Length = "2 mm",
        turn_error: float = 2,
        seed: Seed = 0,
        *,
        trials: int = 1000,
    ) -> Share:
        """How often a move is legal when each piece is out by up to `error`, any way at all.

        Each turn is out by up to `turn_error` degrees too. Pieces in contact shift together.
        """
        from geomove.formations.planning.chance import outcomes

        shaken = outcomes(
            move_of(self.check(name, turns, scout, target)),
            self._read("error", error, read_gap),
            arguments.angle("turn_error", turn_error),
            generator(seed),
        )
        return share(list(islice(shaken, argument("trials", trials, read_whole, 1, 1_000_000))))

    def threats(self, side: str) -> Threats:
        """Where each formation of `side` could charge an enemy the size of a point."""
        from geomove.formations.planning.reach import threats

        return threats(self._position, arguments.side(self._position, side))

    def safe_landings(self, name: str, spacing: Length = 1, facings: int = 1) -> Safety:
        """Which landings no enemy could charge next turn, by the charge planner's word.

        It tries one in each square of `spacing`, for each of so many `facings`.
        """
        from geomove.formations.planning.safety import safe_landings

        facings = argument("facings", facings, read_whole, 1, 8)
        return safe_landings(
            self._position,
            self._formation(name),
            self._read("spacing", spacing, read_extent),
            facings,
        )

    def find_moves(
        self,
        name: str,
        safe: bool = False,
        threatens: str | None = None,
        edge: str | None = None,
        screens: str | None = None,
        cuts_off: str | None = None,
        where: Callable[[Self], object] | None = None,
        near: Sequence[Length] | None = None,
        count: int = 5,
        *,
        margin: Length | None = None,
    ) -> FoundMoves:
        """The best `count` simple moves after which all that is asked is true.

        `safe`: no enemy can charge it. `threatens`: it can charge that enemy, on that `edge` if
        one is given. `screens`: no enemy can charge that friend. `cuts_off`: a flight would
        destroy that enemy. `where`: that function of the table is true. The best is the nearest
        to the point `near`, or else the one that moves least.
        """
        from geomove.formations.planning.demands import Demands
        from geomove.formations.planning.find_moves import find_moves

        mover = self._formation(name)
        demands = Demands(
            position=self._position,
            mover=mover,
            safe=argument("safe", safe, read_flag),
            threatens=None if threatens is None else self._enemy(mover, threatens),
            edge=arguments.edge(edge),
            screens=None if screens is None else self._formation(screens),
            cuts_off=None if cuts_off is None else self._enemy(mover, cuts_off),
            where=where,
        )
        return find_moves(
            demands,
            None if near is None else self._read("near", near, read_point),
            argument("count", count, read_whole, 1, 100),
            self._margin(margin) or 0.0,
        )

    def plan_together(self, charges: Sequence[tuple[str, str]]) -> MovePlan:
        """All those (name, target) charges, in an order and by ways that leave each other room."""
        from geomove.formations.planning.together import plan_together

        names = argument("charges", charges, arguments.read_pairs)
        movers = [self._formation(name) for name, _ in names]
        targets = [self._enemy(m, target) for m, (_, target) in zip(movers, names, strict=True)]
        return plan_together(self._position, list(zip(movers, targets, strict=True)))
