"""Each example shows what its comments claim."""

import itertools
import tomllib
from pathlib import Path

import pytest

import geomove as gm

AMBUSH, CHAIN, BATTLE = map(gm.example, ("ambush", "chain", "battle"))


def test_the_ambush_opens_with_spears_and_their_enemy_the_wolves():
    assert len(AMBUSH.formations) == 12
    assert AMBUSH.formations[0].name == "Spears"
    assert AMBUSH["Wolves"].side != AMBUSH["Spears"].side


def test_the_spears_must_go_round_the_boulder():
    direct = AMBUSH.remove("Boulder").plan_charge("Spears", "Wolves")
    assert "impassable" in AMBUSH.check("Spears", direct.turns, target="Wolves").broken
    assert AMBUSH.plan_charge("Spears", "Wolves").length > direct.length + 0.3


def test_the_goblins_screen_the_shaman():
    assert AMBUSH.plan_charge("Knights", "Shaman").status == "impossible"
    assert AMBUSH.remove("Goblins").plan_charge("Knights", "Shaman").found


def test_the_archers_get_away():
    flight = AMBUSH.plan_flight("Archers")
    assert (flight.destroyed, flight.removed, flight.turns) == (False, 4, (0, 0, 0))


def test_the_crag_traps_the_trolls():
    flight = AMBUSH.plan_flight("Trolls")
    assert (flight.reason, flight.status) == ("no-way-out", "impossible")
    assert not AMBUSH.remove("Crag").plan_flight("Trolls").destroyed


def test_the_baggage_cannot_move_and_the_raiders_fall_on_it():
    assert AMBUSH.check("Baggage", [0]).broken == {"no-order"}
    assert AMBUSH.plan_charge("Raiders", "Baggage").found


def test_the_chain_example_has_one_good_move_and_two_bad():
    assert CHAIN.check("Spears", [0, 45, -30]).legal
    assert CHAIN.check("Spears", [0, 0, 0]).broken == {"ends-near-enemy"}
    assert "impassable" in CHAIN.check("Spears", [-45, 0, 0]).broken


def test_the_battle_is_twenty_a_side_in_cm():
    assert (BATTLE.unit, BATTLE.size) == ("cm", (45, 30))
    assert [formation.side for formation in BATTLE.formations] == ["blue"] * 20 + ["red"] * 20
    assert {name for name in BATTLE if BATTLE.engaged(name)} == {
        "Pikes",
        "Trolls",
        "Swords",
        "Ogres",
    }
    assert (BATTLE["Halberds"].at, BATTLE["Halberds"].facing) == ((14.75, 12), 0)


@pytest.mark.parametrize("table", [AMBUSH, CHAIN, BATTLE], ids=repr)
def test_friends_stand_as_far_apart_as_legal_moves_would_leave_them(table):
    for one, other in itertools.combinations(table.formations, 2):
        if one.side == other.side:
            assert one.body.distance(other.body) >= table.rules.friend_gap, (one.name, other.name)


def test_the_file_in_the_manual_loads():
    manual = (Path(__file__).parents[2] / "docs" / "formations.md").read_text(encoding="utf-8")
    table = gm.from_dict(tomllib.loads(manual.split("```toml")[1].split("```")[0]))
    assert (table["Spears"].at, table.engaged("Spears")) == ((10, 5), ("Wolves",))
