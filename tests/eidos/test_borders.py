import itertools
import math

import numpy as np
import pytest
import shapely
from shapely import affinity

import geomove as gm
from tests.eidos.maps import box, from_shapes, grid, pairs, voronoi

FOUR = """A B
          C D"""


def turned(world, degrees, scale=1.0, shift=0.0):
    shapes = [affinity.rotate(world.shape(e.name), degrees, (0, 0)) for e in world.eidos]
    points = [shapely.get_coordinates(shape) * scale + shift for shape in shapes]
    eidos = [gm.Eido(eido.name, xy) for eido, xy in zip(world.eidos, points, strict=True)]
    return gm.World(eidos, rules={"gap": world.rules.gap * scale})


def test_a_corner_is_not_a_border():
    assert pairs(grid(FOUR)) == {"A-B", "A-C", "B-D", "C-D"}


def test_corners_count_when_switched_on():
    world = grid(FOUR, corners=True)
    assert world.sides("A") == 3
    assert world.to_networkx().edges["A", "D"] == {"kind": "corner"}
    assert world.with_rules(corners=False).sides("A") == 2


def test_links_add_pairs_and_cuts_remove_them():
    world = grid(FOUR).link("A", "D").cut("B", "A")
    assert pairs(world) == {"A-C", "A-D", "B-D", "C-D"}
    assert pairs(world.cut("D", "A").link("A", "B")) == pairs(grid(FOUR))


def test_the_graph_is_a_copy():
    world = grid(FOUR)
    world.to_networkx().clear()
    assert world.sides("A") == 2


def test_a_side_is_divided_where_the_neighbour_changes():
    #   A | B
    #   A | C
    world = gm.World([box("A", 0, 0, 4, 10), box("C", 4, 0, 8, 3), box("B", 4, 3, 8, 10)])
    assert [(name, line.length) for name, line in world.borders("A").items()] == [
        ("B", pytest.approx(7)),
        ("C", pytest.approx(3)),
    ]


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-6, 0), (1e6, 0), (1, 5e6)])
@pytest.mark.parametrize("degrees", [0, 1, 17, 45, 123.4])
def test_slanted_t_junctions_survive_rounding(degrees, scale, shift):
    #   C C D
    #   A B B
    wall = [box("A", 0, 0, 1, 1), box("B", 1, 0, 3, 1), box("C", 0, 1, 2.1, 2)]
    world = turned(gm.World([*wall, box("D", 2.1, 1, 3, 2)]), degrees, scale, shift)
    assert pairs(world) == {"A-B", "A-C", "B-C", "B-D", "C-D"}
    assert world.untidy() == ()


@pytest.mark.parametrize("degrees", [0, 33])
@pytest.mark.parametrize(("sliver", "gap", "sides"), [(3, 0, 0), (3, 2.9, 0), (3, 4, 1), (4, 4, 1)])
def test_gap_closes_a_sliver_no_wider_than_itself(sliver, gap, sides, degrees):
    eidos = [box("A", 0, 0, 100, 100), box("B", 100 + sliver, 0, 200, 100)]
    assert turned(gm.World(eidos, rules={"gap": gap}), degrees).sides("A") == sides


@pytest.mark.parametrize(("run", "sides"), [(15.9, 0), (16.1, 1)])
def test_a_sliver_must_run_for_over_four_gaps(run, sides):
    eidos = [box("A", 0, 0, 100, 100), box("B", 104, 100 - run, 200, 200)]
    assert gm.World(eidos, rules={"gap": 4}).sides("A") == sides


def test_short_runs_do_not_add_up():
    # Four teeth of B come within 1 of A, each for under 4.
    teeth = [(x, y + dy) for y in (0, 20, 40, 60) for x, dy in ((20, 0), (10.5, 5), (20, 10))]
    comb = gm.Eido("B", [*teeth, (30, 70), (30, 0)])
    assert gm.World([box("A", 0, 0, 10, 70), comb], rules={"gap": 1}).sides("A") == 0


@pytest.mark.parametrize("gap", [0, 1e-6, 0.01, 0.5])
@pytest.mark.parametrize("degrees", [0.5, 2, 10, 25])
@pytest.mark.parametrize("tip", [0, 30])
def test_a_thin_wedge_is_no_border(tip, degrees, gap):
    #      B __--
    #   <__________
    #        A
    rise = 100 * math.tan(math.radians(degrees))
    wedge = gm.Eido("B", [(tip, 0), (tip + 100, rise), (tip, 80)])
    world = gm.World([box("A", 0, -50, 140, 0), wedge], rules={"gap": gap})
    assert world.sides("A") == turned(world, 17).sides("A") == 0
    assert world.with_rules(corners=True).sides("A") == 1


def test_two_discs_that_touch_have_no_border():
    discs = [shapely.Point(x, 0).buffer(100, quad_segs=64) for x in (0, 200)]
    assert pairs(from_shapes(discs, gap=1)) == set()


@pytest.mark.parametrize(
    "lower_edge",
    [
        [(0, 0), (100, 3)],
        [(0, 0), (100, 4)],
        [(0, 0), (50, 3), (100, 0)],
        [(0, 0), (5, 2), (70, 2), (100, 9)],
    ],
    ids=["opens a little", "opens to the gap", "meets twice", "runs level before it parts"],
)
def test_a_sliver_that_meets_in_a_point_is_still_a_border(lower_edge):
    eidos = [box("A", 0, -50, 100, 0), gm.Eido("B", [*lower_edge, (100, 50), (0, 50)])]
    assert gm.World(eidos, rules={"gap": 4}).sides("A") == 1


def test_gap_reaches_across_an_eido_that_is_narrower():
    eidos = [box("A", 0, 0, 100, 100), box("River", 100, 0, 102, 100), box("B", 102, 0, 200, 100)]
    world = gm.World(eidos, rules={"gap": 4})
    assert pairs(world) == {"A-B", "A-River", "B-River"}
    assert pairs(world.with_rules(gap=1.9)) == {"A-River", "B-River"}
    assert world.with_rules(gap=0).untidy() == ()


@pytest.mark.parametrize("gap", [0, 1, 4])
def test_corners_that_overlap_share_a_border_whatever_the_gap(gap):
    world = gm.World([box("A", 0, 0, 100, 100), box("B", 99, 99, 190, 190)], rules={"gap": gap})
    assert pairs(world) == {"A-B"}
    assert pairs(world.with_rules(gap=4).with_rules(overlap_corners=False)) == set()


@pytest.mark.parametrize("seed", range(5))
def test_a_shaky_grid_keeps_its_sides_and_gains_no_diagonals(seed):
    rng = np.random.default_rng(seed)
    squares = [shapely.box(x, y, x + 100, y + 100) for x, y in np.argwhere(np.ones((6, 6))) * 100]
    shaky = [shapely.Polygon(s.exterior.coords[:-1] + rng.uniform(-2, 2, (4, 2))) for s in squares]
    tidy = pairs(from_shapes(squares))
    assert pairs(from_shapes(shaky, gap=4, overlap_corners=False)) == tidy
    assert pairs(from_shapes(shaky, gap=4)) >= tidy


@pytest.mark.parametrize("seed", range(3))
def test_borders_agree_with_shapely(seed):
    cells = voronoi(60, seed)
    expected = {
        "-".join(sorted((str(i), str(j))))
        for (i, one), (j, other) in itertools.combinations(enumerate(cells), 2)
        if one.intersection(other).length > 1e-6
    }
    # With points put in at other spots on each side, no two edges are twins.
    resampled = [shapely.segmentize(cell, 7 + index) for index, cell in enumerate(cells)]
    assert pairs(from_shapes(cells)) == pairs(from_shapes(resampled)) == expected


@pytest.mark.parametrize("seed", range(3))
def test_slivers_agree_with_shapely(seed):
    cells, gap = shapely.buffer(voronoi(60, seed), -1.5, join_style="mitre"), 4

    def run(one, other):
        near = one.exterior.intersection(other.buffer(gap, quad_segs=64))
        return max(shapely.length(shapely.get_parts(shapely.line_merge(near))), default=0)

    expected = {
        "-".join(sorted((str(i), str(j))))
        for (i, one), (j, other) in itertools.combinations(enumerate(cells), 2)
        if one.dwithin(other, gap) and min(run(one, other), run(other, one)) > 4 * gap
    }
    assert len(expected) > 100
    assert pairs(from_shapes(cells, gap=gap)) == expected
