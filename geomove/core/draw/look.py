"""The two styles. Colour is never the only thing that tells two things apart."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from matplotlib.colors import LinearSegmentedColormap, to_hex, to_rgb

from geomove.core.names import folded

T = TypeVar("T")

FONT_SIZE = 8.0
# What `colours=` may name besides sides: first the fields of a Look, then the parts of a table.
_MEANINGS = ("ink", "faint", "ground", "legal", "illegal", "accent")
PARTS = (
    *_MEANINGS,
    "link",
    "scout",
    "landing",
    "zone",
    "terrain",
    "impassable",
    "objective",
    "note",
)
_HATCHES = ("", "/////", ".....", "xxxxx", "\\\\\\\\\\", "+++++", "-----", "|||||")


def tint(colour: str, strength: float) -> str:
    """`colour` mixed with white: all of it at strength 1, none at 0."""
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(colour))
    return to_hex((red, green, blue))


class Side(int):
    """The index of a side's colour and hatch. By its `name`, a user may choose another colour."""

    name: str


@dataclass(frozen=True)
class Look:
    """The colours of one style, by what they mean. A user's are in `chosen`.

    `asked` collects the names that they might have had.
    """

    in_print: bool
    ink: str
    faint: str
    ground: str
    legal: str
    illegal: str
    accent: str
    sides: tuple[str, ...]
    ramp: tuple[str, ...]
    chosen: Mapping[str, str] = field(default_factory=dict)
    asked: set[str] | None = None

    def with_colours(self, colours: object) -> Look:
        """This look, with a user's colours by side or part."""
        fix = "Give Matplotlib colours by side or part, such as {'red': 'maroon', 'link': 'gold'}."
        if not isinstance(colours, Mapping):
            raise ValueError(fix)
        try:
            chosen = {folded(str(key)): to_hex(colour) for key, colour in colours.items()}
        except (TypeError, ValueError):
            raise ValueError(fix) from None
        meanings: dict[str, Any] = {key: chosen[key] for key in _MEANINGS if key in chosen}
        return replace(self, chosen=chosen, **meanings)

    def part(self, name: str, usual: T) -> str | T:
        """The colour chosen for one of PARTS, a side or some terrain; or else the `usual` one."""
        if self.asked is not None:
            self.asked.add(name)
        return self.chosen.get(folded(name), usual) if self.chosen else usual

    def side_colour(self, index: int) -> str:
        usual = self.sides[index % len(self.sides)]
        return self.part(index.name, usual) if isinstance(index, Side) else usual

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

# For each of COLOUR's sides, the words for it in English, French and Spanish.
_COLOUR_WORDS = (
    "blues?|bleue?s?|azul(es)?",
    "reds?|rouges?|roj[oa]s?",
    "greens?|verte?s?|verdes?",
    "purples?|pinks?|violet(te|a)?s?|pourpres?|roses?|morad[oa]s?|púrpuras?|rosas?",
    "yellows?|jaunes?|amarill[oa]s?",
    "cyan|cian|turquoises?|turquesas?|celestes?",
    "blacks?|gr[ae]ys?|noire?s?|grise?s?|negr[oa]s?",
)


def side_indices(sides: Iterable[str]) -> dict[str, int]:
    """A look for each side, in order of appearance. A side named after a colour is drawn in it.

    >>> side_indices(["Orcs", "Armée rouge", "azul"])
    {'Orcs': 2, 'Armée rouge': 1, 'azul': 0}
    """
    names = list(dict.fromkeys(sides))
    holders: dict[int, str] = {}
    for name in sorted(names, key=lambda name: len(name.split())):  # "red" before "red guard"
        for index, words in enumerate(_COLOUR_WORDS):
            if index not in holders and re.search(rf"\b({words})\b", folded(name)):
                holders[index] = name
                break
    named = {name: index for index, name in holders.items()}
    free = (index for index in range(len(names) + len(_COLOUR_WORDS)) if index not in holders)
    looks = {name: Side(named[name] if name in named else next(free)) for name in names}
    for name, side in looks.items():
        side.name = name
    return dict(looks)
