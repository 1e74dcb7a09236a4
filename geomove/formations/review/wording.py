"""A review's figures in words. They are estimates, and so are rounded more than exact odds."""

from __future__ import annotations

from fractions import Fraction

from geomove.core.text import trimmed
from geomove.core.words import Message, figures, percentage, valued

_SIMPLE_ODDS = sorted({Fraction(n, of) for of in (2, 3, 4, 5, 10) for n in range(1, of)})


def signed(points: float) -> str:
    """
    >>> signed(2.04), signed(-0.26), signed(-0.01)
    ('+2', '−0.3', '0')
    """
    size = trimmed(abs(points), 1)
    sign = "" if size == "0" else "+" if points > 0 else "−"
    return valued(figures(sign + size), points)


def chance(odds: float | Fraction) -> str:
    """In whole per cent. Only a certainty reads 100%, and only no chance 0%.

    >>> chance(0.138), chance(0.999), chance(1)
    ('14%', '99%', '100%')
    """
    whole = round(100 * odds) if odds in (0, 1) else min(max(round(100 * odds), 1), 99)
    return valued(percentage(Fraction(whole, 100)), odds)


def how_often(odds: Fraction) -> str:
    """
    >>> how_often(Fraction(78, 100)), how_often(Fraction(1, 3)), how_often(Fraction(99, 100))
    ('4 times in 5', '1 time in 3', '99% of the time')
    """
    if not 0.06 < odds < 0.94:
        return Message("{odds} of the time", odds=chance(odds))
    count, tries = min(_SIMPLE_ODDS, key=lambda near: abs(near - odds)).as_integer_ratio()
    return Message.plural(
        "{count} time in {tries}", "{count} times in {tries}", count=count, tries=tries
    )
