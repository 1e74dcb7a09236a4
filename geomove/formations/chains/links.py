"""How one link follows another, and how far a chain of them reaches."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from geomove.formations.model.geometry import (
    Floats,
    Point,
    Pose,
    Rect,
    ahead,
    shortest_turn,
)
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.rulings import Rules


class ChainLimits(NamedTuple):
    """What bounds the chains of one mover and scout.

    `stride` is the furthest that a link carries a chain, and `slide` the longest run of a charge.
    `lever` is the most that a point of the landed body moves for a radian of the last heading.
    """

    max_turn: float
    half_link: float
    stride: float
    lever: float
    slide: float


def pivot(edge: Pose, turn: float, link_width: float) -> Pose:
    """The inner end of an edge, about which a turn swings the link."""
    return edge.moved(right=math.copysign(link_width / 2, turn))


def swing(edge: Pose, turn: float, link_width: float) -> Pose:
    """The middle of a link's near edge, swung from `edge` about its pivot.

    >>> swing(Pose(10, 5, facing=0), 90, link_width=0.5)
    Pose(x=10.25, y=5.25, facing=90)
    """
    if turn == 0:
        return edge
    inner = math.copysign(link_width / 2, turn)
    (old_sin, old_cos), (sin, cos) = ahead(edge.facing), ahead(edge.facing + turn)
    return Pose(
        edge.x + inner * (old_cos - cos), edge.y + inner * (sin - old_sin), edge.facing + turn
    )


def turn_towards(edge: Pose, point: Point, link_width: float) -> float:
    """The turn, of at most half a circle, that swings a link on `edge` to point at `point`.

    >>> round(turn_towards(Pose(10, 5, facing=0), (14, 5.25), link_width=0.5), 6)
    90.0
    """
    (across, along), half = edge.sees(point), link_width / 2
    # The link's middle line is a tangent to the circle of radius `half` round its pivot.
    beyond = abs(across) - half
    tangent = math.asin(half / max(math.hypot(beyond, along), half))
    turn = (math.degrees(math.atan2(beyond, along) + tangent) + 1e-9) % 360
    return math.copysign(min(turn, 180), across)


def near_edges(start: Pose, rows: Floats, link_width: float) -> tuple[Floats, Floats, Floats]:
    """`swing` for rows of turns: the x, y and facing of the middle of each link's near edge."""
    facing = start.facing + np.cumsum(rows, axis=1)
    new, old = np.radians(facing), np.radians(facing - rows)
    inner, laid = np.copysign(link_width / 2, rows), np.arange(rows.shape[1]) > 0
    x = np.cumsum(laid * np.sin(old) + inner * (np.cos(old) - np.cos(new)), axis=1)
    y = np.cumsum(laid * np.cos(old) + inner * (np.sin(new) - np.sin(old)), axis=1)
    return start.x + x, start.y + y, facing


def turns_onto(askew: Floats, aside: Floats, link_width: float) -> tuple[np.ndarray, Floats]:
    """Every pair of turns that lays the second link along a line.

    Each far edge, a row, points `askew` radians from each line, a column, which runs `aside` to
    its right. Returns the row of the edge that each pair suits, and the pairs.
    """
    # A turn's sign decides its pivot. With the first link at an angle a to the line, the second
    # is on it if sin a + (second − first) × half × cos a comes to `needed`.
    first, second = link_width / 2 * np.array([(-1, -1, 1, 1), (-1, 1, -1, 1)])
    needed = aside[..., None] - first * np.cos(askew)[..., None] + second
    sines = needed / np.hypot(1, second - first)
    rows, lines, signs = solved = np.nonzero(np.abs(sines) <= 1)
    root = np.arcsin(sines[solved])
    angles = np.array([root, np.pi - root]) - np.arctan(second - first)[signs]
    turns = np.round(shortest_turn(np.degrees([angles - askew[rows, lines], -angles])), 9)
    fits = (first[signs] * turns[0] >= 0) & (second[signs] * turns[1] >= 0)
    return np.broadcast_to(rows, fits.shape)[fits], turns[:, fits].T


def stride(rules: Rules) -> float:
    """The furthest that one link carries a chain: its diagonal, from pivot to pivot."""
    return math.hypot(1, rules.link_width)


def full_run(mover: Formation, rules: Rules) -> float:
    """From the last link's near edge to the scout's front edge, in a usual landing."""
    return 1 + mover.base[1] if rules.landing == "beyond" else 1.0


def lever(mover: Formation, scout: str, rules: Rules, rect: Rect, slides: bool) -> float:
    """The most that a point of the mover's `rect` moves for a radian of the last heading."""
    across, along, half_width, half_depth = rect.centred
    run, offset = full_run(mover, rules), footprint(mover).scout_offset(scout)
    lengthways = max(abs(along + slid) + half_depth for slid in (0 if slides else run, run))
    return math.hypot(lengthways, abs(across - offset) + half_width + rules.link_width / 2)


def chain_limits(mover: Formation, scout: str, rules: Rules, charge: bool) -> ChainLimits:
    levers = (lever(mover, scout, rules, rect, charge) for rect in footprint(mover).cover)
    slide = full_run(mover, rules) if charge else 0.0
    return ChainLimits(
        rules.max_turn, rules.link_width / 2, stride(rules), max(*levers, stride(rules)), slide
    )


def straight_line(mover: Formation, target: Formation) -> float:
    """From the nearer scout to the target. No charge is shorter."""
    shape = footprint(mover)
    return min(footprint(target).distance(shape.start(scout).point) for scout in shape.scouts)


def last_stretch(mover: Formation, rules: Rules) -> float:
    """The furthest that the middle of a charger's scout's front edge can end from its target."""
    frontage, depth = mover.base
    if rules.charge_contact == "any":
        return rules.engage_gap + math.hypot(mover.width, mover.depth)
    return rules.engage_gap + math.hypot(frontage / 2, depth)
