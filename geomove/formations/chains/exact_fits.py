"""Chains that may fit exactly: those of right angles alone, and those along a tight gap.

A *tight gap* is one that a link, or the landed body, fits with next to nothing to spare. Tables
typed in round figures are full of them: two friends ½ UD apart leave just a link's width. No search
hits one by chance, so the two turns that enter it are solved for.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from geomove.formations.chains.beam import WIDEST_FAN, fanned
from geomove.formations.chains.kernel.judge import ChainJudge
from geomove.formations.chains.links import turns_onto
from geomove.formations.model.geometry import TOLERANCE, Floats
from geomove.formations.model.pieces import footprint
from geomove.formations.search.pool import SAFE, Pool, best_apart, shortlist
from geomove.formations.search.space import Goal, total, tried

# With more room than this, a search finds its own way into a gap.
_SPARE = 0.05
# Walls are parallel if their normals differ by less than this: by rounding alone.
_PARALLEL = 1e-7
# Every pair of walls is compared, and every prefix is led into every gap, so all three are limited.
_MOST_WALLS, _MOST_GAPS, _MOST_PREFIXES = 300, 16, 600
# The further turns of a prefix that need not fit exactly, and the fewest that it is given.
_FAN, _NARROWEST_FAN = 24, 8
# One prefix is kept for each cell of so many UD and degrees. Those that fit exactly are kept apart
# most finely, since a neighbour cannot stand in for one.
_EXACT_CELL, _ONWARD_CELL, _LOOSE_CELL = (0.05, 1.0), (0.1, 10.0), (0.25, 20.0)


class ExactFits(NamedTuple):
    """Chains of one length: the `whole` ones worth judging, and the legal `prefixes`."""

    whole: Floats
    prefixes: Floats


def exact_fits(
    judge: ChainJudge, arc: float = math.inf, longest: float = math.inf, most: int = _MOST_PREFIXES
) -> Iterator[ExactFits]:
    """The exact fits of each number of links; or nothing, if nothing near the mover is lined up.

    At most `most` prefixes are kept at each link: those that turn least, of those that could still
    make a charge no longer than `longest`.
    """
    found = tight_gaps(judge)
    if not len(found) and not _is_square(judge):
        return
    # A gap may be entered from anywhere, so `loose` prefixes at any angle are grown as well.
    prefixes = loose = np.empty((1, 0))
    entries = np.empty((0, 1))
    for links in range(1, judge.mover.move + 1):
        whole = np.vstack([fanned(prefixes, 0, judge.limits.max_turn, arc), entries])
        entries = np.empty((0, links + 1))
        if len(found) and links < judge.mover.move:
            entries = _entering(
                judge, np.vstack([prefixes, loose]) if links > 1 else prefixes, found
            )
            entries = entries[np.abs(entries.cumsum(axis=1)).max(axis=1) <= arc]
            loose = fanned(loose, _FAN, judge.limits.max_turn, arc)
            loose = _legal(judge, loose, longest, *_LOOSE_CELL, most)
        prefixes = _legal(judge, whole, longest, *_EXACT_CELL, most)
        yield ExactFits(whole, prefixes)


def exact_fit_pools(
    goal: Goal, counts: range, arc: float, width: int, ceiling: float
) -> Iterator[Pool]:
    """The best chains that fit exactly, or that start so, and that cost no more than `ceiling`."""
    judge, prefixes = goal.judge, np.empty((0, 0))
    assert isinstance(judge, ChainJudge)
    for links, exact in enumerate(exact_fits(judge, arc, goal.longest_way(ceiling)), 1):
        fan = min(WIDEST_FAN, max(_NARROWEST_FAN, _FAN * width // (len(prefixes) + 1)))
        grown = fanned(prefixes, fan, judge.limits.max_turn, arc)
        if links in counts and len(exact.whole) + len(grown):
            yield shortlist(tried(goal, np.vstack([exact.whole, goal.endings(grown)])), width)
        if links < counts[-1]:
            parts = [_promising(goal, turns, width, ceiling) for turns in (exact.prefixes, grown)]
            prefixes = np.vstack(parts)


def _legal(
    judge: ChainJudge, turns: Floats, longest: float, cell: float, angle: float, most: int
) -> Floats:
    """The legal prefix that turns least in each cell, for the `most` cells where that is least."""
    if not len(turns):
        return turns
    far = judge.prefixes(turns, give_up=SAFE)
    score = np.where(far.length <= longest, total(np.abs(turns)), np.inf)
    return turns[best_apart(far, score, cell, angle, most)]


def _promising(goal: Goal, turns: Floats, count: int, ceiling: float) -> Floats:
    if not len(turns):
        return turns
    far = goal.judge.prefixes(turns, give_up=SAFE)
    promise = goal.promise(turns, far)
    score = np.where((far.excess <= SAFE) & (promise <= ceiling), promise, np.inf)
    return turns[best_apart(far, score, *_ONWARD_CELL, count)]


class _Walls(NamedTuple):
    """Straight edges, measured from the chain's start. Each normal points to open ground."""

    normals: Floats
    middles: Floats
    half_lengths: Floats


class _Sides(NamedTuple):
    """The longest walls in range, and which of them are those of friends and of enemies."""

    walls: _Walls
    friends: np.ndarray
    enemies: np.ndarray


def _is_square(judge: ChainJudge) -> bool:
    """Whether the mover stands parallel or square to anything in its range."""
    angles = np.arctan2(*_sides(judge).walls.normals.T) - np.radians(judge.start.facing)
    return bool((np.abs(np.sin(2 * angles)) < _PARALLEL).any())


def tight_gaps(judge: ChainJudge) -> Floats:
    """The nearest tight gaps, each as a heading and how far to the right of the start it runs."""
    key = ("tight gaps", judge.mover, judge.scout, judge.kind)
    return judge.position.memo(key, lambda: _find_tight_gaps(judge))


def _find_tight_gaps(judge: ChainJudge) -> Floats:
    rules, shape, charge = judge.position.rules, footprint(judge.mover), judge.kind == "charge"
    gap = rules.enemy_gap
    for_links = _walls(judge, 0, (gap,) if judge.kind == "move" else (gap, 0))
    for_body = _walls(judge, rules.friend_gap, (0 if charge else gap,))
    found = [
        *_between(for_links, rules.link_width, 0),
        *_between(for_body, judge.mover.width, -shape.scout_offset(judge.scout)),
    ]
    unique = {(round(each[1], 6), round(each[2], 6)): each[1:] for each in sorted(found)}
    return np.array(list(unique.values())[:_MOST_GAPS]).reshape(-1, 2)


def _entering(judge: ChainJudge, prefixes: Floats, gaps: Floats) -> Floats:
    """Each prefix with two more links, in every way that lays the second along a tight gap."""
    start = judge.start
    x = y = np.zeros((1, 1))
    if prefixes.shape[1]:
        far = judge.prefixes(prefixes)
        x, y = far.x[:, None] - start.x, far.y[:, None] - start.y
    heading = np.radians(gaps[:, 0])
    askew = np.radians(start.facing + prefixes.sum(axis=1, keepdims=True)) - heading
    aside = gaps[:, 1] - (x * np.cos(heading) - y * np.sin(heading))
    rows, turns = turns_onto(askew, aside, judge.position.rules.link_width)
    return np.column_stack([prefixes[rows], turns])


def _between(walls: _Walls, width: float, centre: float) -> list[tuple[float, float, float]]:
    """The distance, heading and offset of each gap of `width`, once in each direction.

    The offset is that of the chain, when what must fit has its middle `centre` to the right of it.
    """
    normals, middles, halves = walls
    offsets = (normals * middles).sum(axis=1)
    spare = -offsets[:, None] - offsets - width
    one, other = np.nonzero((spare > -TOLERANCE) & (spare < _SPARE))
    apart = np.linalg.norm(middles[one] - middles[other], axis=1)
    facing = np.abs(normals[one] + normals[other]).max(axis=1) < _PARALLEL
    paired = facing & (apart < halves[one] + halves[other] + width + 1)
    one, other = one[paired], other[paired]
    distances = np.linalg.norm(middles, axis=1) - halves
    columns = (
        np.maximum(distances[one], distances[other]),
        np.degrees(np.arctan2(-normals[one, 1], normals[one, 0])) % 360,
        (offsets[one] - offsets[other]) / 2 - centre,
    )
    return list(zip(*(column.tolist() for column in columns), strict=True))


def _walls(judge: ChainJudge, friend_gap: float, enemy_gaps: tuple[float, ...]) -> _Walls:
    """The edges in range, those of formations moved out by the gap kept from them."""
    (normals, middles, halves), friends, enemies = _sides(judge)
    rows = np.concatenate([np.flatnonzero(~enemies), *[np.flatnonzero(enemies)] * len(enemy_gaps)])
    gaps = np.append(friend_gap * friends[~enemies], np.repeat(enemy_gaps, enemies.sum()))
    return _Walls(normals[rows], middles[rows] + gaps[:, None] * normals[rows], halves[rows])


def _sides(judge: ChainJudge) -> _Sides:
    key = ("sides", judge.mover, judge.scout, judge.kind)
    return judge.position.memo(key, lambda: _longest_sides(judge))


def _longest_sides(judge: ChainJudge) -> _Sides:
    position, mover, start = judge.position, judge.mover, np.array(judge.start.point)
    rules, here = position.rules, shapely.Point(start)
    far = judge.limits.half_link + (mover.move - 1) * judge.limits.stride + judge.limits.lever
    gap = max(rules.enemy_gap, rules.friend_gap)
    # Rings that run with the solid on their left. The table's runs the other way round.
    (width, depth), others = position.size, position.neighbours(mover, here, far + gap)
    rings = [np.array([(0, 0), (0, depth), (width, depth), (width, 0), (0, 0)], float)]
    for rock in position.rocks(shapely.box(*start - far, *start + far)):
        rings += map(
            shapely.get_coordinates,
            shapely.get_rings(shapely.orient_polygons(shapely.get_parts(rock.shape))),
        )
    sides = [0] * len(rings)
    for other in others:
        rings += list(footprint(other).corners[:, [0, 1, 2, 3, 0]])
        sides += [1 if other.side == mover.side else -1] * (len(rings) - len(sides))
    corners, following = np.vstack([r[:-1] for r in rings]), np.vstack([r[1:] for r in rings])
    side, lengths = (
        np.repeat(sides, [len(r) - 1 for r in rings]),
        np.hypot(*(following - corners).T),
    )
    normals = (following - corners)[:, ::-1] * (1, -1) / np.maximum(lengths, 1e-12)[:, None]
    middles = (corners + following) / 2 - start
    beside = np.abs((normals * middles).sum(axis=1))
    beyond = np.maximum(beside, np.hypot(*middles.T) - lengths / 2) - gap * np.abs(side)
    near = np.flatnonzero((lengths > 0) & (beyond < far))
    near = near[np.argsort(-lengths[near], kind="stable")[:_MOST_WALLS]]
    walls = _Walls(normals[near], middles[near], lengths[near] / 2)
    return _Sides(walls, side[near] > 0, side[near] < 0)
