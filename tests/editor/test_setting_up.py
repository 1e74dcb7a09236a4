"""Setting up a position."""

import dataclasses
import re
from pathlib import Path

import pytest

import geomove as gm

SPEARS, ROCK = (10, 4.5), (2, 11)


@pytest.fixture
def hand(edit, table):
    hand = edit(table)
    hand.type("e")
    return hand


def test_set_up_before_the_first_move_changes_the_start_and_can_be_undone(hand, table):
    hand.drag(SPEARS, (6, 3.5))
    assert (hand.editor.record.start, hand.plays) == (table.replace("Spears", at=(6, 4)), [])
    assert [entry["words"] for entry in hand.view["log"]] == ["The start"]
    hand.type("u")

    assert hand.editor.record.start == table


def test_set_up_after_a_move_is_a_play(edit, table):
    hand = edit(gm.Record(table).play("move", "Bows", [0]))
    hand.type("e")
    hand.drag(SPEARS, (6, 3.5))
    hand.type("escape")
    hand.fill("Table", "size", "30, 20")

    assert hand.plays[1:] == [("replace", {"name": "Spears", "at": [6, 4], "facing": 0})]
    assert "only before the first play" in hand.notice


def test_a_piece_cannot_be_put_on_another(hand, table):
    hand.hold(SPEARS)
    hand.point((12, 8.5))
    assert hand.verdict[0] is False
    hand.drop((12, 8.5))

    assert (hand.editor.now, "Wolves" in hand.notice) == (table, True)


def test_a_position_is_built_from_an_empty_table(edit):
    hand = edit(gm.Table((20, 14)))
    hand.type("e")
    hand.press("Formation, red")
    hand.click((5, 10))
    for name, text in {"name": "Orcs", "files": "5", "move": "4", "base": "25 x 25 mm"}.items():
        hand.fill("Properties", name, text)
    hand.type("escape")
    hand.press("Impassable terrain")
    hand.click((10, 2), (14, 2), (14, 6), (19, 9))
    hand.type("backspace")
    hand.click((10, 2))
    hand.fill("Properties", "name", "Wood")

    orcs = gm.Formation("Orcs", "red", (5, 10), 180, 5, 2, move=4, base=(0.625, 0.625))
    wood = gm.Terrain("Wood", [(10, 2), (14, 2), (14, 6)])
    assert hand.editor.record == gm.Record(gm.Table((20, 14), [orcs], [wood]))


def test_the_keys_copy_turn_give_away_and_remove(hand, table):
    hand.click(SPEARS)
    hand.point((5, 2.5))
    hand.type("a", "n", *["w"] * 6)
    copy = hand.editor.now["Spears 2"]
    assert (copy.side, copy.facing, copy.files) == ("red", 90, 3)
    assert copy.body.centroid.coords[0] == pytest.approx((5, 2.5), abs=0.03)
    hand.type("delete")

    assert hand.editor.now == table


def test_terrain_is_reshaped_by_its_corners(hand):
    hand.click(ROCK)
    hand.drag((3, 12), (4, 13))
    hand.drag((2, 10), (2, 9))
    assert hand.editor.now["Rock"].outline == ((1, 10), (2, 9), (3, 10), (4, 13), (1, 12))
    hand.drag((1, 12), (1, 10.1))
    assert len(hand.editor.now["Rock"].outline) == 4
    hand.drag((1, 10), (5, 14))

    assert "crosses" in hand.notice


def test_every_switch_is_in_the_rules_panel(hand):
    switches = {field.name for field in dataclasses.fields(gm.Rules)} - {"house"}
    assert {name.replace(" ", "_") for name in hand.fields("Rules")} == switches
    for name, text in {"sweep": "true", "landing": "flush", "enemy gap": "2 cm"}.items():
        hand.fill("Rules", name, text)
    assert hand.editor.now.rules == gm.Rules(sweep=True, landing="flush", enemy_gap=0.5)
    hand.fill("Table", "rules", "pivot")

    assert hand.editor.now.rules == gm.Rules(preset="pivot")


def test_lengths_are_shown_and_typed_in_the_tables_unit(hand):
    hand.fill("Table", "unit", "cm")
    hand.fill("Table", "size", "120, 80")
    hand.click(SPEARS)
    assert hand.fields("Properties")["at"] == "40 cm, 20 cm"
    hand.fill("Properties", "at", "20, 8")

    assert (hand.editor.now.size, hand.editor.now["Spears"].at) == ((30, 20), (5, 2))


def test_what_cannot_be_read_is_refused_with_its_fix(hand, table):
    hand.click(SPEARS)
    for name, text in {"files": "many", "name": "Bows", "at": "", "layout": "X?X"}.items():
        hand.fill("Properties", name, text)
        assert hand.view["notice"]["legal"] is False

    assert (hand.editor.now, "Give rows of X" in hand.notice) == (table, True)


@pytest.mark.parametrize("example", ["battle", "crypt", "archipelago", "courtyard", "crossroads"])
def test_each_field_reads_what_it_shows(edit, example):
    state = gm.example(example)
    hand = edit(state)
    hand.type("e")
    piece = state[next(iter(state))]
    middle = piece.body.centroid.coords[0] if example == "battle" else state.position(piece.at)
    for form in ("Rules", "Properties"):
        for name, value in hand.fields(form).items():
            hand.fill(form, name, str(value).lower() if isinstance(value, bool) else value)
            assert hand.view["notice"]["legal"] is None, hand.notice
        hand.click(middle) if form == "Rules" else None

    assert hand.editor.now.rules == state.rules
    assert hand.editor.now[piece.name] == piece


def test_a_dungeon_is_drawn_square_by_square(edit):
    hand = edit(gm.Dungeon("....\n...."))
    hand.type("e")
    for button, points in {
        "Rock": [(3, 0), (3, 1)],
        "Wall": [(0.4, 0)],
        "Door": [(0.4, 1)],
    }.items():
        hand.press(button)
        hand.click(*points)
    hand.press("Minion")
    hand.click((2, 1))
    hand.type("left")

    minion = gm.Figure("Minion", "monsters", (2, 1), "W", 6, "minion")
    door = gm.dungeon.Door([(0, 1), (1, 1)])
    assert hand.editor.now == gm.Dungeon("...#\n...#", [minion], [[(0, 0), (1, 0)]], [door])


def test_an_eido_is_chosen_after_its_beings_and_can_be_linked(edit):
    world = gm.example("archipelago")
    hand = edit(world)
    hand.type("e")
    hand.click(world.position("Harbour"), world.position("Harbour"))
    hand.press("Link to…")
    hand.click(world.position("Holm"))

    assert hand.editor.now == world.link("Harbour", "Holm")


def traced(hand):
    """An inch table with a formation and a wood, as a new user makes it. Gives its file."""
    hand.type("e")
    hand.fill("Table", "unit", "in")
    hand.fill("Table", "size", "72 x 48")
    hand.press("Formation, blue")
    hand.click((15.24, 7.62))  # which is (24, 12) in inches
    hand.type("escape")
    hand.press("Open terrain")
    hand.click((20, 20), (24, 20), (24, 25))
    hand.click((24, 25), double=True)
    hand.type("escape")
    return hand.editor.now.to_dict()


@pytest.mark.parametrize(
    ("form", "name", "text"),
    [
        ("Table", "rules", "wheel"),
        ("Table", "rules", "kow3"),
        ("Rules", "motion", "pivot"),
        ("Table", "ud mm", "1 in"),
    ],
)
def test_a_ud_becomes_an_inch_and_nothing_moves(edit, form, name, text):
    hand = edit(gm.Table((20, 14)))
    before = traced(hand)
    hand.fill(form, name, text)
    table, after = hand.editor.now, hand.editor.now.to_dict()

    assert "ud_mm" not in hand.notice
    assert (table.ud_mm, hand.fields("Table")["ud mm"]) == (25.4, "25.4 mm")
    assert (before["table"], before["formation"][0]["at"]) == ([72, 48], [24, 12])
    assert [after[key] for key in ("table", "terrain")] == [before["table"], before["terrain"]]
    assert after["formation"][0]["at"] == [24, 12]
    assert table["Formation"].width == pytest.approx(120 / 25.4)


def test_what_a_hand_places_is_saved_in_round_figures_of_the_tables_unit(edit):
    hand = edit(gm.Table((20, 14)))
    traced(hand)
    hand.drag((23, 21), (23.123, 21.456))
    hand.type("left", "up")
    hand.drag((15.24, 7.2), (11.111, 9.999))
    hand.type("right", "right", "right")

    assert not re.search(r"\.\d{3}", str(hand.editor.now.to_dict()))


def test_every_length_shows_its_unit_and_takes_one(hand):
    assert (hand.fields("Table")["size"], hand.fields("Rules")["enemy gap"]) == (
        "20 UD, 14 UD",
        "1 UD",
    )
    hand.fill("Table", "unit", "in")
    hand.click(SPEARS)
    for name, text in {"move": "20 cm", "base": "1 1/2 x 1", "at": "20, 10 cm"}.items():
        hand.fill("Properties", name, text)
    spears = hand.editor.now["Spears"]
    assert (*spears.base, *spears.at) == pytest.approx((38.1 / 40, 25.4 / 40, 5, 2.5))
    hand.fill("Properties", "move", "5 in")

    assert (hand.fields("Properties")["move"], "whole number" in hand.notice) == ("5 UD", True)


def test_every_field_of_a_formation_can_be_set(edit, table):
    hand = edit(start := table.charge("Spears", "Wolves"))
    hand.type("e")
    hand.fill("Table", "rules", "kow3")
    assert (hand.editor.now.unit, hand.editor.now.ud_mm, hand.editor.now.size) == (
        "in",
        25.4,
        (20, 14),
    )
    hand.click(start["Spears"].body.centroid.coords[0])
    typed = {
        "Properties": {"symbol": "cavalry"},
        "Special rules": {"fly": "true", "charge bonus": "D3", "fighting Wolves": "true"},
        "In a battle": {"points": "180", "hits on": "3", "range": "10", "arrives": "2"},
    }
    for form, fields in typed.items():
        for name, text in fields.items():
            hand.fill(form, name, text)
    expected = dataclasses.replace(
        start["Spears"], symbol="cavalry", traits=["fly"], charge_bonus="d3", fighting=["Wolves"],
        points=180, hits_on=3, range=10, arrives=2,
    )  # fmt: skip
    assert hand.editor.now["Spears"] == expected
    hand.fill("Special rules", "charge bonus", "2")

    assert hand.fields("Special rules")["charge bonus"] == "2 in"
    shown = {name.replace(" ", "_") for form in typed for name in hand.fields(form)}
    assert {field.name for field in dataclasses.fields(expected)} - shown == {"traits", "fighting"}


def test_the_sheet_is_saved_beside_the_scenario_and_replaces_only_itself(edit, table):
    gm.save(table, "mine.toml")
    Path("mine.pdf").write_text("my own")
    hand = edit("mine.toml")
    hand.type("e")
    hand.press("Save the sheet")
    hand.press("Save the sheet")

    starts = {path.name: path.read_bytes()[:4] for path in Path().glob("*.pdf")}
    assert starts == {"mine.pdf": b"my o", "mine-2.pdf": b"%PDF"}


def test_the_arrows_nudge(hand):
    hand.click(SPEARS)
    hand.type("left", "up", "up")

    assert hand.editor.now["Spears"].at == (9.9, 5.2)


def test_a_placement_that_is_refused_can_be_tried_again(hand):
    hand.press("Formation, red")
    hand.click((10, 5), (5, 5))

    assert hand.editor.now["Formation"].at == (5, 5)


def test_a_scenario_is_drawn_in_every_shape(edit):
    hand = edit(gm.Table((45, 30)))
    hand.type("e")
    for buttons, points in [
        (["river"], [(0, 16), (20, 14), (45, 16)]),
        (["ford"], [(8, 19), (13, 12)]),
        (["wood", "Circle"], [(22, 23), (22, 27)]),
        (["Zone, blue"], [(20, 0.3), (25, 8)]),
        (["Objective"], [(34, 20)]),
    ]:
        for button in buttons:
            hand.press(button)
        hand.click(*points)
        hand.type("enter", "escape")
    hand.fill("Scenario", "briefing", "Take it.\nHold it.")

    terrain = [
        gm.Terrain("River", kind="river", line=[(0, 16), (20, 14), (45, 16)], width=2),
        gm.Terrain("Ford", kind="ford", box=(8, 12, 13, 19)),
        gm.Terrain("Wood", kind="wood", circle=((22, 23), 4)),
    ]
    assert hand.editor.now == gm.Table(
        (45, 30),
        terrain=terrain,
        deployment=[gm.DeploymentZone("blue", edge="bottom", depth=8)],
        objectives=[gm.Objective("Objective", (34, 20))],
        briefing="Take it.\nHold it.",
    )


@pytest.mark.parametrize(
    ("shape", "start", "end", "after"),
    [
        ({"box": (4, 4, 8, 8)}, (8, 4), (9, 2), {"box": (4, 2, 9, 8)}),
        ({"circle": ((6, 6), 2)}, (8, 6), (9, 6), {"circle": ((6, 6), 3)}),
        (
            {"line": [(6, 2), (6, 8)], "width": 1},
            (6, 5),
            (7, 5),
            {"line": [(6, 2), (7, 5), (6, 8)]},
        ),
    ],
)
def test_each_shape_is_reshaped_by_its_handles_and_keeps_its_form(edit, shape, start, end, after):
    hand = edit(gm.Table((20, 14), terrain=[gm.Terrain("Wood", kind="wood", **shape)]))
    hand.type("e")
    hand.click((6, 6))
    hand.drag(start, end)

    assert hand.editor.now["Wood"] == gm.Terrain("Wood", kind="wood", **shape | after)


def test_a_zone_is_changed_in_real_units_and_removed(edit):
    zone = gm.DeploymentZone("blue", edge="top", depth=3)
    hand = edit(gm.Table((20, 14), unit="cm", ud_mm=20, deployment=[zone]))
    hand.type("e")
    hand.click((5, 13))
    assert hand.fields("Deployment zone")["depth"] == "6 cm"
    hand.fill("Deployment zone", "depth", "10")
    assert hand.editor.now.deployment[0].depth == 5
    hand.type("delete")

    assert hand.editor.now.deployment == ()
