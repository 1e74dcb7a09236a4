"""Who goes first, arrivals, shots, losses, points, objectives and forks."""

import json
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import shapely

import geomove as gm

F = gm.Formation


def stand(battle, count=1):
    for _ in range(count):
        battle = battle.play("move", battle.waiting[0], [])
    return battle


def passes(battle, rng):
    return None


def replayed(battle, tmp_path):
    gm.save(battle, tmp_path / "game.toml")
    return gm.load_battle(tmp_path / "game.toml")


def defender_loses(table, attacker, defender, rng):
    return defender


# A turn.


@pytest.mark.parametrize(
    ("terms", "sides"),
    [
        ({"first": "Red"}, "rbrb brbr"),
        ({"alternate": False}, "bbrr bbrr"),
        ({"first": "red", "alternate": False}, "rrbb rrbb"),
    ],
)
def test_who_begins_and_whether_the_sides_alternate(begin, tmp_path, terms, sides):
    done = stand(begin(turns=2, **terms), 8)
    assert "".join(go.side[0] for go in done.goes) == sides.replace(" ", "")
    assert replayed(done, tmp_path) == done


def test_archers_bring_a_die_with_shots(table):
    battles = [gm.Battle(table.replace("Bows", range=9), turns=1, seed=n) for n in range(150)]
    faces = [face for battle in battles for dice in battle.dice.values() for face in dice]
    shares = {face: faces.count(face) / len(faces) for face in set(faces)}
    expected = {("move",): 2 / 6, ("move", "shoot"): 2 / 6, ("shoot",): 1 / 6, (): 1 / 6}
    assert shares == pytest.approx(expected, abs=0.05)


def with_dice(table, die, blue):
    rolls = {"action": "orders", "rolls": {"blue": blue, "red": [1, 1]}}
    return table.to_dict() | {"battle": {"order_die": die, "edition": 2}, "play": [rolls]}


def opened(data, tmp_path):
    (tmp_path / "given.json").write_text(json.dumps(data))
    return gm.load_battle(tmp_path / "given.json")


def test_a_go_spends_the_die_that_allows_least(table, tmp_path):
    die, archers = [["move", "shoot"], ["move"], ["shoot"]], table.replace("Bows", range=12)
    assert stand(opened(with_dice(archers, die, [1, 2]), tmp_path)).dice["blue"] == (tuple(die[0]),)
    only_shots = opened(with_dice(archers, die, [3, 3]), tmp_path)
    assert only_shots.waiting == ("Bows",)
    with pytest.raises(gm.IllegalMove, match="no-order"):
        only_shots.play("move", "Bows", [])


@pytest.mark.parametrize(
    ("changes", "terms", "words"),
    [
        ({}, {"order_die": [["advance"], ["shoot"]]}, "'move' in place of 'advance'"),
        ({"points": 9}, {}, "but not Spears, Wolves and Orcs"),
        ({"arrives": 7}, {}, "Bows will never arrive"),
        ({}, {"rout": "rank"}, "'rout' does nothing"),
    ],
)
def test_likely_slips_are_warned_of(begin, table, changes, terms, words):
    with pytest.warns(gm.GeomoveWarning, match=words):
        begin(table.replace("Bows", **changes), **terms)


def test_a_formation_outside_its_zone_is_warned_of_unless_it_arrives_later(table, recwarn):
    zone = gm.DeploymentZone("blue", box=(0, 0, 11.5, 5))  # flush with Spears
    zoned = gm.Table(table.size, table.formations, deployment=[zone])
    gm.Battle(zoned.replace("Bows", arrives=2))
    assert not recwarn
    with pytest.warns(gm.GeomoveWarning, match="blue begins with Bows outside"):
        gm.Battle(zoned)


# Arrivals.


def test_a_formation_is_off_the_table_until_its_turn(begin, table, tmp_path):
    first = begin(scenario := table.replace("Bows", arrives=2))
    second = stand(first, 3)

    assert ("Bows" in first.table, len(first.dice["blue"]), first.scenario) == (False, 1, scenario)
    assert (second.turn, second.table["Bows"].at, len(second.dice["blue"])) == (2, (20, 5), 2)
    assert first.score == second.score == {"blue": 0, "red": 0}
    assert "Bows arrives." in str(second)
    assert (second.at(0), second.undo().turn) == (first, 1)
    assert replayed(second, tmp_path) == second
    with pytest.raises(gm.BadArgument, match="has not arrived"):
        first.play("move", "Bows", [])


def test_a_scenario_loads_with_the_formations_that_are_to_arrive():
    assert "Outriders" in gm.example("fords")


@pytest.mark.parametrize("preset", [None, "pivot"])
def test_one_whose_place_is_taken_arrives_at_the_nearest(begin, tmp_path, preset):
    late = F("Late", "blue", (10, 3), 0, 3, 2, move=3, arrives=2)
    orcs = F("Orcs", "red", (10, 6), 180, 5, 2, move=3)
    table = gm.Table((30, 20), [late, orcs], rules={"preset": preset} if preset else {})
    battle = begin(table).play("move", "Orcs", [(0, 2.5)] if preset else [0, 0])

    # The Orcs' front is at y = 3.5, so it gives way by half a UD to keep 1 UD from them.
    assert battle.table["Late"].at == pytest.approx((10, 2.5))
    assert replayed(battle, tmp_path) == battle


@pytest.mark.parametrize("seed", range(6))
def test_no_free_place_is_nearer_than_that_of_an_arrival(seed):
    [table] = gm.formations.deployments(1, seed, kind="scattered", formations=9, size=(16, 14))
    late, rocks = table.formations[0], [piece.shape for piece in table.terrain]
    table = table.replace(late.name, arrives=1).add(gm.Terrain("Pit", circle=(late.at, 0.3)))
    rocks.append(table["Pit"].shape)
    arrived = gm.Battle(table, seed=0).table[late.name]

    def is_free(body):
        gaps = [body.distance(f.body) - (0.5 if f.side == late.side else 1) for f in others]
        core = body.buffer(-1e-5)
        on_table = shapely.box(0, 0, 16, 14).covers(core)
        return on_table and min(gaps) > -1e-5 and not shapely.intersects(core, rocks).any()

    others, shift = table.formations[1:], np.hypot(*np.subtract(arrived.at, late.at))
    nearer = np.random.default_rng(0).uniform(-shift, shift, (400, 2))
    nearer = nearer[np.hypot(*nearer.T) < shift - 0.01]
    assert (arrived.facing, is_free(arrived.body), shift > 0) == (late.facing, True, True)
    assert not any(is_free(shapely.affinity.translate(late.body, *by)) for by in nearer)


def test_one_that_has_no_room_waits(begin, tmp_path):
    late = F("Late", "blue", (2, 1), 0, 4, 2, move=3, arrives=1)
    table = gm.Table((4, 3), [late, F("Orcs", "red", (2, 1.5), 180, 2, 1, move=1)])
    done = gm.play_out(begin(table, turns=2), passes)
    assert (done.over, list(done.table), replayed(done, tmp_path)) == (True, ["Orcs"], done)


def test_a_side_is_not_beaten_while_it_has_one_to_come(begin, table):
    table = table.with_rules(preset="pivot").replace("Orcs", arrives=2)
    battle = begin(table, fight=defender_loses).play("charge", "Spears", "Wolves")
    assert (battle.table.sides, battle.over) == (("blue",), False)
    assert "Orcs" in stand(battle).table
    assert "Bows moves" in str(battle.play("move", "Bows", [(0, 3)]))


# A fight.


def exact_odds(attack, defence):
    """By counting every throw. Each pool is its dice and the face that they hit on."""
    throws = list(product(range(1, 7), repeat=attack[0] + defence[0]))
    leads = [
        sum(n >= attack[1] for n in throw[: attack[0]])
        - sum(n >= defence[1] for n in throw[attack[0] :])
        for throw in throws
    ]
    return tuple(Fraction(sum(sign * lead > 0 for lead in leads), len(leads)) for sign in (1, -1))


def test_each_formation_hits_on_its_own_face():
    pair = (
        F("A", "blue", (5, 3), 0, 1, 2, move=3, hits_on=2),
        F("B", "red", (5, 5), 180, 1, 2, move=3, hits_on=6),
    )
    table = gm.Table((10, 10), pair)
    assert gm.Battle(table).fight_odds(table.plan_charge("A", "B")) == exact_odds((3, 2), (2, 6))


def dice_rolled(table, begin):
    return len(begin(table).play("charge", "A", "B").goes[0].fight.rolls[0])


def test_a_flank_attack_goes_by_where_the_charge_began(begin):
    # B's front arc is bounded on its east by the line x - 11 = 10 - y.
    def from_point(x, y):
        pair = F("A", "blue", (x, y), 315, 1, 1, move=4), F("B", "red", (10, 10), 180, 2, 1, move=1)
        return dice_rolled(gm.Table((20, 20), pair), begin)

    assert [from_point(13, 7.9), from_point(13, 8), from_point(13, 8.1)] == [2, 2, 4]


def test_a_corner_brushed_from_dead_ahead_is_no_flank_attack():
    pair = F("A", "blue", (15, 7), 0, 4, 3, move=4), F("B", "red", (15, 10), 180, 4, 3, move=4)
    table = gm.Table((30, 20), pair)
    assert gm.Battle(table).fight_odds(table.plan_charge("A", "B", edge="flank")).win < 0.6


def test_one_that_stands_must_be_outside_the_arc_and_touch_a_flank(begin):
    def standing(at, facing, files):
        pair = (
            F("A", "blue", at, facing, files, 1, move=1),
            F("B", "red", (10, 10), 180, 2, 4, move=1),
        )
        table = gm.Table((20, 20), pair)
        return begin(table).play("charge", "A", "B").goes[0].fight.side_attacked

    assert standing((11, 11), 270, 1) == "left"
    assert standing((11, 9), 270, 4) == "front"  # it touches the flank, from within the arc
    assert standing((12, 10), 0, 4) == "front"  # it is outside the arc, but touches the front


@pytest.mark.parametrize(
    ("count", "layout"),
    [(1, ("XXXX", "XXX.")), (2, ("XXXX", ".XX.")), (3, ("XXXX", ".X..")), (6, ("XX",))],
)
def test_bases_come_off_the_ends_of_the_rear_row_in_turn(count, layout):
    table = gm.Table((10, 10), [F("A", "blue", (5, 5), 90, 4, 2, move=1)])
    left = table.remove_bases("A", count)["A"]
    assert (left.layout, left.panic) == (layout, 0)
    assert table["A"].body.buffer(1e-9).covers(left.body)
    assert "A" not in table.remove_bases("A", 8)


def test_a_loser_by_ranks_loses_a_rank_and_stays(begin, table, tmp_path):
    battle = begin(table.with_rules(preset="pivot"), rout="rank", fight=defender_loses)
    after = battle.play("charge", "Spears", "Wolves")
    assert (after.table["Wolves"].ranks, after.table.engaged("Wolves")) == (3, ("Spears",))
    assert (after.goes[0].lost, after.score["blue"]) == ({"Wolves": 3}, 3)
    assert replayed(after, tmp_path) == after


def test_a_users_fight_may_take_the_charge_and_give_the_bases_lost(begin, tmp_path):
    def grind(table, attacker, defender, rng, *, charge):
        return {attacker: 99, defender: np.int64(len(charge.turns))}

    after = begin(fight=grind).play("move", "Spears", [0, 0, 0], target="Wolves")

    assert (after.goes[0].lost, after.score["blue"]) == ({"Spears": 6, "Wolves": 3}, -3)
    assert after.table["Wolves"].at == (10, 7.6)
    assert "Spears is wiped out. Wolves loses 3 bases." in str(after)
    assert replayed(after, tmp_path) == after


@pytest.mark.parametrize("given", [{"Orcs": 1}, {"Wolves": -1}, {"Wolves": 0.5}, ["Wolves"]])
def test_a_users_fight_that_gives_nonsense_is_told_so(begin, given):
    with pytest.raises(gm.BadArgument, match="'fight' gave"):
        begin(fight=lambda *_: given).play("charge", "Spears", "Wolves")


# A shot.


@pytest.mark.parametrize(
    ("name", "changes", "broken"),
    [
        ("Bows", {}, set()),  # Orcs are exactly 10 away
        ("Bows", {"range": 9.99}, {"out-of-range"}),
        ("Bows", {"facing": 90}, {"out-of-arc"}),
        ("Bows", {"order": ["move"]}, {"no-order"}),
        ("Spears", {"at": (20, 10)}, {"out-of-sight"}),
        ("Spears", {"at": (20, 17), "facing": 0}, {"engaged"}),
        ("Wolves", {"at": (20, 4.5), "facing": 0}, {"engaged"}),
    ],
)
def test_the_rules_of_a_shot(table, name, changes, broken):
    verdict = table.replace("Bows", range=10).replace(name, **changes).check_shot("Bows", "Orcs")
    assert verdict.broken == broken
    assert "Bows" in verdict.plot().get_title()


def test_only_archers_shoot_and_only_at_enemies(table):
    with pytest.raises(gm.BadArgument, match="Give it a 'range'"):
        table.check_shot("Bows", "Orcs")
    with pytest.raises(gm.BadArgument, match="a friend"):
        table.replace("Bows", range=10).check_shot("Bows", "Spears")


def test_every_two_hits_take_a_base(begin, table, tmp_path):
    archers, taken = table.replace("Bows", range=10, ranks=2, hits_on=3), set()
    for seed in range(12):
        after = begin(archers, seed=seed, order_die=[["move", "shoot"]]).play(
            "shoot", "Bows", "Orcs"
        )
        gm.save(after, tmp_path / "game.json")
        rolls = json.loads((tmp_path / "game.json").read_text())["play"][1]["rolls"]
        taken.add(lost := sum(face >= 3 for face in rolls) // 2)

        assert (len(rolls), len(after.table["Orcs"].bases)) == (4, 4 - lost)
        assert (after.score["blue"], after.acted, after.side) == (lost, {"Bows"}, "red")
        assert gm.load_battle(tmp_path / "game.json") == after
    assert taken == {0, 1, 2}


def test_an_illegal_shot_stands_only_by_force(begin, table, tmp_path):
    battle = begin(table.replace("Bows", range=5), order_die=[["move", "shoot"]])
    with pytest.raises(gm.IllegalMove, match="out-of-range"):
        battle.play("shoot", "Bows", "Orcs")
    forced = battle.play("shoot", "Bows", "Orcs", force=True)
    assert "let it stand" in str(replayed(forced, tmp_path))


# The score.


def test_points_are_shared_among_the_bases_that_a_formation_began_with(begin, table):
    for name, points in {"Spears": 60, "Bows": 1, "Wolves": 10, "Orcs": 1}.items():
        table = table.replace(name, points=points)
    after = begin(table, fight=lambda *_: {"Wolves": 3}).play("charge", "Spears", "Wolves")
    again = after.play("charge", "Wolves", "Spears")
    assert after.score == {"blue": 2.5, "red": -2.5}
    assert repr(again.score) == "{'blue': 5, 'red': -5}"


def test_a_side_that_only_watches_does_not_share_the_win(begin, table):
    battle = begin(table.replace("Orcs", side="green"), fight=defender_loses)
    assert battle.play("charge", "Spears", "Wolves").score == {"blue": 3, "red": -3, "green": -3}


def test_a_side_that_is_wiped_out_cannot_win(begin, table):
    pair = table.remove("Bows").remove("Orcs")
    done = begin(pair, fight=lambda *_: {"Spears": 6, "Wolves": 9}).play(
        "charge", "Spears", "Wolves"
    )
    assert (done.over, done.score["blue"], done.winner) == (True, 3, "red")


@pytest.mark.parametrize(
    ("kind", "scores"),
    [
        ({}, [10, 10, 10, 10]),
        ({"each_turn": True}, [0, 10, 20, 30]),
        ({"side": "red"}, [0, 0, 0, 0]),
    ],
)
def test_when_an_objective_scores(begin, table, kind, scores):
    battle = begin(table.add(gm.Objective("Mill", at=(20, 5), **kind)), turns=3)
    assert [stand(battle, 4 * turns).score["blue"] for turns in range(4)] == scores


def test_the_last_side_left_is_paid_for_the_turns_not_played(begin, table):
    mill = gm.Objective("Mill", at=(20, 5), points=2, each_turn=True)
    table = table.with_rules(preset="pivot").remove("Orcs").add(mill)
    done = stand(begin(table, fight=defender_loses), 4).play("charge", "Spears", "Wolves")
    assert (done.over, done.turn, done.score["blue"]) == (True, 2, 12 + 6 * 2)


# Goes and forks.


def test_each_go_can_be_gone_back_to_and_played_again(table):
    table = table.with_rules(preset="wheel").replace("Bows", range=12).replace("Orcs", arrives=2)
    battle = gm.Battle(table, turns=3, seed=5, rout="rank", order_die=[["move", "shoot"]])
    opening = battle.play("charge", "Spears", "Wolves").play("pass").play("move", "Bows", [(0, 1)])
    done = gm.play_out(opening.play("pass").play("shoot", "Bows", "Orcs"), "random")

    for n, go in enumerate(done.goes):
        assert (done.at(n).turn, done.at(n).side) == (go.turn, go.side)
        assert done.at(n).play(go.play) == done.at(n + 1)
        assert done.at(n).play(go.play).score == done.at(n + 1).score
    with pytest.raises(gm.BadArgument, match="'n'"):
        done.at(len(done.goes) + 1)


def test_a_fork_keeps_the_dice_that_have_fallen_and_rolls_others(table, tmp_path):
    half = gm.play_out(gm.Battle(table, turns=2, seed=1), "greedy", goes=2)
    forks = [half.fork(seed) for seed in (2, 3, 4, 2)]
    ends = [gm.play_out(fork, "greedy") for fork in forks]

    assert all((fork.goes, fork.dice) == (half.goes, half.dice) for fork in forks)
    assert (len({str(end) for end in ends}), ends[0]) == (3, ends[3])
    assert replayed(ends[0], tmp_path) == ends[0]
