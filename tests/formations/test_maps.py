"""Maps, arrows, the printed sheet and control."""

import re
import warnings
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from matplotlib import pyplot
from matplotlib.colors import to_hex
from matplotlib.text import Text

import geomove as gm

FORDS, CHAIN = gm.example("fords"), gm.example("chain")


def block(name, side, at, facing=0, **more):
    return gm.Formation(name, side, at, facing, **{"files": 3, "ranks": 2, "move": 3} | more)


def written(drawing):
    return [t for t in drawing.findobj(Text) if t.get_visible() and t.get_text().strip()]


def words(drawing):
    return [text.get_text() for text in written(drawing)]


def assert_legible(page):
    """No level words touch others, or leave the page."""
    level = [text for text in written(page) if text.get_rotation() % 90 == 0]
    boxes = [shapely.box(*text.get_window_extent().padded(-1.5).extents) for text in level]
    pairs = zip(*shapely.STRtree(boxes).query(boxes, "intersects"), strict=True)
    assert not [(level[a].get_text(), level[b].get_text()) for a, b in pairs if a < b]
    assert shapely.box(*page.bbox.extents).contains(boxes).all()


def test_the_sheet_of_fords_is_one_legible_page_that_says_everything():
    with warnings.catch_warnings(action="error"):
        figure = gm.Battle(FORDS, turns=6, first="blue").sheet(style="print").plot()
        figure.canvas.draw()
    [page] = figure.axes
    said = words(page)

    assert_legible(page)
    assert figure.get_size_inches() * 25.4 == pytest.approx((210, 297))
    assert np.ptp(np.asarray(figure.canvas.buffer_rgba())[..., :3], axis=2).max() == 0
    assert "72″ × 48″ table  ·  6 turns  ·  Blue begins" in said
    assert {said.count(name) for name in FORDS} == {2}  # on the map, and in its list
    assert {"RED DEPLOYS", "River Aire", "Aireby", "Market Cross", "20 points"} <= set(said)
    assert said.count("125") == 2
    # Between the fords and the bridge, across the table; and between the zones.
    assert (said.count("18″"), said.count("6″"), said.count("28″")) == (2, 2, 1)


def test_forces_that_do_not_fit_go_on_a_second_page():
    hosts = [
        block(f"{side} {n}", side, (4 + 6 * (n % 10), y + 5 * (n // 10)), facing)
        for side, y, facing in (("bleu", 5, 0), ("rouge", 50, 180))
        for n in range(20)
    ]
    sheet = gm.Table((62, 60), hosts).sheet(language="fr", paper="letter")
    first, second = (figure := sheet.plot()).axes
    figure.draw_without_rendering()

    for page in (first, second):
        assert_legible(page)
        assert {formation.name for formation in hosts} <= set(words(page))
    assert "LÉGENDE" in words(first)


def test_names_with_no_room_on_the_map_become_numbers():
    names = [f"The {n}th Regiment of Foot" for n in range(10, 28)]
    line = [
        block(name, "red", (50 + 4 * (n % 6), 50 + 2 * (n // 6))) for n, name in enumerate(names)
    ]
    [page] = gm.Table((150, 100), line).sheet().plot().axes

    assert {words(page).count(name) for name in names} == {1}
    assert "18" in words(page.child_axes[0])


def test_a_long_briefing_has_its_own_page_of_the_pdf(tmp_path):
    gm.save_picture(gm.Table((9, 40), [], briefing="Hold. " * 600).sheet(), tmp_path / "a.pdf")

    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "a.pdf").read_bytes())) == 2


def test_users_text_stays_text(tmp_path):
    table = gm.Table(
        (20, 12),
        [block("$5 <b>or</b> $6", "a$b$", (10, 4))],
        objectives=[gm.Objective(r"\alpha & $\beta$", (0, 12))],  # in the very corner
        briefing="Pay $1, or $2 <now>.",
    )
    gm.save_picture(table.sheet(title="Bell\x07$x^2$"), tmp_path / "a.svg")
    said = set(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())

    assert {"$5 <b>or</b> $6", r"\alpha & $\beta$", table.briefing, "Bell $x^2$", "A"} <= said


def test_a_map_keeps_its_keywords_and_others_override_them():
    drawn = CHAIN.map(language="es", title="Uno", notes=(gm.Note("Aquí", at) for at in ["Spears"]))
    ax = drawn.plot(title="Dos")

    assert {"Dos", "Aquí", "Spears", "roca, infranqueable"} <= set(words(ax))
    assert not len(ax.get_xticks())


def test_a_map_is_drawn_at_once_on_an_axes_that_it_is_given():
    _, ax = pyplot.subplots()
    CHAIN.map(ax, labels=False)

    assert "formation-Spears" in {artist.get_gid() for artist in ax.get_children()}
    assert "Spears" not in words(ax)


@pytest.mark.parametrize(
    ("unit", "step", "key"), [("in", 12, "12 in grid"), ("cm", 30, "30 cm grid")]
)
def test_any_picture_takes_a_grid_and_dimensions(unit, step, key):
    zone = gm.DeploymentZone("blue", edge="left", depth=f"7 {unit}")
    table = gm.Table((f"70 {unit}", f"40 {unit}"), [], unit=unit, deployment=[zone])
    ax = table.plot(show=["grid", "dimensions"])
    [grid] = [lines for lines in ax.collections if lines.get_gid() == "grid"]

    assert grid.get_segments()[0][0][0] == pytest.approx(table.size[0] * step / 70)
    assert key in words(ax)
    assert {"7", "63", "70", "40"} <= {re.sub("[^0-9]", "", text) for text in words(ax)}


def test_a_verdict_on_the_whole_table_has_room_for_its_dimensions():
    ax = CHAIN.check("Spears", [0]).plot(show="dimensions", crop=False)

    assert {"12 UD", "9 UD"} <= set(words(ax))


def test_slow_ground_of_no_kind_is_keyed_as_such():
    mud = gm.Terrain("Mud", box=(1, 1, 4, 4), impassable=False, cost=2)

    assert "slow ground, half speed" in words(gm.Table((9, 9), [], [mud]).plot())


def test_an_arrow_goes_through_its_points_in_its_sides_colour_and_spares_its_ends():
    arrows = [gm.Arrow(["Spears", ("48 cm", 5), (12, 8)]), gm.Arrow([(1, 1), (1, 5)], side="red")]
    ax = CHAIN.plot(notes=arrows, colours={"blue": "#000080", "red": "#800000"})
    ax.figure.canvas.draw()
    ours, theirs = (patch for patch in ax.patches if str(patch.get_gid()).startswith("arrow"))
    outline = shapely.Polygon(ours.get_path().vertices)

    assert [to_hex(arrow.get_facecolor()) for arrow in (ours, theirs)] == ["#000080", "#800000"]
    assert outline.contains(shapely.Point(12, 5))
    assert outline.distance(shapely.Point(12, 8)) < 0.05
    assert not outline.intersects(CHAIN["Spears"].body)


def test_an_arrow_has_its_sides_colour_in_a_dungeon_too():
    arrow = gm.Arrow(["Zombie", "Elf"])
    ax = gm.example("crypt").plot(notes=arrow, colours={"undead": "#808000"})

    assert [to_hex(p.get_facecolor()) for p in ax.patches if p.get_gid() == "arrow"] == ["#808000"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gm.Arrow([(1, 2)]), "two or more points"),
        (lambda: gm.Arrow((1, 2)), "two or more points"),
        (lambda: CHAIN.map(notes=gm.Arrow(["Spear", (1, 1)])).plot(), "Did you mean 'Spears'"),
        (lambda: CHAIN.map(notes=gm.Arrow([(1, 1), (1, 1)])).plot(), "ends where it starts"),
        (lambda: CHAIN.map(notes=gm.Arrow([(1, 1), (2, 2)], "rde")).plot(), "'red'"),
        (lambda: CHAIN.map(styel="print"), "Did you mean 'style'"),
        (lambda: CHAIN.map(show="dimension").plot(), "Did you mean 'dimensions'"),
        (lambda: CHAIN.sheet(paper="B5"), "'A4'"),
        (lambda: gm.save_picture(CHAIN.sheet(), "a.pdf", true_size=True), "'paper'"),
        (lambda: CHAIN.control(spacing=0), "'spacing'"),
        (lambda: CHAIN.control(spacing=0.002), "wider 'spacing'"),
    ],
)
def test_a_bad_call_says_how_to_mend_it(call, message):
    with pytest.raises(gm.GeomoveError, match=message):
        call()


@pytest.mark.parametrize("motion", ["chain", "wheel", "pivot"])
def test_control_counts_the_threats_at_each_point(motion):
    pieces = [
        block("A", "blue", (6, 3)),
        block("B", "blue", (10, 3)),
        block("C", "red", (8, 8), 180),
    ]
    table = gm.Table((16, 12), pieces, rules={"motion": motion})
    control = table.control(spacing="8 cm")

    assert (control.x.tolist(), control.y.tolist()) == ([*range(1, 16, 2)], [*range(1, 12, 2)])
    assert control.counts["blue"].max() == 2
    for side, counts in control.counts.items():
        threats = table.threats(side)
        assert counts.tolist() == [[len(threats.at((x, y))) for x in control.x] for y in control.y]
    assert {"blue: 2 chargers", "red: 1 charger", "contested"} <= set(words(control.plot()))
