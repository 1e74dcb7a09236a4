"""From where a player points to a chain."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial

from geomove.core.fields import Point
from geomove.formations.aiming import Aiming, best_turn, meant_turn, turn_between
from geomove.formations.chains.links import turn_towards
from geomove.formations.chains.path import lay
from geomove.formations.model.path import Turns
from geomove.formations.model.pieces import footprint

_LINKS_EITHER_WAY = 2.5  # by which a plain chain may differ from the UD that it covers


class ChainAiming(Aiming):
    def is_full(self, turns: Turns) -> bool:
        return len(turns) >= self.mover.move

    def extended(self, turns: Turns, point: Point) -> Turns:
        edges = lay(self.mover, turns, self.scout, self.position.rules).edges
        edge = edges[-1].moved(forward=1) if turns else footprint(self.mover).start(self.scout)
        return (*turns, meant_turn(turn_towards(edge, point, self.position.rules.link_width)))

    def straight(self, distance: float) -> Turns:
        """Links are whole, and each goes 1 UD further than the first."""
        first = math.dist(self.end((0.0,)).point, self.mover.at)
        return (0.0,) * min(max(1 + round(distance - first), 1), self.mover.move + 1)

    def plain_moves(self, point: Point, facing: float | None) -> Iterator[Turns]:
        """Straight ahead; or a turn, a straight run, and a last turn onto the facing."""
        counts = range(1, self.mover.move + 1)
        yield from ((0.0,) * links for links in counts)
        whole = None if facing is None else round(turn_between(self.mover.facing, facing), 6)
        if whole:
            yield (whole,)

        def chain(links: int, first: float) -> Turns:
            last = 0.0 if whole is None else turn_between(first, whole)
            return (float(first), *[0.0] * (links - 2), last)[:links]

        def miss(links: int, first: float) -> float:
            return math.dist(self.end(chain(links, first)).point, point)

        distance = math.dist(self.mover.at, point)
        for links in counts:
            if abs(links - distance) < _LINKS_EITHER_WAY and (links > 1 or whole is None):
                yield chain(links, best_turn(partial(miss, links)))
