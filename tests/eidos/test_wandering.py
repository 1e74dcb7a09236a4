import csv
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

import geomove as gm
from tests.eidos.maps import box, grid, random_world

GULL = gm.Being("Gull", "X", "animal", travels="air")
CROSS = grid(
    """. N .
       W X e
       . s .""",
    GULL,
)
#   A A B
#   X X X      A and B reach equally far north
#   S S S
X, SOUTH = box("X", 0, 0, 30, 10), box("S", -5, -10, 35, 0)
FORK = gm.World([X, box("A", 0, 10, 20, 20), box("B", 20, 10, 30, 20), SOUTH], [GULL])


def table(world, **options):
    return ["".join(names) for names in world.wander_table("Gull", **options).values()]


def went(world, **options):
    return world.wander("Gull", **options)["Gull"].at


def test_each_direction_gets_the_neighbour_that_reaches_furthest():
    expected = {"north": ("N",), "east": ("e",), "south": ("s",), "west": ("W",)}
    assert CROSS.wander_table("Gull") == expected
    assert [went(CROSS, rolls=[face]) for face in range(1, 7)] == list("NesWXX")


def test_the_best_is_taken_even_if_it_lies_the_other_way():
    assert table(CROSS.replace("X", terrain="sea").replace("Gull", travels="sea")) == list("eess")
    assert table(grid("X A", GULL)) == list("AAAA")


def test_with_no_neighbour_it_stays():
    world = grid("X a", GULL).replace("Gull", travels="land")
    assert (table(world), went(world, rolls=[2])) == ([""] * 4, "X")
    assert world.with_rules(wander_rest="reroll").wander_odds("Gull", 3) == {"X": 1}


@pytest.mark.parametrize(
    ("short", "tie", "north"),
    [(0.1, None, "BA"), (0.11, None, "A"), (0.11, 0.2, "BA"), (0.1, 0, "A")],
)
def test_those_within_the_tie_share_a_direction(short, tie, north):
    #   X A
    #   X A   B is east of X too, and falls short of A's top. X is 10 high.
    #   B
    eidos = [box("X", 0, 0, 30, 10), box("B", 30, 0, 40, 20 - short), box("A", -10, 0, 0, 20)]
    assert table(gm.World(eidos, [GULL], rules={"tie": tie}))[0] == north


def test_a_neighbour_left_over_joins_the_way_its_border_faces():
    # B's centroid lies far to the east, but its border with X faces north.
    eidos = [X, box("A", 0, 10, 20, 20), box("B", 20, 10, 90, 12), box("S", -5, -10, 95, 0)]
    assert table(gm.World(eidos, [GULL])) == ["AB", "S", "S", "S"]
    eidos[2] = box("B", 20, 10.3, 90, 12)
    assert table(gm.World(eidos, [GULL], rules={"gap": 0.4})) == ["AB", "S", "S", "S"]


def test_without_a_border_or_with_one_all_round_the_centroids_decide():
    around = [box("X", 0, 0, 30, 30), box("O", -50, -50, 80, 80)]
    assert table(gm.World([*around, box("I", 22, 14, 24, 16)], [GULL])) == ["O", "OI", "O", "O"]
    linked = gm.World([*around, box("L", 40, 40, 42, 42)], [GULL], links=[("X", "L")])
    assert table(linked) == ["OL", "OL", "O", "O"]


def test_an_agreed_position_keeps_only_the_nearest():
    assert (table(FORK, position=(29, 9))[0], table(FORK, position=(1, 1))[0]) == ("B", "A")
    assert went(FORK, rolls=[1], position=(29, 9)) == "B"
    assert "A" not in FORK.wander_odds("Gull", 1, position=(29, 9))
    with pytest.raises(gm.BadArgument, match="outside X"):
        table(FORK, position=(50, 50))


def test_the_game_master_chooses_only_among_several():
    assert went(FORK, rolls=[1], choose="B") == went(FORK, rolls=[1], choose=max) == "B"
    assert went(FORK, rolls=[3], choose="B") == "S"
    with pytest.raises(gm.BadArgument, match="a 1 leads to 'A' or 'B'"):
        went(FORK, rolls=[1], choose="S")


def test_the_oracle_counts_round_the_eidos():
    assert [went(FORK, rolls=[1, face]) for face in range(1, 7)] == list("ABABAB")
    assert went(FORK, rolls=[1]) in "AB"
    four = CROSS.replace("X", wander={"north": list("NesW")})
    assert went(four, rolls=[1, 5, 6, 4]) == "W"
    with pytest.raises(gm.BadArgument, match="1 roll too many"):
        went(FORK, rolls=[3, 1])


def test_the_rulings_on_the_die_can_be_switched():
    world = CROSS.with_rules(directions=["W", "south", "east", "north"], wander_rest="reroll")
    assert went(world, rolls=[6, 5, 1]) == "W"
    assert world.wander_odds("Gull", 1) == dict.fromkeys("NesW", Fraction(1, 4))
    with pytest.raises(gm.BadArgument, match="Add the next roll"):
        went(world, rolls=[6])


def test_a_table_set_by_hand_wins_but_opens_no_closed_terrain():
    world = CROSS.replace("X", wander={"north": ["e", "W"], "east": [], "south": "s", "west": "W"})
    assert table(world) == ["eW", "", "s", "W"]
    assert table(world.replace("Gull", travels="land")) == ["W", "", "", "W"]
    assert [spot.eidos for spot in world.untidy()] == [("X", "N")]


def test_a_table_set_in_part_leaves_no_neighbour_out():
    assert table(CROSS.replace("X", wander={"north": ["e"]})) == ["e", "Ne", "s", "NW"]


def test_odds_after_two_rolls():
    # From either Eido, four faces lead to the other.
    assert grid("X A", GULL).wander_odds("Gull", 2) == {"X": Fraction(5, 9), "A": Fraction(4, 9)}
    assert FORK.wander_odds("Gull", 0) == {"X": 1}
    assert FORK.wander_odds("Gull", 1)["A"] == Fraction(1, 12)


@pytest.mark.parametrize("seed", range(5))
def test_no_neighbour_is_left_out(seed):
    world = random_world(seed)
    for name, neighbours in world.to_networkx().adjacency():
        rows = world.replace("Gull", at=name).wander_table("Gull").values()
        assert {eido for row in rows for eido in row} == set(neighbours)


@pytest.mark.parametrize("seed", range(3))
def test_exact_odds_agree_with_simulation(seed):
    world, rng, trials = random_world(seed), np.random.default_rng(seed), 1200
    ends = Counter(
        went(world.wander("Gull", seed=rng).wander("Gull", seed=rng), seed=rng)
        for _ in range(trials)
    )
    odds = world.wander_odds("Gull", 3)
    assert sum(odds.values()) == 1
    assert set(ends) <= set(odds)
    for name, chance in odds.items():
        assert abs(ends[name] - trials * chance) <= 4 * (trials * chance) ** 0.5 + 1


def test_all_the_tables_save_as_one_csv(tmp_path):
    grid("X a b", GULL).wander_tables().to_csv(tmp_path / "tables.csv")
    assert list(csv.reader((tmp_path / "tables.csv").read_text("utf-8-sig").splitlines())) == [
        ["Eido", "wanderer", "1 north", "2 east", "3 south", "4 west", "5 or 6"],
        ["X", "by air", "a", "a", "a", "a", "stays"],
        ["a", "by sea", "b", "b", "b", "b", "stays"],
        ["a", "by air", "X or b", "b", "X or b", "X", "stays"],
        ["b", "by sea", "a", "a", "a", "a", "stays"],
        ["b", "by air", "a", "a", "a", "a", "stays"],
    ]


def test_a_seed_serves_the_oracle_after_the_players_own_roll():
    ends = [went(FORK, rolls=[1], seed=seed) for seed in range(12)]
    assert set(ends) == {"A", "B"}
    assert ends == [went(FORK, rolls=[1], seed=seed) for seed in range(12)]
