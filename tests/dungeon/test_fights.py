from collections import Counter
from fractions import Fraction
from itertools import product, zip_longest

import icepool
import numpy as np
import pytest

import geomove as gm
from tests.dungeon.samples import drawn

AWAY = [(1, 0)]
#  The hero faces north; Orc1 is at its left and Orc2 at its back.
PINNED = """
    ...
    ...
    >H.
    ..^"""
OUT = [(2, 1)]


def counted_odds(attack, defence, armour):
    """The odds of the hits, by counting every roll."""
    tally = Counter()
    for dice in product(range(1, 7), repeat=attack + defence):
        kept = sorted((face for face in dice[:attack] if face > armour or face == 6), reverse=True)
        pairs = zip_longest(kept, sorted(dice[attack:], reverse=True), fillvalue=0)
        tally[sum(mine > theirs for mine, theirs in pairs)] += 1
    return {hits: Fraction(ways, 6 ** (attack + defence)) for hits, ways in tally.items()}


def dice_rolled(dungeon, attacker, defender):
    seen = []
    dungeon.fight_odds(attacker, defender, fight=lambda bout: seen.append(bout) or 0)
    return seen[0].attack_dice, seen[0].defence_dice


@pytest.mark.parametrize("armour", [0, 2, 5, 6, 9])
@pytest.mark.parametrize(("attack", "defence"), [(1, 1), (3, 2), (2, 3), (4, 1), (2, 0), (0, 2)])
def test_the_odds_equal_counting_every_roll(attack, defence, armour):
    dungeon = drawn("H<", facing="E", dice=attack, enemy={"dice": defence, "armour": armour})
    assert dungeon.fight_odds("Hero", "Orc1") == counted_odds(attack, defence, armour)


def test_the_odds_of_the_most_dice_allowed_sum_to_one():
    dungeon = drawn("H<", facing="E", dice=15, enemy={"dice": 15})
    assert sum(dungeon.fight_odds("Hero", "Orc1").values()) == 1


def test_each_modifier_costs_a_die():
    assert dice_rolled(drawn(PINNED, dice=6), "Orc1", "Hero") == (3, 5)  # outnumbered
    assert dice_rolled(drawn(PINNED, dice=6), "Orc2", "Hero") == (3, 4)  # and from behind
    assert dice_rolled(drawn(PINNED, dice=6, wounds=3), "Orc2", "Hero") == (3, 3)  # and injured
    assert dice_rolled(drawn(PINNED, dice=6, wounds=3), "Hero", "Orc1") == (4, 3)
    assert dice_rolled(drawn(PINNED, dice=6, wounds=3, kind="boss"), "Hero", "Orc1") == (5, 3)


@pytest.mark.parametrize(("dice", "rolled"), [(4, 2), (2, 2), (1, 1)])
def test_modifiers_never_take_a_figure_below_two_dice_nor_add_one(dice, rolled):
    assert dice_rolled(drawn(PINNED, dice=dice, wounds=3), "Orc2", "Hero") == (3, rolled)


def test_a_wound_from_one_free_attack_counts_in_the_next():
    dungeon = drawn(PINNED, dice=5, wounds=2, health=4, enemy={"dice": 2})

    def hit(defence):
        return 1 - counted_odds(2, defence, 2)[0]

    # It is out only if both hit, and the first wound costs it a die against the second.
    assert dungeon.check("Hero", OUT).survival == 1 - hit(4) * hit(2)
    assert dungeon.check("Hero", OUT, order=["Orc2", "Orc1"]).survival == 1 - hit(3) * hit(3)


def test_a_minion_keeps_no_damage_between_free_attacks():
    dungeon = drawn(PINNED, kind="minion", dice=2, bones_at=2)
    odds = counted_odds(3, 2, 2)
    assert dungeon.check("Hero", OUT).survival == (odds[0] + odds[1]) ** 2


@pytest.mark.parametrize("order", [["Orc1"], ["Orc1", "Orc1"], ["Orc1", "Hero"], True])
def test_an_order_must_name_each_attacker_once(order):
    with pytest.raises(gm.BadArgument, match="'order'"):
        drawn(PINNED).check("Hero", OUT, order=order)


def test_a_hero_takes_one_wound_a_fight_however_many_hits():
    after = drawn(PINNED).move("Hero", OUT, rolls=[([6, 6, 6], [1, 1]), ([5, 2, 1], [5, 1])])
    assert (after["Hero"].at, after["Hero"].wounds) == ((2, 1), 1)


def test_a_figure_that_is_out_takes_no_further_attack():
    dungeon, deadly = drawn(PINNED, wounds=4), ([6, 1, 1], [1, 1])
    assert dungeon.move("Hero", OUT, rolls=[deadly]) == dungeon.remove("Hero")
    assert dungeon.move("Hero", OUT, rolls=[deadly, deadly]) == dungeon.remove("Hero")


@pytest.mark.parametrize(
    ("attack", "lives", "square"),
    [([6, 1, 1], True, "floor"), ([6, 6, 1], False, "bones"), ([6, 6, 6], False, "floor")],
)
def test_a_skeleton_shrugs_off_one_hit_crumbles_at_two_and_is_destroyed_by_three(
    attack, lives, square
):
    dungeon = drawn(">H..", kind="minion", dice=2, bones_at=2)
    after = dungeon.move("Hero", [(2, 0)], rolls=[(attack, [1, 1])])
    assert ("Hero" in after, after.squares[1, 0]) == (lives, square)
    assert dungeon.fight("Orc1", "Hero", rolls=(attack, [1, 1])).squares == after.squares


@pytest.mark.parametrize(
    ("chance", "message"),
    [
        ({"rolls": [([1, 1, 1], [1, 1])]}, "covers 1 fight, but the attacks are by Orc1 and Orc2"),
        ({"rolls": [([1, 1, 1], [1, 1])] * 3}, "covers 3 fights"),
        ({"rolls": [([1, 1, 1], [1, 1, 1])] * 2}, "Hero defends with 2"),
        ({"rolls": [([7, 1, 1], [1, 1])] * 2}, "from 1 to 6"),
        ({"rolls": [], "seed": 1}, "not both"),
        ({"hits": [0, 0], "fight": len}, "not both"),
        ({"hits": [-1, 0]}, "'hits'"),
        ({"fight": lambda bout: "many"}, "'fight' returned"),
        ({"fight": lambda bout: {0: -1, 1: 2}}, "'fight' returned"),
    ],
)
def test_dice_that_do_not_fit_are_refused(chance, message):
    with pytest.raises(gm.BadArgument, match=message):
        drawn(PINNED).move("Hero", OUT, **chance)


def test_seeded_breakaways_repeat_and_follow_the_odds():
    dungeon, rng = drawn(PINNED, wounds=3), np.random.default_rng(1)
    assert all(
        dungeon.move("Hero", OUT, seed=s) == dungeon.move("Hero", OUT, seed=s) for s in range(9)
    )
    lived = sum("Hero" in dungeon.move("Hero", OUT, seed=rng) for _ in range(400))
    assert lived / 400 == pytest.approx(float(dungeon.check("Hero", OUT).survival), abs=0.08)


@pytest.mark.parametrize("odds", [icepool.d6 >= 5, {0: 2, 1: 1}, {0: 0.2, 1: 0.1}])
def test_a_fight_of_ones_own_gives_exact_odds_and_is_rolled_by_the_seed(odds):
    dungeon, fight = drawn(PINNED, wounds=3), lambda bout: odds
    assert dungeon.fight_odds("Orc1", "Hero", fight=fight) == {0: Fraction(2, 3), 1: Fraction(1, 3)}
    assert dungeon.check("Hero", OUT, fight=fight).survival == Fraction(8, 9)
    lives = {"Hero" in dungeon.move("Hero", OUT, fight=fight, seed=seed) for seed in range(60)}
    assert lives == {True, False}


def test_raising_bones_makes_a_skeleton_and_uses_up_the_pile():
    after = drawn("H.b").raise_bones((2, 0), name="Bony", side="evil", facing="W", dice=3)
    assert after["Bony"] == gm.Figure("Bony", "evil", (2, 0), "W", 4, "minion", 3, 2, bones_at=2)
    assert after.squares[2, 0] == "floor"


def test_a_skeleton_that_rises_in_a_front_arc_is_attacked():
    dungeon, skeleton = drawn("Hb"), {"name": "Bony", "side": "evil", "facing": "W"}
    verdict = dungeon.check_raise((1, 0), **skeleton)
    odds = counted_odds(3, 2, 2)
    assert (verdict.free_attacks, verdict.survival) == (("Hero",), odds[0] + odds[1])
    assert dungeon.raise_bones((1, 0), **skeleton, rolls=[([6, 6, 1], [1, 1])]) == dungeon
    assert dungeon.replace("Hero", facing="W").check_raise((1, 0), **skeleton).free_attacks == ()


@pytest.mark.parametrize(
    ("at", "rule"),
    [((1, 0), "occupied"), ((0, 0), "no-bones"), ((2, 0), "no-bones"), ((9, 9), "no-bones")],
)
def test_raising_needs_a_pile_that_nobody_stands_on(at, rule):
    with pytest.raises(gm.IllegalMove) as caught:
        drawn("Hb#").move("Hero", AWAY).raise_bones(at, name="Bony", side="evil", facing="N")
    assert caught.value.verdict.broken == {rule}


def test_the_usual_health_follows_the_kind():
    assert drawn("H").replace("Hero", kind="minion")["Hero"].health == 3
    assert drawn("H", health=7).replace("Hero", kind="minion")["Hero"].health == 7
