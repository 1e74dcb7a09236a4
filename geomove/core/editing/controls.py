"""What a tool and the page say to each other. Points are those of the game's own plot.

Our own words are Messages, and a user's names are plain text. The page tells the two apart, so a
piece may be named like any button.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from shapely.geometry.base import BaseGeometry

from geomove.core.draw.canvas import Canvas
from geomove.core.draw.figures import Painter
from geomove.core.fields import Point

# Something that the player does. It may return words to tell them, or raise a GeomoveError.
Act = Callable[[], str | None]
# Draws on a canvas in the colour that it is given, which is that of the verdict.
Marker = Callable[[Canvas, str], object]


@dataclass(frozen=True)
class Grip:
    """Something that can be pointed at and dragged, on the piece `name`.

    A "piece" is taken by its `area`, and so is a "choice", which can only be clicked. A "corner"
    and the middle of an "edge" are taken `at` a point, and a "turn" handle stands just beyond that
    point. The "ground" is everywhere. `part` tells one piece's grips apart. During a drag, the page
    carries the `outline` along, or turns it about the `pivot`.
    """

    kind: Literal["piece", "choice", "turn", "corner", "edge", "ground"]
    name: str = ""
    part: int = 0
    area: BaseGeometry | None = None
    outline: BaseGeometry | None = None
    at: Point | None = None
    pivot: Point | None = None


@dataclass(frozen=True)
class Pointer:
    """Where the mouse or a finger is, and the grip that it is `on`.

    A click may be made with the `shift` key, or be the second of a `double` click.
    """

    at: Point
    on: Grip | None = None
    touch: bool = False
    shift: bool = False
    double: bool = False

    @property
    def piece(self) -> str | None:
        return self.on.name if self.on and self.on.kind == "piece" else None


@dataclass(frozen=True)
class Drag:
    grip: Grip
    start: Point
    end: Point

    @property
    def shift(self) -> Point:
        return self.end[0] - self.start[0], self.end[1] - self.start[1]


@dataclass(frozen=True)
class Feedback:
    """What the player is shown: `words`, a `mark` on the board, and a `hint` of what to do next.

    They are green if `legal`, and red if not. `twist` is by how many degrees the keys have turned
    a dragged piece.
    """

    words: str
    legal: bool | None = None
    mark: Marker | None = None
    hint: str = ""
    twist: float = 0


@dataclass(frozen=True)
class Scene:
    """The picture under the feedback. It is painted anew only when what it is `of` changes.

    `layers` are drawn in place of the usual ones, as by `plot(show=)`.
    """

    of: object
    paint: Painter
    layers: tuple[str, ...] | None = None

    def under(self, paint_more: Painter, of: object) -> Scene:
        """This scene, with more painted over it."""

        def paint(canvas: Canvas) -> None:
            self.paint(canvas)
            paint_more(canvas)

        return Scene((self.of, of), paint, self.layers)


@dataclass(frozen=True)
class Command:
    """A button, and the `keys` that press it. A switch is `on` or not; a `leading` one stands out.

    Its `label` is unique within its `group`. One that is `guarded` ignores a quick second press,
    which would act on something that the player has not yet seen.
    """

    group: str
    label: str
    act: Act
    keys: tuple[str, ...] = ()
    enabled: bool = True
    on: bool | None = None
    leading: bool = False
    place: Literal["side", "bar", "question"] = "side"
    guarded: bool = False


@dataclass(frozen=True)
class Field:
    """A box to type in, a tick box or a list of `choices`. `change` is given the new text."""

    name: str
    value: str | bool
    change: Callable[[str], str | None]
    choices: Sequence[str] = ()
    example: str = ""
    has_lines: bool = False


@dataclass(frozen=True)
class Form:
    title: str
    fields: Sequence[Field]
    folded: bool = False


@dataclass(frozen=True)
class LogMark:
    """What a review writes beside a play. Its `gravity` runs from 0, a remark, to 3, a blunder."""

    sign: str
    words: str
    gravity: int = 0


@dataclass(frozen=True)
class Graph:
    """By each play's index in the log, the sides' `shares` of 1, in the order of `colours`."""

    words: str
    colours: Sequence[str]
    shares: Mapping[int, Sequence[float]]
