"""All that holds throughout the battles of one scenario, under the same rules of combat."""

from __future__ import annotations

import math
from collections.abc import Hashable

from geomove.formations.battle import forecasts
from geomove.formations.battle.evaluation.ground import ground_of
from geomove.formations.battle.evaluation.matchups import Matchups
from geomove.formations.battle.evaluation.records import TROOPS
from geomove.formations.battle.fights import OwnFight
from geomove.formations.battle.score import base_points
from geomove.formations.battle.terms import Terms
from geomove.formations.engine.records import filled
from geomove.formations.model.pieces import Formation, base_count
from geomove.formations.model.position import Position


class Setting:
    def __init__(self, scenario: Position, terms: Terms, fight: OwnFight | None) -> None:
        self.scenario, self.fight, self._rout = scenario, fight, terms.rout
        self.sides: tuple[str, ...] = scenario.table.sides
        self.worths = {f.name: float(base_points(f)) for f in scenario.formations}
        self.ground = scenario.memo("evaluation's ground", lambda: ground_of(scenario))
        self.matchups = Matchups(scenario, terms, fight)
        self._troops: dict[Hashable, bytes] = {}

    def troops(self, formation: Formation) -> bytes:
        """Its TROOPS record. In a battle, only the loss of bases changes that."""
        if (found := self._troops.get(key := (formation.name, formation.layout))) is None:
            found = self._troops[key] = self._measured(formation)
        return found

    def _measured(self, formation: Formation) -> bytes:
        motion, worth = self.scenario.motion, self.worths[formation.name]
        fields = {
            "half": formation.width / 2,
            "depth": formation.depth,
            "radius": math.hypot(formation.width, formation.depth) / 2,
            "height": formation.height,
            "bases": base_count(formation),
            "worth": worth,
            "defeat": worth * forecasts.usual_defeat(formation, self._rout),
            "flight": motion.flees * (formation.move + formation.depth),
            "range": formation.range or 0,
            "side": self.sides.index(formation.side),
            "route": self.ground.route_of[formation.name],
            **motion.pace(formation)._asdict(),
        }
        return filled(TROOPS, fields).tobytes()
