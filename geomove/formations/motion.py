"""All that shared code may ask of a way to move.

A `Position` carries its `Motion`, and shared code asks that, never which motion it is. The members
at the end load Numba or Matplotlib, so each motion imports them only when they are first used.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from geomove.core.frozen import trusted_copy
from geomove.formations.aiming import Aiming
from geomove.formations.model import limits
from geomove.formations.model.geometry import Floats, Shapes
from geomove.formations.model.losses import Losses
from geomove.formations.model.path import Landings, Path, Turns
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import Position
from geomove.formations.model.rulings import Rules
from geomove.formations.model.throws import Throw
from geomove.formations.results.flight import Flight
from geomove.formations.rules.book import Book

if TYPE_CHECKING:
    from geomove.formations.baseline import Baseline
    from geomove.formations.draw.painter import Painter
    from geomove.formations.engine.judge import Judge
    from geomove.formations.planning.planner import Planner


class Pace(NamedTuple):
    """About what a formation can do in one go on open ground. Lengths are in UD.

    A simple move takes it up to `march` ahead, through any gap as wide as `passage`. A charge is
    all but sure to reach an enemy within `sure_charge`, and all but never one beyond
    `longest_charge`. Those are measured from its front, up to `charge_front` either side of its
    `at`. If it `must_face` an enemy to charge it, it is also slow to turn.
    """

    march: float
    passage: float
    sure_charge: float
    longest_charge: float
    charge_front: float
    must_face: bool


@dataclass(frozen=True)
class Motion(ABC):
    """A way to move, under a table's `rules`."""

    rules: Rules

    book: ClassVar[Book]
    # How the editor turns a pointer into a move.
    aiming: ClassVar[type[Aiming]]
    # The fields of Rules that it reads, and that some other motion does not.
    switches: ClassVar[frozenset[str]]
    # A formation's `move` is a length in UD, and not a count.
    move_is_length: ClassVar[bool] = False
    # How many times its `move` a simple move may go.
    march: ClassVar[int] = 1
    # The longest `move` that the planners take on.
    planned_move: ClassVar[int] = limits.MOVE
    # A charger is set flush against its target, and keeps no gaps on its way.
    aligns: ClassVar[bool] = False
    # An engaged formation can flee, as the loser of a fight must.
    flees: ClassVar[bool] = False
    # A formation must see an enemy in its front arc to charge it.
    needs_sight: ClassVar[bool] = False

    @property
    def shortest_charges(self) -> bool:
        """Whether a charge is held against the shortest that it could have been."""
        return "charge" in self.book.comparing

    @property
    def declares_engagement(self) -> bool:
        """Whether only a charge engages two formations, and either may then move off."""
        return False

    # A formation.

    def dice(self, mover: Formation) -> Throw | None:
        """What it rolls for a charge's range."""
        return None

    def counted(self, formation: Formation) -> Formation:
        """The formation in the shape that the rules give it."""
        return formation

    def plannable(self, mover: Formation) -> Formation:
        """It, with no longer a move than the planners take on."""
        most = self.planned_move
        return mover if mover.move <= most else trusted_copy(mover, move=most)

    def hides(self, formation: Formation) -> bool:
        """Whether it hides what is behind it, if it is high enough."""
        return True

    def landing_gap(self, position: Position, mover: Formation, other: Formation) -> float:
        """The gap that a simple move must end with from another formation."""
        return self.rules.friend_gap if other.side == mover.side else self.rules.enemy_gap

    def scouts(self, mover: Formation) -> tuple[str, ...]:
        """The scouts that give it different moves."""
        return ("left",)

    def can_move(self, position: Position, mover: Formation) -> bool:
        """Whether any move but standing still could be legal, if its order allows one."""
        return True

    # How far it gets.

    @abstractmethod
    def farthest(self, mover: Formation) -> float:
        """No part of a legal move, or of its landing, lies further than this from `at`."""

    @abstractmethod
    def charge_range(self, mover: Formation) -> float:
        """No enemy can be charged that is further than this from where the move starts."""

    def one_move(self, mover: Formation) -> float:
        """About the furthest that one move of any kind gets."""
        return max(self.charge_range(mover), self.march * mover.move)

    @abstractmethod
    def enemies_in_range(self, position: Position, mover: Formation) -> list[Formation]:
        """The enemies that its range alone does not rule out."""

    # Moves as users give them. In bulk they are *rows*: each a line of numbers, padded with NaN.

    @abstractmethod
    def read(self, value: object, charge: bool = False) -> Turns:
        """One move as the user gave it, or BadArgument."""

    @abstractmethod
    def read_typed(self, text: str) -> Sequence[Any]:
        """One move as it is typed in a shell, ready for `read`; or ValueError."""

    @abstractmethod
    def read_rows(self, value: Any, charge: bool = False) -> Floats:
        """Many moves as the user gave them, in the one layout that the kernel is compiled for."""

    def as_given(self, rows: Floats) -> Floats:
        """Rows in the shape that users give them."""
        return rows

    def plain(self, mover: Formation, rows: Floats) -> Floats:
        """The same moves as a plan gives them, with no step that it could do without."""
        return rows

    @abstractmethod
    def with_turns(self, move: Turns, change: Callable[[float], float]) -> Turns:
        """The same move, with `change` applied to each angle that a player would have to set."""

    @abstractmethod
    def share_in_words(self, legal: int, count: int) -> str:
        """That so many of `count` moves are legal."""

    # Moves on the table.

    @abstractmethod
    def lay(
        self,
        position: Position,
        mover: Formation,
        turns: Sequence[Any],
        scout: str,
        target: Formation | None = None,
        offset: float = 0.0,
    ) -> Path:
        """The path of one move: a charge, if it has a `target`. `offset` is for aligning it."""

    @abstractmethod
    def paths(
        self,
        mover: Formation,
        rows: Floats,
        scout: str,
        target: Formation | None,
        landings: Landings,
    ) -> Shapes:
        """The ground that each of many moves crosses, given where they are known to land."""

    def check_flight(
        self, position: Position, losses: Losses, turns: Sequence[float] | None, scout: str
    ) -> Flight:
        """For a motion that `flees`: the verdict on a flight, or with None on having no way out."""
        raise NotImplementedError

    # Quick guesses, for bots.

    @abstractmethod
    def pace(self, mover: Formation) -> Pace: ...

    @abstractmethod
    def spread(self, mover: Formation, charge: bool) -> Floats:
        """A fixed choice of moves that go every way, as `check_many` takes them."""

    def likely_charges(
        self, mover: Formation, scout: str, target: Formation
    ) -> tuple[Floats, float]:
        """Charges worth trying before a planner is asked, and a length up to which none of them
        can be refused for being longer than the shortest.
        """
        return self.spread(mover, charge=True), math.inf

    # The parts that are slow to load.

    @property
    @abstractmethod
    def judge_class(self) -> type[Judge]: ...

    @property
    @abstractmethod
    def planner(self) -> Planner: ...

    @property
    @abstractmethod
    def painter(self) -> Painter: ...

    @abstractmethod
    def baseline(self, position: Position, mover: Formation) -> Baseline:
        """The mover's simple moves judged by Shapely alone, for `gm.benchmark`."""
