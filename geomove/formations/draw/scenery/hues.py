"""The colours of each kind of terrain. They are pale, so that a move can be read over them."""

from __future__ import annotations

from typing import NamedTuple

from geomove.core.draw.look import Look, tint
from geomove.formations.draw.scenery.sketch import mixed
from geomove.formations.model.terrain import Terrain


class Hues(NamedTuple):
    """Its flat colour, its lines, the lit and shaded parts of its texture, and its name."""

    flat: str
    line: str
    lit: str
    shade: str
    words: str


_WATER = Hues("#b9d8de", "#5a8c9b", "#daecee", "#5a8c9b", "#2f6272")
_STONE = Hues("#ddd7ca", "#57514a", "#efece4", "#b0aa9e", "#2a2622")
_IN_COLOUR = {
    "wood": Hues("#e0e9c9", "#86a06d", "#cddcac", "#b2c792", "#2f4720"),
    "hill": Hues("#e8dab4", "#b59b68", "#f7f0d8", "#b59b68", "#5c4418"),
    "marsh": Hues("#e1ecdf", "#93ad9a", "#89adb3", "#6f9178", "#2f4720"),
    "field": Hues("#f3eac0", "#c9b672", "#f3eac0", "#c9b672", "#5c4418"),
    "wall": _STONE,
    "river": _WATER,
    "lake": _WATER,
    "building": Hues("#c2ae9c", "#57514a", "#ddcdbb", "#8e7a6b", "#2a2622"),
    "rock": _STONE,
    "road": Hues("#fffdf6", "#9c8862", "#fffdf6", "#9c8862", "#5c4418"),
    "ford": Hues("#e6f0ea", "#5a8c9b", "#e6f0ea", "#84aab3", "#2f6272"),
    "bridge": _STONE,
}
_GREY_WATER = Hues("#c6c6c6", "#333333", "#ececec", "#333333", "#000000")
_GREY_STONE = Hues("#e4e4e4", "#222222", "#f6f6f6", "#a4a4a4", "#000000")
_IN_PRINT = {
    "wood": Hues("#f3f3f3", "#7c7c7c", "#e2e2e2", "#c2c2c2", "#000000"),
    "hill": Hues("#e2e2e2", "#8a8a8a", "#fafafa", "#8a8a8a", "#000000"),
    "marsh": Hues("#fafafa", "#8c8c8c", "#787878", "#666666", "#000000"),
    "field": Hues("#ffffff", "#999999", "#ffffff", "#999999", "#000000"),
    "wall": _GREY_STONE,
    "river": _GREY_WATER,
    "lake": _GREY_WATER,
    "building": Hues("#b4b4b4", "#222222", "#e6e6e6", "#6a6a6a", "#000000"),
    "rock": _GREY_STONE,
    "road": Hues("#ffffff", "#555555", "#ffffff", "#555555", "#000000"),
    "ford": Hues("#ffffff", "#333333", "#ffffff", "#666666", "#000000"),
    "bridge": _GREY_STONE,
}


def chosen_colour(look: Look, piece: Terrain) -> str:
    """What `colours=` gives for its name, for its kind, or for all terrain like it."""
    general = look.part("impassable" if piece.impassable else "terrain", "")
    usual = look.part(piece.kind, general) if piece.kind else general
    return look.part(piece.name, usual)


def hues_of(look: Look, kind: str, chosen: str = "") -> Hues:
    if not chosen:
        return (_IN_PRINT if look.in_print else _IN_COLOUR)[kind]
    flat, lit, shade = (tint(chosen, strength) for strength in (0.45, 0.3, 0.7))
    return Hues(flat, chosen, lit, shade, mixed(chosen, "black", 0.6))
