"""Wheels and pivots as the search and the proof see them.

A row is a first advance and then a turn and an advance at a time: 0, ahead, turn, ahead and so
on. For an individual, the free turn stands in place of that 0. A shift or a reform is a row of one
step, and a shift with pivots has a step for each. As with chains, a box spans headings, not turns.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cache

import numpy as np

from geomove.formations.engine.judge import Judge, Outcome
from geomove.formations.manoeuvres import steps
from geomove.formations.manoeuvres.aligning import Berth
from geomove.formations.manoeuvres.steps import Step
from geomove.formations.manoeuvres.traits import march, shifts_with_pivots, turn_limit, turns_freely
from geomove.formations.model.geometry import Floats, Point, Span, all_moved, shortest_turn
from geomove.formations.search.pool import Pool, joined
from geomove.formations.search.space import SURE, Boxes, Goal, Prover, Space, total, tried

# The rules allow a simple move any number of wheels, but more than this seldom add any ground.
MOST_WHEELS = 3
# The cost of a degree of a charge's turning, which puts it on the scale of lengths.
DEGREE = 0.1
# The length that moves a landing about as far as a degree of turn does.
_A_DEGREE = 0.15
# Rows to try for each unit of a search's breadth: for a route, for a reach and for a charge.
_GUESSES, _COVER, _CHARGE_GUESSES = 6, 8, 40
# A turn, in degrees, and an advance, in UD, that no player would trouble to make.
_SLIGHT_TURN, _SLIGHT_ADVANCE = 3.0, 0.25
# A shift or a reform has one unknown, so it is simply tried at this many values.
_ALONG_A_LINE = 400
# A shift is told from an advance by its negative length, so it cannot be quite 0.
_LEAST_SHIFT = 1e-9
# A charge's first advance is tried every so many UD, a round figure; and in so many places at most.
_STRIDE, _MOST_STRIDES = 0.5, 2_000
# Where terrain may slow a move, this share of the moves that cover a reach go only half as far.
_SLOWED_SHARE = 0.2
# Shifts reach so little ground that this many with pivots cover it.
_MOST_PIVOTED_SHIFTS = 4_000

ALL_ROUND = (-180.0, 180.0)


class ManoeuvreSpace(Space):
    """The rows from `low` to `high`. Used as it is, it holds one kind of shift, or of reform."""

    def __init__(self, judge: Judge, low: Floats, high: Floats) -> None:
        super().__init__(judge, low, high, np.tile((1.0, _A_DEGREE), len(low) // 2), step_width=2)
        self.wheels = judge.position.rules.motion == "wheel"
        self.free = turns_freely(judge.mover)

    def turns(self, row: Floats) -> tuple[Step, ...]:
        return steps.steps_of(steps.plain(row[None] + 0.0, self.free)[0])

    def rounded(self, rows: Floats, places: int) -> Floats:
        """Lengths keep one decimal place at least, as a tape measure does."""
        rounded = np.round(rows, max(places, 1))
        rounded[:, 0::2] = np.round(rows[:, 0::2], places)
        return rounded

    @property
    def furthest(self) -> float:
        return float(-self.low[1]) or self.judge.mover.depth

    def guesses(self, goal: Goal, breadth: int, ceiling: float) -> Pool:
        return tried(goal, np.linspace(self.low, self.high, _ALONG_A_LINE), step=2)

    def covering(self, breadth: int, leeway: float) -> Iterator[Floats]:
        yield np.linspace(self.low, self.high, _ALONG_A_LINE)

    def branch(self, prover: Prover) -> None:
        everything = Boxes((self.low + self.high)[None] / 2, (self.high - self.low) / 2)
        prover.sift(_in_headings(everything))

    def halved(self, boxes: Boxes) -> Boxes:
        halves = super().halved(boxes)
        column = int((halves.spreads != boxes.spreads).argmax())
        if column % 2 == 0 and column + 2 < len(boxes.spreads):  # the next step keeps its heading
            halves.middles[0::2, column + 2] += halves.spreads[column]
            halves.middles[1::2, column + 2] -= halves.spreads[column]
        return halves

    def drift(self, boxes: Boxes) -> tuple[float, float]:
        if not boxes.whole:
            return 2 * self.furthest, math.inf
        sways, mover = np.radians(boxes.spreads[0::2]), self.judge.mover
        aheads = np.abs(boxes.middles[:, 1::2]).max(axis=0, initial=0)
        turning = sways.sum() * mover.width * self.wheels + sways[-1] * mover.depth / 2
        turning += sways[0] * mover.depth / 2 * (self.wheels and self.free)
        return float(boxes.spreads[1::2].sum() + aheads @ sways + turning), float(boxes.spreads[-2])


class PivotedShiftSpace(ManoeuvreSpace):
    """One kind of shift, with pivots. Its boxes span turns, since a shift's own is no heading."""

    @property
    def furthest(self) -> float:
        return float(-self.low[1::2].min()) + self.judge.mover.depth

    def guesses(self, goal: Goal, breadth: int, ceiling: float) -> Pool:
        return tried(goal, self._scattered(_GUESSES * breadth), step=4)

    def covering(self, breadth: int, leeway: float) -> Iterator[Floats]:
        yield self.rounded(self._scattered(min(breadth, _MOST_PIVOTED_SHIFTS)), 0)

    def branch(self, prover: Prover) -> None:
        prover.sift(Boxes((self.low + self.high)[None] / 2, (self.high - self.low) / 2))

    def halved(self, boxes: Boxes) -> Boxes:
        return Space.halved(self, boxes)

    def judged(self, boxes: Boxes) -> Outcome:
        return super().judged(_in_headings(boxes))

    def drift(self, boxes: Boxes) -> tuple[float, float]:
        return super().drift(_in_headings(boxes))

    def _scattered(self, count: int) -> Floats:
        shares = np.clip(1.2 * _draws(count)[:, : self.width] - 0.1, 0, 1)
        return self.low + shares * (self.high - self.low)


def _in_headings(boxes: Boxes) -> Boxes:
    """Boxes that span turns, with how far each heading may then be out."""
    spreads = boxes.spreads.copy()
    spreads[0::2] = np.cumsum(spreads[0::2])
    return boxes._replace(spreads=spreads)


class AdvanceSpace(ManoeuvreSpace):
    """Moves of up to so many turns, with no advance longer than its entry in `longest`.

    Any free turn comes before those, and is within the span `free`.
    """

    def __init__(self, judge: Judge, longest: list[float], free: Span = ALL_ROUND) -> None:
        most = judge.position.rules.max_turn
        high = np.column_stack([[most] * len(longest), longest]).ravel()
        low = np.tile((-most, 0.0), len(longest))
        low[0], high[0] = free if turns_freely(judge.mover) else (0.0, 0.0)
        super().__init__(judge, low, high)

    @property
    def furthest(self) -> float:
        return float(self.high[1]) + self.judge.mover.depth * (self.free or not self.wheels)

    def rounded(self, rows: Floats, places: int) -> Floats:
        """In the roundest figures, a simple move also does without what is too slight to play."""
        rows = super().rounded(rows, places)
        if places > 1 or self.judge.kind == "charge":
            return rows
        for column in range(2 * self.free, rows.shape[1] - 2, 2):
            turn, ahead, following = (rows[:, column + n] for n in range(3))
            turn[(np.abs(turn) < _SLIGHT_TURN) & ~np.isnan(following)] = 0
            ahead[(ahead < _SLIGHT_ADVANCE) & ~np.isnan(following)] = 0
            both = np.round(turn + following, places)
            one = (ahead == 0) & (turn * following > 0) & (np.abs(both) <= self.high[2])
            turn[one], following[one] = 0, both[one]
        return rows

    @property
    def complete(self) -> bool:
        return not self.wheels  # the rules set no limit to a simple move's wheels

    def guesses(self, goal: Goal, breadth: int, ceiling: float) -> Pool:
        counts = [_GUESSES * breadth * (turns + self.free) or 1 for turns in range(self.width // 2)]
        scattered = (self.scattered(turns, count) for turns, count in enumerate(counts))
        return joined([tried(goal, goal.endings(rows), step=4) for rows in scattered])

    def covering(self, breadth: int, leeway: float) -> Iterator[Floats]:
        """Moves aimed at points all over the ground in range, and cut short to what is allowed."""
        yield np.linspace((0, 0), (0, self.high[1]), round(10 * self.high[1]) + 1)
        for turns in range(not self.free, self.width // 2):
            draws = _draws(_COVER * breadth)
            rows = self.rounded(self.scattered(turns, len(draws)), 0)
            allowed = self.allowance(turns) * np.where(draws[:, -3] < self._slowed_share, 0.5, 1)
            radius = 1.1 * (allowed + self.judge.mover.depth / 2) * np.sqrt(draws[:, -1])
            bearings = (2 * draws[:, -2] - 1) * min(self.high[::2][: turns + 1].sum() + 20, 180)
            x, y, facing = self.judge.start
            points = all_moved(np.array(x), np.array(y), facing + bearings, 0.0, radius)
            rows = self.rounded(self.aimed(rows, *points), 1)
            spent = total(rows[:, 1:-1:2]) + total(np.abs(rows[:, 2::2])) * self.wheel_cost
            rows[:, -1] = np.minimum(rows[:, -1], np.floor(10 * (allowed - spent) + 1e-9) / 10)
            yield rows[rows[:, -1] >= 0]

    def ending_at(self, rows: Floats, to: Point, facing: float | None) -> Floats:
        if facing is None or rows.shape[1] == 2:
            return self.aimed(rows, *to)
        # The facing settles the last turn, and the place the advances before and after it.
        ended, width = rows.copy(), rows.shape[1]
        before = self.judge.start.facing + rows[:, :-2:2].sum(axis=1)
        ended[:, -2] = np.clip(shortest_turn(facing - before), self.low[-2], self.high[-2])
        ended[:, -1] = ended[:, -3] = 0
        turned = self.judge.prefixes(ended)
        dx, dy, first = to[0] - turned.x, to[1] - turned.y, np.radians(before)
        last, askew = np.radians(turned.facing), np.sin(np.radians(ended[:, -2])) + 1e-12
        early = np.clip((dy * np.sin(last) - dx * np.cos(last)) / askew, 0, self.high[width - 3])
        late = dx * np.sin(last) + dy * np.cos(last) - early * np.cos(last - first)
        ended[:, -3], ended[:, -1] = early, np.clip(late, 0, self.high[width - 1])
        return ended

    def aimed(self, rows: Floats, x: Floats | float, y: Floats | float) -> Floats:
        """These moves, with the last step changed so as to bring `at` to that point."""
        mover, at = self.judge.mover, self.judge.prefixes(rows[:, :-2])
        seen = ((y - at.y) + 1j * (x - at.x)) * np.exp(-1j * np.radians(at.facing))
        if rows.shape[1] == 2 and not self.free:
            turn, ahead = 0 * seen.real, seen.real
        elif rows.shape[1] > 2 and self.wheels:
            inner = np.copysign(mover.width / 2, seen.imag)
            ahead = np.sqrt(np.maximum(np.abs(seen - 1j * inner) ** 2 - inner**2, 0))
            turn = np.degrees(np.angle(seen - 1j * inner) + np.arctan2(inner, ahead))
            turn = np.copysign((turn * np.sign(inner) + 1e-9) % 360, inner)
        else:
            from_centre = seen + mover.depth / 2
            turn, ahead = np.angle(from_centre, deg=True), np.abs(from_centre) - mover.depth / 2
        aimed, width = np.column_stack([rows[:, :-2], turn, ahead]), rows.shape[1]
        return np.clip(aimed, self.low[:width], self.high[:width])

    def scattered(self, turns: int, count: int) -> Floats:
        """Moves of so many turns. Short advances and the sharpest turns are favoured."""
        draws, width = _draws(count), 2 * turns + 2
        rows = np.empty((count, width))
        sharpest = self.high[2:width:2]
        if self.wheel_cost:
            sharpest = np.minimum(sharpest, self.allowance(turns) / self.wheel_cost)
        rows[:, 0] = self.low[0] + draws[:, 0] * (self.high[0] - self.low[0])
        rows[:, 2::2] = np.clip(2.2 * draws[:, 2:width:2] - 1.1, -1, 1) * sharpest
        shares = np.maximum(1.15 * draws[:, 1:width:2] - 0.15, 0) ** 2
        rows[:, 1::2] = shares * np.minimum(self.high[1:width:2], self.allowance(turns))
        return rows

    def allowance(self, turns: int) -> float:
        """The most that a move of so many turns may cost."""
        mover = self.judge.mover
        return march(mover) if self.wheels or turns < turn_limit(mover) else mover.move

    @property
    def wheel_cost(self) -> float:
        """What a degree of turn costs."""
        return math.radians(self.judge.mover.width) * self.wheels

    @property
    def _slowed_share(self) -> float:
        return _SLOWED_SHARE * self.judge.position.landscape.has_costs


def simple_spaces(judge: Judge) -> list[Space]:
    """The advances, the three shifts, the reforms to each side, and any shifts with pivots."""
    mover, rules = judge.mover, judge.position.rules
    turns = MOST_WHEELS if rules.motion == "wheel" else turn_limit(mover)
    # Any facing can be had by a reform, if need be the long way round.
    least, most, far = rules.max_turn, max(360, rules.max_turn + 180), mover.move / 2
    lines = [((way, -far), (way, -min(far, _LEAST_SHIFT))) for way in (0.0, 90.0, -90.0)]
    lines += [((least, 0), (most, 0)), ((-most, 0), (-least, 0))]
    back, *others = (ManoeuvreSpace(judge, *np.array(line, float)) for line in lines)
    if judge.position.holding(mover):
        return [back, *_pivoted(back)]
    advances = AdvanceSpace(judge, [float(march(mover))] * (turns + 1))
    shifts, reforms = [back, *others[:2]], others[2:]
    return [advances, *shifts, *reforms, *(space for each in shifts for space in _pivoted(each))]


def _pivoted(shifts: ManoeuvreSpace) -> Iterator[Space]:
    """The same shifts with the pivots that the rules allow beside them, if any."""
    judge, rules = shifts.judge, shifts.judge.position.rules
    if not shifts_with_pivots(rules) or turn_limit(judge.mover) == 1:
        return
    shift = np.array([shifts.low, shifts.high])
    pivot = np.array([(-rules.max_turn, 0), (rules.max_turn, 0)])
    free = np.column_stack([ALL_ROUND, (0, 0)])
    # A pivot straight after a free turn does nothing that the free turn could not.
    for parts in [(free, shift, pivot)] if shifts.free else [(pivot, shift), (shift, pivot)]:
        yield PivotedShiftSpace(judge, *np.hstack(parts))


def _draws(count: int) -> Floats:
    """Rows of numbers from 0 to 1 that fill their cube evenly: a Kronecker sequence."""
    return _sequence(1 << max(count - 1, 1).bit_length())[:count]


@cache
def _sequence(count: int) -> Floats:
    strides = np.sqrt([2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31])
    draws: Floats = np.arange(count, dtype=float)[:, None] * strides % 1
    return draws


class ChargeSpace(AdvanceSpace):
    """Charges into a `room` of exactly so many `turns`, any of which may be 0."""

    def __init__(self, judge: Judge, room: Berth, turns: int, free: Span) -> None:
        across, self._room = math.hypot(*judge.position.size), room
        first = across if turns_freely(judge.mover) else _clear_ahead(judge, across)
        super().__init__(judge, [first, *[across] * (turns - 1), 0.0], free)

    def turning(self, rows: Floats) -> Floats:
        """A free turn does not count."""
        return super().turning(rows[:, 2:])

    def turns(self, row: Floats) -> tuple[Step, ...]:
        row = np.append(shortest_turn(row[:1]), row[1:])  # a free turn may be the long way round
        *first, (turn, _) = super().turns(row)
        return (*first, (turn, 0.0))

    def places(self, rows: Floats, outcome: Outcome) -> tuple[Floats, Floats, Floats]:
        """All charges are aligned in much the same place, so their steps tell them apart."""
        x = rows[:, 1] / 4 + 1000 * np.round(rows[:, 2] / 10)
        return x, rows[:, -3] / 4, 3 * rows[:, ::2].sum(axis=1) % 360

    @property
    def furthest(self) -> float:
        return math.hypot(*self.judge.position.size)

    @property
    def complete(self) -> bool:
        return True

    def guesses(self, goal: Goal, breadth: int, ceiling: float) -> Pool:
        return tried(goal, self.spread(_CHARGE_GUESSES * breadth, ceiling / DEGREE), step=3)

    def spread(self, count: int, most: float) -> Floats:
        """About `count` charges in round figures, few of which turn `most` degrees or more."""
        sharpest = math.floor(min(self.high[2], most))
        if self.width == 4 and not self.free:
            turns = np.arange(-sharpest, sharpest + 1.0)
            stride = _STRIDE * math.ceil(self.high[1] * len(turns) / (_STRIDE * count) + 1e-9)
            aheads = np.arange(0, self.high[1], stride)
            rows = np.zeros((len(aheads), len(turns), 4))
            rows[..., 1], rows[..., 2] = aheads[:, None], turns
            return rows.reshape(-1, 4)
        rows, judge, room = self.scattered(self.width // 2 - 1, count), self.judge, self._room
        rows[:, 2] *= sharpest / max(self.high[2], 1)
        places = np.linspace(-1, 1, count) * (room.half_edge + judge.mover.width / 2)
        x, y, facing = map(np.array, room.middle)
        return self.rounded(self.aimed(rows, *all_moved(x, y, facing, places, 0.0)), 0)

    def allowance(self, turns: int) -> float:
        """No way is too long, but one that goes far past its target is seldom of use."""
        mover, target = self.judge.mover, self.judge.target
        assert target is not None
        sizes = (math.hypot(each.width, each.depth) for each in (mover, target))
        return math.dist(mover.at, target.at) + sum(sizes)

    @property
    def wheel_cost(self) -> float:
        return 0.0


def _clear_ahead(judge: Judge, longest: float) -> float:
    """The shortest straight advance that is blocked, to within a stride; or else `longest`."""
    rows = np.arange(0, longest + 1, max(_STRIDE / 2, longest / _MOST_STRIDES))[:, None] * (0, 1)
    blocked = np.isnan(judge.bound_prefixes(rows, np.zeros(2), SURE).excess)
    return max(float(rows[blocked.argmax(), 1]), _STRIDE / 2) if blocked.any() else longest
