"""The keywords that every picture takes."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar

from geomove.core.errors import BadArgument
from geomove.core.fields import (
    Point,
    argument,
    read_list,
    read_name,
    read_number,
    read_text,
)
from geomove.core.language import Language, current_language, read_language, speaking
from geomove.core.names import normal, suggestion

T = TypeVar("T")
Place = str | tuple[float | str, float | str]  # a name, or a point such as ("40 cm", "25 cm")

_PAPERS = {"a3": (297, 420), "a4": (210, 297), "a5": (148, 210), "letter": (215.9, 279.4)}  # mm


@dataclass(frozen=True)
class Note:
    """A remark on a picture, with a line to what it is `at`: a piece, a point or "link 2"."""

    text: str
    at: Place

    def __post_init__(self) -> None:
        argument("text", self.text, read_text)
        object.__setattr__(self, "at", argument("at", self.at, _read_place))


@dataclass(frozen=True)
class Arrow:
    """A sweeping arrow on a picture, through `points`: each a point or the name of a piece.

    It is in the colour of `side` or, with none, of the formation that it starts from.
    """

    points: Sequence[Place]
    side: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "points", argument("points", self.points, _read_places))
        if self.side is not None:
            object.__setattr__(self, "side", argument("side", self.side, read_name))


@dataclass(frozen=True)
class Options:
    """`style` is "colour" or "print" (black and white, hatched). `crop` names the pieces to
    close in on, or is (left, bottom, right, top), or False for everything. `show` lists the
    layers to draw in place of the usual ones. `unit` is that of axes, captions and dimensions.
    `title` replaces the title; "" leaves it out, and the caption with it.

    `language` is "en", "fr" or "es". `words` replaces phrases, names and rules by the keys that
    `picture_words` lists. `colours` are by side or by part, and `notes` are Notes and Arrows.
    `axes=False` leaves out the coordinates round the edge.
    """

    style: str = "colour"
    crop: bool | str | Iterable[str] | Iterable[float] | None = None
    labels: bool = True
    show: str | Iterable[str] | None = None
    unit: str | None = None
    title: str | None = None
    legend: bool = True
    language: str | None = None
    words: Mapping[str, str] | None = None
    colours: Mapping[str, object] | None = None
    notes: Iterable[Note | Arrow] | None = None
    axes: bool = True

    def __post_init__(self) -> None:
        for name, reader in (("words", _read_words), ("notes", _read_notes)):
            if (given := getattr(self, name)) is not None:
                object.__setattr__(self, name, argument(name, given, reader))

    @classmethod
    def read(cls, keywords: Mapping[str, Any], others: Iterable[str] = ()) -> Options:
        """`others` are the call's own keywords, to suggest for one that is mistyped."""
        known = [field.name for field in fields(cls)]
        for keyword in keywords.keys() - known:
            fix = suggestion(keyword, [*known, *others])
            raise BadArgument(f"A picture has no option {keyword!r}. {fix}")
        return cls(**keywords)

    def as_read(self, keywords: Mapping[str, Any]) -> dict[str, Any]:
        """The `keywords` that these were read from, fit to use again, as a generator is not."""
        return {key: getattr(self, key, value) for key, value in keywords.items()}

    def wording(self) -> Language:
        """The language of the picture, with its replacements and its unit."""
        outer = current_language()
        language = outer if self.language is None else read_language(self.language)
        words = {**outer.words, **(self.words or {})}
        return replace(language, words=words, in_picture=True, unit=self.unit)

    def spoken(self) -> AbstractContextManager[None]:
        """Word all messages as the picture does, for a while."""
        return speaking(self.wording())


def takes_options(method: Callable[..., T]) -> Callable[..., T]:
    """Let callers give the fields of the parameter `options` as keywords.

    The method runs in the picture's language. A parameter of its own hides an option of that name.
    """
    signature = inspect.signature(method)
    own = {name: p for name, p in signature.parameters.items() if name != "options"}

    @functools.wraps(method)
    def with_options(*arguments: Any, **keywords: Any) -> T:
        passed = {name: keywords.pop(name) for name in own if name in keywords}
        options = Options.read(keywords, own)
        with options.spoken():
            return method(*arguments, **passed, options=options)

    offered = [
        parameter.replace(kind=parameter.KEYWORD_ONLY)
        for name, parameter in inspect.signature(Options).parameters.items()
        if name not in own
    ]
    whole = signature.replace(parameters=[*own.values(), *offered])
    with_options.__dict__["__signature__"] = whole
    with_options.__doc__ = "\n\n".join(inspect.getdoc(part) or "" for part in (method, Options))
    return with_options


def read_paper(value: object) -> Point:
    """Its width and height in mm."""
    fix = "Give 'A3', 'A4', 'A5', 'letter', or (width, height) in mm, each from 100 to 2000."
    size = _PAPERS.get(value.lower()) if isinstance(value, str) else value
    width, height = (read_number(side, fix) for side in read_list(size, fix, 2))
    if not (100 <= width <= 2000 and 100 <= height <= 2000):
        raise ValueError(fix)
    return width, height


def _read_place(value: object) -> Place:
    try:
        if isinstance(value, str | int):
            return read_name(value)
        # Lengths with units are left for the picture's game to read.
        x, y = (
            part if isinstance(part, str) and part[:1].isdigit() else read_number(part)
            for part in read_list(value, "", 2)
        )
        return x, y
    except ValueError:
        raise ValueError("Give a piece's name, a point as (x, y), or such as 'link 2'.") from None


def _read_places(value: object) -> tuple[Place, ...]:
    fix = "Give two or more points or names of pieces, such as ['Knights', (20, 14), 'Mill']."
    places = read_list(value, fix)
    if len(places) < 2 or any(isinstance(place, int) for place in places):
        raise ValueError(fix)
    return tuple(map(_read_place, places))


def _read_words(value: object) -> dict[str, str]:
    if isinstance(value, Mapping) and all(isinstance(x, str) for x in (*value, *value.values())):
        return {normal(key): read_text(text) for key, text in value.items()}
    raise ValueError("Give a dict of texts, such as {'scout': 'guide'}.")


def _read_notes(value: object) -> tuple[Note | Arrow, ...]:
    fix = "Give a list of Notes or Arrows, such as [gm.Note('Too near', at='link 2')]."
    notes = [value] if isinstance(value, Note | Arrow) else read_list(value, fix)
    if not all(isinstance(note, Note | Arrow) for note in notes):
        raise ValueError(fix)
    return tuple(notes)
