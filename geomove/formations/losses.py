"""What a flight costs, and which way it goes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.errors import BadArgument
from geomove.core.text import listed
from geomove.formations import layouts
from geomove.formations.geometry import TOLERANCE, Floats, Pose, Rect
from geomove.formations.ground import Ground
from geomove.formations.pieces import Formation
from geomove.formations.placing import EDGES, edge_middle

PANIC_A_BASE = 2

_TIE = 1e-4
_OPPOSITE = {"front": "rear", "rear": "front", "left": "right", "right": "left"}


@dataclass(frozen=True)
class Losses:
    """`mover` flees from `threat`, which is at its `edge`, and leaves the bases `lost`."""

    mover: Formation
    engaged: tuple[str, ...]
    threat: Formation
    edge: str
    lost: tuple[shapely.Polygon, ...]
    survivors: Formation | None

    @cached_property
    def runner(self) -> Formation:
        """The survivors where they stand, taken as a formation that faces the way out."""
        assert self.survivors is not None
        layout, base = self.survivors.layout, self.survivors.base
        for _ in range(EDGES[_OPPOSITE[self.edge]] // 90):
            layout, base = layouts.faced_right(layout), (base[1], base[0])
        return _reshaped(self.survivors, layout, base=base)._placed(
            edge_middle(self.survivors, _OPPOSITE[self.edge])
        )

    def carried(self, landed: Formation) -> Formation:
        """The survivors with their own front again, once the runner has `landed`."""
        assert self.survivors is not None
        back = -EDGES[_OPPOSITE[self.edge]] % 360
        own_front = next(edge for edge, angle in EDGES.items() if angle == back)
        return self.survivors._placed(edge_middle(landed, own_front))


def losses(ground: Ground, mover: Formation, away_from: Formation | None) -> Losses:
    engaged = ground.engaged(mover)
    if not engaged:
        gap = ground.units.said(ground.rules.engage_gap)
        raise BadArgument(f"{mover.name} cannot flee: no enemy is less than {gap} from it.")
    names = tuple(enemy.name for enemy, _ in engaged)
    if away_from and away_from.name not in names:
        raise BadArgument(
            f"{mover.name} is not engaged with {away_from.name}. Name {listed(names, 'or')}."
        )
    within = {enemy.name: gap + ground.rules.contact_slack + TOLERANCE for enemy, gap in engaged}

    def in_contact(formation: Formation, other: Formation, enemy: Formation) -> np.ndarray:
        return shapely.distance(formation.bases, other.body) <= within[enemy.name]

    threat = max(
        (enemy for enemy, _ in engaged),
        key=lambda enemy: (in_contact(enemy, mover, enemy).sum(), enemy == away_from),
    )
    cells = layouts.cells(mover.layout)
    gone = np.any([in_contact(mover, enemy, enemy) for enemy, _ in engaged], axis=0)
    gone |= [row == 0 for row, _ in cells]
    lost = tuple(base for base, is_gone in zip(mover.bases, gone, strict=True) if is_gone)
    left = {cell for cell, is_gone in zip(cells, gone, strict=True) if not is_gone}
    edge = _threatened_edge(mover, threat, within[threat.name])
    return Losses(mover, names, threat, edge, lost, _survivors(mover, left, len(lost)))


def _survivors(mover: Formation, left: set[tuple[int, int]], removed: int) -> Formation | None:
    marks = tuple(
        "".join("X" if (row, column) in left else "." for column in range(mover.files))
        for row in range(mover.ranks)
    )
    layout, row, column = layouts.trimmed(marks)
    if not layout:
        return None
    across = (column + len(layout[0]) / 2 - mover.files / 2) * mover.base[0]
    reshaped = _reshaped(mover, layout, panic=mover.panic + PANIC_A_BASE * removed)
    return reshaped._placed(mover._pose.moved(across, -row * mover.base[1]))


def _reshaped(formation: Formation, layout: layouts.Layout, **changes: object) -> Formation:
    return formation._with_trusted(
        layout=layout, files=len(layout[0]), ranks=len(layout), **changes
    )


def _threatened_edge(mover: Formation, threat: Formation, within: float) -> str:
    left_rear, right_rear, right_front, left_front = np.array(mover._pose.corners(mover._frame))
    sides = {
        "front": (left_front, right_front),
        "rear": (left_rear, right_rear),
        "left": (left_rear, left_front),
        "right": (right_rear, right_front),
    }
    lengths = {edge: _length_near(*ends, threat, within) for edge, ends in sides.items()}
    gaps = {
        edge: threat.body.distance(shapely.Point(edge_middle(mover, edge).point))
        for edge, length in lengths.items()
        if length >= max(lengths.values()) - _TIE
    }
    return next(edge for edge, gap in gaps.items() if gap <= min(gaps.values()) + _TIE)


def _length_near(start: Floats, end: Floats, other: Formation, within: float) -> float:
    """How much of a line is no further than `within` from a body. A buffer would be inexact."""
    start, end = other._pose.seen(np.array([start, end]))
    length = float(np.linalg.norm(end - start))
    line, axis = shapely.LineString([start, end]), Pose(0, 0, 0)
    spans: list[BaseGeometry] = []
    for left, rear, right, front in other._cover:
        # Within reach of a rectangle: two larger rectangles, and a circle at each corner.
        for rect in (
            Rect(left - within, rear, right + within, front),
            Rect(left, rear - within, right, front + within),
        ):
            ends = shapely.get_coordinates(line.intersection(axis.box(rect)))
            if len(ends) == 2:
                spans.append(_span(*sorted(np.linalg.norm(ends - start, axis=1))))
        for corner in np.array(axis.corners(Rect(left, rear, right, front))) - start:
            along = float(corner @ (end - start)) / length
            if (room := within**2 - float(corner @ corner) + along**2) > 0:
                spans.append(_span(along - room**0.5, along + room**0.5))
    return shapely.union_all(spans).intersection(_span(0, length)).area


def _span(low: float, high: float) -> BaseGeometry:
    """A stretch of a line as a strip 1 wide, so that Shapely can unite them."""
    return shapely.box(low, 0, high, 1)
