"""The options by which `convert` reads other programs' maps."""

import dataclasses
import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from geomove import dungeon, eidos
from geomove.cli import words
from geomove.cli.options import Source, flag, given, option, read, spelt
from geomove.core.errors import BadArgument
from geomove.core.text import listed
from geomove.files.maps import GEOJSON, TILED, UVTT, MapKind, kind_of_map

_TILES = "Layers' names or GIDs, with commas between."
_TAKEN = {
    TILED: ("floor", "rock", "furniture", "bones"),
    UVTT: ("inside",),
    GEOJSON: ("name", "terrain", "terrains", "place", "y_down", "gap", "rules"),
}


@dataclass(frozen=True)
class Importing:
    floor: str | None = option("--floor", "TILES", _TILES, TILED.title)
    rock: str | None = option("--rock", "TILES", "Likewise. It beats all others.", TILED.title)
    furniture: str | None = option("--furniture", "TILES", "Likewise.", TILED.title)
    bones: str | None = option("--bones", "TILES", "Likewise.", TILED.title)
    inside: str | None = option(
        "--inside", "SQUARE", "Keep only the floor that can be reached from here.", UVTT.title
    )
    name: str | None = option("--name", "PROPERTY", "Of names; NAME if left out.", GEOJSON.title)
    terrain: str | None = option("--terrain", "PROPERTY", "Of terrains.", GEOJSON.title)
    terrains: str | None = option("--terrains", "PAIRS", "Rename them: ocean=sea.", GEOJSON.title)
    place: str | None = option("--place", "PROPERTY", "Of places.", GEOJSON.title)
    y_down: bool = flag("--y-down", "Turn over a map that is drawn in pixels.", GEOJSON.title)
    gap: str | None = option("--gap", "WIDTH", "Join borders this far apart.", GEOJSON.title)
    rules: str | None = option("--rules", "PAIRS", "Other rulings: corners=true.", GEOJSON.title)

    def read(self, source: Source) -> Any:
        """The state that the source's map makes; None if it is no map."""
        path = source.path()
        kind, asked = kind_of_map(path), given(**dataclasses.asdict(self))
        unused = [key for key in asked if kind is None or key not in _TAKEN[kind]]
        unused += given(**vars(source)).keys() - {"file"} if kind else ()
        if unused:
            raise BadArgument(f"{spelt(unused[0])} has no use for {path}. {_takes(kind)}")
        if kind is TILED:
            return dungeon.from_tiled(path, **{k: read(k, v, _tiles) for k, v in asked.items()})
        if kind is UVTT:
            return dungeon.from_uvtt(path, read("inside", self.inside, words.square))
        if kind is GEOJSON:
            parsed = given(
                terrains=read("terrains", self.terrains, words.settings),
                gap=read("gap", self.gap, words.number),
            )
            rules = read("rules", asked.pop("rules", ""), _rules)
            return eidos.from_geojson(path, **eidos.Rules(**rules).to_dict() | asked | parsed)
        return None


def _takes(kind: MapKind | None) -> str:
    if kind is None:
        return "It is for another program's map."
    return f"A {kind.title} map takes {listed(map(spelt, _TAKEN[kind]))}."


def _tiles(text: str) -> list[Any]:
    """Digits are a GID. A layer that is called by digits goes in a JSON list: '["1"]'."""
    items = words.names(text)
    if text.lstrip().startswith("["):
        return items
    return [int(item) if item.isdecimal() else item for item in items]


def _rules(text: str) -> dict[str, Any]:
    rules: dict[str, Any] = words.settings(text)
    for key, value in rules.items():
        with suppress(ValueError, RecursionError):
            rules[key] = json.loads(value)
    return rules
