"""Records of formations, through saving and refereeing again."""

import dataclasses
import json
import math
import pickle
import re

import numpy as np
import pytest

import geomove as gm
from geomove.files.loading import reviewed


@pytest.fixture
def table():
    #    WWW     Wolves (red), 2.6 UD ahead, facing south
    #
    #    SSS     BBBB     Spears at (10, 5) and Bows at (20, 5), both blue, facing north
    return gm.Table(
        (30, 20),
        [
            gm.Formation("Spears", "blue", (10, 5), 0, 3, 2, move=3),
            gm.Formation("Bows", "blue", (20, 5), 0, 4, 1, move=3),
            gm.Formation("Wolves", "red", (10, 7.6), 180, 3, 2, move=3),
        ],
    )


@pytest.fixture
def replayed(tmp_path):
    def replay(record):
        for name in ("game.toml", "game.json"):
            gm.save(record, tmp_path / name)
            loaded = gm.load_record(tmp_path / name)
            assert loaded == record
            assert str(loaded) == str(record)
        return loaded

    return replay


@pytest.fixture
def refusal(tmp_path):
    """The message for a record whose last play has been changed."""

    def refuse(record, without=(), **changes):
        data = record.to_dict()
        play = data["play"][-1] | changes
        data["play"][-1] = {key: value for key, value in play.items() if key not in without}
        (tmp_path / "game.json").write_text(json.dumps(data))
        with pytest.raises(gm.ScenarioError) as caught:
            gm.load_record(tmp_path / "game.json")
        assert f"game.json: play {len(record.plays)}" in str(caught.value)
        return str(caught.value)

    return refuse


def test_a_move_with_a_note(table, replayed):
    record = gm.Record(table).play("move", "Bows", [0, 30], note="…")
    assert replayed(record).states == (table, table.move("Bows", [0, 30]))
    assert record.plays[0].note == "…"
    assert record.undo() == gm.Record(table)
    assert pickle.loads(pickle.dumps(record)) == record


def test_a_charge_is_saved_with_its_chain_and_the_length_to_beat(table, replayed):
    record = replayed(gm.Record(table).play("charge", "Spears", "Wolves"))
    assert record.now == table.charge("Spears", "Wolves")
    assert record.plays[0].arguments["turns"] == [0, 0, 0]
    assert record.plays[0].arguments["shortest"] == pytest.approx(2.6)


def test_a_replay_needs_no_planner(table, replayed, monkeypatch):
    record = gm.Record(table).play(table.plan_charge("Spears", "Wolves")).play("flee", "Wolves")
    for planner in ("charge.plan_charge", "flight.plan_flight"):
        monkeypatch.setattr(f"geomove.formations.chains.{planner}", None)
    monkeypatch.setattr("geomove.formations.planning.charge.shortest_length", None)
    replayed(record)


@pytest.mark.parametrize("shortest", [math.inf, "12 cm", np.float64(2.5)])
def test_the_length_to_beat_may_be_given(table, replayed, shortest):
    replayed(gm.Record(table).play("move", "Spears", [0, 0], target="Wolves", shortest=shortest))


def test_a_fight_where_it_stands(table, replayed):
    melee = table.replace("Wolves", at=(10, 5))
    assert replayed(gm.Record(melee).play("charge", "Spears", "Wolves")).now == melee


def test_a_flight_that_gets_away(table, replayed):
    melee = table.replace("Wolves", at=(10, 5))
    spears = replayed(gm.Record(melee).play("flee", "Spears")).now["Spears"]
    assert (spears.at, spears.ranks, spears.panic) == ((10, 1), 1, 6)


@pytest.mark.parametrize(
    ("changes", "reason"), [({"ranks": 1}, "no-survivors"), ({"at": (1.5, 1)}, "no-way-out")]
)
def test_a_flight_that_destroys(table, replayed, changes, reason):
    melee = table.replace("Spears", **changes).replace("Wolves", against={"formation": "Spears"})
    record = replayed(gm.Record(melee).play("flee", "Spears"))
    assert "Spears" not in record.now
    assert reason in str(record)


@pytest.mark.parametrize("unit", ["UD", "cm", "in"])
def test_setting_up_in_any_unit(table, replayed, unit):
    record = gm.Record(dataclasses.replace(table, unit=unit, ud_mm=30))
    record = record.play("replace", "Bows", front=[[18, 9], ["66 cm", 9]])
    record = record.play("replace", "Wolves", against={"formation": "Bows", "gap": "3 cm"})
    record = record.play(
        "add", gm.Formation("Orcs", "red", ("9 cm", 15), 180, layout=["XX", "X."], move=2)
    )
    record = record.play("add", gm.Terrain("Wood", [(1, 1), (3, 1), ("6 cm", 3)]))
    record = record.play("with_rules", enemy_gap="6 cm", landing="flush")
    record = record.play("replace", "Spears", name="Pikes", order=["move"])
    now = replayed(record.play("replace", "Pikes", order=None).play("remove", "Wood")).now
    assert [now[name].at for name in ("Bows", "Wolves", "Orcs")] == [(20, 9), (20, 10), (3, 15)]
    assert (now.rules.enemy_gap, now["Pikes"].order, now.terrain) == (2, None, ())


def test_a_forced_move_stands_and_is_marked(table, replayed, refusal):
    with pytest.raises(gm.IllegalMove):
        gm.Record(table).play("move", "Spears", [0, 0])
    record = replayed(gm.Record(table).play("move", "Spears", [0, 0], force=True))
    assert (record.plays[0].forced, record.now["Spears"].at) == (True, (10, 7.5))
    assert "(near-enemy)" in refusal(record, without=["forced"])


def test_a_legal_move_is_not_marked_as_forced(table):
    assert not gm.Record(table).play("move", "Bows", [0], force=True).plays[0].forced


def test_forced_charges_and_flights(table, replayed):
    record = gm.Record(table).play("move", "Spears", [0], target="Wolves", force=True)
    assert replayed(record).verdicts[0].broken == {"falls-short"}
    record = gm.Record(table).play("move", "Bows", [], target="Wolves", force=True)
    assert replayed(record).now == table
    melee = gm.Record(table.replace("Wolves", at=(10, 5)))
    assert "Spears" not in replayed(melee.play("flee", "Spears", destroyed=True, force=True)).now
    assert replayed(melee.play("flee", "Spears", turns=[0], force=True)).plays[0].forced


def test_even_force_cannot_put_one_formation_on_another(table):
    with pytest.raises(gm.BadArgument, match=r"even by force.*overlap"):
        gm.Record(table).play("move", "Spears", [0, 0, 0], force=True)


def test_a_charge_out_of_range_is_illegal(table):
    with pytest.raises(gm.IllegalMove):
        gm.Record(table).play("charge", "Bows", "Wolves")


def test_a_doctored_move_is_refused_by_play_and_rule(table, refusal):
    record = gm.Record(table).play("move", "Spears", [180]).play("move", "Bows", [0])
    assert "(too-far)" in refusal(record, turns=[0, 0, 0, 0])
    assert "Did you mean 'Bows'" in refusal(record, name="Bowz")
    assert "'turns'" in refusal(record, without=["turns"])
    assert "speed" in refusal(record, speed=3)


def test_a_doctored_charge_is_refused(table, refusal):
    record = gm.Record(table).play("charge", "Spears", "Wolves")
    assert "(falls-short)" in refusal(record, turns=[0])
    assert "(not-shortest)" in refusal(record, turns=[60, -90, 30])
    assert "(not-shortest)" in refusal(record, turns=[60, -90, 30], without=["shortest"])
    assert "friend" in refusal(record, target="Bows")


def test_a_doctored_flight_is_refused(table, refusal):
    record = gm.Record(table).play("charge", "Spears", "Wolves").play("flee", "Wolves")
    assert "(too-short)" in refusal(record, turns=[0])
    assert "(not-straight)" in refusal(record, turns=[0, 40, 0])
    assert "(not-straight)" in refusal(record, destroyed=True, without=["turns"])
    assert "cannot flee" in refusal(record, name="Bows", without=["away_from"])


@pytest.mark.parametrize("action", ["plot", "check", "_settle", "__init__", "end_turn", "wander"])
def test_a_record_names_only_the_games_own_actions(table, refusal, action):
    record = gm.Record(table).play("move", "Bows", [0])
    assert "not an action of formations" in refusal(record, action=action)


def test_a_doctored_flight_cannot_hide_behind_odd_arguments(table, refusal):
    record = gm.Record(table).play("charge", "Spears", "Wolves").play("flee", "Wolves")
    for value in (3, "x", [[1]], {"a": 1}, True):
        for key in ("name", "turns", "scout", "away_from"):
            refusal(record, **{key: value})


@pytest.mark.parametrize("seed", range(3))
def test_random_games_replay(table, replayed, seed):
    rng = np.random.default_rng(seed)
    record = gm.Record(dataclasses.replace(table, unit=("in", "cm", "mm")[seed]))
    for name in rng.choice(list(table), 30):
        try:
            turns = rng.uniform(-120, 120, rng.integers(5))
            record = record.play("move", name, turns, force=rng.random() < 0.3)
        except gm.GeomoveError:
            continue
    assert len(replayed(record).plays) > 10


def test_a_play_is_refereed_once_and_shares_the_plays_before_it(table, monkeypatch):
    calls, check = [], gm.Table.check
    monkeypatch.setattr(gm.Table, "check", lambda *a, **k: calls.append(a) or check(*a, **k))
    record = gm.Record(table).play("move", "Bows", [0]).play("charge", "Spears", "Wolves")
    assert len(calls) == 2
    for _ in range(1100):
        record = record.play("move", "Bows", [])
    assert pickle.loads(pickle.dumps(record)) == record


def test_a_house_rule_may_come_in_during_a_game(table, tmp_path):
    @gm.formations.rule("no-turning", "it may not turn")
    def no_turning(moves):
        return moves.facing != moves.mover.facing

    record = gm.Record(table).play("with_rules", house=[no_turning])
    gm.save(record, tmp_path / "game.toml")
    assert record.plays[0].arguments == {"house": ["no-turning"]}
    assert gm.load_record(tmp_path / "game.toml", house=[no_turning]) == record
    with pytest.raises(gm.IllegalMove, match="no-turning"):
        record.play("move", "Bows", [30])


def test_a_charge_by_dice_is_saved_with_its_rolls(table, replayed, refusal):
    record = gm.Record(table.with_rules(preset="wheel")).play("charge", "Spears", "Wolves", seed=1)
    assert len(replayed(record).plays[0].arguments["rolls"]) == 2
    assert "'rolls' is missing" in refusal(record, without=["rolls"])


def _with_a_post_behind(table):
    """Wolves is engaged, and its straight way out is closed by a post that a chain can pass."""
    post = gm.Terrain("Post", [(9.9, 8.9), (10.1, 8.9), (10.1, 9.1), (9.9, 9.1)])
    return table.replace("Wolves", at=(10, 5)).add(post)


@pytest.mark.parametrize(
    ("action", "arguments", "words"),
    [
        ("move", {"turns": [60, -90, 30], "shortest": 1e6}, "shorter charge.*over 2.6 UD"),
        ("flee", {"destroyed": True}, "a way out was open.*by \\["),
        ("flee", {"turns": [60, 0, 0]}, "a straighter way out"),
    ],
)
def test_a_play_that_the_planners_refute_loads_and_is_marked(
    table, replayed, tmp_path, action, arguments, words
):
    if action == "move":
        record = gm.Record(table).play(action, "Spears", target="Wolves", **arguments)
    else:
        record = gm.Record(_with_a_post_behind(table)).play(action, "Wolves", **arguments)
    replayed(record).to_html(tmp_path / "game.html")
    page = (tmp_path / "game.html").read_text()

    assert re.search(f"Refuted: .*{words}", reviewed(record))
    assert re.search(f"1 refuted.*Refuted: .*{words}", page, re.DOTALL)
    assert page.count("<img") == 4


def test_the_planners_own_plays_are_not_marked(table):
    charged = gm.Record(table).play("charge", "Spears", "Wolves")
    for record in (charged, gm.Record(_with_a_post_behind(table)).play("flee", "Wolves")):
        assert reviewed(record) == str(record)
