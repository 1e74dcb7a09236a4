"""The rows of a roster as the entries of a scenario."""

from __future__ import annotations

import dataclasses
import re
from itertools import islice
from typing import Any

from geomove.core.errors import Fault, ScenarioError, keyword
from geomove.core.fields import read_bearing
from geomove.core.names import normal
from geomove.core.plain import plain
from geomove.core.text import brief, counted, listed, trimmed
from geomove.formations.io import roster_columns as columns
from geomove.formations.io.roster_columns import COUNTS, LENGTHS, NEEDED, Column
from geomove.formations.io.spreadsheet import DELIMITERS, Decimals, Row, Spreadsheet
from geomove.formations.model import limits
from geomove.formations.model.units import (
    Units,
    read_length,
    read_size,
    unit_of,
)

_TOTAL = re.compile(r"((sub|grand )?totals?|sum):?", re.IGNORECASE)
# East Asian keyboards type digits and signs in a wide form of their own.
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_TOO_MANY = Fault(f"is past the limit of {limits.FORMATIONS:,} formations", fix="Split the table.")


class RowReader:
    """Turns rows into the `entries` of a scenario, and gathers the `faults` of the others."""

    def __init__(self, sheet: Spreadsheet, units: Units, manoeuvring: bool) -> None:
        self.sheet, self.units, self._manoeuvring = sheet, units, manoeuvring
        self.columns = columns.read_header(sheet.header, manoeuvring)
        self.notices = list(columns.near_misses(sheet.header, self.columns, manoeuvring))
        self.faults: list[Fault] = []
        self.entries: list[dict[str, Any]] = []
        self._numbers: dict[str, list[int]] = {}
        self._unit_place = columns.unit_column(sheet.header)
        # Titles, totals and repeated headers get some room beyond the limit.
        rows = list(islice(sheet.rows, 2 * limits.FORMATIONS + 1))
        too_many = len(rows) > 2 * limits.FORMATIONS
        rows = [] if too_many else list(filter(self._is_formation, rows))
        if too_many or len(rows) > limits.FORMATIONS:
            raise ScenarioError(_TOO_MANY)
        numeric = (*LENGTHS, *COUNTS, "facing", "height")
        self._decimals = Decimals.of([self._cell(row, key) for row in rows for key in numeric])
        for row in rows:
            self._read(row)

    def located(self, fault: Fault) -> Fault:
        """A fault of the scenario, as one of the roster."""
        if not (numbers := self._numbers.get(fault.entry)):
            return fault
        where = [f"{'rows' if len(numbers) > 1 else 'row'} {listed(numbers)}"]
        where += [str(self.columns[fault.field])] if fault.field in self.columns else []
        fault = dataclasses.replace(fault, entry=", ".join([*where, fault.entry]))
        if fault.field != "at":
            return fault
        problem = re.sub(r"^(\w+)s it", r"and 'y' \1 it", fault.problem)
        return Fault(problem, fault.entry, "x", fault.fix.replace("'at'", "(x, y)"))

    def _cell(self, row: Row, key: str) -> str:
        column = self.columns.get(key)
        cell = row.cells[column.place] if column and column.place < len(row.cells) else ""
        return cell if key in ("name", "side", "order") else cell.translate(_FULL_WIDTH)

    def _is_formation(self, row: Row) -> bool:
        """Not the header again, nor a comment, a subtitle or a total."""
        comment = row.cells[0].startswith("#") and not re.search(r"\d", self._cell(row, "x"))
        if comment or row.cells == self.sheet.header.cells:
            return False
        filled = [cell for cell in row.cells if cell]
        run_together = any(sum(map(cell.count, DELIMITERS)) > 5 for cell in filled)
        placed = len(filled) > 1 and any(self._cell(row, key) for key in NEEDED[1:5])
        total = not self._cell(row, "side") and _TOTAL.fullmatch(filled[0] if filled else "")
        if run_together or (placed and not total):
            return True
        self.notices.append(f"row {row.number}, {brief(' '.join(filled))}, places no formation")
        return False

    def _read(self, row: Row) -> None:
        if fault := self._out_of_step(row):
            self.faults.append(fault)
            return
        known, name = len(self.faults), normal(self._cell(row, "name"))
        entry = f"formation {brief(name)}"
        fields: dict[str, Any] = {}
        for key, column in self.columns.items():
            cell = self._cell(row, key)
            where = f"row {row.number}, {column}" + (f", {entry}" if name else "")
            try:
                if cell:
                    fields[key] = self._value(column, cell, row)
                elif key in NEEDED and key not in ("files", "ranks"):
                    raise ValueError("Fill it in.")
            except ValueError as error:
                problem = f"is {brief(cell)}" if cell else "is empty"
                self.faults.append(Fault(problem, where, key, str(error)))
        if len(self.faults) == known:
            self.entries.append({"at": [fields.pop("x"), fields.pop("y")], **fields})
            for spelling in {entry, f"formation {name!r}"}:
                self._numbers.setdefault(spelling, []).append(row.number)

    def _out_of_step(self, row: Row) -> Fault | None:
        """A fault if the row's cells may not be under their own headings."""
        header, delimiter, entry = (
            self.sheet.header.cells,
            self.sheet.delimiter,
            f"row {row.number}",
        )
        for cell in row.cells:
            if "\n" in cell and cell.count(delimiter) >= len(self.columns) - 1:
                fix = "Close it, or take it out."
                return Fault('opens a quote (") that runs on into the next row', entry, fix=fix)
        if sum(map(bool, row.cells)) == 1:
            fix = f"Part its cells with {delimiter!r}, as in the header, and quote each by itself."
            return Fault("is all in one cell", entry, fix=fix)
        width = max(place for place, cell in enumerate(header, 1) if cell)
        spare = width - 1 not in {self.columns[key].place for key in NEEDED if key in self.columns}
        # One comma too many pushes a number into a last column that would have been empty.
        pushed = len(row.cells) > len(header) and spare and row.cells[width - 1].isdigit()
        spilt = any(row.cells[len(header) :])
        unheaded = len(row.cells) > width and row.cells[width].isdigit()
        if spilt or (delimiter == "," and (pushed or unheaded)):
            fix = f"Put quotes round any cell that holds a {delimiter!r}"
            fix += ', such as "10,5" with a decimal comma.' if delimiter == "," else "."
            problem = f"has {counted(len(row.cells), 'cell')} under {counted(width, 'heading')}"
            return Fault(problem, entry, fix=fix)
        return None

    def _value(self, column: Column, cell: str, row: Row) -> object:
        if column.key in LENGTHS:
            return self._length(column, cell, row)
        if column.key == "move" and self._manoeuvring and (column.unit or unit_of(cell)):
            return self._move_in_ud(column, cell)
        if column.key == "height":
            return plain(columns.read_height(self._decimals.settled(cell)))
        if column.key == "nimble":
            return columns.read_tick(cell)
        if column.key in COUNTS:
            return plain(columns.read_count(self._decimals.settled(cell)))
        if column.key == "facing":
            return read_bearing(self._decimals.settled(cell))
        return columns.read_order(cell) if column.key == "order" else cell

    def _move_in_ud(self, column: Column, cell: str) -> int:
        with Units(column.unit or "UD", self.units.ud_mm).reading(bare=True):
            length = read_length(self._decimals.settled(cell))
        if abs(length - round(length)) > 1e-9:
            inches = keyword("ud_mm", "25.4 mm")
            fix = f"Give a whole number of UD; for a game in inches, give {inches}."
            raise ValueError(f"That is {trimmed(length)} UD. {fix}")
        return round(length)

    def _length(self, column: Column, cell: str, row: Row) -> object:
        """A length, or a base's two, as text in UD. A cell's own unit beats its heading's."""
        unit = unit_of(cell) or self._bare_unit(column, row)
        # Nobody tapes to a thousandth of a mm, and where cells end in ";", 1.200 is 1200.
        cell = self._decimals.settled(cell, unit == "mm" and self.sheet.delimiter == ";")
        with Units(unit, self.units.ud_mm).reading(bare=True):
            if column.key == "base":
                return [f"{length!r} UD" for length in read_size(cell)]
            return f"{read_length(cell)!r} UD"

    def _bare_unit(self, column: Column, row: Row) -> str:
        place = self._unit_place
        beside = None if place is None else columns.unit_in("".join(row.cells[place : place + 1]))
        if unit := column.unit or beside:
            return unit
        if column.key != "base":
            other = self.columns["y" if column.key == "x" else "x"]
            theirs = unit_of(self._cell(row, other.key)) or other.unit
            if other.unit and theirs != self.units.unit:
                fix = f"Its heading gives no unit, though {brief(other.heading)} does."
                raise ValueError(f"{fix} Give both the unit, or neither.")
        return self.units.unit
