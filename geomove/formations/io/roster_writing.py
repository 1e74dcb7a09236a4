"""Saving formations as a CSV roster."""

from __future__ import annotations

import os

from geomove.core.errors import BadArgument, warn
from geomove.core.plain import plain
from geomove.core.reading import FilePath
from geomove.core.record import Record
from geomove.core.sheet import write_csv
from geomove.core.text import listed
from geomove.formations.io.roster_columns import LENGTHS, USUAL, Dialect, list_cell
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import position_of
from geomove.formations.model.units import (
    USUAL_UD_MM,
    Units,
)
from geomove.formations.table import Table


def write_roster(state: object, path: FilePath) -> None:
    table = state.now if isinstance(state, Record) else state
    if not isinstance(table, Table):
        raise BadArgument(
            f"{path}: a roster holds formations only. End the name in .toml or .json."
        )
    # Real lengths would read back otherwise wherever the size of a UD is not given again.
    units = Units(table.unit if table.ud_mm == USUAL_UD_MM else "UD")
    rows = [_cells(formation, units) for formation in table.formations]
    columns = Dialect.of(table.rules).fields
    keys = [key for key in columns if key in USUAL or any(key in row for row in rows)]
    noted = LENGTHS if table.unit != "UD" else ()
    header = [f"{key} ({units.unit})" if key in noted else key for key in keys]
    write_csv(path, [header, *([row.get(key, "") for key in keys] for row in rows)])
    fields = dict.fromkeys(key for formation in table.formations for key in formation.to_dict())
    lost = {
        **{f"the formations' {key!r}": key not in (*keys, "at") for key in fields},
        "the terrain": table.terrain,
        "the scenario": any(position_of(table).scenario),
        "the rules": table.rules.to_dict(),
        f"ud_mm = {plain(table.ud_mm)}": table.ud_mm != USUAL_UD_MM,
        "the plays": isinstance(state, Record) and state.plays,
    }
    if names := [name for name, held in lost.items() if held]:
        text = f"a roster cannot hold {listed(names, 'or')}. Save as .toml to keep everything"
        warn(f"{os.fspath(path)}: {text}")


def _cells(formation: Formation, units: Units) -> dict[str, object]:
    """The cells that are not empty, by their columns."""

    def written(length: float) -> object:
        return plain(units.written(length))

    given = formation.to_dict()
    x, y = map(written, formation.at)
    cells = {key: plain(getattr(formation, key, None)) for key in USUAL} | {"x": x, "y": y}
    if "base" in given:
        sides = (
            f"{side} {units.unit}" if not isinstance(side, str) else side
            for side in map(written, formation.base)
        )
        cells["base"] = " x ".join(sides)
    if "layout" in given:
        cells["layout"] = "/".join(formation.layout)
    if formation.order is not None:
        cells["order"] = list_cell(formation.order, " ")
    if formation.nimble:
        cells["nimble"] = "yes"
    for key in given.keys() & {"traits", "fighting"}:
        cells[key] = list_cell(getattr(formation, key), ", ")
    for key in given.keys() & {"range", "charge_bonus"}:
        cells[key] = given[key] if isinstance(given[key], str) else written(given[key])
    if formation.points is not None and round(formation.points, 2) != formation.points:
        given["points"] = f"{formation.points!r}0"  # three decimals would read as thousands
    as_they_are = ("panic", "height", "symbol", "points", "hits_on", "arrives")
    return cells | {key: given[key] for key in as_they_are if key in given}
