"""Rosters with no positions, and army lists."""

from itertools import combinations

import numpy as np
import pytest
import shapely

import geomove as gm
from geomove.files.loading import open_file

pytestmark = pytest.mark.filterwarnings("error::geomove.GeomoveWarning")

HEADER = "name,side,files,ranks,move"
KOW3 = {"table": (72, 48), "rules": {"preset": "kow3"}}


@pytest.fixture
def load(tmp_path):
    def load(*lines, **settings):
        (tmp_path / "army.csv").write_text("\n".join(lines), "utf-8")
        return gm.load(tmp_path / "army.csv", **settings)

    return load


def poses(table):
    return {f.name: (*f.at, f.facing) for f in table.formations}


def zoned(*terrain, **zone):
    return gm.Table((30, 20), [], terrain, deployment=[gm.DeploymentZone("blue", **zone)])


def test_with_no_zones_each_side_gets_a_quarter_and_is_set_from_its_own_left(load):
    table = load(
        HEADER, "A,blue,3,2,3", "C,red,3,2,3", "B,blue,5,2,3", "D,red,5,2,3", table=(30, 20)
    )

    assert poses(table) == {
        "A": (12, 5, 0),
        "C": (18, 15, 180),
        "B": (17, 5, 0),
        "D": (13, 15, 180),
    }


@pytest.mark.parametrize(
    ("zone", "first"),
    [
        ({"edge": "left", "depth": 6}, (6, 12, 90)),
        ({"edge": "right", "depth": 6}, (24, 8, 270)),
        ({"box": (2, 14, 22, 20)}, (14, 14, 180)),
        ({"edge": "bottom", "depth": 1}, (13, 1, 0)),  # exactly as deep as they are
        ({"box": (10, 0, 17, 4)}, (11.5, 4, 0)),  # exactly as wide
    ],
)
def test_an_army_faces_the_middle_from_any_zone(load, zone, first):
    table = load(HEADER, "A,Blue,3,2,3", "B,Blue,3,2,3", onto=zoned(**zone))

    assert (poses(table)["A"], table.sides) == (first, ("blue",))
    assert table["A"].body.distance(table["B"].body) == 1


def test_what_does_not_fit_goes_in_a_line_behind(load):
    rows = [f"{name},blue,9,{ranks},3" for name, ranks in zip("ABCD", (2, 4, 2, 2), strict=True)]

    table = load(HEADER, *rows, onto=zoned(edge="bottom", depth=8))

    assert poses(table) == {"A": (5, 8, 0), "B": (15, 8, 0), "C": (25, 8, 0), "D": (15, 5, 0)}


def test_a_line_parts_round_a_rock_and_a_formation_that_is_placed(load):
    ground = zoned(gm.Terrain("Rock", box=(12, 4, 16, 9)), edge="bottom", depth=6)

    table = load(
        f"{HEADER},x,y,facing", "A,blue,4,2,3", "P,blue,2,2,3,18,6,0", "B,blue,4,2,3", onto=ground
    )

    assert poses(table) == {"A": (10, 6, 0), "P": (18, 6, 0), "B": (22, 6, 0)}


@pytest.mark.parametrize("seed", range(12))
def test_deployed_formations_keep_their_zone_their_gaps_and_off_rocks(load, seed):
    rng = np.random.default_rng(seed)
    rocks = [gm.Terrain(f"R{n}", circle=(rng.uniform(2, 14, 2), 1.2)) for n in range(3)]
    shapes = [
        {"circle": ((9, 6), 11)},
        {"outline": [(0, 0), (28, 0), (0, 19)]},
        {"box": (0, 0, 30, 9)},
    ]
    ground = zoned(*rocks, **shapes[seed % 3]).with_rules(friend_gap=1.25)
    rows = [f"F{n},blue,{rng.integers(1, 5)},{rng.integers(1, 5)},3" for n in range(10)]

    bodies = [f.body for f in load(HEADER, *rows, onto=ground).formations]

    features = ground.__geo_interface__["features"]
    [zone] = (f for f in features if f["properties"]["kind"] == "deployment")
    free = shapely.geometry.shape(zone["geometry"]) - shapely.union_all([r.shape for r in rocks])
    assert all(free.buffer(1e-8).covers(body) for body in bodies)
    assert min(one.distance(other) for one, other in combinations(bodies, 2)) > 1.25 - 1e-8


def test_an_army_that_does_not_fit_names_what_is_left_over(load):
    rows = ["A,blue,20,2,3", "Wide,blue,31,1,3", "B,blue,4,2,3", "Late,blue,20,2,3"]

    with pytest.raises(gm.ScenarioError, match=r"side 'blue'.* for 'Wide' and 'Late'\. Give"):
        load(HEADER, *rows, onto=zoned(edge="bottom", depth=2))


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ([HEADER, "A,bleu,1,1,3"], "side 'bleu'.* no deployment zone. Did you mean 'blue'"),
        ([HEADER, *(f"{side},{side},1,1,3" for side in ("blue", "red", "green"))], "side 'green'"),
        ([f"{HEADER},x pos,y pos", "A,blue,1,1,3,5,5"], "'x' is missing.*Is it column F"),
        ([f"{HEADER},x,y,facing", "A,blue,1,1,3,5,,0"], "row 2, column G.*'y' is empty"),
        ([HEADER, "A,blue,1,1,3", "A,blue,1,1,3"], "rows 2 and 3"),
        (["name,side,type,speed", "A,blue,Titan,3"], "preset.*kow3"),
    ],
)
def test_what_cannot_be_deployed_says_why(load, lines, words):
    with pytest.raises(gm.ScenarioError, match=words):
        load(*lines, onto=zoned(edge="bottom", depth=5))


def test_a_roster_goes_onto_all_that_a_table_has(load):
    no_east = gm.formations.rule("no-east", "it faces east")(lambda moves: moves.facing == 90)
    fords = gm.example("fords").with_rules(house=[no_east])

    table = load(f"{HEADER},x,y,facing", "New,red,1,1,3,4,46,180", onto=fords)

    assert table == fords.add(gm.Formation("New", "red", (4, 46), 180, 1, 1, move=3))
    with pytest.raises(gm.BadArgument, match="no use with onto="):
        load(HEADER, onto=fords, table=(9, 9))
    with pytest.raises(gm.BadArgument, match="Give a Table"):
        load(HEADER, onto="crypt")


def test_a_scenario_with_no_armies_keeps_its_battle_for_those_of_a_roster(load, tmp_path):
    ground = tmp_path / "ground.toml"
    ground.write_text('game = "formations"\ntable = [30, 20]\n[battle]\nturns = 4')
    table = load(HEADER, "A,blue,1,1,3", "B,red,1,1,3", onto=ground)

    battle = open_file(tmp_path / "army.csv", onto=ground)

    assert (battle.table, battle.turns) == (table, 4)


def test_a_roster_holds_the_fields_of_battles_and_traits(load, tmp_path):
    table = load(
        f"{HEADER},Symbol,Pts,Hits on,Range (cm),Arrives,Traits,Charge bonus,Fighting",
        'A,blue,1,1,3,Archers,1.200 pts,3+,40,turn 2,"Fly, strider",d3,',
        'B,red,1,1,3,-,1.1250,,n/a,,,2",A',
        table=(30, 20),
        rules={"preset": "pivot"},
    )

    a, b = table.formations
    assert (a.symbol, a.points, a.hits_on, a.range, a.arrives) == ("archers", 1200, 3, 10, 2)
    assert (a.traits, a.charge_bonus) == (("fly", "strider"), "1d3")
    assert (b.points, b.charge_bonus, b.fighting) == (1.125, pytest.approx(1.27), ("A",))
    with pytest.warns(gm.GeomoveWarning, match="cannot hold the rules. Save"):
        gm.save(table, tmp_path / "saved.csv")
    assert gm.load(tmp_path / "saved.csv", table=(30, 20), rules={"preset": "pivot"}) == table


def test_columns_of_the_users_own_under_common_headings_are_no_fault(load):
    with pytest.warns(gm.GeomoveWarning, match="row 3, column G.*'long'.*passed over") as caught:
        table = load(
            f"{HEADER},symbol,range", "A,blue,1,1,3,★,6", "B,blue,1,1,3,♞,long", table=(30, 20)
        )

    assert ([f.range for f in table.formations], len(caught)) == ([6, None], 1)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Heavy Infantry Regiment", (5, 4, 25, 25, 2, "infantry")),
        ("Horde (Inf) (40)", (10, 4, 20, 20, 2, "infantry")),
        ("cavalry troop*", (5, 1, 25, 50, 3, "cavalry")),
        ("Mon Inf Horde", (3, 2, 50, 50, 3, "infantry")),
        ("Monstrous Infantry Legion", (6, 2, 50, 50, 3, "infantry")),
        ("Chariots Horde", (2, 2, 50, 100, 3, "cavalry")),
        ("Hero (Cav)", (1, 1, 25, 50, 3, "leader")),
        ("Hero (Mon)", (1, 1, 50, 50, 5, "leader")),
        ("Hero (Mon Inf)", (1, 1, 50, 50, 3, "leader")),
        ("Monster (Inf)", (1, 1, 20, 20, 2, "monster")),
        ("Monster (Cht)", (1, 1, 50, 100, 3, "monster")),
        ("Monster", (1, 1, 50, 50, 5, "monster")),
        ("War Engine", (1, 1, 50, 50, 2, "artillery")),
        ("Ttn", (1, 1, 75, 75, 6, "monster")),
    ],
)
def test_a_type_stands_for_a_body(load, typed, expected):
    [unit] = load("name,side,type,sp", f"A,blue,{typed},5", **KOW3).formations

    base = [round(length * 25.4, 9) for length in unit.base]
    assert (unit.files, unit.ranks, *base, unit.height, unit.symbol) == expected
    assert (unit.move, unit.at) == (5, (36, 12))


def test_an_army_list_as_players_keep_it(load):
    table = load(
        "Name;Side;Type;Size;Speed;Special Rules;Files;Ht;Pts",
        'Wolves;Pack;Cavalry;Troop (5);9";Nimble, Wild Charge (+1), Aura (Fly, Fury);;;115',
        "Wolves;Pack;Infantry;Horde;5;fly, Shambling., Wild Charge (D3);8;1;200",
        "Gun;Hold;War Engine;1;-;-;;;90",
        **KOW3,
    )

    first, second, gun = table.formations
    assert (first.name, first.move, first.nimble, first.charge_bonus) == ("Wolves 1", 9, True, 1)
    assert (first.traits, first.tags) == ((), {"Aura (Fly, Fury)": True})
    assert (second.name, second.files, second.ranks, second.height) == ("Wolves 2", 8, 4, 1)
    assert (second.traits, second.charge_bonus, second.tags) == (("fly", "shambling"), "1d3", {})
    assert (gun.name, gun.move, gun.points, gun.at, table.unit) == ("Gun", 0, 90, (36, 36), "in")


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ("Infantery Horde,5,,", "column C.*Did you mean 'Infantry'"),
        ("Infantry Hoard,5,,", "column C.*Did you mean 'Infantry Horde'"),
        ("Cavalry Legion,5,,", "Troop, Regiment or Horde"),
        ("Infantry,5,,", "Troop, Regiment, Horde or Legion"),
        ("Titan Horde,5,,", "one base"),
        ("Titan,5,Wild Charge,", "column E.*how far"),
        ("Titan,5,,flyy", "column F.*Did you mean 'fly'"),
    ],
)
def test_an_unknown_type_or_trait_suggests_the_nearest(load, cells, words):
    with pytest.raises(gm.ScenarioError, match=words):
        load("name,side,type,speed,special rules,traits", f"A,blue,{cells}", **KOW3)
