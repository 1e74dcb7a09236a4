"""The two styles. Colour is never the only thing that tells two things apart."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from matplotlib.colors import LinearSegmentedColormap, to_hex, to_rgb

FONT_SIZE = 8.0
_HATCHES = ("", "/////", ".....", "xxxxx", "\\\\\\\\\\", "+++++", "-----", "|||||")


def tint(colour: str, strength: float) -> str:
    """`colour` mixed with white: all of it at strength 1, none at 0."""
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(colour))
    return to_hex((red, green, blue))


@dataclass(frozen=True)
class Look:
    """The colours of one style, by what they mean."""

    in_print: bool
    ink: str
    faint: str
    ground: str
    legal: str
    illegal: str
    accent: str
    sides: tuple[str, ...]
    ramp: tuple[str, ...]

    def side_colour(self, index: int) -> str:
        return self.sides[index % len(self.sides)]

    def side(self, index: int) -> dict[str, Any]:
        """Patch style for the pieces of the side with that index: a colour and a hatch."""
        colour = self.side_colour(index)
        plain = index % len(_HATCHES) == 0
        return {
            "facecolor": tint(colour, 0.2 * plain if self.in_print else 0.55 if plain else 0.3),
            "edgecolor": colour,
            "hatch": _HATCHES[index % len(_HATCHES)] or None,
            "linewidth": 0.7,
        }

    @property
    def shades(self) -> LinearSegmentedColormap:
        """Light to dark, for steps, counts and odds. Ink stays legible on all of it."""
        return LinearSegmentedColormap.from_list("geomove", self.ramp)


# The hues are Okabe and Ito's, which colour-blind readers can tell apart.
COLOUR = Look(
    in_print=False,
    ink="#1a1a1a",
    faint="#b8b4a8",
    ground="#faf8f1",
    legal="#007a5a",
    illegal="#c81e3c",
    accent="#e69f00",
    sides=("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#b07800", "#56b4e9", "#555555"),
    ramp=("#fff6c9", "#b5e0c0", "#5fb4d4"),
)
PRINT = Look(
    in_print=True,
    ink="#000000",
    faint="#b0b0b0",
    ground="#ffffff",
    legal="#000000",
    illegal="#000000",
    accent="#707070",
    sides=("#000000",),
    ramp=("#f0f0f0", "#909090"),
)
STYLES = {"colour": COLOUR, "color": COLOUR, "print": PRINT}

_BY_COLOUR_WORD = {"blue": 0, "red": 1, "green": 2, "purple": 3, "yellow": 4}


def side_indices(sides: list[str]) -> dict[str, int]:
    """A look for each side, in order of appearance; a side called "red" is drawn red."""
    ordered = list(dict.fromkeys(sides))
    indices = {s: _BY_COLOUR_WORD[s.lower()] for s in ordered if s.lower() in _BY_COLOUR_WORD}
    free = (index for index in range(len(ordered) + 5) if index not in indices.values())
    return {side: indices[side] if side in indices else next(free) for side in ordered}
