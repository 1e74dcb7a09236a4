"""Rows and columns of text, for the terminal, a notebook or a spreadsheet."""

from __future__ import annotations

import csv
import html
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from geomove.core.language import ENGLISH
from geomove.core.reading import FilePath
from geomove.core.text import printable
from geomove.core.words import Valued, worded
from geomove.core.writing import write_text

if TYPE_CHECKING:
    from rich.segment import Segments
    from rich.table import Table
    from rich.text import Text

_MOST_WRAPPED = 500  # rows; Rich takes a millisecond over each
_WIDEST = 40
_FORMULA = re.compile(r"'*[=+\-@]")


@dataclass(frozen=True)
class Sheet:
    """A titled table. Every cell is shown as typed, never as markup or a formula.

    The title, columns and cells may be messages, and are then shown in the language of the moment.
    """

    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]

    @property
    def records(self) -> list[dict[str, Any]]:
        """A dict a row, for a DataFrame: numbers are numbers, and the keys are always English."""
        return self._keyed(map(_datum, row) for row in self.rows)

    def to_dict(self) -> dict[str, Any]:
        return {"title": str(self.title), "rows": self._keyed(map(str, row) for row in self.rows)}

    def to_csv(self, path: FilePath, *, numbers: bool = False) -> None:
        """Write the cells as they are shown or, with `numbers`, as `records` has them."""
        rows = [list(map(_datum if numbers else str, row)) for row in self.rows]
        write_csv(path, [self._keys, *rows])

    @property
    def _keys(self) -> list[str]:
        return [worded(column, ENGLISH) for column in self.columns]

    def _keyed(self, rows: Iterable[Iterable[object]]) -> list[dict[str, Any]]:
        keys = self._keys
        return [dict(zip(keys, row, strict=True)) for row in rows]

    def __rich__(self) -> Table | Segments | Text:
        from rich import box
        from rich.segment import Segment, Segments
        from rich.table import Table
        from rich.text import Text

        if len(self.rows) > _MOST_WRAPPED:
            return Segments([Segment(f"{self._unwrapped()}\n")])
        title = Text(str(self.title), style="bold")
        if not self.columns:  # Rich would print nothing at all
            return title
        table = Table(title=title, title_justify="left", box=box.SIMPLE_HEAD, show_edge=False)
        table.min_width = len(title)
        for column in self.columns:
            table.add_column(Text(str(column)), overflow="fold")
        for row in self.rows:
            table.add_row(*(Text(str(cell)) for cell in row))
        return table

    def __str__(self) -> str:
        from rich.console import Console

        if len(self.rows) > _MOST_WRAPPED:
            return self._unwrapped()
        text = io.StringIO()
        Console(file=text, width=120, color_system=None, force_jupyter=False).print(self)
        return "\n".join(line.rstrip() for line in text.getvalue().splitlines())

    def _unwrapped(self) -> str:
        """A line a row. A cell that is far longer than most pushes the rest of its row along."""
        from rich.cells import cell_len

        rows = [list(map(str, row)) for row in (self.columns, *self.rows)]
        widths = [min(max(map(cell_len, cells)), _WIDEST) for cells in zip(*rows, strict=True)]

        def line(row: Sequence[str]) -> str:
            cells = (c + " " * (w - cell_len(c)) for c, w in zip(row, widths, strict=True))
            return f" {'   '.join(cells)}".rstrip()

        rule = "─" * (sum(widths) + 3 * len(widths) - 1)
        return "\n".join([str(self.title), line(rows[0]), rule, *map(line, rows[1:])])

    def __repr__(self) -> str:
        return f"<Sheet {self.title}: {len(self.rows):,} rows>"

    def _repr_html_(self) -> str:
        def line(tag: str, cells: Sequence[str]) -> str:
            style = 'style="text-align:left"'
            return "".join(f"<{tag} {style}>{escaped(cell)}</{tag}>" for cell in cells)

        body = "".join(f"<tr>{line('td', row)}</tr>" for row in self.rows)
        return (
            f'<table class="tex2jax_ignore mathjax_ignore"><caption>{escaped(self.title)}</caption>'
            f"<thead><tr>{line('th', self.columns)}</tr></thead><tbody>{body}</tbody></table>"
        )


def _datum(cell: str) -> object:
    value = cell.value if isinstance(cell, Valued) else cell
    if isinstance(value, Fraction):
        return float(value)
    return str(value) if isinstance(value, str) else value


def escaped(text: str) -> str:
    """Text for HTML. Each dollar sign stands alone, or a notebook would set a formula."""
    return html.escape(printable(str(text))).replace("$", "<span>$</span>")


def write_csv(path: FilePath, rows: Iterable[Sequence[object]]) -> None:
    """Write CSV for a spreadsheet, with an apostrophe before text that it would compute."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    write_text(path, text.getvalue(), "utf-8-sig")  # without the mark, Excel garbles accents


def unguarded(cell: str) -> str:
    """A cell without the apostrophe that `write_csv` put before it."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
