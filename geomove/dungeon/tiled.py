"""Importing maps made with Tiled, in TMX or JSON."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from geomove.core.errors import BadArgument, Fault, GeomoveWarning, ScenarioError
from geomove.core.fields import argument, read_list, read_whole
from geomove.core.grid import check_size
from geomove.core.names import normal
from geomove.core.reading import FilePath, blaming, read_json, read_text
from geomove.core.text import brief, listed
from geomove.dungeon.grid import Mask, map_text
from geomove.dungeon.state import Dungeon
from geomove.dungeon.tiled_layers import GID_BITS, Chunk, Layer, read_layers, whole_field
from geomove.dungeon.tiled_xml import read_tmx

Tiles = str | int | Iterable[str | int] | None


def from_tiled(
    path: FilePath,
    floor: Tiles = None,
    rock: Tiles = None,
    furniture: Tiles = None,
    bones: Tiles = None,
) -> Dungeon:
    """A dungeon without figures, from a Tiled map. Its tilesets are not needed.

    Give each kind of square as a tile layer's name, or as a list of GIDs to look for in every
    layer. Rock beats furniture, then bones, then floor; the rest is rock. Negative coordinates
    shift to 0.
    """
    given = {"floor": floor, "bones": bones, "furniture": furniture, "rock": rock}
    wanted = {k: argument(k, v, _read_tiles) for k, v in given.items() if v is not None}
    with blaming(path):
        tiled = _read(path)
        layers = read_layers(tiled)
        if not wanted:
            fix = f"Name a layer or list GIDs, as floor=. {_tile_layers(layers)}"
            raise BadArgument(f"{os.fspath(path)}: which tiles are floor? {fix}")
        extent = left, top, width, height = _extent(tiled, layers)
        masks = {kind: np.zeros((height, width), bool) for kind in wanted}
        for kind, tiles in wanted.items():
            for chunk, chosen in _chosen(layers, tiles, kind):
                rows, columns = np.nonzero(chosen)
                masks[kind][rows + (chunk.y - top), columns + (chunk.x - left)] = True
        dungeon = Dungeon(map_text(*extent[2:], masks))
    if not dungeon.squares:
        words = "every square is rock. Give the layer or the GIDs of the floor, as floor=."
        warnings.warn(f"{os.fspath(path)}: {words}", GeomoveWarning, stacklevel=2)
    return dungeon


def _read(path: FilePath) -> Mapping[str, Any]:
    text = read_text(path)
    opening = text.lstrip()[:1]
    tiled = read_tmx(text) if opening == "<" else read_json(path) if opening else None
    if not isinstance(tiled, dict) or tiled.get("type", "map") != "map" or "layers" not in tiled:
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


def _is_infinite(tiled: Mapping[str, Any]) -> bool:
    return tiled.get("infinite") in (True, "1", "true")


def _extent(tiled: Mapping[str, Any], layers: list[Layer]) -> tuple[int, int, int, int]:
    """The left, top, width and height of all the cells. An infinite map's header is no guide."""
    xs, ys = [0], [0]
    if not _is_infinite(tiled):
        xs.append(whole_field(tiled, "width", "") - 1)
        ys.append(whole_field(tiled, "height", "") - 1)
    for chunk in (chunk for layer in layers for chunk in layer.chunks if chunk.gids.any()):
        xs += (chunk.x + np.flatnonzero(chunk.gids.any(axis=0))[[0, -1]]).tolist()
        ys += (chunk.y + np.flatnonzero(chunk.gids.any(axis=1))[[0, -1]]).tolist()
    width, height = max(xs) - min(xs) + 1, max(ys) - min(ys) + 1
    check_size(width, height)
    return min(xs), min(ys), width, height


def _chosen(layers: list[Layer], tiles: list[str | int], kind: str) -> Iterator[tuple[Chunk, Mask]]:
    """Chunks, each with those of its cells that `tiles` asks for."""
    for name in (tile for tile in tiles if isinstance(tile, str)):
        named = [layer for layer in layers if _answers_to(layer, name)]
        if not any(layer.holds_tiles for layer in named):
            problem = "which holds no tiles" if named else "which is no layer of this map"
            fix = _tile_layers(layers)
            raise ScenarioError(Fault(f"is {brief(name)}, {problem}", field=kind, fix=fix))
        yield from ((chunk, chunk.gids != 0) for layer in named for chunk in layer.chunks)
    if gids := [tile for tile in tiles if isinstance(tile, int)]:
        yield from ((c, np.isin(c.gids, gids)) for layer in layers for c in layer.chunks)


def _answers_to(layer: Layer, name: str) -> bool:
    """A layer goes by its own name, that of a group that it is in, or "Group/Layer"."""
    return name in layer.path or f"{'/'.join(layer.path)}/".startswith(f"{name}/")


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
