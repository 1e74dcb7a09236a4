"""The rules that keep a move on the table and out of terrain, and that give the body room."""

from __future__ import annotations

from collections.abc import Iterator

import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.verdict import Violation
from geomove.core.words import Message
from geomove.formations.chains.path import Chain
from geomove.formations.model.geometry import TOLERANCE, shapes
from geomove.formations.model.path import Bounds
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position
from geomove.formations.rules.entry import Rule
from geomove.formations.rules.move import Move
from geomove.formations.rules.spacing import KeepsApart


class Impassable(KeepsApart):
    id, words = "impassable", Message("in impassable terrain")

    def broken(self, move: Move) -> Iterator[Violation]:
        for rock in move.rocks:
            shape = move.position.landscape.prepared(rock)
            landed = move.lands and shape.intersects(footprint(move.path.end).core)
            met = [*move.path.overlaps(shape), landed]
            if any(met):
                step, what = _part(move, met.index(True))
                text = Message(
                    "{step} overlaps {name}, which is impassable", step=what, name=rock.name
                )
                yield self.violation(text, other=rock.name, step=step)

    def spare(self, move: Move) -> Iterator[Violation]:
        for rock in move.rocks:
            gaps = move.path.gaps(shapes([rock.shape]))[0].tolist()
            yield from self.passing(move, rock.name, gaps, range(len(gaps)), 0.0)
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
        return _off_the_table(move.position, self.culprit(move, violation))


class NoPassage(KeepsApart):
    """Under `sweep`, the body must have room to slide along each link."""

    id, words = "no-passage", Message("no room for its body")

    def broken(self, move: Move) -> Iterator[Violation]:
        if not move.position.rules.sweep:
            return
        position, cores = move.position, _swept(move, TOLERANCE)
        for name, shape, links in _in_the_way(move, cores):
            if step := next((n + 1 for n in links if shape.intersects(cores[n])), None):
                text = Message("its body cannot pass {name} on link {step}", name=name, step=step)
                yield self.violation(text, other=name, step=step)
        for step, area in enumerate(_swept(move), 1):
            if not area.is_empty and (amount := beyond_edge(position, area.bounds)) > TOLERANCE:
                far = position.units.said(amount, 0)
                text = Message(
                    "its body goes {length} off the table on link {step}", length=far, step=step
                )
                yield self.violation(text, step=step, measured=amount, limit=0)
                return

    def spare(self, move: Move) -> Iterator[Violation]:
        areas = _swept(move) if move.position.rules.sweep else []
        rooms: list[tuple[float, int, str | None]] = [
            (-beyond_edge(move.position, area.bounds), n + 1, None)
            for n, area in enumerate(areas)
            if not area.is_empty
        ]
        for name, shape, links in _in_the_way(move, areas) if rooms else ():
            if move.target is not None and name == move.target.name:
                links = links[:-1]  # the last ends in contact
            rooms += [(shape.distance(areas[n]), n + 1, name) for n in links if areas[n].area]
        if rooms:
            room, step, other = min(rooms, key=lambda entry: entry[0])
            gap = move.position.units.said(room := max(room, 0.0))
            text = Message("its body has {gap} to spare on link {step}", gap=gap, step=step)
            yield self.violation(text, other=other, step=step, measured=room, limit=0)

    def culprit(self, move: Move, violation: Violation) -> BaseGeometry:
        return _swept(move)[(violation.step or 1) - 1]

    def obstacle(self, move: Move, violation: Violation) -> BaseGeometry:
        if violation.other is None:
            return _off_the_table(move.position, self.culprit(move, violation))
        return move.position.outline(violation.other)


def beyond_edge(position: Position, bounds: Bounds) -> float:
    """How far a box is over the table's edge; negative, by its clearance, if it is within."""
    (left, bottom, right, top), (width, depth) = bounds, position.size
    return float(max(-left, -bottom, right - width, top - depth))


def _off_the_table(position: Position, culprit: BaseGeometry) -> BaseGeometry:
    table = shapely.box(0, 0, *position.size)
    return table.union(culprit).envelope.buffer(1, join_style="mitre").difference(table)


def _swept(move: Move, shrink: float = 0.0) -> list[BaseGeometry]:
    assert isinstance(move.path, Chain)
    return move.path.swept(shrink)


def _in_the_way(move: Move, areas: list[BaseGeometry]) -> Iterator[tuple[str, BaseGeometry, range]]:
    """Each piece near the swept `areas`: its name, its shape, and the links on which it counts."""

    def links(other: Formation) -> range:
        fled = move.losses is not None and other.name in move.losses.engaged
        return range(int(fled), len(areas))

    position = move.position
    window = shapely.GeometryCollection(areas).envelope
    if window.is_empty:
        return
    window = window.buffer(move.lookout, join_style="mitre") if move.lookout else window
    for other in position.neighbours(move.path.mover, window, 0):
        yield other.name, other.body, links(other)
    for rock in position.rocks(window):
        yield rock.name, position.landscape.prepared(rock), range(len(areas))


def _part(move: Move, index: int) -> tuple[int | None, str]:
    """The step and the words for a part of the path, or for the landed body after them all."""
    if index == len(move.path.bounds):
        return None, Message("its landing")
    step = move.path.step_of(index)
    return step, move.path.step_name(step)
