"""The switches of the preset kow3. Pikes stand at (20, 10), facing north."""

import numpy as np
import pytest

import geomove as gm
from tests.formations.regiments import block, charge, ends, enemy, friend, table
from tests.formations.test_traits import HERO, WOOD, judged


def in_combat(*others, **more):
    return table("kow3", enemy((20, 10), fighting="Pikes"), *others, **more)


def test_a_file_with_the_preset_is_in_inches():
    t = gm.from_dict({"game": "formations", "table": [72, 48], "rules": {"preset": "kow3"}})

    assert (t.unit, t.ud_mm, t.size[0]) == ("in", 25.4, 72)


def test_a_pivot_may_not_end_on_a_friend():
    t, steps = table("kow3", friend((25, 10))), [(-30, 5)]

    assert judged(t, steps).broken == {"crosses-friend"}
    assert judged(t.with_rules(clear_pivots=False), steps).legal
    assert judged(table("kow3", friend((20, 15))), [(0, 10)]).legal


def test_a_formation_that_starts_near_an_enemy_may_stay_as_near():
    t = table("kow3", enemy((20, 10.5)))

    assert judged(t, [(0, 0, 2)]).legal
    assert judged(t, [(0, 0.1)]).broken == {"ends-near-enemy"}
    assert judged(t.with_rules(may_stay_near=False), [(0, 0, 2)]).broken == {"ends-near-enemy"}
    assert t.route("Pikes", (22, 10), 0).found


def test_the_nimble_may_pivot_once_with_a_shift():
    nimble, back = table("kow3", nimble=True), (0, -2)

    assert ends(judged(nimble, [back, (90, 0)]), 22, 6, 90)
    assert ends(judged(nimble, [(90, 0), (0, 0, 2)]), 22, 6, 90)
    assert judged(nimble, [(10, 0), back, (45, 0)]).broken == {"too-many-turns"}
    assert judged(nimble, [back, (120, 0)]).broken == {"too-sharp"}
    assert judged(table("kow3"), [back, (45, 0)]).broken == {"too-many-turns"}
    assert judged(table("kow3", **HERO), [(135, 0), back, (45, 0)]).legal
    assert np.ravel(nimble.route("Pikes", (22, 6), 90).verdict.end.at) == pytest.approx(
        [22, 6], abs=0.1
    )


def test_a_route_finds_a_shift_with_a_pivot():
    t = table("kow3", nimble=True)
    end = t.check("Pikes", [(0, -2), (30, 0)]).end

    assert t.route("Pikes", end.at, 30).found
    assert t.replace("Pikes", nimble=False).route("Pikes", end.at, 30).status == "impossible"


@pytest.mark.parametrize(
    ("preset", "steps"),
    [("pivot", [(0, -2), (45, 0)]), ("kow3", [(0, -2), (45, 1)]), ("kow3", [(0, -1), (0, -1)])],
)
def test_any_other_mixture_with_a_shift_is_malformed(preset, steps):
    t = table(preset, nimble=True)
    for call in (lambda: t.check("Pikes", steps), lambda: t.check_many("Pikes", np.array([steps]))):
        with pytest.raises(gm.BadArgument, match="shift"):
            call()


def test_a_house_rule_is_shown_the_path_of_a_free_turn_and_a_shift():
    steps, seen = [(135, 0), (0, 0, 2), (45, 0)], []
    spy = gm.formations.rule("spy")(lambda moves: seen.append(moves.path[0]) or moves.x < 0)

    verdict = table("kow3", **HERO).with_rules(house=[spy]).check("Pikes", steps)

    assert all(
        a.hausdorff_distance(b) < 1e-6 for a, b in zip(seen[0].geoms, verdict.links, strict=True)
    )


def test_a_crack_in_a_battle_line_hides():
    line = [enemy((x, 14), name=str(x), ranks=1) for x in (17.498, 22.502)]
    t = table("pivot", enemy((20, 19), files=1), *line, traits=["fly"], range=20)

    assert charge(t).legal
    assert "only through a crack" in str(charge(t))
    assert "only through a crack" in str(t.check_shot("Pikes", "Trolls"))
    assert judged(t.with_rules(preset="kow3"), [(0, 0)], "Trolls").broken == {"out-of-sight"}


def test_a_piece_beside_the_leader_point_hides_at_its_own_size():
    assert "Trolls" in table("kow3", enemy((24, 18)), block(15, 10, 19.99, 11)).sight("Pikes").seen


# Declared engagement.


def test_a_charge_engages_its_target_and_no_neighbour():
    t = table("kow3", enemy((20, 18)), enemy((25, 18), name="Orcs"))

    after = t.charge("Pikes", "Trolls")

    assert [after.engaged(name) for name in t] == [("Trolls",), ("Pikes",), ()]
    assert [contact.name for contact in charge(t).contacts] == ["Trolls"]
    assert after.check("Orcs", [(0, 0, -2)]).legal


def test_a_formation_that_disengages_must_end_clear():
    t = in_combat()

    assert judged(t, [(0, -0.5)]).broken == {"ends-near-enemy"}
    assert ends(judged(t, [(0, -1)]), 20, 9)
    assert t.move("Pikes", [(0, -1)])["Trolls"].fighting == ()
    assert t.move("Pikes", []).engaged("Pikes") == ("Trolls",)


def test_fighting_follows_a_removal_and_a_change_of_name():
    assert in_combat().remove("Pikes")["Trolls"].fighting == ()
    assert in_combat().replace("Pikes", name="Spears").engaged("Trolls") == ("Spears",)


def test_an_engaged_formation_may_charge_another():
    t = table("kow3", enemy((20, 6), 0, "Orcs", fighting="Pikes"), enemy((20, 18)))

    after = t.charge("Pikes", "Trolls")

    assert (after.engaged("Pikes"), after["Orcs"].fighting) == (("Trolls",), ())


def test_a_counter_charge_turns_on_the_enemy_behind():
    t = table("kow3", enemy((21, 6), 0, fighting="Pikes"), friend((25.5, 10)), WOOD)

    verdict, many = judged(t, [], "Trolls"), t.check_many("Pikes", [[]], target="Trolls")

    assert ends(verdict, 20.5, 6, 180)
    assert (many.x[0], many.y[0], many.facing[0]) == (20.5, 6, 180)
    assert (verdict.edge, verdict.counter_charge, verdict.hindered) == ("front", True, False)
    assert t.plan_charge("Pikes", "Trolls").turns == ()
    assert gm.Record(t).play("charge", "Pikes", "Trolls").now == verdict.after


def test_a_counter_charge_ends_its_other_engagements():
    t = in_combat(enemy((22.5, 8), 270, "Orcs", files=3, fighting="Pikes"))

    assert t.charge("Pikes", "Orcs").engaged("Pikes") == ("Orcs",)


def test_a_record_keeps_no_dice_for_a_counter_charge():
    record = gm.Record(in_combat(charge_bonus="d3")).play("charge", "Pikes", "Trolls")

    assert "rolls" not in record.plays[0].arguments


def test_a_counter_charge_needs_room():
    # Turned to face its flank, it is 5 long, and the corridor is 4.
    pieces = block(0, 10, 22.4, 11, "North"), block(0, 5, 22.4, 6, "South")
    t = table("kow3", enemy((22.5, 8), 270, fighting="Pikes"), *pieces)

    assert judged(t, [], "Trolls").broken == {"no-room"}
    assert "no room" in t.plan_charge("Pikes", "Trolls").reason


def test_the_report_notes_counter_charges_and_hindered_ones():
    t = in_combat(
        friend((30, 10)), enemy((30, 18), name="Orcs"), block(29, 12, 31, 13, kind="marsh")
    )

    notes = {(r["charger"], r["target"]): r["notes"] for r in t.report().sheets[0].records}

    assert notes["Pikes", "Trolls"] == "counter-charge"
    assert notes["Bows", "Orcs"] == "hindered by Rock"


# Charging together.


def places(plan):
    assert plan.found, str(plan)
    return {verdict.name: verdict.end.at[0] for verdict in plan.verdicts}


@pytest.mark.parametrize("preset", ["wheel", "pivot", "kow3"])
@pytest.mark.parametrize("files", [5, 10])
def test_two_chargers_share_an_edge_evenly(preset, files):
    t = table(preset, friend((25.5, 10)), enemy((23, 18), files=files))

    plan = t.plan_together([("Bows", "Trolls"), ("Pikes", "Trolls")])

    assert places(plan) == pytest.approx({"Pikes": 20.5, "Bows": 25.5})


def test_three_chargers_keep_their_order_and_a_rock_moves_them_over():
    others = friend((24, 10), files=2), friend((28, 10), name="Axes")
    t = table("kow3", *others, enemy((24, 18), files=8), block(16, 17, 19, 18))

    plan = t.plan_together([(name, "Trolls") for name in ("Axes", "Pikes", "Bows")])

    assert places(plan) == pytest.approx({"Pikes": 21.5, "Bows": 25, "Axes": 28.5})


def test_a_blind_regiment_may_not_join_a_charge():
    t = table("kow3", friend((20, 15), ranks=1, files=6), enemy((20, 19), files=10))
    pairs = [("Bows", "Trolls"), ("Pikes", "Trolls")]

    assert t.plan_together(pairs).status == "impossible"
    assert "Pikes must declare" in t.plan_together(pairs).reason


# Battles.


def test_in_a_battle_the_loser_loses_a_rank_and_may_counter_charge():
    t = table("kow3", enemy((22, 17), 90))
    battle = gm.Battle(t, order_die=[["move"]], fight=lambda table, a, d, rng: d, seed=1)

    charged = battle.play("charge", "Pikes", "Trolls")
    countered = charged.play("charge", "Trolls", "Pikes")

    assert charged.table["Trolls"].ranks == 3
    assert [go.fight.side_attacked for go in countered.goes] == ["right", "front"]
    assert countered.table["Trolls"].facing == 180


def test_a_hindered_charge_gets_no_die_for_moving():
    def dice(*terrain):
        t = table("kow3", enemy((20, 18)), *terrain)
        battle = gm.Battle(t, order_die=[["move"]], seed=1).play("charge", "Pikes", "Trolls")
        return len(battle.goes[0].fight.rolls[0])

    assert dice(WOOD) == dice() - 1


def test_bots_play_the_example_and_its_file_replays(tmp_path):
    start = gm.Battle(gm.example("tournament"), turns=2, order_die=[["move"]], seed=1)

    battle = gm.play_out(start, "greedy", goes=12)
    gm.save(battle, path := tmp_path / "game.toml")

    assert any(go.verdict.counter_charge for go in battle.goes)
    assert gm.load_battle(path) == battle
