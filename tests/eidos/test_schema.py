import contextlib
import json
import pickle
import random

import pytest

import geomove as gm
from tests.damage import damaged_data
from tests.eidos.maps import random_world
from tests.eidos.test_wandering import FORK

pytestmark = pytest.mark.filterwarnings("ignore::geomove.GeomoveWarning")

TRIANGLE = [[0, 0], [4, 0], [4, 3]]


def scenario(cove=(), gull=(), **top):
    eidos = [{"name": "Cove", "outline": TRIANGLE} | dict(cove)]
    eidos.append({"name": "Reef", "outline": [[9, 0], [12, 0], [12, 3]], "terrain": "sea"})
    beings = [{"name": "Gull", "kind": "animal", "at": "Cove"} | dict(gull)]
    return {"format": 1, "game": "eidos", "eido": eidos, "being": beings} | top


def random_record(seed):
    record = gm.Record(random_world(seed))
    record = record.play("wander", "Gull", seed=seed).play("wander", "Bat", choose=min, seed=seed)
    record = record.play("move", "Gull", [], seed=seed).play("link", "É1", "É9")
    record = record.play(record.now.route("Bat", "É24", points=2))
    return record.play("add", gm.Being("Owl", "É7", costs={"land": 1, "sea": 1, "marsh": 0.5}))


@pytest.mark.parametrize("suffix", ["toml", "json"])
@pytest.mark.parametrize("seed", range(4))
def test_worlds_and_records_come_back_as_saved(tmp_path, seed, suffix):
    record, path = random_record(seed), tmp_path / f"game.{suffix}"
    gm.save(record, path)
    assert gm.load_record(path) == record
    gm.save(record.now, path)
    assert len({gm.load(path), pickle.loads(pickle.dumps(record.now)), record.now}) == 1


def test_a_record_keeps_the_oracle_and_the_game_masters_choice():
    [play] = gm.Record(FORK).play("wander", "Gull", rolls=[1], choose=max).plays
    assert play.arguments == {"name": "Gull", "rolls": [1], "choose": "B"}
    data = gm.Record(FORK).play("wander", "Gull", rolls=[1]).to_dict()
    assert len(data["play"][0]["rolls"]) == 2
    data["play"][0]["rolls"].pop()
    with pytest.raises(gm.ScenarioError, match=r"play 1.*'rolls'"):
        gm.from_dict(data)


def test_a_doctored_play_is_refused_unless_it_was_forced():
    data = gm.Record(FORK).play("move", "Gull", ["A", "B"], rolls=[2]).to_dict()
    data["play"][0]["rolls"] = [1]
    with pytest.raises(gm.ScenarioError, match=r"play 1.*too-far"):
        gm.from_dict(data)
    data["play"][0]["forced"] = True
    assert gm.from_dict(data)["Gull"].at == "B"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (scenario(links=[["Cove", "Reeef"]]), "'links' names 'Reeef'.*Did you mean 'Reef'"),
        (scenario(cuts=["Cove", "Reef"]), "'cuts' is .*Give pairs"),
        (scenario(links=[["Cove", "Reef"]], cuts=[["Reef", "Cove"]]), "which 'links' joins"),
        (scenario(rules={"gap": -1}), "rules: 'gap' is -1"),
        (scenario(rules={"directions": ["north"] * 4}), "once each"),
        (scenario(eido=[]), "at least one Eido"),
        (scenario(eido=[{}] * 100_001), "limit of 100,000"),
        (scenario({"name": "Reef"}), "eido 'Reef': 'name' is used twice"),
        (scenario({"outline": None}), "eido 'Cove': 'outline' is missing"),
        (scenario({"outline": [[0, 0], [1, True], [2, 2]]}), r"Point 2 is \[1, True\]"),
        (scenario({"parts": [TRIANGLE]}), "beside 'parts'"),
        (scenario({"terain": "sea"}), "Did you mean 'terrain'"),
        (scenario({"wander": {"up": ["Reef"]}}), "'wander' is .*'north'"),
        (scenario({"wander": {"north": ["Reef"]}}), "'Reef', which is not adjacent"),
        (scenario(gull={"at": "Reef"}), "being 'Gull': 'at' is 'Reef', but sea is closed"),
        (scenario(gull={"name": "Reef"}), "is also an Eido's"),
        (scenario(gull={"costs": {"land": 0.3}}), "whole or half points"),
    ],
)
def test_a_fault_is_named_with_its_fix(data, message):
    with pytest.raises(gm.ScenarioError, match=message):
        gm.from_dict(data)


def test_all_the_faults_come_at_once():
    with pytest.raises(gm.ScenarioError) as caught:
        gm.from_dict(scenario(gull={"at": "Bay"}, links=[["Cove", "Bay"]], rules={"tie": "x"}))
    assert [fault.field for fault in caught.value.faults] == ["tie", "links", "at"]


def test_an_attitude_without_a_kind_draws_a_warning():
    with pytest.warns(gm.GeomoveWarning, match="Give a 'kind' to Gull"):
        gm.from_dict(scenario(gull={"kind": "character", "attitude": "hostile"}))


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_damaged_geojson_is_a_world_or_an_error(tmp_path):
    world, path = FORK.add(gm.Eido("Isle", TRIANGLE)), tmp_path / "map.geojson"
    features = [
        {"properties": {"NAME": e.name}, "geometry": world.shape(e.name).__geo_interface__}
        for e in world.eidos
    ]
    data, rng, worlds = json.loads(json.dumps({"features": features})), random.Random(0), 0
    for _ in range(200):
        path.write_text(json.dumps(damaged_data(data, rng), default=str))
        with contextlib.suppress(gm.GeomoveError):
            worlds += bool(gm.eidos.from_geojson(path, gap=0.5).report().sheets)
    assert 0 < worlds < 200
