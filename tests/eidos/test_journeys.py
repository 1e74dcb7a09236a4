"""Journeys through a world that changes, wandering all at once, and shapes handed out."""

import json

import pytest
import shapely

import geomove as gm
from tests.eidos.maps import box, grid, story

WOLF = gm.Being("Wolf", "B", "animal", attitude="hostile")
MONK = gm.Being("Monk", "C", "npc", attitude="friendly")
WORLD = grid("A B C D", gm.Being("Ana", "A"), WOLF, MONK, fields={"B": {"place": "cave"}})
SEA = grid(
    """a b c
       d e f""",
    gm.Being("Ana", "b", travels="sea"),
    gm.Being("Whale", "a", "animal", "sea"),
    gm.Being("Gull", "e", "animal", "air"),
    gm.Being("Seal", "f", "animal", "sea", active=False),
    gm.Being("Pirate", "d", "npc", "sea"),
)


def replayed(world, journey):
    record = gm.Record(world).play(journey)
    assert gm.from_dict(json.loads(json.dumps(record.to_dict()))) == record.now
    return record


def test_a_place_is_told_only_where_the_move_is_over():
    passing = WORLD.travel("Ana", ["B", "C"], points=4).resolve()
    assert story(passing.events) == ["encounter B Wolf"]
    assert story(passing.stop().events) == ["place B", "encounter B Wolf", "event-roll B"]
    arrived = WORLD.travel("Ana", ["B"], points=4).resolve()
    assert arrived.events == passing.stop().events
    with pytest.raises(gm.BadArgument, match="has ended in B"):
        arrived.go(["C"])


def test_a_being_that_was_ignored_is_still_met_if_the_move_ends_there():
    ignoring = WORLD.remove("Wolf").travel("Ana", ["B", "C", "D"], points=4).ignore()
    assert story(ignoring.stop().events) == ["encounter C Monk", "event-roll C"]
    assert story(ignoring.go().events) == ["event-roll D"]


@pytest.mark.parametrize("standing", ["A", "B"])
def test_a_journey_goes_on_in_the_world_that_the_encounter_left(standing):
    left = WORLD.remove("Wolf").replace("Monk", at="D").replace("Ana", at=standing, bonus=1)
    journey = WORLD.travel("Ana", list("BCBCD"), points=6).resolve(world=left).go().resolve()
    assert story(journey.events) == ["encounter B Wolf", "encounter D Monk", "event-roll D"]
    assert (journey.path, journey.points_left) == (tuple("BCBCD"), 1)
    assert journey.after == left.replace("Ana", at="D")
    record = replayed(WORLD, journey)
    assert record.now == journey.after
    assert (
        tuple(e for verdict in record.verdicts if verdict for e in verdict.events) == journey.events
    )


def test_the_changed_world_judges_only_the_steps_that_are_left():
    halted = WORLD.travel("Ana", ["B", "C"], points=2)
    changed = WORLD.cut("A", "B").cut("B", "C").link("B", "D").replace("A", terrain="Land")
    with pytest.raises(gm.IllegalMove, match="not-adjacent"):
        halted.resolve(changed).go()
    journey = halted.resolve(changed).go(["D"])
    assert replayed(WORLD, journey).now == changed.replace("Ana", at="D")


def test_those_who_wait_are_those_in_the_changed_world():
    world = WORLD.replace("Monk", at="B")
    left = world.remove("Monk").remove("Wolf").add(gm.Being("Cub", "B", "animal"))
    journey = world.travel("Ana", ["B"], points=1).resolve(left)
    assert journey.encounter.being == "Cub"
    told = ["place B", "encounter B Wolf", "encounter B Cub", "event-roll B"]
    assert story(journey.resolve().events) == told
    assert replayed(world, journey.resolve()).now == left.replace("Ana", at="B")


@pytest.mark.parametrize(
    ("world", "message"),
    [(WORLD.remove("Ana"), "Ana"), (WORLD.replace("Ana", at="D"), "Leave it in B"), (7, "is 7")],
)
def test_a_world_that_the_journey_cannot_go_on_in_is_refused(world, message):
    with pytest.raises(gm.GeomoveError, match=message):
        WORLD.travel("Ana", ["B", "C"], points=2).resolve(world)


def test_a_record_tells_where_each_wanderer_went_and_whom_it_came_to():
    told = str(gm.Record(SEA).play("wander_all", rolls={"Whale": [2], "Gull": [4]}))
    assert [line.strip() for line in told.splitlines()[-3:]] == [
        "Whale wanders, and ends in b",
        "Whale arrives in b, where Ana is",
        "Gull wanders, and ends in d",
    ]


def test_wander_all_moves_the_active_animals_of_sea_and_air():
    rolls = {"Whale": [2], "Gull": [4]}
    assert SEA.wander_all(rolls=rolls) == SEA.replace("Whale", at="b").replace("Gull", at="d")
    worlds = [SEA.wander_all(seed) for seed in range(12)]
    assert {name for world in worlds for name in SEA if world[name] != SEA[name]} == set(rolls)
    with pytest.raises(gm.UnknownName, match="No wandering animal is called 'Seal'"):
        SEA.wander_all(rolls={"Seal": [1]})


def test_a_record_keeps_the_dice_of_all_that_wander(tmp_path):
    record = gm.Record(SEA).play("wander_all", seed=4)
    gm.save(record, tmp_path / "game.toml")
    assert gm.load_record(tmp_path / "game.toml").now == SEA.wander_all(seed=4)


def test_a_record_says_when_a_wanderer_arrives_where_a_character_is():
    arrival, record = "Whale arrives in b, where Ana is", gm.Record(SEA)
    assert arrival in str(record.play("wander_all", rolls={"Whale": [2]}))
    twice = record.play("wander", "Whale", rolls=[2]).play("wander", "Whale", rolls=[5])
    assert str(twice).count(arrival) == 1


def test_a_world_hands_out_its_eidos_as_played_and_an_eido_itself_as_drawn(tmp_path):
    sea, isle = box("Sea", 0, 0, 4, 4, terrain="sea"), box("Isle", 1, 1, 2, 2, place="cave")
    world = gm.World([sea, isle], [gm.Being("Ana", "Isle")])
    played, island = world.__geo_interface__["features"]
    assert [shapely.geometry.shape(thing).area for thing in (sea, played["geometry"])] == [16, 15]
    properties = {"name": "Isle", "terrain": "land", "place": "cave", "sides": 1, "beings": ["Ana"]}
    assert island["properties"] == properties
    (tmp_path / "map.geojson").write_text(json.dumps(world.__geo_interface__))
    again = gm.eidos.from_geojson(tmp_path / "map.geojson", terrain="terrain", place="place")
    assert (again["Isle"].place, again.shape("Sea").equals(world.shape("Sea"))) == ("cave", True)
