"""Reading the arguments of a table's calls."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from geomove.core.checked import read_pieces, read_rules
from geomove.core.errors import BadArgument, BadSetup, Fault, UnknownName
from geomove.core.fields import argument, read_choice, read_list, read_number, read_whole
from geomove.core.names import folded, suggestion
from geomove.core.text import brief
from geomove.formations.geometry import Floats
from geomove.formations.ground import Ground
from geomove.formations.pieces import Formation, Measured, Rules, Terrain
from geomove.formations.units import Units, read_gap, read_size, read_ud_mm, read_unit

# Far more than any move allows; it only keeps a mistake from filling the memory.
_MOST_TURNS = 1_000
# The most boxes that a proof may test for each scout, unless the caller says otherwise.
PROOF_BUDGET = 300_000


def table_fields(**given: Any) -> dict[str, Any]:
    """A table's fields in their stored form."""

    def read(key: str, reader: Callable[[Any], Any]) -> Any:
        try:
            return reader(given[key])
        except ValueError as error:
            raise BadSetup(Fault(f"is {brief(given[key])}", "table", key, str(error))) from None

    def settled(value: Measured) -> Any:
        return value._with() if value._taped else value

    units = Units(read("unit", read_unit), read("ud_mm", read_ud_mm))
    with units.reading():
        return {
            "size": read("size", read_size),
            "formations": read(
                "formations", lambda v: tuple(map(settled, read_pieces(v, Formation)))
            ),
            "terrain": read("terrain", lambda v: tuple(map(settled, read_pieces(v, Terrain)))),
            "rules": read("rules", lambda v: settled(read_rules(v, Rules))),
            **vars(units),
        }


def turns(value: object) -> tuple[float, ...]:
    def read(value: object) -> tuple[float, ...]:
        fix = "Give a list of finite turns in degrees, one for each link, such as [0, 30, -45]."
        items = read_list(value, fix)
        if len(items) > _MOST_TURNS:
            raise ValueError(f"The limit is {_MOST_TURNS:,} turns.")
        return tuple(read_number(item, fix) + 0.0 for item in items)

    return argument("turns", value, read)


def many_turns(value: Any) -> Floats:
    """Chains × links, in the one layout that the kernel is compiled for."""
    fix = "Give an array of chains × links, in degrees, with short chains padded with NaN."
    try:
        array = np.asarray(value)
    except ValueError:  # rows of several lengths
        rows = [turns(row) for row in value]
        width = max(map(len, rows))
        array = np.array([[*row, *[math.nan] * (width - len(row))] for row in rows])
    if array.shape == (0,):
        array = array.reshape(0, 0)
    if array.ndim != 2 or array.dtype.kind not in "fiu":
        raise BadArgument(f"'turns' is {brief(value)}. {fix}")
    return np.require(array, np.float64, ["C", "A", "W"])


def scout(value: object) -> str:
    return argument("scout", value, read_choice, "left", "right")


def shortest(value: object) -> float:
    return (
        math.inf
        if isinstance(value, float) and value == math.inf
        else argument("shortest", value, read_gap)
    )


def enemy(mover: Formation, other: Formation) -> Formation:
    if other.side == mover.side:
        who = "itself" if other.name == mover.name else f"{other.name}, a friend"
        raise BadArgument(f"{mover.name} cannot fight {who}. Name an enemy.")
    return other


def side(ground: Ground, value: object) -> str:
    sides = {folded(formation.side): formation.side for formation in ground.formations}
    if isinstance(value, str | int) and folded(str(value)) in sides:
        return sides[folded(str(value))]
    raise UnknownName(f"No side is called {brief(value)}. {suggestion(value, sides.values())}")


def angle(name: str, value: object) -> float:
    if (degrees := argument(name, value, read_number)) < 0:
        raise BadArgument(f"'{name}' is {brief(value)}. Give an angle of 0 or more.")
    return degrees


def budget(value: object) -> int:
    return PROOF_BUDGET if value is None else argument("budget", value, read_whole, 0, 20_000_000)
