"""What a key shows and says of each sort of terrain."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import shapely
from matplotlib.artist import Artist
from matplotlib.patches import Patch
from matplotlib.transforms import Affine2D

from geomove.core.draw.look import Look, tint
from geomove.core.words import Message, joined, number
from geomove.formations.draw.scenery.hues import Hues, chosen_colour, hues_of
from geomove.formations.draw.scenery.sketch import NOTHING, Sketch, mixed
from geomove.formations.draw.scenery.textures import Ground, textured
from geomove.formations.model.position import Position
from geomove.formations.model.terrain import KINDS, Terrain

KIND_NAMES = {
    "wood": Message.within("terrain", "wood"),
    "marsh": Message.within("terrain", "marsh"),
    "wall": Message.within("terrain", "wall"),
    "ford": Message.within("terrain", "ford"),
    "hill": Message.within("terrain", "hill"),
    "field": Message.within("terrain", "field"),
    "road": Message.within("terrain", "road"),
    "bridge": Message.within("terrain", "bridge"),
    "river": Message.within("terrain", "river"),
    "lake": Message.within("terrain", "lake"),
    "building": Message.within("terrain", "building"),
    "rock": Message.within("terrain", "rock"),
}
SAMPLE_SIZE = (13, 8)  # mm, round the origin

_WAVE = np.column_stack([np.linspace(-6.5, 6.5, 27), 0.6 * np.sin(np.linspace(-3, 3, 27))])
_STREAM = shapely.LineString(_WAVE).buffer(2.4, cap_style="square") & shapely.box(-6.5, -4, 6.5, 4)
_BLOB = shapely.box(-3, -0.5, 3, 0.5).buffer(3.4)
_SHAPES = {
    "wall": shapely.LineString([(-5.5, -2), (-4.5, 1), (6, 1.8)]).buffer(0.7, cap_style="flat"),
    "ford": _STREAM & shapely.box(-2.8, -4, 2.8, 4),
    "field": shapely.box(-6, -3.3, 6, 3.3),
    "road": shapely.LineString(_WAVE * (1, 2)).buffer(1.5, cap_style="flat"),
    "bridge": shapely.box(-1.9, -3.3, 1.9, 3.3),
    "river": _STREAM,
    "building": shapely.box(-4.5, -2.8, 4.5, 0.6) | shapely.box(1, -2.8, 4.5, 3.2),
    "rock": shapely.Polygon(
        [(-5.5, -2), (-4, 2), (-1, 3.5), (4, 3), (5.8, -2), (2, -3.3), (-3, -3)]
    ),
}


class Sort(NamedTuple):
    """Pieces that look alike and play alike, and so share an entry of a key."""

    kind: str | None
    impassable: bool
    cost: int

    @classmethod
    def of(cls, piece: Terrain) -> Sort:
        return cls(piece.kind, piece.impassable, piece.cost)

    @property
    def barred(self) -> bool:
        """Whether it is impassable though its kind is not. It then gets a heavy outline."""
        return self.impassable and self.kind is not None and not KINDS[self.kind].impassable

    @property
    def name(self) -> str:
        if self.kind is not None:
            return KIND_NAMES[self.kind]
        if self.impassable:
            return Message.within("terrain", "impassable")
        return Message("slow ground") if self.cost > 1 else Message("open terrain")

    def going(self, position: Position) -> str:
        """What it does to a move; nothing, if its name has said that."""
        if self.cost > 1 and position.motion.move_is_length:
            return Message("no marching")
        if self.cost > 1:
            share = number(self.cost)
            return (
                Message("half speed") if self.cost == 2 else Message("1/{cost} speed", cost=share)
            )
        if self.kind is None:
            return ""
        return Message.within("terrain", "impassable") if self.impassable else Message("open going")

    def words(self, position: Position) -> str:
        """For a legend, which says nothing of what does not hinder."""
        hinders = self.cost > 1 or (self.impassable and self.kind)
        return joined([self.name, self.going(position)]) if hinders else self.name


def sorts_of(look: Look, pieces: Iterable[Terrain]) -> dict[tuple[Sort, str], list[Terrain]]:
    """The pieces in the order of a key, by their sort and, if it has its own colour, one's name."""
    order = [*KIND_NAMES, None]
    sorts: dict[tuple[Sort, str], list[Terrain]] = {}
    for piece in sorted(pieces, key=lambda p: (order.index(p.kind), not p.impassable, -p.cost)):
        own_name = piece.name if look.part(piece.name, "") and piece.name != piece.kind else ""
        sorts.setdefault((Sort.of(piece), own_name), []).append(piece)
    return sorts


def plain_style(look: Look, sort: Sort, colour: str) -> dict[str, Any]:
    """Patch style for terrain of no kind, in the `colour` chosen for it if there is one."""
    if sort.impassable:
        fill, edge = ("#c4c4c4", "#404040") if look.in_print else ("#b4bfa0", "#5c6b4a")
        style = {"linewidth": 0.9, "hatch": "xx"}
    elif sort.cost > 1:
        fill, edge = ("#e8e8e8", "#707070") if look.in_print else ("#e3dfb4", "#9a9055")
        style = {"linewidth": 0.6, "hatch": "...."}
    else:
        fill, edge = ("#f6f6f6", "#909090") if look.in_print else ("#eeeacb", "#b5ab74")
        style = {"linewidth": 0.6, "hatch": ".."}
    if colour:
        fill, edge = tint(colour, 0.45), colour
    return style | {"facecolor": fill, "edgecolor": edge}


def draw_bar(sketch: Sketch, shape: Any, hues: Hues) -> None:
    sketch.stroke(shape, mixed(hues.line, "black", 0.45), 1.5)


def sample(look: Look, piece: Terrain) -> Sketch:
    """A little of a piece's kind, of SAMPLE_SIZE."""
    assert piece.kind is not None
    sketch, shape, water = Sketch(), _SHAPES.get(piece.kind, _BLOB), NOTHING
    hues = hues_of(look, piece.kind, chosen_colour(look, piece))
    if piece.kind in ("ford", "bridge"):
        water = _STREAM
        sketch.add(textured("river", "", Ground(water, hues_of(look, "river"))))
    sketch.add(textured(piece.kind, "", Ground(shape, hues, water)))
    if Sort.of(piece).barred:
        draw_bar(sketch, shape, hues)
    return sketch


class SketchKey(Patch):
    """An entry of a legend that shows a sketch of SAMPLE_SIZE, shrunk to fit.

    Its `colour` tells it from another entry with the same words.
    """

    def __init__(self, sketch: Sketch, colour: str) -> None:
        super().__init__(edgecolor=colour)
        self._picture = sketch

    def legend_artist(self, legend: object, key: object, size: float, box: Any) -> Artist:
        box.add_artist(shown := _Shrunk(self._picture, box.width, box.height))
        return shown


class _Shrunk(Artist):
    def __init__(self, sketch: Sketch, width: float, height: float) -> None:
        super().__init__()
        self._picture = sketch
        scale = 1.15 * width / SAMPLE_SIZE[0]
        self._to_box = Affine2D().scale(scale).translate(width / 2, height / 2)

    def draw(self, renderer: Any) -> None:
        to_screen = (self._to_box + self.get_transform()).get_affine()
        self._picture.render(renderer, to_screen, None, zoom=0.65)
