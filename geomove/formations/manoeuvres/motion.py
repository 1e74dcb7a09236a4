"""The two motions in which a formation turns and then goes straight: by wheels, and by pivots."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import product
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import shapely

from geomove.core.words import Message, number
from geomove.formations.baseline import Baseline
from geomove.formations.manoeuvres import steps, traits
from geomove.formations.manoeuvres.aiming import StepAiming
from geomove.formations.manoeuvres.aligning import berth, runs_to
from geomove.formations.manoeuvres.baseline import ManoeuvreBaseline
from geomove.formations.manoeuvres.declaring import (
    counter_contact,
    declared,
    declared_range,
    enemies_in_range,
    range_dice,
)
from geomove.formations.manoeuvres.path import Arrival, Leg, LegKind, Manoeuvre
from geomove.formations.manoeuvres.rules import PIVOT_BOOK, WHEEL_BOOK
from geomove.formations.manoeuvres.steps import Step
from geomove.formations.manoeuvres.swept import Block, Sector, sector_polygons
from geomove.formations.model.geometry import (
    NO_LENGTH,
    TOLERANCE,
    Floats,
    Pose,
    Rect,
    Shapes,
    all_boxes,
    all_moved,
)
from geomove.formations.model.path import Landings, Turns
from geomove.formations.model.pieces import Formation, filled, footprint
from geomove.formations.model.position import Position
from geomove.formations.model.rulings import Rules
from geomove.formations.model.throws import Throw
from geomove.formations.motion import Motion, Pace

if TYPE_CHECKING:
    from geomove.formations.draw.painter import Painter
    from geomove.formations.engine.judge import Judge
    from geomove.formations.planning.planner import Planner


class TurningMotion(Motion):
    """A move is a list of steps. `steps` says how they are held in rows."""

    aiming = StepAiming
    switches = frozenset(
        {"through_friends", "charge_moves", "charge_dice", "charge_from"}
        | {"engagement", "clear_pivots", "may_stay_near"}
    )
    move_is_length = aligns = needs_sight = True
    march = 2
    # A turn is made about a front corner and costs movement, or else about the centre for nothing.
    wheels: ClassVar[bool]

    @abstractmethod
    def turn(self, mover: Formation, start: Pose, angle: float, step: int) -> Leg:
        """The leg of one turn that is no reform."""

    @abstractmethod
    def turn_all(self, mover: Formation, start: Landings, angle: Floats) -> tuple[Landings, Shapes]:
        """`turn`, for arrays: where each ends, and its ground."""

    @property
    def declares_engagement(self) -> bool:
        return self.rules.engagement == "declared"

    def hides(self, formation: Formation) -> bool:
        return "individual" not in formation.traits

    def landing_gap(self, position: Position, mover: Formation, other: Formation) -> float:
        return traits.landing_gap(position, mover, other)

    def dice(self, mover: Formation) -> Throw | None:
        return range_dice(self.rules, mover)

    def counted(self, formation: Formation) -> Formation:
        return filled(formation)

    def farthest(self, mover: Formation) -> float:
        # Each pivot is about the centre, which only going ahead carries anywhere.
        most = max(self.march * mover.move, declared_range(self.rules, mover))
        return most + 2 * math.hypot(mover.width, mover.depth)

    def charge_range(self, mover: Formation) -> float:
        """It is measured from the leader point, whatever a declaration is measured from."""
        from_leader = self.rules.charge_from == "leader"
        beyond = 0 if from_leader else math.hypot(mover.width / 2, mover.depth)
        beyond += mover.depth * traits.turns_freely(mover)
        return declared_range(self.rules, mover) + beyond + TOLERANCE

    def enemies_in_range(self, position: Position, mover: Formation) -> list[Formation]:
        return enemies_in_range(position, mover)

    def read(self, value: object, charge: bool = False) -> tuple[Step, ...]:
        return steps.read_steps(value, charge, traits.shifts_with_pivots(self.rules))

    def read_typed(self, text: str) -> Sequence[Any]:
        return steps.read_typed_steps(text)

    def read_rows(self, value: Any, charge: bool = False) -> Floats:
        return steps.read_rows(value, charge, traits.shifts_with_pivots(self.rules))

    def as_given(self, rows: Floats) -> Floats:
        return steps.as_given(rows)

    def plain(self, mover: Formation, rows: Floats) -> Floats:
        return steps.plain(rows, traits.turns_freely(mover))

    def with_turns(self, move: Turns, change: Callable[[float], float]) -> Turns:
        return tuple((change(turn) if turn else 0.0, *lengths) for turn, *lengths in move)

    def share_in_words(self, legal: int, count: int) -> str:
        return Message.plural(
            "{legal} of {count} move legal", "{legal} of {count} moves legal",
            count=count, legal=number(legal),
        )  # fmt: skip

    def lay(
        self,
        position: Position,
        mover: Formation,
        turns: Sequence[Step],
        scout: str,
        target: Formation | None = None,
        offset: float = 0.0,
    ) -> Manoeuvre:
        if target is not None:
            return self._charge(position, mover, tuple(turns), scout, target, offset)
        legs = _reform(mover, turns, position.rules) or tuple(self._legs(mover, turns))
        return Manoeuvre(mover, tuple(turns), scout, position.units, legs)

    def paths(
        self,
        mover: Formation,
        rows: Floats,
        scout: str,
        target: Formation | None,
        landings: Landings,
    ) -> Shapes:
        turns, aheads = rows[:, 0::2], rows[:, 1::2]
        half, frame = mover.width / 2, footprint(mover).frame
        poses = np.tile(np.array(footprint(mover).pose, float)[:, None], len(rows))
        ground = np.full(rows.shape, None, dtype=object)
        turning = (np.abs(turns) > TOLERANCE) & (aheads >= 0)
        # A reform and a free turn are about the centre, in either motion.
        central = (np.abs(turns) > self.rules.max_turn + TOLERANCE) & (target is None)
        central &= ((turning.sum(axis=1) == 1) & ~(aheads > TOLERANCE).any(axis=1))[:, None]
        central[:, :1] |= traits.turns_freely(mover)
        last = np.count_nonzero(~np.isnan(turns), axis=1) - 1
        for n, (turn, ahead) in enumerate(zip(turns.T, aheads.T.copy(), strict=True)):
            for motion, these in ((self, ~central[:, n]), (PivotMotion(self.rules), central[:, n])):
                these &= turning[:, n]
                turned = motion.turn_all(mover, Landings(*poses[:, these]), turn[these])
                poses[:, these], ground[these, 2 * n] = turned
            if target is not None:
                ahead[last == n] = runs_to(target, Landings(*poses[:, last == n]), half)
            goes = ahead > NO_LENGTH
            ground[goes, 2 * n + 1] = all_boxes(*poses[:, goes], -half, 0.0, half, ahead[goes])
            poses[:2, goes] = all_moved(*Landings(*poses[:, goes]), 0.0, ahead[goes])
            if (shifts := aheads[:, n] < 0).any():
                start, way = Landings(*poses[:, shifts]), np.sign(turn[shifts])
                right, forward = -ahead[shifts] * way, ahead[shifts] * (way == 0)
                sides = (
                    np.minimum(right, 0) - half,
                    frame.rear + forward,
                    np.maximum(right, 0) + half,
                )
                ground[shifts, 2 * n] = all_boxes(*start, *sides, 0.0)
                poses[:2, shifts] = all_moved(*start, right, forward)
        return np.asarray(shapely.geometrycollections(ground))

    def spread(self, mover: Formation, charge: bool) -> Floats:
        return _spread(mover.move, self.rules.max_turn, charge, traits.turns_freely(mover))

    def pace(self, mover: Formation) -> Pace:
        least = 0 if (dice := self.dice(mover)) is None else dice.least
        sure, best = declared_range(self.rules, mover, least), declared_range(self.rules, mover)
        front = 0 if self.rules.charge_from == "leader" else mover.width / 2
        must_face = not traits.turns_freely(mover)
        return Pace(traits.march(mover), mover.width, sure, best + 0.5, front, must_face)

    @property
    def judge_class(self) -> type[Judge]:
        from geomove.formations.manoeuvres.kernel.judge import ManoeuvreJudge

        return ManoeuvreJudge

    @property
    def planner(self) -> Planner:
        from geomove.formations.manoeuvres.planner import ManoeuvrePlanner

        return ManoeuvrePlanner()

    @property
    def painter(self) -> Painter:
        from geomove.formations.manoeuvres.drawing import ManoeuvrePainter

        return ManoeuvrePainter()

    def baseline(self, position: Position, mover: Formation) -> Baseline:
        return ManoeuvreBaseline(position, mover, self.wheels)

    def _legs(self, mover: Formation, turns: Sequence[Step]) -> Iterator[Leg]:
        pose = footprint(mover).pose
        for step, given in enumerate(turns, 1):
            angle, length = given[:2]
            if abs(angle) > TOLERANCE:
                free = step == 1 and traits.turns_freely(mover)
                turn = partial(_pivot, "free") if free else self.turn
                yield (leg := turn(mover, pose, angle, step))
                pose = leg.end
            if steps.is_shift(given):
                yield (leg := _shift(mover, pose, given, step))
                pose = leg.end
            elif length > NO_LENGTH:
                yield (leg := _straight("advance", mover, pose, length, step))
                pose = leg.end

    def _charge(
        self,
        position: Position,
        mover: Formation,
        turns: tuple[Step, ...],
        scout: str,
        target: Formation,
        offset: float,
    ) -> Manoeuvre:
        laid = partial(Manoeuvre, mover, scout=scout, units=position.units)
        if not turns and any(enemy.name == target.name for enemy, _ in position.engaged(mover)):
            if not self.declares_engagement:
                return laid((), legs=())
            edge, stretch = counter_contact(position, mover, target)
            aligned = berth(position, mover, target, edge).aligned(stretch, offset)
            return laid((), legs=(), arrival=Arrival(edge, True, stretch, aligned), offset=offset)
        turns = turns or ((0.0, 0.0),)
        way = laid(turns, legs=tuple(self._legs(mover, [*turns[:-1], (turns[-1][0], 0.0)])))
        edge, front, legs = (
            declared(position, mover, target, way.free_turn).edge,
            way.halt,
            way.legs,
        )
        fronts = Landings(*np.array(front, float)[:, None])
        if math.isnan(run := runs_to(target, fronts, mover.width / 2).item()):
            return laid(turns, legs=legs, arrival=Arrival(edge, touches=False), offset=offset)
        if run > NO_LENGTH:
            legs += (_straight("charge", mover, front, run, len(turns)),)
        room = berth(position, mover, target, edge)
        contact = room.touched(front.moved(forward=run))
        arrival = Arrival(edge, True, contact, contact and room.aligned(contact, offset))
        return laid(turns, legs=legs, arrival=arrival, offset=offset)


class WheelMotion(TurningMotion):
    """It turns about the front corner on the inside, and pays for the way of the other."""

    book, wheels = WHEEL_BOOK, True

    def turn(self, mover: Formation, start: Pose, angle: float, step: int) -> Leg:
        inner = math.copysign(mover.width / 2, angle)
        corner = start.moved(right=inner)
        end = corner._replace(facing=start.facing + angle).moved(right=-inner)
        swept = min(abs(angle), 360)
        first = start.facing - 90 if angle > 0 else start.facing + 90 - swept
        sector = Sector(corner.point, mover.width, first % 360, swept)
        return Leg("wheel", step, start, end, angle, mover.width * math.radians(abs(angle)), sector)

    def turn_all(self, mover: Formation, start: Landings, angle: Floats) -> tuple[Landings, Shapes]:
        inner, facing = np.copysign(mover.width / 2, angle), start.facing + angle
        corner = all_moved(*start, inner, 0.0)
        swept = np.minimum(np.abs(angle), 360)
        first = np.where(angle > 0, start.facing - 90, start.facing + 90 - swept)
        ground = sector_polygons(*corner, first, swept, radius=mover.width)
        return Landings(*all_moved(*corner, facing, -inner, 0.0), facing), ground


class PivotMotion(TurningMotion):
    """It turns about its centre, for nothing."""

    book, wheels = PIVOT_BOOK, False
    switches = TurningMotion.switches | {"shift_pivot"}

    def turn(self, mover: Formation, start: Pose, angle: float, step: int) -> Leg:
        return _pivot("pivot", mover, start, angle, step)

    def turn_all(self, mover: Formation, start: Landings, angle: Floats) -> tuple[Landings, Shapes]:
        centre, facing = all_moved(*start, 0.0, -mover.depth / 2), start.facing + angle
        end = Landings(*all_moved(*centre, facing, 0.0, mover.depth / 2), facing)
        return end, all_boxes(*end, *footprint(mover).frame)


def _straight(kind: LegKind, mover: Formation, start: Pose, length: float, step: int) -> Leg:
    strip = Block(start, Rect(-mover.width / 2, 0, mover.width / 2, length))
    return Leg(kind, step, start, start.moved(forward=length), length, length, strip)


def _pivot(kind: LegKind, mover: Formation, start: Pose, angle: float, step: int) -> Leg:
    centre = start.moved(forward=-mover.depth / 2)
    end = centre._replace(facing=start.facing + angle).moved(forward=mover.depth / 2)
    return Leg(kind, step, start, end, angle, 0.0, Block(end, footprint(mover).frame))


def _shift(mover: Formation, start: Pose, given: Step, step: int) -> Leg:
    forward, right, frame = given[1], given[2] if len(given) == 3 else 0.0, footprint(mover).frame
    swept = Rect(frame.left + min(right, 0), frame.rear + forward, frame.right + max(right, 0), 0)
    kind: LegKind = "sideways" if right else "back"
    end, amount = start.moved(right, forward), right or forward
    return Leg(kind, step, start, end, amount, abs(amount), Block(start, swept))


def _reform(mover: Formation, turns: Sequence[Step], rules: Rules) -> tuple[Leg, ...]:
    """The one leg of a move that is a reform, or none if it is not."""
    made = [(step, angle) for step, (angle, *_) in enumerate(turns, 1) if abs(angle) > TOLERANCE]
    if len(made) != 1 or any(step[1] > TOLERANCE or steps.is_shift(step) for step in turns):
        return ()
    [(step, angle)] = made
    if abs(angle) <= rules.max_turn + TOLERANCE or (step == 1 and traits.turns_freely(mover)):
        return ()
    return (_pivot("reform", mover, footprint(mover).pose, angle, step),)


@cache
def _spread(move: int, max_turn: float, charging: bool, free: bool) -> Floats:
    """Shifts, and moves of one turn, before or after going ahead. A charge runs on by itself."""
    shares = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 1)
    turns = [0, *(sign * round(share * max_turn) for share in shares for sign in (1, -1))]
    lengths = [move * quarters / 4 for quarters in range(9)]
    nothing = (math.nan, math.nan)
    ends = [0.0] if charging else lengths
    rows = [((turn, ahead), nothing) for turn, ahead in product(turns, ends)]
    rows += [((0, first), step) for first in lengths[1:] for step in product(turns[1:], ends[::2])]
    if free:
        all_round = [turn for turn in range(-175, 181, 5 if charging else 25) if turn not in turns]
        rows += [((turn, ahead), nothing) for turn, ahead in product(all_round, ends)]
    if charging:
        return np.array(rows, float)
    rows += [((turn, 0), nothing) for turn in (135, -135, 180)]
    # In a row, a shift has a negative length, and the sign of its turn is the side that it goes to.
    shifts = product((0, 90, -90), (-move * share for share in (0.02, 0.05, 0.1, 0.2, 0.35, 0.5)))
    rows += [(shift, nothing) for shift in shifts if move]
    return steps.as_given(np.array(rows[1:], float).reshape(-1, 4))
