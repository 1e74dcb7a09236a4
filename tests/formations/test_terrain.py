"""Terrain: its shapes, its kinds, and the ground that crossings and hills make of it."""

import math
import pickle

import numpy as np
import pytest
import shapely

import geomove as gm
from geomove.formations.model.terrain import KINDS

T = gm.Terrain
RIVER = T("Aire", kind="river", line=[(0, 14), (48, 14)], width=2)
GAP = (17, 12, 23, 16)
FORMS = {
    "outline": {"outline": [(0, 0), (4, 0), (4, 3)], "smooth": True},
    "box": {"box": (8, 12, 13, 19)},
    "circle": {"circle": ((22, 23), 4)},
    "line": {"line": [(0, 16), (20, 14), (45, 16)], "width": 2, "smooth": True},
}


def regiment(name="Pikes", side="blue", at=(20, 10), facing=0, **more):
    return gm.Formation(name, side, at, facing, 5, 4, **{"move": 5, "base": (1, 1)} | more)


def field(*terrain, others=(), **rules):
    return gm.Table((48, 36), [regiment(), *others], terrain, rules or {"preset": "pivot"})


def test_a_circle_is_48_sides_inscribed():
    shape = T("Hill", circle=((22, 23), 4)).shape

    assert len(shape.exterior.coords) == 49
    assert shape.area == pytest.approx(24 * 16 * math.sin(math.tau / 48))


def test_a_line_has_flat_ends_and_round_bends():
    shape = T("Road", line=[(0, 0), (10, 0), (10, 10)], width=2).shape

    assert shape.bounds == pytest.approx((0, -1, 11, 10))
    assert shape.area == pytest.approx(39 + 6 * math.sin(math.tau / 48))


def test_smoothing_cuts_each_corner_three_times_and_a_line_keeps_its_ends():
    square = T("Wood", [(0, 0), (8, 0), (8, 8), (0, 8), (0, 0)], smooth=True).shape
    bend = T("Road", line=[(0, 0), (8, 0), (8, 8)], width=1, smooth=True).shape

    # Each round cuts off a quarter as much as the last, from an eighth of the square.
    assert (len(square.exterior.coords), square.area) == (33, 64 - 8 - 2 - 0.5)
    assert bend.bounds == pytest.approx((0, -0.5, 8.5, 8))
    assert not bend.contains(shapely.Point(8, 0))


def test_an_outline_may_be_a_shapely_polygon_with_holes():
    ring = shapely.box(0, 0, 6, 6).difference(shapely.box(2, 2, 4, 4))

    assert T("Moat", ring).shape.equals(ring)
    assert T(**T("Moat", ring).to_dict()) == T("Moat", ring)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("unit", ["UD", "in"])
def test_a_file_keeps_the_form_that_it_was_given(form, unit, tmp_path):
    piece = T("Piece", kind="marsh", tags={"cover": 1}, **FORMS[form])
    table = gm.Table((48, 36), terrain=[piece], unit=unit)

    gm.save(table, tmp_path / "table.toml")

    assert table.to_dict()["terrain"][0].keys() == {"name", "kind", "tags", *FORMS[form]}
    assert gm.load(tmp_path / "table.toml") == table == pickle.loads(pickle.dumps(table))


def test_real_lengths_are_read_by_the_tables_ud():
    piece = T("Hill", circle={"at": ("10 in", "5 in"), "radius": "3 in"})

    assert gm.Table((48, 36), terrain=[piece], ud_mm=25.4)["Hill"].circle == (
        pytest.approx((10, 5)),
        pytest.approx(3),
    )


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"kind": "woods", "box": GAP}, "'kind' is 'woods'. Did you mean 'wood'"),
        ({"box": GAP, "circle": ((1, 1), 1)}, "'circle' is given beside 'box'. Give one shape"),
        ({"line": [(0, 0), (1, 1)]}, "'width' is missing beside 'line'"),
        ({"box": GAP, "width": 2}, "'width' goes only with 'line'"),
        ({}, "'outline' is missing. Give its shape as one of"),
        ({"box": (5, 5, 1, 9)}, "left less than right"),
        ({"circle": (22, 23, 4)}, "its middle and its radius"),
        ({"line": [(1, 1), (1, 1)], "width": 1}, "two or more points"),
        ({"outline": shapely.MultiPolygon([shapely.box(*GAP)])}, "one Shapely polygon"),
        ({"kind": "river", "box": GAP, "cost": 3}, "impassable = false"),
    ],
)
def test_a_bad_piece_is_named_with_its_fix(given, message):
    with pytest.raises(gm.ScenarioError, match=f"terrain 'Aire'.*{message}"):
        T("Aire", **given)


@pytest.mark.parametrize(
    ("given", "going"),
    [
        ({"kind": "Wood"}, (False, 2, 4)),
        ({"kind": "wood", "cost": 1, "height": 6}, (False, 1, 6)),
        ({"kind": "wood", "impassable": True}, (True, 1, 4)),
        ({"kind": "river", "impassable": False, "cost": 3}, (False, 3, 0)),
        ({"kind": "building"}, (True, 1, None)),
        ({}, (True, 1, None)),
    ],
)
def test_a_kind_gives_defaults_that_a_piece_may_override(given, going):
    piece = T("Piece", box=GAP, **given)

    assert (piece.impassable, piece.cost, piece.height) == going
    assert T(**piece.to_dict()) == piece


def test_a_new_kind_or_form_replaces_the_old_and_keeps_what_was_overridden():
    table = field(T("Copse", kind="wood", height=9, **FORMS["line"]))

    changed = table.replace("Copse", kind="hill", circle=((5, 5), 2))["Copse"]

    assert changed == T("Copse", kind="hill", height=9, circle=((5, 5), 2))


@pytest.mark.filterwarnings("ignore:the road")
@pytest.mark.parametrize(
    ("kind", "broken"), [("bridge", set()), ("ford", {"too-far"}), ("road", {"impassable"})]
)
def test_a_river_is_crossed_by_a_bridge_or_a_ford_in_either_order(kind, broken):
    pieces = [RIVER, T("Crossing", kind=kind, box=GAP)]

    for terrain in (pieces, pieces[::-1]):
        assert field(*terrain).check("Pikes", [(0, 10)]).broken == broken
        assert field(*terrain)["Aire"].shape.area == 96


def test_a_ford_is_only_its_wet_part():
    table = field(RIVER, T("Ford", kind="ford", box=(17, 2, 23, 30)))

    assert table.replace("Pikes", at=(20, 4)).check("Pikes", [(0, 9)])


def test_a_road_clears_a_wood_for_moves_but_not_for_sight():
    wood, foe = T("Wood", kind="wood", box=(5, 12, 35, 15)), regiment("Foe", "red", (20, 19), 180)
    table = field(wood, T("Road", kind="road", line=[(20, 0), (20, 36)], width=6), others=[foe])

    assert table.check("Pikes", [(0, 8)])
    assert table.remove("Road").check("Pikes", [(0, 8)]).broken == {"too-far"}
    assert table.check("Pikes", [(0, 0)], target="Foe").broken == {"out-of-sight"}


@pytest.mark.parametrize(("top", "sees"), [(8.1, True), (8, False)])
def test_a_formation_more_than_half_on_a_hill_sees_over_a_friend(top, sees):
    others = [regiment("Screen", at=(20, 17)), regiment("Foe", "red", (20, 24), 180)]
    table = field(T("Hill", kind="hill", box=(10, 0, 30, top)), others=others)

    assert ("Foe" in table.sight("Pikes").seen) == sees


def test_a_screen_on_a_hill_hides_what_it_would_not_on_the_plain():
    others = [regiment("Screen", at=(20, 17)), regiment("Giant", "red", (20, 24), 180, height=3)]
    hill = T("Hill", kind="hill", box=(17, 13, 23, 17))

    assert "Giant" in field(others=others).sight("Pikes").seen
    assert "Giant" not in field(hill, others=others).sight("Pikes").seen


def test_a_dry_ford_and_a_road_into_water_are_warned_of():
    road = T("Lane", kind="road", line=[(20, 0), (20, 36)], width=2)

    with pytest.warns(gm.GeomoveWarning, match="ford 'Dry' lies on dry ground"):
        field(RIVER).add(T("Dry", kind="ford", box=(1, 1, 3, 3)))
    with pytest.warns(gm.GeomoveWarning, match="road 'Lane' runs into 'Aire' with no crossing"):
        field(RIVER, road)


@pytest.mark.filterwarnings("error")
def test_a_road_over_a_narrow_bridge_is_not():
    road = T("Lane", kind="road", line=[(19, 0), (21, 36)], width=2)

    assert field(RIVER, road, T("Bridge", kind="bridge", box=(19, 12, 21, 16))).terrain


def countryside(rng, round_figures):
    """A river and a wood that are cut in several parts, with other kinds strewn about."""

    def near(*point):
        shifts = rng.uniform(-1.5, 1.5, len(point))
        return (np.add(point, np.round(2 * shifts) / 2 if round_figures else shifts)).tolist()

    course = [(0, 12), near(9, 12), near(14, 12), (24, 12)]
    return [
        T("River", kind="river", line=course, width=1, smooth=not round_figures),
        T("Ford", kind="ford", box=near(8, 8, 12, 16)),
        T("Bridge", kind="bridge", box=(13, 9, 15, 15)),
        T("Wood", kind="wood", box=near(6, 4, 18, 8)),
        T("Road", kind="road", line=[(14, 0), (14, 24)], width=2),
        *(
            T(f"Piece {n}", kind=kind, circle=(near(6 + 6 * n, 15), 1))
            for n, kind in enumerate(rng.choice(list(KINDS), 3))
        ),
    ]


@pytest.mark.filterwarnings("ignore::geomove.GeomoveWarning")
@pytest.mark.parametrize("round_figures", [False, True])
@pytest.mark.parametrize("rules", [{}, {"sweep": True}, {"preset": "wheel"}, {"preset": "pivot"}])
def test_the_kernel_agrees_with_the_referee_on_crossings(rules, round_figures):
    rng, legal = np.random.default_rng(0), []
    for x in (10, 12, 14):
        mover = gm.Formation("Scouts", "blue", (x, 9), 0, 1, 2, move=6)
        table = gm.Table((24, 24), [mover], countryside(rng, round_figures), rules)
        turns = (
            rng.choice([-90, 0, 0, 0, 90], (60, 4)) if round_figures else rng.normal(0, 30, (60, 4))
        )
        if "preset" in rules:
            turns = np.stack([turns[:, :2] * [0, 1], rng.integers(0, 9, (60, 2)) / 2], axis=2)
        expected = [table.check("Scouts", move.tolist()).legal for move in turns]

        assert table.check_many("Scouts", turns).legal.tolist() == expected
        legal += expected

    assert 0.1 < np.mean(legal) < 0.95


@pytest.mark.parametrize("rules", [{"motion": "chain"}, {"preset": "wheel"}, {"preset": "pivot"}])
def test_the_planners_find_the_ford_and_prove_that_there_is_no_other_way(rules):
    table = field(RIVER, T("Ford", kind="ford", box=(24, 12, 32, 16)), **rules)

    assert table.approach("Pikes", (20, 24), within=1)
    assert table.remove("Ford").approach("Pikes", (20, 24)).status == "impossible"
