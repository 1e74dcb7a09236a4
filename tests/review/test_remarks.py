import pickle

import pytest
from numpy.random import default_rng

import geomove as gm
from benchmarks.review import CASES, planted, stands


def found(game):
    return [(r.kind, r.index, r.name, r.other) for r in gm.review(game).remarks]


def side_on(**rules):
    #    W>      Wolves (red) face east, with their right flank 3 UD from Spears
    #    W>
    #
    #   SSS      Spears (blue), facing north
    spears = gm.Formation("Spears", "blue", (10, 5), 0, 3, 2, move=4)
    wolves = gm.Formation("Wolves", "red", (10.5, 9), 90, 2, 2, move=4)
    return gm.Table((20, 20), [spears, wolves], rules=rules)


@pytest.mark.parametrize(("kind", "motion"), CASES)
def test_a_planted_remark_is_found_with_a_plan_that_the_referee_passes(kind, motion):
    review = gm.review(planted(kind, motion, default_rng(1)))

    [remark] = review.remarks
    assert (remark.kind, remark.index, remark.name, remark.other) == (kind, 0, "Own", "Other")
    assert remark.plan is not None
    assert stands(remark)
    assert (review.goes, review.loss, review.start) == ((), {}, None)


def test_standing_still_misses_a_flank_attack_but_making_it_does_not():
    record = gm.Record(side_on())

    assert found(record.play("move", "Spears", [])) == [("missed", 0, "Spears", "Wolves")]
    assert "missed" not in [kind for kind, *_ in found(record.play("charge", "Spears", "Wolves"))]


def test_a_charge_from_the_edge_of_the_front_arc_is_no_flank_attack():
    # The right front corner of Wolves is at (10.5, 8), and its arc's edge runs through (13.5, 5).
    def missed(x):
        table = side_on().replace("Spears", at=(x, 5))
        return found(gm.Record(table).play("move", "Spears", []))

    assert missed(13.5) == []
    assert missed(13.49) == [("missed", 0, "Spears", "Wolves")]


def test_a_flank_that_was_open_already_is_not_exposed_again():
    assert found(gm.Record(side_on()).play("move", "Wolves", [0])) == []


def test_an_order_bars_a_charge_now_but_not_next_turn():
    held = side_on().replace("Spears", order=["shoot"])
    turning = held.replace("Wolves", at=(10, 10), facing=180)

    assert found(gm.Record(held).play("move", "Spears", [])) == []
    assert found(gm.Record(turning).play("move", "Wolves", [-90])) == [
        ("exposed", 0, "Wolves", "Spears")
    ]


def test_a_charge_that_a_house_rule_forbids_is_not_missed():
    @gm.formations.rule("truce", "nobody may charge")
    def truce(moves):
        return [moves.kind == "charge"] * len(moves)

    assert found(gm.Record(side_on(house=[truce])).play("move", "Spears", [])) == []


def test_a_charge_whose_dice_fall_short_is_not_missed():
    table = side_on(preset="wheel").replace("Spears", at=(10, 1.5), move=2)
    battles = (gm.Battle(table, seed=seed, order_die=[["move"]]) for seed in range(200))
    tries = (battle.play("charge", "Spears", "Wolves") for battle in battles)

    short = next(battle for battle in tries if battle.goes[0].fight is None)

    assert found(short) == []
    assert found(short.record) == [("missed", 0, "Spears", "Wolves")]


def test_a_move_too_long_for_the_planners_still_has_its_remarks():
    record = gm.Record(side_on().replace("Spears", move=20)).play("move", "Spears", [])

    [remark] = gm.review(record).remarks

    assert remark.plan.after["Spears"].move == 20


def test_a_tight_move_through_a_gap_has_no_roomier_form():
    spears = gm.Formation("Spears", "blue", (10, 5), 0, 1, 1, move=2)
    walls = [
        gm.Terrain("West", box=(2, 5.5, 9.49, 15)),
        gm.Terrain("East", box=(10.51, 5.5, 18, 15)),
    ]
    record = gm.Record(gm.Table((20, 20), [spears], walls)).play("move", "Spears", [0, 0])

    [remark] = pickle.loads(pickle.dumps(gm.review(record))).remarks

    assert (remark.kind, remark.plan) == ("tight", None)
    assert "0.4 mm" in remark.text
    assert remark.plot().get_title()


def test_a_charge_that_crosses_no_ground_has_no_margin_to_remark_on():
    spears = gm.Formation("Spears", "blue", (10, 9), 0, 3, 2, move=4)
    wolves = gm.Formation("Wolves", "red", (10, 9), 180, 3, 2, move=4)
    table = gm.Table((20, 20), [spears, wolves], rules={"preset": "kow3"})

    record = gm.Record(table).play("charge", "Spears", "Wolves", turns=[(0, 0)])

    assert record.verdicts[0].margin is None
    assert found(record) == []
