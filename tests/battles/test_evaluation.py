"""The score to expect of a battle, and of each play."""

import numpy as np
import pytest

import geomove as gm
from benchmarks.battlefields import any_battle


def unit(name, at, facing, files=3, ranks=3, **more):
    side = "red" if name in ("Wolves", "Orcs") else "blue"
    return gm.Formation(name, side, at, facing, files, ranks, **{"move": 3} | more)


def blues_score(*formations, terrain=(), rules=None, **terms):
    table = gm.Table((30, 20), formations, terrain, rules or {})
    return gm.Battle(table, seed=0, order_die=[["move"]], **terms).evaluate().score["blue"]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("number", range(10))
def test_what_is_expected_of_a_play_without_dice_is_what_comes_of_it(number):
    done = gm.play_out(any_battle(number, 1), "random", goes=10)
    for n in range(0, len(done.goes), 3):
        battle = done.at(n)
        plays = battle.legal_plays(battle.waiting[0])
        scores = battle.expected_scores(plays)
        assert np.isfinite(scores).all()
        for chosen in np.flatnonzero(plays.action == "move")[-1:]:
            expected, after = battle.evaluate(plays[chosen]), battle.play(plays[chosen])
            assert scores[chosen] == pytest.approx(expected.score[battle.side], abs=1e-6)
            assert sum(expected.win.values()) == pytest.approx(1)
            if after.turn == battle.turn:
                assert after.evaluate().score == pytest.approx(expected.score)


def test_the_end_is_evaluated_exactly_and_the_last_fight_by_its_odds(begin, table):
    pair = table.remove("Bows").remove("Orcs").with_rules(preset="pivot")
    battle = begin(pair, turns=1, first="red").play("pass")
    [charge] = battle.legal_plays(action="charge")
    win, lose = battle.fight_odds(pair.plan_charge("Spears", "Wolves"))
    done = battle.play(charge)

    assert battle.evaluate(charge).score["blue"] == pytest.approx(12 * win - 6 * lose)
    assert battle.evaluate(charge).win["blue"] == pytest.approx(win + (1 - win - lose) / 2)
    assert done.evaluate().score == done.score
    assert done.evaluate().win["blue"] == {"blue": 1, None: 0.5, "red": 0}[done.winner]


def test_it_knows_nothing_of_the_dice_to_come(begin):
    battle = begin(fight=lambda table, attacker, defender, rng: {defender: rng.integers(4)})
    [charge] = battle.legal_plays(action="charge")

    assert battle.fork(7).evaluate() == battle.evaluate()
    assert battle.fork(7).evaluate(charge) == battle.evaluate(charge)


def test_it_goes_by_a_users_fight(begin):
    def gain(fight):
        battle = begin(fight=fight)
        plays = battle.legal_plays("Spears")
        scores = battle.expected_scores(plays)
        return scores[plays.action == "charge"].max() - scores[plays.action == "move"].max()

    assert gain(lambda table, attacker, *_: attacker) < 0 < gain(lambda t, a, defender, _: defender)


def test_a_flank_is_refused():
    wolves = unit("Wolves", (10, 11), 180, ranks=4)
    facing, turned = (blues_score(unit("Spears", at, way), wolves, first="red")
                      for at, way in (((10, 8), 0), ((10.75, 6.5), 90)))  # fmt: skip
    assert turned < facing - 0.5


@pytest.mark.parametrize("rules", [{}, {"preset": "pivot"}])
def test_a_screen_shields_what_is_behind_it(rules):
    pieces = (
        unit("Gun", (10, 5), 0, 1, 1, points=30),
        unit("Wolves", (10, 9.5), 180, move=5, points=9),
    )
    before, aside = (
        blues_score(*pieces, unit("Spears", at, 0, 4, 3, points=12), rules=rules, first="red")
        for at in ((10, 7.5), (15, 7.5))
    )
    assert before > aside + 3


def test_a_way_out_is_kept_open():
    pieces = unit("Spears", (10, 8), 0), unit("Wolves", (10, 10.5), 180, ranks=4)
    behind, aside = (
        blues_score(*pieces, terrain=[gm.Terrain("Cliff", box=(x, 4, x + 8, 5))],
                    rules={"preset": "strict"}, first="red")
        for x in (6, 20)
    )  # fmt: skip
    assert behind < aside - 1


def test_an_objective_counts_only_if_it_can_be_reached_in_time(begin, table):
    def chance(turns, *terrain):
        pieces = table["Bows"], unit("Orcs", (2, 18), 180, move=0)
        mill = gm.Objective("Mill", (20, 15))
        battle = begin(gm.Table(table.size, pieces, terrain, objectives=[mill]), turns=turns)
        return battle.evaluate().objectives["Mill"]["blue"]

    river = gm.Terrain("River", kind="river", box=(8, 9, 30, 11))
    assert chance(1) == 0
    assert chance(4, river) < 0.05 < 0.5 < chance(4)


def test_it_names_the_attacks_that_it_counts_on(begin, table):
    found = begin(table.replace("Bows", range=12)).evaluate()

    assert {attack[:3] for attack in found.attacks} >= {
        ("Wolves", "Spears", "front"),
        ("Bows", "Orcs", "shot"),
    }
    assert "blue can expect a score of" in str(found)


def test_a_play_that_cannot_be_made_is_refused(begin):
    for name, turns in (("Orcs", []), ("Bows", [0] * 9)):
        with pytest.raises(gm.IllegalMove):
            begin().evaluate(gm.Play("move", {"name": name, "turns": turns}))
    with pytest.raises(gm.BadArgument, match="over"):
        begin(turns=1).play("pass").play("pass").evaluate("pass")


@pytest.mark.parametrize("rules", [{}, {"preset": "pivot"}])
def test_a_users_fight_is_tried_on_charges_that_strike_home(begin, table, rules):
    met = set()

    def fight(table, attacker, defender, rng, charge):
        met.add((charge.edge, defender in table.engaged(attacker)))

    begin(table.with_rules(**rules), fight=fight).evaluate()
    assert met == {("front", True), ("left", True)}


def test_a_users_fight_that_fails_on_an_imagined_charge_stops_nothing(begin):
    assert begin(fight=lambda *_: 1 / 0).evaluate().score == begin().evaluate().score


def test_a_chain_with_links_to_spare_is_seen_to_get_round_a_house(begin):
    pieces = unit("Spears", (10, 5), 0, 1, 4, move=10), unit("Wolves", (10, 12), 90, 3, 1)
    table = gm.Table((30, 20), pieces, [gm.Terrain("House", box=(9, 7.5, 11, 8.5))])
    battle = begin(table, turns=1)

    assert battle.evaluate().attacks[0].points > 1
    assert gm.play_out(battle, "search", goes=1).goes[0].fight


def test_guesses_come_near_the_scores_of_real_plays(begin, table):
    battle = begin(table.replace("Bows", range=12), order_die=[["move", "shoot"]])
    guesses = battle.guesses()

    assert {guess.action for guess in guesses} == {"move", "charge", "shoot"}
    assert list(guesses) == sorted(guesses, key=lambda guess: -guess.score)
    for *asked, score in guesses:
        if plays := battle.legal_plays(*asked):
            assert score == pytest.approx(battle.expected_scores(plays).max(), abs=1.5)
    assert battle.guesses("Bows", "Orcs") == tuple(g for g in guesses if g.name == "Bows")
    assert begin(turns=1).play("pass").play("pass").guesses() == ()
