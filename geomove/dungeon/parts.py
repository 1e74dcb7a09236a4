"""Reading a dungeon's parts, the same way from Python as from a file."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from geomove.core.checked import Checked
from geomove.core.entries import Entries
from geomove.core.errors import Fault, refuse
from geomove.core.fields import read_list
from geomove.core.text import brief
from geomove.dungeon.grid import Grid, edge_faults, read_map
from geomove.dungeon.pieces import Door, Edge, Figure, Rules, read_edge
from geomove.dungeon.scene import placing_faults

C = TypeVar("C", bound=Checked)


def read_parts(given: Mapping[str, Any]) -> dict[str, Any]:
    """A Dungeon's fields in their stored form, with its grid; or all their faults at once."""
    entries = Entries({key: value for key, value in given.items() if value is not None}, given)
    text = entries.value("map", read_map, "", required=True)
    walls: tuple[Edge, ...] = entries.value("walls", _read_walls, ())
    doors = tuple(sorted(_each(entries, "doors", Door), key=lambda door: door.between))
    figures = _each(entries, "figures", Figure)
    rules = given["rules"] if isinstance(given["rules"], Rules) else entries.rules(Rules)
    grid = Grid(text, walls, doors)
    misplaced = [*edge_faults(grid), *placing_faults(grid, figures)] if text else []
    refuse(entries.faults + misplaced)
    fields = {"map": text, "figures": figures, "walls": walls, "doors": doors, "rules": rules}
    return fields | {"_grid": grid}


def _each(entries: Entries, key: str, cls: type[C]) -> tuple[C, ...]:
    """Those of a list that are sound: each may be a `cls`, or its keys and values."""
    kind = cls.__name__.lower()
    items: list[Any] = entries.value(key, lambda v: read_list(v, f"Give a list of {key}."), [])
    built = (
        item if isinstance(item, cls) else entries.build(cls, item, f"{kind} {number}")
        for number, item in enumerate(items, 1)
    )
    return tuple(piece for piece in built if piece is not None)


def _read_walls(value: object) -> tuple[Edge, ...]:
    walls, faults = set(), []
    for number, wall in enumerate(read_list(value, "Give a list of pairs of squares."), 1):
        try:
            walls.add(read_edge(wall))
        except ValueError as error:
            faults.append(Fault(f"holds {brief(wall)}", f"wall {number}", "walls", str(error)))
    refuse(faults)
    return tuple(sorted(walls))
