"""A move under judgement, with the measurements that several rules share."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Literal, NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.words import Message, percentage
from geomove.formations.model.contacts import Contact, contacts
from geomove.formations.model.geometry import Bounds, shapes
from geomove.formations.model.landscape import Patch
from geomove.formations.model.losses import Losses
from geomove.formations.model.path import Path
from geomove.formations.model.pieces import Formation, footprint, placed
from geomove.formations.model.position import Position

Kind = Literal["move", "charge", "flight"]


class Neighbour(NamedTuple):
    """Another formation, its gap from each part of the path, and its gap from the landing."""

    formation: Formation
    gaps: list[float]
    landed: float


@dataclass(frozen=True)
class Move(ABC):
    """A path on a position: a charge if it has a `target`, a flight if it has `losses`.

    `shortest` is the length that a charge is held against. `lookout` is how far beyond their
    gaps the rules look for other pieces, as they must to say how much room there is to spare.
    `rolls` are the dice for a charge's range, once they have fallen.
    Each motion has a subclass.
    """

    position: Position = field(compare=False)
    path: Path
    target: Formation | None = None
    losses: Losses | None = None
    shortest: float = field(default=math.inf, compare=False)
    lookout: float = 0.0
    rolls: tuple[int, ...] | None = None

    @property
    def kind(self) -> Kind:
        return "flight" if self.losses else "charge" if self.target else "move"

    @property
    def lands(self) -> bool:
        """Whether the landed body is tested, as the path is."""
        return True

    @property
    def withdraws(self) -> bool:
        """Whether it is a move that an engaged formation may make."""
        return False

    @cached_property
    def end(self) -> Formation:
        """The formation as it will stand. After a flight, that is with its own front again."""
        mover, end = self.path.mover, self.path.end
        if self.losses:
            return self.losses.carried(end)
        # The rules may have counted it without its holes.
        real = self.position[mover.name]
        return end if real.layout == mover.layout else placed(real, footprint(end).pose)

    @cached_property
    def after(self) -> Position:
        return self.with_engagements(self.position.with_formation(self.end))

    def with_engagements(self, landed: Position) -> Position:
        """The position on which it has `landed`, with any change in who is fighting whom."""
        return landed

    @cached_property
    def bounds(self) -> list[Bounds]:
        """Those of each part of the path, and last those of the landed body if it `lands`."""
        path = self.path
        return [*path.bounds, footprint(path.end).bounds] if self.lands else path.bounds

    @cached_property
    def extent(self) -> Bounds:
        """The bounds of the path and the landed body together, larger by the `lookout`."""
        lefts, bottoms, rights, tops = zip(*self.bounds or [self.end.body.bounds], strict=True)
        more = self.lookout
        return min(lefts) - more, min(bottoms) - more, max(rights) + more, max(tops) + more

    @cached_property
    def window(self) -> BaseGeometry:
        return shapely.box(*self.extent)

    @property
    def rocks(self) -> list[Patch]:
        """The impassable terrain whose bounding box meets the `extent`."""
        return [piece for piece in self.position.landscape.around(self.extent) if piece.impassable]

    @property
    def friends(self) -> list[Neighbour]:
        return [near for near in self._neighbours if near.formation.side == self.path.mover.side]

    @property
    def enemies(self) -> list[Neighbour]:
        return [near for near in self._neighbours if near.formation.side != self.path.mover.side]

    def first_overlap(self, near: Neighbour, parts: Iterable[int]) -> int | None:
        """The number of the first step at which one of those parts overlaps a neighbour."""
        if touching := [part for part in parts if part < len(near.gaps) and near.gaps[part] == 0]:
            overlaps = self.path.overlaps(near.formation.body)
            return next((self.path.step_of(part) for part in touching if overlaps[part]), None)
        return None

    def barred_by(self, piece: Formation | Patch) -> Sequence[int]:
        """The parts of the path that a piece is in the way of. The rest may go through it."""
        return range(len(self.path.bounds))

    @abstractmethod
    def waived(self, enemy: Formation) -> range:
        """The parts of the path that need keep no gap from `enemy`."""

    def gap_from(self, enemy: Formation) -> float:
        """The gap that the other parts of the path must keep from `enemy`."""
        return self.position.rules.enemy_gap

    def landing_gap(self, other: Formation) -> float:
        """The gap that it must end with from another formation."""
        rules = self.position.rules
        return rules.friend_gap if other.side == self.path.mover.side else rules.enemy_gap

    def outcome_in_words(self) -> str:
        """What it comes to, to follow the formation's name."""
        units, target = self.position.units, self.target
        if not self.path.turns:
            if target is None:
                return Message("stands still")
            return Message("fights {target} where it stands", target=target.name)
        landing = units.landing(self.end.at, self.end.facing)
        if target is None:
            return Message("lands at {landing}", landing=landing)
        return Message(
            "charges {target} over {length}, and lands at {landing}",
            target=target.name,
            length=units.said(self.length),
            landing=landing,
        )

    def in_words(self) -> str:
        """What it comes to, and how it is made."""
        outcome = self.outcome_in_words()
        if not self.path.turns:
            return outcome
        return Message("{outcome}, by {turns}", outcome=outcome, turns=self.path.said())

    def as_item(self) -> str:
        """As one of a list of the formation's moves."""
        return self.in_words()

    def told(self) -> str:
        """As a record tells it."""
        return Message("{name} {does}", name=self.path.mover.name, does=self.in_words())

    # A charge's own measurements.

    @cached_property
    def contacts(self) -> tuple[Contact, ...]:
        """Each enemy that it ends engaged with, the nearest first."""
        return tuple(contacts(self.position, self.position.counted(self.end)))

    @property
    def edge(self) -> str | None:
        """The edge of the target that it ends engaged with."""
        met = self.contacts if self.target else ()
        return next((c.edge for c in met if self.target and c.name == self.target.name), None)

    @property
    def odds(self) -> Fraction | None:
        return None if self.target is None else Fraction(1)

    @property
    def hindrances(self) -> list[str]:
        """The names of the terrain that hinders it."""
        return []

    @property
    def counters(self) -> bool:
        """Whether it is a counter-charge."""
        return False

    def on_sight(self) -> Iterator[str]:
        """Any line on how barely it sees its target."""
        return iter(())

    @property
    def choices(self) -> dict[str, object]:
        """The arguments of `move` that it was given, besides its turns, scout and target."""
        return {}

    def odds_in_words(self) -> str:
        """Its odds, for a sheet."""
        return percentage(Fraction(1) if self.odds is None else self.odds)

    def halted_by(self) -> list[str]:
        """The other enemies that stop it before it touches its target."""
        return []

    @cached_property
    def length(self) -> float:
        return self.path.way

    @property
    def straight_line(self) -> float:
        """A length that no charge on its target can beat."""
        return 0.0

    # A flight's own.

    def fanned(self) -> tuple[Move, ...]:
        """Straight flights in every direction that it might have taken."""
        return ()

    @cached_property
    def _neighbours(self) -> list[Neighbour]:
        rules, path = self.position.rules, self.path
        within = max(rules.enemy_gap, rules.friend_gap)
        if not (near := self.position.around(path.mover, self.extent, within)):
            return []
        bodies = shapes([formation.body for formation in near])
        gaps, landed = path.gaps(bodies), shapely.distance(bodies, path.end.body)
        return list(map(Neighbour, near, gaps.tolist(), landed.tolist()))
