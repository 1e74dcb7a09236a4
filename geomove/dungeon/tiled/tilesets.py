"""The tilesets of a Tiled map, and which of their tiles are solid."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Literal

from geomove.core.errors import Fault, ScenarioError, keyword
from geomove.core.names import folded, suggestion
from geomove.core.text import brief, listed
from geomove.dungeon.tiled.reading import Table, find_file, read_document, tables, whole_field

# True for the tiles with a collision shape, or else the names of properties that mark a tile.
Solid = Literal[True] | tuple[str, ...]
_MOST_TILES = 1_000_000  # more than any tileset has


@dataclass(frozen=True)
class Tile:
    gid: int
    properties: Table
    has_collision_shape: bool

    def is_solid(self, solid: Solid) -> bool:
        if solid is True:
            return self.has_collision_shape
        names = set(map(folded, solid))
        return any(folded(key) in names and _is_true(v) for key, v in self.properties.items())


class Tileset:
    """One entry of a map's tilesets. If it names a file, that is opened on first use."""

    def __init__(self, entry: Table, folder: Path) -> None:
        self.first_gid = whole_field(entry, "firstgid", "tileset", 1)
        self.source = str(entry.get("source", ""))
        self.path = find_file(self.source, folder) if self.source else None
        self._entry = entry

    @property
    def is_missing(self) -> bool:
        return bool(self.source) and self.path is None

    def is_same_file(self, other: Tileset) -> bool:
        if self.path and other.path:
            return self.path.samefile(other.path)
        return PureWindowsPath(self.source).name == PureWindowsPath(other.source).name != ""

    @cached_property
    def content(self) -> Table:
        return read_document(self.path) if self.path else self._entry

    def tiles(self) -> Iterator[Tile]:
        """The tiles of which it says anything."""
        entry = f"tileset {brief(self.source or self.content.get('name', ''))}"
        for tile in tables({"tiles": _listed_tiles(self.content)}, "tiles", entry):
            properties, shapes = tile.get("properties", {}), tile.get("objectgroup")
            if not isinstance(properties, dict):
                given = tables(tile, "properties", entry)
                properties = {str(each.get("name")): each.get("value") for each in given}
            has_shape = isinstance(shapes, dict) and bool(shapes.get("objects"))
            yield Tile(self.first_gid + whole_field(tile, "id", entry), properties, has_shape)


class Tilesets:
    def __init__(self, tiled: Table, folder: Path) -> None:
        self.folder = folder
        entries = tables(tiled, "tilesets", "")
        self.all = sorted((Tileset(e, folder) for e in entries), key=lambda t: t.first_gid)

    def holding(self, gid: int) -> Tileset | None:
        index = bisect_right(self.all, gid, key=lambda tileset: tileset.first_gid)
        return self.all[index - 1] if index else None

    def first_gid_of(self, tileset: Tileset) -> int:
        """For a template's tileset. A map need not list that, and then it is given GIDs here."""
        same = next((own for own in self.all if own.is_same_file(tileset)), None)
        if same is None:
            same = tileset
            same.first_gid = _MOST_TILES + max((own.first_gid for own in self.all), default=0)
            self.all.append(same)
        return same.first_gid

    def solid_gids(self, solid: Solid, used: Collection[int]) -> tuple[list[int], list[str]]:
        """Those of the GIDs in use that are solid, and what to warn of."""
        needed = dict.fromkeys(filter(None, map(self.holding, used)))
        missing = listed(brief(tileset.source) for tileset in needed if tileset.is_missing)
        fix = "Put the tileset's file beside the map, or embed it with Tiled."
        if missing and all(tileset.is_missing for tileset in needed):
            problem = f"needs the tileset {missing}, which is not found"
            raise ScenarioError(Fault(problem, field="solid", fix=fix))
        notices = [f"no tile of {missing} counts as solid, as it is not found. {fix}"] * bool(
            missing
        )
        tiles = [t for tileset in needed for t in tileset.tiles() if self.holding(t.gid) is tileset]
        for mark in [solid] if solid is True else [(name,) for name in solid]:
            if not any(tile.is_solid(mark) and tile.gid in used for tile in tiles):
                lacks = "a collision shape" if mark is True else f"the property {mark[0]!r} true"
                notices.append(f"no tile on the map has {lacks}. {_advice(mark, tiles)}".strip())
        return [tile.gid for tile in tiles if tile.gid in used and tile.is_solid(solid)], notices

    def ways_to_mark_walls(self) -> str:
        """The values of `solid` that would find something, as a sentence."""
        tiles = [tile for tileset in self.all for tile in tileset.tiles()]
        ways = [keyword("solid", name) for name in _true_properties(tiles)]
        ways += [keyword("solid", True)] * any(tile.has_collision_shape for tile in tiles)
        return f"Its tilesets may mark the walls: try {listed(ways, 'or')}." if ways else ""


def _listed_tiles(tileset: Table) -> object:
    """Before Tiled 1.2, JSON kept tiles by id, and their properties apart."""
    tiles, properties = tileset.get("tiles", {}), tileset.get("tileproperties", {})
    if not (isinstance(tiles, dict) and isinstance(properties, dict)):
        return tiles
    return [
        *({**tile, "id": number} for number, tile in tiles.items() if isinstance(tile, dict)),
        *({"id": number, "properties": own} for number, own in properties.items()),
    ]


def _is_true(value: object) -> bool:
    """XML gives every value as text, and old maps have no type but text."""
    return folded(str(value)) in ("true", "yes", "1", "1.0")


def _true_properties(tiles: Iterable[Tile]) -> list[str]:
    names = (key for tile in tiles for key, value in tile.properties.items() if _is_true(value))
    return list(dict.fromkeys(names))


def _advice(mark: Solid, tiles: Collection[Tile]) -> str:
    names = _true_properties(tiles)
    if mark is True:
        ways = (keyword("solid", name) for name in names)
        return f"Try {listed(ways, 'or')}." if names else ""
    if names and folded(mark[0]) not in map(folded, names):
        return suggestion(mark[0], names)
    has_shapes = any(tile.has_collision_shape for tile in tiles)
    return f"Some have collision shapes: try {keyword('solid', True)}." if has_shapes else ""
