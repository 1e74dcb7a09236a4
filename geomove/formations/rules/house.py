"""Asking a user's rule about moves: one for the referee, or many for the judge."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from geomove.core.errors import GeomoveError
from geomove.core.text import brief
from geomove.core.verdict import Violation
from geomove.formations.model.geometry import Floats, Shapes, all_ahead, all_boxes, all_moved
from geomove.formations.model.house import HouseRule
from geomove.formations.model.losses import Losses
from geomove.formations.model.path import Landings
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position
from geomove.formations.rules.entry import Rule
from geomove.formations.rules.move import Kind, Move

# The kernel and the referee differ in a landing's last digits, and a rule must see the same.
_PLACES = 9


class Moves:
    """What a house rule is asked about: moves by one formation, with a row for each.

    `table` is as it stands before them. `target` is a Formation, or None. `kind` is "move",
    "charge" or "flight". Each array is built only if it is asked for.
    """

    def __init__(
        self,
        position: Position,
        mover: Formation,
        scout: str,
        rows: Floats,
        landings: Landings,
        picked: np.ndarray | slice = slice(None),
        *,
        kind: Kind,
        target: Formation | None = None,
        losses: Losses | None = None,
    ) -> None:
        self.mover, self.target, self.kind = losses.mover if losses else mover, target, kind
        self._position, self._runner, self._scout, self._losses = (
            position,
            mover,
            scout,
            losses,
        )
        self._rows, self._landings, self._picked = rows, landings, picked

    @property
    def table(self) -> Any:
        return self._position.table

    @cached_property
    def turns(self) -> Floats:
        """Moves × links, or moves × steps × 2, padded with NaN."""
        return _read_only(self._position.motion.as_given(self._rows[self._picked]))

    @cached_property
    def x(self) -> Floats:
        """With `y` and `facing`: where the middle of its front lands."""
        return _rounded(self._carried.x if self._losses else self._landings.x[self._picked])

    @cached_property
    def y(self) -> Floats:
        return _rounded(self._carried.y if self._losses else self._landings.y[self._picked])

    @cached_property
    def facing(self) -> Floats:
        facing = self._carried.facing if self._losses else self._landings.facing[self._picked]
        facing = np.round(facing, _PLACES)
        facing[facing >= 360] -= 360
        return _read_only(facing)

    @cached_property
    def body(self) -> Shapes:
        """The body as landed, as Shapely polygons. In a flight, that of the survivors."""
        landed = self._losses.survivors if self._losses else self.mover
        assert landed is not None
        shape = footprint(landed)
        if len(shape.cover) == 1:
            return _read_only(all_boxes(self.x, self.y, self.facing, *shape.frame))
        outline = shape.outline
        across, along = shapely.get_coordinates(outline).T
        sin, cos = (part[:, None] for part in all_ahead(self.facing))
        xs = self.x[:, None] + across * cos + along * sin
        ys = self.y[:, None] - across * sin + along * cos
        copies = np.full(len(self), outline, dtype=object)
        return _read_only(
            shapely.set_coordinates(copies, np.column_stack([xs.ravel(), ys.ravel()]))
        )

    @cached_property
    def path(self) -> Shapes:
        """The links, or the parts of the path, as a Shapely collection of polygons."""
        position, rows = self._position, self._rows[self._picked]
        landings = Landings(*(_rounded(column[self._picked]) for column in self._landings))
        paths = position.motion.paths(self._runner, rows, self._scout, self.target, landings)
        return _read_only(shapely.transform(paths, _rounded))

    def __len__(self) -> int:
        return len(self._rows if isinstance(self._picked, slice) else self._picked)

    def __repr__(self) -> str:
        return f"<Moves of {self.mover.name}: {len(self):,}, each a {self.kind}>"

    @cached_property
    def _carried(self) -> Landings:
        """The survivors of a flight keep their own front, whichever way they run."""
        assert self._losses is not None
        x, y, facing = (column[self._picked] for column in self._landings)
        right, forward, turn = self._losses.own_front
        return Landings(*all_moved(x, y, facing, right, forward), (facing + turn) % 360)


class HouseEntry(Rule[Move]):
    """A user's rule, as the referee and the pictures see one of our own."""

    def __init__(self, rule: HouseRule) -> None:
        self.id, self.words, self._rule = rule.id, rule.text, rule
        self.measures = "count"  # its numbers are in no unit that we know

    def broken(self, move: Move) -> Iterator[Violation]:
        path, end = move.path, footprint(move.path.end).pose
        rows = move.position.motion.read_rows([path.turns])
        moves = Moves(
            move.position, path.mover, path.scout, rows, Landings(*np.array(end, float)[:, None]),
            kind=move.kind, target=move.target, losses=move.losses,
        )  # fmt: skip
        [amount] = amounts = asked(self._rule, moves)
        if amount > 0 and amounts.dtype == bool:
            yield self.violation(self.words)
        elif amount > 0:
            yield self.violation(self.words, measured=float(amount), limit=0)


def asked(rule: HouseRule, moves: Moves) -> np.ndarray:
    """By how much each move breaks the rule: a number above 0, or true."""
    name = f"The house rule {rule.id!r}"
    try:
        answer = rule(moves)
    except Exception as error:
        raise GeomoveError(f"{name} raised {type(error).__name__}: {error}") from error
    fix = "Give an array with an entry for each move: true, or above 0, where it is broken."
    try:
        amounts = np.asarray(answer)
    except ValueError:  # ragged
        amounts = np.array(None)
    if amounts.dtype.kind not in "biuf" or not amounts.ndim:
        raise GeomoveError(f"{name} gave {brief(answer)}. {fix}")
    if amounts.shape != (len(moves),):
        raise GeomoveError(f"{name} gave the shape {amounts.shape}, not ({len(moves)},). {fix}")
    if amounts.dtype.kind == "f" and np.isnan(amounts).any():
        turns = moves.turns[np.isnan(amounts).argmax()].tolist()
        raise GeomoveError(
            f"{name} gave NaN for the turns {brief(turns)}. Short moves are padded with NaN:"
            " use np.nansum, np.nanmax and the like."
        )
    return amounts


def _rounded(values: Floats) -> Floats:
    return _read_only(np.round(values, _PLACES))


def _read_only(array: Any) -> NDArray[Any]:
    """Several rules are handed the same arrays."""
    view: NDArray[Any] = array.view()
    view.flags.writeable = False
    return view
