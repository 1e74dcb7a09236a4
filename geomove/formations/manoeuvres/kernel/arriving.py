"""How a charge meets its target. The referee has the same in `aligning.py`.

Whether a charge arrives well is a yes or a no, which gives a search no slope and a proof no
bound. So a charge that fails is also measured another way. The *good* places of the charged edge
are those from which it could be aligned. Its excess is by how much it would pass them by, or else
how deep it would have to go into the target to reach one.
"""

from __future__ import annotations

from geomove.formations.engine.codes import FALLS_SHORT, LEGAL, NO_ROOM, WRONG_EDGE, blame
from geomove.formations.engine.compiling import inlined, part
from geomove.formations.engine.maths import Array, Record, hypot, least, most, turned
from geomove.formations.model.geometry import TOLERANCE

# The least excess of a charge that is known to fail.
FAILS = 10 * TOLERANCE
# The most excess that a miss is given, so that one with no good place at all has a finite one.
_WIDEST_MISS = 1e3
_NEVER = 1e30
# A line in a lane's own axes: across and along at one end, and then at the other.
_Line = tuple[float, float, float, float]


@part
def arrive(lanes: Record, scene: Record, target: Record, stretches: Array) -> None:
    """Set each lane's `ahead` to its last run, and its `place` to where it is aligned.

    One that is `failing` to arrive has the code of the rule, and runs on to a good place.
    """
    back = 0.0 if scene.wheels else scene.depth / 2
    for i in range(lanes.count):
        lanes.ahead[i] = lanes.place[i] = 0.0
        if lanes.excess[i] > lanes.give_up or not lanes.moves[i]:
            continue
        slack, code = 0.0, WRONG_EDGE
        if lanes.proving:
            lever = hypot(target.x - lanes.x[i], target.y - lanes.y[i]) + back + target.radius
            slack = lanes.drift[i] + lanes.sway * lever
        else:
            code = _meet(lanes, i, scene, target, stretches)
            blame(lanes, i, FAILS if code else 0.0, code)
        if code and lanes.excess[i] <= lanes.give_up:
            miss, lanes.ahead[i] = _to_good_place(lanes, i, scene, stretches, slack)
            blame(lanes, i, miss, code)
            lanes.failing[i] = code
        else:
            lanes.failing[i] = LEGAL


@part
def _meet(lanes: Record, i: int, scene: Record, target: Record, stretches: Array) -> int:
    """The rule that a lane breaks in meeting the target, if any."""
    x, y, sin, cos = lanes.x[i], lanes.y[i], lanes.sin[i], lanes.cos[i]
    # Whether it touches is asked of a narrower front, so that sliding along a side does not count.
    nearest, furthest = _NEVER, -_NEVER
    for k in range(4):
        line = turned(target.xs[k - 1] - x, target.ys[k - 1] - y, sin, cos) + turned(
            target.xs[k] - x, target.ys[k] - y, sin, cos
        )
        low, high = _within(line, scene.half - TOLERANCE, -_NEVER, _NEVER)
        if low <= high:
            furthest = most(furthest, most(_along(line, low), _along(line, high)))
        low, high = _within(line, scene.half, -_NEVER, _NEVER)
        if low <= high:
            nearest = least(nearest, least(_along(line, low), _along(line, high)))
    if furthest <= TOLERANCE:
        return FALLS_SHORT
    run = lanes.ahead[i] = most(nearest, 0.0)
    edge = _on_edge(lanes, i, scene, -scene.half_edge, scene.half_edge)
    low, high = _within(edge, scene.half + TOLERANCE, run - TOLERANCE, run + TOLERANCE)
    if low > high:
        return WRONG_EDGE
    low = (2 * low - 1) * scene.half_edge - scene.half - TOLERANCE
    high = (2 * high - 1) * scene.half_edge + scene.half + TOLERANCE
    best = _NEVER
    for k in range(len(stretches)):
        place = least(most(scene.offset, stretches[k, 0]), stretches[k, 1])
        covers = stretches[k, 0] <= high and stretches[k, 1] >= low
        if covers and abs(place - scene.offset) <= best + TOLERANCE:  # a tie goes to the right
            best, lanes.place[i] = least(best, abs(place - scene.offset)), place
    return NO_ROOM if best == _NEVER else LEGAL


@part
def _to_good_place(
    lanes: Record, i: int, scene: Record, stretches: Array, slack: float
) -> tuple[float, float]:
    """By how much a lane must pass by every good place, and how far it must run to one."""
    best, half = (_NEVER, 0.0), scene.half + slack + 2 * TOLERANCE
    for k in range(len(stretches)):
        start = most(stretches[k, 0] - scene.half - TOLERANCE, -scene.half_edge)
        end = least(stretches[k, 1] + scene.half + TOLERANCE, scene.half_edge)
        line = _on_edge(lanes, i, scene, start, end)
        low, high = _within(line, half, -slack - 2 * TOLERANCE, _NEVER)
        if low <= high:
            miss, run = 0.0, least(_along(line, low), _along(line, high))
        else:
            aside = most(least(line[0], line[2]), -most(line[0], line[2])) - half
            miss = most(most(aside, -most(line[1], line[3]) - slack), FAILS)
            run = line[1] if abs(line[0]) < abs(line[2]) else line[3]
        if miss < best[0] or (miss == best[0] and run < best[1]):
            best = miss, run
    return least(best[0], _WIDEST_MISS), most(best[1] - slack - TOLERANCE, 0.0)


@part
def _on_edge(lanes: Record, i: int, scene: Record, start: float, end: float) -> _Line:
    """The charged edge between two places."""
    sin, cos = lanes.sin[i], lanes.cos[i]
    across, along = turned(scene.edge_x - lanes.x[i], scene.edge_y - lanes.y[i], sin, cos)
    right, forward = turned(scene.edge_cos, -scene.edge_sin, sin, cos)
    return (
        across + start * right,
        along + start * forward,
        across + end * right,
        along + end * forward,
    )


@part
def _within(line: _Line, half: float, rear: float, front: float) -> tuple[float, float]:
    """From what share of its length to what share a line is in a box; backwards if it is not."""
    low, high = _between(line[0], line[2], -half, half)
    first, last = _between(line[1], line[3], rear, front)
    return most(most(low, first), 0.0), least(least(high, last), 1.0)


@inlined
def _between(start: float, end: float, low: float, high: float) -> tuple[float, float]:
    if start == end:
        return (0.0, 1.0) if low <= start <= high else (1.0, 0.0)
    first, last = (low - start) / (end - start), (high - start) / (end - start)
    return least(first, last), most(first, last)


@inlined
def _along(line: _Line, share: float) -> float:
    return line[1] + share * (line[3] - line[1])
