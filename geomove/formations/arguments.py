"""Reading the arguments of a table's calls."""

from __future__ import annotations

import math
from collections.abc import Callable
from operator import le
from typing import Any

from geomove.core.checked import read_pieces, read_rules
from geomove.core.dice import Seed, generator, roll
from geomove.core.errors import BadArgument, BadSetup, Fault, UnknownName
from geomove.core.fields import (
    argument,
    read_choice,
    read_each,
    read_list,
    read_number,
    read_text,
    read_whole,
)
from geomove.core.names import folded, suggestion
from geomove.core.text import brief
from geomove.formations.model.measured import Measured, in_ud
from geomove.formations.model.pieces import Formation
from geomove.formations.model.placing import EDGES
from geomove.formations.model.position import Piece, Position
from geomove.formations.model.rulings import Rules
from geomove.formations.model.scenario import DeploymentZone, Objective
from geomove.formations.model.terrain import Terrain
from geomove.formations.model.throws import Throw
from geomove.formations.model.units import (
    Units,
    read_gap,
    read_length,
    read_size,
    read_ud_mm,
    read_unit,
)

# The most boxes that a proof may test for each scout, unless the caller says otherwise.
PROOF_BUDGET = 500_000


def table_fields(**given: Any) -> dict[str, Any]:
    """A table's fields in their stored form."""

    def read(key: str, reader: Callable[[Any], Any]) -> Any:
        try:
            return reader(given[key])
        except ValueError as error:
            raise BadSetup(Fault(f"is {brief(given[key])}", "table", key, str(error))) from None

    units = Units(read("unit", read_unit), read("ud_mm", read_ud_mm))

    def pieces(key: str, cls: type[Measured]) -> tuple[Any, ...]:
        return tuple(map(in_ud, read(key, lambda value: read_pieces(value, cls))))

    with units.reading():
        return {
            "size": read("size", read_size),
            "formations": pieces("formations", Formation),
            "terrain": pieces("terrain", Terrain),
            "rules": read("rules", lambda v: in_ud(read_rules(v, Rules))),
            **vars(units),
            "deployment": pieces("deployment", DeploymentZone),
            "objectives": pieces("objectives", Objective),
            "title": read("title", read_text),
            "briefing": read("briefing", read_text),
        }


def scout(value: object) -> str:
    return argument("scout", value, read_choice, "left", "right")


def edge(value: object) -> str | None:
    return None if value is None else argument("edge", value, read_choice, *EDGES, "flank")


def shortest(value: object) -> float:
    return (
        math.inf
        if isinstance(value, float) and value == math.inf
        else argument("shortest", value, read_gap)
    )


def rolls(dice: Throw | None, value: object, charge: bool) -> tuple[int, ...] | None:
    """The dice of a charge's range: each die, or their total."""
    if value is None:
        return None
    if dice is None or not charge:
        why = (
            "only a charge rolls dice" if dice else "no dice are rolled for a charge on this table"
        )
        raise BadArgument(f"'rolls' is {brief(value)}, but {why}. Leave it out.")
    return argument("rolls", value, _read_rolls, dice)


def rolled(dice: Throw | None, seed: Seed, given: Any) -> Any:
    """The dice `given` for a charge's range, or else those from `seed`; None if it has none."""
    rng = generator(seed, given)
    if given is not None or dice is None:
        return given
    return [face for term in dice.terms for face in roll(rng, *term.dice)]


def offset(value: object, aligned: bool) -> float:
    if value is not None and not aligned:
        raise BadArgument(
            f"'offset' is {brief(value)}, but only a charge by wheels or pivots is aligned."
            " Leave it out."
        )
    return 0.0 if value is None else float(argument("offset", value, read_length))


def _read_rolls(value: object, dice: Throw) -> tuple[int, ...]:
    sides, least, most = dice.sides, dice.least - dice.plus, dice.most - dice.plus
    example = [min(3 + number % 2, each) for number, each in enumerate(sides)]
    faces = f", from 1 to {sides[0]}" if len(set(sides)) == 1 else " in that order"
    fix = (
        f"A charge rolls {dice}: give each die{faces}, such as {example},"
        f" or the total{' of the dice alone' * bool(dice.plus)}, from {least} to {most}."
    )
    try:
        given = read_each(value, read_whole)
    except ValueError:
        raise ValueError(fix) from None
    each_die = len(given) == len(sides) and min(given) >= 1 and all(map(le, given, sides))
    if not (each_die or (len(given) == 1 and least <= given[0] <= most)):
        raise ValueError(fix)
    return given


def as_formation(piece: Piece) -> Formation:
    if not isinstance(piece, Formation):
        what = "terrain" if isinstance(piece, Terrain) else "an objective"
        raise BadArgument(f"{piece.name} is {what}. Name a formation.")
    return piece


def enemy(mover: Formation, other: Formation) -> Formation:
    if other.side == mover.side:
        who = "itself" if other.name == mover.name else f"{other.name}, a friend"
        raise BadArgument(f"{mover.name} cannot fight {who}. Name an enemy.")
    return other


def side(position: Position, value: object) -> str:
    sides = {folded(formation.side): formation.side for formation in position.formations}
    if isinstance(value, str | int) and folded(str(value)) in sides:
        return sides[folded(str(value))]
    raise UnknownName(f"No side is called {brief(value)}. {suggestion(value, sides.values())}")


def angle(name: str, value: object) -> float:
    if (degrees := argument(name, value, read_number)) < 0:
        raise BadArgument(f"'{name}' is {brief(value)}. Give an angle of 0 or more.")
    return degrees


def budget(value: object, thorough: bool = False) -> int:
    """`thorough` is for a caller who has asked for a proof, and so will wait longer."""
    if value is None:
        return 6 * PROOF_BUDGET if thorough else PROOF_BUDGET
    return argument("budget", value, read_whole, 0, 20_000_000)


def read_pairs(value: object) -> list[list[Any]]:
    """The charger and the target of each of several charges."""
    fix = "Give a list of (name, target) pairs, with one charge or more."
    pairs = [read_list(pair, fix, 2) for pair in read_list(value, fix)]
    if not pairs:
        raise ValueError(fix)
    return pairs
