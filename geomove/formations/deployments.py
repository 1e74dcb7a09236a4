"""Random tables, for studying what a rule does."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.checked import changed
from geomove.core.dice import Seed, generator
from geomove.core.errors import BadArgument
from geomove.core.fields import argument, read_choice, read_list, read_number, read_whole
from geomove.formations.model import limits
from geomove.formations.model.geometry import Point, Pose
from geomove.formations.model.pieces import Formation, placed
from geomove.formations.model.placing import EDGES, edge_middle
from geomove.formations.model.rulings import Rules
from geomove.formations.model.terrain import Terrain
from geomove.formations.model.units import read_gap, read_size
from geomove.formations.table import Table

_SIDES = ("blue", "red")
_TRIES = 400
_PIECES_DEALT_AGAIN = 200  # bounds the time that it takes to refuse a table that is too full
_CELL = 4.0  # UD; the side of the squares by which neighbours are found

Choices = int | Sequence[int]


@dataclass(frozen=True)
class _Recipe:
    kind: str
    size: Point
    formations: int
    rocks: int
    files: list[int]
    ranks: list[int]
    move: list[int]
    engaged: float
    apart: float
    rules: Rules
    base: Point
    nimble: float


def deployments(
    count: int,
    seed: Seed = 0,
    *,
    kind: str = "lines",
    size: Sequence[float | str] = (45, 30),
    formations: int = 24,
    rocks: int = 4,
    files: Choices = (2, 3, 4),
    ranks: Choices = (2, 3),
    move: Choices = (3, 4),
    engaged: float = 0,
    apart: float | str = 4,
    rules: Rules | dict[str, Any] | None = None,
    base: Sequence[float | str] | str = (1, 0.5),
    nimble: float = 0,
) -> Iterator[Table]:
    """`count` random tables: two battle "lines" about `apart` UD apart, or a "scattered" fight.

    Each side gets half of the `formations`, and the `rocks` are impassable. `files`, `ranks` and
    `move` are a number, or a list to choose from. `engaged` is the share of red's formations that
    are set in contact with a blue one, where there is room, and `nimble` the share of all that are
    nimble. `base` is the frontage and depth of every base. `rules` may be a dict of the rulings to
    change. The same seed gives the same tables, whatever the `rules` and the `count`.
    """
    count = argument("count", count, read_whole, 0)
    recipe = _Recipe(
        argument("kind", kind, read_choice, "lines", "scattered"),
        argument("size", size, read_size),
        argument("formations", formations, read_whole, 0, limits.FORMATIONS),
        argument("rocks", rocks, read_whole, 0, 10_000),
        argument("files", files, _read_choices),
        argument("ranks", ranks, _read_choices),
        argument("move", move, _read_choices),
        argument("engaged", engaged, _read_share),
        argument("apart", apart, read_gap),
        Table((1, 1), rules=Rules() if rules is None else rules).rules,  # type: ignore[arg-type]
        argument("base", base, read_size),
        argument("nimble", nimble, _read_share),
    )
    root = int(generator(seed).integers(2**63))
    return (_dealt(recipe, np.random.default_rng([root, n])) for n in range(count))


def _dealt(recipe: _Recipe, rng: np.random.Generator) -> Table:
    """A few pieces may by bad luck leave no room for the next, so a small table is begun again."""
    for _ in range(_PIECES_DEALT_AGAIN // (recipe.formations + recipe.rocks + 1)):
        with suppress(BadArgument):
            return _Dealer(recipe, rng).table()
    return _Dealer(recipe, rng).table()


class _Dealer:
    """Sets pieces down one by one, each clear of those before."""

    def __init__(self, recipe: _Recipe, rng: np.random.Generator) -> None:
        self.recipe, self.rng = recipe, rng
        self.edge = shapely.box(0, 0, *recipe.size)
        self.formations: list[Formation] = []
        self.cells: dict[tuple[int, int], list[tuple[str, BaseGeometry]]] = {}
        # For each side's lines: how far along the next formation goes, and how far back.
        self.cursor = dict.fromkeys(_SIDES, (0.5, 0.0))

    def table(self) -> Table:
        for number in range(self.recipe.formations):
            side = _SIDES[number % 2]
            self.formations.append(self._formation(f"{side.title()} {number // 2 + 1}", side))
        rocks = tuple(self._rock(f"Rock {number + 1}") for number in range(self.recipe.rocks))
        return Table(self.recipe.size, tuple(self.formations), rocks, self.recipe.rules)

    def _formation(self, name: str, side: str) -> Formation:
        recipe, rng = self.recipe, self.rng
        files, ranks, move = (int(rng.choice(c)) for c in (recipe.files, recipe.ranks, recipe.move))
        # No number is drawn for a share of 0, so that each seed keeps its tables.
        nimble = bool(recipe.nimble and rng.random() < recipe.nimble)
        formation = Formation(
            name, side, (0, 0), 0, files, ranks, move=move, base=recipe.base, nimble=nimble
        )
        attacks = side == "red" and rng.random() < recipe.engaged
        for attempt in range(2 * _TRIES):
            if in_contact := attacks and attempt < 10:
                edge = edge_middle(
                    self.formations[-1], str(rng.choice(list(EDGES), p=(0.55, 0.15, 0.15, 0.15)))
                )
                pose = Pose(*edge.moved(rng.uniform(-1, 1), 0.01).point, edge.facing + 180)
            elif recipe.kind == "lines":
                pose = self._in_line(formation) if attempt < _TRIES else self._in_a_gap(side)
            else:
                pose = Pose._make(rng.uniform(0, (*recipe.size, 360)))
            set_down = placed(formation, Pose(*(round(float(value), 3) for value in pose)))
            if in_contact and recipe.rules.engagement == "declared":
                set_down = changed(set_down, fighting=self.formations[-1].name)
            if self._claim(set_down.body, side, 0.0 if in_contact else 1.0):
                return set_down
        raise self._crowded(name)

    def _in_line(self, formation: Formation) -> Pose:
        width, rng = self.recipe.size[0], self.rng
        along, back = self.cursor[formation.side]
        along += rng.uniform(0.6, 1.6)
        if along + formation.width > width - 0.5:
            deepest = max(self.recipe.ranks) * self.recipe.base[1]
            along, back = rng.uniform(0.5, 2), back + deepest + 2
        self.cursor[formation.side] = along + formation.width, back
        return self._facing_the_enemy(formation.side, along + formation.width / 2, back)

    def _in_a_gap(self, side: str) -> Pose:
        """Anywhere behind the side's front line, for when its lines have run off the table."""
        width, depth = self.recipe.size
        back = self.rng.uniform(0, max(depth - self.recipe.apart, 0) / 2)
        return self._facing_the_enemy(side, self.rng.uniform(0, width), back)

    def _facing_the_enemy(self, side: str, x: float, back: float) -> Pose:
        north = 1 if side == "red" else -1
        from_middle = self.recipe.apart / 2 + back + self.rng.uniform(-0.6, 0.6)
        y = self.recipe.size[1] / 2 + north * from_middle
        return Pose(x, y, 90 + 90 * north + self.rng.uniform(-10, 10))

    def _rock(self, name: str) -> Terrain:
        for _ in range(_TRIES):
            angles = (np.arange(7) + self.rng.uniform(-0.3, 0.3, 7)) * (2 * math.pi / 7)
            spokes = self.rng.uniform(0.8, 1.8, (7, 1)) * np.column_stack(
                [np.cos(angles), np.sin(angles)]
            )
            outline = np.round(self.rng.uniform(0, self.recipe.size) + spokes, 2)
            if self._claim(shapely.Polygon(outline), "", 0.1):
                return Terrain(name, outline.tolist())
        raise self._crowded(name)

    def _claim(self, shape: BaseGeometry, side: str, from_others: float) -> bool:
        """Take the ground under `shape` if it is on the table, and clear of friends and others."""
        left, bottom, right, top = (
            int(edge // _CELL) for edge in np.add(shape.bounds, (-1, -1, 1, 1))
        )
        cells = [(x, y) for x in range(left, right + 1) for y in range(bottom, top + 1)]
        near = (entry for cell in cells for entry in self.cells.get(cell, ()))
        if not self.edge.contains(shape) or any(
            shape.dwithin(other, 0.5 if side and side == its_side else from_others)
            for its_side, other in near
        ):
            return False
        for cell in cells:
            self.cells.setdefault(cell, []).append((side, shape))
        return True

    def _crowded(self, name: str) -> BadArgument:
        return BadArgument(f"There is no room for {name}. Give a larger 'size', or fewer pieces.")


def _read_choices(value: object) -> list[int]:
    choices = [value] if isinstance(value, int | float | np.number) else read_list(value)
    if not choices:
        raise ValueError("Give a whole number, or a list of them to choose from.")
    return [read_whole(choice, 0) for choice in choices]


def _read_share(value: object) -> float:
    if not 0 <= (share := read_number(value)) <= 1:
        raise ValueError("Give a share from 0 to 1.")
    return share
