from fractions import Fraction

import pytest

import geomove as gm
from tests.eidos.maps import grid, story

ANA = gm.Being("Ana", "A")
WOLF = gm.Being("Wolf", "C", "animal", attitude="hostile")
MONK = gm.Being("Monk", "B", "npc", attitude="friendly")
WORLD = grid(
    """A B C D
       e f . .""",
    ANA, WOLF, MONK,
    fields={"B": {"place": "spring"}, "C": {"place": "cave"}},
)  # fmt: skip


def facts(verdict):
    return [(v.rule, v.step, v.other, v.measured, v.limit) for v in verdict.violations]


def test_not_adjacent_forbids_a_jump_and_a_step_on_the_spot():
    assert facts(WORLD.check("Ana", ["C", "C"], points=6)) == [
        ("not-adjacent", 1, "C", None, None),
        ("not-adjacent", 2, "C", None, None),
    ]


def test_closed_forbids_the_sea_to_a_walker_but_not_to_a_flier():
    assert facts(WORLD.check("Ana", ["e"], points=6)) == [("closed", 1, "e", None, None)]
    assert WORLD.replace("Ana", travels="air").check("Ana", ["e", "f", "B"], points=3).legal


def test_too_far_counts_halves():
    world = WORLD.replace("Ana", costs={"land": 1.5, "Sea": 0.5})
    assert world.check("Ana", ["e", "f", "B"], points=2.5).legal
    verdict = world.check("Ana", ["e", "f", "B"], points=2)
    assert facts(verdict) == [("too-far", 3, None, 2.5, 2)]
    assert "the path costs 2.5 points; it has 2 (too-far)" in str(verdict)


def test_hostile_beings_cannot_be_ignored():
    assert facts(WORLD.check("Ana", ["B", "C"], 3, ["Wolf"])) == [
        ("hostile", 2, "Wolf", None, None)
    ]
    assert WORLD.check("Ana", ["B"], 3, ["Wolf"]).legal
    assert WORLD.replace("Wolf", active=False).check("Ana", ["B", "C"], 3, ["Wolf"]).legal


@pytest.mark.parametrize(
    ("path", "ignore", "expected"),
    [
        ("", [], ["event-roll A"]),
        ("B", [], ["place B", "encounter B Monk", "event-roll B"]),
        ("B", ["Monk"], ["place B", "encounter B Monk", "event-roll B"]),
        ("BAB", ["Monk"], ["place B", "encounter B Monk", "event-roll B"]),
        ("BC", [], ["encounter B Monk", "place C", "encounter C Wolf", "event-roll C"]),
        ("BCD", ["Monk"], ["encounter C Wolf", "event-roll D"]),
        ("BABA", [], ["encounter B Monk", "encounter B Monk", "event-roll A"]),
    ],
)
def test_events_come_in_order(path, ignore, expected):
    assert story(WORLD.check("Ana", list(path), points=6, ignore=ignore).events) == expected


def test_the_start_the_inactive_and_other_characters_give_no_event():
    world = WORLD.replace("Ana", at="B").replace("Wolf", active=False).add(gm.Being("Bo", "D"))
    assert story(world.check("Ana", ["C", "D"], points=2).events) == ["event-roll D"]


def test_a_move_of_no_steps_meets_those_that_are_there_but_tells_of_no_place():
    world = WORLD.replace("Ana", at="C")
    verdict = world.check("Ana", [], points=2, ignore=["Wolf"])
    assert (verdict.legal, story(verdict.events)) == (True, ["encounter C Wolf", "event-roll C"])
    journey = world.travel("Ana", [], points=2)
    assert journey.encounter.being == "Wolf"
    assert journey.resolve().events == journey.ignore().events == verdict.events


def test_only_a_character_sets_off_events():
    verdict = WORLD.check("Monk", ["C"], points=1, ignore=["Wolf"])
    assert (verdict.legal, verdict.events) == (True, ())


def test_before_the_roll_a_path_is_judged_by_the_best_one():
    verdict = WORLD.check("Ana", ["B", "C", "D"])
    assert (verdict.legal, verdict.odds, verdict.after) == (True, Fraction(2, 3), None)
    assert WORLD.check("Ana", ["B"]).after["Ana"].at == "B"
    assert WORLD.replace("Ana", bonus=-4).check("Ana", ["B", "C", "D"]).broken == {"too-far"}


def test_the_bonus_is_added_to_the_die():
    world = WORLD.replace("Ana", bonus=1)
    assert world.move("Ana", ["B", "C", "D"], rolls=[2])["Ana"].at == "D"
    with pytest.raises(gm.IllegalMove, match="too-far"):
        world.move("Ana", ["B", "C", "D"], rolls=[1])
    assert world["Ana"].at == "A"


def test_a_journey_halts_at_each_encounter():
    journey = WORLD.travel("Ana", ["B", "C", "D"], points=5)
    assert (journey.at, journey.encounter.being, journey.points_left) == ("B", "Monk", 4)
    assert (story(journey.events), journey.after) == (["encounter B Monk"], None)
    journey = journey.ignore().go()
    assert (journey.at, journey.encounter.being, journey.points_left) == ("C", "Wolf", 3)
    for dodge in (journey.ignore, journey.go):
        with pytest.raises(gm.IllegalMove, match="hostile"):
            dodge()
    journey = journey.resolve().go()
    assert story(journey.events) == ["encounter C Wolf", "event-roll D"]
    assert journey.after == WORLD.replace("Ana", at="D")
    [play] = gm.Record(WORLD).play(journey).plays
    assert play.arguments == {"name": "Ana", "path": list("BCD"), "points": 5, "ignore": ["Monk"]}


def test_a_journey_may_turn_back_or_stop_with_the_points_left():
    halted = WORLD.travel("Ana", ["B", "C"], points=2).resolve()
    assert halted.go(["A"]).path == ("B", "A")
    assert story(halted.stop().events) == ["place B", "encounter B Monk", "event-roll B"]
    with pytest.raises(gm.IllegalMove, match="too-far"):
        halted.go(["C", "D"])


def test_a_journey_meets_those_in_one_eido_in_turn_after_its_place():
    journey = WORLD.replace("Wolf", at="B").travel("Ana", ["B"], points=2)
    assert story(journey.events) == ["place B", "encounter B Wolf"]
    assert story(journey.resolve().events)[2:] == ["encounter B Monk"]
    assert journey.resolve().resolve().finished


def test_a_journey_keeps_an_encounter_that_was_resolved_once():
    journey = WORLD.travel("Ana", list("BAB"), points=3).resolve().go().ignore()
    assert "ignore" not in journey.actions[0].arguments


def test_a_journey_says_what_to_do_next():
    journey = WORLD.travel("Ana", ["B", "C"], points=4)
    for early in (journey.go, lambda: gm.Record(WORLD).play(journey)):
        with pytest.raises(gm.BadArgument, match=r"resolve\(\) or ignore\(\)"):
            early()
    with pytest.raises(gm.BadArgument, match=r"go\(\) on, or stop\(\)"):
        journey.resolve().resolve()
    with pytest.raises(gm.BadArgument, match="has ended in B"):
        journey.stop().go(["C"])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: WORLD.check("Anna", []), "Did you mean 'Ana'"),
        (lambda: WORLD.check("A", []), "is an Eido"),
        (lambda: WORLD.check("Ana", ["Z"]), "No Eido is called 'Z'"),
        (lambda: WORLD.check("Ana", None), "'path' is None"),
        (lambda: WORLD.check("Ana", [], ignore=["Wolff"]), "Did you mean 'Wolf'"),
        (lambda: WORLD.check("Ana", [], points=float("nan")), "'points' is nan"),
        (lambda: WORLD.check("Ana", [], points=-1), "'points' is -1"),
        (lambda: WORLD.check("Ana", [], rolls=[7]), "from 1 to 6"),
        (lambda: WORLD.move("Ana", [], points=1, rolls=[1]), "not both"),
        (lambda: WORLD.move("Ana", [], seed=1, rolls=[1]), "not both"),
        (lambda: WORLD.route("Ana", ["B"]), "No Eido"),
        (lambda: WORLD.locate("A"), "'point'"),
        (lambda: WORLD.wander_odds("Ana", 1001), "The limit is 1,000"),
        (lambda: WORLD.remove("A"), "'at' names 'A', which is no Eido"),
        (lambda: WORLD.replace("Ana", at="e"), "sea is closed to it"),
        (lambda: WORLD.with_rules(gaps=1), "Did you mean 'gap'"),
        (lambda: WORLD.link("A", "A"), "with itself"),
        (lambda: gm.World([ANA]), "Give a list of Eidos"),
    ],
)
def test_a_bad_argument_is_named(call, message):
    with pytest.raises(gm.GeomoveError, match=message):
        call()


def test_a_number_finds_the_eido_that_it_named():
    world = gm.World([gm.Eido(name, [(name, 0), (name + 1, 0), (name, 1)]) for name in (1.0, 2.5)])
    assert [world[name].name for name in (1, 1.0, 2.5)] == ["1", "1", "2.5"]
