"""The rules that keep a move on the table and out of terrain."""

from __future__ import annotations

from collections.abc import Iterator

from shapely.geometry.base import BaseGeometry

from geomove.core.verdict import Violation
from geomove.core.words import Message
from geomove.formations.model.geometry import TOLERANCE, Bounds, shapes
from geomove.formations.model.pieces import footprint
from geomove.formations.model.position import Position
from geomove.formations.rules.entry import Rule
from geomove.formations.rules.move import Move
from geomove.formations.rules.spacing import KeepsApart


class Impassable(KeepsApart[Move]):
    id, words = "impassable", Message("in impassable terrain")

    def broken(self, move: Move) -> Iterator[Violation]:
        for rock in move.rocks:
            shape = move.position.landscape.prepared(rock)
            landed = move.lands and shape.intersects(footprint(move.path.end).core)
            barred = move.barred_by(rock)
            met = [
                *(hit and n in barred for n, hit in enumerate(move.path.overlaps(shape))),
                landed,
            ]
            if any(met):
                step, what = _part(move, met.index(True))
                text = Message(
                    "{step} overlaps {name}, which is impassable", step=what, name=rock.name
                )
                yield self.violation(text, other=rock.name, step=step)

    def spare(self, move: Move) -> Iterator[Violation]:
        for rock in move.rocks:
            gaps = move.path.gaps(shapes([rock.shape]))[0].tolist()
            yield from self.passing(move, rock.name, gaps, move.barred_by(rock), 0.0)
            if move.lands:
                yield self.ending(move, rock.name, move.path.end.body.distance(rock.shape), 0.0)


class OffTable(Rule[Move]):
    id, words = "off-table", Message("off the table")

    def broken(self, move: Move) -> Iterator[Violation]:
        for index, bounds in enumerate(move.bounds):
            if (amount := beyond_edge(move.position, bounds)) > TOLERANCE:
                step, what = _part(move, index)
                far = move.position.units.said(amount, 0)
                text = Message("{step} goes {length} off the table", step=what, length=far)
                yield self.violation(text, step=step, measured=amount, limit=0)
                return

    def spare(self, move: Move) -> Iterator[Violation]:
        if not (rooms := [-beyond_edge(move.position, bounds) for bounds in move.bounds]):
            return
        room = max(min(rooms), 0.0)
        step, what = _part(move, rooms.index(min(rooms)))
        gap = move.position.units.said(room)
        text = Message("{step} is {gap} from the table's edge", step=what, gap=gap)
        yield self.violation(text, step=step, measured=room, limit=0)

    def obstacle(self, move: Move, violation: Violation) -> BaseGeometry:
        return off_the_table(move.position, self.culprit(move, violation))


def beyond_edge(position: Position, bounds: Bounds) -> float:
    """How far a box is over the table's edge; negative, by its clearance, if it is within."""
    (left, bottom, right, top), (width, depth) = bounds, position.size
    return float(max(-left, -bottom, right - width, top - depth))


def off_the_table(position: Position, culprit: BaseGeometry) -> BaseGeometry:
    table = position.top
    return table.union(culprit).envelope.buffer(1, join_style="mitre").difference(table)


def _part(move: Move, index: int) -> tuple[int | None, str]:
    """The step and the words for a part of the path, or for the landed body after them all."""
    if index == len(move.path.bounds):
        return None, Message("its landing")
    step = move.path.step_of(index)
    return step, move.path.step_name(step)
