"""Setting type in millimetres of paper, in the serif face that Matplotlib ships."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

from geomove.core.draw.figures import settings_of
from geomove.core.draw.fonts import add_fallbacks
from geomove.core.draw.look import Look
from geomove.core.language import current_language
from geomove.core.words import joined, number, quantity, worded
from geomove.formations.draw.scale import is_imperial
from geomove.formations.draw.scenery.sketch import MM_A_POINT, Sketch, Sketched
from geomove.formations.model.units import Units

_SERIF = "STIXGeneral"
_SERIF_LARGER = 1.15  # to look as large as the usual face


class Type(NamedTuple):
    """Its `size` is in points."""

    size: float
    colour: str
    bold: bool = False
    italic: bool = False

    @property
    def height(self) -> float:
        """Of a line, in mm."""
        return 1.15 * self.size * MM_A_POINT

    def width(self, text: str) -> float:
        return _measured(text, self.bold, self.italic)[1] * self.size * MM_A_POINT

    def fitting(self, text: str, width: float) -> Type:
        """This type, made smaller if `text` would be wider than that."""
        return self._replace(size=self.size * min(1, width / max(self.width(text), 1e-9)))

    def wrapped(self, text: str, width: float) -> list[str]:
        """In lines that fit. A word is broken only if it is wider than a line by itself."""
        if text.strip() and self.width(text) <= width:
            return [text]
        lines: list[str] = []
        used, space = math.inf, self.width("n n") - self.width("nn")
        for word in filter(None, text.replace("\n", " ").split(" ")):
            for part in self._broken(word, width):
                if (used := used + space + self.width(part)) <= width:
                    lines[-1] += f" {part}"
                else:
                    lines.append(part)
                    used = self.width(part)
        return lines

    def _broken(self, word: str, width: float) -> list[str]:
        parts = [""]
        for letter in word if self.width(word) > width else [word]:
            if parts[-1] and self.width(parts[-1] + letter) > width:
                parts.append("")
            parts[-1] += letter
        return parts


@dataclass(frozen=True)
class Pen:
    """Draws on `ax`, whose unit is `scale` mm. With a `zoom` of 2, each mm is drawn as two."""

    ax: Axes
    scale: float = 1
    zoom: float = 1

    def write(
        self, text: str, at: Any, face: Type, align: str = "left", angle: float = 0, gid: str = ""
    ) -> None:
        """One line, with the middle of its height `at` a point."""
        if not text:
            return
        drop, turn = 0.3 * face.size * MM_A_POINT, math.radians(angle)
        x, y = at[0] + drop * math.sin(turn), at[1] - drop * math.cos(turn)
        font = _measured(text, face.bold, face.italic)[0].copy()
        font.set_size(face.size * self.zoom)
        written = self.ax.text(
            x / self.scale, y / self.scale, text, fontproperties=font, color=face.colour, ha=align,
            rotation=angle, rotation_mode="anchor", parse_math=False, usetex=False, zorder=20,
            in_layout=False, gid=gid or None,
        )  # fmt: skip
        _unhint(add_fallbacks(written))

    def draw(self, sketch: Sketch, zorder: float, gid: str | None = None) -> Sketched:
        return Sketched(self.ax, lambda _: (sketch, self.scale), zorder, gid, zoom=self.zoom)


def set_in_serif(ax: Axes) -> None:
    """Give all that is written so far, such as a title and a legend, the face of a map."""
    for text in ax.findobj(Text):
        text.set(fontfamily=_SERIF, fontsize=_SERIF_LARGER * float(text.get_fontsize()))
        _unhint(add_fallbacks(text))


def _unhint(text: Any) -> None:
    """Fitting letters to pixels would make words wider than they were measured."""
    text.draw = settings_of({"text.hinting": "none"})(text.draw)


def on_parchment(look: Look) -> Look:
    """A map's ground and ink are a little warmer than those of a diagram."""
    if look.in_print:
        return look
    return replace(look, ground=look.part("ground", "#f8f4e6"), ink=look.part("ink", "#2a2622"))


def soft_ink(look: Look) -> str:
    return "#444444" if look.in_print else "#6b6358"


def said(words: object) -> str:
    """A phrase or a name on one line, in the picture's language."""
    return worded(words, current_language()).replace("\n", " ")


def capitalised(words: object) -> str:
    text = said(words)
    return text[:1].upper() + text[1:]


def taped(units: Units, length: float, bare: bool = False) -> str:
    """A length as it is read off a tape: to a quarter or a tenth, with a prime for inches."""
    value = units.from_ud(length)
    places = 2 if abs(4 * value - round(4 * value)) < 1e-6 or value < 1 else 1
    if is_imperial(units):
        return said(joined([number(value, places), "″"], ""))
    return said(number(value, places) if bare else quantity(value, units.unit, places))


@lru_cache(maxsize=4096)
def _measured(text: str, bold: bool, italic: bool) -> tuple[FontProperties, float]:
    """A font that has the letters of `text`, and its width at a size of 1."""
    style: Any = "italic" if italic else "normal"
    font = FontProperties(
        family=[_SERIF], style=style, weight="bold" if bold else "normal", size=10
    )
    drawn = add_fallbacks(Text(text=text, fontproperties=font))
    font = drawn.get_fontproperties()
    width = text_to_path.get_text_width_height_descent(drawn.get_text(), font, False)[0]
    return font, float(width) / 10
