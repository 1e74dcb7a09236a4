"""Eidos: adjacency against libpysal, exact odds against loading, and the cost of large maps."""

import json
import os
import tempfile
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import shapely

import geomove as gm
from benchmarks.measure import Figure, peak_megabytes, seconds

USUAL = 1_000


def voronoi(count: int) -> np.ndarray:
    frame = shapely.box(0, 0, 1000, 1000)
    sites = shapely.multipoints(np.random.default_rng(0).uniform(0, 1000, (count, 2)))
    cells = shapely.get_parts(shapely.voronoi_polygons(sites, extend_to=frame))
    outside = ~shapely.contains(frame, cells)
    cells[outside] = shapely.intersection(cells[outside], frame)
    return cells


def scenario(cells: np.ndarray) -> dict:
    outlines = (shapely.get_coordinates(cell)[:-1].tolist() for cell in cells)
    eidos = [{"name": str(index), "outline": outline} for index, outline in enumerate(outlines)]
    return {
        "game": "eidos",
        "eido": eidos,
        "being": [{"name": "Gull", "at": "0", "travels": "air"}],
    }


def adjacency(data: dict) -> Callable[[], object]:
    """From plain lists of points to the graph, with all the checking in between."""
    return lambda: gm.from_dict(data).to_networkx()


def ratio(name: str, ours: Callable, base: Callable, at_most: float, runs: int = 3) -> Figure:
    taken, against = seconds(ours, base, runs=runs)
    detail = f"{taken:.3g} s against {against:.3g} s"
    return Figure(name, taken / against, "×", at_most=at_most, detail=detail)


def against_libpysal() -> Figure:
    from geopandas import GeoSeries
    from libpysal.graph import Graph

    cells = voronoi(10_000)
    data = scenario(cells)

    def rook():
        return Graph.build_contiguity(GeoSeries(cells), rook=True, strict=True)

    theirs = {frozenset(map(str, pair)) for pair in rook().adjacency.index}
    assert set(map(frozenset, adjacency(data)().edges)) == theirs, "the two graphs differ"
    return ratio("Adjacency of 10,000 Eidos, over libpysal's", adjacency(data), rook, 1)


def at_the_limit() -> Iterator[Figure]:
    large, small = (adjacency(scenario(voronoi(count))) for count in (100_000, 10_000))
    # Ten small maps take about as long as the large one, so a busy moment hits both alike.
    taken, ten = seconds(large, lambda: [len(small()) for _ in range(10)], runs=3)
    name, detail = (
        "Adjacency of 100,000 Eidos, over 10,000: time",
        f"{taken:.3g} s against {ten / 10:.3g} s",
    )
    yield Figure(name, 10 * taken / ten, "×", at_most=12, detail=detail)
    most, less = peak_megabytes(large), peak_megabytes(small)
    name = "Adjacency of 100,000 Eidos, over 10,000: memory"
    yield Figure(
        name,
        most / less,
        "×",
        at_most=12,
        detail=f"{most:.0f} MB against {less:.0f} MB, not counting GEOS",
    )


def exact_odds(folder: Path) -> Figure:
    """On Azgaar's 877 cells if the public maps are there, and else on as many Voronoi cells."""
    default = Path(__file__).resolve().parents[2] / "shared" / "data"
    path = Path(os.environ.get("GEOMOVE_TEST_MAPS", default)) / "regions" / "azgaar_cells.geojson"
    kind = "Azgaar" if path.is_file() else "Voronoi"
    if not path.is_file():
        cells = enumerate(voronoi(877))
        features = [{"id": index, "geometry": cell.__geo_interface__} for index, cell in cells]
        path = folder / "cells.geojson"
        path.write_text(json.dumps({"features": features}))

    def load():
        with warnings.catch_warnings(action="ignore", category=gm.GeomoveWarning):
            return gm.eidos.from_geojson(path, name="id")

    runs, world = 3, load()
    middle = world.locate(
        shapely.union_all([world.shape(e.name) for e in world.eidos]).centroid.coords[0]
    )
    # A fresh world for each run, so that the odds pay for the graph and the tables too.
    worlds = [load().add(gm.Being("Gull", middle, travels="air")) for _ in range(runs + 1)]
    name = f"Exact odds after 20 rolls on 877 {kind} cells, over loading them"
    return ratio(name, lambda: worlds.pop().wander_odds("Gull", 20), load, 10, runs)


def jobs(count: int, folder: Path) -> dict[str, Callable[[], object]]:
    world, path = gm.from_dict(scenario(voronoi(count))), folder / f"{count}.toml"
    gm.save(world, path)
    steps = world.route("Gull", str(count - 1)).path[:6]
    return {
        "Loading": lambda: gm.load(path),
        "Checking": lambda: [world.check("Gull", steps, points=6).after for _ in range(200)],
        "Saving": lambda: gm.save(world, path),
        "Plotting": world._repr_png_,
    }


def run() -> Iterator[Figure]:
    yield against_libpysal()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield exact_odds(folder)
        large, usual = jobs(10 * USUAL, folder), jobs(USUAL, folder)
        for job in usual:
            title = f"{job} {10 * USUAL:,} Eidos, over {USUAL:,}"
            yield ratio(title, large[job], usual[job], 12)
        del large, usual
    yield from at_the_limit()
