"""A table's terrain, worked out and indexed once. Every position of a game shares it."""

from __future__ import annotations

import copy
import threading
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from geomove.formations.model.bounding import BoundingBoxes
from geomove.formations.model.geometry import TOLERANCE, with_area
from geomove.formations.model.memo import Memo
from geomove.formations.model.terrain import Terrain

WATER = ("river", "lake")
CROSSINGS = ("ford", "bridge")
# For each kind, the kinds that are taken out of it where they cross it.
_CROSSED_BY = dict.fromkeys(WATER, CROSSINGS) | dict.fromkeys(
    ("wood", "marsh", "field", "wall"), ("road", "bridge")
)


class Patch(NamedTuple):
    """The ground on which a piece of terrain stops or slows a move. It may be in several parts."""

    name: str
    shape: BaseGeometry
    impassable: bool
    cost: int
    kind: str | None


class Landscape:
    """Movement reads its `patches`, and sight its whole pieces. `memo` keeps what rests on it."""

    def __init__(self, terrain: tuple[Terrain, ...]) -> None:
        self.terrain = terrain
        self.by_name = {piece.name: piece for piece in terrain}
        self.has_costs = any(piece.cost > 1 for piece in terrain)
        self.memo = Memo()
        self._this_thread = threading.local()

    @cached_property
    def patches(self) -> list[Patch]:
        """One for each piece that is impassable or slow, less what crosses it."""
        hindering = (piece for piece in self.terrain if piece.impassable or piece.cost > 1)
        patches = (Patch(p.name, self.ground(p), p.impassable, p.cost, p.kind) for p in hindering)
        return [patch for patch in patches if not patch.shape.is_empty]

    def near(self, shape: BaseGeometry) -> list[Patch]:
        """The patches whose bounding boxes meet that of `shape`, in the file's order."""
        return self.around(shape.bounds)

    def around(self, bounds: Sequence[float]) -> list[Patch]:
        return [self.patches[number] for number in self._patch_boxes.near(bounds)]

    def pieces_near(self, shape: BaseGeometry, within: float = 0.0) -> list[Terrain]:
        """The pieces whose bounding boxes come that near to `shape`'s, in the file's order."""
        return [self.terrain[number] for number in self._piece_boxes.near(shape.bounds, within)]

    def overlapping(self, shape: BaseGeometry, kinds: Sequence[str]) -> Iterator[Terrain]:
        """The pieces of those `kinds` that share some ground with `shape`."""
        for piece in self.pieces_near(shape):
            if piece.kind in kinds and piece.shape.relate_pattern(shape, "2********"):
                yield piece

    def ground(self, piece: Terrain) -> BaseGeometry:
        """What is left of a piece once the crossings are taken out. A ford is its wet part."""
        kinds = WATER if piece.kind == "ford" else _CROSSED_BY.get(piece.kind or "", ())
        others = [other.shape for other in self.overlapping(piece.shape, kinds)] if kinds else []
        if piece.kind == "ford":
            return with_area(piece.shape.intersection(shapely.union_all(others)))
        return (
            with_area(piece.shape.difference(shapely.union_all(others))) if others else piece.shape
        )

    def rise_under(self, body: BaseGeometry) -> float:
        """The height of the highest hill that has more than half of `body` on it."""
        half = body.area / 2 + TOLERANCE
        hills = self.overlapping(body, ["hill"]) if self._has_hills else ()
        return max((h.height or 0 for h in hills if (h.shape & body).area > half), default=0)

    def prepared(self, patch: Patch) -> BaseGeometry:
        """The shape of `patch`, indexed for quick tests, for this thread alone.

        GEOS builds that index as it is used, and crashes if two threads use it at once.
        """
        shapes: dict[str, BaseGeometry] = vars(self._this_thread)
        if patch.name not in shapes:
            shapes[patch.name] = copy.copy(patch.shape)
            shapely.prepare(shapes[patch.name])
        return shapes[patch.name]

    @cached_property
    def _has_hills(self) -> bool:
        return any(piece.kind == "hill" for piece in self.terrain)

    @cached_property
    def _patch_boxes(self) -> BoundingBoxes:
        return BoundingBoxes.of([patch.shape for patch in self.patches])

    @cached_property
    def _piece_boxes(self) -> BoundingBoxes:
        return BoundingBoxes.of([piece.shape for piece in self.terrain])
