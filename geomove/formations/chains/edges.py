"""Which edge of its target each of many charges ends on, as `model.contacts` finds for one."""

from __future__ import annotations

import numpy as np

from geomove.formations.model.contacts import EDGE_TIE
from geomove.formations.model.geometry import TOLERANCE, Floats
from geomove.formations.model.path import Landings
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.placing import EDGES, edge_ends
from geomove.formations.model.rulings import Rules
from geomove.formations.planning.request import edges_meant

# Keeps a search clear of a tie between edges.
_CLEAR = 1e-5
# What a UD of the wrong edge in contact counts for, against a UD between body and edge.
_LENGTH_WEIGHT = 0.1


def wrong_edge(
    mover: Formation, target: Formation, edge: str, rules: Rules, landings: Landings
) -> Floats:
    """How far each landing is from being on that edge; 0 if it is on it."""
    (starts, ends), halves = _sides_seen(mover, target, landings), _halves(mover)
    within = _gap(mover, target, landings) + rules.contact_slack + TOLERANCE
    lengths = _lengths_near(starts, ends, halves, within[..., None])
    middles = _from_box((starts + ends) / 2, halves).min(axis=2)
    meant = np.isin(list(EDGES), edges_meant(edge))
    lead = lengths[:, ~meant].max(axis=1, keepdims=True) - lengths
    # A tie of lengths goes to the side whose middle is nearest.
    tied = ~meant & (lengths >= lengths.max(axis=1, keepdims=True) - EDGE_TIE - _CLEAR)
    nearest_tied = np.where(tied, middles, np.inf).min(axis=1, keepdims=True)
    further = middles - nearest_tied + EDGE_TIE + _CLEAR
    behind = np.where(lead > EDGE_TIE - _CLEAR, lead, _LENGTH_WEIGHT * np.clip(further, 0, 1))
    apart = np.maximum(_gaps(starts, ends, halves) - within, 0)
    misses = np.where(behind > 0, _LENGTH_WEIGHT * behind + apart + TOLERANCE, 0)
    return misses[:, meant].min(axis=1)  # type: ignore[no-any-return]


def never_on_edge(
    mover: Formation, target: Formation, edge: str, rules: Rules, landings: Landings, drift: float
) -> np.ndarray:
    """Whether each landing is on another edge, and would be if its body moved by up to `drift`."""
    (starts, ends), halves = _sides_seen(mover, target, landings), _halves(mover)
    within = _gap(mover, target, landings)[..., None] + rules.contact_slack + TOLERANCE
    meant = np.isin(list(EDGES), edges_meant(edge))
    most = _lengths_near(starts[:, meant], ends[:, meant], halves, within + 2 * drift).max(axis=1)
    surely = np.maximum(within - 2 * drift, 0)
    least = _lengths_near(starts[:, ~meant], ends[:, ~meant], halves, surely).max(axis=1)
    least[surely.ravel() == 0] = 0
    if len(footprint(target).cover) == 1:  # the side that is nearest has some length in contact
        least = np.maximum(least, min(rules.contact_slack, target.width, target.depth) / 2)
    return least > most + EDGE_TIE + _CLEAR  # type: ignore[no-any-return]


# Points are complex numbers here, in arrays of landings × points × the mover's rectangles. Each
# is seen from the middle of that rectangle, which then lies along the axes.


def _seen(mover: Formation, points: np.ndarray, landings: Landings) -> np.ndarray:
    middles = np.array([complex(*rect.centred[:2]) for rect in footprint(mover).cover])
    at, turn = landings.x + 1j * landings.y, np.exp(1j * np.radians(landings.facing))
    seen: np.ndarray = ((points - at[:, None]) * turn[:, None])[..., None] - middles
    return seen


def _sides_seen(
    mover: Formation, target: Formation, landings: Landings
) -> tuple[np.ndarray, np.ndarray]:
    starts, ends = (np.array(list(edge_ends(target).values())) @ (1, 1j)).T
    return _seen(mover, starts, landings), _seen(mover, ends, landings)


def _gap(mover: Formation, target: Formation, landings: Landings) -> Floats:
    """The gap between the bodies, as a column."""
    corners = footprint(target).corners @ (1, 1j)
    sides = (_seen(mover, ends.ravel(), landings) for ends in (corners, np.roll(corners, -1, 1)))
    gap: Floats = _gaps(next(sides), next(sides), _halves(mover)).min(axis=1, keepdims=True)
    return gap


def _halves(mover: Formation) -> np.ndarray:
    """The front right corner of each rectangle."""
    return np.array([complex(*rect.centred[2:]) for rect in footprint(mover).cover])


def _corners(halves: np.ndarray) -> tuple[np.ndarray, ...]:
    return halves, -halves, halves.conj(), -halves.conj()


def _from_box(points: np.ndarray, halves: np.ndarray) -> Floats:
    outside = np.abs(points.real) - halves.real, np.abs(points.imag) - halves.imag
    distances: Floats = np.hypot(*np.maximum(outside, 0))
    return distances


def _gaps(starts: np.ndarray, ends: np.ndarray, halves: np.ndarray) -> Floats:
    """The distance from the body to each side."""
    gaps, sides = np.minimum(_from_box(starts, halves), _from_box(ends, halves)), ends - starts
    for corner in _corners(halves):
        share = np.clip(((corner - starts) / sides).real, 0, 1)
        gaps = np.minimum(gaps, np.abs(starts + share * sides - corner))
    enters, leaves = _crossing(starts, sides, halves)
    gaps[np.maximum(enters, 0) <= np.minimum(leaves, 1)] = 0
    return gaps.min(axis=2)  # type: ignore[no-any-return]


def _crossing(starts: np.ndarray, sides: np.ndarray, halves: np.ndarray) -> tuple[Floats, Floats]:
    """At what shares of its length each side's line enters and leaves a box."""
    spans = []
    for axis in (np.real, np.imag):
        speed = np.where(np.abs(axis(sides)) < 1e-12, 1e-12, axis(sides))
        middle, half = -axis(starts) / speed, axis(halves) / np.abs(speed)
        spans.append((middle - half, middle + half))
    return np.maximum(spans[0][0], spans[1][0]), np.minimum(spans[0][1], spans[1][1])


def _lengths_near(
    starts: np.ndarray, ends: np.ndarray, halves: np.ndarray, within: Floats
) -> Floats:
    """How much of each side is no further than `within` from the body."""
    sides = ends - starts
    # Within reach of a rectangle: two larger rectangles, and a circle at each corner.
    spans = [_crossing(starts, sides, halves + grown) for grown in (within, 1j * within)]
    for corner in _corners(halves):
        centre = (corner - starts) / sides
        room = (within / np.abs(sides)) ** 2 - centre.imag**2
        half = np.sign(room) * np.sqrt(np.abs(room))
        spans.append((centre.real - half, centre.real + half))
    enters = np.min([np.where(low <= high, low, 1) for low, high in spans], axis=0).clip(0, 1)
    leaves = np.max([np.where(low <= high, high, 0) for low, high in spans], axis=0).clip(0, 1)
    # Sorted apart, the ends of overlapping spans still give the length of their union.
    enters, leaves = np.sort(np.minimum(enters, leaves), axis=2), np.sort(leaves, axis=2)
    enters[..., 1:] = np.maximum(enters[..., 1:], leaves[..., :-1])
    lengths: Floats = (leaves - enters).sum(axis=2) * np.abs(sides[..., 0])
    return lengths
