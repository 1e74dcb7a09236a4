"""Field types for pieces and files.

Each reader takes a value as a person might give it and returns its one stored form, or raises
ValueError with the fix as its message.
"""

from __future__ import annotations

import math
import numbers
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

import numpy as np
from pydantic import PlainValidator

from geomove.core.errors import BadArgument, UnknownName
from geomove.core.frozen import FrozenMap
from geomove.core.names import folded, normal
from geomove.core.plain import plain
from geomove.core.text import CONTROL_CHARACTERS, brief, listed

T = TypeVar("T")

Point = tuple[float, float]

LARGEST = 1e15
_REALS = (float, int, numbers.Real)  # the last would do, but is slow to ask
# Digits in threes with one mark between them, and perhaps decimals after another mark.
_THOUSANDS = re.compile(
    r"(?<![\d.,/])[1-9]\d{0,2}(?P<mark>[.,'’ \xa0\u2009\u202f])\d{3}(?:(?P=mark)\d{3}){0,4}"
    r"(?P<decimal>(?!(?P=mark))[.,]\d+)?(?![\d.,/])"
)
_POINTS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
_INITIALS = ("n", "ne", "e", "se", "s", "sw", "w", "nw")
_DEEPEST_TAG = 8
_LARGEST_WHOLE = 2**63  # as in TOML


def read_number(value: object, fix: str = "Give a finite number.") -> float:
    if isinstance(value, bool) or not isinstance(value, _REALS):
        raise ValueError(fix)
    if not -LARGEST <= value <= LARGEST:  # type: ignore[operator]  # NaN fails this too
        raise ValueError(fix)
    return float(value)


def read_whole(value: object, least: int | None = None, most: int | None = None) -> int:
    """A whole number; 3.0 counts as one."""
    if most is not None:
        fix = f"Give a whole number from {least or 0:,} to {most:,}."
    else:
        fix = "Give a whole number" + ("." if least is None else f", {least} or more.")
    if isinstance(value, str) and value.strip().isdecimal():
        raise ValueError(f"{fix} Leave the quotes out.")
    number = read_number(value, fix)
    if number != math.floor(number) or (least is not None and number < least):
        raise ValueError(fix)
    if most is not None and number > most:
        raise ValueError(f"The limit is {most:,}. {fix}")
    return int(number)


def read_flag(value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise ValueError("Give true or false.")
    return bool(value)


def read_text(value: object) -> str:
    if not isinstance(value, str) or CONTROL_CHARACTERS.search(value):
        raise ValueError("Give text, in quotes and without control characters.")
    return value


def read_name(value: object) -> str:
    """A name is text: 1 and 1.0 both read as "1"."""
    fix = "Give a name, in quotes and on one line."
    if not isinstance(value, str):
        number = read_number(value, fix)
        return str(int(number) if number.is_integer() else number)
    name = normal(value)
    if not name or CONTROL_CHARACTERS.search(name) or "\n" in name or "\r" in name:
        raise ValueError(fix)
    return name


def read_choice(value: object, *choices: str) -> str:
    """One of `choices`, in any case."""
    for choice in choices:
        if isinstance(value, str) and folded(value) == choice.casefold():
            return choice
    raise ValueError(f"Give {listed(map(repr, choices), 'or')}.")


def read_list(value: object, fix: str = "Give a list.", length: int | None = None) -> list[Any]:
    """The items of any sequence but text or a table of keys."""
    if isinstance(value, str | bytes | Mapping):
        raise ValueError(fix)
    try:
        items = list(value)  # type: ignore[call-overload]
    except TypeError:
        raise ValueError(fix) from None
    if length is not None and len(items) != length:
        raise ValueError(fix)
    return items  # type: ignore[no-any-return]


def read_each(
    value: object, reader: Callable[[Any], T], fix: str = "Give a list."
) -> tuple[T, ...]:
    """The items of a list. One name or number by itself needs no brackets.

    >>> read_each("Orc", read_name), read_each([3, 4.0], read_whole)
    (('Orc',), (3, 4))
    """
    lone = isinstance(value, str | numbers.Real)
    return tuple(map(reader, [value] if lone else read_list(value, fix)))


def read_names(value: object) -> tuple[str, ...]:
    return read_each(value, read_name, "Give a list of names.")


def read_point(value: object) -> Point:
    fix = "Give a point as [x, y], in finite numbers."
    x, y = (read_number(number, fix) for number in read_list(value, fix, 2))
    return x, y


def read_square(value: object) -> tuple[int, int]:
    fix = "Give a square as [column, row], in whole numbers counted from 0."
    try:
        column, row = map(read_whole, read_list(value, fix, 2))
    except ValueError:
        raise ValueError(fix) from None
    return column, row


def read_bearing(value: object) -> float:
    """A compass bearing from 0 up to 360.

    >>> [read_bearing(value) for value in (-90, 630, "west", "W", "270°")]
    [270.0, 270.0, 270.0, 270.0, 270.0]
    """
    fix = "Give a compass bearing in degrees, such as 90 for east, or a word such as 'east'."
    if isinstance(value, str):
        word = re.sub(r"[\s_-]", "", value.casefold())
        for points in (_POINTS, _INITIALS):
            if word in points:
                return 45.0 * points.index(word)
        try:
            value = parse_number(re.sub(r"(°|º|deg(rees?)?)\s*$", "", value, flags=re.IGNORECASE))
        except ValueError:
            raise ValueError(fix) from None
    return read_number(value, fix) % 360 % 360  # twice, as a tiny negative first gives 360.0


def without_thousands(text: str) -> str:
    """`text` without the marks that can only part thousands. A lone point or comma stays.

    >>> without_thousands("1 200,5 x 1.400,50 x 1,200.50 x 1'200 x 1.200.000 x 1,200")
    '1200,5 x 1400,50 x 1200.50 x 1200 x 1200000 x 1,200'
    """

    def ungrouped(found: re.Match[str]) -> str:
        mark, decimal = found["mark"], found["decimal"] or ""
        may_be_decimal = mark in ".," and found[0].count(mark) == 1 and not decimal
        return found[0] if may_be_decimal else found[0].replace(mark, "")

    return _THOUSANDS.sub(ungrouped, text)


def parse_number(text: str) -> float:
    """A number as typed, with a decimal point or a decimal comma.

    >>> parse_number("−2,5")
    -2.5
    """
    text = without_thousands(text.strip().replace("−", "-"))
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        plain, decimal = text.replace(",", ""), text.replace(",", ".")
        raise ValueError(f"That can be read two ways: write {plain} or {decimal}.")
    if not re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?", text):
        raise ValueError("Give a number.")
    return read_number(float(text.replace(",", ".")))


def whole(least: int | None = None, most: int | None = None) -> PlainValidator:
    """For `Annotated[int, whole(1, 24)]`."""
    return PlainValidator(lambda value: read_whole(value, least, most))


@dataclass(frozen=True)
class OneOf:
    """A reader that can be asked for its `choices`, as a form does to list them."""

    choices: tuple[str, ...]

    def __call__(self, value: object) -> str:
        return read_choice(value, *self.choices)


def one_of(*choices: str) -> PlainValidator:
    """For `Annotated[str, one_of("left", "right")]`."""
    return PlainValidator(OneOf(choices))


@dataclass(frozen=True)
class OrNone:
    """A `reader` that also takes None."""

    reader: Callable[[Any], object]

    def __call__(self, value: object) -> object:
        return None if value is None else self.reader(value)


def optional(reader: Callable[[Any], object]) -> PlainValidator:
    """For `Annotated[int | None, optional(read_whole)]`."""
    return PlainValidator(OrNone(reader))


def argument(name: str, value: object, reader: Callable[..., T], *options: Any) -> T:
    """Read a call's argument as a file's field would be read, or raise BadArgument."""
    try:
        return reader(value, *options)
    except (BadArgument, UnknownName):
        raise
    except ValueError as error:
        raise BadArgument(f"'{name}' is {brief(value)}. {error}") from None


Name = Annotated[str, PlainValidator(read_name)]
Flag = Annotated[bool, PlainValidator(read_flag)]
Count = Annotated[int, whole(0)]
Square = Annotated[tuple[int, int], PlainValidator(read_square)]
Bearing = Annotated[float, PlainValidator(read_bearing)]


class Tags(FrozenMap[str, Any]):
    """A user's own values on a piece, which geomove keeps and never reads.

    It is a read-only dict. Its lists are held as tuples, so that it can be hashed.

    >>> tags = read_tags({"points": 120, "kit": ["spear", "shield"]})
    >>> tags["kit"], tags == {"points": 120, "kit": ["spear", "shield"]}
    (('spear', 'shield'), True)
    >>> tags | {"points": 90}
    {'points': 90, 'kit': ('spear', 'shield')}
    """

    __hash__ = FrozenMap.__hash__

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Tags):
            return self._items == other._items
        return isinstance(other, Mapping) and other in (self._items, plain(self))

    def __or__(self, other: Mapping[str, Any]) -> dict[str, Any]:
        return {**self, **other}


NO_TAGS = Tags()


def read_tags(value: object, depth: int = 0) -> Tags:
    if value is None:
        return NO_TAGS
    if not isinstance(value, Mapping) or not all(isinstance(key, str) for key in value):
        raise ValueError("Give values by name, such as {'points': 120, 'elite': true}.")
    return Tags({read_text(key): _read_tag(key, item, depth) for key, item in value.items()})


def _read_tag(key: str, value: object, depth: int) -> object:
    """Only what both TOML and JSON can hold, so that any file keeps it."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if depth > _DEEPEST_TAG:
        raise ValueError(f"The tag {key!r} is nested over {_DEEPEST_TAG} deep. Flatten it.")
    if isinstance(value, str):
        return read_text(str(value))
    if isinstance(value, int) and abs(value) < _LARGEST_WHOLE:
        return value
    if isinstance(value, float) and math.isfinite(value):
        return value
    if isinstance(value, Mapping):
        return read_tags(value, depth + 1)
    if isinstance(value, list | tuple):
        return tuple(_read_tag(key, item, depth + 1) for item in value)
    fix = "Give text, a finite number, true or false, or lists or tables of those."
    raise ValueError(f"The tag {key!r} holds {brief(value)}. {fix}")
