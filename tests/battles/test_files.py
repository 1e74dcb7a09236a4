"""Battles through saving, opening and carrying on."""

import json
from pathlib import Path

import pytest

import geomove as gm

FIXTURES = Path(__file__).parent.parent / "fixtures" / "release-2"


@pytest.fixture
def fought(begin):
    """Its entries are: orders, charge, fight, flee, pass."""
    battles = (begin(seed=seed).play("charge", "Spears", "Wolves") for seed in range(20))
    return next(b for b in battles if b.score["blue"] > 0).play("pass", note="Enough")


@pytest.mark.parametrize("name", ["game.toml", "game.json"])
def test_a_saved_battle_is_carried_on_as_if_never_saved(table, tmp_path, name):
    half = gm.play_out(gm.Battle(table, turns=3), "greedy", goes=3)
    gm.save(half, tmp_path / name)
    loaded = gm.load_battle(tmp_path / name)

    assert (loaded, str(loaded), loaded.dice) == (half, str(half), half.dice)
    assert gm.play_out(loaded, "greedy") == gm.play_out(half, "greedy")
    assert gm.load_record(tmp_path / name) == half.record
    assert gm.load(tmp_path / name) == half.table


def test_a_replay_needs_neither_the_users_fight_nor_a_planner(begin, tmp_path, monkeypatch):
    def coin(table, attacker, defender, rng):
        return [attacker, defender, None][rng.integers(3)]

    half = gm.play_out(begin(fight=coin), "greedy", goes=4)
    done = gm.play_out(half, "greedy")
    gm.save(half, tmp_path / "half.toml")
    gm.save(done, tmp_path / "done.toml")
    assert gm.play_out(gm.load_battle(tmp_path / "half.toml", fight=coin), "greedy") == done
    with pytest.raises(gm.BotError, match=r"load_battle\(path, fight="):
        gm.play_out(gm.load_battle(tmp_path / "half.toml"), "greedy")

    planners = (
        "planning.charge.plan_charge",
        "planning.charge.shortest_length",
        "chains.flight.plan_flight",
    )
    for planner in planners:
        monkeypatch.setattr(f"geomove.formations.{planner}", None)
    loaded = gm.load_battle(tmp_path / "done.toml")
    assert (loaded, loaded.to_dict()) == (done, done.to_dict())
    assert done.to_dict()["flights"] > 0


def test_house_rules_are_saved_by_id_and_bind_the_bots(table, tmp_path):
    @gm.formations.rule("keep-west", "it must end west of x = 15")
    def keep_west(moves):
        return moves.x - 15

    done = gm.play_out(gm.Battle(table.with_rules(house=[keep_west]), seed=2), "random")
    gm.save(done, tmp_path / "game.toml")

    moved = [verdict.end for verdict in done.record.verdicts if verdict.turns]
    assert len(moved) > 3
    assert max(formation.at[0] for formation in moved) <= 15
    assert gm.load_battle(tmp_path / "game.toml", house=[keep_west]) == done
    with pytest.raises(gm.ScenarioError, match="keep-west"):
        gm.load_battle(tmp_path / "game.toml")


@pytest.mark.parametrize(
    ("number", "changes", "words"),
    [
        (1, {"rolls": {"blue": [1], "red": [1, 1]}}, "2 rolls"),
        (1, {"rolls": {"blue": [1, 2], "red": [1, 1]}}, "limit is 1"),
        (1, {"rolls": [1, 1]}, "each of blue, red"),
        (1, {"turn": 2}, "turn 1 begins"),
        (1, {"action": "move"}, "'orders' must come here"),
        (2, {"name": "Wolves", "target": "Spears"}, "not-your-turn"),
        (2, {"turns": [0]}, "falls-short"),
        (2, {"action": "replace"}, "must come here"),
        (2, {"name": None}, "'name'"),
        (3, {"rolls": [[6], [1]]}, "5 rolls"),
        (3, {"loser": "Spears"}, "the dice say 'Wolves'"),
        (3, {"looser": "Spears"}, "Did you mean 'loser'"),
        (4, {"name": "Spears"}, "Wolves lost"),
        (5, {"side": "blue"}, "red is to go"),
    ],
)
def test_a_doctored_entry_is_refused_by_its_number(fought, tmp_path, number, changes, words):
    gm.save(fought, path := tmp_path / "game.json")
    data = json.loads(path.read_text())
    data["play"][number - 1] |= changes
    path.write_text(json.dumps(data))
    with pytest.raises(gm.ScenarioError, match=f"game.json: play {number}: .*{words}"):
        gm.load_battle(path)


def test_no_damage_to_a_file_gives_any_error_but_a_scenario_error(fought, tmp_path):
    gm.save(fought, path := tmp_path / "game.json")
    data, refused = json.loads(path.read_text()), 0
    for entry in (data["battle"], *data["play"]):
        for key, kept in list(entry.items()):
            for value in (None, -1, 1.5, "x", [], [[]], {"a": 1}, True):
                entry[key] = value
                try:
                    gm.from_dict(data)
                except gm.ScenarioError:
                    refused += 1
            entry[key] = kept
    assert refused > 100
    with pytest.raises(gm.ScenarioError, match="ends here, where 'fight' must follow"):
        gm.from_dict(data | {"play": data["play"][:2]})


def test_a_scenario_is_no_battle_until_it_has_terms(table, tmp_path):
    gm.save(table, path := tmp_path / "game.toml")
    with pytest.raises(gm.ScenarioError, match="holds no battle"):
        gm.load_battle(path)
    path.write_text(path.read_text() + "\n[battle]\nturns = 4\nseed = 9\n")
    assert gm.load_battle(path) == gm.Battle(table, turns=4, seed=9)


@pytest.mark.parametrize(("name", "score"), [("battle.toml", 3), ("battle-wheels.json", -12)])
def test_a_released_battle_opens_and_ends_as_it_did(name, score):
    done = gm.load_battle(FIXTURES / name)
    assert (done.over, done.score["blue"]) == (True, score)


@pytest.mark.parametrize("name", ["chain.toml", "wheel.json", "pivot.toml"])
def test_a_battle_of_the_first_edition_replays_and_goes_on_as_it_did(name, tmp_path):
    """All that is expected here was written by geomove 1.1.0."""

    def idle(battle, rng):
        chosen = battle.waiting[rng.integers(len(battle.waiting))]
        return gm.Play("move", {"name": chosen, "turns": []})

    folder = FIXTURES.with_name("battles-1.1.0")
    expected = json.loads((folder / "expected.json").read_text())[name]
    done = gm.load_battle(folder / name)
    gm.save(half := done.at(7), tmp_path / name)
    again = gm.load_battle(tmp_path / name)

    assert (done.to_dict(), done.panic) == (expected["row"], expected["panic"])
    assert json.loads(json.dumps(dict(half.dice))) == expected["dice_at_7"]
    assert [go.verdict.name for go in gm.play_out(again, idle).goes[7:]] == expected["idle_from_7"]
    assert "edition" not in (tmp_path / name).read_text()
    for go in done.goes[7:]:
        again = again.play(go.play)
    assert again.to_dict() == expected["row"]


def test_three_sides_of_the_first_edition_are_evaluated_by_its_own_score():
    done = gm.load_battle(FIXTURES.with_name("battles-1.1.0") / "chain.toml")
    # With no die left to fall, what is expected of the last pass is the final score.
    ending = gm.play_out(done.at(-1), lambda *_: None)

    assert len(ending.score) == 3
    assert any(ending.score.values())
    assert ending.at(-1).evaluate("pass").score == pytest.approx(ending.score)


def test_a_later_edition_is_refused(fought, tmp_path):
    gm.save(fought, path := tmp_path / "game.toml")
    path.write_text(path.read_text().replace("edition = 2", "edition = 3"))
    with pytest.raises(gm.ScenarioError, match="Install a later one"):
        gm.load_battle(path)


def test_a_straight_charge_is_held_against_the_straight_line_with_no_planner(
    begin, monkeypatch, tmp_path
):
    monkeypatch.setattr("geomove.formations.planning.charge.plan_charge", None)
    done = begin().play("move", "Spears", [0, 0], target="Wolves")
    gm.save(done, tmp_path / "game.toml")

    assert done.record.plays[0].arguments["shortest"] == pytest.approx(2.6)
    assert gm.load_battle(tmp_path / "game.toml") == done
