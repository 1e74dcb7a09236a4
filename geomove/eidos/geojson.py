"""Maps from GeoJSON."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from typing import Any

from geomove.core import limits
from geomove.core.bulk import in_bulk
from geomove.core.entries import Entries
from geomove.core.errors import BadArgument, Fault, ScenarioError
from geomove.core.fields import argument, read_flag, read_name
from geomove.core.names import folded, suggestion
from geomove.core.reading import FilePath, blaming, read_json
from geomove.core.text import brief
from geomove.eidos.atlas import TOO_MANY
from geomove.eidos.pieces import Eido, Ring, Rules, read_pairs, read_ring
from geomove.eidos.world import World


@in_bulk()
def from_geojson(
    path: FilePath,
    name: str = "NAME",
    terrain: str | None = None,
    terrains: Mapping[Any, str] | None = None,
    y_down: bool = False,
    *,
    place: str | None = None,
    links: Any = (),
    cuts: Any = (),
    **rules: Any,
) -> World:
    """A world with an Eido for each feature, and no beings.

    `name`, `terrain` and `place` name the properties to read, and `terrains` renames values, as
    in {"ocean": "sea"}. `y_down` turns over a map drawn in pixels, so that north is up. For the
    cells of Azgaar's Fantasy Map Generator, give name="id" and terrain="type".
    """
    if not isinstance(path, str | os.PathLike):
        raise BadArgument(f"'path' is {brief(path)}. Give the name of a file.")
    asked = {"name": name, "terrain": terrain, "place": place}
    wanted = {
        field: argument(field, key, read_name)
        for field, key in asked.items()
        if key is not None or field == "name"
    }
    renamed = argument("terrains", {} if terrains is None else terrains, _read_terrains)
    if renamed and terrain is None:
        raise BadArgument("'terrains' renames the values of a property. Name it with terrain=.")
    flip = argument("y_down", y_down, read_flag)
    links, cuts = argument("links", links, read_pairs), argument("cuts", cuts, read_pairs)
    settings = Rules(**rules)

    with blaming(path):
        features = _features(read_json(path))
        properties = [_properties(feature) for feature in features]
        keys = _spelt_as_in_the_file(wanted, properties)
        entries, eidos = Entries({}, ()), []
        for number, (feature, own) in enumerate(zip(features, properties, strict=True), 1):
            called = own.get(keys["name"])
            with entries.gathering(f"feature {number}" + f" ({brief(called)})" * _given(called)):
                fields = _fields(own, keys)
                if "terrain" in fields:
                    fields["terrain"] = renamed.get(folded(fields["terrain"]), fields["terrain"])
                eidos.append(Eido(**fields, **_outlines(feature, flip)))
        entries.refuse()
        return World(tuple(eidos), (), links, cuts, settings)


def _read_terrains(value: object) -> dict[str, str]:
    if not isinstance(value, Mapping):
        raise ValueError('Give old and new names, such as {"ocean": "sea"}.')
    return {folded(_word(old)): read_name(new) for old, new in value.items()}


def _features(data: Any) -> list[Any]:
    kind = data.get("type") if isinstance(data, dict) else None
    features = [data] if kind == "Feature" else None
    if isinstance(data, dict) and "features" in data:
        features = data["features"]
    if not isinstance(features, list) or not features:
        fix = "Export the map as a GeoJSON FeatureCollection of polygons."
        if kind == "Topology":
            fix = f"This is TopoJSON. {fix}"
        raise ScenarioError(Fault("holds no features", fix=fix))
    if len(features) > limits.EIDOS:
        raise ScenarioError(TOO_MANY)
    return features


def _properties(feature: Any) -> dict[str, Any]:
    """A feature's properties. Its own `id` counts as one."""
    if not isinstance(feature, dict):
        return {}
    own = feature.get("properties")
    outer = {"id": feature["id"]} if "id" in feature else {}
    return outer | own if isinstance(own, dict) else outer


def _spelt_as_in_the_file(
    wanted: dict[str, str], properties: list[dict[str, Any]]
) -> dict[str, str]:
    """The property for each field, in whatever case the file has it."""
    known = dict.fromkeys(key for own in properties for key in own)
    keys, faults = {}, []
    for field, key in wanted.items():
        alike = [key] if key in known else [k for k in known if folded(k) == folded(key)]
        if len(alike) == 1:
            keys[field] = alike[0]
        else:
            fix = f"Say with {field}= which property to read. {suggestion(key, known)}"
            faults.append(Fault("is not a property of any feature", field=key, fix=fix))
    if faults:
        raise ScenarioError(faults)
    return keys


def _fields(properties: dict[str, Any], keys: dict[str, str]) -> dict[str, Any]:
    fields = {}
    for field, key in keys.items():
        value = properties.get(key)
        if _given(value) and not (field == "place" and value is False):
            try:
                fields[field] = _word(value)
            except ValueError as error:
                raise ScenarioError(Fault(f"is {brief(value)}", "", key, str(error))) from None
        elif field == "name":
            raise ScenarioError(Fault("is missing", field=key, fix="Give each feature a name."))
    return fields


def _given(value: object) -> bool:
    return bool(value.strip()) if isinstance(value, str) else value is not None


def _word(value: object) -> str:
    """A property as text. An id may be too long to pass through a float."""
    return str(value).lower() if isinstance(value, int) else read_name(value)


def _outlines(feature: dict[str, Any], flip: bool) -> dict[str, Any]:
    """The fields of an Eido that give its shape."""
    geometry = feature.get("geometry")
    try:
        polygons = [[_ring(ring, flip) for ring in rings] for rings in _polygons(geometry) if rings]
    except (TypeError, ValueError) as error:
        fix = str(error) if isinstance(error, ValueError) else "Give a list of rings of points."
        raise ScenarioError(Fault("are not a polygon's", field="coordinates", fix=fix)) from None
    if not polygons:
        kind = geometry.get("type") if isinstance(geometry, dict) else None
        problem = "has no polygon" + f" (its geometry is {brief(kind)})" * bool(kind)
        raise ScenarioError(Fault(problem, fix="Draw it as a polygon, or remove it."))
    parts = [rings[0] for rings in polygons]
    outer: dict[str, Any] = {"outline": parts[0]} if len(parts) == 1 else {"parts": parts}
    return outer | {"holes": [hole for rings in polygons for hole in rings[1:]]}


def _polygons(geometry: Any) -> Iterator[Any]:
    kind = folded(str(geometry.get("type"))) if isinstance(geometry, dict) else None
    if kind == "polygon":
        yield geometry.get("coordinates")
    elif kind == "multipolygon":
        yield from geometry.get("coordinates") or ()
    elif kind == "geometrycollection":
        for member in geometry.get("geometries") or ():
            yield from _polygons(member)


def _ring(points: Any, flip: bool) -> Ring:
    """A ring without its heights, or the point that closes it."""
    ring = read_ring([point[:2] if isinstance(point, list) else point for point in points])
    if len(ring) > 3 and ring[0] == ring[-1] != ring[-2]:
        ring = ring[:-1]
    return tuple((x, 0.0 - y) for x, y in ring) if flip else ring
