"""A user's rule is obeyed by every call that judges or plans."""

import math
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
import shapely

import geomove as gm
from benchmarks.tables import random_chains
from geomove.formations.model.position import position_of
from geomove.formations.rules.book import entry
from tests.formations.positions import broken, enemy, rock, spears, table

FORD = shapely.box(7, 8.2, 13, 9)


@gm.formations.rule("in-the-ford", "it may not end in the ford")
def in_the_ford(moves):
    return shapely.intersects(moves.body, FORD)


@gm.formations.rule("too-far-north", "it may not end north of y = 7")
def too_far_north(moves):
    return moves.y - 7


def forbid(function, id="mine"):
    return gm.formations.rule(id, "it is forbidden")(function)


def seen_by(start, call):
    """The `moves` that a rule which forbids nothing is handed last."""
    seen = []
    call(start.with_rules(house=[forbid(lambda m: seen.append(m) or np.zeros(len(m), bool))]))
    return seen[-1]


def test_a_verdict_explains_it_like_one_of_ours():
    start = table(house=[in_the_ford, too_far_north])

    ford, north = start.check("Spears", [0, 0, 0]).violations

    assert str(ford) == "it may not end in the ford (in-the-ford)"
    assert (ford.measured, north.rule, north.measured) == (None, "too-far-north", 1.5)
    assert broken(start, [0, 0]) == {"too-far-north"}
    assert broken(start, [0]) == set()
    assert entry(position_of(start), "in-the-ford").words == "it may not end in the ford"


def test_it_is_listed_beside_our_own_rules_that_are_broken():
    start = table(enemy((10, 9.4)), house=[in_the_ford])

    assert broken(start, [0, 0, 0]) == {"ends-near-enemy", "in-the-ford"}


def test_it_never_sees_standing_still():
    start = table(enemy((10, 5)), house=[forbid(lambda moves: 1 / 0)])

    assert start.check("Spears", []).legal
    assert start.check("Spears", [], target="Wolves").legal
    assert start.check_many("Spears", [[math.nan], [0]]).rule.tolist() == ["", "engaged"]


def test_exactly_nothing_is_not_above_nothing_in_the_referee_or_in_bulk():
    assert broken(table(house=[forbid(lambda moves: moves.y - 8.5)]), [0, 0, 0]) == set()
    assert broken(table(house=[forbid(lambda moves: moves.y >= 8.5)]), [0, 0, 0]) == {"mine"}


@pytest.mark.parametrize("layout", [["XXX", "XXX"], ["X..X", ".XX."]])
@pytest.mark.parametrize("target", [None, "Wolves"])
def test_its_arrays_are_the_referees_landings_and_links(layout, target):
    start = table(enemy((10.5, 7.7), 170), mover=spears(layout=layout))
    turns = random_chains(np.random.default_rng(0), 300, 3, sharpest=90)

    moves = seen_by(start, lambda t: t.check_many("Spears", turns, "right", target))

    assert len(moves) == start.check_many("Spears", turns, "right", target).legal.sum() > 20
    assert (moves.kind, moves.mover) == ("charge" if target else "move", start["Spears"])
    assert moves.target == (target and start[target])
    assert moves.table.formations == start.formations
    for row, x, y, facing, body, path in zip(
        moves.turns, moves.x, moves.y, moves.facing, moves.body, moves.path, strict=True
    ):
        verdict = start.check("Spears", row[~np.isnan(row)], "right", target, target and math.inf)
        assert (x, y, facing) == pytest.approx((*verdict.end.at, verdict.end.facing), abs=1e-8)
        assert body.symmetric_difference(verdict.end.body).area < 1e-7
        links = shapely.union_all(verdict.links)
        assert shapely.union_all(path).symmetric_difference(links).area < 1e-7


def test_in_a_flight_it_sees_the_survivors_with_their_own_front():
    start = table(enemy((8.5, 4.5), 90), mover=spears(ranks=3))

    moves = seen_by(start, lambda t: t.plan_flight("Spears"))

    end = start.plan_flight("Spears").end
    assert (moves.kind, moves.target, moves.mover) == ("flight", None, start["Spears"])
    assert (*moves.x, *moves.y, *moves.facing) == pytest.approx((*end.at, 0))
    assert moves.body[0].symmetric_difference(end.body).area < 1e-7


def test_a_charge_goes_round_it_and_is_held_to_the_shortest_that_does():
    bog = shapely.box(9, 5.8, 11, 6.6)
    free = table(enemy((10, 8.6)), mover=spears(move=5))
    start = free.with_rules(house=[forbid(lambda moves: shapely.intersects(moves.path, bog))])

    plan = start.plan_charge("Spears", "Wolves")

    assert plan.length > free.plan_charge("Spears", "Wolves").length + 0.5
    assert not shapely.intersects(plan.verdict.links, bog).any()
    assert start.check("Spears", plan.turns, plan.scout, "Wolves").legal
    assert free.check("Spears", plan.turns, plan.scout, "Wolves").broken == {"not-shortest"}


def test_what_only_a_house_rule_forbids_is_not_called_impossible():
    start = table(enemy((10, 7.6)), house=[forbid(lambda moves: np.ones(len(moves), bool))])

    plan = start.plan_charge("Spears", "Wolves")

    assert plan.status == "not-found"
    assert "mine" in plan.reason


def test_reach_route_and_threats_obey_it():
    start = table(house=[too_far_north])

    reach = start.reach("Spears")

    assert 6.9 < reach.ends.y.max() <= 7
    assert "too-far-north" in reach.cut_off
    assert not start.route("Spears", (10, 8.5))
    assert start.threats("blue").at((10, 8.6)) == []
    assert table().threats("blue").at((10, 8.6)) == ["Spears"]


def test_a_flight_turns_aside_for_it():
    well = shapely.Point(10, 0.8).buffer(0.2)
    start = table(enemy((10, 5)), house=[forbid(lambda m: shapely.intersects(m.body, well))])

    flight = start.plan_flight("Spears")

    assert any(flight.turns)
    assert not flight.end.body.intersects(well)
    assert start.check_flight("Spears", [0, 0, 0]).broken == {"mine"}
    assert start.flee("Spears", turns=flight.turns, scout=flight.scout) == flight.after


def test_the_report_obeys_a_house_rule_and_a_switch_together():
    ford = shapely.box(3, 9.8, 6, 10.6)
    rule = forbid(lambda moves: shapely.intersects(moves.body, ford))
    start = gm.example("ambush").with_rules(house=[rule], sweep=True)

    report = start.report()

    found = [plan for plan in report.charges if plan.turns]
    assert found
    assert all(start.check(plan.name, plan.turns, plan.scout, plan.target) for plan in found)
    assert not any(plan.verdict.end.body.intersects(ford) for plan in found)
    assert all(start.check_flight(f.name, f.turns, f.scout or "left") for f in report.flights)


def test_it_is_said_on_the_picture():
    ax = table(rock(1, 1, 2, 2), house=[in_the_ford]).check("Spears", [0, 0, 0]).plot(title="")

    assert any("it may not end in the ford" in " ".join(t.get_text().split()) for t in ax.texts)


@pytest.mark.parametrize(
    ("function", "complaint"),
    [
        (lambda moves: moves.z, "raised AttributeError"),
        (lambda moves: True, "gave True"),
        (lambda moves: None, "gave None"),
        (lambda moves: moves.turns, r"gave the shape \(\d, 2\)"),
        (lambda moves: moves.body, "gave array"),
        (lambda moves: moves.x * math.nan, "gave NaN"),
        (lambda moves: moves.x.fill(0), "raised ValueError"),
    ],
)
def test_a_faulty_rule_is_an_error_that_names_it(function, complaint):
    start = table(house=[forbid(function)])

    with pytest.raises(gm.GeomoveError, match=f"house rule 'mine' {complaint}"):
        start.check("Spears", [0, 0])
    with pytest.raises(gm.GeomoveError, match=f"house rule 'mine' {complaint}"):
        start.check_many("Spears", [[0, 0]] * 3)


def test_a_rule_must_be_decorated_and_have_an_id_of_its_own():
    with pytest.raises(gm.BadArgument, match=r"@gm\.formations\.rule"):
        table(house=[lambda moves: moves.x])
    with pytest.raises(gm.BadArgument, match="Two house rules are called 'mine'"):
        table(house=[forbid(len), forbid(len)])
    with pytest.raises(gm.BadArgument, match="one of geomove's own"):
        gm.formations.rule("too-far", "mine")
    with pytest.raises(gm.BadArgument, match="Give the rule an id"):
        gm.formations.rule(len)


def test_a_file_holds_only_the_ids_and_needs_the_functions(tmp_path):
    start, path = table(house=[in_the_ford]), tmp_path / "ford.toml"

    gm.save(start, path)

    assert start.to_dict()["rules"] == {"house": ["in-the-ford"]}
    assert gm.load(path, house=[too_far_north, in_the_ford]) == start
    with pytest.raises(gm.ScenarioError, match=r"house rule 'in-the-ford'.*house="):
        gm.load(path, house=[too_far_north])


def test_a_record_may_take_one_up_and_replays_by_it(tmp_path):
    record = gm.Record(table()).play("with_rules", house=[in_the_ford])
    record = record.play("move", "Spears", [0, 0, 0], force=True)

    gm.save(record, tmp_path / "game.json")

    again = gm.load_record(tmp_path / "game.json", house=[in_the_ford])
    assert again.now == record.now
    assert again.verdicts[-1].broken == {"in-the-ford"}


def test_other_rulings_leave_it_in_force():
    start = table(house=[in_the_ford]).with_rules(preset="strict")

    assert start.rules.house == (in_the_ford,)
    assert start.with_rules(house=[]).rules == gm.Rules(preset="strict")


def test_rules_that_share_an_id_are_not_equal_but_copies_are():
    north, south = (table(house=[forbid(lambda m, s=s: s * (m.y - 7))]) for s in (1, -1))

    assert north != south
    assert pickle.loads(pickle.dumps(north)) == north
    assert pickle.loads(pickle.dumps(in_the_ford)) == in_the_ford


def straight_ahead(start, rng):
    return sorted(start.check("Spears", [0, 0, 0]).broken)


def test_a_lambda_reaches_a_process_that_starts_afresh():
    tables = [table(house=[in_the_ford, forbid(lambda m, y=y: m.y > y)]) for y in (8, 9)]

    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        results = gm.study(straight_ahead, tables, pool, progress=False)

    assert list(results) == [["in-the-ford", "mine"], ["in-the-ford"]]
