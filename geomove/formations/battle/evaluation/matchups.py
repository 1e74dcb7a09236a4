"""What each kind of troops should do to each other kind, wherever they stand."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Hashable, Sequence

import numpy as np

from geomove.core.frozen import trusted_copy
from geomove.formations.battle import forecasts
from geomove.formations.battle.fights import OwnFight
from geomove.formations.battle.terms import Terms
from geomove.formations.model.geometry import Floats
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import Position

# A user's fight may go by a formation's name, so each is tried by itself. In a battle of more
# formations than this, which would take minutes, one is tried for all that are otherwise alike.
_TRIED_BY_NAME = 40
_SPARE_KINDS = 16  # room that the table is given whenever it has to grow


class Matchups:
    """Those of the battles of one `scenario`. Each is worked out when it is first needed."""

    def __init__(self, scenario: Position, terms: Terms, fight: OwnFight | None) -> None:
        self._scenario, self._terms, self._fight = scenario, terms, fight
        by_name = fight is not None and len(scenario.formations) <= _TRIED_BY_NAME
        firsts: dict[Hashable, Formation] = {}
        self._stand_ins = {
            f.name: f if by_name else firsts.setdefault(_but_for_its_place(f), f)
            for f in scenario.formations
        }
        self._numbers: dict[Hashable, int] = {}
        self._kinds: list[Formation] = []
        self._table = np.empty((0, 0, 4, 4))
        # The kinds that were lately filled in together.
        self._met = deque[frozenset[int]](maxlen=64)
        self._lock = threading.Lock()

    def among(self, formations: Sequence[Formation]) -> tuple[list[int], Floats]:
        """The kind of each, and by the kinds of attacker and target, the way, and its results."""
        with self._lock:
            kinds = list(map(self._number, formations))
            if (present := frozenset(kinds)) not in self._met:
                self._fill_in(sorted(present))
                self._met.append(present)
            return kinds, self._table

    def _fill_in(self, present: list[int]) -> None:
        if (more := len(self._kinds) - len(self._table)) > 0:
            room = (0, more + _SPARE_KINDS)
            self._table = np.pad(self._table, (room, room, (0, 0), (0, 0)), constant_values=np.nan)
        unknown = np.isnan(self._table[:, :, 0, 0][np.ix_(present, present)])
        for one, other in np.take(present, np.argwhere(unknown)).tolist():
            self._table[one, other] = self._matchup(self._kinds[one], self._kinds[other])

    def _number(self, formation: Formation) -> int:
        stand_in, layout = self._stand_ins[formation.name], formation.layout
        if (key := (stand_in.name, layout)) not in self._numbers:
            self._numbers[key] = len(self._kinds)
            shape = {"layout": layout, "files": formation.files, "ranks": formation.ranks}
            self._kinds.append(trusted_copy(stand_in, **shape))
        return self._numbers[key]

    def _matchup(self, attacker: Formation, target: Formation) -> Sequence[Sequence[float]] | float:
        if attacker.side == target.side:
            return 0.0
        shot = forecasts.shot_losses(attacker, target) if attacker.range else 0
        fights = forecasts.imagined(self._terms, self._fight, self._scenario, attacker, target)
        return [*fights, (shot, 0, 0, 0)]


def _but_for_its_place(formation: Formation) -> Hashable:
    return trusted_copy(formation, name="", at=(0, 0), facing=0)
