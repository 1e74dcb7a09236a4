"""One move by wheels or pivots, as laid on the table: a list of legs, each a turn or a straight."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from geomove.core.words import Message, joined, number
from geomove.formations.manoeuvres.swept import Block, Sector
from geomove.formations.model.geometry import Bounds, Floats, Point, Pose, Shapes, Span, shapes
from geomove.formations.model.path import POSES_A_TURN, Path
from geomove.formations.model.pieces import Formation, footprint, placed
from geomove.formations.model.units import Units

LegKind = Literal["wheel", "pivot", "reform", "free", "advance", "charge", "back", "sideways"]


class Leg(NamedTuple):
    """The turn or the straight part of a `step`, which takes the leader point `start` to `end`.

    `amount` is in degrees for a turn and else in UD, and is negative to the left. `length` is
    how far the leg goes: for a wheel, at the outer corner.
    """

    kind: LegKind
    step: int
    start: Pose
    end: Pose
    amount: float
    length: float
    ground: Block | Sector

    @property
    def turns(self) -> bool:
        return self.kind in ("wheel", "pivot", "reform", "free")

    @property
    def pivots(self) -> bool:
        """Whether it is a turn about the centre."""
        return self.turns and self.kind != "wheel"

    @property
    def shifts(self) -> bool:
        return self.kind in ("back", "sideways")

    @property
    def cost(self) -> float:
        return 2 * self.length if self.shifts else self.length

    @property
    def centre(self) -> Point:
        """What a turn is made about."""
        if isinstance(self.ground, Sector):
            return self.ground.centre
        return self.ground.pose.moved(*self.ground.rect.centred[:2]).point

    def poses(self) -> list[Pose]:
        """The leader point's, from start to end."""
        if not self.turns:
            return [self.start, self.end]
        hub = Pose(*self.centre, self.start.facing)
        arm = hub.seen(np.array(self.start.point)).tolist()
        angles = np.linspace(0, self.amount, POSES_A_TURN).tolist()
        return [hub._replace(facing=hub.facing + angle).moved(*arm) for angle in angles]

    def said(self, units: Units) -> str:
        """As a player would say it: pivot 40° right."""
        side = (
            Message.within("turn", "right") if self.amount > 0 else Message.within("turn", "left")
        )
        angle, length = number(abs(self.amount), 2), units.short(self.length)
        match self.kind:
            case "wheel":
                return Message("wheel {angle}° {side}", angle=angle, side=side)
            case "pivot":
                return Message("pivot {angle}° {side}", angle=angle, side=side)
            case "reform":
                return Message("reform {angle}° {side}", angle=angle, side=side)
            case "free":
                return Message("turn {angle}° {side} for free", angle=angle, side=side)
            case "back":
                return Message("shift {length} back", length=length)
            case "sideways":
                return Message("shift {length} {side}", length=length, side=side)
            case "advance":
                return Message("advance {length}", length=length)
            case "charge":
                return Message("charge {length}", length=units.short(self.length, 1))


class Arrival(NamedTuple):
    """How a charge meets its target.

    `contact` is the places of the charged `edge` that it first touches, and `aligned` its pose
    when flush. Each is None if there is none.
    """

    edge: str
    touches: bool
    contact: Span | None = None
    aligned: Pose | None = None


@dataclass(frozen=True)
class Manoeuvre(Path):
    """A path of `legs`. A charge has an `arrival`, and `offset` is where it asked to be aligned.

    A counter-charge has an arrival, and no steps.
    """

    units: Units
    legs: tuple[Leg, ...]
    arrival: Arrival | None = None
    offset: float = 0.0

    @property
    def halt(self) -> Pose:
        """Where the legs end: for a charge, at first contact."""
        return self.legs[-1].end if self.legs else footprint(self.mover).pose

    @cached_property
    def end(self) -> Formation:
        aligned = self.arrival and self.arrival.aligned
        return placed(self.mover, aligned or self.halt) if self.turns or aligned else self.mover

    @cached_property
    def parts(self) -> Shapes:
        return shapes([leg.ground.polygon for leg in self.legs])

    @cached_property
    def bounds(self) -> list[Bounds]:
        return [leg.ground.bounds for leg in self.legs]

    @property
    def way(self) -> float:
        return math.fsum(leg.length for leg in self.legs)

    @property
    def before_contact(self) -> range:
        return range(sum(leg.kind != "charge" for leg in self.legs))

    @property
    def turning(self) -> list[Leg]:
        """The legs that are turns."""
        return [leg for leg in self.legs if leg.turns]

    @property
    def counted_turns(self) -> list[Leg]:
        """Those that count against its limit."""
        return [leg for leg in self.turning if leg.kind != "free"]

    @property
    def free_turn(self) -> float:
        return next((leg.amount for leg in self.legs[:1] if leg.kind == "free"), 0.0)

    @property
    def shifts(self) -> bool:
        return any(leg.shifts for leg in self.legs)

    @property
    def sharpness(self) -> list[tuple[int, float]]:
        return [(leg.step, abs(leg.amount)) for leg in self.counted_turns if leg.kind != "reform"]

    def poses(self) -> list[Pose]:
        poses = [footprint(self.mover).pose, *(pose for leg in self.legs for pose in leg.poses())]
        if self.arrival and (aligned := self.arrival.aligned):
            # It swings the short way round to face the edge.
            turn = math.remainder(aligned.facing - self.halt.facing, 360)
            poses.append(aligned._replace(facing=self.halt.facing + turn))
        return poses

    def trail(self) -> list[Point]:
        """The way of the leader point or, if it pivots, of the centre and on to the front."""
        if not self.turns:  # a counter-charge goes no way, so this shows how it comes to face
            end = footprint(self.end).pose
            return [end.moved(forward=-self.mover.depth).point, end.point]
        behind = self.mover.depth / 2 if any(not leg.length for leg in self.legs) else 0.0
        poses = (pose for leg in self.legs if leg.length for pose in leg.poses())
        points = [pose.moved(forward=-behind).point for pose in poses]
        return [*(points[:-1] or [self.halt.moved(forward=-0.01).point]), self.halt.point]

    def gaps(self, shapes: Shapes) -> Floats:
        return np.array([leg.ground.gaps(shapes) for leg in self.legs]).reshape(-1, len(shapes)).T

    def overlaps(self, shape: BaseGeometry) -> NDArray[np.bool_]:
        return np.array([leg.ground.overlaps(shape) for leg in self.legs], dtype=bool)

    def step_of(self, part: int) -> int:
        return self.legs[part].step

    def facing_on(self, step: int) -> float:
        return self.mover.facing + math.fsum(leg.amount for leg in self.turning if leg.step <= step)

    def step_name(self, step: int) -> str:
        if len(self.turns) == 1:
            return Message("its path")
        return Message.within("manoeuvre", "step {step}", step=step)

    def said(self) -> str:
        return joined([leg.said(self.units) for leg in self.legs] or [Message("stay in place")])
