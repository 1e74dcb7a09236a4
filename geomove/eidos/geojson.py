"""Maps from GeoJSON. Faulty names and rings are mended, with a warning for each kind of mend."""

from __future__ import annotations

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
import shapely

from geomove.core.entries import Entries
from geomove.core.errors import BadArgument, Fault, ScenarioError, keyword, refuse, warn
from geomove.core.fields import argument, read_flag, read_name, read_point
from geomove.core.names import folded, suggestion
from geomove.core.reading import FilePath, blaming, read_json
from geomove.core.text import brief, listed
from geomove.eidos import antimeridian
from geomove.eidos.atlas import MOST_EIDOS, TOO_MANY, Atlas
from geomove.eidos.edges import Shapes
from geomove.eidos.ground import NoGroundError
from geomove.eidos.pieces import Eido, Pair, Ring, Rules, read_pairs, read_ring
from geomove.eidos.world import World, world_on

# Each kind of mend, as a warning. The field is the list of the features that needed it.
_NO_AREA = "features with no polygon, or no area, were left out: {}."
_COVERED = "features wholly covered by others were left out: {}."
_NAMELESS = "features with no name are called by their number: {}."
_NAME_TAKEN = "names that were used already were given a number: {}."
_BROKEN_LINE = "line breaks and control characters were taken out of the properties of {}."
_FLAT_RING = "rings with no area were dropped from {}."
_OUTER_RING = "rings that lie outside the first were read as parts, and not as holes, in {}."
_LINKED = "Eidos that meet at longitude 180° were linked: {}."
_WANDER_SET = "east and west were set in the wander tables of Eidos beside longitude 180°: {}."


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
    in {"ocean": "sea"}. `y_down` turns over a map drawn in pixels, so that north is up. Faulty
    names and shapes are mended or left out, with a warning.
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
        raise BadArgument(
            f"'terrains' renames the values of a property. Name it with {keyword('terrain')}."
        )
    flip = argument("y_down", y_down, read_flag)
    links, cuts = argument("links", links, read_pairs), argument("cuts", cuts, read_pairs)
    settings = Rules(**rules)

    with blaming(path):
        features = _features(read_json(path))
        properties = [_properties(feature) for feature in features]
        keys = _spelt_as_in_the_file(wanted, properties)
        entries, eidos, mends = Entries({}, ()), [], _Mends()
        for number, (feature, own) in enumerate(zip(features, properties, strict=True), 1):
            called = own.get(keys["name"])
            entry = f"feature {number}" + f" ({brief(called)})" * _given(called)
            with entries.gathering(entry):
                if not (outlines := _outlines(feature, flip, entry, mends)):
                    mends.add(_NO_AREA, entry)
                    continue
                fields = _fields(own, keys, entry, mends)
                if "name" not in fields:
                    fields["name"] = f"feature {number}"
                    mends.add(_NAMELESS, entry)
                if "terrain" in fields:
                    fields["terrain"] = renamed.get(folded(fields["terrain"]), fields["terrain"])
                eidos.append(Eido(**fields, **outlines))
        entries.refuse()
        world = _world(_named_apart(eidos, mends), links, cuts, settings, mends)
    for notice in mends.notices():
        warn(f"{os.fspath(path)}: {notice}")
    return world


def _named_apart(eidos: list[Eido], mends: _Mends) -> list[Eido]:
    apart = []
    for eido, name in zip(eidos, _distinct([eido.name for eido in eidos]), strict=True):
        if name != eido.name:
            mends.add(_NAME_TAKEN, repr(name))
        apart.append(eido if name == eido.name else replace(eido, name=name))
    return apart


def _world(
    eidos: list[Eido], links: tuple[Pair, ...], cuts: tuple[Pair, ...], rules: Rules, mends: _Mends
) -> World:
    """The world of those Eidos that have ground of their own, joined up at longitude 180°."""
    atlas = _with_ground(eidos, links, cuts, rules, mends)
    refuse(atlas.faults())
    if antimeridian.is_globe(atlas):
        on_cut = antimeridian.borders_on_cut(atlas)
        settled = set(map(frozenset, cuts))
        for pair in on_cut:
            if not atlas.graph.has_edge(*pair) and frozenset(pair) not in settled:
                settled.add(frozenset(pair))
                links += (pair,)
                mends.add(_LINKED, "{!r} with {!r}".format(*pair))
        atlas = atlas.changed(atlas.eidos, links, cuts, rules)
        tables = dict(antimeridian.wander_tables(atlas, on_cut))
        for name in tables:
            mends.add(_WANDER_SET, repr(name))
        mended = (replace(e, wander=tables[e.name]) if e.name in tables else e for e in atlas.eidos)
        atlas = atlas.changed(tuple(mended), links, cuts, rules)
    return world_on(atlas)


def _with_ground(
    eidos: list[Eido], links: tuple[Pair, ...], cuts: tuple[Pair, ...], rules: Rules, mends: _Mends
) -> Atlas:
    while eidos:
        atlas = Atlas(tuple(eidos), links, cuts, rules)
        try:
            atlas.ground  # noqa: B018 - laying it out finds the Eidos that have none
        except NoGroundError as error:
            for index in error.eidos:
                kind = _COVERED if error.covered else _NO_AREA
                mends.add(kind, repr(eidos[index].name))
            gone = set(error.eidos)
            eidos = [eido for index, eido in enumerate(eidos) if index not in gone]
        else:
            return atlas
    fix = "Export the map's regions as polygons, not as lines or points."
    raise ScenarioError(Fault("has no polygon with an area", fix=fix))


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
    if len(features) > MOST_EIDOS:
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


def _fields(
    properties: dict[str, Any], keys: dict[str, str], entry: str, mends: _Mends
) -> dict[str, Any]:
    fields = {}
    for field, key in keys.items():
        value = properties.get(key)
        if isinstance(value, str) and (line := _on_one_line(value.strip())) != value.strip():
            value = line
            mends.add(_BROKEN_LINE, entry)
        if _given(value) and not (field == "place" and value is False):
            try:
                fields[field] = _word(value)
            except ValueError as error:
                raise ScenarioError(Fault(f"is {brief(value)}", "", key, str(error))) from None
    return fields


def _given(value: object) -> bool:
    return bool(value.strip()) if isinstance(value, str) else value is not None


def _word(value: object) -> str:
    """A property as text. An id may be too long to pass through a float."""
    return str(value).lower() if isinstance(value, int) else read_name(value)


def _outlines(feature: object, flip: bool, entry: str, mends: _Mends) -> dict[str, Any]:
    """The fields of an Eido that give its shape. There are none if it has no polygon."""
    geometry = feature.get("geometry") if isinstance(feature, dict) else None
    try:
        polygons = [[_ring(ring, flip) for ring in rings] for rings in _polygons(geometry) if rings]
    except (TypeError, ValueError) as error:
        fix = str(error) if isinstance(error, ValueError) else "Give a list of rings of points."
        raise ScenarioError(Fault("are not a polygon's", field="coordinates", fix=fix)) from None
    parts, holes = list[Ring](), list[Ring]()
    for rings in polygons:
        sound = list(filter(None, rings))
        own_parts, own_holes = _parts_and_holes(sound)
        if own_parts != sound[:1]:
            mends.add(_OUTER_RING, entry)
        parts += own_parts
        holes += own_holes
    if not parts:
        return {}
    if not all(map(all, polygons)):
        mends.add(_FLAT_RING, entry)
    outer: dict[str, Any] = {"outline": parts[0]} if len(parts) == 1 else {"parts": parts}
    return outer | {"holes": holes}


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
    """A ring without its heights, or the point that closes it. Empty if it is no ring."""
    flat = [point[:2] if isinstance(point, list) else point for point in points]
    ring = read_ring(flat) if len(flat) > 2 else tuple(map(read_point, flat))
    if len(set(ring[:4])) < 3 and len(set(ring)) < 3:
        return ()
    if len(ring) > 3 and ring[0] == ring[-1] != ring[-2]:
        ring = ring[:-1]
    return tuple((x, 0.0 - y) for x, y in ring) if flip else ring


class _Mends:
    def __init__(self) -> None:
        self._features: dict[str, dict[str, None]] = defaultdict(dict)

    def add(self, kind: str, feature: str) -> None:
        self._features[kind][feature] = None

    def notices(self) -> Iterator[str]:
        return (kind.format(listed(names, most=30)) for kind, names in self._features.items())


def _on_one_line(text: str) -> str:
    """
    >>> _on_one_line("Long\\r\\n Mere")
    'Long Mere'
    """
    if text.isprintable():
        return text
    spaced = "".join(
        " " if c != "\t" and unicodedata.category(c) in ("Cc", "Cs") else c for c in text
    )
    return text if spaced == text else " ".join(spaced.split())


def _distinct(names: Sequence[str]) -> list[str]:
    """The names, with a number after each that is used already.

    >>> _distinct(["Sound", "Sound", "Sound 2"])
    ['Sound', 'Sound 3', 'Sound 2']
    """
    in_file, numbers, unique = set(names), dict[str, Iterator[int]](), []
    for name in names:
        if name in numbers:
            numbered = (f"{name} {number}" for number in numbers[name])
            unique.append(next(free for free in numbered if free not in in_file))
        else:
            numbers[name] = count(2)
            unique.append(name)
    return unique


def _parts_and_holes(rings: Sequence[Ring]) -> tuple[list[Ring], list[Ring]]:
    """One polygon's rings, told apart by how they lie and not by their order.

    A hole lies mostly inside a part, and an isle inside a hole is a part again.
    """
    rings = list(dict.fromkeys(rings))
    if len(rings) < 2:
        return list(rings), []
    filled: Shapes = shapely.make_valid([shapely.Polygon(ring) for ring in rings])
    areas = np.asarray(shapely.area(filled))
    outer, inner = shapely.STRtree(filled).query(filled, predicate="intersects")
    larger = areas[outer] > areas[inner]
    outer, inner = outer[larger], inner[larger]
    shapely.prepare(filled)
    inside = shapely.covers(filled[outer], filled[inner])
    common = shapely.intersection(filled[outer[~inside]], filled[inner[~inside]])
    inside[~inside] = shapely.area(common) > areas[inner[~inside]] / 2
    depths = np.bincount(inner[inside], minlength=len(rings))
    parts = [ring for ring, depth in zip(rings, depths, strict=True) if depth % 2 == 0]
    return parts, [ring for ring, depth in zip(rings, depths, strict=True) if depth % 2]
