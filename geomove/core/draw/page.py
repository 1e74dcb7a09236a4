"""The parts of a report: one page of HTML that needs no other file, and runs no script."""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from html import escape
from importlib.resources import files
from typing import Any

from geomove.core.draw.figures import Painter, own_settings
from geomove.core.draw.keys import checking_keys
from geomove.core.draw.panels import forgiving, paint_play, paint_state
from geomove.core.draw.pixels import small_png
from geomove.core.draw.reused_figure import ReusedFigure, Size
from geomove.core.drawable import paint
from geomove.core.fields import argument, read_text
from geomove.core.language import current_language, speaking
from geomove.core.narration import Played
from geomove.core.options import Options
from geomove.core.reading import FilePath
from geomove.core.text import printable
from geomove.core.words import Message, joined
from geomove.core.writing import require_suffix, write_text

_CSS_PIXELS_AN_INCH = 100


class Html(str):
    """Markup, as opposed to text that must still be escaped."""


def tag(name: str, /, *content: object, **attributes: object) -> Html:
    """An element. An underscore ends an attribute's name where Python needs it, as in `class_`.

    >>> tag("p", "1 < 2 ", tag("b", "!"), class_="lead", id=None)
    '<p class="lead">1 &lt; 2 <b>!</b></p>'
    """
    given = ((key.rstrip("_").replace("_", "-"), value) for key, value in attributes.items())
    opening = name + "".join(f' {key}="{_escaped(value)}"' for key, value in given if value)
    if name in ("img", "input", "meta"):
        return Html(f"<{opening}>")
    inside = "".join(part if isinstance(part, Html) else _escaped(part) for part in content)
    return Html(f"<{opening}>{inside}</{name}>" + "\n" * (name in ("section", "li", "tr")))


@checking_keys()
@own_settings()
def save_page(path: FilePath, title: str, page: Callable[[str], str]) -> None:
    """Write what `page` makes under that `title`. Its text, unlike a picture's, has rules' ids."""
    require_suffix(path, ".html", ".htm")
    with speaking(replace(current_language(), in_picture=False)):
        write_text(path, page(argument("title", title, read_text)))


def document(title: str, body: Iterable[Html]) -> str:
    head = [
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", Html(_style())),
    ]
    content = tag("head", *head), tag("body", tag("h1", title), *body)
    return f"<!DOCTYPE html>\n{tag('html', *content, lang=current_language().code)}\n"


def fragment(body: Iterable[Html]) -> str:
    """The same for a notebook's cell, with styles that touch nothing outside it."""
    style = f".geomove-page {{ {_style().replace('body {', '& {', 1)} }}"
    # A notebook would set what lies between two dollar signs as a formula.
    inside = Html(re.sub(r"\$(?![^<]*>)", "<span>$</span>", "".join(body)))
    marks = "geomove-page tex2jax_ignore mathjax_ignore"
    return tag("div", tag("style", Html(style)), inside, class_=marks)


class Illustrator:
    """Draws the pictures of one report. A click or a tap enlarges each, and another closes it."""

    def __init__(self, options: Options, dpi: int = _CSS_PIXELS_AN_INCH) -> None:
        self._options, self._reused, self._scale = (
            options,
            ReusedFigure(dpi),
            _CSS_PIXELS_AN_INCH / dpi,
        )

    def picture(self, painter: Painter, description: str, box: Size | None = None) -> Html:
        """With a `box`, in inches, it is drawn to that size, and so its words stay legible."""
        pixels = self._reused.picture(painter, self._options, box)
        source = f"data:image/png;base64,{b64encode(small_png(pixels)).decode()}"
        height, width = (round(self._scale * side) for side in pixels.shape)
        image = tag("img", alt=description, width=width, height=height, src=source)
        switch = tag("input", type="checkbox", aria_label=Message("Enlarge the picture"))
        return tag("label", switch, tag("span", image), class_="picture")

    def objection(
        self, played: Played, around: Callable[[Painter], Painter] | None = None
    ) -> Iterator[Html]:
        """What the planners have against a play, with their better move; nothing if it is sound."""
        if (objection := played.objection) is not None:
            painter = partial(paint, objection.better)
            picture = self.picture(around(painter) if around else painter, objection.text)
            yield tag("aside", tag("p", objection.text), picture, class_="refuted")


def record_page(start: Any, plays: Mapping[int, Played], title: str, options: Options) -> str:
    """The start, each play with its diagram, and the end."""
    illustrator = Illustrator(options)
    around = partial(forgiving, states=[start, *(played.after for played in plays.values())])

    def section(
        heading: str,
        painter: Painter,
        words: Iterable[Html] = (),
        after: Iterable[Html] = (),
        **marks: object,
    ) -> Html:
        picture = illustrator.picture(around(painter), heading)
        return tag("section", tag("h2", heading), *words, picture, *after, **marks)

    body = [tag("p", _summary(plays))]
    body.append(section(Message("The start"), partial(paint_state, start, "")))
    for number, played in plays.items():
        words = [tag("p", line) for line in played.lines[1:]]
        words += [tag("blockquote", played.play.note)] * bool(played.play.note)
        painter, after = partial(paint_play, played, number), illustrator.objection(played, around)
        marks = {"id": f"play-{number}", "class_": "forced" * played.play.forced}
        body.append(section(played.headline(number), painter, words, after, **marks))
    if plays:
        body.append(section(Message("The end"), partial(paint_state, plays[len(plays)].after, "")))
    return document(title, body)


def _style() -> str:
    return files(__package__).joinpath("page.css").read_text(encoding="utf-8")


def _escaped(text: object) -> str:
    return escape(printable(str(text)))


def _summary(plays: Mapping[int, Played]) -> str:
    parts = [Message.plural("{count} play", "{count} plays", count=len(plays))]
    if forced := sum(played.play.forced for played in plays.values()):
        parts.append(Message.plural("{count} forced", "{count} forced", count=forced))
    if refuted := sum(played.objection is not None for played in plays.values()):
        parts.append(Message.plural("{count} refuted", "{count} refuted", count=refuted))
    return joined(parts)
