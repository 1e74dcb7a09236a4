"""Files of release 1.2.0 keep their meaning for good. Never edit the fixtures; add others."""

from pathlib import Path

import pytest

import geomove as gm

pytestmark = pytest.mark.filterwarnings("error::geomove.GeomoveWarning")

FOLDER = Path(__file__).parent / "fixtures" / "release-3"

BOWS = gm.Formation(
    "Bows", "blue", (9, 4), 0, 4, 2, move=3, symbol="archers", points=16, hits_on=5, range=14
)
SPEARS = gm.Formation("Spears", "blue", (15, 6), 0, 3, 3, move=4, symbol="infantry", points=18)
RIDERS = gm.Formation(
    "Riders", "blue", (24, 3), 0, 2, 1, move=5, symbol="cavalry", points=10, hits_on=3, arrives=2
)
WOLVES = gm.Formation("Wolves", "red", (9, 15), 180, 3, 2, move=4, points=12, traits=["pathfinder"])
ORCS = gm.Formation("Orcs", "red", (15, 14), 180, 3, 3, move=3, points=18)
WOOD, CLEARING = [(22, 13), (28, 13), (28, 19), (22, 19)], [(24, 15), (26, 15), (25, 17)]
SCENARIO = gm.Table(
    (30, 20),
    [BOWS, SPEARS, RIDERS, WOLVES, ORCS],
    [
        gm.Terrain(
            "Aire", kind="river", line=[(-1, 10), (15, 9.5), (31, 11)], width=1.5, smooth=True
        ),
        gm.Terrain("Ford", kind="ford", box=(6, 8, 18, 12)),
        gm.Terrain("Hill", kind="hill", circle=((4, 4), 2), height=3, tags={"view": "fine"}),
        gm.Terrain("Wood", WOOD, [CLEARING], kind="wood", cost=3),
    ],
    unit="cm",
    deployment=[
        gm.DeploymentZone("blue", edge="bottom", depth=6),
        gm.DeploymentZone("red", box=(2, 14, 20, 20)),
    ],
    objectives=[
        gm.Objective("Mill", (15, 12), radius=1.5, points=3, each_turn=True, side="blue"),
        gm.Objective("Shrine", (9, 7), radius=2, points=10, each_turn=False),
    ],
    title="Le Gué",
    briefing='Blue must take the "mill".\n\nRed must not let it.',
)


def standing(table):
    return {
        f.name: (round(f.at[0], 2), round(f.at[1], 2), round(f.facing, 2), "/".join(f.layout))
        for f in table.formations
    }


def actions(plays):
    return " ".join(play.action for play in plays)


@pytest.mark.parametrize("suffix", ["toml", "json"])
def test_a_scenario(suffix):
    table = gm.load(FOLDER / f"scenario.{suffix}")

    assert table == SCENARIO
    # What a kind, a shape and a crossing stand for is part of the file's meaning.
    assert [(t.impassable, t.cost, t.height) for t in table.terrain] == [
        (True, 1, 0),
        (False, 2, 0),
        (False, 1, 3),
        (False, 3, 4),
    ]
    areas = [table.ground(piece.name).area for piece in table.terrain]
    assert areas == pytest.approx([30.079, 18.007, 12.531, 34], abs=0.001)


def test_a_roster():
    assert gm.load(FOLDER / "roster.csv", table=(30, 20)).formations == (BOWS, RIDERS, WOLVES)


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_a_workbook_that_is_deployed(suffix):
    assert gm.load(FOLDER / f"armies.{suffix}", onto=SCENARIO).formations[5:] == (
        gm.Formation("Pikes", "blue", (19.5, 6), 0, 4, 2, move=3, points=20, symbol="infantry"),
        gm.Formation("Boars", "red", (18.5, 14), 180, 2, 1, move=5, points=12, symbol="cavalry"),
        gm.Formation("Troll", "red", (12, 14), 180, 1, 1, move=4, points=9, symbol="monster"),
    )


def test_an_army_list():
    table = gm.load(FOLDER / "army-list.csv", table=(40, 30), rules={"preset": "kow3"})
    saved = gm.load_record(FOLDER / "kow3-record.toml").start

    assert table == saved.remove("Fen")
    assert [(f.name, f.files, f.ranks, f.height, f.traits) for f in table.formations] == [
        ("Knights", 5, 2, 3, ("strider",)),
        ("Captain", 1, 1, 2, ("individual",)),
        ("Harpies", 5, 2, 2, ("fly",)),
        ("Axes 1", 5, 4, 2, ()),
        ("Axes 2", 5, 2, 2, ("pathfinder",)),
    ]
    assert (table["Harpies"].nimble, table["Axes 1"].charge_bonus) == (True, "1d3")


@pytest.mark.parametrize("suffix", ["toml", "json"])
def test_a_record_under_kow3(suffix):
    record = gm.load_record(FOLDER / f"kow3-record.{suffix}")
    _, free_turn, wild, _, counter, _ = record.verdicts

    assert actions(record.plays) == "move charge charge remove_bases charge move"
    assert (free_turn.edge, wild.hindered, counter.counter_charge) == ("rear", True, True)
    assert standing(record.now) == {
        "Knights": (12, 9, 0, "XXXXX/.XX.."),
        "Captain": (24, 19.57, 180, "X"),
        "Harpies": (32.56, 5.77, 45, "XXXXX/XXXXX"),
        "Axes 1": (12, 10, 180, "XXXXX/XXXXX/XXXXX/XXXXX"),
        "Axes 2": (24, 19.57, 0, "XXXXX/XXXXX"),
    }
    assert [record.now.engaged(name) for name in ("Captain", "Knights")] == [("Axes 2",), ()]


def test_a_battle_with_shots_an_arrival_and_a_fork():
    """Its seed was 3 for three goes, and 103 from there."""
    battle = gm.load_battle(FOLDER / "battle-forked.toml")

    assert battle.scenario == SCENARIO
    assert [go.turn for go in battle.goes if go.play.action == "shoot"] == [1, 2, 3]
    assert (battle.winner, battle.score["blue"], battle.panic["red"]) == ("blue", 24, 8)
    assert standing(battle.table) == {
        "Bows": (9, 4, 0, "XXXX/XXXX"),
        "Spears": (7.46, 8.82, 250, "XXX/XXX/XXX"),
        "Orcs": (15.78, 10.08, 150, "XXX/XXX/XX."),
        "Riders": (14.02, 6.43, 355, "XX"),
    }
    # The dice to come are the fork's, so the same plays made again end the same.
    again = battle.at(3)
    for go in battle.goes[3:]:
        again = again.play(go.play)
    assert again.to_dict() == battle.to_dict()


def test_a_battle_whose_losers_lose_a_rank():
    battle = gm.load_battle(FOLDER / "battle-rank.json")

    assert [go.side for go in battle.goes] == ["blue", "blue", "blue", "red"]
    assert [go.lost for go in battle.goes] == [{}, {"Axes 2": 5}, {"Captain": 1}, {"Knights": 5}]
    assert (battle.winner, battle.score["red"]) == ("red", 1)
    assert standing(battle.table) == {
        "Knights": (22.03, 18.79, 90, "XXXXX"),
        "Axes 1": (18.09, 18.79, 90, "XXXXX/XXXXX/XXXXX/XXXXX"),
        "Axes 2": (24, 18, 180, "XXXXX"),
    }


def test_a_battle_with_a_fight_of_the_users_own():
    path = FOLDER / "battle-own-fight.toml"
    battle = gm.load_battle(path)

    assert (battle.over, battle.winner, battle.score["blue"]) == (True, None, 0)
    assert battle.goes[0].lost == {"Spears": 1, "Orcs": 2}
    assert standing(battle.table) == {"Spears": (9.5, 11, 0, "XX"), "Orcs": (10.5, 11, 180, "X")}

    resumed = gm.load_battle(path, fight=lambda table, attacker, defender, rng: defender).undo()
    assert resumed.play(battle.goes[-1].play).winner == "blue"


@pytest.mark.parametrize("name", ["forked.toml", "rank.json", "own-fight.toml"])
def test_a_battle_is_whole_when_it_is_saved_again(name, tmp_path):
    battle = gm.load_battle(FOLDER / f"battle-{name}")
    gm.save(battle, tmp_path / name)

    assert gm.load_battle(tmp_path / name) == battle
