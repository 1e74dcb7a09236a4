"""Formations: blocks of bases that move along chains of links, charge and flee."""

from geomove.formations import recording as _recording  # noqa: F401 - registers the recorder
from geomove.formations.deployments import deployments
from geomove.formations.model.pieces import Formation
from geomove.formations.model.rulings import Rules
from geomove.formations.model.scenario import DeploymentZone, Objective
from geomove.formations.model.terrain import Terrain
from geomove.formations.results.flight import Flight
from geomove.formations.rules.book import rule
from geomove.formations.table import Table

__all__ = [
    "DeploymentZone",
    "Flight",
    "Formation",
    "Objective",
    "Rules",
    "Table",
    "Terrain",
    "deployments",
    "rule",
]
