"""Rows of cells, from CSV as spreadsheets save it and as people type it."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from geomove.core import limits
from geomove.core.errors import Fault, ScenarioError
from geomove.core.fields import without_thousands
from geomove.core.sheet import unguarded

WORKBOOKS = (".xlsx", ".xlsm", ".ods")
DELIMITERS = ",;\t|"
HEADER_WITHIN = 100  # rows that hold something
_A_ROW_EACH = "Give each formation a row."
_THREE_DIGITS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([.,])\d{3}(?![\d.,eE])")
_DECIMAL = re.compile(r"\d([.,])\d")
_RULE = re.compile(r"[-=:+_ ]*")


class Row(NamedTuple):
    """`number` is the line of the file on which the row starts."""

    number: int
    cells: list[str]


@dataclass(frozen=True)
class Spreadsheet:
    """A CSV file has a `delimiter`, and a sheet of a workbook has a `name`."""

    header: Row
    rows: Iterator[Row]
    delimiter: str = ""
    name: str = ""

    def place(self, rows: str) -> str:
        """Some rows of this sheet, in a message."""
        return f"sheet {self.name!r}, {rows}" if self.name else rows


def read_spreadsheet(text: str, likeness: Callable[[list[str]], int]) -> Spreadsheet | None:
    """The rows under the header: the first of those near the top with the greatest `likeness`."""
    named = re.match(r"""\s*"?sep=([^"\n])""", text, re.IGNORECASE)
    best, found = (0, 0), None
    for delimiter in dict.fromkeys((named[1] if named else "") + DELIMITERS):
        # Line by line, so that a stray quote in a title cannot swallow the header.
        lines = (
            (n, line) for n, line in enumerate(_lines(text), 1) if line.strip(f"{DELIMITERS} \n")
        )
        for number, line in islice(lines, HEADER_WITHIN):
            cells = next(_rows(iter([line]), delimiter, number), Row(number, [])).cells
            if (score := (likeness(cells), -number)) > best:
                best, found = score, (number, delimiter)
    if found is None:
        return None
    number, delimiter = found
    rows = _rows(islice(_lines(text), number - 1, None), delimiter, number)
    return Spreadsheet(next(rows), rows, delimiter)


@dataclass(frozen=True)
class Decimals:
    """The `marks` that a file's numbers show, beyond doubt, to be decimal."""

    marks: frozenset[str]

    @classmethod
    def of(cls, cells: list[str]) -> Decimals:
        numbers = without_thousands(";".join(cells))
        return cls(frozenset(_DECIMAL.findall(_THREE_DIGITS.sub(" ", numbers))))

    def settled(self, cell: str, thousands_likely: bool = False) -> str:
        """`cell` with a decimal point. Raises ValueError if its mark may part thousands.

        >>> Decimals.of(["8,5", "10,125"]).settled("10,125 cm")
        '10.125 cm'
        """
        cell = without_thousands(cell)
        for found in _THREE_DIGITS.finditer(cell):
            mark = found[1]
            unsure = mark == "," or thousands_likely or self.marks == {","}
            if unsure and mark not in self.marks:
                whole, decimal = found[0].replace(mark, ""), f"{found[0]}0"
                raise ValueError(f"The {mark!r} may part thousands: write {whole} or {decimal}.")
        return re.sub(r"(?<=\d),(?=\d)", ".", cell)


def column_letters(index: int) -> str:
    """
    >>> column_letters(0), column_letters(27)
    ('A', 'AB')
    """
    before, last = divmod(index, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def tidy_row(number: int, cells: list[str]) -> Row | None:
    """None if the row holds nothing: it is empty, or a line ruled across."""
    if _RULE.fullmatch("".join(cells).strip()):
        return None
    if any(cells[limits.CSV_COLUMNS :]):
        problem = f"is past the limit of {limits.CSV_COLUMNS:,} columns"
        raise ScenarioError(Fault(problem, f"row {number}", fix=_A_ROW_EACH))
    return Row(number, [cell and _text(cell) for cell in cells[: limits.CSV_COLUMNS]])


def _lines(text: str) -> Iterator[str]:
    for number, line in enumerate(re.finditer(r"[^\n]*\n|[^\n]+", text), 1):
        if number > limits.CSV_LINES:
            problem = f"is past the limit of {limits.CSV_LINES:,} lines"
            raise ScenarioError(Fault(problem, fix="Delete the empty rows."))
        if line.end() - line.start() > limits.CSV_LINE_LENGTH:
            problem = f"is past the limit of {limits.CSV_LINE_LENGTH:,} characters"
            raise ScenarioError(Fault(problem, f"row {number}", fix=_A_ROW_EACH))
        yield line[0]


def _rows(lines: Iterator[str], delimiter: str, first: int) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != " ")
    number = first
    try:
        for cells in reader:
            if row := tidy_row(number, cells):
                yield row
            number = first + reader.line_num
    except csv.Error as error:
        fix = 'Look for a quote (") left open.'
        raise ScenarioError(
            Fault(f"is not valid CSV ({error})", f"row {number}", fix=fix)
        ) from None


def _text(cell: str) -> str:
    cell = cell.strip().strip("\u200b\ufeff")
    # Exports write ="007" to keep a spreadsheet from taking text for a number.
    return cell[2:-1] if re.fullmatch(r'="[^"]*"', cell) else unguarded(cell)
