"""Saving pictures."""

from __future__ import annotations

import dataclasses
from typing import Any

from geomove.core.drawable import Drawable
from geomove.core.errors import BadArgument
from geomove.core.fields import argument, read_flag, read_number
from geomove.core.names import suggestion
from geomove.core.reading import FilePath
from geomove.core.record import Record
from geomove.core.text import brief
from geomove.core.writing import replacing
from geomove.files.loading import suffix_of

# Without a date in it, the same picture is the same file.
_METADATA = {".png": {}, ".pdf": {"CreationDate": None}, ".svg": {"Date": None}}
_MOST_PIXELS = 150_000_000
_OF_PANELS = ("plays", "columns")


def save_picture(
    thing: Drawable | Record,
    path: FilePath,
    *,
    true_size: bool = False,
    dpi: float = 150,
    **keywords: Any,
) -> None:
    """Draw a state, a result or a record as PNG, PDF or SVG, with the `keywords` of its `plot`.

    With `true_size`, a table printed at 100% is as large as the real one, to lay bases on.
    The file is written whole or not at all.
    """
    from geomove.core.draw.canvas import Options
    from geomove.core.draw.figures import Diagram, off_screen

    if not isinstance(thing, Drawable | Record):
        raise BadArgument(f"{brief(thing)} cannot be drawn. Give a state, a result or a Record.")
    if (suffix := suffix_of(path)) not in _METADATA:
        raise BadArgument(f"{path}: end the name in .png, .pdf or .svg.")
    known = [field.name for field in dataclasses.fields(Options)]
    known += _OF_PANELS if isinstance(thing, Record) else ()
    for keyword in keywords.keys() - known:
        raise BadArgument(f"A picture has no option {keyword!r}. {suggestion(keyword, known)}")
    dpi, true_size = argument("dpi", dpi, _read_dpi), argument("true_size", true_size, read_flag)
    if isinstance(thing, Drawable):
        figure = off_screen(thing._paint, Options(**keywords), true_size).ax.get_figure(root=True)
    elif true_size:
        raise BadArgument("A record's panels have no true size. Draw one of its states.")
    else:
        plays, columns = (keywords.pop(keyword, None) for keyword in _OF_PANELS)
        figure = thing._panels(Diagram(), Options(**keywords), plays, columns)
    assert figure is not None
    if suffix == ".png" and figure.get_size_inches().prod() * dpi**2 > _MOST_PIXELS:
        fix = "Lower 'dpi', choose a part with 'crop', or save it as PDF."
        raise BadArgument(f"{path}: the limit is {_MOST_PIXELS:,} pixels. {fix}")
    with replacing(path) as draft:
        figure.savefig(draft, format=suffix[1:], dpi=dpi, metadata=_METADATA[suffix])


def _read_dpi(value: object) -> float:
    fix = "Give dots to the inch, from 20 to 2400."
    if not 20 <= (dpi := read_number(value, fix)) <= 2400:
        raise ValueError(fix)
    return dpi
