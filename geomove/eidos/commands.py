"""What Eidos offers the command line and the reading of files."""

from __future__ import annotations

from collections.abc import Mapping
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
from geomove.core.errors import ScenarioError
from geomove.core.reading import FilePath
from geomove.eidos.atlas import MOST_EIDOS, TOO_MANY
from geomove.eidos.geojson import from_geojson
from geomove.eidos.pieces import Being, Eido, Pair, Rules, read_pairs
from geomove.eidos.world import World


def from_dict(data: Mapping[str, Any]) -> World:
    listed = data.get("eido")
    if isinstance(listed, list | tuple) and len(listed) > MOST_EIDOS:
        raise ScenarioError(TOO_MANY)
    entries = Entries(data, ("links", "cuts", "rules", "eido", "being"))
    rules = entries.rules(Rules)
    none: tuple[Pair, ...] = ()
    links, cuts = (entries.value(key, read_pairs, none) for key in ("links", "cuts"))
    beings = entries.pieces("being", Being)
    known = len(entries.faults)
    eidos = entries.pieces("eido", Eido)
    if len(entries.faults) > known:
        entries.refuse()  # with an Eido missing, all that names it would look wrong too
    return entries.finish(lambda: World(eidos, beings, links, cuts, rules))


def _read_geojson(path: FilePath, rules: Mapping[str, Any] | None = None, **options: Any) -> World:
    # Building the Rules first keeps a ruling from passing for one of the other keywords.
    return from_geojson(path, **Rules(**(rules or {})).to_dict() | options)


_POINTS = Option("--points", "N", "Its points; those of the best roll if left out.", shell.number)
_ROLLS = Option("--rolls", "DICE", "The being's die, as it fell.", shell.numbers)
_IGNORE = Option("--ignore", "NAMES", "The beings that it passes by.", shell.names)
_AVOID_HOSTILE = Option("--avoid-hostile", "", "Keep clear of hostile beings.")

_GEOJSON = Importer(
    "GeoJSON",
    "geomove.eidos.from_geojson",
    _read_geojson,
    suffixes=(".geojson",),
    key="features",
    options=(
        Option("--name", "PROPERTY", "The property that holds names; NAME if left out."),
        Option("--terrain", "PROPERTY", "The property that holds terrains."),
        Option("--terrains", "PAIRS", "Rename terrains: ocean=sea.", shell.settings),
        Option("--place", "PROPERTY", "The property that holds places."),
        Option("--y-down", "", "Turn over a map whose y runs downwards, as pixels do."),
        Option("--gap", "WIDTH", "Join borders this far apart.", shell.number),
        Option("--rules", "PAIRS", "Other rulings: corners=true.", shell.rulings),
    ),
)

GAME = Game(
    "eidos",
    from_dict,
    commands=(
        Command("report", World.report),
        Command("check", World.check, (PIECE, path_option(shell.names), _POINTS, _IGNORE, _ROLLS)),
        Command("reach", World.reach, (PIECE, _POINTS, _ROLLS)),
        Command("route", World.route, (PIECE, destination_option(), _POINTS, _AVOID_HOSTILE)),
    ),
    importers=(_GEOJSON,),
    most_entries={"eido": (MOST_EIDOS, "Eidos")},
)
