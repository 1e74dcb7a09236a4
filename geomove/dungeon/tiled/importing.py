"""A dungeon from the tiles of a Tiled map."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from geomove.core.errors import BadArgument, Fault, ScenarioError, keyword, warn
from geomove.core.fields import argument, read_flag, read_list, read_names, read_whole
from geomove.core.grid import check_size
from geomove.core.names import normal
from geomove.core.reading import FilePath, blaming
from geomove.core.text import brief, counted, listed
from geomove.dungeon.grid import Mask, map_text
from geomove.dungeon.state import Dungeon
from geomove.dungeon.tiled.layers import GID_BITS, NO_TILE, Chunk, Extent, Layer, read_layers
from geomove.dungeon.tiled.objects import Placer, has_pixel_placing
from geomove.dungeon.tiled.reading import Table, read_document, whole_field
from geomove.dungeon.tiled.tilesets import Solid, Tilesets

Tiles = str | int | Iterable[str | int] | None


def from_tiled(
    path: FilePath,
    floor: Tiles = None,
    rock: Tiles = None,
    furniture: Tiles = None,
    bones: Tiles = None,
    *,
    solid: bool | str | Iterable[str] | None = None,
    objects: bool | None = None,
) -> Dungeon:
    """A dungeon without figures, from a Tiled map.

    Give each kind of square as a layer's name, or as a list of GIDs to look for in every layer.
    Rock beats furniture, then bones, then floor; the rest is rock. Negative coordinates shift to 0.

    `solid` finds rock by the tilesets: name a property that is true of solid tiles, or give True
    for those with a collision shape. Without `floor`, every other square with a tile is then floor.

    `objects=True` counts tile objects, and layer offsets of whole tiles. Left out, it means False,
    with a warning where that matters.
    """
    given = {"floor": floor, "bones": bones, "furniture": furniture, "rock": rock}
    wanted = {k: argument(k, v, _read_tiles) for k, v in given.items() if v is not None}
    marks = argument("solid", solid, _read_solid)
    if objects is not None:
        objects = argument("objects", objects, read_flag)
    with blaming(path):
        tiled = _read(path)
        source = _Source(tiled, read_layers(tiled), Path(path).parent)
        if not (wanted or marks):
            raise BadArgument(f"{os.fspath(path)}: which tiles are floor? {source.advice()}")
        reading = source.read(wanted, marks, with_objects=bool(objects))
        dungeon, notices = Dungeon(reading.text), reading.notices
    unmatched = reading.unmatched
    if objects is None and any(map(has_pixel_placing, source.layers)):
        with suppress(ScenarioError):  # a fault in what was not asked for does not spoil the map
            fuller = source.read(wanted, marks, with_objects=True)
            if fuller.text != reading.text:
                unmatched = fuller.unmatched
                notices.append(
                    "its tile objects or layer offsets would change some squares. "
                    f"Give {keyword('objects', True)} to count them, "
                    f"or {keyword('objects', False)}."
                )
    notices += [
        f"no tile on the map has the GID {listed(gids, 'or')}, given for {kind!r}. A GID is the "
        "id that Tiled shows for a tile, plus its tileset's firstgid, which is 1 for the first."
        for kind, gids in unmatched.items()
        if gids
    ]
    if not dungeon.squares:
        fix = f"Give the layer or the GIDs of the floor, as {keyword('floor')}."
        notices.append(f"every square is rock. {fix}")
    for notice in notices:
        warn(f"{os.fspath(path)}: {notice}")
    return dungeon


class _Reading(NamedTuple):
    text: str
    unmatched: dict[str, list[int]]  # for each kind of square, the GIDs that are not on the map
    notices: list[str]


@dataclass(frozen=True)
class _Source:
    tiled: Table
    layers: list[Layer]
    folder: Path

    @cached_property
    def tilesets(self) -> Tilesets:
        return Tilesets(self.tiled, self.folder)

    def read(
        self, wanted: Mapping[str, list[str | int]], solid: Solid | None, with_objects: bool
    ) -> _Reading:
        layers, extent, notices = self.layers, _extent(self.tiled, self.layers), list[str]()
        if with_objects:
            layers, extent, notices = self._placed(extent)
        used = _gids_in(layers)
        chosen = {kind: list(_chosen(layers, tiles, kind)) for kind, tiles in wanted.items()}
        if solid:
            gids, doubts = self.tilesets.solid_gids(solid, used)
            notices += doubts
            chosen.setdefault("rock", []).extend(_chosen(layers, gids, "rock"))
            chosen.setdefault("floor", list(_chosen(layers, list(used), "floor")))
        masks, lost = {}, 0
        for kind in filter(chosen.__contains__, ("floor", "bones", "furniture", "rock")):
            masks[kind], outside = _mask(chosen[kind], extent)
            lost += outside
        if lost:
            notices.append(f"layer offsets push {counted(lost, 'tile')} off the map.")
        unmatched = {
            kind: [tile for tile in tiles if isinstance(tile, int) and tile not in used]
            for kind, tiles in wanted.items()
        }
        return _Reading(map_text(extent.width, extent.height, masks), unmatched, notices)

    def advice(self) -> str:
        advice = f"Name a layer or list GIDs, as {keyword('floor')}. {_tile_layers(self.layers)}"
        with suppress(ScenarioError):
            advice += f" {self.tilesets.ways_to_mark_walls()}"
        return advice.strip()

    def _placed(self, extent: Extent) -> tuple[list[Layer], Extent, list[str]]:
        """The layers with their offsets and objects. Only an infinite map grows to hold them."""
        tile_size = whole_field(self.tiled, "tilewidth", "", 1)
        placer = Placer(tile_size, self.tilesets)
        layers = list(map(placer.shifted, self.layers))
        if _is_infinite(self.tiled):
            extent = _extent(self.tiled, layers)
        return [placer.with_objects(layer, extent) for layer in layers], extent, placer.notices


def _read(path: FilePath) -> Table:
    tiled = read_document(path)
    if tiled.get("type", "map") != "map" or "layers" not in tiled:
        raise ScenarioError(Fault("is not a Tiled map", fix="Give a .tmx or .tmj file."))
    fix = "Only orthogonal maps with square tiles can be read."
    if (orientation := tiled.get("orientation", "orthogonal")) != "orthogonal":
        raise ScenarioError(Fault(f"is {brief(orientation)}", field="orientation", fix=fix))
    across, down = tiled.get("tilewidth"), tiled.get("tileheight")
    if across != down:
        across, down = (whole_field(tiled, key, "") for key in ("tilewidth", "tileheight"))
        raise ScenarioError(Fault(f"has tiles of {across} × {down} pixels", fix=fix))
    if not _is_infinite(tiled):
        check_size(*(whole_field(tiled, key, "", 1) for key in ("width", "height")))
    return tiled


def _is_infinite(tiled: Table) -> bool:
    return tiled.get("infinite") in (True, "1", "true")


def _extent(tiled: Table, layers: list[Layer]) -> Extent:
    """The extent of all the cells. An infinite map's header is no guide."""
    xs, ys = [0], [0]
    if not _is_infinite(tiled):
        xs.append(whole_field(tiled, "width", "") - 1)
        ys.append(whole_field(tiled, "height", "") - 1)
    for chunk in (chunk for layer in layers for chunk in layer.chunks if chunk.gids.any()):
        xs += (chunk.x + np.flatnonzero(chunk.gids.any(axis=0))[[0, -1]]).tolist()
        ys += (chunk.y + np.flatnonzero(chunk.gids.any(axis=1))[[0, -1]]).tolist()
    width, height = max(xs) - min(xs) + 1, max(ys) - min(ys) + 1
    check_size(width, height)
    return Extent(min(xs), min(ys), width, height)


def _gids_in(layers: list[Layer]) -> set[int]:
    chunks = (chunk for layer in layers for chunk in layer.chunks)
    return {gid for chunk in chunks for gid in np.unique(chunk.gids).tolist()} - {0, NO_TILE}


def _chosen(
    layers: list[Layer], tiles: Sequence[str | int], kind: str
) -> Iterator[tuple[Chunk, Mask]]:
    """Chunks, each with those of its cells that `tiles` asks for."""
    for name in (tile for tile in tiles if isinstance(tile, str)):
        named = [layer for layer in layers if layer.answers_to(name)]
        # Plain shapes are often mere notes, so they count only where the name has no tiles.
        filled = [x for x in named if x.holds_tiles] or [x for x in named if x.chunks]
        if not filled:
            problem = "which holds no tiles" if named else "which is no layer of this map"
            fix = _tile_layers(layers)
            if any(layer.table.get("objects") for layer in named):
                counting = keyword("objects", True)
                fix = f"Its tile objects, or shapes with an area, count with {counting}. {fix}"
            raise ScenarioError(Fault(f"is {brief(name)}, {problem}", field=kind, fix=fix))
        yield from ((chunk, chunk.gids != 0) for layer in filled for chunk in layer.chunks)
    if gids := [tile for tile in tiles if isinstance(tile, int)]:
        yield from ((c, np.isin(c.gids, gids)) for layer in layers for c in layer.chunks)


def _mask(chosen: Iterable[tuple[Chunk, Mask]], extent: Extent) -> tuple[Mask, int]:
    """The chosen cells on the map, and the number that lie off it."""
    mask, outside = np.zeros((extent.height, extent.width), bool), 0
    for chunk, cells in chosen:
        rows, columns = np.nonzero(cells)
        rows, columns = rows + (chunk.y - extent.top), columns + (chunk.x - extent.left)
        on_map = (rows >= 0) & (rows < extent.height) & (columns >= 0) & (columns < extent.width)
        mask[rows[on_map], columns[on_map]] = True
        outside += int(np.count_nonzero(~on_map))
    return mask, outside


def _tile_layers(layers: list[Layer]) -> str:
    names = [brief("/".join(layer.path)) for layer in layers if layer.holds_tiles]
    return f"Its tile layers: {listed(names, most=100) or 'none'}."


def _read_tiles(value: Any) -> list[str | int]:
    fix = "Give a tile layer's name, or a list of GIDs, each 1 or more."
    try:
        items = read_list([value] if np.isscalar(value) else value)
        tiles = [normal(x) if isinstance(x, str) else read_whole(x, 1) & GID_BITS for x in items]
    except ValueError:
        raise ValueError(fix) from None
    if 0 in tiles:
        raise ValueError(fix)
    return tiles


def _read_solid(value: object) -> Solid | None:
    if value is None or isinstance(value, bool | np.bool_):
        return True if value else None
    fix = "Give the name of a tile property, such as 'collides', or True for collision shapes."
    try:
        return read_names([value] if isinstance(value, str) else read_list(value)) or None
    except ValueError:
        raise ValueError(fix) from None
