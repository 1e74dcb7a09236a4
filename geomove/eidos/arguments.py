"""Reading what callers pass to a World."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

import shapely

from geomove.core import dice
from geomove.core.errors import BadArgument
from geomove.core.fields import argument, read_list, read_whole
from geomove.core.text import brief
from geomove.eidos.atlas import Atlas
from geomove.eidos.pieces import FACES, Being, Point, Rules, read_distance, read_names, read_point
from geomove.eidos.routes import tidy
from geomove.eidos.wandering import read_rolls

T = TypeVar("T")

MOST_ROLLS = 1_000


def pieces(field: str, value: object, kind: type[T]) -> tuple[T, ...]:
    fix = f"Give a list of {kind.__name__}s."
    items = tuple(argument(field, value, read_list, fix))
    for item in items:
        if not isinstance(item, kind):
            raise BadArgument(f"{field!r} holds {brief(item)}. {fix}")
    return items


def settings(value: object) -> Rules:
    if isinstance(value, Mapping):
        return Rules(**{str(key): item for key, item in value.items()})
    if not isinstance(value, Rules):
        raise BadArgument(f"'rules' is {brief(value)}. Give rulings by name, as in {{'gap': 3}}.")
    return value


def names(field: str, value: object) -> tuple[str, ...]:
    return argument(field, () if value is None else value, read_names)


def points(mover: Being, given: object, rolls: object = None) -> float | None:
    """The points to move with, given outright or as the die; None if it is yet to be rolled."""
    if rolls is None:
        return None if given is None else tidy(argument("points", given, read_distance))
    if given is not None:
        raise BadArgument("Give either 'points' or the die that decides them, not both.")
    [face] = argument("rolls", read_rolls(rolls), read_list, "Give one die, such as [4].", 1)
    return mover._points(argument("rolls", face, read_whole, min(FACES), max(FACES)))


def die(given: object, rolls: Any, seed: Any) -> Any:
    """`rolls` for a move that is being made: rolled now, unless it or the points are given."""
    rng = dice.generator(seed, rolls)
    return dice.roll(rng) if given is None and rolls is None else rolls


def position(atlas: Atlas, wanderer: Being, given: object) -> Point | None:
    if given is None:
        return None
    point = argument("position", given, read_point)
    if atlas.shape(wanderer.at).distance(shapely.Point(point)) > atlas.gap:
        x, y = atlas.centre(wanderer.at)
        raise BadArgument(
            f"'position' is {brief(given)}, outside {wanderer.at}, where {wanderer.name} is. "
            f"Give a point in it, such as ({x:.6g}, {y:.6g})."
        )
    return point
