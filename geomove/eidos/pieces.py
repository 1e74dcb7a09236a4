"""The Eidos, the beings that stand in them, the rulings, and the words for them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated

from pydantic import PlainValidator

from geomove.core.checked import Checked, checked
from geomove.core.errors import Fault, ScenarioError
from geomove.core.fields import (
    LARGEST,
    Flag,
    Name,
    Point,
    one_of,
    optional,
    read_choice,
    read_list,
    read_name,
    read_names,
    read_number,
    read_point,
    whole,
)
from geomove.core.frozen import FrozenMap
from geomove.core.names import folded
from geomove.core.plain import GeoJSON, feature
from geomove.core.text import brief
from geomove.core.words import Message
from geomove.eidos.edges import shape_of

Ring = tuple[Point, ...]
Pair = tuple[str, str]

COMPASS = ("north", "east", "south", "west")
FACES = range(1, 7)
DIRECTIONS = {
    "north": Message("north"),
    "east": Message("east"),
    "south": Message("south"),
    "west": Message("west"),
}
STAYS = Message("stays")
_TERRAINS = {
    "land": Message.within("terrain", "land"),
    "sea": Message.within("terrain", "sea"),
    "forest": Message.within("terrain", "forest"),
    "hills": Message.within("terrain", "hills"),
    "mountain": Message.within("terrain", "mountain"),
}


def read_ring(value: object) -> Ring:
    fix = "Give three or more points, such as [[0, 0], [4, 0], [4, 3]]."
    points = read_list(value, fix)
    for index, point in enumerate(points):
        if type(point) in (list, tuple) and len(point) == 2:
            x, y = point
            # A large map has a million points: the usual kind skips the general reader.
            if type(x) is type(y) is float and abs(x) <= LARGEST and abs(y) <= LARGEST:
                points[index] = x, y
                continue
        try:
            points[index] = read_point(point)
        except ValueError as error:
            raise ValueError(f"Point {index + 1} is {brief(point)}. {error}") from None
    if len(points) < 3:
        raise ValueError(fix)
    return tuple(points)


def read_rings(value: object) -> tuple[Ring, ...]:
    return tuple(map(read_ring, read_list(value, "Give a list of outlines.")))


def read_pairs(value: object) -> tuple[Pair, ...]:
    fix = 'Give pairs of names, such as [["Cove", "Reef"]].'
    pairs = (read_list(pair, fix, 2) for pair in read_list(value, fix))
    return tuple((read_name(first), read_name(second)) for first, second in pairs)


def read_distance(value: object) -> float:
    fix = "Give a number, 0 or more."
    if (number := read_number(value, fix)) < 0:
        raise ValueError(fix)
    return number


def _read_direction(value: object) -> str:
    initials = {direction[0]: direction for direction in COMPASS}
    return read_choice(initials.get(folded(str(value)), value), *COMPASS)


def _read_directions(value: object) -> tuple[str, ...]:
    fix = "Give 'north', 'east', 'south' and 'west' once each, in the order of the rolls 1 to 4."
    directions = tuple(map(_read_direction, read_list(value, fix, 4)))
    if len(set(directions)) < 4:
        raise ValueError(fix)
    return directions


def _read_wander(value: object) -> FrozenMap[str, tuple[str, ...]]:
    fix = 'Give each direction once, with its Eidos, such as { north = ["Reef"] }.'
    if not isinstance(value, Mapping):
        raise ValueError(fix)
    table = {_read_direction(key): tuple(dict.fromkeys(read_names(value[key]))) for key in value}
    if len(table) < len(value):
        raise ValueError(fix)
    return FrozenMap(table)


def _read_costs(value: object) -> FrozenMap[str, float]:
    fix = "Give each terrain once, with its cost in whole or half points, such as { land = 1.5 }."
    if not isinstance(value, Mapping):
        raise ValueError(fix)
    costs = {read_name(terrain): read_number(cost, fix) for terrain, cost in value.items()}
    if len(set(map(folded, costs))) < len(value):
        raise ValueError(fix)
    if any(cost <= 0 or cost % 0.5 for cost in costs.values()):
        raise ValueError(f"{fix} Leave out a terrain that is closed.")
    return FrozenMap(costs)


@checked
class Eido(Checked):
    """A region of the map: one `outline` or several `parts`, less its `holes`.

    `place` names what is found there, and `wander` fixes directions of its wander table.
    """

    name: Name
    outline: Annotated[Ring | None, optional(read_ring)] = None
    parts: Annotated[tuple[Ring, ...], PlainValidator(read_rings)] = ()
    holes: Annotated[tuple[Ring, ...], PlainValidator(read_rings)] = ()
    terrain: Name = "land"
    place: Annotated[str | None, optional(read_name)] = None
    wander: Annotated[Mapping[str, tuple[str, ...]] | None, optional(_read_wander)] = None

    def __post_init__(self) -> None:
        if bool(self.outline) == bool(self.parts):
            problem = "is given beside 'parts'" if self.parts else "is missing"
            fix = "Give either one 'outline', as a list of points, or several as 'parts'."
            raise ScenarioError(Fault(problem, field="outline", fix=fix))

    @property
    def __geo_interface__(self) -> GeoJSON:
        """A GeoJSON Feature of the Eido as drawn. A world's has it as played, without overlaps."""
        shape = shape_of(self.parts or [self.outline or ()], self.holes)
        return feature(shape, name=self.name, terrain=self.terrain, place=self.place)

    def __repr__(self) -> str:
        return f"<Eido {self.name}: {', '.join(filter(None, (self.terrain, self.place)))}>"


@checked
class Being(Checked):
    """A character, an npc or an animal, standing `at` an Eido.

    `costs` gives the points that it pays to enter each terrain, in place of `travels`.
    """

    name: Name
    at: Name
    kind: Annotated[str, one_of("character", "npc", "animal")] = "character"
    travels: Annotated[str, one_of("land", "sea", "air")] = "land"
    attitude: Annotated[str, one_of("friendly", "neutral", "hostile")] = "neutral"
    active: Flag = True
    bonus: Annotated[int, whole()] = 0
    costs: Annotated[Mapping[str, float] | None, optional(_read_costs)] = None

    def cost(self, terrain: str) -> float | None:
        """The points that it pays to enter `terrain`; None if that is closed to it.

        >>> seal = Being("Seal", at="Cove", costs={"sea": 0.5, "land": 2})
        >>> seal.cost("Sea"), seal.cost("marsh")
        (0.5, None)
        """
        if self.costs is None and self.travels == "air":
            return 1.0
        return self._prices.get(folded(terrain))

    @cached_property
    def _prices(self) -> dict[str, float]:
        costs = {self.travels: 1.0} if self.costs is None else self.costs
        return {folded(terrain): cost for terrain, cost in costs.items()}

    def __repr__(self) -> str:
        return f"<Being {self.name}: {self.kind} in {self.at}>"


def points_for(being: Being, face: int) -> int:
    """What a movement roll gives it."""
    return max(0, face + being.bonus)


def is_met(being: Being) -> bool:
    """Whether a character who enters its Eido has an encounter with it."""
    return being.kind != "character" and being.active


def is_threat(being: Being) -> bool:
    return is_met(being) and being.attitude == "hostile"


def wanders(being: Being) -> bool:
    """Whether it is an active animal that goes by sea or by air."""
    keeps_to_sea = set(map(folded, being.costs or ())) == {"sea"}
    return being.kind == "animal" and being.active and (being.travels != "land" or keeps_to_sea)


@checked
class Rules(Checked):
    """The rulings that can be switched. `gap` and `tie` are in the map's own units."""

    gap: Annotated[float, PlainValidator(read_distance)] = 0.0
    corners: Flag = False
    directions: Annotated[tuple[str, ...], PlainValidator(_read_directions)] = COMPASS
    wander_rest: Annotated[str, one_of("stay", "reroll")] = "stay"
    tie: Annotated[float | None, optional(read_distance)] = None
    overlap_corners: Flag = True


def terrain_words(terrain: str) -> str:
    """A terrain that geomove knows is translated. Any other is the map's own word."""
    return _TERRAINS.get(terrain, terrain)


def on_five_or_six(rules: Rules) -> str:
    """What a wanderer does on those rolls."""
    return STAYS if rules.wander_rest == "stay" else Message("rolls again")
