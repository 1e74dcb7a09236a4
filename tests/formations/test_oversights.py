"""Warnings of rules and units that a table's author is unlikely to have meant."""

import dataclasses

import pytest

import geomove as gm
from geomove.formations.model.position import motion_class
from geomove.formations.model.rulings import MOTIONS, PRESETS

pytestmark = pytest.mark.filterwarnings("error")

PIKES = {"name": "Pikes", "side": "blue", "at": (9, 9), "facing": 0, "files": 2, "ranks": 2}
PIKES["move"] = 5
INCHES = {"game": "formations", "unit": "in", "table": [72, 48], "formation": [PIKES]}
IDLE = {
    "chain": {"through_friends": True, "charge_moves": 2, "charge_dice": "d6"},
    "wheel": {"sweep": True, "landing": "flush", "link_width": 1, "panic_per_base": 1},
    "pivot": {"flight_arc": 45, "charge_zone": "first", "shortest_slack": 1},
}


def roster(folder, **settings):
    path = folder / "army.csv"
    path.write_text("name,side,x,y,facing,files,ranks,move\nPikes,blue,9,9,0,2,2,5\n")
    return gm.load(path, table=(72, 48), **settings)


@pytest.mark.parametrize("preset", ["wheel", "pivot"])
def test_an_inch_table_with_no_ud_says_that_its_moves_are_not_inches(preset, tmp_path):
    rules = {"preset": preset}
    for build in (
        lambda: gm.from_dict(INCHES | {"rules": rules}),
        lambda: gm.from_dict(INCHES).with_rules(**rules),
        lambda: gm.Table((72, 48), rules=gm.Rules(**rules), unit="in"),
        lambda: roster(tmp_path, unit="in", rules=rules),
    ):
        with pytest.warns(gm.GeomoveWarning, match=r"5 is 7\.9 in.* add ud_mm = 25\.4 ") as given:
            table = build()

        assert len(given) == 1
        assert table.ud_mm == 40, "the file keeps its meaning"


def test_so_does_a_table_in_centimetres():
    with pytest.warns(gm.GeomoveWarning, match=r"5 is 20 cm.* add ud_mm = 10 "):
        gm.from_dict(INCHES | {"unit": "cm", "rules": {"preset": "wheel"}})


@pytest.mark.parametrize("given", [{"ud_mm": 25.4}, {"ud_mm": 40}, {"unit": "UD"}, {"rules": {}}])
def test_a_table_that_leaves_no_doubt_loads_and_changes_in_silence(given):
    table = gm.from_dict(INCHES | {"rules": {"preset": "pivot"}} | given)
    rock = gm.Terrain("Rock", [(1, 1), (2, 1), (2, 2)])

    assert gm.from_dict(table.with_rules(max_turn=45).add(rock).to_dict()).rules.max_turn == 45


@pytest.mark.parametrize(("motion", "switch"), [(m, s) for m in IDLE for s in IDLE[m]])
def test_a_switch_that_the_motion_never_reads_is_warned_of_once(motion, switch):
    table, change = gm.Table((20, 20), rules={"motion": motion}), {switch: IDLE[motion][switch]}

    with pytest.warns(gm.GeomoveWarning, match=f"{motion}.* no notice of '{switch}'"):
        changed = table.with_rules(**change)
    with pytest.warns(gm.GeomoveWarning, match=switch):
        assert gm.from_dict(changed.to_dict()) == changed

    assert changed.with_rules(enemy_gap=2).add(gm.Formation(**PIKES)).rules.enemy_gap == 2


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_sets_no_idle_switch(preset):
    assert gm.Table((20, 20)).with_rules(preset=preset).rules == gm.Rules(preset=preset)


def test_a_motions_switches_are_fields_of_the_rules():
    fields = {field.name for field in dataclasses.fields(gm.Rules)}

    assert all(motion_class(name).switches < fields for name in MOTIONS)
