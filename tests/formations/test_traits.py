"""Traits, a charge's bonus, and hindered charges. Pikes stand at (20, 10), facing north."""

from fractions import Fraction

import numpy as np
import pytest

import geomove as gm
from tests.formations.regiments import block, charge, ends, enemy, friend, table

WOOD = gm.Terrain("Wood", kind="wood", box=(15, 5, 25, 7))
WALL = gm.Terrain("Wall", kind="wall", line=[(10, 13), (30, 13)], width=0.5)
HERO = {"files": 1, "ranks": 1, "traits": ["individual"]}
MARCH = [(0, 10)]


def judged(t, steps, target=None):
    """The referee's verdict, once the kernel is seen to agree with it."""
    verdict = t.check("Pikes", steps, target=target)
    assert t.check_many("Pikes", [steps], target=target).rule[0] in (verdict.broken or {""})
    return verdict


@pytest.mark.parametrize("traits", [[], ["pathfinder"], ["strider"], ["fly"]])
def test_a_charge_out_of_a_wood_is_hindered_but_for_some_traits(traits):
    verdict = charge(table("kow3", enemy((20, 18)), WOOD, traits=traits))

    assert ends(verdict, 20, 18)
    assert verdict.hindered == verdict.to_dict()["hindered"] == (not traits)
    assert ("hindered by Wood" in str(verdict)) == (not traits)


@pytest.mark.parametrize(
    ("trait", "hindered"), [("pathfinder", True), ("strider", False), ("fly", False)]
)
def test_a_wall_hinders_a_pathfinder(trait, hindered):
    assert charge(table("pivot", enemy((20, 19)), WALL, traits=[trait])).hindered == hindered


def test_a_flyer_is_hindered_where_it_is_aligned():
    assert charge(table("kow3", enemy((20, 16)), WALL, traits=["fly"])).hindered


def test_only_a_flyer_marches_over_a_wall():
    assert judged(table("kow3", WALL), MARCH).broken == {"too-far"}
    assert judged(table("kow3", WALL, traits=["pathfinder"]), MARCH).broken == {"too-far"}
    assert ends(judged(table("kow3", WALL, traits=["fly"]), MARCH), 20, 20)
    assert judged(table("kow3", WALL, traits=["fly"]), [(0, 6)]).broken == {"too-far"}


def test_a_pathfinder_marches_out_of_a_wood_and_a_flyer_does_not():
    assert judged(table("kow3", WOOD, traits=["pathfinder"]), MARCH).legal
    assert judged(table("kow3", WOOD, traits=["fly"]), MARCH).broken == {"too-far"}


@pytest.mark.filterwarnings("ignore:the road")
@pytest.mark.parametrize(
    ("kind", "broken"), [("bridge", set()), ("ford", {"too-far"}), ("road", {"impassable"})]
)
def test_marching_over_a_river(kind, broken):
    river = gm.Terrain("Aire", kind="river", line=[(0, 14), (48, 14)], width=2)
    crossing = gm.Terrain("Crossing", kind=kind, box=(17, 12, 23, 16))

    verdict = judged(table("kow3", river, crossing), MARCH)

    assert (verdict.broken, verdict.end.at) == (broken, (20, 20))


@pytest.mark.parametrize("preset", ["wheel", "kow3"])
def test_a_flyer_passes_over_everything_but_must_land_clear(preset):
    t = table(preset, block(18, 11, 22, 12), enemy((20, 13), ranks=1), traits=["fly"])

    assert ends(judged(t, MARCH), 20, 20)
    assert judged(t, [(0, 8.5)]).broken == {"ends-near-enemy"}
    assert judged(t, [(0, 2)]).broken == {"impassable"}


def test_a_flyer_charges_over_a_screen_but_not_through_its_target():
    t = table("kow3", enemy((20, 19)), friend((20, 13), ranks=1, height=0), traits=["fly"])

    assert ends(judged(t, [(0, 0)], "Trolls"), 20, 19)
    assert "overlaps-enemy" in judged(t, [(0, 18), (90, 0)], "Trolls").broken


def test_a_flyer_is_not_sealed_off_by_a_river():
    t = table("kow3", block(0, 14, 48, 16), traits=["fly"])

    assert t.approach("Pikes", (20, 30)).found
    assert t.replace("Pikes", traits=[]).approach("Pikes", (20, 30)).status == "impossible"


def test_the_shambling_never_march():
    t = table("wheel", traits=["shambling"])

    assert judged(t, [(0, 5)]).legal
    assert "never marches" in str(judged(t, [(0, 5.1)]))
    assert t.reach("Pikes").ends.y.max() == pytest.approx(15)


def test_an_individual_turns_about_to_charge():
    t = table("kow3", enemy((20, 4), 0), **HERO)

    assert ends(judged(t, [(180, 0)], "Trolls"), 20, 4, 180)
    assert "out-of-arc" in judged(t, [(0, 0), (90, 0), (90, 0)], "Trolls").broken
    assert abs(t.plan_charge("Pikes", "Trolls").turns[0][0]) == 180
    assert [plan.target for plan in t.plan_charges("blue") if plan] == ["Trolls"]
    assert (
        t.threats("blue").regions["Pikes"].contains(gm.Terrain("Behind", box=(11, 8, 12, 9)).shape)
    )


def test_a_free_turn_costs_nothing_and_counts_against_no_limit():
    assert ends(judged(table("wheel", **HERO), [(90, 10)]), 30.5, 9.5, 90)
    assert judged(table("kow3", **HERO), [(170, 5), (90, 5)]).legal
    assert judged(table("kow3", **HERO), [(170, 1), (90, 1), (90, 3)]).legal
    assert judged(table("kow3", **HERO), [(0, 1), (90, 1), (90, 4)]).broken == {"too-far"}
    assert table("wheel", **HERO).route("Pikes", (20, 1), 180).found


def test_the_charged_edge_is_judged_after_the_free_turn():
    # Its leader point starts in the Trolls' front arc, and its centre is in that of their flank.
    t = table("kow3", enemy((14, 13.2)), base=(1, 2), at=(20, 10), facing=180, **HERO)
    t = t.replace("Pikes", at=(19.5, 10))

    assert [charge(t, [(turn, 0)]).edge for turn in (0, 120)] == ["front", "left"]


def test_a_charge_passes_an_individual_unless_it_is_mighty():
    t = table("kow3", enemy((20, 19)), enemy((20, 16), name="Mage", **HERO))
    mighty = t.replace("Mage", traits=["individual", "mighty"])

    assert ends(judged(t, [(0, 0)], "Trolls"), 23, 19)
    assert judged(mighty, [(0, 0)], "Trolls").broken == {"overlaps-enemy"}


def test_a_move_passes_an_individual_but_may_not_end_near_it():
    t = table("kow3", enemy((20, 13), name="Mage", **HERO))

    assert judged(t, MARCH).legal
    assert judged(t, [(0, 2.5)]).broken == {"ends-near-enemy"}


def test_an_individual_sees_nothing_from_inside_a_rock():
    t = table("kow3", enemy((20, 14)), block(19, 8, 21, 15), **HERO | {"traits": "fly, individual"})

    assert judged(t, [(5, 0)], "Trolls").broken >= {"out-of-sight"}
    assert "out-of-sight" in t.plan_charge("Pikes", "Trolls").reason


def test_an_individual_hides_nothing():
    t = table("kow3", enemy((20, 19)), enemy((20, 11.5), name="Mage", base=(3, 1), **HERO))

    assert "Trolls" in t.sight("Pikes").seen
    assert "Trolls" not in t.replace("Mage", traits=[]).sight("Pikes").seen


def test_under_chains_a_pathfinder_pays_only_for_walls():
    def scouts(*terrain, **more):
        formation = gm.Formation("Scouts", "blue", (20, 4), 0, 1, 1, move=3, **more)
        return gm.Table((48, 36), [formation], terrain)

    wall, links = gm.Terrain("Wall", kind="wall", box=(15, 5, 25, 7)), np.zeros((1, 3))
    for t, legal in (
        (scouts(WOOD, traits=["fly", "strider"]), False),
        (scouts(WOOD, traits=["pathfinder"]), True),
        (scouts(wall, traits=["pathfinder"]), False),
    ):
        assert t.check("Scouts", links[0]).legal == t.check_many("Scouts", links).legal[0] == legal


def test_dice_are_added_to_a_charges_range():
    t = table("kow3", enemy((20, 22)), charge_bonus="d3")

    assert ends(charge(t), 20, 22)
    assert charge(t).odds == Fraction(2, 3)
    assert charge(t, rolls=1).broken == {"out-of-range"}
    assert judged(t.replace("Trolls", at=(20, 23.5)), [(0, 0)], "Trolls").broken == {"out-of-range"}
    assert charge(t.replace("Pikes", charge_bonus="2 in")).odds == 1


@pytest.mark.parametrize(
    ("dice", "bonus", "odds", "enough", "short"),
    [
        ("d6+4", None, Fraction(1, 3), [5], [4]),
        ("3d6kh2", None, Fraction(113, 216), [1, 5, 4], [4, 4, 4]),
        ("d6", "d3", Fraction(1, 18), [6, 3], 8),
    ],
)
def test_the_ways_to_write_dice(dice, bonus, odds, enough, short):
    t = table("wheel", enemy((20, 24)), rules={"charge_dice": dice}, charge_bonus=bonus)

    assert charge(t).odds == odds
    assert (charge(t, rolls=enough).legal, charge(t, rolls=short).legal) == (True, False)


def test_traits_and_bonuses_are_saved():
    t = table("kow3", enemy((20, 22), charge_bonus="5 cm"), traits="Fly, mighty", charge_bonus="D3")

    assert gm.from_dict(t.to_dict()) == t
    assert (t["Pikes"].traits, t["Pikes"].charge_bonus) == (("fly", "mighty"), "1d3")


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"traits": ["pathfnder"]}, "Did you mean 'pathfinder'"),
        ({"traits": ["nimble"]}, "nimble = true"),
        ({"charge_bonus": "lots"}, "dice such as"),
        ({"charge_bonus": "2d6kh3"}, "keep from 1 to 2"),
        ({"fighting": "Trols"}, "Did you mean 'Trolls'"),
    ],
)
def test_a_slip_is_refused_with_its_fix(fields, words):
    with pytest.raises(gm.ScenarioError, match=words):
        table("kow3", enemy((20, 22)), **fields)
