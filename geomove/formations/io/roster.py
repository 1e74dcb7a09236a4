"""CSV rosters: a row for each formation."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from typing import Any

from geomove.core.errors import BadArgument, Fault, ScenarioError, keyword, warn
from geomove.core.fields import argument
from geomove.core.plain import plain
from geomove.core.reading import FilePath, read_text
from geomove.core.record import Record
from geomove.core.sheet import write_csv
from geomove.core.text import listed
from geomove.formations.io import roster_columns as columns
from geomove.formations.io import schema
from geomove.formations.io.roster_columns import LENGTHS, MANOEUVRING, NEEDED, OPTIONAL, Column
from geomove.formations.io.roster_rows import RowReader
from geomove.formations.io.spreadsheet import read_spreadsheet
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import motion_class, position_of
from geomove.formations.model.rulings import Rules
from geomove.formations.model.units import (
    USUAL_UD_MM,
    Units,
    read_size,
    read_ud_mm,
    read_unit,
    unit_of,
)
from geomove.formations.table import Table

_NO_HEADER = Fault("has no header", fix=f"Head its columns {listed(NEEDED)}.")


def read_roster(
    path: FilePath,
    settings: Mapping[str, Any],
    rules: Mapping[str, Any],
    snap: float | str | None,
    encoding: str | None,
) -> Table:
    """`settings` are what a scenario would hold at its top: `table`, `unit` and `ud_mm`."""
    units = Units(
        argument("unit", settings.get("unit", "UD"), read_unit),
        argument("ud_mm", settings.get("ud_mm", USUAL_UD_MM), read_ud_mm),
    )
    with units.reading():
        manoeuvring = _manoeuvres(_read_rules(rules))
    text = read_text(path, encoding)
    if (sheet := read_spreadsheet(text, columns.likeness)) is None:
        raise ScenarioError(_NO_HEADER)
    reader = RowReader(sheet, units, manoeuvring)
    if "table" not in settings:
        fix = f"A roster does not hold the table's size. Give it, as {keyword('table', (30, 20))}."
        raise ScenarioError([Fault("is missing", field="table", fix=fix), *reader.faults])
    with units.reading(bare=True):
        argument("table", settings["table"], read_size)
    try:
        with warnings.catch_warnings(action="ignore") if reader.faults else nullcontext():
            table = schema.from_dict(
                {**settings, "rules": rules, "formation": reader.entries}, snap
            )
    except ScenarioError as error:
        reader.faults += map(reader.located, error.faults)
    if reader.faults:
        raise ScenarioError(reader.faults)
    for notice in (*reader.notices, *_doubt_of_size(table, settings, reader.columns["x"])):
        warn(f"{os.fspath(path)}: {notice}")
    return table


def write_roster(state: object, path: FilePath) -> None:
    table = state.now if isinstance(state, Record) else state
    if not isinstance(table, Table):
        raise BadArgument(
            f"{path}: a roster holds formations only. End the name in .toml or .json."
        )
    # Real lengths would read back otherwise wherever the size of a UD is not given again.
    units = Units(table.unit if table.ud_mm == USUAL_UD_MM else "UD")
    rows = [_cells(formation, units) for formation in table.formations]
    optional = (*OPTIONAL, *(MANOEUVRING if _manoeuvres(table.rules) else ()))
    keys = [*NEEDED, *(key for key in optional if any(key in row for row in rows))]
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


def _manoeuvres(rules: Rules) -> bool:
    return motion_class(rules.motion).move_is_length


def _read_rules(rules: Mapping[str, Any]) -> Rules:
    try:
        return Rules(**rules)
    except ScenarioError as error:  # the fault is the caller's, and not the file's
        raise BadArgument(str(error)) from None


def _doubt_of_size(table: Table, settings: Mapping[str, Any], x: Column) -> Iterator[str]:
    """A notice if the table's bare size would fit the formations in the roster's unit too."""
    size = settings["table"]
    parts = [size] if isinstance(size, str) else size
    if "unit" in settings or x.unit in (None, "UD") or any(unit_of(str(p)) for p in parts):
        return
    width, depth = map(Units(x.unit or "UD", table.ud_mm).to_ud, table.size)
    if table.formations and all(f.at[0] <= width and f.at[1] <= depth for f in table.formations):
        fix = f"If it is in {x.unit}, give {keyword('unit', x.unit)} too"
        yield f"the table's size is read in UD. {fix}"


def _cells(formation: Formation, units: Units) -> dict[str, object]:
    """The cells that are not empty, by their columns."""

    def written(length: float) -> object:
        return plain(units.written(length))

    given = formation.to_dict()
    x, y = map(written, formation.at)
    cells = {key: plain(getattr(formation, key, None)) for key in NEEDED} | {"x": x, "y": y}
    if "base" in given:
        sides = (
            f"{side} {units.unit}" if not isinstance(side, str) else side
            for side in map(written, formation.base)
        )
        cells["base"] = " x ".join(sides)
    if "layout" in given:
        cells["layout"] = "/".join(formation.layout)
    if formation.order is not None:
        cells["order"] = columns.order_cell(formation.order)
    if formation.nimble:
        cells["nimble"] = "yes"
    return cells | {key: given[key] for key in ("panic", "height") if key in given}
