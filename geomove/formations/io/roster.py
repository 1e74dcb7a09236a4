"""Rosters: a row for each formation, in CSV or in a workbook."""

from __future__ import annotations

import dataclasses
import os
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from geomove.core.errors import BadArgument, Fault, ScenarioError, keyword, warn
from geomove.core.fields import argument
from geomove.core.names import folded, normal
from geomove.core.reading import FilePath, read_text
from geomove.core.text import brief, listed, trimmed
from geomove.formations.io import army_lists, schema
from geomove.formations.io.roster_columns import Dialect
from geomove.formations.io.roster_rows import Entry, RowReader
from geomove.formations.io.spreadsheet import WORKBOOKS, read_spreadsheet
from geomove.formations.model.house import supplying
from geomove.formations.model.position import position_of
from geomove.formations.model.rulings import Rules, usual_units
from geomove.formations.model.units import (
    Assumed,
    Units,
    read_size,
    read_ud_mm,
    read_unit,
    unit_of,
)
from geomove.formations.table import Table


def read_roster(
    path: FilePath,
    settings: Mapping[str, Any],
    rules: Mapping[str, Any],
    snap: float | str | None,
    encoding: str | None,
) -> Table:
    """`settings` are the `table`'s size and its `ud_mm`, or the Table to go `onto`; and `unit`."""
    onto: Table | None = settings.get("onto")
    usual = usual_units(rules) if onto is None else position_of(onto).units
    units = Units(
        argument("unit", settings.get("unit", usual.unit), read_unit),
        argument("ud_mm", settings.get("ud_mm", usual.ud_mm), read_ud_mm),
    )
    try:
        with units.reading():
            onto = onto.with_rules(**rules) if onto is not None and rules else onto
            dialect = Dialect.of(
                Rules(**rules) if onto is None else onto.rules, rules.get("preset")
            )
    except ScenarioError as error:  # the fault is the caller's, and not the file's
        raise BadArgument(str(error)) from None
    readers, notices = _readers(path, encoding, units, dialect)
    entries = [entry for reader in readers for entry in reader.entries]
    faults = [fault for reader in readers for fault in reader.faults]
    if onto is None:
        _check_size(settings, units, faults)
    if dialect.army_list:
        names = [normal(entry.fields["name"]) for entry in entries]
        taken = () if onto is None else position_of(onto).pieces
        for entry, name in zip(entries, army_lists.numbered(names, taken), strict=True):
            entry.fields["name"] = name
    try:
        with warnings.catch_warnings(action="ignore") if faults else nullcontext():
            table = _table(onto, {**settings, "rules": rules}, entries, snap)
    except ScenarioError as error:
        faults += _located(error.faults, entries)
    if faults:
        raise ScenarioError(faults)
    for notice in (*notices, *_doubts(table, settings, dialect, entries)):
        warn(f"{os.fspath(path)}: {notice}")
    return table


def _readers(
    path: FilePath, encoding: str | None, units: Units, dialect: Dialect
) -> tuple[list[RowReader], list[str]]:
    """One for each sheet that is a roster, and all that there is to warn of."""
    if Path(path).suffix.lower() in WORKBOOKS:
        from geomove.formations.io.workbook import read_workbook

        sheets = list(read_workbook(path, dialect.likeness))
    else:
        sheets = list(filter(None, [read_spreadsheet(read_text(path, encoding), dialect.likeness)]))
    if not sheets:
        raise ScenarioError(Fault("has no header", fix=f"Head its columns {dialect.needed}."))
    likest = max(dialect.likeness(sheet.header.cells) for sheet in sheets)
    readers, notices = list[RowReader](), list[str]()
    for sheet in sheets:
        try:
            readers.append(RowReader(sheet, units, dialect, sideless=len(sheets) > 1))
            notices += readers[-1].notices
        except ScenarioError as error:
            # A sheet of players or of scores has a name and a side too. A second army has more.
            if (likeness := dialect.likeness(sheet.header.cells)) > 2 or likeness == likest:
                raise
            notices.append(f"{error.faults[0]} That sheet is passed over")
    return readers, notices


def _check_size(settings: Mapping[str, Any], units: Units, faults: list[Fault]) -> None:
    if "table" not in settings:
        fix = (
            f"A roster does not hold the table's size. Give it, as {keyword('table', (30, 20))},"
            f" or give a scenario to set it on, with {keyword('onto')}."
        )
        raise ScenarioError([Fault("is missing", field="table", fix=fix), *faults])
    with units.reading(bare=True):
        argument("table", settings["table"], read_size)


def _table(
    onto: Table | None, bare: dict[str, Any], entries: list[Entry], snap: float | str | None
) -> Table:
    """The entries on that table, or else on a `bare` one."""
    data = bare if onto is None else onto.to_dict()
    pieces = () if onto is None else (*onto.deployment, *onto.objectives)
    sides = {folded(piece.side): piece.side for piece in pieces if piece.side}  # type: ignore[attr-defined]
    formations, unplaced = list(data.get("formation", [])), set()
    for fields, _, _ in entries:
        fields = fields | {"side": sides.get(folded(fields["side"]), fields["side"])}
        if "at" not in fields:
            unplaced.add(normal(fields["name"]))
            fields |= {"at": (0, 0), "facing": 0}
        formations.append(fields)
    with supplying(None if onto is None else onto.rules.house):
        return schema.from_dict({**data, "formation": formations}, snap, unplaced)


def _located(faults: Iterable[Fault], entries: list[Entry]) -> Iterator[Fault]:
    """Faults of the scenario, as faults of the roster."""
    rows_of: dict[str, dict[RowReader, list[int]]] = {}
    for fields, row, reader in entries:
        name = normal(fields["name"])
        for spelling in {f"formation {brief(name)}", f"formation {name!r}"}:
            rows_of.setdefault(spelling, {}).setdefault(reader, []).append(row)
    for fault in faults:
        where = []
        for reader, rows in rows_of.get(fault.entry, {}).items():
            where += [reader.sheet.place(f"{'rows' if len(rows) > 1 else 'row'} {listed(rows)}")]
            where += [str(reader.columns[fault.field])] if fault.field in reader.columns else []
        entry = ", ".join([*where, fault.entry])
        if fault.field == "at" and where:
            problem = re.sub(r"^(\w+)s it", r"and 'y' \1 it", fault.problem)
            yield Fault(problem, entry, "x", fault.fix.replace("'at'", "(x, y)"))
        else:
            yield dataclasses.replace(fault, entry=entry)


def _doubts(
    table: Table, settings: Mapping[str, Any], dialect: Dialect, entries: list[Entry]
) -> Iterator[str]:
    """Notices of what was read in a way that the roster's author may not have meant."""
    for fields, row, reader in entries:
        name = normal(fields["name"])
        if "at" not in fields and fields.get("facing") not in (None, table[name].facing):
            place = reader.sheet.place(f"row {row}")
            yield f"{place}, {name!r}, has a facing but no x and y, so it faces as its army does"
    if dialect.army_list and "onto" in settings and isinstance(table.ud_mm, Assumed):
        fix = "For inches, give the table ud_mm = 25.4"
        yield f"a speed is read in UD of {trimmed(table.ud_mm)} mm. {fix}"
    x = entries[0].reader.columns.get("x") if entries else None
    if x and x.unit not in (None, "UD", table.unit) and not settings.keys() & {"unit", "onto"}:
        size = settings["table"]
        bare = not any(unit_of(str(part)) for part in ([size] if isinstance(size, str) else size))
        units = position_of(table).units
        width, depth = (
            Units(x.unit or "UD", table.ud_mm).to_ud(units.from_ud(n)) for n in table.size
        )
        if bare and all(f.at[0] <= width and f.at[1] <= depth for f in table.formations):
            fix = f"If it is in {x.unit}, give {keyword('unit', x.unit)} too"
            yield f"the table's size is read in {table.unit}. {fix}"
