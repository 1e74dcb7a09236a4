"""The baseline for wheels and pivots. It neither samples nor judges shifts, reforms or free
turns.
"""

from __future__ import annotations

import math

import numpy as np
import shapely

from geomove.formations.baseline import Baseline, Flags, Obstacle, Poses, obstacle
from geomove.formations.manoeuvres import traits
from geomove.formations.manoeuvres.traits import turn_limit
from geomove.formations.model.geometry import TOLERANCE, Floats, Rect, Shapes
from geomove.formations.model.landscape import Patch
from geomove.formations.model.path import Landings
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position

# Shapely has no arcs. So a sector is held between two fans, each time of more triangles, until
# they give the same answer.
_FANS = (2, 12, 100, 2_000)


class ManoeuvreBaseline(Baseline):
    def __init__(self, position: Position, mover: Formation, wheels: bool) -> None:
        super().__init__(position, mover)
        rules, at = position.rules, shapely.Point(mover.at)
        reach = 2 * mover.move + math.hypot(mover.width, mover.depth) + mover.depth
        reach += max(rules.enemy_gap, rules.friend_gap)
        window = at.buffer(reach, cap_style="square")
        self._wheels = wheels
        self._for_path: list[Obstacle] = []
        self._for_turns: list[Obstacle] = []
        self._for_body: list[Obstacle] = []
        pieces: list[Patch | Formation] = [*position.rocks(window)]
        for piece in pieces + position.neighbours(mover, at, reach):
            bars, passing, landing = traits.barring(rules, mover, piece, "move", None), 0.0, 0.0
            if isinstance(piece, Formation):
                passing = traits.passing_gap(rules, mover, piece) * (piece.side != mover.side)
                landing = traits.landing_gap(position, mover, piece)
            shape = piece.body if isinstance(piece, Formation) else piece.shape
            self._for_body.append(obstacle(shape, landing))
            self._for_path += [obstacle(shape, passing)] if bars.way else []
            self._for_turns += [obstacle(shape, passing)] if bars.pivots else []
        for obstacles in (self._for_path, self._for_turns, self._for_body):
            obstacles.sort(key=lambda each: each.shape.distance(mover.body))
        self._slow = [obstacle(piece.shape, 0) for piece in position.slow_terrain(mover, window)]

    def sample(self, rng: np.random.Generator, count: int) -> Floats:
        """An advance, a turn uniform in ±60° and another advance; or two such turns.

        Half have two, if it wheels or is nimble. A move costs from half its allowance to all.
        """
        mover, most = self.mover, 2 if self._wheels else turn_limit(self.mover)
        turns = rng.integers(1, most + 1, count)
        made = np.arange(most + 1) <= turns[:, None]
        allowed = np.where(
            self._wheels | (turns < turn_limit(mover)), traits.march(mover), mover.move
        )
        spent = allowed * rng.uniform(0.5, 1, count)
        angles = rng.uniform(-1, 1, made.shape) * min(self.position.rules.max_turn, 60) * made
        angles[:, 0] = 0
        wheeling = np.radians(np.abs(angles).sum(axis=1)) * mover.width * self._wheels
        angles *= np.minimum(0.8 * spent / (wheeling + 1e-12), 1)[:, None]
        shares = rng.random(made.shape) * made
        aheads = shares * (np.maximum(spent - wheeling, 0.2 * spent) / shares.sum(axis=1))[:, None]
        return np.where(made[..., None], np.stack([angles, aheads], axis=2), np.nan)

    def judge(self, rows: Floats) -> tuple[Flags, Landings]:
        mover, rules, frame = self.mover, self.position.rules, footprint(self.mover).frame
        turns, aheads = np.nan_to_num(rows[:, 0::2]), np.nan_to_num(rows[:, 1::2])
        made, half, back = np.count_nonzero(turns, axis=1), mover.width / 2, mover.depth / 2
        cost = aheads.sum(axis=1) - TOLERANCE
        legal = (np.abs(turns) <= rules.max_turn + TOLERANCE).all(axis=1)
        legal &= self.position.can_move(mover) and not self.position.holding(mover)
        if self._wheels:
            cost += mover.width * np.radians(np.abs(turns).sum(axis=1))
        else:
            legal &= (made < turn_limit(mover)) | (made == turn_limit(mover)) & (cost <= mover.move)
        legal &= cost <= traits.march(mover)
        if any(slow.shape.intersects(mover.body) for slow in self._slow):
            legal &= cost <= mover.move
        x, y, heading = (np.full(len(rows), value, float) for value in footprint(mover).pose)
        sin, cos = np.sin(np.radians(heading)), np.cos(np.radians(heading))
        # Slow terrain is in the way only of those that march.
        slowing, flies = (self._slow, cost > mover.move), "fly" in mover.traits
        tests = [(self._for_path, cost < math.inf), *[slowing] * (bool(self._slow) and not flies)]

        def poses(live: np.ndarray) -> Poses:
            return x[live], y[live], sin[live], cos[live]

        for turn, ahead in zip(turns.T, aheads.T, strict=True):
            for obstacles, which in tests * self._wheels:
                live = np.flatnonzero(legal & which & (turn != 0))
                legal[live] = self._wheel_clear(poses(live), turn[live], obstacles)
            live = np.flatnonzero(legal & (turn != 0))
            heading[live] += turn[live]
            new_sin, new_cos = np.sin(np.radians(heading[live])), np.cos(np.radians(heading[live]))
            by_sin, by_cos = new_sin - sin[live], new_cos - cos[live]
            inner = np.copysign(half, turn[live])
            x[live] += -inner * by_cos if self._wheels else back * by_sin
            y[live] += inner * by_sin if self._wheels else back * by_cos
            sin[live], cos[live] = new_sin, new_cos
            for obstacles, which in tests:
                if not self._wheels:
                    live = np.flatnonzero(legal & which & (turn != 0))
                    bars = self._for_turns if obstacles is self._for_path else obstacles
                    legal[live] = self.clear(poses(live), frame, bars)
                live = np.flatnonzero(legal & which & (ahead > 0))
                lane = Rect(-half, 0, half, 1)
                legal[live] = self.clear(poses(live), lane, obstacles, stretch=ahead[live])
            x, y = x + ahead * sin, y + ahead * cos
        live = np.flatnonzero(legal)
        legal[live] = self.clear(poses(live), frame, self._for_body)
        if flies:
            live = np.flatnonzero(legal & slowing[1])
            legal[live] = self.clear(poses(live), frame, self._slow)
        return legal, Landings(x, y, heading % 360)

    def _wheel_clear(self, poses: Poses, turns: Floats, obstacles: list[Obstacle]) -> Flags:
        """Whether the sector of a wheel from each pose is on the table and clear."""
        (x, y, sin, cos), radius = poses, self.mover.width
        side = np.sign(turns)
        centres = x + side * cos * radius / 2 + 1j * (y - side * sin * radius / 2)
        spokes, angles = radius * side * (1j * sin - cos), -np.radians(turns)
        # Its box reaches to a corner, or else to the rim where that faces along an axis.
        middles, ends = spokes * np.exp(0.5j * angles), spokes * np.exp(1j * angles)
        chord = radius * np.cos(angles / 2)

        def furthest(way: complex) -> Floats:
            corners = np.maximum(np.maximum((spokes * way).real, (ends * way).real), 0)
            return (centres * way).real + np.where((middles * way).real >= chord, radius, corners)

        left, bottom, right, top = -furthest(-1), -furthest(1j), furthest(1), furthest(-1j)
        width, depth = self.position.size
        clear: Flags = np.minimum(left, bottom) >= -TOLERANCE
        clear &= (right <= width + TOLERANCE) & (top <= depth + TOLERANCE)
        coarse, built = np.empty(len(x), dtype=object), np.zeros(len(x), dtype=bool)
        for each in obstacles:
            x0, y0, x1, y1 = each.bounds
            near = np.flatnonzero(clear & (left < x1) & (right > x0) & (bottom < y1) & (top > y0))
            for pieces in _FANS:
                if not len(near):
                    break
                if pieces == _FANS[0]:
                    new = near[~built[near]]
                    coarse[new] = _fans(centres[new], spokes[new], angles[new], pieces, outer=True)
                    built[new], outer = True, coarse[near]
                else:
                    outer = _fans(centres[near], spokes[near], angles[near], pieces, outer=True)
                near = near[each.meets(outer)]
                hit = each.meets(_fans(centres[near], spokes[near], angles[near], pieces, False))
                clear[near[hit]], near = False, near[~hit]
        return clear


def _fans(
    centres: np.ndarray, spokes: np.ndarray, angles: Floats, pieces: int, outer: bool
) -> Shapes:
    """Polygons just inside some sectors, or just round them. Points are complex numbers."""
    rim = spokes[:, None] * np.exp(1j * angles[:, None] * np.linspace(0, 1, pieces + 1))
    if outer:
        rim /= np.cos(angles / (2 * pieces))[:, None]
    ring = centres[:, None] + np.column_stack([0 * spokes, rim, 0 * spokes])
    return np.asarray(shapely.polygons(ring.view(float).reshape(len(ring), pieces + 3, 2)))
