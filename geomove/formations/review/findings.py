"""All that a review has found, and its sums. The words, the sheets and the pictures read this."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from math import fsum
from typing import Any

from geomove.core.frozen import FrozenData
from geomove.core.play import Play
from geomove.core.record import Record, history
from geomove.formations.battle.battle import Battle
from geomove.formations.review.goes import ReviewedGo
from geomove.formations.review.remarks import KINDS, Remark
from geomove.formations.table import Table

_KEY_GOES = 6
_FEWEST_KEY_GOES = 2  # of each side, where it has so many marks
# The doubt of the result is 1 in an even game and 0 in a won one. This is at odds of 9 to 1.
_DECIDED = 0.36
_PUT_OFF = 0.4  # of its loss, what a go counts for if the best play was only put off


@dataclass(frozen=True)
class Findings(FrozenData):
    """A Record has only `remarks`. A Battle's `start` is its first evaluation."""

    game: Record | Battle
    remarks: tuple[Remark, ...]
    goes: tuple[ReviewedGo, ...] = ()
    start: Any = None

    @property
    def battle(self) -> Battle | None:
        return self.game if isinstance(self.game, Battle) else None

    @property
    def record(self) -> Record:
        return self.game.record if isinstance(self.game, Battle) else self.game

    @property
    def scenario(self) -> Table:
        return self.record.start  # type: ignore[return-value]

    @cached_property
    def sides(self) -> tuple[str, ...]:
        """With any that came on later."""
        return tuple(dict.fromkeys(side for table in self.record.states for side in table.sides))

    @property
    def end(self) -> Any:
        """Each side's prospects after the last go, as `.score` and `.win`."""
        return self.goes[-1] if self.goes else self.start

    def before(self, go: ReviewedGo) -> Any:
        """Each side's prospects before a go, as `.score` and `.win`."""
        return self.goes[go.index - 1] if go.index else self.start

    def goes_of(self, side: str) -> list[ReviewedGo]:
        return [go for go in self.goes if go.side == side]

    def total(self, key: str) -> dict[str, float]:
        """By side, the "loss" or the "luck" of its goes. A Record has none."""
        sides = self.sides if self.battle else ()
        return {side: fsum(getattr(go, key) for go in self.goes_of(side)) for side in sides}

    def mean_loss(self, side: str) -> float:
        return self.total("loss")[side] / max(len(self.goes_of(side)), 1)

    def swing(self, key: str, side: str) -> float:
        """A side's total of "loss" or "luck", less those of the others."""
        totals = self.total(key)
        return 2 * totals[side] - fsum(totals.values())

    @property
    def drift(self) -> dict[str, float]:
        """By side, what losses and luck leave unexplained of the change in its expected score."""
        return {
            side: self.end.score[side]
            - (self.start.score[side] - self.swing("loss", side) + self.swing("luck", side))
            for side in (self.sides if self.battle else ())
        }

    def counts(self, side: str) -> Mapping[str, int]:
        """How many of each mark, and of each kind of remark, a side has."""
        kinds = Counter(remark.kind for remark in self.remarks if remark.side == side)
        return kinds + Counter(go.mark for go in self.goes_of(side))

    @cached_property
    def key_goes(self) -> list[ReviewedGo]:
        """The few marked goes that mattered most, in the order played. Each side has its share.

        A loss matters less once the game is decided, and an inaccuracy then not at all. A chance
        that is let slip several times counts once, as it teaches one thing, and a play that is
        only put off until later in the turn teaches little.
        """

        def doubt(go: ReviewedGo) -> float:
            win: float = self.before(go).win[go.side]
            return 4 * win * (1 - win)

        def weight(go: ReviewedGo) -> float:
            return go.loss * (_DECIDED + doubt(go)) * (_PUT_OFF if self._is_put_off(go) else 1)

        lessons: dict[object, ReviewedGo] = {}
        for go in sorted(self.goes, key=weight, reverse=True):
            name, target, moves = _gist(go.best)
            about = (name, target) if target or moves else ()  # to wait is one lesson, whoever does
            if go.mark and (go.mark != "inaccuracy" or doubt(go) > _DECIDED):
                lessons.setdefault((go.side, *about), go)
        ranked = list(lessons.values())
        costliest = sorted((go for go in self.goes if go.mark), key=lambda go: -go.loss)[:1]
        own = ([go for go in ranked if go.side == side][:_FEWEST_KEY_GOES] for side in self.sides)
        chosen = dict.fromkeys(go.index for goes in (costliest, *own, ranked) for go in goes)
        return [self.goes[index] for index in sorted(list(chosen)[:_KEY_GOES])]

    def _is_put_off(self, go: ReviewedGo) -> bool:
        """Whether the play made did little harm, and the like of the best came later that turn."""
        harm = self.before(go).score[go.side] - (go.score[go.side] - go.luck)
        later = (each.play for each in self.goes[go.index + 1 :] if each.turn == go.turn)
        return harm < go.loss / 2 and _gist(go.best) in map(_gist, later)

    @property
    def gravest_remarks(self) -> list[Remark]:
        """By kind, and then the surest charges first."""

        def gravity(remark: Remark) -> tuple[int, float]:
            odds = None if remark.kind == "tight" else getattr(remark.plan, "odds", None)
            return list(KINDS).index(remark.kind), -float(odds or 1)

        return sorted(self.remarks, key=gravity)

    def go_at(self, remark: Remark) -> ReviewedGo | None:
        """The go that a remark is about; None in a Record."""
        return self._goes_by_play.get(remark.index)

    @cached_property
    def _goes_by_play(self) -> dict[int, ReviewedGo]:
        if self.battle is None:
            return {}
        places = {id(played): index for index, played in enumerate(history(self.record))}
        pairs = zip(self.battle.goes, self.goes, strict=True)
        return {places[id(go.move)]: reviewed for go, reviewed in pairs if go.move}


def _gist(play: Play) -> tuple[object, ...]:
    """Who acts, on whom, and whether it moves."""
    given = play.arguments
    return given.get("name"), given.get("target"), bool(given.get("turns"))
