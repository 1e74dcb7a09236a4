"""Several charges by wheels or pivots, which share each edge as evenly as they can.

A charger's *share* is the length of the edge that its front covers. For a given least share, each
charger of an edge has a leftmost and a rightmost place, and the search tries those and the most
central. If that share cannot be had by any order or way, it is lowered by halving.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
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
_SLACK = 10 * TOLERANCE


@dataclass(frozen=True, eq=False)
class _Line:
    """The chargers of one edge, from left to right, each with its room were the others gone."""

    rooms: Sequence[Berth]

    @cached_property
    def best_share(self) -> float:
        """The greatest least share that there is room for, whatever the ways. It may be none."""
        most = min(2 * self.rooms[0].half_edge, *(room.mover.width for room in self.rooms))
        if self.limits(most):
            return most
        return _greatest(lambda share: bool(self.limits(share)), 0.0, most, TOLERANCE / 1000)

    def limits(self, share: float) -> list[Span]:
        """The leftmost and the rightmost place of each, if all can have that share."""
        leftmost, rightmost = self._packed(share, 1), self._packed(share, -1)
        return list(zip(leftmost, rightmost, strict=True)) if leftmost and rightmost else []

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
            if (place := next((a for a, b in starts if a <= b + 1e-9), None)) is None:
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
        names = [room.mover.name for room in line.rooms]
        number, limits = names.index(pair[0].name), line.limits(self._shares[line])
        room, (low, high) = line.rooms[number], limits[number]
        for other in (charge for charge in made if charge.name in names):
            place, its_number = room.place_of(other.end.at), names.index(other.name)
            apart = line.central[number] - line.central[its_number]
            low, high = (
                (max(low, place + apart), high) if apart > 0 else (low, min(high, place + apart))
            )
        if low > high + _SLACK:
            return
        central = min(max(line.central[number], low), high)
        for place in dict.fromkeys(round(place, 6) for place in (central, low, high)):
            aim = room.middle.moved(right=place).point
            verdict = Charge(position, *pair, _REQUEST).aligned_near(aim, _SLACK).plan().verdict
            on_edge = verdict is not None and verdict.edge == room.edge
            if (
                verdict
                and on_edge
                and low - _SLACK <= room.place_of(verdict.end.at) <= high + _SLACK
            ):
                yield verdict


def sharing_edges(
    position: Position, pairs: Sequence[Pair], alone: Sequence[MoveVerdict]
) -> list[MoveVerdict] | None:
    lines, least = _lines(position, pairs, alone), position.rules.engage_gap
    if any(line.best_share < least - TOLERANCE for line in lines):
        return None
    found: list[MoveVerdict] | None = None

    def can_have(shares: Mapping[_Line, float]) -> bool:
        nonlocal found
        searches = (_Sharing(shares, thorough) for thorough in (False, True)[: 1 + has_loners])
        plan = next(filter(None, (search.onward(position, pairs) for search in searches)), None)
        found = plan or found
        return plan is not None

    has_loners = sum(len(line.rooms) for line in lines) < len(pairs)
    if can_have({line: line.best_share for line in lines}) or not lines:
        return found
    shares = dict.fromkeys(lines, least)
    for line in lines if can_have(shares) else ():
        shares[line] = _greatest(
            lambda share: can_have(shares | {line: share}),  # noqa: B023 - it is called at once
            least,
            line.best_share,
            _FINE,
        )
    return found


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
    while high - low > within:
        middle = (low + high) / 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low
