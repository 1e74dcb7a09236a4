"""Finding room on a map for its words. Lengths are in mm of paper.

The map is a grid of small cells, each with what it costs to write over it. Of all the places that
are offered for a label, it takes the cheapest. A cost of 1 is about as bad as being 1 mm astray.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.formations.draw.maps.pen import Pen, Type
from geomove.formations.draw.scenery.patterns import inside, leftward
from geomove.formations.draw.scenery.sketch import Sketch
from geomove.formations.model.geometry import Bounds, Floats

_CELL = 0.4
_MOST_CELLS = 700  # along a side
_PAD = 0.35  # round each label
_LEAST_BUSY = 0.04  # the share of a label from which it gets a backing
_TRIED = 60  # places at once, cheapest first


class Label(NamedTuple):
    """Lines of text, centred one under another. It may want a wider `margin` than most."""

    lines: tuple[tuple[str, Type], ...]
    margin: float = 0

    @classmethod
    def of(cls, face: Type, *lines: str) -> Label:
        return cls(tuple((line, face) for line in lines))

    @property
    def half(self) -> Floats:
        """Half its width and height, with some room round it."""
        width = max(face.width(text) for text, face in self.lines)
        height = sum(face.height for _, face in self.lines)
        return np.array([width / 2 + 2 * _PAD + self.margin, height / 2 + _PAD / 2 + self.margin])

    def points(self, centres: Floats, angles: Any, spacing: float) -> Floats:
        """For each of `centres`, points all over the label when it is there."""
        across, up = (np.linspace(-h, h, int(2 * h / spacing) + 2) for h in self.half)
        along, above = (part.ravel()[:, None] for part in np.meshgrid(across, up))
        turns = np.radians(np.broadcast_to(angles, len(centres)))
        ways = np.column_stack([np.cos(turns), np.sin(turns)])[:, None]
        points: Floats = centres[:, None] + along * ways + above * leftward(ways)
        return points


class Offer(NamedTuple):
    """Places for the middle of a label, with what each `costs` for being where it is."""

    label: Label
    centres: Floats
    costs: Any
    angles: Any = 0


class Place(NamedTuple):
    label: Label
    centre: Floats
    angle: float
    cost: float = 0
    name: str = ""
    backed: bool = False

    @property
    def box(self) -> BaseGeometry:
        corners = self.label.points(self.centre[None], self.angle, np.inf)[0]
        return shapely.Polygon(corners[[0, 1, 3, 2]])


class Lettering:
    """The room within `frame`. `places` are those taken so far."""

    def __init__(self, frame: Bounds) -> None:
        self.frame = frame
        self.places: list[Place] = []
        size = np.subtract(frame[2:], frame[:2])
        self._cell = max(_CELL, float(size.max()) / _MOST_CELLS)
        # One more cell all round stands for everything outside.
        self._origin = np.array(frame[:2]) - self._cell
        cells = np.floor(size / self._cell).astype(int)
        self._costs = np.pad(np.zeros(cells), 1, constant_values=np.inf)
        self._busy = np.zeros(self._costs.shape, bool)

    def copy(self) -> Lettering:
        other = Lettering(self.frame)
        other.places = self.places.copy()
        other._costs, other._busy = self._costs.copy(), self._busy.copy()
        return other

    def avoid(self, shape: BaseGeometry, cost: float = np.inf, busy: bool = False) -> None:
        """Each square mm of `shape` costs so much. Words over what is `busy` get a backing."""
        for part in (part for part in shapely.get_parts(shape) if not part.is_empty):
            (left, bottom), (right, top) = self._cells(np.reshape(part.bounds, (2, 2)))
            window = np.s_[left : right + 1, bottom : top + 1]
            middles = (np.moveaxis(np.mgrid[window], 0, 2) + 0.5) * self._cell + self._origin
            covered = inside(part, middles)
            self._costs[window][covered] += cost
            self._busy[window] |= covered & busy

    def avoid_line(self, line: BaseGeometry, cost: float = 2, busy: bool = True) -> None:
        self.avoid(line.buffer(self._cell, quad_segs=1), cost, busy)

    def cost_along(self, line: BaseGeometry) -> float:
        """What a line would cross."""
        points = shapely.get_coordinates(line.interpolate(np.arange(0, line.length + 1)))
        return float(np.minimum(self._costs[*self._cells(points).T], 3).sum())

    def is_free(self, shape: BaseGeometry) -> bool:
        """Whether its outline is on the map, and off all that must be seen."""
        points = shapely.get_coordinates(shape.segmentize(self._cell))
        return bool(np.isfinite(self._costs[*self._cells(points).T]).all())

    def best(self, offers: Iterable[Offer]) -> Place | None:
        """None if each place is off the map, or over something that must be seen."""
        best = None
        for label, centres, costs, angles in offers:
            costs, angles = (np.broadcast_to(each, len(centres)) for each in (costs, angles))
            order = np.argsort(costs, kind="stable")
            for some in (order[start : start + _TRIED] for start in range(0, len(order), _TRIED)):
                if best is not None and costs[some[0]] >= best.cost:
                    break
                cells = self._cells(label.points(centres[some], angles[some], self._cell))
                covered = self._costs[cells[..., 0], cells[..., 1]].mean(axis=1)
                totals = costs[some] + 4 * label.half.prod() * covered
                if totals.min() < (np.inf if best is None else best.cost):
                    chosen = some[totals.argmin()]
                    best = Place(label, centres[chosen], angles[chosen], float(totals.min()))
        return best

    def take(self, place: Place | None, name: str = "", backed: bool = True) -> None:
        """`name` gives its id in an SVG file. It is `backed` only if it is over something busy."""
        if place is not None:
            points = place.label.points(place.centre[None], place.angle, self._cell)[0]
            busy = self._busy[*self._cells(points).T].mean() > _LEAST_BUSY
            self.places.append(place._replace(name=name, backed=bool(backed and busy)))
            self.avoid(place.box.buffer(self._cell, join_style="mitre"))

    def write(self, pen: Pen) -> None:
        backings = []
        for place in self.places:
            label, centre, angle, _, name, backed = place
            if backed:
                backings.append(place.box.buffer(-0.9).buffer(0.8, quad_segs=3))
            up = np.array([-np.sin(np.radians(angle)), np.cos(np.radians(angle))])
            top = sum(face.height for _, face in label.lines) / 2
            for text, face in label.lines:
                at = centre + up * (top - face.height / 2)
                pen.write(text, at, face, "center", angle, gid=name and f"label-{name[:40]}")
                top -= face.height
        sketch = Sketch()
        sketch.fill(backings, "white", alpha=0.8)
        pen.draw(sketch, zorder=19)

    def _cells(self, points: Floats) -> Any:
        cells = np.floor((points - self._origin) / self._cell).astype(int)
        return np.clip(cells, 0, np.subtract(self._costs.shape, 1))


def hung(half: Floats, points: Floats, ways: Floats, gap: Any) -> Floats:
    """A label's middle, when it is `gap` clear of an edge at each point that faces that way."""
    centres: Floats = points + ways * (np.abs(ways) @ half + gap)[:, None]
    return centres


def wordings(face: Type, text: str, widest: float = 34) -> list[tuple[Label, float]]:
    """`text` on one line and on more, each with what that costs."""
    whole = face.width(text)
    longest = min(max(map(face.width, text.split() or [""])), widest) + 0.01
    forms: dict[tuple[str, ...], float] = {}
    for share, cost in ((1.01, 0), (0.62, 4), (0.45, 9)):
        lines = tuple(face.wrapped(text, max(share * min(whole, 3 * widest), longest)))
        forms.setdefault(lines, cost + max(share * whole - widest, 0))
    return [(Label.of(face, *lines), cost) for lines, cost in forms.items() if lines]
