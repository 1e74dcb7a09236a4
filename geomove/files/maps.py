"""Telling other programs' maps from scenarios."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from geomove.core.errors import Fault
from geomove.core.reading import read_json


class MapKind(NamedTuple):
    """`key` is the one that gives such a map away when its name ends in .json."""

    title: str
    importer: str
    suffixes: tuple[str, ...]
    key: str

    @property
    def fault(self) -> Fault:
        fix = f"Import it with geomove.{self.importer}, or with 'geomove convert'."
        return Fault(f"is a {self.title} map, not a scenario", fix=fix)


TILED = MapKind("Tiled", "dungeon.from_tiled", (".tmx", ".tmj"), "layers")
UVTT = MapKind("Universal VTT", "dungeon.from_uvtt", (".uvtt", ".dd2vtt", ".df2vtt"), "resolution")
GEOJSON = MapKind("GeoJSON", "eidos.from_geojson", (".geojson",), "features")
_KINDS = (TILED, UVTT, GEOJSON)


def kind_by_suffix(suffix: str) -> MapKind | None:
    return next((kind for kind in _KINDS if suffix in kind.suffixes), None)


def kind_by_content(data: object) -> MapKind | None:
    if not isinstance(data, Mapping) or "game" in data:
        return None
    return next((kind for kind in _KINDS if kind.key in data), None)


def kind_of_map(path: Path) -> MapKind | None:
    suffix = path.suffix.lower()
    return kind_by_content(read_json(path)) if suffix == ".json" else kind_by_suffix(suffix)
