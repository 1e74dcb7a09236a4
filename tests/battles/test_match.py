"""Many games between bots."""

import json
from concurrent.futures import ProcessPoolExecutor

import pytest

import geomove as gm

pytestmark = pytest.mark.filterwarnings("ignore:.*(no fight|got nowhere)")


def passes(battle, rng):
    return None


@pytest.fixture
def race():
    """Either side can reach the mill in its one turn, if its die lets it."""
    sides = [("Spears", "blue", (10, 4), 0), ("Orcs", "red", (10, 16), 180)]
    formations = [gm.Formation(*one, 2, 2, move=3) for one in sides]
    table = gm.Table((20, 20), formations, objectives=[gm.Objective("Mill", (10, 10), radius=4)])
    return gm.Battle(table, turns=1, seed=0, order_die=[["move"]] * 9 + [[]])


def test_a_bot_has_each_side_in_turn_and_a_draw_counts_half(race):
    found = gm.match(race, "greedy", passes, 20, progress=False)
    won = [row["winner"] == row["side_a"] for row in found.rows]

    assert [row["side_a"] for row in found.rows] == ["blue", "red"] * 10
    assert 14 < sum(won) < 20
    assert found.wins.value == (sum(won) + won.count(False) / 2) / 20
    assert found.margin.value == 10 * sum(won) / 20
    assert found.by_side["blue"].value + found.by_side["red"].value == 1
    assert "greedy wins" in str(found)
    assert found.plot().has_data()


def test_processes_play_the_same_games_even_with_a_bot_that_has_no_name(race):
    def rows(executor):
        return gm.match(race, "random", lambda *_: None, 6, executor=executor, progress=False).rows

    with ProcessPoolExecutor(2) as pool:
        assert rows(pool) == rows(None)


def test_a_checkpoint_keeps_the_games_whatever_the_battles_own_seed(race, tmp_path, monkeypatch):
    options = {"games": 4, "checkpoint": tmp_path / "games", "progress": False}
    first = gm.match(race, "greedy", "greedy", **options)
    monkeypatch.setattr("geomove.formations.battle.match.play_out", None)

    assert gm.match(race.fork(5), "greedy", "greedy", **options).rows == first.rows
    assert not first.warnings


def test_it_warns_of_games_in_which_nothing_happens(begin):
    with pytest.warns(UserWarning, match="no fight|got nowhere"):
        found = gm.match(begin(turns=2), passes, passes, 2, progress=False)

    empty, stuck = found.warnings
    assert "100% of the games had no fight" in empty
    assert "Spears, Bows, Wolves and Orcs" in stuck


@pytest.mark.parametrize(
    ("changes", "words"),
    [({"battle": []}, "Give a Battle"), ({"a": "clever"}, "'greedy'"), ({"games": 0}, "'games'")],
)
def test_bad_arguments_are_named(race, changes, words):
    with pytest.raises(gm.BadArgument, match=words):
        gm.match(**{"battle": race, "a": "greedy", "b": "greedy"} | changes)


def test_the_command_prints_who_wins_with_intervals(race, run):
    gm.save(race, "race.toml")
    found = json.loads(run("play race.toml --games 4 --workers 1 --json"))

    assert found["games"] == 4
    assert found["by_side"]["blue"]["low"] < found["by_side"]["blue"]["high"]
