"""Laying a chain of links, and landing a formation at its end."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import shapely

from geomove.formations.geometry import TOLERANCE, Point, Pose, Rect, Shapes, ahead, shapes
from geomove.formations.ground import Ground
from geomove.formations.pieces import Formation, Rules

# A link no longer than this has nothing left once the tolerance is taken off both ends.
NO_LENGTH = 2 * TOLERANCE


def swing(edge: Pose, turn: float, link_width: float) -> Pose:
    """The middle of a link's near edge, swung from `edge` about its inner end.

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


def stride(rules: Rules) -> float:
    """The furthest that one link carries a chain: its diagonal, from pivot to pivot."""
    return math.hypot(1, rules.link_width)


def full_run(mover: Formation, rules: Rules) -> float:
    """From the last link's near edge to the scout's front edge, in a usual landing."""
    return 1 + mover.base[1] if rules.landing == "beyond" else 1.0


@dataclass(frozen=True)
class Chain:
    """A chain as laid by `mover`. `edges` are the middles of its links' near edges."""

    mover: Formation
    turns: tuple[float, ...]
    scout: str
    link_width: float
    edges: tuple[Pose, ...]
    run: float

    def slid(self, run: float) -> Formation:
        """The formation with its scout's front edge `run` along the last link."""
        return self.mover._placed(self.edges[-1].moved(-self.mover._scout_offset(self.scout), run))

    @cached_property
    def end(self) -> Formation:
        return self.slid(self.run) if self.turns else self.mover

    @cached_property
    def links(self) -> Shapes:
        """The links, the last cut to the run. One that is cut to nothing is left out."""
        return _polygons(self.corners)

    @cached_property
    def corners(self) -> list[list[Point]]:
        """Those of each of the `links`."""
        return self._corners(0)

    @cached_property
    def cores(self) -> Shapes:
        """The links less the tolerance: whatever meets one overlaps it."""
        return _polygons(self._corners(TOLERANCE))

    @property
    def way(self) -> float:
        """How far the middle of the scout's front edge travels."""
        turning = math.radians(math.fsum(map(abs, self.turns)))
        return len(self.turns) - 1 + turning * self.link_width / 2 + self.run

    def _corners(self, shrink: float) -> list[list[Point]]:
        lengths = [1.0] * (len(self.edges) - 1) + [min(self.run, 1.0)]
        half = self.link_width / 2
        return [
            edge.corners(Rect(shrink - half, shrink, half - shrink, length - shrink))
            for edge, length in zip(self.edges, lengths, strict=False)
            if length > NO_LENGTH
        ]


def _polygons(corners: list[list[Point]]) -> Shapes:
    return shapely.polygons(corners) if corners else shapes([])


def lay(mover: Formation, turns: Sequence[float], scout: str, rules: Rules) -> Chain:
    edges, far = [], mover._start(scout)
    for turn in turns:
        edges.append(swing(far, turn, rules.link_width))
        far = edges[-1].moved(forward=1)
    run = full_run(mover, rules) if edges else 0.0
    return Chain(mover, tuple(turns), scout, rules.link_width, tuple(edges), run)


def halting_run(chain: Chain, ground: Ground) -> float:
    """How far a charger, set down on its last link, slides before it would overlap an enemy."""
    down, run = chain.slid(0), chain.run
    for enemy in ground.enemies(down, down.body, chain.run):
        if down._core.intersects(enemy.body):
            return 0.0
        for rect in down._cover:
            # Narrowed by the tolerance, so that sliding along an enemy does not halt it.
            left, _, right, front = rect.shrunk()
            lane = down._pose.box(Rect(left, front, right, rect.front + chain.run))
            met = shapely.get_coordinates(lane.intersection(enemy.body))
            if len(met):
                run = min(run, float(down._pose.seen(met)[:, 1].min()) - rect.front)
    return max(run, 0.0)
