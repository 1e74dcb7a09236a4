"""However a file is damaged, the outcome is a state that can be saved, or a GeomoveError."""

import os
import random
import tomllib

import pytest

import geomove as gm
from tests.damage import damaged_bytes, damaged_data, damaged_text, outcome
from tests.test_format_1 import FOLDER

pytestmark = pytest.mark.filterwarnings("ignore::geomove.GeomoveWarning", "error::RuntimeWarning")

TRIALS = int(os.environ.get("GEOMOVE_TEST_TRIALS", 150))


@pytest.mark.parametrize(
    "name", ["table.toml", "table.json", "army.csv", "record.toml", "record.json"]
)
def test_damaged_bytes(tmp_path, random_table, random_record, name):
    path, rng = tmp_path / name, random.Random(name)
    gm.save((random_record if "record" in name else random_table)(1, "cm"), path)
    content, outcomes = path.read_bytes(), set()
    settings = {"table": (101, 50), "snap": 0.2} if "csv" in name else {}

    for _ in range(TRIALS):
        path.write_bytes(damaged_bytes(content, rng))
        outcomes.add(outcome(lambda: gm.load(path, **settings)))

    assert outcomes == {"read", "refused"}


@pytest.mark.parametrize("snap", [None, "5 mm"])
def test_damaged_values(random_record, snap):
    data, rng = random_record(2, "in").to_dict(), random.Random(str(snap))

    outcomes = {
        outcome(lambda: gm.from_dict(damaged_data(data, rng), snap=snap)) for _ in range(2 * TRIALS)
    }

    assert outcomes == {"read", "refused"}


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.toml")), ids=lambda path: path.stem)
def test_damage_to_every_field_of_every_game(tmp_path, path):
    text, copy = path.read_text(encoding="utf-8"), tmp_path / path.name
    data, rng, outcomes = tomllib.loads(text), random.Random(path.stem), set()

    for seed in range(TRIALS):
        copy.write_text(damaged_text(text, seed), encoding="utf-8")
        outcomes.add(outcome(lambda: gm.load(copy)))
        outcomes.add(outcome(lambda: gm.from_dict(damaged_data(data, rng))))

    assert outcomes == {"read", "refused"}
