"""Values as plain data, fit for JSON and TOML, and shapes as GeoJSON."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np
import shapely
from shapely.geometry import mapping
from shapely.geometry.base import BaseGeometry

from geomove.core.errors import BadArgument
from geomove.core.text import brief

GeoJSON = dict[str, Any]


def plain(value: Any) -> Any:
    """Lists, dicts, text and numbers only. Odds become text, so that they stay exact.

    >>> plain({"at": (1.0, 2.5), "odds": Fraction(1, 6)})
    {'at': [1, 2.5], 'odds': '1/6'}
    """
    if type(value) in (tuple, list):  # these three are the quick way, for thousands of moves
        return [item if type(item) is int else plain(item) for item in value]
    if type(value) is str:
        return value
    if type(value) is dict:
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        return int(value) if value.is_integer() and abs(value) < 1e15 else value
    if isinstance(value, str):
        return str(value)  # a message is worded now
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, Fraction):
        return str(value)
    if hasattr(value, "to_dict"):
        return value.to_dict()
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(plain(item) for item in value)
    if isinstance(value, Iterable):
        return [plain(item) for item in value]
    raise BadArgument(f"{brief(value)} cannot be written down. Give text, numbers or lists.")


def plain_fields(thing: object, *keys: str) -> dict[str, Any]:
    """Those attributes of `thing`, as plain data."""
    return {key: plain(getattr(thing, key)) for key in keys}


def feature(shape: BaseGeometry, /, **properties: object) -> GeoJSON:
    """One shape, for the `__geo_interface__` that GeoPandas and Shapely read.

    >>> feature(shapely.Point(1, 2), name="Well")["geometry"]
    {'type': 'Point', 'coordinates': (1.0, 2.0)}
    """
    geometry = mapping(shapely.orient_polygons(shape))  # GeoJSON's outlines run anticlockwise
    return {"type": "Feature", "geometry": geometry, "properties": plain(properties)}


def collection(features: Iterable[GeoJSON]) -> GeoJSON:
    return {"type": "FeatureCollection", "features": list(features)}
