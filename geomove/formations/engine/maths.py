"""Arithmetic for kernels, written so that a loop which uses it can be vectorised.

Most of it works in single or double precision, whichever it is given. A plain literal such as
0.5 would widen the whole sum to double, so the constants here are single.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from geomove.formations.engine.compiling import inlined, instruction

# Numba types these as it compiles: a record or array of the kernel's own, and a tuple of numbers.
Record: TypeAlias = Any
Array: TypeAlias = Any
Numbers: TypeAlias = Any


def single(value: float) -> float:
    return cast(float, np.float32(value))


ZERO, HALF, ONE, FAR = map(single, (0, 0.5, 1, 1e30))
RADIAN = math.pi / 180


def _fitted(even: Callable[[Array], Array], terms: int) -> tuple[float, ...]:
    """A polynomial in x² that follows a function of x from -½ to ½.

    One fitted at Chebyshev's points needs fewer terms than Taylor's series.
    """
    fit = Chebyshev.interpolate(lambda square: even(np.sqrt(square)), terms - 1, (0, 0.25))
    return tuple(map(float, fit.convert(kind=Polynomial).coef))


# For an angle of x whole circles: the sine over x and the cosine, and those of half the angle.
_SINE = tuple(map(single, _fitted(lambda x: np.sin(math.tau * x) / x, 6)))
_COSINE = tuple(map(single, _fitted(lambda x: np.cos(math.tau * x), 6)))
_HALF_SINE = _fitted(lambda x: np.sin(math.pi * x) / x, 7)
_HALF_COSINE = _fitted(lambda x: np.cos(math.pi * x), 7)
_CIRCLES = single(1 / 360)


# These three are single instructions, where `if` would branch. The built-in max and min take
# care over NaN, which costs more: here a NaN gives `b`.


@instruction
def pick(builder: Any, condition: Any, a: Any, b: Any) -> Any:
    """`a if condition else b`."""
    return builder.select(condition, a, b)


@instruction
def most(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


@instruction
def least(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


@inlined
def hypot(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)


@inlined
def turned(x: float, y: float, sin: float, cos: float) -> tuple[float, float]:
    """A vector as seen to the right of a heading, and ahead of it."""
    return x * cos - y * sin, x * sin + y * cos


@inlined
def point_to_box(x: float, y: float, half_width: float, half_depth: float) -> float:
    """The squared distance, for a point that is given in the box's own axes."""
    dx, dy = most(abs(x) - half_width, ZERO), most(abs(y) - half_depth, ZERO)
    return dx * dx + dy * dy


@inlined
def sin_cos(degrees: float) -> tuple[float, float]:
    """By polynomials, since a call to the library would not vectorise.

    They are good to 1e-11 in double precision, and to 2e-6 in single.
    """
    if isinstance(degrees, np.float32):
        return _single_sin_cos(degrees)
    return _double_sin_cos(degrees)


@inlined
def _double_sin_cos(degrees: float) -> tuple[float, float]:
    circles = degrees * (1 / 360) - np.rint(degrees * (1 / 360))
    square = circles * circles
    sin, cos = circles * _seven_terms(_HALF_SINE, square), _seven_terms(_HALF_COSINE, square)
    return (sin + sin) * cos, 1 - (sin + sin) * sin


@inlined
def _single_sin_cos(degrees: float) -> tuple[float, float]:
    circles = degrees * _CIRCLES - np.rint(degrees * _CIRCLES)
    return circles * _six_terms(_SINE, circles * circles), _six_terms(_COSINE, circles * circles)


@inlined
def _seven_terms(terms: tuple[float, ...], x: float) -> float:
    a, b, c, d, e, f, g = terms
    return a + x * (b + x * (c + x * (d + x * (e + x * (f + x * g)))))


@inlined
def _six_terms(terms: tuple[float, ...], x: float) -> float:
    a, b, c, d, e, f = terms
    return a + x * (b + x * (c + x * (d + x * (e + x * f))))
