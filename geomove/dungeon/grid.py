"""The map: its squares, and the walls and doors between them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geomove.core.errors import Fault
from geomove.core.fields import Square
from geomove.core.grid import read_rows
from geomove.dungeon.pieces import Door, Edge

Mask = NDArray[np.bool_]

SYMBOLS = {"floor": ".", "rock": "#", "furniture": "F", "bones": "b"}
_KINDS = {symbol: kind for kind, symbol in SYMBOLS.items()}


class Grid(Mapping[Square, str]):
    """Maps each square that is not rock to its kind. A look-up costs the same on any map."""

    def __init__(self, text: str, walls: tuple[Edge, ...], doors: tuple[Door, ...]) -> None:
        self._text, self._rows = text, text.split("\n")
        self.width, self.height = len(self._rows[0]), len(self._rows)
        self.walls, self.doors = walls, doors
        self._barriers = dict.fromkeys(walls, "wall")
        self._barriers.update((door.between, "shut door") for door in doors if not door.open)

    def kind(self, square: Square) -> str | None:
        """What a square is, rock included; None off the map."""
        column, row = square
        if 0 <= column < self.width and 0 <= row < self.height:
            return _KINDS[self._rows[row][column]]
        return None

    def barrier(self, a: Square, b: Square) -> str | None:
        """The "wall" or "shut door" between two squares, if there is one."""
        return self._barriers.get((a, b) if a < b else (b, a))

    def text_with(self, square: Square, kind: str) -> str:
        """The map's text, with one square changed."""
        index = square[1] * (self.width + 1) + square[0]
        return self._text[:index] + SYMBOLS[kind] + self._text[index + 1 :]

    def where(self, *kinds: str) -> Mask:
        """Which squares are of those kinds, indexed [row, column]."""
        codes = np.frombuffer(f"{self._text}\n".encode(), np.uint8).reshape(self.height, -1)[:, :-1]
        mask: Mask = np.logical_or.reduce([codes == ord(SYMBOLS[kind]) for kind in kinds])
        return mask

    def barred(self, doors_open: bool = False) -> tuple[Mask, Mask]:
        """Which squares have a barrier to their east, and which to their south."""
        shut = (door.between for door in self.doors if not (door.open or doors_open))
        east, south = self._walled | edge_masks(shut, self.width, self.height)
        return east, south

    @cached_property
    def _walled(self) -> Mask:
        return edge_masks(self.walls, self.width, self.height)

    def __getitem__(self, square: Any) -> str:
        try:
            kind = self.kind(square)
        except (TypeError, ValueError):
            kind = None
        if kind is None or kind == "rock":
            raise KeyError(square)
        return kind

    def __iter__(self) -> Iterator[Square]:
        rock = SYMBOLS["rock"]
        for row, line in enumerate(self._rows):
            yield from ((column, row) for column, symbol in enumerate(line) if symbol != rock)

    def __len__(self) -> int:
        return self.width * self.height - self._text.count(SYMBOLS["rock"])

    def __repr__(self) -> str:
        return f"<Squares: {len(self):,} of {self.width} × {self.height} are not rock>"


def read_map(value: object) -> str:
    return "\n".join(read_rows(value, "".join(_KINDS), SYMBOLS["rock"], "map"))


def map_text(width: int, height: int, layers: Mapping[str, Mask]) -> str:
    """A map of rock, with each kind laid over those before it."""
    codes = np.full((height, width + 1), ord(SYMBOLS["rock"]), np.uint8)
    codes[:, -1] = ord("\n")
    for kind, mask in layers.items():
        codes[:, :-1][mask] = ord(SYMBOLS[kind])
    return codes.tobytes().decode()[:-1]


def edge_masks(edges: Iterable[Edge], width: int, height: int) -> Mask:
    """The squares with one of `edges` to their east, stacked on those with one to their south."""
    masks = np.zeros((2, height, width), bool)
    column, row, _, other_row = np.array([(*a, *b) for a, b in edges], int).reshape(-1, 4).T
    masks[other_row - row, row, column] = True
    return masks


def edge_faults(grid: Grid) -> Iterator[Fault]:
    """Walls and doors that are off the map or in each other's place."""
    taken: dict[Edge, str] = {}
    edges = [("wall", wall) for wall in grid.walls] + [("door", d.between) for d in grid.doors]
    for kind, edge in edges:
        a, b = edge
        if grid.kind(a) is None or grid.kind(b) is None:
            yield Fault("is off the map", f"{kind} between {a} and {b}", fix=extent_fix(grid))
        elif edge in taken:
            problem = f"is where there is a {taken[edge]} already"
            yield Fault(problem, f"{kind} between {a} and {b}", fix="Keep one of them.")
        taken[edge] = kind


def extent_fix(grid: Grid) -> str:
    return f"Columns run from 0 to {grid.width - 1} and rows from 0 to {grid.height - 1}."
