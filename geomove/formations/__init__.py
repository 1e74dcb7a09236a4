"""Formations: blocks of bases that move along chains of links, charge and flee."""

from geomove.formations.deployments import deployments
from geomove.formations.pieces import Formation, Rules, Terrain
from geomove.formations.results.bulk import Verdicts
from geomove.formations.results.flight import Flight
from geomove.formations.results.measures import Measure, Zones
from geomove.formations.results.plan import ChainPlan
from geomove.formations.results.reach import AreaReach, End
from geomove.formations.results.safety import Safety
from geomove.formations.results.threats import Threats
from geomove.formations.results.verdict import ChainVerdict
from geomove.formations.table import Table

__all__ = [
    "AreaReach",
    "ChainPlan",
    "ChainVerdict",
    "End",
    "Flight",
    "Formation",
    "Measure",
    "Rules",
    "Safety",
    "Table",
    "Terrain",
    "Threats",
    "Verdicts",
    "Zones",
    "deployments",
]
