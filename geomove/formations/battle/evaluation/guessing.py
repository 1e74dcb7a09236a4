"""A quick guess at what each formation's plays could lead to, with no referee and no planner."""

from __future__ import annotations

from typing import Any

import numpy as np

from geomove.formations.battle.evaluation import records
from geomove.formations.battle.evaluation.outlook import Outlook
from geomove.formations.engine.records import Records
from geomove.formations.model.geometry import Floats, ahead, all_moved, bearing

# The moves that are imagined, as the share of a march and the degrees off the formation's facing:
# for one that turns freely, and for one that must face its way.
_ANY_WAY = np.array([(0, 0), *((far, way) for far in (0.4, 0.9) for way in range(0, 360, 45))]).T
_ONWARD = np.array([(0, 0), (0, 45), (0, -45), (0.5, 0), (1, 0), (0.7, 30), (0.7, -30)]).T
_GONE = 1e6  # turns for which a unit is absent once it is destroyed


class Guesser:
    """For a `side` that has just spent a die in `spent`, on a formation that is not yet known."""

    def __init__(self, spent: Outlook, side: int) -> None:
        self._spent, self._side = spent, side
        self._units, self._matchups = spent.units()

    def standing(self, mover: int) -> float:
        return self._after_losses(self._after_go(mover), {}, mover)

    def moving(self, mover: int) -> float:
        """The score after the best of a few moves, which take no heed of what is in the way."""
        units = self._after_go(mover)
        own, enemies = units[mover], units[units["side"] != self._side]
        far, way = _ONWARD if own["must_face"] else _ANY_WAY
        facing = way + own["facing"]
        x, y = all_moved(own["x"], own["y"], facing, 0, far * own["march"])
        if len(enemies) and not own["must_face"]:  # it ends facing the nearest enemy
            east, north = enemies["x"] - x[:, None], enemies["y"] - y[:, None]
            nearest = np.arange(len(x)), (east**2 + north**2).argmin(axis=1)
            facing = np.degrees(np.arctan2(east[nearest], north[nearest]))
        return float(self._scores(units, mover, np.column_stack([x, y, facing])).max())

    def charging(self, pair: Any) -> float:
        """The score after that pair's fight, if the charge gets there."""
        attacker, target, way = pair["attacker"], pair["target"], pair["way"]
        units = self._after_go(attacker)
        own, enemy = units[attacker], units[target]
        if way != records.STANDING:
            own["x"], own["y"] = pair["to_x"], pair["to_y"]
            own["facing"] = bearing(pair["to_x"] - pair["x"], pair["to_y"] - pair["y"])
        dealt, taken, wins, loses = self._matchups[own["kind"], enemy["kind"], way].tolist()
        if not wins + loses:  # a user's fight may take bases and have no loser
            return self._after_losses(units, {target: dealt, attacker: taken}, attacker)
        sin, cos = ahead(own["facing"])
        score = (1 - wins - loses) * self._after_losses(units, {}, attacker)
        for chance, loser, lost, onward in ((wins, target, dealt, 1), (loses, attacker, taken, -1)):
            if chance:
                after = units.copy()
                flight = onward * after[loser]["flight"]
                after[loser]["x"] += flight * sin
                after[loser]["y"] += flight * cos
                score += chance * self._after_losses(after, {loser: lost / chance}, attacker)
        return float(score)

    def shooting(self, pair: Any) -> float:
        """Bases are lost whole, and the last of a formation counts for more than its points."""
        shooter, target = pair["attacker"], pair["target"]
        own, enemy = self._units[shooter], self._units[target]
        dealt = self._matchups[own["kind"], enemy["kind"], records.SHOT, records.DEALT]
        sure, one_more = divmod(float(dealt), 1)
        return sum(
            chance * self._after_losses(self._after_go(shooter), {target: lost}, shooter)
            for chance, lost in ((1 - one_more, sure), (one_more, sure + 1))
        )

    def _after_go(self, mover: int) -> Records:
        units = self._units.copy()
        if not self._spent.turn_has_ended:
            units[mover]["may_move"] = units[mover]["may_shoot"] = units[mover]["goes_now"] = 0
        return units

    def _after_losses(self, units: Records, losses: dict[int, float], mover: int) -> float:
        gain = 0.0
        for number, bases in losses.items():
            unit = units[number]
            lost = min(bases, unit["bases"])
            gain += lost * unit["worth"] * (-1 if unit["side"] == self._side else 1)
            if unit["bases"] - lost > 0.5:
                unit["bases"] -= lost
            else:
                unit["absent"], unit["may_move"], unit["goes_now"] = _GONE, 0, 0
        own = units[mover]
        landing = np.array([[own["x"], own["y"], own["facing"]]])
        return gain + float(self._scores(units, mover, landing)[0])

    def _scores(self, units: Records, mover: int, landings: Floats) -> Floats:
        features = self._spent.measures_of(units, self._matchups, mover, landings).features
        return self._spent.scores(features)[:, self._side]
