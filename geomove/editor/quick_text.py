"""Words that change at every frame."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_hex
from matplotlib.font_manager import findfont
from matplotlib.text import Text
from PIL import Image, ImageDraw, ImageFont

_LAST_LATIN = "\u024f"
_LEADING = 1.25

_font = lru_cache(maxsize=8)(ImageFont.truetype)


class QuickText(Text):
    """Text that hangs from its top left corner, and that Pillow draws where it can.

    Matplotlib's own lettering takes half of a frame. It is kept for vector files, and for
    scripts that may need a second font.
    """

    def draw(self, renderer: Any) -> None:
        words = self.get_text()
        if not isinstance(renderer, RendererAgg) or not words or max(words) > _LAST_LATIN:
            super().draw(renderer)
            return
        properties, lines = self.get_fontproperties(), words.split("\n")
        size = properties.get_size_in_points() * renderer.dpi / 72
        font, leading = _font(str(findfont(properties)), size), round(_LEADING * size)
        mask = Image.new("L", (int(renderer.width), leading * len(lines)))
        for number, line in enumerate(lines):
            ImageDraw.Draw(mask).text((0, number * leading), line, fill=255, font=font)
        picture = Image.new("RGB", mask.size, to_hex(self.get_color()))
        picture.putalpha(mask)
        x, y = self.get_transform().transform(self.get_position())
        pixels = np.ascontiguousarray(np.asarray(picture)[::-1])
        renderer.draw_image(renderer.new_gc(), round(x), round(y) - mask.height, pixels)
