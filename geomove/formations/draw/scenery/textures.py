"""How each kind of terrain is drawn. Lengths are in mm of paper, and widths in points."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from matplotlib.path import Path
from shapely.geometry.base import BaseGeometry

from geomove.formations.draw.scenery import patterns
from geomove.formations.draw.scenery.hues import Hues
from geomove.formations.draw.scenery.patterns import Oblong, inside, leftward, scattered, unit
from geomove.formations.draw.scenery.sketch import NOTHING, Sketch, mixed, shifted
from geomove.formations.model.geometry import Floats

_LOBES = 8  # of a tree's crown
_MOST_WALLS = 64  # of a building that has a roof

Rng = np.random.Generator


class Ground(NamedTuple):
    """A piece on paper. `water` is what it crosses, and its texture leaves `clear` for words."""

    shape: BaseGeometry
    hues: Hues
    water: BaseGeometry = NOTHING
    clear: BaseGeometry = NOTHING

    def within(self, margin: float, from_words: float = 0) -> BaseGeometry:
        """Where its texture may go."""
        inner = self.shape.buffer(-margin, quad_segs=4)
        return inner if self.clear.is_empty else inner - self.clear.buffer(from_words, quad_segs=2)


@lru_cache(maxsize=512)
def textured(kind: str, name: str, ground: Ground) -> Sketch:
    """The name seeds the texture, so that a piece looks the same each time."""
    sketch = Sketch()
    _TEXTURES[kind](sketch, ground, np.random.default_rng(zlib.crc32(name.encode(errors="ignore"))))
    return sketch


def _wood(sketch: Sketch, ground: Ground, rng: Rng) -> None:
    shape, hues = ground.shape, ground.hues
    sketch.stroke(shape, hues.line, 0.5, fill=hues.flat)
    # A thin strip gets smaller trees, as a hedge does.
    size = float(np.clip(2 * shape.area / shape.length / 2.6, 0.45, 1))
    inner = ground.within(1.75 * size, 1.4 * size)
    rim = patterns.thinned(patterns.round_the_edge(inner, 3.1 * size)[0], 2.2 * size)
    middle, layers = scattered(inner.buffer(-1.6 * size, quad_segs=2), 3.35 * size, 0.6 * size, rng)
    points, layers = np.vstack([rim, middle]), np.append(np.arange(len(rim)) % 3, layers)
    # No two neighbours are in one layer, so each layer can be a single path.
    for layer, lightness in enumerate((0, 0.35, 0.15)):
        centres = points[layers == layer][:, None]
        crowns = _crowns(len(centres), rng) * size
        sketch.stroke(_curves(centres + crowns), hues.line, 0.3, fill=hues.shade)
        lit = centres + 0.8 * crowns + np.multiply((-0.17, 0.21), size)
        sketch.fill(_curves(lit), mixed(hues.lit, hues.flat, lightness))


def _crowns(count: int, rng: Rng) -> Floats:
    """For each crown, round its centre: a notch, the point that a lobe bulges to, and so on."""
    angles = np.linspace(0, 2 * np.pi, 2 * _LOBES, endpoint=False) + rng.uniform(0, 6, (count, 1))
    angles += rng.uniform(-0.1, 0.1, angles.shape)
    radii = np.tile([0.8, 1.22], _LOBES) * rng.uniform(0.93, 1.07, angles.shape)
    radii *= rng.uniform(1.65, 2.15, (count, 1))
    points: Floats = np.stack([np.cos(angles), np.sin(angles)], axis=2) * radii[..., None]
    return points


def _curves(rings: Floats) -> Path:
    """Closed curves, which pass through every other point of each ring."""
    codes = [Path.MOVETO, *[Path.CURVE3] * rings.shape[1]]
    points = np.concatenate([rings, rings[:, :1]], axis=1)
    return Path(points.reshape(-1, 2), np.tile(codes, len(rings)))


def _hill(sketch: Sketch, ground: Ground, rng: Rng) -> None:
    shape, hues = ground.shape, ground.hues
    radius = patterns.inner_radius(shape)
    levels = 4 if radius > 9 else 3
    step, rounding = min(radius * (0.7 / levels + 0.03), 2.6), min(0.12 * radius, 3)
    sketch.stroke(shape, hues.line, 0.6, fill=hues.flat)
    for level in range(1, levels):
        core = shape.buffer(-step * level - rounding, quad_segs=4)
        contour = core.buffer(rounding, quad_segs=4).simplify(0.02)
        sketch.fill(shifted(contour, 0.35, -0.45) - ground.clear, hues.shade, alpha=0.3)
        sketch.fill(contour, mixed(hues.flat, hues.lit, level / (levels - 1)))
        sketch.stroke(contour.boundary - ground.clear, hues.line, 0.35)
    # Hachures run down from the first contour, long and short in turn, and heavier in the shade.
    feet, inward = patterns.round_the_edge(shape, max(min(0.9, 0.6 * step), 0.5))
    tops = feet + inward * step
    lengths = step * np.where(np.arange(len(feet)) % 2, 0.92, 0.55)[:, None]
    widths = leftward(inward) * (0.05 + 0.1 * patterns.darkness(inward))[:, None]
    hachures = np.stack([tops + widths, tops - widths, tops - inward * lengths], axis=1)
    kept = inside(ground.within(0.8 * step, 1), tops)
    sketch.fill(hachures[kept], hues.shade)


def _marsh(sketch: Sketch, ground: Ground, rng: Rng) -> None:
    hues, room = ground.hues, ground.within(0.3)
    sketch.stroke(ground.shape, hues.line, 0.4, fill=hues.flat)
    roots = scattered(ground.shape, (4.8, 2.1), 0.3, rng)[0][:, None, None]
    blades = [
        [(0.2 * k, 0), (0.28 * k, 0.55 - 0.08 * abs(k)), (0.45 * k, 1.25 - 0.26 * abs(k))]
        for k in range(-2, 3)
    ]
    tufts = roots + np.array([*blades, [(-1, 0), (0, 0), (1, 0)]])
    pools = (roots + np.array([[(1.5, 0.1), (3.2, 0.1)], [(1.9, -0.4), (2.8, -0.4)]])).reshape(
        -1, 2, 2
    )
    sketch.stroke(pools[inside(room, pools).all(axis=1)], hues.lit, 0.3)
    sketch.stroke(tufts[inside(room, tufts).all(axis=(1, 2))].reshape(-1, 3, 2), hues.shade, 0.4)


def _field(sketch: Sketch, ground: Ground, rng: Rng) -> None:
    sketch.stroke(ground.shape, ground.hues.line, 0.6, fill=ground.hues.flat)
    furrows = shapely.intersection(Oblong.round(ground.shape).stripes(0.85), ground.within(0.55))
    sketch.stroke(furrows[::2], ground.hues.shade, 0.4)
    sketch.stroke(furrows[1::2], ground.hues.shade, 0.45, dashes=(0.05, 1))


def _water(sketch: Sketch, ground: Ground, rng: Rng) -> None:
    shape, hues = ground.shape, ground.hues
    sketch.stroke(shape, hues.line, 0.75, fill=hues.flat)
    sketch.stroke(shape.buffer(-0.6, quad_segs=4).boundary - ground.clear, hues.lit, 0.55)
    middles = patterns.thinned(scattered(ground.within(2, 2), 2.5, 1, rng)[0], 8)
    across = np.linspace(-1, 1, 13)
    ripple = np.column_stack([1.3 * across, 0.22 * np.sin(2 * np.pi * across)])
    sketch.stroke(middles[:, None] + ripple, "white", 0.55)


def _ford(sketch: Sketch, ground: Ground, rng: Rng) -> None:
    shape, hues = ground.shape, ground.hues
    banks = ground.water.boundary.buffer(0.01, quad_segs=1)
    sketch.stroke(shape, hues.flat, 0.9, fill=hues.flat)
    stones = scattered(ground.within(0.45), 1.4, 0.4, rng)[0][:, None]
    stone = np.array([(1.3, 0), (0.6, 0.8), (-0.6, 0.8), (-1.3, 0), (-0.6, -0.8), (0.6, -0.8)])
    sketch.fill(stones + stone * rng.uniform(0.13, 0.26, (len(stones), 1, 1)), hues.shade)
    sketch.stroke(shape.boundary - banks, hues.line, 0.75)
    sketch.stroke(shapely.line_merge(shape.boundary & banks), hues.line, 0.5, dashes=(0.75, 1.25))


def _road(sketch: Sketch, ground: Ground, rng: Rng) -> None:
    sketch.fill(ground.shape, ground.hues.flat)
    sketch.stroke(ground.shape.boundary - ground.clear.buffer(-0.4), ground.hues.line, 0.55)


def _bridge(sketch: Sketch, ground: Ground, rng: Rng) -> None:
    shape, hues, water = ground.shape, ground.hues, ground.water

    def wet_sides(way: Oblong) -> float:
        ends = way.middle + np.array([way.along, -way.along])
        sides = shapely.MultiLineString([ends + way.across, ends - way.across])
        return float((sides & water).length / sides.length)

    # It runs from bank to bank, even if it is wider than it is long.
    deck = max((oblong := Oblong.round(shape)), oblong.turned(), key=wet_sides)
    sketch.fill(shifted(shape, 0.7, -0.3) & water, hues.line, alpha=0.25)
    sketch.fill(shape, hues.flat)
    sketch.stroke(shapely.intersection(deck.stripes(0.8), shape), hues.line, 0.25, alpha=0.55)
    if shape.area < 0.9 * shapely.oriented_envelope(shape).area:  # it bends, or is round
        sketch.stroke(shape, hues.line, 0.9)
        return
    ends, splay = np.array([[-1], [-1], [1], [1]]), np.array([[0.75], [0], [0], [0.75]])
    length = ends * (deck.along + splay * unit(deck.along))
    width = deck.across + splay * unit(deck.across)
    sketch.stroke(deck.middle + np.stack([length + width, length - width]), hues.line, 1.3)


def _wall(sketch: Sketch, ground: Ground, rng: Rng) -> None:
    shape, hues = ground.shape, ground.hues
    sketch.fill(shifted(shape, 0.22, -0.25), hues.line, alpha=0.35)
    sketch.fill(shape, hues.flat)
    core = shape.buffer(-0.8 * min(shape.area / shape.length, 0.8), quad_segs=2)
    stones = patterns.thinned(rng.permutation(patterns.round_the_edge(core, 0.5)[0]), 1.4)
    sketch.stroke(patterns.cells(shape, stones), hues.line, 0.35)
    sketch.stroke(shape, hues.line, 0.5)


def _building(sketch: Sketch, ground: Ground, rng: Rng) -> None:
    shape, hues = ground.shape.simplify(0.03), ground.hues
    sketch.fill(shifted(shape, 0.35, -0.35), hues.line, alpha=0.3)
    sketch.fill(shape, hues.flat)
    if (corners := shapely.get_num_coordinates(shape)) <= _MOST_WALLS:
        slopes, rises = patterns.roof_slopes(shape)
        for slope, darkness in zip(slopes, patterns.darkness(rises), strict=True):
            colour = mixed(hues.lit, hues.shade, float(np.clip(darkness, 0, 1)))
            sketch.stroke(slope, hues.line if corners < 16 else colour, 0.2, fill=colour)
    sketch.stroke(shape, hues.line, 0.65, sharp=True)


def _rock(sketch: Sketch, ground: Ground, rng: Rng) -> None:
    shape, hues = ground.shape, ground.hues
    sketch.fill(shifted(shape, 0.35, -0.35), hues.line, alpha=0.3)
    sketch.fill(shape, hues.lit)
    size = float(np.clip(np.sqrt(shape.area) / 4, 3, 7))
    crags = patterns.cells(shape, scattered(shape.buffer(-0.5), size, 0.3 * size, rng)[0])
    peaks = shapely.get_coordinates(shapely.centroid(crags))
    peaks += rng.uniform(-0.12, 0.12, peaks.shape) * size + np.array([-0.2, 0.3])
    starts, ends, owners = patterns.edges(shapely.simplify(crags, 0.25))
    facets = shapely.polygons(np.stack([starts, ends, peaks[owners]], axis=1))
    facets = shapely.intersection(shapely.make_valid(facets), crags[owners])
    tones = np.rint(3 * patterns.darkness(leftward(unit(ends - starts))))
    for tone in (1, 2, 3):
        sketch.fill(facets[tones == tone], mixed(hues.lit, hues.shade, tone / 3))
    sketch.stroke(crags, mixed(hues.line, hues.lit, 0.3), 0.3)
    sketch.stroke(shape, hues.line, 0.75)


# From the bottom up.
_TEXTURES: dict[str, Callable[[Sketch, Ground, Rng], None]] = {
    "hill": _hill,
    "field": _field,
    "marsh": _marsh,
    "wood": _wood,
    "wall": _wall,
    "road": _road,
    "lake": _water,
    "river": _water,
    "ford": _ford,
    "bridge": _bridge,
    "rock": _rock,
    "building": _building,
}
LAYERS = tuple(_TEXTURES)
