"""Setting a scenario up: terrain of each kind, deployment zones, objectives and the briefing."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from geomove.core.checked import changed
from geomove.core.document import Document
from geomove.core.editing import marks
from geomove.core.editing.controls import (
    Command,
    Drag,
    Feedback,
    Field,
    Form,
    Grip,
    Marker,
    Pointer,
)
from geomove.core.editing.forms import Change, typed_field
from geomove.core.editing.history import EditHistory
from geomove.core.editing.outlines import BOX, CIRCLE, LINE, OUTLINE, SHAPES, Shape, Tidy
from geomove.core.editing.setting_up import ADD, PROPERTIES
from geomove.core.fields import Point
from geomove.core.words import Message
from geomove.formations.battle.battle import Battle
from geomove.formations.draw.scenery.samples import KIND_NAMES
from geomove.formations.editor.setting_up import Piece, TableSetUp
from geomove.formations.model.outlines import Outlined
from geomove.formations.model.position import position_of
from geomove.formations.model.scenario import DeploymentZone, Objective, zone_shape
from geomove.formations.model.terrain import KINDS, Terrain

# The shape that a kind is drawn as, until the player picks another. The rest are outlines.
_USUAL_SHAPES = dict.fromkeys(["river", "road", "wall"], LINE) | {
    "hill": CIRCLE,
    **dict.fromkeys(["building", "field", "ford", "bridge"], BOX),
}
_WIDTHS = {"river": 2.0, "wall": 0.25}  # UD, of a line. Any other is 1
_TERRAIN, _ZONE = Message("Terrain"), Message("Deployment zone")


@dataclass(frozen=True)
class _FromAnEdge(Shape):
    """A strip along one edge of a table of that `size`."""

    size: Point

    key, label = "edge", Message("From an edge")
    prompt = Message("Drag from an edge of the table to the zone's depth, or click them both.")

    def fields(self, points: Sequence[Point], tidy: Tidy) -> dict[str, Any]:
        start, end = map(self._depths, points)
        edge = min(start, key=start.__getitem__)
        return {"edge": edge, "depth": tidy((end[edge], 0), points)[0]}

    def mark(self, points: Sequence[Point]) -> Marker:
        strip = self.fields(points, lambda at, _: at)
        if strip["depth"] < 0.01:
            return marks.trail(points)
        return marks.outlined(zone_shape(DeploymentZone("any", **strip), self.size))

    def _depths(self, point: Point) -> dict[str, float]:
        (x, y), (width, depth) = point, self.size
        return {"bottom": y, "top": depth - y, "left": x, "right": width - x}


class ScenarioSetUp(TableSetUp):
    """A deployment zone is no piece and has no name, so the chosen one is known by its number."""

    def __init__(self, history: EditHistory) -> None:
        super().__init__(history)
        self._zone: int | None = None

    def palette(self) -> list[Command]:
        objective = self.adding(
            Message("Objective"), lambda at: Objective("Objective", self.tidied(at))
        )
        return [*super().palette(), objective, *self._zone_buttons(), *self._terrain_buttons()]

    def piece_grips(self) -> Iterator[Grip]:
        for number, zone in enumerate(self.state.deployment):
            yield Grip("choice", part=number, area=zone_shape(zone, self.state.size))
        yield from super().piece_grips()

    def prompt(self) -> Feedback:
        if self._zone is None:
            return super().prompt()
        zone = self.state.deployment[self._zone]
        words = Message("The deployment zone of {side} is chosen.", side=zone.side)
        return Feedback(words, None, marks.outlined(zone_shape(zone, self.state.size)))

    def commands(self) -> list[Command]:
        if self._zone is None:
            return super().commands()
        remove = partial(self._replace_zone, self._zone)
        return [
            Command(_ZONE, Message("Remove"), remove, ("delete", "backspace")),
            *super().commands(),
        ]

    def forms(self) -> list[Form]:
        if self._zone is None:
            return super().forms()
        number, zone = self._zone, self.state.deployment[self._zone]

        def change(**changes: Any) -> str:
            with position_of(self.state).units.reading():
                return self._replace_zone(number, changed(zone, **changes))

        return [Form(_ZONE, self._with_its_shape(zone, self.fields_of(zone, change), change))]

    def piece_forms(self, piece: Piece) -> list[Form]:
        if not isinstance(piece, Outlined):
            return super().piece_forms(piece)
        fields = self._with_its_shape(piece, self.fields_of(piece, self.change), self.change)
        return [Form(PROPERTIES, fields)]

    @property
    def make_sheet(self) -> Callable[[], Document] | None:
        if self.name or self.tracing:
            return None
        game = self.history.game
        return (game if isinstance(game, Battle) else self.state).sheet

    def ground_forms(self) -> list[Form]:
        def text(key: str, has_lines: bool = False) -> Field:
            value = getattr(self.state, key)
            return Field(
                key, value, lambda new: self.change_table(**{key: new}), has_lines=has_lines
            )

        scenario = Form(Message("Scenario"), [text("title"), text("briefing", True)], folded=True)
        return [*super().ground_forms(), scenario]

    def chosen_by(self, pointer: Pointer) -> str | None:
        on = pointer.on
        self._zone = on.part if on and on.kind == "choice" else None
        return super().chosen_by(pointer) if self._zone is None else None

    def drop(self, drag: Drag) -> str | None:
        self._zone = None
        return super().drop(drag)

    def deselect(self) -> None:
        super().deselect()
        self._zone = None

    def position_changed(self) -> None:
        super().position_changed()
        if (self._zone or 0) >= len(self.state.deployment):
            self._zone = None

    def _terrain_buttons(self) -> Iterator[Command]:
        for kind in KINDS:
            add = partial(self._add_terrain, str(KIND_NAMES[kind]).capitalize(), {"kind": kind})
            usual = _USUAL_SHAPES.get(kind, OUTLINE)
            yield self.drawing(_TERRAIN, KIND_NAMES[kind], add, SHAPES, usual)
        plain = {True: Message("Impassable terrain"), False: Message("Open terrain")}
        for impassable, label in plain.items():
            add = partial(self._add_terrain, "Terrain", {"impassable": impassable})
            yield self.drawing(_TERRAIN, label, add, SHAPES)

    def _zone_buttons(self) -> Iterator[Command]:
        strip = _FromAnEdge(self.state.size)
        for side in self.sides if self.history.at_start else ():
            label, add = Message("Zone, {side}", side=side), partial(self._add_zone, side)
            yield self.drawing(ADD, label, add, (strip, BOX, CIRCLE, OUTLINE), strip)

    def _add_terrain(self, name: str, given: dict[str, Any], shape: dict[str, Any]) -> str:
        if "line" in shape:
            width, _ = self.tidied((_WIDTHS.get(given.get("kind", ""), 1.0), 0))
            shape = shape | {"width": width}
        return self.add(Terrain(name, **given, **shape))

    def _add_zone(self, side: str, shape: dict[str, Any]) -> str:
        number = len(self.state.deployment)
        told = self._replace_zone(number, DeploymentZone(side, **shape))
        self.deselect()
        self._zone = number
        return told

    def _replace_zone(self, number: int, *new: DeploymentZone) -> str:
        zones = list(self.state.deployment)
        zones[number : number + 1] = new
        told = self.change_table(deployment=tuple(zones))
        self._zone = number if new else None
        return told

    def _with_its_shape(self, piece: Any, fields: list[Field], change: Change) -> list[Field]:
        """The fields, with those of the shape that it has and of no other."""
        others = [key for key in ("box", "width", "edge", "depth") if not getattr(piece, key, None)]
        fields = [field for field in fields if field.name not in others]
        if (circle := piece.circle) is None:
            return fields

        def change_circle(**part: object) -> str | None:
            return change(circle=circle._asdict() | part)

        return [
            *(field for field in fields if field.name != "smooth"),
            typed_field("at", circle.at, tuple, change_circle, self.lengths),
            typed_field("radius", circle.radius, float, change_circle, self.lengths),
        ]
