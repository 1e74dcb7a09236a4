"""From where the player points to a move, for each motion."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from geomove.core.fields import Point
from geomove.formations.chains.links import turn_towards
from geomove.formations.chains.path import lay
from geomove.formations.manoeuvres.steps import is_shift
from geomove.formations.model.geometry import Pose, shortest_turn
from geomove.formations.model.path import Turns
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import position_of
from geomove.formations.table import Table

SNAP = 0.3  # UD from its ghost within which a move may land
_SLACK = 2.5  # UD by which a plain chain's links may differ from the distance that it covers
_STRAIGHT = 2  # degrees within which a turn is taken to be meant as none


@dataclass(frozen=True)
class Aiming(ABC):
    table: Table
    mover: Formation
    scout: str

    @property
    def scouts(self) -> tuple[str, ...]:
        return ("left",)

    @abstractmethod
    def is_full(self, turns: Turns) -> bool: ...

    @abstractmethod
    def extended(self, turns: Turns, point: Point) -> Turns:
        """The move with one more link or step, which goes towards `point`."""

    @abstractmethod
    def plain_moves(self, point: Point, facing: float | None) -> Iterator[Turns]:
        """The moves that a player would think of first, to land at about that point and facing.

        To hit the very pixel a planner would zigzag, in fractions of a degree, which nobody means.
        """

    def turned(self, turns: Turns, degrees: float) -> Turns | None:
        """The move with a turn at its end; None if the motion has no turn on the spot."""
        return None

    def end(self, turns: Turns) -> Pose:
        path = position_of(self.table).motion.lay(
            position_of(self.table), self.mover, turns, self.scout
        )
        return footprint(path.end).pose


class ChainAiming(Aiming):
    @property
    def scouts(self) -> tuple[str, ...]:
        return footprint(self.mover).scouts

    def is_full(self, turns: Turns) -> bool:
        return len(turns) >= self.mover.move

    def extended(self, turns: Turns, point: Point) -> Turns:
        edges = lay(self.mover, turns, self.scout, self.table.rules).edges
        edge = edges[-1].moved(forward=1) if turns else footprint(self.mover).start(self.scout)
        return (*turns, _meant(turn_towards(edge, point, self.table.rules.link_width)))

    def plain_moves(self, point: Point, facing: float | None) -> Iterator[Turns]:
        """Straight ahead; or a turn, a straight run, and a last turn onto the facing."""
        counts = range(1, self.mover.move + 1)
        yield from ((0.0,) * links for links in counts)
        whole = None if facing is None else round(turn_between(self.mover.facing, facing), 6)
        if whole:
            yield (whole,)

        def chain(links: int, first: float) -> Turns:
            last = 0.0 if whole is None else turn_between(first, whole)
            return (float(first), *[0.0] * (links - 2), last)[:links]

        def miss(links: int, first: float) -> float:
            return math.dist(self.end(chain(links, first)).point, point)

        distance = math.dist(self.mover.at, point)
        for links in (n for n in counts if abs(n - distance) < _SLACK and (n > 1 or whole is None)):
            yield chain(links, _best_turn(partial(miss, links)))


class StepAiming(Aiming):
    """For wheels and for pivots."""

    def is_full(self, turns: Turns) -> bool:
        return bool(turns) and is_shift(turns[0])

    def extended(self, turns: Turns, point: Point) -> Turns:
        def seen_after(turn: float) -> Point:
            return _seen(self.end((*turns, (turn, 0.0))), point)

        def miss(turn: float) -> float:
            across, along = seen_after(turn)
            return math.hypot(across, min(along, 0))

        turn = _meant(_best_turn(miss))
        return (*turns, (turn, max(round(seen_after(turn)[1], 1), 0.0)))

    def plain_moves(self, point: Point, facing: float | None) -> Iterator[Turns]:
        if facing is None:
            yield self.extended((), point)
            return
        turn = round(turn_between(self.mover.facing, facing), 6)
        across, along = (round(by, 1) for by in _seen(self.end(((turn, 0.0),)), point))
        if along >= 0 or not turn:
            yield ((turn, along),)
        if across and not turn:
            yield ((0.0, 0.0, across),)

    def turned(self, turns: Turns, degrees: float) -> Turns | None:
        if self.is_full(turns):
            return None
        if turns and not turns[-1][1]:
            turns, degrees = turns[:-1], turns[-1][0] + degrees
        turn = turn_between(0, degrees)
        return (*turns, (turn, 0.0)) if turn else turns


def aiming_for(table: Table, mover: Formation, scout: str) -> Aiming:
    return (ChainAiming if table.rules.motion == "chain" else StepAiming)(table, mover, scout)


def turn_between(facing: float, other: float) -> float:
    return float(shortest_turn(np.array(other - facing, float)))


def _best_turn(miss: Callable[[float], float]) -> int:
    """The whole degrees that miss by least, found by closing in."""
    best = min(range(-150, 181, 30), key=miss)
    for step in (10, 3, 1):
        best = min((best, best - step, best + step, best - 2 * step, best + 2 * step), key=miss)
    return best


def _seen(pose: Pose, point: Point) -> Point:
    [(across, along)] = pose.seen(np.array([point])).tolist()
    return across, along


def _meant(turn: float) -> float:
    return 0.0 if abs(round(turn)) <= _STRAIGHT else float(round(turn))
