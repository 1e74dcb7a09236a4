import pytest
import shapely

import geomove as gm
from tests.eidos.maps import box, from_shapes, grid, pairs, voronoi


def ring(low, high):
    return [(low, low), (high, low), (high, high), (low, high)]


def test_an_island_is_cut_out_of_its_sea():
    world = gm.World([box("Isle", 4, 4, 6, 6), box("Sea", 0, 0, 10, 10)], rules={"gap": 3})
    assert (world.shape("Sea").area, world.shape("Isle").area) == (96, 4)
    assert pairs(world) == {"Isle-Sea"}
    assert (world.locate((5, 5)), world.locate((1, 1)), world.locate((20, 1))) == (
        "Isle", "Sea", None,
    )  # fmt: skip
    assert world.locate(world.position("Sea")) == "Sea"
    assert world.untidy() == ()


def test_a_lake_on_an_island_does_not_touch_the_sea():
    eidos = [box("Sea", 0, 0, 10, 10), box("Isle", 2, 2, 8, 8), box("Lake", 4, 4, 6, 6)]
    assert pairs(gm.World(eidos)) == {"Isle-Sea", "Isle-Lake"}


def test_an_island_of_many_eidos_is_cut_out_whole():
    island = grid("A B C\nD E F\nG H I")
    world = island.add(box("Sea", -10, -10, 40, 40))
    assert set(world.borders("Sea")) == set("ABCDFGHI")
    assert world.shape("Sea").area == 50 * 50 - 30 * 30


def test_an_island_over_a_border_hides_it():
    eidos = [box("A", 0, 0, 10, 2), box("B", 10, 0, 20, 2), box("Isle", 9, -1, 11, 3)]
    assert pairs(gm.World(eidos)) == {"A-Isle", "B-Isle"}


def test_overlaps_are_found_far_from_any_loose_edge():
    squares = [
        shapely.box(x + shift, y + shift, x + shift + size, y + shift + size)
        for shift, size in ((0, 10), (2.5, 5))
        for x in range(0, 70, size)
        for y in range(0, 70, size)
    ]
    with pytest.raises(gm.ScenarioError) as caught:
        from_shapes(squares)
    assert len(caught.value.faults) == 36  # all but the bottom row and the left column


def test_a_part_may_lie_in_a_hole():
    atoll = gm.Eido("Atoll", parts=[ring(0, 10), ring(3, 7)], holes=[ring(2, 8), ring(4, 6)])
    assert gm.World([atoll]).shape("Atoll").area == 100 - 36 + 16 - 4


def test_an_outline_that_crosses_itself_keeps_both_halves():
    with pytest.warns(gm.GeomoveWarning, match="touches itself was mended in 'Bow'"):
        world = gm.World([gm.Eido("Bow", [(0, 0), (4, 4), (4, 0), (0, 4)]), box("B", 4, 0, 8, 4)])
    assert world.shape("Bow").area == 8
    assert pairs(world) == {"B-Bow"}
    assert [(spot.kind, spot.at) for spot in world.untidy()] == [("mended", (2, 2))]


def test_a_repeated_point_is_mended_but_a_closing_one_is_no_fault(recwarn):
    gm.World([gm.Eido("A", [(0, 0), (4, 0), (4, 4), (0, 0)])])
    assert not recwarn
    world = gm.World([gm.Eido("A", [(0, 0), (4, 0), (4, 0), (4, 4)]), box("B", 4, 0, 8, 4)])
    assert pairs(world.add(gm.Being("Ana", "A")).with_rules(gap=0.1)) == {"A-B"}
    assert ["repeats a point was mended in 'A'" in str(w.message) for w in recwarn] == [True]


def test_an_eido_needs_some_ground():
    with pytest.raises(gm.ScenarioError, match="'Line': has no area"):
        gm.World([gm.Eido("Line", [(0, 0), (1, 1), (2, 2)])])
    with pytest.raises(gm.ScenarioError, match="'A': is wholly covered by 'Copy'"):
        gm.World([box("A", 0, 0, 1, 1), box("Copy", 0, 0, 1, 1)])


def test_untidy_spots_say_how_to_fix_the_map():
    #   A | B over C    D
    eidos = [box("A", 0, 0, 100, 100), box("B", 103, 0, 200, 100), box("C", 198, 0, 280, 100)]
    world = gm.World([*eidos, box("D", 400, 0, 500, 100)])
    assert list(map(str, world.untidy())) == [
        "C overlaps B, which loses an area of 200 (overlap)",
        "A and B are 3 apart; a link or gap = 4.9 would join them (near-miss)",
        "A has no neighbour; the nearest is B, 3 away (no-neighbour)",
        "D has no neighbour; the nearest is C, 120 away (no-neighbour)",
    ]
    assert [s.kind for s in world.with_rules(gap=4.9).link("C", "D").untidy()] == ["overlap"]
    assert "near-miss" not in str(world.cut("A", "B").report())


def test_a_tidy_map_has_no_untidy_spots():
    assert from_shapes(voronoi(200, 0)).untidy() == gm.example("archipelago").untidy() == ()
