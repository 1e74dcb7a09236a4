"""The rows of a roster as the entries of a scenario."""

from __future__ import annotations

import re
from itertools import islice
from typing import Any, NamedTuple

from geomove.core.errors import Fault, ScenarioError, keyword
from geomove.core.fields import read_bearing, read_choice
from geomove.core.names import normal
from geomove.core.plain import plain
from geomove.core.text import brief, counted, trimmed
from geomove.formations.io import army_lists
from geomove.formations.io import roster_columns as columns
from geomove.formations.io.roster_columns import COUNTS, LENGTHS, PLACING, USUAL, Column, Dialect
from geomove.formations.io.spreadsheet import DELIMITERS, Decimals, Row, Spreadsheet
from geomove.formations.model import limits
from geomove.formations.model.pieces import SYMBOLS
from geomove.formations.model.throws import throw_of
from geomove.formations.model.traits import read_traits
from geomove.formations.model.units import Units, read_extent, read_length, read_size, unit_of

_TOTAL = re.compile(r"((sub|grand )?totals?|sum):?", re.IGNORECASE)
_NOTHING = re.compile(r"[-–—]|n/?a|none", re.IGNORECASE)
# East Asian keyboards type digits and signs in a wide form of their own.
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_TOO_MANY = Fault(f"is past the limit of {limits.FORMATIONS:,} formations", fix="Split the table.")
_TEXT = ("name", "side", "order", "fighting", "special_rules")


class Entry(NamedTuple):
    """The `fields` of a formation, as a scenario would hold them, and where they were read."""

    fields: dict[str, Any]
    row: int
    reader: RowReader


class RowReader:
    """Turns one sheet's rows into `entries`, and gathers the `faults` of the others."""

    def __init__(self, sheet: Spreadsheet, units: Units, dialect: Dialect, sideless: bool) -> None:
        """If it may be `sideless`, the sheet's name is the side of its formations."""
        self.sheet, self.units, self._dialect = sheet, units, dialect
        self.columns = dialect.read_header(sheet, sideless)
        self.notices = list(map(sheet.place, dialect.near_misses(sheet.header, self.columns)))
        self.faults: list[Fault] = []
        self.entries: list[Entry] = []
        self._excused: list[Fault] = []
        self._unit_place = columns.unit_column(sheet.header)
        # Titles, totals and repeated headers get some room beyond the limit.
        rows = list(islice(sheet.rows, 2 * limits.FORMATIONS + 1))
        too_many = len(rows) > 2 * limits.FORMATIONS
        rows = [] if too_many else list(filter(self._is_formation, rows))
        if too_many or len(rows) > limits.FORMATIONS:
            raise ScenarioError(_TOO_MANY)
        numeric = (*PLACING, *COUNTS, "base", "height")
        self._decimals = Decimals.of([self._cell(row, key) for row in rows for key in numeric])
        for row in rows:
            self._read(row)
        # A column of which nothing reads is the user's own, unless it may hold misspelt traits.
        ours = {"traits", *(key for entry in self.entries for key in entry.fields)}
        self.notices += [f"{f} It is passed over" for f in self._excused if f.field in ours]

    def _cell(self, row: Row, key: str) -> str:
        column = self.columns.get(key)
        cell = row.cells[column.place] if column and column.place < len(row.cells) else ""
        return cell if key in _TEXT else cell.translate(_FULL_WIDTH)

    def _is_formation(self, row: Row) -> bool:
        """Not the header again, nor a comment, a subtitle or a total."""
        first_number = self._cell(row, "x" if "x" in self.columns else "move")
        comment = row.cells[0].startswith("#") and not re.search(r"\d", first_number)
        if comment or row.cells == self.sheet.header.cells:
            return False
        filled = [cell for cell in row.cells if cell]
        run_together = any(sum(map(cell.count, DELIMITERS)) > 5 for cell in filled)
        signs = ("side", *PLACING) if "x" in self.columns else ("side", "move", "type", "files")
        given = len(filled) > 1 and any(self._cell(row, key) for key in signs)
        total = not self._cell(row, "side") and _TOTAL.fullmatch(filled[0] if filled else "")
        if (run_together and self.sheet.delimiter) or (given and not total):
            return True
        text = f"row {row.number}, {brief(' '.join(filled))}, places no formation"
        self.notices.append(self.sheet.place(text))
        return False

    def _read(self, row: Row) -> None:
        if self.sheet.delimiter and (fault := self._out_of_step(row)):
            self.faults.append(fault)
            return
        known, name = len(self.faults), normal(self._cell(row, "name"))
        placed = any(self._cell(row, key).strip("-–—") for key in "xy")
        needed = ("name", "side", "move", *(PLACING if placed else ()))
        fields: dict[str, Any] = {"side": self.sheet.name}
        for key, column in self.columns.items():
            cell = self._cell(row, key)
            try:
                if cell and (key in needed or key == "order" or not _NOTHING.fullmatch(cell)):
                    fields[key] = self._value(column, cell, row)
                elif key in needed:
                    raise ValueError("Fill it in.")
            except ValueError as error:
                where = f"row {row.number}, {column}" + (
                    f", formation {brief(name)}" if name else ""
                )
                problem = f"is {brief(cell)}" if cell else "is empty"
                faults = self._excused if self._dialect.excuses(key) else self.faults
                faults.append(Fault(problem, self.sheet.place(where), key, str(error)))
        if len(self.faults) == known:
            at = {"at": [fields.pop("x"), fields.pop("y")]} if placed else {}
            self.entries.append(Entry(at | army_lists.expanded(fields), row.number, self))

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
        spare = width - 1 not in {self.columns[key].place for key in USUAL if key in self.columns}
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
        match column.key:
            case "charge_bonus" if throw_of(cell):
                return cell
            case key if key in LENGTHS:
                return self._length(column, cell, row)
            case "move" if self._dialect.army_list and cell in "-–—":
                return 0  # as a list writes a war engine's speed
            case "move" if self._dialect.manoeuvring and (column.unit or unit_of(cell)):
                return self._move_in_ud(column, cell)
            case key if key in COUNTS:
                return plain(columns.read_count(self._decimals.settled(cell)))
            case "points" | "hits_on" | "arrives":
                return columns.read_battle_cell(column.key, cell)
            case "name" if not self.sheet.delimiter:
                return " ".join(cell.splitlines())  # it was wrapped to fit its column
            case "height":
                return plain(columns.read_height(self._decimals.settled(cell)))
            case "facing":
                return read_bearing(self._decimals.settled(cell))
            case "nimble":
                return columns.read_tick(cell)
            case "order":
                return columns.read_order(cell)
            case "fighting":
                return columns.read_enemies(cell)
            case "symbol":
                return read_choice(cell, *SYMBOLS)
            case "traits":
                return read_traits(re.split(r"[\s,;/|+&]+", cell))
            case "type":
                return army_lists.read_type(cell, self._cell(row, "size"))
            case "special_rules":
                return army_lists.read_special_rules(cell)
        return cell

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
            return f"{(read_extent if column.key == 'range' else read_length)(cell)!r} UD"

    def _bare_unit(self, column: Column, row: Row) -> str:
        place = self._unit_place
        beside = None if place is None else columns.unit_in("".join(row.cells[place : place + 1]))
        if unit := column.unit or beside:
            return unit
        if column.key in PLACING:
            other = self.columns["y" if column.key == "x" else "x"]
            theirs = unit_of(self._cell(row, other.key)) or other.unit
            if other.unit and theirs != self.units.unit:
                fix = f"Its heading gives no unit, though {brief(other.heading)} does."
                raise ValueError(f"{fix} Give both the unit, or neither.")
        return self.units.unit
