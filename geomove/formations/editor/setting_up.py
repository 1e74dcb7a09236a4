"""Setting a table up: its size and its rules, and placing, turning and changing its pieces."""

from __future__ import annotations

import dataclasses
import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.checked import changed
from geomove.core.editing.controls import Command, Drag, Feedback, Field, Form, Grip, Pointer, Scene
from geomove.core.editing.forms import Lengths, read_typed, typed_field
from geomove.core.editing.history import EditHistory
from geomove.core.editing.setting_up import NEXT_SIDE, PROPERTIES, Changes, SetUpTool, next_side
from geomove.core.errors import BadArgument
from geomove.core.fields import Point, argument
from geomove.core.words import Message
from geomove.formations.editor import ghosts
from geomove.formations.editor.overlays import LABEL_ROOM, Overlays
from geomove.formations.io.writing import LENGTHS
from geomove.formations.model import outlines, units
from geomove.formations.model.geometry import Pose
from geomove.formations.model.outlines import Outlined
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import position_of
from geomove.formations.model.rulings import PRESETS, Rules, usual_units
from geomove.formations.model.scenario import Objective
from geomove.formations.model.terrain import Terrain
from geomove.formations.model.traits import TRAITS, read_charge_bonus
from geomove.formations.model.units import USUAL_UD_MM, Units
from geomove.formations.table import Table

Piece = Formation | Terrain | Objective

_LENGTH_READERS = (
    units.read_gap,
    units.read_extent,
    units.read_point,
    units.read_size,
    outlines.read_box,
    read_charge_bonus,
)
# By the table's unit: the decimal places to which a hand puts a piece, and an arrow key's step.
_PLACES = {"UD": 2, "in": 2, "cm": 1, "mm": 0}
_NUDGE = {"UD": 0.1, "in": 0.1, "cm": 0.2, "mm": 2}
_ARROWS = {"←": ("left", -1, 0), "→": ("right", 1, 0), "↑": ("up", 0, 1), "↓": ("down", 0, -1)}
_TURN_KEYS = ("q", "w", "shift+q", "shift+w")
_MOST_SIDES = 6  # that each get a button
_OBJECTIVE_GRIP = 0.7  # UD round an objective within which it is taken hold of
_INCH = 25.4  # mm
_USUAL, _OWN = Message.within("rules", "usual"), Message.within("rules", "your own")


class TableSetUp(SetUpTool[Table]):
    UNTYPED = (*SetUpTool.UNTYPED, "house", "traits", "fighting")

    def __init__(self, history: EditHistory) -> None:
        super().__init__(history)
        self._overlays = Overlays(set(), history.announce_wait)
        self._ruler = self._overlays.ruler

    @property
    def label_room(self) -> float:
        return LABEL_ROOM

    def scene(self) -> Scene:
        return self._overlays.scene(self.state, None)

    def grips(self) -> list[Grip]:
        return self._ruler.grips() or super().grips()

    def piece_grips(self) -> Iterator[Grip]:
        for piece in self.state.terrain:
            yield Grip("piece", piece.name, area=piece.shape, outline=piece.shape)
        for objective in self.state.objectives:
            sign = shapely.Point(objective.at).buffer(_OBJECTIVE_GRIP)
            yield Grip("piece", objective.name, area=sign, outline=self.shape_of(objective))
        yield from map(ghosts.body_grip, self.state.formations)
        if self.name and isinstance(chosen := self.state[self.name], Formation):
            yield ghosts.turn_grip(chosen)

    def prompt(self) -> Feedback:
        return self._ruler.reading if self._ruler.is_on else super().prompt()

    def commands(self) -> list[Command]:
        return [*self._overlays.commands("zones"), *super().commands()]

    def drag(self, drag: Drag) -> Feedback | None:
        return self._ruler.measure(self.state, drag) if self._ruler.is_on else super().drag(drag)

    def drop(self, drag: Drag) -> str | None:
        if not self._ruler.is_on:
            return super().drop(drag)
        self._ruler.lay_down(self.state, drag)
        return None

    def chosen_by(self, pointer: Pointer) -> str | None:
        return self.name if self._ruler.is_on else super().chosen_by(pointer)

    def deselect(self) -> None:
        super().deselect()
        self._ruler.put_away()

    def shape_of(self, piece: Piece) -> BaseGeometry:
        if isinstance(piece, Objective):
            return shapely.Point(piece.at).buffer(piece.radius)
        return piece.body if isinstance(piece, Formation) else piece.shape

    def tidied(self, point: Point, ring: Sequence[Point] = ()) -> Point:
        x, y = (_rounded(self._units, length, _PLACES[self._units.unit]) for length in point)
        return x, y

    def dragged_to(self, drag: Drag) -> Changes:
        piece = self.state[drag.grip.name]
        if isinstance(piece, Formation):
            return self._standing_on(ghosts.carried(piece, drag))
        return self._shifted(piece, self.tidied(drag.shift))

    def placed_at(self, name: str, at: Point) -> Changes:
        piece = self.state[name]
        middle = self.shape_of(piece).centroid
        return self.dragged_to(Drag(Grip("piece", name), (middle.x, middle.y), at))

    @property
    def sides(self) -> list[str]:
        """The sides that the palette offers: two at least."""
        sides = sorted({*self.state.sides, *(z.side for z in self.state.deployment)}) or ["blue"]
        return [*sides, next_side(sides, sides[0])] if len(sides) == 1 else sides[:_MOST_SIDES]

    def palette(self) -> list[Command]:
        return [
            self.adding(
                Message("Formation, {side}", side=side),
                partial(self._formation, side),
                *["a"] * (side == self.sides[0]),
            )
            for side in self.sides
        ]

    def piece_commands(self, piece: Piece) -> list[Command]:
        step = self._units.to_ud(_NUDGE[self._units.unit])
        nudges = [
            Command(Message("Nudge"), label, partial(self._nudge, (x * step, y * step)), (key,))
            for label, (key, x, y) in _ARROWS.items()
        ]
        if not isinstance(piece, Formation):
            return nudges
        side = next_side(self.state.sides, piece.side)
        turns = (
            Command(piece.name, label, partial(self._turn, piece, degrees), (key,))
            for (label, degrees), key in zip(ghosts.TURNS.items(), _TURN_KEYS, strict=True)
        )
        next_one = Command(piece.name, NEXT_SIDE, partial(self.change, side=side), ("n",))
        return [next_one, *turns, *nudges]

    def piece_forms(self, piece: Piece) -> list[Form]:
        if not isinstance(piece, Formation):
            return super().piece_forms(piece)
        fields = {field.name: field for field in self.fields_of(piece, self.change)}
        # A move is a whole number of UD, which other units would show as a fraction.
        unit = "in" if self._units.in_inches else "UD"
        fields["move"] = Field("move", f"{piece.move} {unit}", self._change_move)
        special = [
            *self._ticks(piece, "traits", TRAITS),
            *map(fields.pop, ("nimble", "charge bonus", "height")),
            *self._ticks(piece, "fighting", self._could_fight(piece), "fighting {}"),
        ]
        battle = list(map(fields.pop, ("points", "hits on", "range", "arrives", "panic", "order")))
        return [
            Form(PROPERTIES, list(fields.values())),
            Form(Message("Special rules"), special, folded=True),
            Form(Message("In a battle"), battle, folded=True),
        ]

    def ground_forms(self) -> list[Form]:
        table, preset = self.state, _preset_of(self.state.rules)
        unit = typed_field("unit", table.unit, str, self.change_table)
        fields = [
            typed_field("size", table.size, tuple, self.change_table, self.lengths),
            dataclasses.replace(unit, choices=tuple(_PLACES)),
            typed_field("ud_mm", table.ud_mm, float, self.change_table, Lengths(unit="mm")),
            Field("rules", preset, self._take_preset, [*dict.fromkeys([preset, _USUAL, *PRESETS])]),
        ]
        return [Form(Message("Table"), fields)]

    def change_rules(self, **changes: Any) -> str:
        after = _tried(self.state, changes)
        if self.history.at_start and _comes_to_inches(self.state, after):
            return self._start_in_inches(after)
        return super().change_rules(**changes)

    @property
    def lengths(self) -> Lengths | None:
        return Lengths(_LENGTH_READERS, self._units.unit, self._units.from_ud)

    @property
    def _units(self) -> Units:
        return position_of(self.state).units

    def _standing_on(self, pose: Pose) -> Changes:
        return {"at": self.tidied(pose.point), "facing": pose.facing}

    def _shifted(self, piece: Any, by: Point) -> Changes:
        if isinstance(piece, Outlined):
            moved = outlines.shifted(piece, by)
        else:
            moved = {"at": (piece.at[0] + by[0], piece.at[1] + by[1])}
        return {key: _each(value, partial(_rounded, self._units)) for key, value in moved.items()}

    def _nudge(self, by: Point) -> str | None:
        return self.change(**self._shifted(self.state[self.name or ""], by))

    def _turn(self, formation: Formation, degrees: float) -> str | None:
        return self.change(**self._standing_on(ghosts.turned(formation, degrees)))

    def _formation(self, side: str, at: Point) -> Formation:
        """A plain one, which faces the far edge."""
        facing = 0 if at[1] < self.state.size[1] / 2 else 180
        return Formation("Formation", side, self.tidied(at), facing, 3, 2, move=3)

    def _ticks(
        self, formation: Formation, key: str, items: Sequence[str], label: str = "{}"
    ) -> list[Field]:
        """A tick box for each of the `items` that its field `key` may list."""
        listed = getattr(formation, key)

        def tick(item: str, on: str) -> str | None:
            others = [other for other in listed if other != item]
            return self.change(**{key: [*others, item] if on == "true" else others})

        return [Field(label.format(item), item in listed, partial(tick, item)) for item in items]

    def _could_fight(self, formation: Formation) -> list[str]:
        """The enemies that it names or touches, under rules that read `fighting`."""
        position = position_of(self.state)
        near = position.enemies(formation, formation.body, position.rules.engage_gap)
        touched = near if position.rules.engagement == "declared" else ()
        return sorted({*formation.fighting, *(enemy.name for enemy in touched)})

    def _change_move(self, text: str) -> str | None:
        with self._units.reading():
            move = argument("move", read_typed(text, [float], "UD"), units.read_gap)
        if not math.isclose(move, round(move)):
            raise BadArgument(Message("A move is a whole number of UD, and that is {ud}.", ud=move))
        return self.change(move=round(move))

    def change_table(self, **changes: Any) -> str:
        table = self.state
        after = dataclasses.replace(table, **changes)
        if "ud_mm" in changes:
            return self.history.start_from(_with_ud(table, after.ud_mm))
        if not _comes_to_inches(table, after):
            return self.history.start_from(after)
        return self._start_in_inches(after)

    def _start_in_inches(self, table: Table) -> str:
        """A table that was in UD keeps its numbers, and any other its real lengths."""
        in_ud = self.state.unit == "UD"
        self.history.start_from(
            dataclasses.replace(table, ud_mm=_INCH) if in_ud else _with_ud(table, _INCH)
        )
        return Message("A UD is now an inch, so a move of 5 is 5 inches.")

    def _take_preset(self, name: str) -> str | None:
        if name != _USUAL and name not in PRESETS:
            return None
        now, wanted = _rulings(self.state.rules), _rulings(_preset(name))
        changes, table = {key: v for key, v in wanted.items() if v != now[key]}, self.state
        is_unset = self.history.at_start and table.ud_mm == USUAL_UD_MM
        if not (is_unset and usual_units({"preset": name}).in_inches):
            return self.change_rules(**changes)
        unit = "in" if table.unit == "UD" else table.unit
        return self._start_in_inches(dataclasses.replace(_tried(table, changes), unit=unit))


def _tried(table: Table, rulings: dict[str, Any]) -> Table:
    with warnings.catch_warnings(action="ignore"):  # it is only a trial
        return table.with_rules(**rulings)


def _rounded(shown: Units, length: float, places: int = 10) -> float:
    """Rounded in the table's unit, since that is what its file shows."""
    return shown.to_ud(round(shown.from_ud(length), places))


def _each(value: Any, change: Callable[[float], float]) -> Any:
    """A length, a point or an outline, with `change` applied to each of its numbers."""
    if isinstance(value, tuple):
        return tuple(_each(item, change) for item in value)
    return value if value is None or isinstance(value, str) else change(value)


def _comes_to_inches(before: Table, after: Table) -> bool:
    """Whether a change makes a table whose `move` would be taken for inches, and is not."""

    def misleads(table: Table) -> bool:
        is_length = position_of(table).motion.move_is_length
        return is_length and table.unit == "in" and table.ud_mm == USUAL_UD_MM

    return misleads(after) and not misleads(before)


def _with_ud(table: Table, ud_mm: float) -> Table:
    """The table with another size of UD, and every length as it was in its own unit."""
    old, new = position_of(table).units, Units(table.unit, ud_mm)

    def kept(length: float) -> float:
        return new.to_ud(round(old.from_ud(length), 10))

    def remeasured(piece: Any) -> Any:
        fields = piece.__getstate__()
        return changed(piece, **{key: _each(fields[key], kept) for key in LENGTHS if key in fields})

    kinds = ("formations", "terrain", "deployment", "objectives")
    pieces: dict[str, Any] = {kind: tuple(map(remeasured, getattr(table, kind))) for kind in kinds}
    return dataclasses.replace(table, size=_each(table.size, kept), ud_mm=ud_mm, **pieces)


def _preset(name: str) -> Rules:
    return Rules(**PRESETS.get(name, {}))


def _preset_of(rules: Rules) -> str:
    named = (name for name in (_USUAL, *PRESETS) if _rulings(_preset(name)) == _rulings(rules))
    return next(named, _OWN)


def _rulings(rules: Rules) -> dict[str, object]:
    """All but the house rules, which a preset leaves as they are."""
    return {f.name: getattr(rules, f.name) for f in dataclasses.fields(rules) if f.name != "house"}
