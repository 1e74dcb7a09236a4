"""The rules on how far and how often a formation may wheel or pivot."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate

import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.verdict import Violation
from geomove.core.words import Message, listing
from geomove.formations.manoeuvres.declaring import charge_range
from geomove.formations.manoeuvres.move import SteppedMove
from geomove.formations.model.contacts import edge_of
from geomove.formations.model.geometry import TOLERANCE
from geomove.formations.model.pieces import footprint
from geomove.formations.model.placing import edge_ends
from geomove.formations.rules.allowance import TooFar
from geomove.formations.rules.charging import FallsShort
from geomove.formations.rules.entry import Rule


class BeyondAllowance(Rule[SteppedMove]):
    """`turns_halt` says that a formation which uses all its turns may not march."""

    id, words = TooFar.id, TooFar.words

    def __init__(self, turns_halt: bool) -> None:
        self._turns_halt = turns_halt

    def broken(self, move: SteppedMove) -> Iterator[Violation]:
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

    def faulty_steps(self, move: SteppedMove, violation: Violation) -> list[int]:
        return list(range(violation.step or 1, len(move.path.turns) + 1))

    def _hindrance(self, move: SteppedMove) -> str | None:
        """Why the move is no march."""
        path, position = move.path, move.position
        if path.legs[0].shifts:
            return Message("a shift costs double and is no march")
        if self._turns_halt and len(path.turning) >= move.turn_limit:
            return Message("it cannot march and use all its pivots")
        for piece in position.slow_terrain(move.window.union(path.mover.body)):
            shape = position.landscape.prepared(piece)
            if path.overlaps(shape).any() or shape.intersects(footprint(path.mover).core):
                return Message("it cannot march in {name}", name=piece.name)
        return None


class TooManyTurns(Rule[SteppedMove]):
    id, words, measures = "too-many-turns", Message("too many turns"), "count"

    def broken(self, move: SteppedMove) -> Iterator[Violation]:
        made, most = move.path.turning, move.turn_limit
        if len(made) > most:
            text = Message(
                "it turns {count} times; its limit is {most}", count=len(made), most=most
            )
            yield self.violation(text, step=made[most].step, measured=len(made), limit=most)

    def culprit(self, move: SteppedMove, violation: Violation) -> BaseGeometry:
        return move.path.turning[move.turn_limit].ground.polygon

    def faulty_steps(self, move: SteppedMove, violation: Violation) -> list[int]:
        return [leg.step for leg in move.path.turning[move.turn_limit :]]


class _OfTheTarget(Rule[SteppedMove]):
    def culprit(self, move: SteppedMove, violation: Violation) -> BaseGeometry:
        return move.declaration.target.body

    def obstacle(self, move: SteppedMove, violation: Violation) -> BaseGeometry | None:
        return None


class OutOfArc(_OfTheTarget):
    id, words = "out-of-arc", Message("outside the front arc")

    def broken(self, move: SteppedMove) -> Iterator[Violation]:
        if move.declaration.view.in_arc.is_empty:
            name = move.declaration.target.name
            text = Message("no part of {name} is in its front arc", name=name)
            yield self.violation(text, other=name)


class OutOfSight(_OfTheTarget):
    id, words = "out-of-sight", Message("out of sight")

    def broken(self, move: SteppedMove) -> Iterator[Violation]:
        view, name = move.declaration.view, move.declaration.target.name
        if not view.in_arc.is_empty and view.seen.is_empty:
            screens = listing(view.shadows)
            text = Message("it cannot see {name} past {screens}", name=name, screens=screens)
            yield self.violation(text, other=name)


class OutOfRange(_OfTheTarget):
    id, words = "out-of-range", Message("out of range")

    def broken(self, move: SteppedMove) -> Iterator[Violation]:
        charge, said = move.declaration, move.position.units.said
        most, name = charge_range(move.position.rules, charge.mover, move.roll), charge.target.name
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

    def culprit(self, move: SteppedMove, violation: Violation) -> BaseGeometry:
        return move.declaration.origin

    def obstacle(self, move: SteppedMove, violation: Violation) -> BaseGeometry:
        return move.declaration.target.body


DECLARING = (OutOfArc(), OutOfSight(), OutOfRange())


class NeverTouches(Rule[SteppedMove]):
    id, words = FallsShort.id, Message("misses its target")

    def broken(self, move: SteppedMove) -> Iterator[Violation]:
        if (arrival := move.path.arrival) and not arrival.touches:
            name = move.declaration.target.name
            text = Message("going straight ahead, its front never touches {name}", name=name)
            yield self.violation(text, other=name)

    def obstacle(self, move: SteppedMove, violation: Violation) -> None:
        return None


class WrongEdge(Rule[SteppedMove]):
    id, words = "wrong-edge", Message("it must touch this edge")

    def broken(self, move: SteppedMove) -> Iterator[Violation]:
        if (arrival := move.path.arrival) and arrival.touches and arrival.contact is None:
            name = move.declaration.target.name
            edge = edge_of(name, move.declaration.edge)
            text = Message("it does not touch {edge}, in whose arc it starts", edge=edge)
            yield self.violation(text, other=name)

    def culprit(self, move: SteppedMove, violation: Violation) -> BaseGeometry:
        return shapely.LineString(edge_ends(move.declaration.target)[move.declaration.edge])

    def obstacle(self, move: SteppedMove, violation: Violation) -> None:
        return None


class NoRoom(Rule[SteppedMove]):
    id, words = "no-room", Message("no room to align")

    def broken(self, move: SteppedMove) -> Iterator[Violation]:
        if (arrival := move.path.arrival) and arrival.contact and arrival.aligned is None:
            text = no_room_in_words(move, move.berth.in_the_way(arrival.contact))
            yield self.violation(text, other=move.declaration.target.name)

    def culprit(self, move: SteppedMove, violation: Violation) -> BaseGeometry:
        flush = move.without_room
        assert flush is not None
        return flush.body

    def obstacle(self, move: SteppedMove, violation: Violation) -> BaseGeometry | None:
        body, position = self.culprit(move, violation), move.position
        pieces = [position.outline(name) for _, name in move.berth.blocked if name is not None]
        taken = shapely.union_all([*pieces, body.difference(shapely.box(0, 0, *position.size))])
        return taken if taken.intersects(body) else None


def no_room_in_words(move: SteppedMove, blockers: list[str | None]) -> str:
    """`blockers` are the names of what is in the way, and None for the table's edge."""
    edge = edge_of(move.declaration.target.name, move.declaration.edge)
    if not blockers:
        return Message("it cannot share enough of {edge}", edge=edge)
    names = listing(Message("the table's edge") if name is None else name for name in blockers)
    return Message("it has no room to align on {edge}, because of {names}", edge=edge, names=names)
