"""Moving by a chain of links, as shared code sees it."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely

from geomove.core import shell
from geomove.core.errors import BadArgument
from geomove.core.fields import argument, read_list, read_number
from geomove.core.text import brief
from geomove.core.verdict import Violation
from geomove.core.words import Message, number
from geomove.formations.baseline import Baseline
from geomove.formations.chains.aiming import ChainAiming
from geomove.formations.chains.baseline import ChainBaseline
from geomove.formations.chains.links import last_stretch, near_edges, straight_line, stride
from geomove.formations.chains.move import ChainMove
from geomove.formations.chains.path import Chain, halting_run, lay
from geomove.formations.chains.rules import BOOK, NotStraight, TooShort
from geomove.formations.model import limits
from geomove.formations.model.geometry import (
    NO_LENGTH,
    TOLERANCE,
    Floats,
    Shapes,
    all_boxes,
    all_moved,
    bearing,
    shortest_turn,
)
from geomove.formations.model.losses import Losses
from geomove.formations.model.path import Landings, Turns
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position
from geomove.formations.motion import Motion, Pace
from geomove.formations.results.flight import Flight
from geomove.formations.rules.book import applying, broken
from geomove.formations.rules.move import Move

if TYPE_CHECKING:
    from geomove.formations.draw.painter import Painter
    from geomove.formations.engine.judge import Judge
    from geomove.formations.planning.planner import Planner


# Far more than any move allows; it only keeps a mistake from filling the memory.
_MOST_TURNS = 1_000
# The most lengths of chain in a spread of simple moves. More would only slow the bots down.
_LENGTHS = 6


class ChainMotion(Motion):
    """A move is a turn for each link, and so is a row."""

    book = BOOK
    aiming = ChainAiming
    switches = frozenset(
        {"link_width", "landing", "sweep"}
        | {"charge_zone", "charge_contact", "shortest_slack", "first_met"}
        | {"flight_contact", "flight_arc", "panic_per_base"}
    )
    planned_move = limits.PLANNED_MOVE
    flees = True

    def scouts(self, mover: Formation) -> tuple[str, ...]:
        return footprint(mover).scouts

    def can_move(self, position: Position, mover: Formation) -> bool:
        return mover.move > 0 and not position.engaged(mover)

    def farthest(self, mover: Formation) -> float:
        chain = mover.move * stride(self.rules) + self.rules.link_width + mover.base[1]
        return mover.width / 2 + chain + math.hypot(mover.width, mover.depth)

    def charge_range(self, mover: Formation) -> float:
        """It is measured from the middle of the scout's front edge."""
        chain = self.rules.link_width / 2 + mover.move * stride(self.rules)
        return chain + mover.base[1] + last_stretch(mover, self.rules)

    def enemies_in_range(self, position: Position, mover: Formation) -> list[Formation]:
        furthest = self.charge_range(mover) + TOLERANCE
        near = position.around(mover, footprint(mover).bounds, furthest)
        return [e for e in near if e.side != mover.side and straight_line(mover, e) <= furthest]

    def read(self, value: object, charge: bool = False) -> tuple[float, ...]:
        return argument("turns", value, _read_turns)

    def read_typed(self, text: str) -> Sequence[float]:
        return shell.numbers(text)

    def read_rows(self, value: Any, charge: bool = False) -> Floats:
        fix = "Give an array of chains × links, in degrees, with short chains padded with NaN."
        try:
            array = np.asarray(value)
        except ValueError:  # rows of several lengths
            rows = [self.read(row) for row in value]
            width = max(map(len, rows))
            array = np.array([[*row, *[math.nan] * (width - len(row))] for row in rows])
        if array.shape == (0,):
            array = array.reshape(0, 0)
        if array.ndim != 2 or array.dtype.kind not in "fiu":
            raise BadArgument(f"'turns' is {brief(value)}. {fix}")
        return np.require(array, np.float64, ["C", "A", "W"])

    def with_turns(self, move: Turns, change: Callable[[float], float]) -> Turns:
        return tuple(map(change, move))

    def share_in_words(self, legal: int, count: int) -> str:
        return Message.plural(
            "{legal} of {count} chain legal", "{legal} of {count} chains legal",
            count=count, legal=number(legal),
        )  # fmt: skip

    def lay(
        self,
        position: Position,
        mover: Formation,
        turns: Sequence[float],
        scout: str,
        target: Formation | None = None,
        offset: float = 0.0,
    ) -> Chain:
        chain = lay(mover, turns, scout, self.rules)
        if target is None or not turns:
            return chain
        return dataclasses.replace(chain, run=halting_run(chain, position))

    def paths(
        self,
        mover: Formation,
        rows: Floats,
        scout: str,
        target: Formation | None,
        landings: Landings,
    ) -> Shapes:
        shape, half = footprint(mover), self.rules.link_width / 2
        x, y, facing = near_edges(shape.start(scout), rows, 2 * half)
        lengths = np.where(np.isnan(rows), 0.0, 1.0)
        last = np.arange(len(rows)), np.count_nonzero(lengths, axis=1) - 1
        front_x, front_y = all_moved(*landings, shape.scout_offset(scout), 0.0)
        lengths[last] = np.minimum(np.hypot(front_x - x[last], front_y - y[last]), 1)
        laid = lengths > NO_LENGTH
        links = np.full(rows.shape, None, dtype=object)
        links[laid] = all_boxes(x[laid], y[laid], facing[laid], -half, 0.0, half, lengths[laid])
        return np.asarray(shapely.geometrycollections(links))

    def check_flight(
        self, position: Position, losses: Losses, turns: Sequence[float] | None, scout: str
    ) -> Flight:
        """Whether another chain turns less is not searched for, so that a better planner never
        spoils a record. But a straight way out that is open must be taken.
        """
        flight = partial(Flight, before=position.table, name=losses.mover.name, _losses=losses)
        if losses.survivors is None:
            return flight(status="impossible", violations=())

        judged = partial(_judged_flight, position, losses)
        move, violations = (None, ()) if turns is None else judged(turns, scout)
        if not violations and (turns is None or any(turns)):
            ways = (judged([0.0] * losses.mover.move, s) for s in self.scouts(losses.runner))
            if straight := next((way for way, faults in ways if not faults), None):
                violations = broken(straight, [NotStraight()])
        return flight(status="found" if move else "not-found", violations=violations, _move=move)

    def spread(self, mover: Formation, charge: bool) -> Floats:
        most = min(max(mover.move, 1), self.planned_move)
        return _spread(most, most if charge else min(most, _LENGTHS))

    def pace(self, mover: Formation) -> Pace:
        # The scout lands beyond its last link, and need only come near enough to be engaged.
        reach = mover.move + mover.base[1] + self.rules.engage_gap if mover.move else 0.0
        march = mover.move + mover.base[1] if mover.move else 0.0
        front = abs(footprint(mover).scout_offset("left"))
        return Pace(march, self.rules.link_width, reach, reach + 0.7, front, self.needs_sight)

    def likely_charges(
        self, mover: Formation, scout: str, target: Formation
    ) -> tuple[Floats, float]:
        start = footprint(mover).start(scout)
        x, y = footprint(target).nearest(start.point)
        rows = _towards(min(max(mover.move, 1), self.planned_move)).copy()
        rows[:, 0] = shortest_turn(rows[:, 0] + bearing(x - start.x, y - start.y) - start.facing)
        return rows, straight_line(mover, target) + self.rules.shortest_slack

    @property
    def judge_class(self) -> type[Judge]:
        from geomove.formations.chains.kernel.judge import ChainJudge

        return ChainJudge

    @property
    def planner(self) -> Planner:
        from geomove.formations.chains.planner import ChainPlanner

        return ChainPlanner()

    @property
    def painter(self) -> Painter:
        from geomove.formations.chains.drawing import ChainPainter

        return ChainPainter()

    def baseline(self, position: Position, mover: Formation) -> Baseline:
        return ChainBaseline(position, mover)


def _judged_flight(
    position: Position, losses: Losses, turns: Sequence[float], scout: str
) -> tuple[Move, tuple[Violation, ...]]:
    """It is kept, since every flight is held against the straight ones."""

    def judged() -> tuple[Move, tuple[Violation, ...]]:
        move = ChainMove(position, lay(losses.runner, turns, scout, position.rules), losses=losses)
        return move, broken(move, applying(move) if turns else [TooShort()])

    return position.memo(("flight", losses, tuple(turns), scout), judged)


def _read_turns(value: object) -> tuple[float, ...]:
    fix = "Give a list of finite turns in degrees, one for each link, such as [0, 30, -45]."
    items = read_list(value, fix)
    if len(items) > _MOST_TURNS:
        raise ValueError(f"The limit is {_MOST_TURNS:,} turns.")
    return tuple(read_number(item, fix) + 0.0 for item in items)


@cache
def _spread(most: int, lengths: int) -> Floats:
    """Chains of so many `lengths` that set out in any direction, bend, and turn at the end."""
    firsts = (0, *(sign * turn for turn in (15, 30, 45, 60, 80, 100, 125, 150) for sign in (1, -1)))
    bends, lasts = (0, 25, -25), (0, 30, -30, 60, -60, 90, -90)
    chains = {
        (first, *[bend] * (links - 2), last)[:links]: None
        for links in np.linspace(1, most, lengths).round().astype(int).tolist()
        for first, bend, last in product((*firsts, 180), bends, lasts)
    }
    return _padded(chains, most)


@cache
def _towards(most: int) -> Floats:
    """Chains of every length that head about straight ahead, and may turn again at the end."""
    firsts, lasts = range(-24, 25, 4), range(-90, 91, 15)
    chains = {
        (first, *[0] * (links - 2), last)[:links]: None
        for links in range(1, most + 1)
        for first, last in product(firsts, lasts)
    }
    return _padded(chains, most)


def _padded(chains: Iterable[tuple[int, ...]], most: int) -> Floats:
    return np.array([[*chain, *[math.nan] * (most - len(chain))] for chain in chains], float)
