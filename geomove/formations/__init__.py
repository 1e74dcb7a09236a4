"""Formations: blocks of bases that move along chains of links, charge and flee."""

from geomove.formations.deployments import deployments
from geomove.formations.pieces import Formation, Rules, Terrain
from geomove.formations.results.flight import Flight
from geomove.formations.table import Table

__all__ = ["Flight", "Formation", "Rules", "Table", "Terrain", "deployments"]
