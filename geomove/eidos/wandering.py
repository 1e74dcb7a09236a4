"""Wander tables, a roll on one, and the exact odds of many."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from numbers import Number
from typing import NamedTuple

import shapely

from geomove.core import dice
from geomove.core.errors import BadArgument
from geomove.core.fields import Point, argument, read_list, read_whole
from geomove.core.names import find
from geomove.core.sheet import Sheet
from geomove.core.text import brief, counted, listed
from geomove.core.words import Message, joined, listing
from geomove.eidos.atlas import Atlas, Bounds
from geomove.eidos.pieces import COMPASS, DIRECTIONS, FACES, STAYS, Being, on_five_or_six, wanders

Table = Mapping[str, tuple[str, ...]]
Chooser = Callable[[tuple[str, ...]], object]

HEADINGS = {"north": 1j, "east": 1 + 0j, "south": -1j, "west": -1 + 0j}
BY_SEA_AND_AIR = tuple(Being(f"by {way}", "anywhere", travels=way) for way in ("sea", "air"))
_WAYS = dict(zip(BY_SEA_AND_AIR, (Message("by sea"), Message("by air")), strict=True))
_USUAL_TIE = 0.01  # of the Eido's extent
# For each direction: which of (left, bottom, right, top) is its edge, and which way is further.
_EDGES = {"north": (3, 1), "east": (2, 1), "south": (1, -1), "west": (0, -1)}


class Roll(NamedTuple):
    """Where a wanderer goes, the dice that sent it, and the game master's choice, if asked."""

    to: str
    rolls: list[int]
    choice: str | None = None


class Outlook:
    """How an Eido lies as seen from its neighbour `at`, on a flat map. Vectors are x + yj."""

    def __init__(self, atlas: Atlas) -> None:
        self.atlas = atlas

    def bounds(self, at: str, name: str) -> Bounds:
        return self.atlas.bounds(name)

    def border_facing(self, at: str, name: str) -> complex:
        return self.atlas.borders.facing(self.atlas.index[at], self.atlas.index[name])

    def direction(self, at: str, name: str) -> complex:
        here, there = self.atlas.shape(at).centroid, self.atlas.shape(name).centroid
        return complex(there.x - here.x, there.y - here.y)


def table(
    atlas: Atlas,
    wanderer: Being,
    at: str,
    position: Point | None = None,
    outlook: Outlook | None = None,
) -> Table:
    """The Eidos that each direction leads to from `at`, in the order of the rolls 1 to 4."""
    outlook = outlook or Outlook(atlas)
    open_to = [n for n in atlas.neighbours(at) if wanderer.cost(atlas.by_name[n].terrain)]
    by_hand = atlas.by_name[at].wander or {}
    free = [direction for direction in COMPASS if direction not in by_hand]
    held = _furthest(outlook, at, open_to, free)
    held |= {way: [name for name in names if name in open_to] for way, names in by_hand.items()}
    placed = {name for names in held.values() for name in names}
    for name in open_to:
        if free and name not in placed:
            for direction in _faced_most(outlook, at, name, free):
                held[direction].append(name)
    for direction in free:
        held[direction].sort(key=atlas.index.__getitem__)
    if position is not None:
        held = {way: _nearest(atlas, position, names) for way, names in held.items()}
    return {direction: tuple(held[direction]) for direction in atlas.rules.directions}


def sheet(atlas: Atlas, wanderers: Sequence[Being]) -> Sheet:
    """A row for each Eido and each of the wanderers that can be in it."""
    rest = on_five_or_six(atlas.rules)
    named = [(_WAYS.get(wanderer, wanderer.name), wanderer) for wanderer in wanderers]
    rows = tuple(
        (eido.name, name, *map(worded, table(atlas, wanderer, eido.name).values()), rest)
        for eido in atlas.eidos
        for name, wanderer in named
        if wanderer.cost(eido.terrain)
    )
    faces = (face_words(face, way) for face, way in enumerate(atlas.rules.directions, 1))
    columns = Message("Eido"), Message("wanderer"), *faces, Message("5 or 6")
    return Sheet(Message("Wander tables"), columns, rows)


def face_words(face: int, direction: str) -> str:
    return joined([face, DIRECTIONS[direction]], " ")


def worded(names: Sequence[str]) -> str:
    if len(names) == 1:
        return names[0]
    return listing(names, "or", most=len(names)) if names else STAYS


def roll_all(
    atlas: Atlas, beings: Sequence[Being], rolls: object, seed: dice.Seed
) -> dict[str, Roll]:
    """A roll for each being that wanders, in the file's order. `rolls` holds dice by name."""
    if not isinstance(rolls, Mapping | None):
        fix = "Give each animal's dice by its name, such as {'Gull': [3]}."
        raise BadArgument(f"'rolls' is {brief(rolls)}. {fix}")
    wanderers, rng = {b.name: b for b in beings if wanders(b)}, dice.generator(seed)
    given = {find(n, wanderers, "wandering animal").name: own for n, own in (rolls or {}).items()}
    return {
        name: roll(atlas, being.at, table(atlas, being, being.at), given.get(name), rng, None)
        for name, being in wanderers.items()
    }


def roll(
    atlas: Atlas,
    at: str,
    table: Table,
    rolls: object,
    seed: dice.Seed,
    choose: str | Chooser | None,
) -> Roll:
    """One roll on a table, from the players' dice if they gave any."""
    rng = dice.generator(seed)  # beside `rolls`, it serves an oracle that they leave out
    if not (choose is None or callable(choose)):
        choose = atlas.name(choose)
    given, used = read_rolls(rolls), list[int]()

    def die(sides: int, highest: int, needed: bool) -> int:
        """The first face up to `highest`; those above it are rolled again."""
        while True:
            if not given and needed:
                raise BadArgument(f"'rolls' is {used}. Add the next roll of the wander die.")
            face = given.pop(0) if given else dice.roll(rng, 1, sides)[0]
            used.append(argument("rolls", face, read_whole, 1, sides))
            if used[-1] <= highest:
                return used[-1]

    highest = len(FACES) if atlas.rules.wander_rest == "stay" else len(COMPASS)
    face = die(len(FACES), highest, needed=rolls is not None)
    names = (table[atlas.rules.directions[face - 1]] if face <= len(COMPASS) else ()) or (at,)
    choice = None
    if len(names) == 1:
        [to] = names
    elif choose is None:
        # The oracle's die counts round the Eidos; a face past the last full round is unfair.
        sides = max(len(FACES), len(names))
        to = names[(die(sides, sides - sides % len(names), needed=False) - 1) % len(names)]
    else:
        to = choice = atlas.name(choose(names) if callable(choose) else choose)
        if choice not in names:
            options = listed(map(repr, names), "or")
            raise BadArgument(f"'choose' gives {choice!r}, but a {face} leads to {options}.")
    if given:
        raise BadArgument(f"'rolls' has {counted(len(given), 'roll')} too many. Give {used}.")
    return Roll(to, used, choice)


def read_rolls(rolls: object) -> list[object]:
    """The dice as a list; one by itself needs no brackets."""
    if rolls is None or isinstance(rolls, Number):
        return [] if rolls is None else [rolls]
    return argument("rolls", rolls, read_list, "Give the dice as they fell, such as [3].")


def odds(atlas: Atlas, wanderer: Being, first: Table, n_rolls: int) -> dict[str, Fraction]:
    """Where the wanderer may be after so many rolls, the `first` on that table; likeliest first."""
    rests = len(FACES) - len(COMPASS) if atlas.rules.wander_rest == "stay" else 0

    @cache
    def usual(at: str) -> tuple[int, Mapping[str, int]]:
        return _shares(at, table(atlas, wanderer, at), rests)

    # Whole numbers over one denominator: Fractions would spend their time on reducing.
    ways, total = {wanderer.at: 1}, 1
    for count in range(n_rolls):
        rows = [usual(at) if count else _shares(at, first, rests) for at in ways]
        common = math.lcm(*{out_of for out_of, _ in rows})
        after: dict[str, int] = defaultdict(int)
        for weight, (out_of, shares) in zip(ways.values(), rows, strict=True):
            each = weight * (common // out_of)
            for name, share in shares.items():
                after[name] += each * share
        ways, total = after, total * common
    order = sorted(ways, key=lambda name: (-ways[name], atlas.index[name]))
    return {name: Fraction(ways[name], total) for name in order}


def _shares(at: str, table: Table, rests: int) -> tuple[int, Mapping[str, int]]:
    """A number of equally likely results of one roll, and how many lead to each Eido."""
    faces = [names or (at,) for names in table.values()] + [(at,)] * rests
    each = math.lcm(*map(len, faces))
    shares = Counter[str]()
    for names in faces:
        for name in names:
            shares[name] += each // len(names)
    return each * len(faces), shares


def _furthest(outlook: Outlook, at: str, names: list[str], ways: list[str]) -> dict[str, list[str]]:
    """For each direction, those that reach nearest to that edge of the map."""
    atlas, own = outlook.atlas, outlook.bounds(at, at)
    bounds = [outlook.bounds(at, name) for name in names]
    held = {}
    for direction in ways:
        edge, sign = _EDGES[direction]
        extent = abs(own[edge] - own[edge - 2])
        tie = _USUAL_TIE * extent if atlas.rules.tie is None else atlas.rules.tie
        scores = [sign * box[edge] for box in bounds]
        held[direction] = list(_best(names, scores, tie + atlas.ground.tiny))
    return held


def _faced_most(outlook: Outlook, at: str, name: str, ways: list[str]) -> Iterator[str]:
    rounding = 4 * outlook.atlas.ground.tiny
    facing = outlook.border_facing(at, name)
    if abs(facing) <= rounding:
        facing = outlook.direction(at, name)
    return _best(ways, [(facing / HEADINGS[way]).real for way in ways], rounding)


def _nearest(atlas: Atlas, position: Point, names: list[str]) -> list[str]:
    scores = [-atlas.shape(name).distance(shapely.Point(position)) for name in names]
    return list(_best(names, scores, atlas.ground.tiny))


def _best(items: list[str], scores: list[float], tie: float) -> Iterator[str]:
    least = max(scores, default=0) - tie
    return (item for item, score in zip(items, scores, strict=True) if score >= least)
