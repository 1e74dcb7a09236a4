"""Numbers and lists as they are worded in messages."""

from __future__ import annotations

import re
import reprlib
from collections.abc import Iterable
from fractions import Fraction

CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")

_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 60


def brief(value: object) -> str:
    """A repr short enough for a message, whatever the value."""
    try:
        return _brief.repr(value)
    except ValueError:  # Python refuses to print an integer of thousands of digits
        return "too long to show"


def printable(text: str) -> str:
    """`text` with a space for each character that no SVG or HTML file may hold.

    >>> printable("Red\\x07Guard")
    'Red Guard'
    """
    return CONTROL_CHARACTERS.sub(" ", text)


def trimmed(value: float, places: int = 2) -> str:
    """
    >>> trimmed(2.5), trimmed(3.0), trimmed(-0.001)
    ('2.5', '3', '0')
    """
    text = f"{round(value, places) + 0.0:.{places}f}"
    return text.rstrip("0").rstrip(".") if places else text


def apart(measured: float, limit: float, places: int = 2) -> str:
    """`measured`, with enough decimals that it is not rounded onto or across `limit`.

    >>> apart(0.9, 1), apart(0.9999, 1), apart(1, 1)
    ('0.90', '0.9999', '1.00')
    """
    for shown in range(places, 10):
        rounded = round(measured, shown)
        if (rounded - limit) * (measured - limit) > 0 and rounded != round(limit, shown):
            return f"{measured:.{shown}f}"
    return f"{measured:.{places}f}"


def percent(odds: Fraction) -> str:
    """Odds in per cent. Only a certainty reads 100%, and only no chance 0%.

    >>> percent(Fraction(1, 6)), percent(Fraction(99999, 100000)), percent(Fraction(1))
    ('16.7%', '>99.9%', '100%')
    """
    shown = trimmed(float(odds) * 100, 1)
    if 0 < odds < 1:
        shown = {"0": "<0.1", "100": ">99.9"}.get(shown, shown)
    return f"{shown}%"


def counted(count: float, noun: str, plural: str | None = None) -> str:
    """
    >>> counted(1, "link"), counted(2.5, "point"), counted(0, "die", "dice")
    ('1 link', '2.5 points', '0 dice')
    """
    number = f"{count:,}" if isinstance(count, int) else trimmed(float(count))
    return f"{number} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[object], last: str = "and", most: int = 12) -> str:
    """
    >>> listed(["N", "E", "S"], "or")
    'N, E or S'
    """
    words = [str(item) for item in items]
    if len(words) > most:
        words[most:] = [f"{len(words) - most:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)
