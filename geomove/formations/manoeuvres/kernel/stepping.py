"""Making one step of every lane. Each function leaves a part of the path ready to be tested.

A lane with no such part, or that has been given up, has a `slack` of FAR.
"""

from __future__ import annotations

import math

from geomove.formations.engine.compiling import inlined, part
from geomove.formations.engine.maths import FAR, Record, hypot, least, most, sin_cos, turned
from geomove.formations.model.geometry import NO_LENGTH, TOLERANCE


@part
def wheel(lanes: Record, scene: Record, spread: float, slack: float) -> None:
    """Make one slice of each turn. In a proof, a turn of less than `spread` may be none."""
    half, share = scene.half, 0.5 / scene.slices
    for i in range(lanes.count):
        turn, sin, cos = lanes.turn[i], lanes.sin[i], lanes.cos[i]
        half_sin, half_cos = sin_cos(share * turn)
        middle_sin, middle_cos = turned(sin, cos, -half_sin, half_cos)
        new_sin, new_cos = turned(middle_sin, middle_cos, -half_sin, half_cos)
        inner, side = math.copysign(half, turn), math.copysign(1.0, turn)
        corner_x, corner_y = lanes.x[i] + inner * cos, lanes.y[i] - inner * sin
        lanes.x[i], lanes.y[i] = corner_x - inner * new_cos, corner_y + inner * new_sin
        lanes.sin[i], lanes.cos[i] = new_sin, new_cos
        # The box points along the front edge as that lies half way round.
        lanes.box_x[i] = corner_x - inner * middle_cos
        lanes.box_y[i] = corner_y + inner * middle_sin
        lanes.box_sin[i], lanes.box_cos[i] = -side * middle_cos, side * middle_sin
        lanes.half_width[i], lanes.half_depth[i] = 2 * half * abs(half_sin), half
        lanes.cone_cos[i], lanes.lever[i] = half_cos, 0.0
        lanes.slack[i] = _slack(lanes, i, abs(turn) > spread + TOLERANCE, slack)


@part
def pivot(lanes: Record, scene: Record, spread: float) -> None:
    back = scene.depth / 2
    for i in range(lanes.count):
        sin, cos = sin_cos(lanes.heading[i])
        lanes.x[i] += back * (sin - lanes.sin[i])
        lanes.y[i] += back * (cos - lanes.cos[i])
        lanes.sin[i], lanes.cos[i] = sin, cos
        lanes.slack[i] = _slack(lanes, i, abs(lanes.turn[i]) > spread + TOLERANCE, 0.0)
    _aim_at_body(lanes, scene)


@part
def aim_ahead(lanes: Record, scene: Record, spread: float) -> None:
    """The ground that the front edge sweeps: in a proof, the least that it may."""
    half, back = scene.half, 0.0 if scene.wheels else scene.depth / 2
    for i in range(lanes.count):
        length = lanes.ahead[i] - spread
        _aim(lanes, i, 0.0, length / 2, half, length / 2)
        lanes.slack[i] = _slack(lanes, i, length > NO_LENGTH, 0.0)
    for i in range(lanes.count if lanes.proving else 0):
        lanes.lever[i] = hypot(half, back + lanes.ahead[i])


@part
def go_ahead(lanes: Record, spread: float) -> None:
    for i in range(lanes.count):
        lanes.x[i] += lanes.ahead[i] * lanes.sin[i]
        lanes.y[i] += lanes.ahead[i] * lanes.cos[i]
        lanes.way[i] += lanes.ahead[i]
        lanes.drift[i] += spread + lanes.sway * lanes.ahead[i]


@part
def shift(lanes: Record, scene: Record, spread: float) -> None:
    """Make each shift, and clear its step. It takes the place of one of the turns allowed."""
    for i in range(lanes.count):
        far, turn = -lanes.ahead[i], lanes.turn[i]
        lanes.slack[i] = _slack(lanes, i, far > 0, spread)
        right, forward = (math.copysign(far, turn), 0.0) if turn else (0.0, -far)
        half_width, half_depth = scene.half + abs(right) / 2, (scene.depth - forward) / 2
        _aim(lanes, i, right / 2, -half_depth, half_width, half_depth)
        lanes.lever[i] = scene.half + scene.depth + far + spread
        if far > 0:
            x, y = turned(right, forward, -lanes.sin[i], lanes.cos[i])
            lanes.x[i], lanes.y[i], lanes.way[i] = lanes.x[i] + x, lanes.y[i] + y, far
            lanes.turn[i] = lanes.ahead[i] = 0.0
            lanes.drift[i] += spread + lanes.sway * far
            lanes.turns[i] += 1.0


@part
def land(lanes: Record, scene: Record) -> None:
    for i in range(lanes.count):
        lanes.slack[i] = _slack(lanes, i, lanes.moves[i] > 0, 0.0)
    _aim_at_body(lanes, scene)


@inlined
def allowance_of(scene: Record) -> tuple[float, float]:
    """The formation's `move`, and the number of turns that stops it from marching."""
    return scene.move, float(FAR) if scene.wheels else scene.turn_limit


@inlined
def overspent(allowance: tuple[float, float], way: float, turns: float, slowed: float) -> float:
    """By how much a simple move goes too far, if it is `slowed` that deep in slow ground.

    It may go its `move`, or twice that on the march.
    """
    move, halting_turns = allowance
    over = way - move
    # Slow ground is mended by going less far or by keeping off it, whichever is less.
    hindered = over if turns >= halting_turns else least(over, slowed)
    return most(over - move, hindered)


@part
def _aim_at_body(lanes: Record, scene: Record) -> None:
    half, back = scene.half, scene.depth / 2
    lever = hypot(half, scene.depth if scene.wheels else back)
    for i in range(lanes.count):
        _aim(lanes, i, 0.0, -back, half, back)
        lanes.lever[i] = lever


@inlined
def _aim(
    lanes: Record, i: int, right: float, forward: float, half_width: float, half_depth: float
) -> None:
    """Set a lane's box, which is given in its own axes."""
    sin, cos = lanes.sin[i], lanes.cos[i]
    lanes.box_x[i] = lanes.x[i] + right * cos + forward * sin
    lanes.box_y[i] = lanes.y[i] - right * sin + forward * cos
    lanes.box_sin[i], lanes.box_cos[i] = sin, cos
    lanes.half_width[i], lanes.half_depth[i] = half_width, half_depth


@inlined
def _slack(lanes: Record, i: int, has_part: bool, more: float) -> float:
    slack: float = lanes.drift[i] + more
    return slack if has_part & (lanes.excess[i] <= lanes.give_up) else FAR
