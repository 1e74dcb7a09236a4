"""Scenarios: what the look of terrain costs, and how large the files of a map and a sheet are."""

import io
import math
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import shapely

import geomove as gm
from benchmarks import against
from benchmarks.measure import Figure, seconds
from geomove.core.draw.figures import off_screen
from geomove.core.drawable import paint
from geomove.core.options import Options
from geomove.formations.draw.scenery.textures import textured


def _first_drawing(thing) -> Callable[[], None]:
    """As a PNG. Textures are kept from one picture to the next, so they are forgotten first."""

    def draw() -> None:
        textured.cache_clear()
        canvas = off_screen(lambda canvas: paint(thing, canvas), Options())
        canvas.figure.savefig(io.BytesIO(), format="png", dpi=100)

    return draw


def _ratio(name: str, thing, usual, at_most: float) -> Figure:
    ours, theirs = seconds(_first_drawing(thing), _first_drawing(usual), runs=7)
    detail = f"{ours * 1000:.0f} ms against {theirs * 1000:.0f} ms"
    return Figure(name, ours / theirs, "× the time", at_most=at_most, detail=detail)


def kinds() -> Iterator[Figure]:
    fords = gm.example("fords")
    plain = [
        gm.Terrain(piece.name, piece.shape, impassable=piece.impassable, cost=piece.cost)
        for piece in fords.terrain
    ]
    bare = gm.Table(
        fords.size, fords.formations, plain, unit=fords.unit, ud_mm=fords.ud_mm,
        deployment=fords.deployment, objectives=fords.objectives, title=fords.title,
    )  # fmt: skip
    yield _ratio("drawing fords, against no kinds", fords, bare, at_most=2)
    yield _ratio("its map, against no kinds", fords.map(), bare.map(), at_most=2)


def _wooded(count: int) -> gm.Table:
    """So many woods of one size, each of its own shape, spread over 72 × 48."""
    rng, across = np.random.default_rng(0), math.ceil(math.sqrt(1.5 * count))
    woods = []
    for number in range(count):
        middle = (np.array(divmod(number, across))[::-1] + 0.5) * 72 / across
        outline = shapely.MultiPoint(middle + rng.uniform(-2.4, 2.4, (12, 2))).convex_hull
        woods.append(gm.Terrain(f"Copse {number}", outline, kind="wood", smooth=True))
    return gm.Table((72, 48), [], woods)


def woods() -> Iterator[Figure]:
    many, few = _wooded(120), _wooded(12)
    yield _ratio("drawing 120 woods, against 12", many, few, at_most=12)
    yield _ratio("a map of 120 woods, against 12", many.map(), few.map(), at_most=12)


def sizes() -> Iterator[Figure]:
    fords = gm.example("fords")
    with tempfile.TemporaryDirectory() as folder:
        for name, thing in (("sheet.pdf", fords.sheet()), ("map.svg", fords.map())):
            gm.save_picture(thing, path := Path(folder, name))
            yield Figure(f"the {name} of fords", path.stat().st_size / 1e6, "MB", at_most=1)


def _dragging(dropping):
    """A ghost goes round in the thick of the battle; or a piece is put down, and all is redrawn."""
    from benchmarks.hand import Hand

    battle, rng = gm.example("battle"), np.random.default_rng(0)
    hand = Hand(gm.edit(battle, resume=False))
    middle = np.array(battle["Halberds" if not dropping else "Levy"].body.centroid.coords[0])

    def drag():
        for angle in rng.uniform(0, 2 * np.pi, 24):
            hand.point(middle + 3 * np.array([np.sin(angle), np.cos(angle)]), over_ground=True)
            assert hand.preview is not None

    def drop():
        before = hand.editor.now["Levy"]
        hand.drag(before.body.centroid.coords[0], middle + rng.uniform(-0.6, 0.6, 2))
        assert hand.editor.now["Levy"] != before

    hand.type("e") if dropping else hand.hold(middle)
    return drop if dropping else drag


def editor() -> Iterator[Figure]:
    yield against.speedup("editor, 24 steps of a drag", _dragging, False, at_least=1, runs=15)
    yield against.speedup("editor, the redraw after a drop", _dragging, True, runs=15)


SECTIONS = (kinds, woods, sizes, editor)
