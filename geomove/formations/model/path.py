"""What the referee, the judge and the results ask of every way to move."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from geomove.formations.model.geometry import Floats, Point, Pose, Shapes
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import Position
from geomove.formations.model.rulings import Rules

# A move as a player gives it: a number for each link, or a few for each step.
Turns = tuple[Any, ...]
Bounds = tuple[float, float, float, float]

POSES_A_TURN = 24


class Landings(NamedTuple):
    """Where each of many moves puts the middle of the mover's front, and how it then faces."""

    x: Floats
    y: Floats
    facing: Floats


@dataclass(frozen=True)
class Path(ABC):
    """One move as laid on the table: the ground that it crosses, in parts, and where it ends."""

    mover: Formation
    turns: Turns
    scout: str

    @property
    @abstractmethod
    def end(self) -> Formation:
        """The formation as landed."""

    @property
    @abstractmethod
    def parts(self) -> Shapes:
        """A polygon for each part."""

    @property
    @abstractmethod
    def bounds(self) -> list[Bounds]:
        """Left, bottom, right and top of each part."""

    @property
    @abstractmethod
    def way(self) -> float:
        """How far the move goes."""

    @property
    @abstractmethod
    def before_contact(self) -> range:
        """The parts of a charge before the one that carries it into contact."""

    @property
    @abstractmethod
    def sharpness(self) -> list[tuple[int, float]]:
        """The step and the size of each turn that `max_turn` limits."""

    @abstractmethod
    def poses(self) -> list[Pose]:
        """Poses close enough together to carry the mover along it, in a film."""

    @abstractmethod
    def trail(self) -> list[Point]:
        """A line along it, for an arrow."""

    def ground_of(self, step: int) -> BaseGeometry:
        """The parts of one link or step together. It is empty if there are none."""
        parts = [part for n, part in enumerate(self.parts) if self.step_of(n) == step]
        return shapely.union_all(parts) if len(parts) > 1 else next(iter(parts), shapely.Polygon())

    @abstractmethod
    def gaps(self, shapes: Shapes) -> Floats:
        """The distance from each of `shapes` (a row) to each part (a column)."""

    @abstractmethod
    def overlaps(self, shape: BaseGeometry) -> NDArray[np.bool_]:
        """Whether each part overlaps `shape`. Touching is not overlapping."""

    @abstractmethod
    def step_of(self, part: int) -> int:
        """The number, from 1, of the link or step that a part belongs to."""

    @abstractmethod
    def facing_on(self, step: int) -> float:
        """The bearing of that link or step."""

    @abstractmethod
    def step_name(self, step: int) -> str:
        """What a message calls that link or step."""

    @abstractmethod
    def said(self) -> str:
        """The move as a player would give it."""


class Motion(ABC):
    """A way to move. In bulk, moves are *rows*: each a line of numbers, padded with NaN."""

    # Whether its rules have flight.
    flees: ClassVar[bool]

    @abstractmethod
    def read(self, value: object, charge: bool = False) -> Turns:
        """One move as the user gave it, or BadArgument."""

    @abstractmethod
    def read_rows(self, value: Any, charge: bool = False) -> Floats:
        """Many moves as the user gave them, in the one layout that the kernel is compiled for."""

    @abstractmethod
    def as_given(self, rows: Floats) -> Floats:
        """Rows in the shape that users give them."""

    def plain(self, rows: Floats) -> Floats:
        """The same moves as a plan gives them, with no step that it could do without."""
        return rows

    @abstractmethod
    def lay(
        self,
        position: Position,
        mover: Formation,
        turns: Sequence[Any],
        scout: str,
        target: Formation | None = None,
        offset: float = 0.0,
    ) -> Path:
        """The path of one move: a charge, if it has a `target`. `offset` is for aligning it."""

    @abstractmethod
    def paths(
        self,
        position: Position,
        mover: Formation,
        rows: Floats,
        scout: str,
        target: Formation | None,
        landings: Landings,
    ) -> Shapes:
        """The ground that each of many moves crosses, given where they are known to land."""

    @abstractmethod
    def farthest(self, mover: Formation, rules: Rules) -> float:
        """No part of a legal move, or of its landing, lies further than this from `at`."""
