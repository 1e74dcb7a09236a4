"""The bots that ship, and what becomes of a user's."""

import ast
import pickle
import re
from pathlib import Path

import numpy as np
import pytest

import geomove as gm
from benchmarks.battlefields import MOTIONS, obstacle_course
from geomove.formations.battle import bots as shipped


def choice(bot, battle):
    """The arguments of the play that a bot makes."""
    return gm.play_out(battle, bot, goes=1).record.plays[0].arguments


def test_greedy_charges_at_good_odds_and_closes_at_bad(begin, table):
    assert choice("greedy", begin(table.replace("Wolves", ranks=1)))["target"] == "Wolves"
    thin = begin(table.replace("Spears", ranks=1))
    assert "target" not in choice("greedy", thin)
    closed = gm.play_out(begin(table.remove("Spears").remove("Wolves")), "greedy", goes=1)
    assert closed.table.measure("Bows", "Orcs").distance <= 6.5


def test_search_keeps_out_of_the_charge_that_greedy_walks_into(begin, table):
    lone = table.remove("Bows").remove("Orcs").replace("Spears", ranks=1)
    battle = begin(lone.replace("Wolves", at=(10, 11)))
    after = {bot: gm.play_out(battle, bot, goes=1).table for bot in ("greedy", "search")}
    assert after["greedy"].plan_charge("Wolves", "Spears").found
    assert not after["search"].plan_charge("Wolves", "Spears").found


def test_search_prefers_a_flank_to_a_front(begin, table):
    both = table.replace("Wolves", ranks=2).replace("Orcs", at=(20, 8), facing=90, files=3, ranks=2)
    played = choice("search", begin(both.replace("Bows", at=(19.5, 4), files=3, ranks=2)))
    assert (played["name"], played["target"]) == ("Bows", "Orcs")


def test_search_attacks_the_enemy_whose_flight_is_cut_off(begin, table):
    twins = table.replace("Bows", files=3, ranks=2).replace("Wolves", ranks=2)
    twins = twins.replace("Orcs", at=(20, 7.6), files=3, ranks=2).with_rules(preset="strict")
    for x, trapped in ((10, "Wolves"), (20, "Orcs")):
        cliff = gm.Terrain("Cliff", [(x - 3, 9), (x + 3, 9), (x + 3, 10), (x - 3, 10)])
        assert choice("search", begin(twins.add(cliff)))["target"] == trapped


@pytest.mark.parametrize("bot", ["random", "greedy", "search"])
@pytest.mark.parametrize(
    "rules", [{}, {"preset": "strict", "sweep": True}, {"preset": "wheel"}, {"preset": "pivot"}]
)
def test_each_bot_plays_a_battle_that_replays(bot, rules, tmp_path):
    [table] = gm.formations.deployments(1, seed=4, formations=6, size=(20, 20), rules=rules)
    done = gm.play_out(gm.Battle(table, turns=3, seed=4), bot)
    gm.save(done, tmp_path / "game.json")

    assert done.over
    assert done.table != table
    assert gm.load_battle(tmp_path / "game.json") == done


def test_a_bot_may_give_a_plan_a_play_or_none(begin):
    def bot(battle, rng):
        assert isinstance(rng, np.random.Generator)
        if "Bows" in battle.waiting:
            return battle.table.approach("Bows", (26, 12))
        return gm.Play("move", {"name": "Orcs", "turns": [0]}) if "Orcs" in battle.waiting else None

    done = gm.play_out(begin(turns=1), bot)
    assert [play.arguments["name"] for play in done.record.plays] == ["Bows", "Orcs"]
    assert str(done).count("passes") == 2


def test_an_illegal_play_names_the_bot_the_play_and_the_rule(begin):
    def reckless(battle, rng):
        return gm.Play("move", {"name": "Orcs", "turns": [0] * 4}, forced=True)

    with pytest.raises(
        gm.BotError, match=r"'reckless', for red.*move\(name='Orcs'.*too-far"
    ) as caught:
        gm.play_out(begin(), {"blue": "greedy", "red": reckless})

    error = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(error, gm.IllegalMove)
    assert (error.bot, error.verdict.broken) == ("reckless", {"too-far"})
    assert error.battle == gm.play_out(begin(), "greedy", goes=1)


@pytest.mark.parametrize("bot", [lambda battle, rng: 1 / 0, lambda battle, rng: 7, lambda: None])
def test_a_bot_that_fails_loses_nothing(begin, bot):
    with pytest.raises(gm.BotError, match="<lambda>") as caught:
        gm.play_out(begin(), bot)
    assert caught.value.battle == begin()


@pytest.mark.parametrize(
    ("bots", "words"),
    [("clever", "'greedy'"), ({"bleu": "greedy"}, "'blue'"), ({"blue": "greedy"}, "none for red")],
)
def test_bad_bots_are_named(begin, bots, words):
    with pytest.raises(gm.BadArgument, match=words):
        gm.play_out(begin(), bots)


@pytest.mark.parametrize("bot", ["greedy", "search"])
def test_a_bot_charges_as_far_as_the_tables_dice_allow(bot):
    pair = [
        gm.Formation("A", "blue", (36, 10), 0, 5, 4, move=5, base=(0.8, 0.8)),
        gm.Formation("B", "red", (36, 30), 180, 5, 1, move=5, base=(0.8, 0.8)),
    ]
    table = gm.Table((72, 48), pair, rules={"preset": "wheel", "charge_dice": "6d6"})

    row = gm.play_out(gm.Battle(table, seed=0, order_die=[["move"]]), bot, goes=1).to_dict()

    assert row["charges"] + row["charges_short"] == 1


@pytest.mark.parametrize("motion", MOTIONS)
@pytest.mark.parametrize("bot", ["greedy", "search"])
def test_a_bot_finds_its_way_out_of_a_dead_end(begin, bot, motion):
    battle = begin(obstacle_course(2, motion), turns=12)
    assert gm.play_out(battle, {"blue": bot, "red": lambda *_: None}).table.holder("Mill") == "blue"


@pytest.mark.parametrize("motion", MOTIONS)
@pytest.mark.parametrize("bot", ["greedy", "search"])
def test_a_bot_goes_round_a_pond_to_an_enemy_that_never_stirs(begin, bot, motion):
    ours = gm.Formation("A", "blue", (15, 5), 0, 3, 3, move=4)
    theirs = gm.Formation("B", "red", (15, 16), 180, 3, 1, move=4)
    table = gm.Table((30, 20), [ours, theirs], [gm.Terrain("Pond", box=(10, 9, 20, 11))])
    battle = begin(table if motion == "chain" else table.with_rules(preset=motion), turns=10)
    assert gm.play_out(battle, {"blue": bot, "red": lambda *_: None}).to_dict()["fights"]


@pytest.mark.parametrize("bot", ["greedy", "search"])
def test_archers_keep_their_hill(table, bot):
    hill = gm.Terrain("Hill", kind="hill", circle=((20, 5), 3))
    table = table.remove("Spears").remove("Wolves").replace("Bows", range=12).add(hill)
    battle = gm.Battle(table.replace("Orcs", ranks=6, move=1), turns=4, seed=2)
    done = gm.play_out(battle, {"blue": bot, "red": lambda *_: None})

    assert hill.shape.contains(done.table["Bows"].body.centroid)
    assert done.to_dict()["shots"]


def test_a_bot_cannot_learn_the_dice_by_trying_a_play(begin, table):
    tried = []

    def cheat(battle, rng):
        tried.append(battle.play("charge", "Spears", "Wolves").goes[0].fight)
        return battle.table.plan_charge("Spears", "Wolves")

    real = [gm.play_out(begin(seed=seed), cheat, goes=1).goes[0].fight for seed in range(3)]
    assert all(one.rolls != other.rolls for one, other in zip(tried, real, strict=True))


def test_the_bots_use_nothing_that_a_users_bot_could_not():
    """What they import from outside their folder serves only as a type, or is `gm.Play`."""
    for path in Path(shipped.__file__).parent.glob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        imports = (node for node in nodes if isinstance(node, ast.ImportFrom))
        ours = (one for one in imports if re.match(r"geomove(?!.*\.bots\.)", one.module))
        assert {alias.name for one in ours for alias in one.names} <= set(gm.__all__)
        private = (n for n in nodes if isinstance(n, ast.Attribute) and n.attr.startswith("_"))
        assert {ast.unparse(node.value) for node in private} <= {"self"}


def test_search_leaves_its_gun_on_the_hill_at_the_fords():
    fords = gm.example("fords")
    after = gm.play_out(gm.Battle(fords, seed=5), "search", goes=4).table
    assert fords["Gallows Hill"].shape.contains(after["Culverin"].body)
