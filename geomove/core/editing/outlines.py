"""Drawing a piece's shape point by point, and reshaping it by its handles."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, ClassVar

import shapely

from geomove.core.editing import marks
from geomove.core.editing.controls import Command, Drag, Feedback, Grip, Marker, Pointer
from geomove.core.fields import Point
from geomove.core.words import Message

# Rounds a point that a hand has placed, given the others of its shape.
Tidy = Callable[[Point, Sequence[Point]], Point]

_MOST_CORNERS = 200  # past which handles would hide the outline
_MERGING = 1 / 8  # of its edge: how near its neighbour a corner is dropped to take it out


class Shape(ABC):
    """A way to give a piece's shape, which is held in its field `key`.

    It is drawn by `least` points. Unless it `has_many`, they finish it, and so does one drag.
    """

    key: ClassVar[str]
    label: ClassVar[str]
    prompt: ClassVar[str]
    least: ClassVar[int] = 2
    has_many: ClassVar[bool] = False

    @abstractmethod
    def fields(self, points: Sequence[Point], tidy: Tidy) -> dict[str, Any]:
        """The fields of a piece that is drawn by those points."""

    @abstractmethod
    def mark(self, points: Sequence[Point]) -> Marker:
        """What to show while it is drawn."""

    def handles(self, name: str, value: Any) -> Iterator[Grip]:
        """The grips of a piece whose field has that `value`."""
        return iter(())

    def dragged(self, value: Any, drag: Drag, to: Point) -> list[Point]:
        """The points that draw it with a handle dragged `to` there."""
        raise NotImplementedError


class Outline(Shape):
    key, label, least, has_many = "outline", Message("Outline"), 3, True
    prompt = Message("Click each corner in turn. Double-click the last, or click the first.")
    is_closed: ClassVar[bool] = True

    def fields(self, points: Sequence[Point], tidy: Tidy) -> dict[str, Any]:
        return {self.key: tuple(points)}

    def mark(self, points: Sequence[Point]) -> Marker:
        return marks.trail([*points, points[0]] if self.is_closed else points)

    def handles(self, name: str, value: Sequence[Point]) -> Iterator[Grip]:
        """One on each corner, and one in the middle of each edge, which makes a new corner."""
        if len(value) > _MOST_CORNERS:
            return
        ends = [*value[1:], *value[: self.is_closed]]
        for part, ((x, y), (next_x, next_y)) in enumerate(zip(value, ends, strict=False)):
            yield Grip("edge", name, part, at=((x + next_x) / 2, (y + next_y) / 2))
        for part, corner in enumerate(value):
            yield Grip("corner", name, part, at=corner)

    def dragged(self, value: Sequence[Point], drag: Drag, to: Point) -> list[Point]:
        """A corner that is dropped on the next one is taken out."""
        points, part = list(value), drag.grip.part
        if drag.grip.kind == "edge":
            return [*points[: part + 1], to, *points[part + 1 :]]
        neighbours = points[part - 1], points[(part + 1) % len(points)]
        merges = any(math.dist(to, n) < _MERGING * math.dist(points[part], n) for n in neighbours)
        points[part : part + 1] = [] if merges and len(points) > self.least else [to]
        return points


class Line(Outline):
    key, label, least, is_closed = "line", Message("Line"), 2, False
    prompt = Message("Click each point along its middle, and double-click the last.")


class Box(Shape):
    key, label = "box", Message("Box")
    prompt = Message("Drag from one corner to the opposite one, or click them both.")

    def fields(self, points: Sequence[Point], tidy: Tidy) -> dict[str, Any]:
        return {"box": shapely.MultiPoint(points).bounds}

    def mark(self, points: Sequence[Point]) -> Marker:
        return marks.outlined(shapely.box(*shapely.MultiPoint(points).bounds))

    def handles(self, name: str, value: Sequence[float]) -> Iterator[Grip]:
        return (Grip("corner", name, part, at=at) for part, at in enumerate(_corners(value)))

    def dragged(self, value: Sequence[float], drag: Drag, to: Point) -> list[Point]:
        return [_corners(value)[drag.grip.part - 2], to]


class Circle(Shape):
    key, label = "circle", Message("Circle")
    prompt = Message("Drag from its middle to its rim, or click them both.")

    def fields(self, points: Sequence[Point], tidy: Tidy) -> dict[str, Any]:
        radius, _ = tidy((math.dist(*points), 0), points)
        return {"circle": (points[0], radius)}

    def mark(self, points: Sequence[Point]) -> Marker:
        return marks.outlined(shapely.Point(points[0]).buffer(math.dist(*points)))

    def handles(self, name: str, value: tuple[Point, float]) -> Iterator[Grip]:
        (x, y), radius = value
        yield Grip("corner", name, at=(x + radius, y))

    def dragged(self, value: tuple[Point, float], drag: Drag, to: Point) -> list[Point]:
        return [value[0], to]


OUTLINE, LINE, BOX, CIRCLE = SHAPES = Outline(), Line(), Box(), Circle()


@dataclass
class Tracing:
    """A `shape` that is being drawn, of the `shapes` allowed. `add` is given its fields."""

    shapes: Sequence[Shape]
    shape: Shape
    add: Callable[[dict[str, Any]], str]
    tidy: Tidy
    points: list[Point] = field(default_factory=list)

    def grips(self) -> list[Grip]:
        if not self.shape.has_many:
            return [] if self.points else [Grip("ground")]
        return [Grip("corner", at=first) for first in self.points[:1] if self.shape is OUTLINE]

    def feedback(self, *more: Point) -> Feedback:
        """As it would be with `more` points."""
        if not (points := [*self.points, *more]):
            return Feedback(self.shape.prompt, hint=Message("Esc gives up."))
        mark = self.shape.mark(points) if len(points) > 1 else marks.trail(points)
        return Feedback(self.shape.prompt, mark=mark)

    def commands(self) -> list[Command]:
        drawing, is_enough = partial(Command, Message("Drawing")), self._is_enough
        shapes = (
            Command(
                Message("Shape"), shape.label, partial(self._use, shape), on=shape is self.shape
            )
            for shape in self.shapes
        )
        return [
            *(shapes if len(self.shapes) > 1 else ()),
            drawing(Message("Finish"), self._finish, ("enter",), is_enough, leading=True),
            drawing(Message("Take a corner back"), self._back, ("backspace",), bool(self.points)),
        ]

    def click(self, pointer: Pointer) -> str | None:
        is_first_again = pointer.on is not None and pointer.on.kind == "corner"
        if is_first_again or (pointer.double and self.points):
            return self._finish() if self._is_enough else None
        if self.points and not self.shape.has_many:
            return self._finish(pointer.at)
        self.points.append(pointer.at)
        return None

    def drop(self, drag: Drag) -> str | None:
        return self._finish(drag.start, drag.end) if drag.grip.kind == "ground" else None

    @property
    def _is_enough(self) -> bool:
        return len(self.points) >= self.shape.least

    def _finish(self, *more: Point) -> str:
        points = [*self.points, *more]
        return self.add(self.shape.fields([self.tidy(at, points) for at in points], self.tidy))

    def _use(self, shape: Shape) -> None:
        self.shape, self.points = shape, []

    def _back(self) -> None:
        self.points.pop()


def handles(piece: Any) -> Iterator[Grip]:
    """The grips by which a piece can be reshaped, if it can."""
    for shape in SHAPES:
        if value := getattr(piece, shape.key, None):
            yield from shape.handles(piece.name, value)


def reshaped(piece: Any, drag: Drag, tidy: Tidy) -> dict[str, Any]:
    """The fields that change when one of those grips is dragged."""
    shape = next(shape for shape in SHAPES if getattr(piece, shape.key, None))
    value, (x, y) = getattr(piece, shape.key), drag.grip.at or drag.start
    others = [grip.at for grip in handles(piece) if grip.at]
    to = tidy((x + drag.shift[0], y + drag.shift[1]), others)
    return shape.fields(shape.dragged(value, drag, to), tidy)


def shifted(ring: Sequence[Point], by: Point) -> list[Point]:
    return [(round(x + by[0], 9), round(y + by[1], 9)) for x, y in ring]


def tidied(point: Point, ring: Sequence[Point]) -> Point:
    """The point, to three figures of the size of `ring`."""
    left, bottom, right, top = shapely.MultiPoint(ring).bounds
    places = max(2 - math.floor(math.log10(max(right - left, top - bottom) or 1)), 0)
    return round(point[0], places), round(point[1], places)


def _corners(box: Sequence[float]) -> list[Point]:
    left, bottom, right, top = box
    return [(left, bottom), (right, bottom), (right, top), (left, top)]
