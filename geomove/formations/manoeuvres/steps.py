"""Steps as users give them, and as rows.

A step is (turn, ahead). A shift is (0, -back) or (0, 0, right), and is a move by itself
unless the rules allow it pivots, each of which is a step that goes nowhere.

A row is the steps end to end: turn, ahead, turn, ahead. In a row every shift has a negative
`ahead`, and a sideways one has 90 or -90 for its `turn`, which only says which way it goes.
"""

from __future__ import annotations

import math
import re
from numbers import Real
from typing import Any

import numpy as np

from geomove.core import shell
from geomove.core.errors import BadArgument
from geomove.core.fields import LARGEST, argument, read_list, read_number
from geomove.core.text import brief
from geomove.formations.model.geometry import Floats
from geomove.formations.model.units import LONGEST, read_length

Step = tuple[float, ...]

_MOST_STEPS = 1_000
_FORM = "Give a list of steps (turn, ahead), such as [(0, 2), (45, 3)]."
_SHIFT = (
    "A shift is a move by itself: [(0, -2)] goes backward, and [(0, 0, 2)] to the right."
    " Any other move is steps (turn, ahead) that go forward, such as [(0, 2), (45, 3)]."
)
_PIVOTED_SHIFT = (
    "A move holds one shift at most, (0, -2) backward or (0, 0, 2) to the right, and beside it"
    " only pivots that go nowhere, such as [(0, -2), (45, 0)]."
)
_NO_SHIFT = "A charge holds no shift. Give steps (turn, ahead), such as [(0, 2), (45, 0)]."
_ROWS = (
    "Give an array of moves × steps × 2, each step (turn, ahead) and short moves padded with NaN,"
    " or of moves × steps × 3 with shifts (0, -back, right)."
)
_TYPED = (
    "On this table a move is steps. Give each as turn,ahead with spaces between: '0,2 45,3'."
    " A shift is a move by itself: 0,-2 goes backward, and 0,0,2 to the right."
)
_BETWEEN_STEPS = r"[)\]]\s*[,;]?\s*[(\[]|;|(?<![,\s])\s+(?=[-+−.\d])"


def read_steps(value: object, charge: bool, shift_pivot: bool) -> tuple[Step, ...]:
    return argument("turns", value, _read_steps, charge, shift_pivot)


def is_shift(step: Step) -> bool:
    return len(step) == 3 or step[1] < 0


def read_rows(value: Any, charge: bool, shift_pivot: bool = False) -> Floats:
    """Many moves as rows."""
    try:
        steps = np.asarray(value)
    except ValueError:  # moves of several lengths
        steps = _padded([read_steps(move, charge, shift_pivot) for move in value])
    if steps.shape == (0,) or steps.shape[1:] == (0,):
        steps = steps.reshape(len(steps), 0, 2)
    if steps.ndim != 3 or steps.shape[2] not in (2, 3) or steps.dtype.kind not in "fiu":
        raise BadArgument(f"'turns' is {brief(value)}. {_ROWS}")
    steps = np.require(steps, np.float64, ["C", "A", "W"])
    _refuse(_ill_padded(steps), steps, _ROWS)
    if steps.shape[2] == 3 or (steps[:, :, 1] < 0).any():
        steps = _with_shifts(steps, charge, shift_pivot)
    return steps.reshape(len(steps), 2 * steps.shape[1])


def as_given(rows: Floats) -> Floats:
    """Rows as moves × steps × 2, or × 3 if any is a sideways shift."""
    steps = rows.reshape(len(rows), rows.shape[1] // 2, 2)
    turn, ahead = steps[:, :, 0], steps[:, :, 1]
    if not (sideways := (ahead < 0) & (turn != 0)).any():
        return steps
    right = np.where(sideways, -ahead * np.sign(turn), 0 * ahead)
    return np.stack([np.where(sideways, 0, turn), np.where(sideways, 0, ahead), right], axis=2)


def plain(rows: Floats, free: bool = False) -> Floats:
    """The same moves in the fewest steps. If the first turn is `free`, no other takes its place.

    >>> plain(np.array([[0, 0, 30, 1, 0, 2.0]]))
    array([[30.,  3., nan, nan, nan, nan]])
    """
    steps = rows.reshape(len(rows), rows.shape[1] // 2, 2).copy()
    for n in range(steps.shape[1] - 1, 0, -1):
        (turn, ahead), before = steps[:, n].T, steps[:, n - 1]
        goes_on = (turn == 0) & ((ahead == 0) | ((ahead > 0) & (before[:, 1] >= 0)))
        follows_nothing = ~before.any(axis=1) & ~np.isnan(turn)
        if free and n == 1:
            follows_nothing &= ahead < 0
        joins = goes_on | follows_nothing
        steps[joins, n - 1] += steps[joins, n]
        steps[joins, n:-1], steps[joins, -1] = steps[joins, n + 1 :], np.nan
    return steps.reshape(rows.shape)


def steps_of(row: Floats) -> tuple[Step, ...]:
    """One row as the steps that a user would give.

    >>> steps_of(np.array([45, 2, np.nan, np.nan])), steps_of(np.array([-90, -2.0]))
    (((45.0, 2.0),), ((0.0, 0.0, -2.0),))
    """
    steps = as_given(row[None])[0].tolist()
    return tuple(tuple(step) for step in steps if not math.isnan(step[0]))


def _read_steps(value: object, charge: bool, shift_pivot: bool) -> tuple[Step, ...]:
    items = read_list(value, _FORM)
    if len(items) > _MOST_STEPS:
        raise ValueError(f"The limit is {_MOST_STEPS:,} steps.")
    if any(isinstance(item, Real) for item in items):
        raise ValueError(f"Formations on this table lay no chain of turns. {_FORM}")
    steps = tuple(map(_read_step, items))
    if shift := next(filter(is_shift, steps), None):
        if charge:
            raise ValueError(_NO_SHIFT)
        if any(shift[:-1]) or sum(not shift_pivot or any(step[1:]) for step in steps) > 1:
            raise ValueError(_PIVOTED_SHIFT if shift_pivot else _SHIFT)
    return steps


def _read_step(value: object) -> Step:
    if len(parts := read_list(value, _FORM)) not in (2, 3):
        raise ValueError(_FORM)
    turn = read_number(parts[0], _FORM) + 0.0
    ahead, *right = (float(read_length(part)) for part in parts[1:])
    return (turn, ahead, *right) if any(right) else (turn, ahead)


def _padded(moves: list[tuple[Step, ...]]) -> Floats:
    steps = np.full((len(moves), max(map(len, moves)), 3), np.nan)
    for padded, move in zip(steps, moves, strict=True):
        padded[: len(move)] = np.reshape([(*step, 0.0)[:3] for step in move], (-1, 3))
    return steps


def _ill_padded(steps: Floats) -> np.ndarray:
    """Which steps are neither all numbers within the limits nor padding at a move's end."""
    turn, *lengths = np.moveaxis(steps, 2, 0)
    missing = np.isnan(turn)
    wrong = np.abs(turn) > LARGEST
    for length in lengths:
        wrong |= (np.abs(length) <= LONGEST) == missing
    wrong[:, 1:] |= missing[:, :-1] > missing[:, 1:]
    return np.asarray(wrong)


def _with_shifts(steps: Floats, charge: bool, shift_pivot: bool) -> Floats:
    """Steps of two numbers each, with the shifts written as a row holds them."""
    turn, ahead = steps[:, :, 0], steps[:, :, 1]
    right = steps[:, :, 2] if steps.shape[2] == 3 else np.zeros_like(turn)
    sideways = np.abs(right) > 0
    shifts = sideways | (ahead < 0)
    if charge:
        _refuse(shifts, steps, _NO_SHIFT)
    rivals = shifts | (ahead > 0) if shift_pivot else ~np.isnan(turn)
    several = rivals.sum(axis=1, keepdims=True) > 1
    malformed = shifts & (several | (turn != 0) | (sideways & (ahead != 0)))
    _refuse(malformed, steps, _PIVOTED_SHIFT if shift_pivot else _SHIFT)
    held = np.where(sideways, 90 * np.sign(right), turn), np.where(sideways, -np.abs(right), ahead)
    return np.stack(held, axis=2)


def _refuse(wrong: np.ndarray, steps: Floats, fix: str) -> None:
    if wrong.any():
        number = int(wrong.any(axis=1).argmax())
        raise BadArgument(f"Move {number} of 'turns' is {brief(steps[number].tolist())}. {fix}")


def read_typed_steps(text: str) -> list[tuple[float | str, ...]]:
    """The turn of each is a number. Its lengths stay as text, since they may have a unit.

    >>> read_typed_steps("0,2 -45°,3 cm")
    [(0, '2'), (-45, '3 cm')]
    >>> read_typed_steps("[(0, 2), (45, 3)]") == read_typed_steps("0,2; 45,3")
    True
    """
    steps = []
    for step in filter(None, re.split(_BETWEEN_STEPS, text.strip(" \t\n,;()[]"))):
        turn, *lengths = (part.strip() for part in step.split(","))
        try:
            angle = shell.number(turn)
        except ValueError:
            raise ValueError(_TYPED) from None
        is_sideways = len(lengths) == 2 and not angle and not lengths[0].strip("0.")
        if len(lengths) != 1 and not is_sideways:
            raise ValueError(_TYPED)
        steps.append((angle, *lengths))
    return steps
