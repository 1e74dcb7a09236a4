"""Making any text drawable: no control characters, and a font for each letter, such as Chinese."""

from __future__ import annotations

import re
import warnings
from functools import cache
from typing import TypeVar

import matplotlib as mpl
from matplotlib.font_manager import findfont, fontManager
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from geomove.core.errors import warn
from geomove.core.text import printable

T = TypeVar("T", bound=Text)


def drawable_text(text: str) -> str:
    """No font has a glyph for a control character, nor for a tab."""
    return re.sub("[\t\r]", " ", printable(text))


def add_fallbacks(text: T) -> T:
    """Let `text` fall back on installed fonts that have its letters. Warn once if none does."""
    text.set_text(words := drawable_text(text.get_text()))
    if words.isascii():
        return text
    own = _letters_of(findfont(text.get_fontproperties()))
    families = dict.fromkeys(text.get_fontfamily())
    for letter in sorted({ord(letter) for letter in words if letter.isprintable()} - own):
        if family := _family_with(letter):
            families[family] = None
        else:  # Matplotlib would warn of each one, each time that it is drawn
            warnings.filterwarnings("ignore", f"Glyph {letter} ", UserWarning)
            _warn_once_of_boxes()
    text.set_fontfamily(list(families))
    return text


def falls_back(text: Text) -> bool:
    return len(text.get_fontfamily()) > 1


@cache
def _family_with(letter: int) -> str | None:
    """An upright font of ordinary weight, and without serifs if one will do."""
    for font in sorted(fontManager.ttflist, key=lambda f: ("Sans" not in f.name, "Mono" in f.name)):
        ordinary = font.style == "normal" and font.weight in (400, 500)
        # Last Resort has a box for every letter.
        if ordinary and "Last Resort" not in font.name and letter in _letters_of(font.fname):
            return font.name
    return None


@cache
def _letters_of(path: str) -> frozenset[int]:
    try:
        return frozenset(FT2Font(str(path)).get_charmap())
    except (OSError, RuntimeError):  # damaged, or removed since Matplotlib listed it
        return frozenset()


@cache
def _warn_once_of_boxes() -> None:
    warn(
        "Some letters are drawn as boxes, since Matplotlib knows no font that has them. Install "
        "one, such as Noto Sans CJK for Chinese and Japanese. Then delete Matplotlib's list of "
        f"fonts, fontlist-*.json in {mpl.get_cachedir()}, and start Python again."
    )
