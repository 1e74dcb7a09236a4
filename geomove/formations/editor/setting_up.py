"""Setting a table up: its size, its rules, its formations and its terrain."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from functools import partial

from shapely.geometry.base import BaseGeometry

from geomove.core.editing.controls import Command, Drag, Feedback, Field, Form, Grip, Pointer, Scene
from geomove.core.editing.forms import Lengths, typed_field
from geomove.core.editing.history import EditHistory
from geomove.core.editing.outlines import tidied
from geomove.core.editing.setting_up import Changes, SetUpTool, next_side
from geomove.core.fields import Point
from geomove.formations.editor import ghosts
from geomove.formations.editor.overlays import LABEL_ROOM, Overlays
from geomove.formations.model import outlines, units
from geomove.formations.model.geometry import Pose
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import position_of
from geomove.formations.model.rulings import PRESETS, Rules
from geomove.formations.model.terrain import Terrain
from geomove.formations.table import Table

_LENGTH_READERS = (units.read_gap, units.read_extent, units.read_point, units.read_size)
_PLACES = 2  # a hand places nothing more finely than a hundredth of a UD


class TableSetUp(SetUpTool[Table]):
    UNTYPED = (*SetUpTool.UNTYPED, "house")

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
        yield from map(ghosts.body_grip, self.state.formations)
        if self.name and isinstance(chosen := self.state[self.name], Formation):
            yield ghosts.turn_grip(chosen)

    def prompt(self) -> Feedback:
        return self._ruler.reading if self._ruler.is_on else super().prompt()

    def commands(self) -> list[Command]:
        return [*self._overlays.commands("Zones"), *super().commands()]

    def drag(self, drag: Drag) -> Feedback | None:
        return (
            self._ruler.measure(self.state, drag)
            if drag.grip.kind == "ground"
            else super().drag(drag)
        )

    def drop(self, drag: Drag) -> str | None:
        if drag.grip.kind != "ground":
            return super().drop(drag)
        self._ruler.lay_down(self.state, drag)
        return None

    def chosen_by(self, pointer: Pointer) -> str | None:
        return self.name if self._ruler.is_on else super().chosen_by(pointer)

    def deselect(self) -> None:
        super().deselect()
        self._ruler.put_away()

    def shape_of(self, piece: Formation | Terrain) -> BaseGeometry:
        return piece.body if isinstance(piece, Formation) else piece.shape

    def dragged_to(self, drag: Drag) -> Changes:
        piece = self.state[drag.grip.name]
        if isinstance(piece, Formation):
            return _standing_on(ghosts.carried(piece, drag))
        return outlines.shifted(piece, tidied(drag.shift, piece.shape.exterior.coords))

    def placed_at(self, name: str, at: Point) -> Changes:
        piece = self.state[name]
        middle = self.shape_of(piece).centroid
        return self.dragged_to(Drag(Grip("piece", name), (middle.x, middle.y), at))

    def palette(self) -> list[Command]:
        sides = sorted(self.state.sides) or ["blue"]
        sides += [next_side(sides, sides[0])] * (len(sides) == 1)
        return [
            *(
                self.adding(
                    f"Formation, {side}",
                    partial(self._formation, side),
                    *["a"] * (side == sides[0]),
                )
                for side in sides[:6]
            ),
            self.drawing("Impassable terrain", lambda ring: Terrain("Terrain", tuple(ring))),
            self.drawing(
                "Open terrain", lambda ring: Terrain("Terrain", tuple(ring), impassable=False)
            ),
        ]

    def piece_commands(self, piece: Formation | Terrain) -> list[Command]:
        if not isinstance(piece, Formation):
            return []
        side = next_side(self.state.sides, piece.side)
        turn = [
            (label, key, _standing_on(ghosts.turned(piece, by))) for label, key, by in ghosts.TURNS
        ]
        return [
            Command(piece.name, "Next side", partial(self.change, side=side), ("n",)),
            *(
                Command(piece.name, label, partial(self.change, **to), (key,))
                for label, key, to in turn
            ),
        ]

    def ground_forms(self) -> list[Form]:
        table = self.state
        unit = typed_field("unit", table.unit, str, self._change_table)
        fields = [
            typed_field("size", table.size, tuple, self._change_table, self.lengths),
            dataclasses.replace(unit, choices=("UD", "mm", "cm", "in")),
            typed_field("ud_mm", table.ud_mm, float, self._change_table),
            Field(
                "rules",
                _preset_of(table.rules),
                self._take_preset,
                list(dict.fromkeys([_preset_of(table.rules), "usual", *PRESETS])),
            ),
        ]
        return [Form("Table", fields)]

    @property
    def lengths(self) -> Lengths | None:
        shown = position_of(self.state).units
        return None if shown.unit == "UD" else Lengths(_LENGTH_READERS, shown.unit, shown.from_ud)

    def _formation(self, side: str, at: Point) -> Formation:
        """A plain one, which faces the far edge."""
        facing = 0 if at[1] < self.state.size[1] / 2 else 180
        x, y = (round(value, _PLACES) for value in at)
        return Formation("Formation", side, (x, y), facing, 3, 2, move=3)

    def _change_table(self, **changes: object) -> str:
        return self.history.start_from(dataclasses.replace(self.state, **changes))  # type: ignore[arg-type]

    def _take_preset(self, name: str) -> str | None:
        if name != "usual" and name not in PRESETS:
            return None
        now, wanted = _rulings(self.state.rules), _rulings(_preset(name))
        return self.history.set_up("with_rules", **{k: v for k, v in wanted.items() if v != now[k]})


def _standing_on(pose: Pose) -> Changes:
    return {"at": (round(pose.x, _PLACES), round(pose.y, _PLACES)), "facing": pose.facing}


def _preset(name: str) -> Rules:
    return Rules(**PRESETS.get(name, {}))


def _preset_of(rules: Rules) -> str:
    named = (name for name in ("usual", *PRESETS) if _rulings(_preset(name)) == _rulings(rules))
    return next(named, "your own")


def _rulings(rules: Rules) -> dict[str, object]:
    """All but the house rules, which a preset leaves as they are."""
    return {f.name: getattr(rules, f.name) for f in dataclasses.fields(rules) if f.name != "house"}
