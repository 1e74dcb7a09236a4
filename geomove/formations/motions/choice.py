"""Which motion a table's rules call for."""

from __future__ import annotations

from geomove.formations.chains.path import ChainMotion
from geomove.formations.manoeuvres.motion import PIVOT, WHEEL
from geomove.formations.model.path import Motion
from geomove.formations.model.rulings import Rules

_MOTIONS: dict[str, Motion] = {"chain": ChainMotion(), "wheel": WHEEL, "pivot": PIVOT}


def motion_of(rules: Rules) -> Motion:
    return _MOTIONS[rules.motion]
