"""Deployment zones, objectives, a title and a briefing."""

import pickle

import pytest
import shapely

import geomove as gm

ZONES = [
    gm.DeploymentZone("blue", edge="bottom", depth=8),
    gm.DeploymentZone("red", circle=((45, 30), 10)),
]
MILL = gm.Objective("Mill", at=(34, 20), radius=3, points=15, each_turn=True, side="blue")


def block(name, side, at, files=2):
    return gm.Formation(name, side, at, 0, files, 2, move=4, symbol="archers", range=6, points=12)


def scenario(*formations, **more):
    given = {"deployment": ZONES, "objectives": [MILL], "title": "Fords", "briefing": "Go.\nWin."}
    return gm.Table((45, 30), formations, **given | more)


@pytest.mark.parametrize("suffix", ["toml", "json"])
@pytest.mark.parametrize("unit", ["UD", "cm"])
def test_a_scenario_is_saved_whole(suffix, unit, tmp_path):
    table = scenario(block("Bows", "blue", (5, 5)), unit=unit)

    gm.save(table, tmp_path / f"fords.{suffix}")

    assert gm.load(tmp_path / f"fords.{suffix}") == table == pickle.loads(pickle.dumps(table))


def test_a_files_lengths_are_in_its_unit():
    data = scenario(block("Bows", "blue", (5, 5)), unit="cm").to_dict()

    assert data["deployment"][0]["depth"] == 32
    assert data["deployment"][1]["circle"] == {"at": [180, 120], "radius": 40}
    assert (data["objective"][0]["radius"], data["formation"][0]["range"]) == (12, 24)


def test_it_outlasts_moves_and_changes_and_bars_none():
    table = scenario(block("Bows", "blue", (34, 17)))

    after = table.move("Bows", [0, 0, 0]).with_rules(sweep=True).replace("Bows", facing=9)

    assert (after.deployment, after.objectives) == (tuple(ZONES), (MILL,))
    assert (after.remove("Bows").title, after.briefing) == ("Fords", "Go.\nWin.")


def test_an_objective_is_a_piece_like_any_other(tmp_path):
    inn = gm.Objective("Inn", (3, 4))
    record = gm.Record(scenario()).play("add", inn).play("replace", "Mill", points=5)

    gm.save(record, tmp_path / "record.toml")

    assert gm.load_record(tmp_path / "record.toml").now["Mill"].points == 5
    assert record.now.remove("Mill").objectives == (inn,)
    assert record.now.measure("Inn", (0, 0)).distance == 5
    with pytest.raises(gm.BadArgument, match="Inn is an objective"):
        record.now.check("Inn", [])


@pytest.mark.parametrize(
    ("red_front", "red_files", "holder"),
    [(17, 3, "red"), (16.99, 3, "blue"), (17, 2, None)],
)
def test_an_objective_is_held_by_the_most_bases_at_it(red_front, red_files, holder):
    table = scenario(block("A", "blue", (34, 22)), block("B", "red", (34, red_front), red_files))

    assert table.holder("Mill") == holder
    assert scenario().holder("Mill") is None


def test_the_geo_interface_has_the_zones_as_they_lie_on_the_table():
    found = scenario().__geo_interface__
    mill, blue, red = found["features"]

    assert mill["properties"]["kind"] == "objective"
    assert blue["properties"] == {"kind": "deployment", "side": "blue"}
    assert shapely.geometry.shape(red["geometry"]).bounds == (35, 20, 45, 30)
    assert found["properties"]["title"] == "Fords"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"deployment": [{"side": "red", "edge": "top", "depth": 31}]}, "1: 'depth' .*'red' off"),
        ({"deployment": [{"side": "red", "box": [40, 20, 50, 30]}]}, "'box' .* off the table"),
        ({"deployment": [{"side": "red", "circle": [[60, 9], 2]}]}, "'circle' .* off the table"),
        ({"deployment": [{"side": "red", "edge": "top"}]}, "'depth' is missing beside 'edge'"),
        ({"deployment": [{"side": "red", "edge": "north", "depth": 1}]}, "Give 'bottom', 'top'"),
        ({"objective": [{"name": "Mill", "at": [50, 3]}]}, "'Mill': 'at' is off the table"),
        ({"objective": [{"name": "Bows", "at": [5, 3]}]}, "'Bows': 'name' is a formation's too"),
        ({"title": 3}, "'title' is 3. Give text"),
    ],
)
def test_a_fault_names_its_place(given, message):
    with pytest.raises(gm.ScenarioError, match=message):
        gm.from_dict(scenario(block("Bows", "blue", (5, 5))).to_dict() | given)


def test_a_file_may_spell_a_side_two_ways_and_is_told_of_a_third_side():
    armies = gm.Table((45, 30), [block("A", "Blue", (5, 5)), block("B", "reds", (9, 9))])

    with pytest.warns(gm.GeomoveWarning, match="'red', which has no formation. Did you mean"):
        table = gm.from_dict(scenario().to_dict() | armies.to_dict())

    assert table.deployment[0].side == table["Mill"].side == "Blue"
