"""The rules that only wheels and pivots have, and the books of all that each is held to."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate

import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.verdict import Violation
from geomove.core.words import Message, listing
from geomove.formations.manoeuvres.declaring import declared_range
from geomove.formations.manoeuvres.move import ManoeuvreMove
from geomove.formations.model.contacts import edge_of
from geomove.formations.model.geometry import TOLERANCE
from geomove.formations.model.placing import edge_ends
from geomove.formations.rules.allowance import Engaged, NoOrder, TooSharp
from geomove.formations.rules.book import Book
from geomove.formations.rules.charging import FallsShort, OverlapsEnemy
from geomove.formations.rules.entry import Rule
from geomove.formations.rules.ground import Impassable, OffTable
from geomove.formations.rules.shooting import out_of_arc, out_of_sight
from geomove.formations.rules.spacing import CrossesFriend, EndsNearEnemy, EndsNearFriend, NearEnemy

# How far, and how often, it may turn.


class BeyondAllowance(Rule[ManoeuvreMove]):
    """`turns_halt` says that a formation which uses all its turns may not march."""

    id, words = "too-far", Message("beyond its move")

    def __init__(self, turns_halt: bool) -> None:
        self._turns_halt = turns_halt

    def broken(self, move: ManoeuvreMove) -> Iterator[Violation]:
        legs, most, said = move.path.legs, move.path.mover.move, move.position.units.said
        spent = list(accumulate(leg.cost for leg in legs))
        if not legs or spent[-1] <= most + TOLERANCE:
            return
        hindrance = self._hindrance(move)
        allowance = most if hindrance else 2 * most
        if spent[-1] <= allowance + TOLERANCE:
            return
        values = {"cost": said(spent[-1], allowance), "allowance": said(allowance)}
        if hindrance:
            text = Message("it costs {cost}; it has {allowance}, as {why}", why=hindrance, **values)
        else:
            text = Message("it costs {cost}; it has {allowance} on the march", **values)
        over = (leg for leg, cost in zip(legs, spent, strict=True) if cost > allowance + TOLERANCE)
        yield self.violation(text, step=next(over).step, measured=spent[-1], limit=allowance)

    def faulty_steps(self, move: ManoeuvreMove, violation: Violation) -> list[int]:
        return list(range(violation.step or 1, len(move.path.turns) + 1))

    def _hindrance(self, move: ManoeuvreMove) -> str | None:
        """Why the move is no march."""
        path, own = move.path, move.path.mover.traits
        if path.shifts:
            return Message("a shift costs double and is no march")
        if "shambling" in own:
            return Message("it is shambling, and never marches")
        if self._turns_halt and len(path.counted_turns) >= move.turn_limit:
            return Message("it cannot march and use all its pivots")
        slow = move.slow_terrain(starting=True, landing="fly" in own)
        return Message("it cannot march in {name}", name=slow[0]) if slow else None


class TooManyTurns(Rule[ManoeuvreMove]):
    id, words, measures = "too-many-turns", Message("too many turns"), "count"

    def broken(self, move: ManoeuvreMove) -> Iterator[Violation]:
        made, most = move.path.counted_turns, move.turn_limit
        if len(made) > most:
            text = Message(
                "it turns {count} times; its limit is {most}", count=len(made), most=most
            )
            if not most:
                text = Message("only a nimble formation may both shift and pivot")
            yield self.violation(text, step=made[most].step, measured=len(made), limit=most)

    def culprit(self, move: ManoeuvreMove, violation: Violation) -> BaseGeometry:
        return move.path.counted_turns[move.turn_limit].ground.polygon

    def faulty_steps(self, move: ManoeuvreMove, violation: Violation) -> list[int]:
        return [leg.step for leg in move.path.counted_turns[move.turn_limit :]]


# Declaring a charge. None of these depends on the way that it takes.


class _OfTheTarget(Rule[ManoeuvreMove]):
    def culprit(self, move: ManoeuvreMove, violation: Violation) -> BaseGeometry:
        return move.declaration.target.body

    def obstacle(self, move: ManoeuvreMove, violation: Violation) -> BaseGeometry | None:
        return None


class OutOfArc(_OfTheTarget):
    id, words = "out-of-arc", Message("outside the front arc")

    def broken(self, move: ManoeuvreMove) -> Iterator[Violation]:
        return out_of_arc(move.declaration.view, move.declaration.target.name)


class OutOfSight(_OfTheTarget):
    id, words = "out-of-sight", Message("out of sight")

    def broken(self, move: ManoeuvreMove) -> Iterator[Violation]:
        return out_of_sight(move.declaration.view, move.declaration.target.name)


class OutOfRange(_OfTheTarget):
    id, words = "out-of-range", Message("out of range")

    def broken(self, move: ManoeuvreMove) -> Iterator[Violation]:
        charge, said = move.declaration, move.position.units.said
        most, name = (
            declared_range(move.position.rules, charge.mover, move.roll),
            charge.target.name,
        )
        if charge.distance <= most + TOLERANCE:
            return
        values = {"name": name, "gap": said(charge.distance, most), "range": said(most)}
        if move.roll is not None:
            text = Message(
                "it is {gap} from {name}; its roll of {roll} gives a range of {range}",
                roll=move.roll,
                **values,
            )
        elif charge.dice:
            text = Message("it is {gap} from {name}; its range is {range} at best", **values)
        else:
            text = Message("it is {gap} from {name}; its range is {range}", **values)
        yield self.violation(text, other=name, measured=charge.distance, limit=most)

    def culprit(self, move: ManoeuvreMove, violation: Violation) -> BaseGeometry:
        return move.declaration.origin

    def obstacle(self, move: ManoeuvreMove, violation: Violation) -> BaseGeometry:
        return move.declaration.target.body


# Meeting the target, and aligning.


class NeverTouches(Rule[ManoeuvreMove]):
    id, words = FallsShort.id, Message("misses its target")

    def broken(self, move: ManoeuvreMove) -> Iterator[Violation]:
        if (arrival := move.path.arrival) and not arrival.touches:
            name = move.declaration.target.name
            text = Message("going straight ahead, its front never touches {name}", name=name)
            yield self.violation(text, other=name)

    def obstacle(self, move: ManoeuvreMove, violation: Violation) -> None:
        return None


class WrongEdge(Rule[ManoeuvreMove]):
    id, words = "wrong-edge", Message("it must touch this edge")

    def broken(self, move: ManoeuvreMove) -> Iterator[Violation]:
        if (arrival := move.path.arrival) and arrival.touches and arrival.contact is None:
            name = move.declaration.target.name
            edge = edge_of(name, move.declaration.edge)
            text = Message("it does not touch {edge}, in whose arc it starts", edge=edge)
            yield self.violation(text, other=name)

    def culprit(self, move: ManoeuvreMove, violation: Violation) -> BaseGeometry:
        return shapely.LineString(edge_ends(move.declaration.target)[move.declaration.edge])

    def obstacle(self, move: ManoeuvreMove, violation: Violation) -> None:
        return None


class NoRoom(Rule[ManoeuvreMove]):
    id, words = "no-room", Message("no room to align")

    def broken(self, move: ManoeuvreMove) -> Iterator[Violation]:
        if (arrival := move.path.arrival) and arrival.contact and arrival.aligned is None:
            text = no_room_in_words(move, move.berth.in_the_way(arrival.contact))
            yield self.violation(text, other=move.declaration.target.name)

    def culprit(self, move: ManoeuvreMove, violation: Violation) -> BaseGeometry:
        flush = move.without_room
        assert flush is not None
        return flush.body

    def obstacle(self, move: ManoeuvreMove, violation: Violation) -> BaseGeometry | None:
        body, position = self.culprit(move, violation), move.position
        pieces = [position.obstacle(name) for _, name in move.berth.blocked if name is not None]
        taken = shapely.union_all([*pieces, body.difference(position.top)])
        return taken if taken.intersects(body) else None


def no_room_in_words(move: ManoeuvreMove, blockers: list[str | None]) -> str:
    """`blockers` are the names of what is in the way, and None for the table's edge."""
    edge = edge_of(move.berth.target.name, move.berth.edge)
    if not blockers:
        return Message("it cannot share enough of {edge}", edge=edge)
    names = listing(Message("the table's edge") if name is None else name for name in blockers)
    return Message("it has no room to align on {edge}, because of {names}", edge=edge, names=names)


def _book(*allowance: Rule[ManoeuvreMove]) -> Book:
    """Wheels and pivots differ only in the `allowance` of a simple move."""
    start = (NoOrder(), Engaged(Message("it may only fight or shift backward")))
    declaring = (OutOfArc(), OutOfSight(), OutOfRange())
    way = (TooSharp(), CrossesFriend(), Impassable(), OffTable())
    arriving = (OverlapsEnemy[ManoeuvreMove](), NeverTouches(), WrongEdge(), NoRoom())
    return Book(
        ManoeuvreMove,
        entries={
            "move": (*start, *allowance, *way, NearEnemy(), EndsNearFriend(), EndsNearEnemy()),
            "charge": (*start, *declaring, TooManyTurns(), *way, *arriving),
        },
        declaring=declaring,
        standing=(NoRoom(),),
    )


WHEEL_BOOK = _book(BeyondAllowance(turns_halt=False))
PIVOT_BOOK = _book(BeyondAllowance(turns_halt=True), TooManyTurns())
