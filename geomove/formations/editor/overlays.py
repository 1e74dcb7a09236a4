"""What can be switched on over the table: reach, threats, zones, arcs and sight, and a ruler."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import shapely
from matplotlib.colors import to_rgba
from matplotlib.patches import Patch

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.look import tint
from geomove.core.drawable import Drawable, paint
from geomove.core.editing.controls import Command, Drag, Feedback, Grip, Scene
from geomove.core.editing.tool import SHOW
from geomove.core.fields import Point
from geomove.core.record import Record, history
from geomove.core.words import Message
from geomove.formations.battle.draw import draw_acted
from geomove.formations.draw import shapes
from geomove.formations.draw.scale import draw_dimension, length_text
from geomove.formations.draw.table import draw_table
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import position_of
from geomove.formations.results.verdict import MoveVerdict
from geomove.formations.table import Table

LABEL_ROOM = 3.0  # UD: about a formation's width

_SWITCHES = {
    "reach": (Message("Reach"), "v"),
    "threats": (Message("Threats"), "t"),
    "zones": (Message("Zones"), "z"),
    "arcs": (Message("Arcs"), "k"),
    "sight": (Message("Sight"), "l"),
}
_SEE_THROUGH = 0.4  # the opacity of an overlay that lies on another


class Overlays:
    """`shown` names those that are switched on. `wait` is called ahead of the slow ones."""

    def __init__(self, shown: set[str], wait: Callable[[str], None]) -> None:
        self.shown, self.ruler, self._wait = shown, Ruler(), wait

    def commands(self, *offered: str) -> list[Command]:
        """A switch for each that is `offered`, or else for them all; and the ruler's."""
        switches = (
            Command(
                SHOW, label, partial(self._switch, name), (key,), on=name in self.shown, place="bar"
            )
            for name, (label, key) in _SWITCHES.items()
            if name in offered or not offered
        )
        return [*switches, self.ruler.command()]

    def scene(self, table: Table, mover: Formation | None, *results: Drawable) -> Scene:
        """The table as it concerns `mover`, with the overlays and any other `results` on it."""

        def paint_all(canvas: Canvas) -> None:
            draw_table(canvas, position_of(table), mover, zones="zones" in self.shown)
            for layer in [*self._layers(table, mover), *results]:
                beneath = _areas(canvas)
                paint(layer, canvas)
                for area in _areas(canvas) - beneath if beneath else ():
                    red, green, blue, opacity = to_rgba(area.get_facecolor())
                    area.set_facecolor((red, green, blue, min(opacity, _SEE_THROUGH)))
                    area.set_linewidth(2 * area.get_linewidth())
            if _areas(canvas):
                _outline_open_terrain(canvas, table)
            canvas.frame((0, 0, *table.size), 0)  # a result may have widened it

        return Scene((table, mover, set(self.shown), results), paint_all)

    def _layers(self, table: Table, mover: Formation | None) -> Iterator[Drawable]:
        if "threats" in self.shown:
            self._wait(Message("Working out the threats…"))
            yield from (
                table.threats(side) for side in table.sides if not mover or side != mover.side
            )
        if mover is None:
            return
        if "arcs" in self.shown:
            yield table.arcs(mover.name)
        if "sight" in self.shown:
            yield table.sight(mover.name)
        if "reach" in self.shown and is_plannable(table, mover):
            self._wait("")
            yield table.reach(mover.name)

    def _switch(self, name: str) -> None:
        self.shown ^= {name}


def is_plannable(table: Table, mover: Formation) -> bool:
    return mover.move <= position_of(table).motion.planned_move


def draw_last_moves(canvas: Canvas, record: Record) -> None:
    """Tick each formation that has moved since the other side last did, and show where it stood."""
    table, origins, side = record.now, {}, None
    for played in reversed(list(history(record))):
        if isinstance(played.verdict, MoveVerdict):
            mover = played.before[played.verdict.name]
            if side not in (None, mover.side):
                break
            side, origins[mover.name] = mover.side, mover
    if moved := [formation for formation in table.formations if formation.name in origins]:
        faint: dict[str, Any] = {
            "fill": False,
            "ec": tint(canvas.look.ink, 0.45),
            "lw": 0.6,
            "ls": shapes.DASHED,
        }
        canvas.shape([origins[f.name].body for f in moved], zorder=shapes.ZONES, **faint)
        canvas.key(Message("where it stood"), **faint)
        draw_acted(canvas, moved)


def _outline_open_terrain(canvas: Canvas, table: Table) -> None:
    """An overlay hides it, yet it may slow a move. Terrain of a kind shows through by itself."""
    if outlines := [p.shape for p in table.terrain if not (p.impassable or p.kind)]:
        faint = tint(canvas.look.ink, 0.4)
        canvas.shape(outlines, fill=False, ec=faint, lw=0.6, hatch="..", zorder=shapes.TERRAIN)


def _areas(canvas: Canvas) -> set[Patch]:
    return {patch for patch in canvas.ax.patches if patch.get_zorder() == shapes.AREAS}


_NO_READING = Feedback(
    Message("Drag to measure."), hint=Message("From one formation to another, it gives their gap.")
)


class Ruler:
    """While it `is_on`, every drag measures. `reading` is the last."""

    def __init__(self) -> None:
        self.is_on, self.reading = False, _NO_READING

    def command(self) -> Command:
        return Command(SHOW, Message("Ruler"), self._switch, ("m",), on=self.is_on, place="bar")

    def grips(self) -> list[Grip]:
        return [Grip("ground")] if self.is_on else []

    def measure(self, table: Table, drag: Drag) -> Feedback:
        start, end = (formation_at(table, point) for point in (drag.start, drag.end))
        units, line = position_of(table).units, shapely.LineString([drag.start, drag.end])
        words = units.said(line.length)
        if start and end and start != end:
            line = table.measure(start.name, end.name).line
            gap = units.said(line.length)
            words = Message("{gap} from {one} to {other}", gap=gap, one=start.name, other=end.name)

        def mark(canvas: Canvas, colour: str) -> None:
            draw_dimension(canvas, line, length_text(units, line.length), colour)

        return Feedback(words, None, mark, Message("Esc puts the ruler away."))

    def lay_down(self, table: Table, drag: Drag) -> None:
        self.reading = self.measure(table, drag)

    def put_away(self) -> None:
        self.is_on, self.reading = False, _NO_READING

    def _switch(self) -> None:
        self.is_on, self.reading = not self.is_on, _NO_READING


def formation_at(table: Table, point: Point) -> Formation | None:
    spot = shapely.Point(point)
    return next((formation for formation in table.formations if formation.body.covers(spot)), None)
