"""Rows of cells, from the sheets of an .xlsx or .ods workbook."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from itertools import chain, islice

import python_calamine as calamine

from geomove.core import limits
from geomove.core.errors import Fault, ScenarioError
from geomove.core.reading import FilePath, read_bytes
from geomove.formations.io.spreadsheet import HEADER_WITHIN, Row, Spreadsheet, tidy_row

_TOO_BIG = Fault(
    f"is past the limit of {limits.WORKBOOK_BYTES // 1_000_000} MB, unpacked",
    fix="Copy the roster into a workbook of its own.",
)
_SAVE_AGAIN = "Open it in a spreadsheet, and save the roster as .xlsx or CSV, with no password."


def read_workbook(path: FilePath, likeness: Callable[[list[str]], int]) -> Iterator[Spreadsheet]:
    """Each visible sheet that has a header: its first row near the top of greatest `likeness`."""
    content = io.BytesIO(read_bytes(path))
    try:
        parts = zipfile.ZipFile(content).infolist()
        if sum(part.file_size for part in parts) > limits.WORKBOOK_BYTES:
            raise ScenarioError(_TOO_BIG)
        content.seek(0)
        book = calamine.load_workbook(content)
        is_excel = any(part.filename.startswith("xl/") for part in parts)
        for about in book.sheets_metadata:
            if (about.typ, about.visible) == (
                calamine.SheetTypeEnum.WorkSheet,
                calamine.SheetVisibleEnum.Visible,
            ):
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=is_excel)
                rows = _rows(sheet, sheet.merged_cell_ranges if is_excel else [])
                top = list(islice(rows, HEADER_WITHIN))
                scores = [likeness(row.cells) for row in top]
                if any(scores):
                    header, *under = top[scores.index(max(scores)) :]
                    yield Spreadsheet(header, chain(under, rows), name=about.name)
    except (zipfile.BadZipFile, calamine.CalamineError, NotImplementedError) as error:
        fault = Fault(f"cannot be read as a workbook ({error})", fix=_SAVE_AGAIN)
        raise ScenarioError(fault) from None


def _rows(
    sheet: calamine.CalamineSheet, merged: list[tuple[tuple[int, int], tuple[int, int]]]
) -> Iterator[Row]:
    """Those that hold something. A cell that is merged down several rows serves each of them."""
    if sheet.start is None:
        return
    margin, above = [""] * sheet.start[1], Row(0, [])
    spans = [(top, bottom, left) for (top, left), (bottom, _) in merged if bottom > top]
    for index, values in enumerate(sheet.iter_rows(preserve_errors=True, empty_as_none=True)):
        if values.count(None) < len(values):
            cells = [*margin, *map(_text, values)][: limits.CSV_COLUMNS]
            for top, bottom, left in spans:
                if top < above.number <= index <= bottom and left < len(cells):
                    cells[left] = above.cells[left]
            if row := tidy_row(index + 1, cells):
                yield (above := row)


def _text(value: object) -> str:
    if isinstance(value, calamine.CellError):
        return value.value
    if isinstance(value, float):
        # A fourth decimal shows that the point does not part thousands.
        return re.sub(r"(\.\d{3})$", r"\g<1>0", f"{value:.15g}")
    return "" if value is None else str(value)
