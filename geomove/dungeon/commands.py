"""What the dungeon game offers the command line and the reading of files."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from geomove.core import shell
from geomove.core.commands import (
    PIECE,
    Command,
    Game,
    Importer,
    Option,
    destination_option,
    path_option,
)
from geomove.core.entries import Entries
from geomove.core.errors import BadArgument
from geomove.core.reading import FilePath
from geomove.dungeon.pieces import Figure
from geomove.dungeon.state import Dungeon
from geomove.dungeon.tiled.importing import from_tiled
from geomove.dungeon.uvtt import from_uvtt


def from_dict(data: Mapping[str, Any]) -> Dungeon:
    entries = Entries(data, ["map", "walls", "doors", "rules", "figure"])
    given: dict[str, Any] = {key: data.get(key) for key in ("map", "walls", "doors", "rules")}
    figures = entries.pieces("figure", Figure)
    return entries.finish(lambda: Dungeon(figures=figures, **given))


def _tiles(text: str) -> list[str | int]:
    """Digits are a GID. A layer that is called by digits goes in a JSON list: '["1"]'."""
    items = shell.names(text)
    if text.lstrip().startswith("["):
        return items
    return [int(item) if item.isdecimal() else item for item in items]


def _solid(text: str) -> bool | list[str]:
    return {"true": True, "false": False}.get(text.strip().casefold(), shell.names(text))


def _with_no_objects(read: Callable[..., Dungeon]) -> Callable[..., Dungeon]:
    """An importer that also takes --no-objects, as a flag can only say yes."""

    def importer(path: FilePath, no_objects: bool = False, **options: Any) -> Dungeon:
        if no_objects and "objects" in options:
            raise BadArgument("Give either --objects or --no-objects, not both.")
        return read(path, **options | ({"objects": False} if no_objects else {}))

    return importer


_OBJECTS = Option("--objects", "", "Count tile objects and layer offsets, or objects' outlines.")
_NO_OBJECTS = Option("--no-objects", "", "Leave those out, without a warning.")
_FACING = Option("--facing", "WAY", "How it ends: N, E, S or W.")
_ORDER = Option("--order", "NAMES", "The order in which enemies make free attacks.", shell.names)

_TILED = Importer(
    "Tiled",
    "geomove.dungeon.from_tiled",
    _with_no_objects(from_tiled),
    suffixes=(".tmx", ".tmj"),
    key="layers",
    options=(
        Option("--floor", "TILES", "The floor: layers' names or GIDs, with commas.", _tiles),
        Option("--rock", "TILES", "The tiles that are rock, whatever else is there.", _tiles),
        Option("--furniture", "TILES", "The tiles that are furniture.", _tiles),
        Option("--bones", "TILES", "The tiles that are bones.", _tiles),
        Option(
            "--solid",
            "PROPERTY",
            "Rock is any tile with this property; true: with a collision shape.",
            _solid,
        ),
        _OBJECTS,
        _NO_OBJECTS,
    ),
)
_UVTT = Importer(
    "Universal VTT",
    "geomove.dungeon.from_uvtt",
    _with_no_objects(from_uvtt),
    suffixes=(".uvtt", ".dd2vtt", ".df2vtt"),
    key="resolution",
    options=(
        Option("--inside", "SQUARE", "Keep only the floor that this square reaches.", shell.square),
        Option(
            "--open-portals", "KIND", "What open portals are: doors, or windows, which are walls."
        ),
        _OBJECTS,
        _NO_OBJECTS,
    ),
)

GAME = Game(
    "dungeon",
    from_dict,
    commands=(
        Command("report", Dungeon.report),
        Command("check", Dungeon.check, (PIECE, path_option(shell.squares), _FACING, _ORDER)),
        Command("reach", Dungeon.reach, (PIECE,)),
        Command("route", Dungeon.route, (PIECE, destination_option(shell.square), _FACING)),
    ),
    importers=(_TILED, _UVTT),
)
