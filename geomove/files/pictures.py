"""Saving pictures."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from geomove.core.document import Document, printer_of
from geomove.core.drawable import Drawable, keywords_of, paint
from geomove.core.errors import BadArgument
from geomove.core.fields import argument, read_flag, read_list, read_number, read_whole
from geomove.core.options import Options, read_paper
from geomove.core.reading import FilePath
from geomove.core.record import Record, draw_pages, draw_panels
from geomove.core.text import brief
from geomove.core.writing import replacing
from geomove.files.loading import suffix_of
from geomove.formations.battle.battle import Battle, state_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from geomove.core.draw.figures import Painter

# Without a date in it, the same picture is the same file.
_METADATA = {".png": {}, ".pdf": {"CreationDate": None}, ".svg": {"Date": None}}
_MOST_PIXELS = 150_000_000
_MOST_ON_A_PAGE = 24
_OF_PANELS = ("plays", "columns")


def save_picture(
    thing: Drawable | Document | Record | Figure,
    path: FilePath,
    *,
    true_size: bool = False,
    dpi: float = 150,
    **keywords: Any,
) -> None:
    """Draw a state, a result or a record as PNG, PDF or SVG, with the `keywords` of its `plot`.

    With `true_size`, a table printed at 100% is as large as the real one, to lay bases on.
    A Matplotlib figure, such as a page of subplots, is saved at its own size. The PDF of a
    long record, or of a scenario's sheet, may have many pages.
    The file is written whole or not at all.
    """
    from geomove.core.draw.documents import draw_apart
    from geomove.core.draw.figures import saving
    from geomove.core.draw.keys import checking_keys

    if (suffix := suffix_of(path)) not in _METADATA:
        raise BadArgument(f"{path}: end the name in .png, .pdf or .svg.")
    dpi, true_size = argument("dpi", dpi, _read_dpi), argument("true_size", true_size, read_flag)
    with checking_keys():
        if isinstance(thing, Record) and suffix == ".pdf" and not true_size:
            _save_record(thing, path, keywords)
            return
        if isinstance(thing, Document) and suffix == ".pdf" and not true_size:
            pages = draw_apart(printer_of(thing, keywords))
            _save_pdf(pages, path, lettered_like=pages)
            return
        figure = _drawn(thing, true_size, keywords)
    if suffix == ".png" and figure.get_size_inches().prod() * dpi**2 > _MOST_PIXELS:
        fix = "Lower 'dpi', choose a part with 'crop', or save it as PDF."
        raise BadArgument(f"{path}: the limit is {_MOST_PIXELS:,} pixels. {fix}")
    with replacing(path) as draft, saving(figure):
        figure.savefig(draft, format=suffix[1:], dpi=dpi, metadata=_METADATA[suffix])


def plot_page(
    pictures: Iterable[Drawable | tuple[Drawable, Mapping[str, Any]]],
    *,
    columns: int = 2,
    paper: str | tuple[float, float] = "A4",
    title: str | None = None,
    **keywords: Any,
) -> Figure:
    """Draw several pictures on one sheet with one legend, and return the pyplot Figure.

    Each is a state or a result, alone or paired with a dict of `plot`'s keywords. The other
    `keywords` serve for all of them. `paper` is "A3", "A4", "A5", "letter" or (width, height)
    in mm.
    """
    from geomove.core.draw.figures import Paper, lay_out_page, on_screen
    from geomove.core.draw.keys import checking_keys

    panels = [
        _panel(
            thing, {"axes": False, **keywords_of(thing), **keywords, **own}, ("columns", "paper")
        )
        for thing, own in argument("pictures", pictures, _read_pictures)
    ]
    across = min(argument("columns", columns, read_whole, 1), len(panels))
    size = [mm / 25.4 for mm in argument("paper", paper, read_paper)]
    with checking_keys(), on_screen(Paper, figsize=size) as figure:
        lay_out_page(figure, panels, across, title)
    return figure


def picture_words(thing: Drawable | Document, **keywords: Any) -> dict[str, str]:
    """The keys that `words=` may replace in the picture of `thing`, each with its words now."""
    from geomove.core.draw.keys import collecting_keys

    if not isinstance(thing, Drawable | Document):
        raise BadArgument(f"{brief(thing)} has no one picture. Give a state or a result.")
    with collecting_keys() as keys:
        _drawn(thing, False, keywords)
    return dict(sorted(keys.words.items()))


def _panel(
    thing: Drawable, keywords: dict[str, Any], others: tuple[str, ...] = ()
) -> tuple[Painter, Options]:
    """What draws it, and how, given the keywords of its `plot`. `others` are the caller's own."""
    if isinstance(thing, Battle) and (turn := keywords.pop("turn", None)) is not None:
        from geomove.formations.battle.draw import turn_painter

        return turn_painter(state_of(thing), turn), Options.read(keywords, others)
    return partial(paint, thing), Options.read(keywords, others)


def _drawn(thing: object, true_size: bool, keywords: dict[str, Any]) -> Figure:
    from matplotlib.figure import Figure

    from geomove.core.draw.documents import draw_together
    from geomove.core.draw.figures import Diagram, Paper, off_screen

    if isinstance(thing, Figure):
        if true_size or keywords:
            raise BadArgument("A figure is drawn already. Give the options to each 'plot'.")
        return thing
    if isinstance(thing, Drawable):
        return off_screen(*_panel(thing, keywords_of(thing) | keywords), true_size).figure
    if isinstance(thing, Document):
        if true_size:
            raise BadArgument("A sheet is as large as its 'paper'. Draw the map at true size.")
        return draw_together(printer_of(thing, keywords), Paper())
    if not isinstance(thing, Record):
        raise BadArgument(f"{brief(thing)} cannot be drawn. Give a state, a result or a Record.")
    if true_size:
        raise BadArgument("A record's panels have no true size. Draw one of its states.")
    plays, columns = (keywords.pop(keyword, None) for keyword in _OF_PANELS)
    options = Options.read(keywords, _OF_PANELS)
    with options.spoken():
        return draw_panels(Diagram(), thing, options, plays, columns)


def _save_record(record: Record, path: FilePath, keywords: dict[str, Any]) -> None:
    from geomove.core.draw.figures import Diagram, own_settings
    from geomove.core.draw.fonts import add_fallbacks

    plays, columns = (keywords.pop(keyword, None) for keyword in _OF_PANELS)
    options = Options.read(keywords, _OF_PANELS)
    # Its pages are drawn one at a time, so a figure with every letter stands in for them.
    letters = Diagram()
    with own_settings():
        add_fallbacks(letters.text(0, 0, "".join(sorted({*f"{record.to_dict()}{options}"}))))
    with options.spoken():
        _save_pdf(draw_pages(record, options, plays, columns), path, lettered_like=[letters])


def _save_pdf(pages: Iterable[Figure], path: FilePath, lettered_like: Iterable[Figure]) -> None:
    """The kind of font holds for the whole file, and is chosen to suit those figures' letters."""
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    from geomove.core.draw.figures import own_settings, saving

    with (
        replacing(path) as draft,
        own_settings(),
        saving(*lettered_like),
        PdfPages(draft, metadata=_METADATA[".pdf"]) as pdf,
    ):
        for page in pages:
            Figure.savefig(page, pdf, format="pdf")


def _read_pictures(value: object) -> list[tuple[Drawable, Mapping[str, Any]]]:
    fix = "Give a list of states or results, each alone or as (result, {'title': 'A charge'})."
    pictures = []
    for item in [value] if isinstance(value, Drawable) else read_list(value, fix):
        thing, own = (item, {}) if isinstance(item, Drawable) else read_list(item, fix, 2)
        if not (isinstance(thing, Drawable) and isinstance(own, Mapping)):
            raise ValueError(fix)
        pictures.append((thing, own))
    if not 1 <= len(pictures) <= _MOST_ON_A_PAGE:
        raise ValueError(f"Give from 1 to {_MOST_ON_A_PAGE} pictures to a page.")
    return pictures


def _read_dpi(value: object) -> float:
    fix = "Give dots to the inch, from 20 to 2400."
    if not 20 <= (dpi := read_number(value, fix)) <= 2400:
        raise ValueError(fix)
    return dpi
