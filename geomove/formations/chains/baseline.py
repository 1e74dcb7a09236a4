"""The baseline for chains of links."""

from __future__ import annotations

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.formations.baseline import Baseline, Flags, Obstacle, Poses, obstacle
from geomove.formations.chains.links import full_run
from geomove.formations.model import layouts
from geomove.formations.model.geometry import TOLERANCE, Floats, Rect
from geomove.formations.model.path import Landings
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position


class ChainBaseline(Baseline):
    def __init__(self, position: Position, mover: Formation) -> None:
        super().__init__(position, mover)
        rules, at = position.rules, shapely.Point(mover.at)
        reach = position.motion.farthest(mover) + max(rules.enemy_gap, rules.friend_gap)
        window = at.buffer(reach, cap_style="square")
        # Each obstacle, with the gap that a link keeps from it and the gap that the body does.
        near: list[tuple[BaseGeometry, float, float]]
        near = [(rock.shape, 0, 0) for rock in position.rocks(window)]
        for other in position.neighbours(mover, at, reach):
            enemy = other.side != mover.side
            gaps = (rules.enemy_gap, rules.enemy_gap) if enemy else (0.0, rules.friend_gap)
            near.append((other.body, *gaps))
        near.sort(key=lambda entry: entry[0].distance(mover.body))
        self._for_links = [obstacle(shape, gap) for shape, gap, _ in near]
        self._for_body = [obstacle(shape, gap) for shape, _, gap in near]
        self._for_sweep = [obstacle(shape, 0) for shape, _, _ in near if rules.sweep]
        self._slow = [(t.cost, obstacle(t.shape, 0)) for t in position.slow_terrain(mover, window)]

    def sample(self, rng: np.random.Generator, count: int) -> Floats:
        """Chains of its full move or one link fewer, with turns uniform in ±60°."""
        most, sharpest = max(self.mover.move, 1), min(self.position.rules.max_turn, 60)
        turns = rng.uniform(-sharpest, sharpest, (count, most))
        if most > 1:
            turns[rng.random(count) < 0.5, -1] = np.nan
        return turns

    def judge(self, rows: Floats) -> tuple[Flags, Landings]:
        mover, rules, shape = self.mover, self.position.rules, footprint(self.mover)
        links = (~np.isnan(rows)).sum(axis=1)
        legal = (links <= mover.move) & ~(np.abs(rows) > rules.max_turn + TOLERANCE).any(axis=1)
        legal &= self.position.can_move(mover)
        x, y, heading = (np.full(len(rows), value, float) for value in shape.start("left"))
        sin, cos = np.sin(np.radians(heading)), np.cos(np.radians(heading))
        half, offset, run = rules.link_width / 2, shape.scout_offset("left"), full_run(mover, rules)
        link, spent = Rect(-half, 0, half, 1), links.copy()

        def edges(live: np.ndarray) -> Poses:
            return x[live], y[live], sin[live], cos[live]

        def test(rects: list[Rect], ahead: float, obstacles: list[Obstacle], which: Flags) -> None:
            for left, rear, right, front in rects:
                live = np.flatnonzero(legal & which)
                rect = Rect(left - offset, rear + ahead, right - offset, front + ahead)
                legal[live] = self.clear(edges(live), rect, obstacles)

        for laid in range(rows.shape[1]):
            live = np.flatnonzero(legal & (links > laid))
            turn, step = rows[live, laid], float(laid > 0)
            heading[live] += turn
            angle, inner = np.radians(heading[live]), np.copysign(half, turn)
            old_sin, old_cos, new_sin, new_cos = sin[live], cos[live], np.sin(angle), np.cos(angle)
            x[live] += step * old_sin + inner * (old_cos - new_cos)
            y[live] += step * old_cos + inner * (new_sin - old_sin)
            sin[live], cos[live] = new_sin, new_cos
            legal[live] = self.clear((x[live], y[live], new_sin, new_cos), link, self._for_links)
            if self._slow:
                tolls = [np.where(self.clear(edges(live), link, [o]), 1, c) for c, o in self._slow]
                spent[live] += np.max(tolls, axis=0) - 1
                legal &= spent <= mover.move
            for slide, which in ((1.0, links > laid + 1), (run, links == laid + 1)) * rules.sweep:
                test(layouts.swept(mover.layout, mover.base, slide), 0, self._for_sweep, which)
        test(list(shape.cover), run, self._for_body, links > 0)
        x, y = x + run * sin - offset * cos, y + run * cos + offset * sin
        return legal, Landings(x, y, heading % 360)
