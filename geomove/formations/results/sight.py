"""A formation's four arcs, and what it can see."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import shapely
from shapely.geometry import mapping
from shapely.geometry.base import BaseGeometry

from geomove.core.drawable import Drawable
from geomove.core.plain import GeoJSON, collection, feature, plain
from geomove.core.state import State
from geomove.core.text import counted
from geomove.core.words import Message, lines, listing
from geomove.formations.model.arcs import ARCS, arc, arc_holding
from geomove.formations.model.geometry import with_area
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import Position, position_of
from geomove.formations.model.sight import View, views_from

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas


@dataclass(frozen=True, kw_only=True, repr=False)
class Arcs(Drawable):
    """The four parts of the table round a formation, between lines at 45° from its corners."""

    before: State
    name: str
    front: BaseGeometry
    left: BaseGeometry
    right: BaseGeometry
    rear: BaseGeometry

    @property
    def __geo_interface__(self) -> GeoJSON:
        return collection(feature(arc, name=self.name, arc=edge) for edge, arc in self._all.items())

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, **{e: plain(mapping(arc)) for e, arc in self._all.items()}}

    def __str__(self) -> str:
        position = position_of(self.before)
        own, held = position[self.name], dict[str, list[str]]()
        for other in position.formations:
            if other.side != own.side:
                held.setdefault(arc_holding(own, other.at), []).append(other.name)
        names = {edge: listing(held.get(edge, [Message("no enemy")])) for edge in ARCS}
        each = (
            Message("in front: {names}", names=names["front"]),
            Message("on its left flank: {names}", names=names["left"]),
            Message("on its right flank: {names}", names=names["right"]),
            Message("in its rear: {names}", names=names["rear"]),
        )
        heading = Message("The arcs of {name}, and the leader points in each", name=self.name)
        return str(lines(heading, each, "  "))

    def __repr__(self) -> str:
        return f"<Arcs of {self.name}>"

    @property
    def _all(self) -> dict[str, BaseGeometry]:
        return {edge: getattr(self, edge) for edge in ARCS}

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.sight import draw_arcs

        draw_arcs(canvas, position_of(self.before), self.name, self._all)
        canvas.headline(str(self))


@dataclass(frozen=True, kw_only=True, repr=False)
class Sight(Drawable):
    """What a formation sees from its leader point, within its front arc."""

    before: State
    name: str

    @cached_property
    def region(self) -> BaseGeometry:
        """The ground that it sees at its own height, with what it sees of each formation."""
        return with_area(shapely.union_all([v.seen for v in (self._of_table, *self._views)]))

    @property
    def seen(self) -> tuple[str, ...]:
        """The formations of which it sees some part, friends too, in the file's order."""
        return tuple(v.target.name for v in self._views if v.target and not v.seen.is_empty)

    @property
    def __geo_interface__(self) -> GeoJSON:
        return feature(self.region, name=self.name, seen=self.seen)

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, "seen": list(self.seen), "region": plain(mapping(self.region))}

    def __str__(self) -> str:
        first = Message("{name} can see no other formation", name=self.name)
        if self.seen:
            first = Message("{name} can see {names}", name=self.name, names=listing(self.seen))
        hidden = (
            Message("hidden by {screens}: {name}", name=v.target.name, screens=listing(v.shadows))
            for v in self._views
            if v.target and v.seen.is_empty
        )
        return str(lines(first, hidden, "  "))

    def __repr__(self) -> str:
        return f"<Sight of {self.name}: {counted(len(self.seen), 'formation')}>"

    @cached_property
    def _of_table(self) -> View:
        position = position_of(self.before)
        return View(position, position.counted(position[self.name]))

    @cached_property
    def _views(self) -> list[View]:
        return views_from(self._of_table.position, self._of_table.viewer)

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.draw.sight import draw_sight

        side = self._of_table.viewer.side
        enemies = [view for view in self._views if view.target and view.target.side != side]
        draw_sight(canvas, self._of_table, self.region, enemies)
        canvas.headline(str(self))


def arcs_of(position: Position, formation: Formation) -> Arcs:
    table, depth = position.top, math.hypot(*position.size)
    clipped = {edge: arc(formation, edge, depth).intersection(table) for edge in ARCS}
    arcs = {edge: shape if shape.area else shapely.Polygon() for edge, shape in clipped.items()}
    return Arcs(before=position.table, name=formation.name, **arcs)
