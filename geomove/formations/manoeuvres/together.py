"""Several charges by wheels or pivots, which share each edge as evenly as they can.

A charger's *share* is the length of the edge that its front covers. For a given least share, each
charger of an edge has a leftmost and a rightmost place, and the search tries those and the most
central. If that share cannot be had by any order or way, it is lowered by halving.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from itertools import accumulate

from geomove.formations.manoeuvres.aligning import Berth, berth
from geomove.formations.manoeuvres.charge import Charge, check_declaration
from geomove.formations.manoeuvres.move import ManoeuvreMove
from geomove.formations.model.geometry import TOLERANCE, Span
from geomove.formations.model.position import Position, position_of
from geomove.formations.planning.request import Request
from geomove.formations.planning.together import OrderSearch, Pair
from geomove.formations.results.plan import MovePlan
from geomove.formations.results.verdict import MoveVerdict, move_of

# Where the ways limit the least share, it is found to within this many UD.
_FINE = 0.005
# An order of chargers is tried many times over, so each plan gets only a short proof.
_REQUEST = Request(budget=24_000)
_SLACK, _EXACT = 10 * TOLERANCE, TOLERANCE / 1000


@dataclass(frozen=True, eq=False)
class _Line:
    """The chargers of one edge, from left to right, each with its room were the others gone."""

    rooms: Sequence[Berth]

    @property
    def names(self) -> list[str]:
        return [room.mover.name for room in self.rooms]

    @cached_property
    def best_share(self) -> float:
        """The greatest least share that there is room for, whatever the ways. It may be none."""
        most = min(2 * self.rooms[0].half_edge, *(room.mover.width for room in self.rooms))
        return _greatest(lambda share: bool(self._packed(share, 1)), 0.0, most, _EXACT)

    def left_for(self, number: int, share: float, made: Sequence[MoveVerdict]) -> Span:
        """The leftmost and the rightmost place of one, given the charges that are `made`."""
        low, high = (self._packed(share - _EXACT, way)[number] for way in (1, -1))
        for other in (charge for charge in made if charge.name in self.names):
            apart = self.central[number] - self.central[self.names.index(other.name)]
            beside = self.rooms[number].place_of(other.end.at) + apart
            low, high = (max(low, beside), high) if apart > 0 else (low, min(high, beside))
        return low, high

    @cached_property
    def central(self) -> list[float]:
        """The place of each if they stood side by side, in the middle."""
        widths = [room.mover.width for room in self.rooms]
        ends = accumulate(widths)
        return [end - (width + sum(widths)) / 2 for end, width in zip(ends, widths, strict=True)]

    def _packed(self, share: float, way: int) -> list[float]:
        """Their places as far to the left as can be or, with a `way` of -1, to the right."""
        places, taken = [], -math.inf
        for room in self.rooms[::way]:
            half = room.mover.width / 2
            furthest = room.half_edge + half - share
            stretches = sorted(sorted((way * a, way * b)) for a, b in room.stretches)
            starts = ((max(a, taken + half, -furthest), min(b, furthest)) for a, b in stretches)
            if (place := next((a for a, b in starts if a <= b + _EXACT), None)) is None:
                return []
            places.append(way * place)
            taken = place + half
        return places[::way]


class _Sharing(OrderSearch):
    """Gives each charger of a line at least that line's share."""

    def __init__(self, shares: Mapping[_Line, float], thorough: bool) -> None:
        super().__init__(thorough)
        self._lines = {room.mover.name: line for line in shares for room in line.rooms}
        self._shares = shares

    def ways(
        self, position: Position, pair: Pair, rest: Sequence[Pair], made: Sequence[MoveVerdict]
    ) -> Iterator[MoveVerdict]:
        mover, target = pair
        if mover.name in self._lines:
            ways = self._in_line(position, pair, made)
        else:
            ways = super().ways(position, pair, rest, made)
        first = next((charge for charge in made if charge.target == target.name), None)
        if first is None or not position.motion.declares_engagement:
            return ways
        before_any = position_of(first.before)
        return (
            way
            for way in ways
            if way.counter_charge or not check_declaration(before_any, mover, target, way.turns)
        )

    def _in_line(
        self, position: Position, pair: Pair, made: Sequence[MoveVerdict]
    ) -> Iterator[MoveVerdict]:
        line = self._lines[pair[0].name]
        number = line.names.index(pair[0].name)
        room, (low, high) = line.rooms[number], line.left_for(number, self._shares[line], made)
        if low > high + _SLACK:
            return
        central = min(max(line.central[number], low), high)
        for place in dict.fromkeys(round(place, 6) for place in (central, low, high)):
            aim = room.middle.moved(right=place).point
            verdict = Charge(position, *pair, _REQUEST).aligned_near(aim, _SLACK).plan().verdict
            if verdict is None or verdict.edge != room.edge:
                continue
            if low - _SLACK <= room.place_of(verdict.end.at) <= high + _SLACK:
                yield verdict


def sharing_edges(
    position: Position, pairs: Sequence[Pair], alone: Sequence[MoveVerdict]
) -> list[MoveVerdict] | None:
    lines, least = _lines(position, pairs, alone), position.rules.engage_gap
    if any(line.best_share < least - TOLERANCE for line in lines):
        return None
    # Only a charger that has an edge to itself has other ways to try.
    efforts = (False, True) if sum(len(line.rooms) for line in lines) < len(pairs) else (False,)
    plans: list[list[MoveVerdict]] = []

    def can_have(shares: Mapping[_Line, float]) -> bool:
        """Whether some order gives each line that share. If so, it is the last of the `plans`."""
        for thorough in efforts:
            if plan := _Sharing(shares, thorough).onward(position, pairs):
                plans.append(plan)
                return True
        return False

    def can_raise(line: _Line, share: float) -> bool:
        return can_have(shares | {line: share})

    if can_have({line: line.best_share for line in lines}):
        return plans[-1]
    shares = {line: min(least, line.best_share) for line in lines}
    if not (lines and can_have(shares)):
        return None
    for line in lines:
        shares[line] = _greatest(partial(can_raise, line), least, line.best_share, _FINE)
    return plans[-1]


def undeclared(position: Position, pairs: Sequence[Pair]) -> MovePlan | None:
    """The plan of a charger that its fellows on one target keep from declaring, if any does."""
    for mover, target in pairs if position.motion.declares_engagement else ():
        elsewhere = [other.name for other, its_target in pairs if its_target != target]
        charge = Charge(reduce(Position.without, elsewhere, position), mover, target, _REQUEST)
        if not charge.may_declare:
            return charge.plan()
    return None


def _lines(position: Position, pairs: Sequence[Pair], alone: Sequence[MoveVerdict]) -> list[_Line]:
    """One for each edge that several are to be aligned on."""
    cleared = reduce(Position.without, (mover.name for mover, _ in pairs), position)
    rooms: dict[tuple[str, str], list[Berth]] = {}
    for (mover, target), move in zip(pairs, map(move_of, alone), strict=True):
        assert isinstance(move, ManoeuvreMove)
        if move.path.arrival:
            room = berth(cleared, mover, target, move.path.arrival.edge)
            rooms.setdefault((target.name, room.edge), []).append(room)
    shared = (some for some in rooms.values() if len(some) > 1)
    return [_Line(sorted(some, key=lambda room: room.place_of(room.mover.at))) for some in shared]


def _greatest(holds: Callable[[float], bool], low: float, high: float, within: float) -> float:
    """The greatest number from `low` to `high` of which something holds, found by halving."""
    if holds(high):
        return high
    while high - low > within:
        middle = (low + high) / 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low
