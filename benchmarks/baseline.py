"""The yardstick: simple moves judged by Shapely alone, as fast as we can make it go.

It makes array calls only. Obstacles are prepared, and culled once against the mover's range with
an STRtree. Each rectangle is culled against each obstacle by bounding boxes in NumPy, so a
polygon is built only where one might matter. A chain is dropped at its first fault.
"""

import numpy as np
import shapely

TOLERANCE = 1e-6


class Baseline:
    def __init__(self, table, name, scout="left"):
        self.table, self.mover, self.scout = table, table[name], scout
        mover, rules = self.mover, table.rules
        self.run = mover.base[1] if rules.landing == "beyond" else 0
        reach = mover.move * np.hypot(1, rules.link_width) + self.run + rules.link_width
        reach += np.hypot(mover.width, mover.depth) + max(rules.enemy_gap, rules.friend_gap)
        # Each obstacle, with the gap that a link keeps from it and the gap that the body does.
        obstacles = [(piece.shape, 0, 0) for piece in table.terrain if piece.impassable]
        for other in table.formations:
            if other.side != mover.side:
                obstacles.append((other.body, rules.enemy_gap, rules.enemy_gap))
            elif other is not mover:
                obstacles.append((other.body, 0, rules.friend_gap))
        tree = shapely.STRtree([shape for shape, _, _ in obstacles])
        near = [obstacles[i] for i in tree.query(shapely.Point(mover.at), "dwithin", reach)]
        near.sort(key=lambda obstacle: obstacle[0].distance(mover.body))
        self.for_links = [self._prepared(shape, gap) for shape, gap, _ in near]
        self.for_body = [self._prepared(shape, gap) for shape, _, gap in near]
        self.barred = not mover._may_move or bool(table.engaged(name))

    def legal(self, turns):
        """Which of the chains, padded with NaN and of one link at least, are legal."""
        mover, rules = self.mover, self.table.rules
        links = (~np.isnan(turns)).sum(axis=1)
        legal = (links <= mover.move) & ~(np.abs(turns) > rules.max_turn).any(axis=1)
        legal &= not self.barred
        x, y, heading = (np.full(len(turns), value) for value in mover._start(self.scout))
        sin, cos = np.sin(np.radians(heading)), np.cos(np.radians(heading))
        half = rules.link_width / 2
        for link in range(turns.shape[1]):
            rows = np.flatnonzero(legal & (links > link))
            turn = turns[rows, link]
            heading[rows] += turn
            angle, inner = np.radians(heading[rows]), np.copysign(half, turn)
            new_sin, new_cos = np.sin(angle), np.cos(angle)
            x[rows] += inner * (cos[rows] - new_cos) + new_sin
            y[rows] += inner * (new_sin - sin[rows]) + new_cos
            sin[rows], cos[rows] = new_sin, new_cos
            pose = x[rows], y[rows], new_sin, new_cos
            legal[rows] = self._clear(pose, (-half, -1, half, 0), self.for_links)
        offset = mover._scout_offset(self.scout)
        for left, rear, right, front in mover._cover:
            rows = np.flatnonzero(legal)
            rect = left - offset, rear + self.run, right - offset, front + self.run
            legal[rows] = self._clear((x[rows], y[rows], sin[rows], cos[rows]), rect, self.for_body)
        return legal

    @staticmethod
    def _prepared(shape, gap):
        shape = shapely.from_wkb(shape.wkb) if gap else shape.buffer(-TOLERANCE, join_style="mitre")
        shapely.prepare(shape)
        return shape, gap, np.add(shape.bounds, (-gap, -gap, gap, gap))

    def _clear(self, pose, rect, obstacles):
        x, y, sin, cos = pose
        left, rear, right, front = rect
        across = np.array([left, right, right, left, left])[:, None]
        along = np.array([rear, rear, front, front, rear])[:, None]
        xs, ys = x + across * cos + along * sin, y - across * sin + along * cos
        low_x, low_y, high_x, high_y = xs.min(0), ys.min(0), xs.max(0), ys.max(0)
        width, depth = self.table.size
        clear = np.minimum(low_x, low_y) >= -TOLERANCE
        clear &= (high_x <= width + TOLERANCE) & (high_y <= depth + TOLERANCE)
        boxes, built = np.empty(len(x), dtype=object), np.zeros(len(x), dtype=bool)
        for shape, gap, (x0, y0, x1, y1) in obstacles:
            near = clear & (low_x < x1) & (high_x > x0) & (low_y < y1) & (high_y > y0)
            if not near.any():
                continue
            new = np.flatnonzero(near & ~built)
            boxes[new] = shapely.polygons(np.stack([xs[:, new].T, ys[:, new].T], axis=2))
            built[new] = True
            if gap:
                clear[near] = ~shapely.dwithin(shape, boxes[near], gap - TOLERANCE)
            else:
                clear[near] = ~shapely.intersects(shape, boxes[near])
        return clear
