"""One move as it is laid on the table, and the landings of many."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from geomove.formations.model.geometry import Bounds, Floats, Point, Pose, Shapes
from geomove.formations.model.pieces import Formation

# A move as a player gives it: a number for each link, or a few for each step.
Turns = tuple[Any, ...]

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


def angles(move: Turns) -> list[float]:
    """The turn of each link or step. A step that has several numbers starts with its turn."""
    return [float(np.ravel(step)[0]) for step in move]
