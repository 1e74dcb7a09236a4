"""Lengths as people type and read them. Inside geomove, every length is in UD."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from geomove.core.fields import parse_number, read_list, read_number, without_thousands
from geomove.core.language import Language
from geomove.core.text import apart, trimmed
from geomove.core.words import Message, Phrase, figures, point, valued


class Assumed(float):
    """A default, told apart from the same number given on purpose."""


USUAL_UD_MM: float = Assumed(40.0)
# Past this a float can no longer hold the tolerance through a rotation.
LONGEST = 1e7

_MM = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4, "ft": 304.8}
_PLACES_IN_PICTURE = {"mm": 0, "cm": 1}
_SPELLINGS = {
    "UD": "uds?",
    "mm": "mm|millimet(?:er|re)s?",
    "cm": "cm|centimet(?:er|re)s?",
    "m": "m|met(?:er|re)s?",
    "in": "in\\.?|inch(?:es)?|\"|''|″|”|“",
    "ft": "ft|foot|feet|'|′|’",
}
_UNIT = re.compile(f"({'|'.join(_SPELLINGS.values())})$", re.IGNORECASE)
_FRACTION = re.compile(r"(?:(\d+)[ -])?(\d+)/([1-9]\d*)")
_LENGTH_FIX = "Give a finite number, or text with its unit, such as '12 cm'."


class Taped(float):
    """A length typed in real units before any table said how long a UD is."""

    mm: float


@dataclass(frozen=True)
class Units:
    """The `unit` of bare numbers, and the size of a UD."""

    unit: str = "UD"
    ud_mm: float = USUAL_UD_MM

    def to_ud(self, value: float) -> float:
        return value if self.unit == "UD" else value * _MM[self.unit] / self.ud_mm

    def from_ud(self, length: float) -> float:
        return length if self.unit == "UD" else length * self.ud_mm / _MM[self.unit]

    @contextmanager
    def reading(self, bare: bool = False) -> Iterator[None]:
        """Read lengths with this size of UD. With `bare`, numbers are in `unit`, not in UD."""
        token = _reading.set(self if bare else Units("UD", self.ud_mm))
        try:
            yield
        finally:
            _reading.reset(token)

    def written(self, length: float) -> float | str:
        """The shortest number in `unit` that reads back as exactly `length`, or else text in UD.

        >>> inches = Units("in")
        >>> inches.written(inches.to_ud(6.1))
        6.1
        """
        value = self.from_ud(length)
        near = (math.nextafter(value, -math.inf), math.nextafter(value, math.inf))
        for number in (float(f"{value:.12g}"), value, *near):
            if self.to_ud(number) == length:
                return number
        return f"{length!r} UD"

    def said(self, length: float, limit: float | None = None) -> str:
        """A length in a message, never rounded onto the `limit` that it is held against.

        >>> Units("cm").said(0.9999, limit=1), Units("cm").said(1), Units().said(0.5)
        ('0.9999 UD (3.9996 cm)', '1 UD (4 cm)', '0.5 UD')
        """
        return valued(Phrase(self._length, length, limit), length)

    def short(self, length: float, places: int = 2) -> str:
        """A length as it is said at the table, in the table's own unit alone.

        >>> Units("in", 25.4).short(7.126, places=1), Units("cm").short(0.5)
        ('7.1"', '2 cm')
        """
        return valued(Phrase(self._short, length, places), length)

    def area(self, area: float) -> str:
        """Text gives square UD, and a picture the square of its own unit."""
        return valued(Phrase(self._area, area), area)

    def landing(self, at: tuple[float, float], facing: float) -> str:
        return Phrase(self._landing, at, facing)

    def place(self, at: tuple[float, float]) -> str:
        """
        >>> Units("cm").place((10, 8.5))
        '(10, 8.5) UD = (40, 34) cm'
        """
        return Phrase(self._place, at)

    def _shown(self, language: Language) -> tuple[Units, ...]:
        """Text gives UD and the table's own unit. A picture gives that of its axes alone."""
        if language.in_picture:
            return (Units(_spelt(str(language.unit).strip()) or self.unit, self.ud_mm),)
        return (self,) if self.unit == "UD" or self.in_inches else (Units(), self)

    @property
    def in_inches(self) -> bool:
        """Whether a UD is an inch, and lengths are given as such."""
        return self.unit == "in" and self.ud_mm == _MM["in"]

    def _short(self, language: Language, length: float, places: int) -> str:
        units = self._shown(language)[-1]
        value = units.from_ud(length)
        figure = language.figures(trimmed(value, places if abs(value) >= 0.1 else 4))
        inches = units.unit == "in" or (units.unit == "UD" and units.ud_mm == _MM["in"])
        return f'{figure}"' if inches else f"{figure} {units.unit}"

    def _length(self, language: Language, length: float, limit: float | None) -> str:
        def figure(units: Units) -> str:
            value = units.from_ud(length)
            if limit is None:
                english = trimmed(value, 2 if abs(value) >= 0.1 else 4)
            else:
                english = apart(value, units.from_ud(limit))
            return language.figures(english) + ('"' if units.in_inches else f" {units.unit}")

        first, *others = map(figure, self._shown(language))
        return f"{first} ({others[0]})" if others else first

    def _area(self, language: Language, area: float) -> str:
        units = self._shown(language)[0]
        places = 1 if units.unit in ("UD", "in") else 0
        square = figures(trimmed(area * units.from_ud(1) ** 2, places))
        return Message("{area} square {unit}", area=square, unit=units.unit).worded(language)

    def _place(self, language: Language, at: tuple[float, float]) -> str:
        def pair(units: Units) -> str:
            places = _PLACES_IN_PICTURE.get(units.unit, 2)
            return point(map(units.from_ud, at), in_picture=places).worded(language)

        shown = self._shown(language)
        if shown[-1].unit == "UD":
            return pair(shown[-1])
        return " = ".join(f"{pair(units)} {units.unit}" for units in shown)

    def _landing(self, language: Language, at: tuple[float, float], facing: float) -> str:
        facing = round(facing, 1 if language.in_picture else 2) % 360
        values = {"place": self.place(at), "facing": facing}
        if self._shown(language)[-1].unit == "in":  # or it would read "in facing"
            return Message("{place}, facing {facing}°", **values).worded(language)
        return Message("{place} facing {facing}°", **values).worded(language)


_reading: ContextVar[Units | None] = ContextVar("reading", default=None)


def read_unit(value: object) -> str:
    unit = _spelt(value.strip()) if isinstance(value, str) else None
    if unit not in ("UD", "mm", "cm", "in"):
        raise ValueError("Give 'UD', 'mm', 'cm' or 'in'.")
    return unit


def read_ud_mm(value: object) -> float:
    fix = "Give the length of a UD in mm, such as 40."
    if isinstance(value, str):
        number, unit = _split(value)
        value = number * _MM.get(unit or "mm", math.nan)
    if not 0.01 <= (mm := read_number(value, fix)) <= 1e6:
        raise ValueError(fix)
    return mm


def read_length(value: object) -> float:
    """A length in UD.

    >>> [read_length(value) for value in (2, "120 cm", "2,5 UD", "1 1/2")]
    [2.0, 30.0, 2.5, 1.5]
    """
    units = _reading.get()
    if isinstance(value, Taped):
        return value if units is None else value.mm / units.ud_mm
    number, unit = _split(value) if isinstance(value, str) else (value, None)
    number = read_number(number, _LENGTH_FIX)
    known = units or Units()
    length = Units(unit, known.ud_mm).to_ud(number) if unit else known.to_ud(number)
    if abs(length) > LONGEST:
        raise ValueError(f"The limit is {LONGEST:,.0f} UD. Give a shorter length.")
    if units is None and unit in _MM:
        taped = Taped(length)
        taped.mm = number * _MM[unit]
        return taped
    return length + 0.0


def read_gap(value: object) -> float:
    if (length := read_length(value)) < 0:
        raise ValueError("Give a length of 0 or more.")
    return length


def read_extent(value: object) -> float:
    if (length := read_length(value)) < 0.001:
        raise ValueError("Give a positive length, of 0.001 UD at least.")
    return length


def read_point(value: object) -> tuple[float, float]:
    x, y = read_list(value, "Give a point as [x, y].", 2)
    return read_length(x), read_length(y)


def read_size(value: object) -> tuple[float, float]:
    """Two positive lengths. In text, a unit at the end serves for both.

    >>> read_size("40 x 20mm")
    (1.0, 0.5)
    """
    fix = "Give two lengths, as [width, depth] or as text such as '40 x 20 mm'."
    if isinstance(value, str):
        first, second = read_list(re.split("[xX×*]", value), fix, 2)
        value = first if _split(first)[1] else f"{first} {_split(second)[1] or ''}", second
    width, depth = read_list(value, fix, 2)
    return read_extent(width), read_extent(depth)


def unit_of(text: str) -> str | None:
    """The unit in which `text` ends, if it ends in one."""
    found = _UNIT.search(text[-100:].rstrip())
    return _spelt(found[1]) if found else None


def _split(text: str) -> tuple[float, str | None]:
    """The number in `text`, and its unit if it has one."""
    if len(text := text.strip()) > 100:
        raise ValueError(_LENGTH_FIX)
    text = without_thousands(" ".join(text.split()))
    found = _UNIT.search(text)
    number = text[: found.start()].strip() if found else text
    for sign, fraction in (("¼", "1/4"), ("½", "1/2"), ("¾", "3/4")):
        number = f"{number[:-1].strip()} {fraction}".strip() if number.endswith(sign) else number
    unit = _spelt(found[1]) if found else None
    if parts := _FRACTION.fullmatch(number):
        return int(parts[1] or 0) + int(parts[2]) / int(parts[3]), unit
    if not re.fullmatch(r"[-+−\d.,eE]*\d[.,]?", number):
        raise ValueError(_LENGTH_FIX)
    return parse_number(number), unit


def _spelt(word: str) -> str | None:
    matches = (unit for unit, form in _SPELLINGS.items() if re.fullmatch(form, word, re.IGNORECASE))
    return next(matches, None)
