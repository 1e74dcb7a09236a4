import io
import itertools
import math
import re
import warnings

import matplotlib as mpl
import numpy as np
import pytest
import shapely
from matplotlib import pyplot
from matplotlib.text import Text

import geomove as gm
from geomove.formations.model.position import position_of
from geomove.formations.rules.book import entry

AMBUSH, CHAIN, BATTLE = map(gm.example, ("ambush", "chain", "battle"))
MOVE = CHAIN.check("Spears", [0, 45, -30])
PICTURES = {
    "table": (lambda: AMBUSH, {"blue", "red", "rock, impassable", "field", "enemy zone, 1 UD"}),
    "move": (lambda: MOVE, {"scout", "link", "landing"}),
    "standing": (lambda: CHAIN.check("Spears", []), {"blue"}),
    "illegal": (lambda: CHAIN.check("Spears", [-45, 0, 0]), {"link at fault", "overlap"}),
    "charge": (lambda: AMBUSH.plan_charge("Spears", "Wolves"), {"scout", "link", "landing"}),
    "screened": (lambda: AMBUSH.plan_charge("Knights", "Shaman"), {"illegal landing"}),
    "out of range": (lambda: AMBUSH.plan_charge("Scouts", "Trolls"), {"blue", "red"}),
    "flight": (lambda: AMBUSH.plan_flight("Archers"), {"base lost", "landing"}),
    "trapped": (
        lambda: AMBUSH.plan_flight("Trolls"),
        {"base lost", "illegal landing", "in its way"},
    ),
    "reach": (lambda: CHAIN.reach("Spears"), {"its body can cover"}),
    "no reach": (lambda: AMBUSH.reach("Baggage"), {"its body can cover"}),
    "threats": (lambda: AMBUSH.threats("blue"), {"1 charger", "2 chargers"}),
    "safety": (lambda: CHAIN.safe_landings("Spears", spacing=3), {"safe", "can be charged"}),
    "found moves": (
        lambda: CHAIN.find_moves("Spears", near=(12, 8), count=3),
        {"the middle of its front can land", "link", "other moves"},
    ),
    "swept": (
        lambda: CHAIN.with_rules(sweep=True).check("Spears", [20]),
        {"room that its body needs"},
    ),
    "approach": (lambda: CHAIN.approach("Spears", (10, 8)), {"aim", "landing"}),
    "many": (lambda: CHAIN.check_many("Spears", [[0], [30]]), {"legal landing"}),
    "none legal": (lambda: CHAIN.check_many("Spears", [[0, 0, 0]]), {"legal landing"}),
    "zones": (lambda: AMBUSH.zones("Guard"), {"enemy zone, 1 UD", "friend zone, 0.5 UD"}),
    "measure": (lambda: AMBUSH.measure("Spears", "Boulder"), {"rock, impassable"}),
    "touching": (lambda: AMBUSH.measure("Archers", "Trolls"), {"blue", "red"}),
    "report": (AMBUSH.report, {"charge", "flight", "in range, no charge", "destroyed if it flees"}),
}


def keys(ax):
    return {text.get_text() for text in ax.get_legend().get_texts()}


def labels(ax):
    ax.figure.canvas.draw()
    return {text.get_text(): text for text in ax.texts if text.get_visible()}


def block(name, side, at, facing=0, **more):
    return gm.Formation(name, side, at, facing, **{"files": 3, "ranks": 2, "move": 3} | more)


def duel(*others, **rules):
    return gm.Table((30, 20), [block("Spears", "blue", (10, 5)), *others]).with_rules(**rules)


@pytest.mark.parametrize("name", PICTURES)
def test_each_result_draws_what_it_holds_and_in_print_without_colour(name):
    make, expected = PICTURES[name]
    with warnings.catch_warnings(action="error"):
        ax = make().plot(style="print")
        ax.figure.canvas.draw()
    assert expected <= keys(ax)
    assert np.ptp(np.asarray(ax.figure.canvas.buffer_rgba())[..., :3], axis=2).max() == 0


def test_a_report_on_one_formation_closes_in_on_it():
    ax = AMBUSH.report(name="Spears").plot()
    window = shapely.box(ax.get_xlim()[0], ax.get_ylim()[0], ax.get_xlim()[1], ax.get_ylim()[1])
    assert window.contains(AMBUSH["Wolves"].body)
    assert not window.intersects(AMBUSH["Trolls"].body)


def test_a_report_in_a_notebook_keeps_names_as_text():
    shown = duel(block("<b>Orcs", "red", (10, 8), 180)).report()._repr_mimebundle_()
    assert "&lt;b&gt;Orcs</td>" in shown["text/html"]
    assert "<b>" not in shown["text/html"]
    assert shown["image/png"] in shown["text/html"]


def test_an_empty_table_is_drawn_to_its_edges():
    ax = gm.Table((30, 20)).plot()
    assert (ax.get_xlim(), ax.get_ylim()) == ((0, 30), (0, 20))


def test_sides_differ_in_hatching():
    patches = CHAIN.plot(style="print").get_legend().get_patches()
    assert patches[0].get_hatch() != patches[1].get_hatch()


WOLVES = block("Wolves", "red", (10, 8.9), 180)
FAULTS = {
    "too near an enemy\n0.90 UD": (duel(WOLVES).check("Spears", [0, 0, 0]), (10, 8.45)),
    "ends too near an enemy\n0.40 UD": (duel(WOLVES).check("Spears", [0, 0, 0]), (10, 8.7)),
    "falls short\n1.40 UD": (duel(WOLVES).check("Spears", [0, 0], target="Wolves"), (10, 8.2)),
    "crosses a friend": (
        duel(block("Pal", "blue", (10, 7))).check("Spears", [0] * 3),
        (10.25, 6.5),
    ),
    "beyond its move": (duel().check("Spears", [0] * 4), (10.25, 8.5)),
    "too sharp a turn\n90°": (duel(max_turn=45).check("Spears", [90]), (10.75, 5)),
    "off the table\n0.50 UD": (duel().check("Spears", [180, 0, 0, 0, 0]), (9, -0.25)),
    "already engaged\n0.20 UD": (
        duel(block("Orc", "red", (10, 5.2), 180)).check("Spears", [180]),
        (10, 5.1),
    ),
    "no order to move": (duel().replace("Spears", order=[]).check("Spears", [0]), (11.5, 4.5)),
}


@pytest.mark.parametrize("words", FAULTS)
def test_a_broken_rule_is_named_where_it_is_broken(words):
    verdict, place = FAULTS[words]
    assert labels(verdict.plot())[words].xy == pytest.approx(place, abs=1e-3)


@pytest.mark.parametrize("seed", range(12))
def test_every_rule_that_a_wild_chain_breaks_is_marked(seed):
    rng = np.random.default_rng(seed)
    name = rng.choice([f.name for f in BATTLE.formations if f.side == "blue"][:10])
    charge = {"target": "Trolls", "shortest": math.inf} if seed % 2 else {}
    verdict = BATTLE.with_rules(max_turn=70).check(name, rng.uniform(-80, 80, 6), **charge)
    assert verdict.broken
    texts = [text.get_text() for text in verdict.plot().texts]
    assert {entry(position_of(BATTLE), rule).words for rule in verdict.broken} <= {
        text.split("\n")[0] for text in texts
    }
    assert not [rule for rule in verdict.broken if "-" in rule and rule in " ".join(texts)]


def test_a_dimension_is_never_rounded_onto_its_limit():
    verdict = duel(block("Wolves", "red", (10, 9.4999), 180)).check("Spears", [0, 0, 0])
    assert "ends too near an enemy\n3.9996 cm" in labels(verdict.plot(unit="cm"))


@pytest.mark.parametrize(
    ("unit", "words", "ud"),
    [("UD", "3.60 UD", 1), ("mm", "144.00 mm", 1 / 40), ("in", "5.67 in", 0.635)],
)
def test_unit_sets_dimensions_and_axes_but_the_drawing_stays_in_ud(unit, words, ud):
    ax = AMBUSH.measure("Knights", "Goblins").plot(unit=unit, crop=False)
    assert words in labels(ax)
    assert ax.get_xlim() == (0, 28)
    for tick in ax.get_xticklabels():
        assert float(tick.get_text()) * ud == pytest.approx(tick.get_position()[0])


def test_the_scale_bar_is_as_long_as_it_says():
    ax = BATTLE.plot()
    ax.figure.canvas.draw()
    [bar] = ax.findobj(lambda artist: artist.get_gid() == "scale-bar")
    assert [text.get_text() for text in bar.findobj(Text)] == ["20 cm"]
    line = bar.findobj(mpl.lines.Line2D)[0]
    ends = line.get_transform().transform(line.get_xydata())
    assert np.ptp(ends[:, 0]) == pytest.approx(ax.bbox.width * 20 / 180)


def test_show_picks_the_layers_of_a_chain():
    assert {"1", "2", "3"} <= labels(MOVE.plot()).keys()
    assert {"1", "2", "3"} <= labels(MOVE.plot(show="numbers")).keys()
    ax = MOVE.plot(show=["angles", "pivots"])
    assert labels(ax).keys() & {"1", "+45°", "−30°"} == {"+45°", "−30°"}
    [pivots] = (line for line in ax.lines if line.get_marker() == "o")
    assert pivots.get_xydata()[:2] == pytest.approx(np.array([(6.25, 3.5), (6.6036, 4.5607)]), 1e-4)
    assert not any("zone" in key for key in keys(ax))


def test_a_reach_shows_its_facings_and_what_cuts_it_off():
    ax = CHAIN.reach("Spears").plot(show=["facings", "rules"])
    assert {
        "facings there",
        "cut off: in impassable terrain",
        "cut off: ends too near an enemy",
    } <= keys(ax)


def test_a_charge_shows_no_zone_round_its_target():
    verdict = duel(WOLVES).check("Spears", [0, 0, 0], target="Wolves", shortest=math.inf)
    assert "enemy zone, 1 UD" not in keys(verdict.plot())


@pytest.mark.parametrize(
    ("keywords", "fix"),
    [({"show": "pivot"}, "pivots"), ({"unit": "ell"}, "'cm'"), ({"crop": "Spear"}, "Spears")],
)
def test_a_bad_keyword_says_what_is_meant_and_leaks_no_figure(keywords, fix):
    with pytest.raises(gm.GeomoveError, match=fix):
        MOVE.plot(**keywords)
    assert not pyplot.get_fignums()


def test_crop_closes_in_on_the_pieces_named():
    ax = BATTLE.plot(crop=["Pikes", "Trolls"])
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    assert shapely.box(left, bottom, right, top).contains(BATTLE["Pikes"].body)
    assert right - left < 12


@pytest.mark.parametrize("make", [lambda: BATTLE, BATTLE.report], ids=["table", "report"])
def test_every_name_on_the_battle_is_shown_and_no_two_labels_touch(make):
    shown = labels(make().plot())
    assert set(BATTLE) <= shown.keys()
    boxes = {words: text.get_window_extent() for words, text in shown.items()}
    assert not [
        pair for pair in itertools.combinations(boxes, 2) if boxes[pair[0]].overlaps(boxes[pair[1]])
    ]


def test_a_vast_table_takes_a_few_artists_and_is_named_close_up():
    places = itertools.product(range(3, 300, 6), range(3, 200, 5))
    army = [block(f"F{n}", "ab"[n % 2], at) for n, at in enumerate(places)]
    table = gm.Table((300, 200), army)
    assert len(table.plot().get_children()) < 30
    assert "F1020" in labels(table.plot(crop="F1020"))


def test_names_stay_text():
    picture = io.StringIO()
    CHAIN.replace("Spears", name="$x^$", side="_<b>").plot().figure.savefig(picture, format="svg")
    assert ">$x^$<" in picture.getvalue()
    assert ">_&lt;b&gt;<" in picture.getvalue()


def test_drawing_changes_no_setting_and_opens_no_figure_of_its_own():
    ax = pyplot.figure().add_subplot()
    settings = mpl.rcParams.copy()
    assert MOVE.plot(ax) is ax
    assert MOVE._repr_png_().startswith(b"\x89PNG")
    assert mpl.rcParams == settings
    assert len(pyplot.get_fignums()) == 1


def part(ax, gid):
    [patch] = (artist for artist in ax.get_children() if artist.get_gid() == gid)
    return patch


@pytest.mark.parametrize(("scout", "left"), [("left", 9), ("right", 10)])
def test_the_scout_is_marked(scout, left):
    verdict = duel().replace("Spears", files=4).check("Spears", [0], scout)
    ax = verdict.plot(colours={"scout": "lime"})
    assert part(ax, "scout").get_path().get_extents().bounds == pytest.approx((left, 4.5, 1, 0.5))
    assert part(ax, "scout").get_facecolor() == (0, 1, 0, 1)


def test_a_caption_gives_one_unit_and_rounds_its_turns():
    plan = duel().route("Spears", duel().check("Spears", [57.3501]).end.at, within=0.001)
    title = " ".join(plan.plot(unit="cm", language="es").get_title().split())
    assert re.fullmatch(r"Spears termina en \(\d+,?\d?; \d+,?\d?\) cm, .* por \[57,\d\]", title)


def test_a_flight_with_no_way_out_says_that_it_is_proved_and_outlines_what_stops_it():
    flight = AMBUSH.plan_flight("Trolls")
    ax = flight.plot(show=[])
    assert "it is proved that there is no way out" in " ".join(ax.get_title().split())
    assert "in its way: Crag" in str(flight)
    [crag] = (piece for piece in AMBUSH.terrain if piece.name == "Crag")
    assert tuple(part(ax, "blockers").get_path().get_extents().extents) == crag.shape.bounds
    assert "link" not in keys(ax)


def test_a_crowded_report_draws_one_charge_for_each_formation():
    report = BATTLE.report()
    laid = [plan for plan in report.charges if plan.turns]
    for show, count in ((None, len({plan.name for plan in laid})), ("charges", len(laid))):
        arrows = report.plot(show=show).findobj(mpl.patches.FancyArrowPatch)
        assert sum(str(arrow.get_gid()).startswith("charge-") for arrow in arrows) == count
