"""Laying a chain of links, and landing a formation at its end."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from geomove.core.words import Message, point
from geomove.formations.chains.links import full_run, swing
from geomove.formations.model import layouts
from geomove.formations.model.geometry import (
    NO_LENGTH,
    TOLERANCE,
    Bounds,
    Floats,
    Point,
    Pose,
    Rect,
    Shapes,
    bounds_of,
    four_sided,
    shapes,
)
from geomove.formations.model.path import POSES_A_TURN, Path
from geomove.formations.model.pieces import Formation, footprint, placed
from geomove.formations.model.position import Position
from geomove.formations.model.rulings import Rules


@dataclass(frozen=True)
class Chain(Path):
    """A path of links. `edges` are the middles of their near edges.

    `run` is how far along the last one the scout's front edge lands.
    """

    link_width: float
    edges: tuple[Pose, ...]
    run: float

    def slid(self, run: float) -> Formation:
        """The formation with its scout's front edge `run` along the last link."""
        return placed(self.mover, self._on_link(self.edges[-1], run))

    @cached_property
    def end(self) -> Formation:
        return self.slid(self.run) if self.turns else self.mover

    @cached_property
    def parts(self) -> Shapes:
        """The links, the last cut to the run. One that is cut to nothing is left out."""
        return four_sided(self._outlines)

    @cached_property
    def bounds(self) -> list[Bounds]:
        return [bounds_of(corners) for corners in self._outlines]

    @property
    def way(self) -> float:
        """How far the middle of the scout's front edge travels."""
        if not self.turns:
            return 0.0
        turning = math.radians(math.fsum(map(abs, self.turns)))
        return len(self.turns) - 1 + turning * self.link_width / 2 + self.run

    @property
    def before_contact(self) -> range:
        return range(len(self.turns) - 1)

    @property
    def sharpness(self) -> list[tuple[int, float]]:
        return list(enumerate(map(abs, self.turns), 1))

    def poses(self) -> list[Pose]:
        """Those of the middle of the scout's front edge: it swings, then goes ahead."""
        poses = [footprint(self.mover).start(self.scout)]
        for number, turn in enumerate(self.turns, 1):
            far, parts = poses[-1], np.linspace(0, turn, POSES_A_TURN).tolist()
            poses += [swing(far, part, self.link_width) for part in parts]
            poses.append(poses[-1].moved(forward=self.run if number == len(self.turns) else 1))
        return poses

    def trail(self) -> list[Point]:
        ends = [end.point for edge in self.edges[:-1] for end in (edge, edge.moved(forward=1))]
        last = self.edges[-1]
        return [*ends, last.point, last.moved(forward=max(self.run, 0.01)).point]

    def gaps(self, shapes: Shapes) -> Floats:
        return shapely.distance(shapes[:, None], self.parts)

    def overlaps(self, shape: BaseGeometry) -> NDArray[np.bool_]:
        return shapely.intersects(shape, self._cores)

    def step_of(self, part: int) -> int:
        return part + 1

    def facing_on(self, step: int) -> float:
        return self.edges[step - 1].facing

    def step_name(self, step: int) -> str:
        return Message("link {step}", step=step)

    def said(self) -> str:
        """The turns as they are typed, with the scout where there is a choice."""
        turns = point(self.turns, 6, "[]", in_picture=1)
        if not self.turns or len(footprint(self.mover).scouts) == 1:
            return turns
        if self.scout == "left":
            return Message("{turns} from its left scout", turns=turns)
        return Message("{turns} from its right scout", turns=turns)

    def swept(self, shrink: float = 0.0) -> list[BaseGeometry]:
        """For each link, the ground that the bases' front edges cross as the body slides on it."""
        slides = [1.0] * (len(self.edges) - 1) + [self.run]
        mover, areas = self.mover, []
        for edge, slide in zip(self.edges, slides, strict=False):
            strips = layouts.swept(mover.layout, mover.base, slide) if slide > NO_LENGTH else ()
            boxes = [self._on_link(edge, 0).box(strip.shrunk(shrink)) for strip in strips]
            areas.append(boxes[0] if len(boxes) == 1 else shapely.union_all(boxes))
        return areas

    @cached_property
    def _outlines(self) -> list[list[Point]]:
        return self._corners(0)

    @cached_property
    def _cores(self) -> Shapes:
        """The links less the tolerance: whatever meets one overlaps it."""
        return four_sided(self._corners(TOLERANCE))

    def _on_link(self, edge: Pose, run: float) -> Pose:
        return edge.moved(-footprint(self.mover).scout_offset(self.scout), run)

    def _corners(self, shrink: float) -> list[list[Point]]:
        lengths = [1.0] * (len(self.edges) - 1) + [min(self.run, 1.0)]
        half = self.link_width / 2
        whole = Rect(shrink - half, shrink, half - shrink, 1 - shrink)
        return [
            edge.corners(whole if length == 1 else whole._replace(front=length - shrink))
            for edge, length in zip(self.edges, lengths, strict=False)
            if length > NO_LENGTH
        ]


def lay(mover: Formation, turns: Sequence[float], scout: str, rules: Rules) -> Chain:
    """The chain of a move that nothing halts."""
    edges, far = [], footprint(mover).start(scout)
    for turn in turns:
        edges.append(swing(far, turn, rules.link_width))
        far = edges[-1].moved(forward=1)
    run = full_run(mover, rules) if edges else 0.0
    return Chain(mover, tuple(turns), scout, rules.link_width, tuple(edges), run)


def halting_run(chain: Chain, position: Position) -> float:
    """How far a charger, set down on its last link, slides before it would overlap an enemy."""
    shape, run = footprint(chain.slid(0)), chain.run
    for rect in shape.cover:
        # Narrowed by the tolerance, so that sliding along an enemy does not halt it.
        strip = shape.pose.corners(rect.shrunk()._replace(front=rect.front + chain.run))
        near = position.around(chain.mover, bounds_of(strip), 0)
        if enemies := [other.body for other in near if other.side != chain.mover.side]:
            met = shapely.get_coordinates(
                shapely.intersection(four_sided([strip]), shapes(enemies))
            )
            run = min([run, *(ahead - rect.front for _, ahead in shape.pose.seen(met).tolist())])
    return max(run, 0.0)
