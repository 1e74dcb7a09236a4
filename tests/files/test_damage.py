"""However a file is damaged, the outcome is a state that can be saved, or a GeomoveError."""

import copy
import datetime
import math
import os
import random
import re

import pytest

import geomove as gm

pytestmark = pytest.mark.filterwarnings("ignore::geomove.GeomoveWarning", "error::RuntimeWarning")

TRIALS = int(os.environ.get("GEOMOVE_TEST_TRIALS", 150))
TOKENS = [
    *(
        b"nan",
        b"inf",
        b"-1",
        b"0",
        b"1e999",
        b"1e-320",
        b"9" * 5000,
        b"true",
        b"null",
        b"[]",
        b"{}",
    ),
    *(
        b'""',
        b'"',
        b",",
        b";",
        b"\n",
        b"\0",
        b"\xff",
        b"[[",
        b"]",
        b"1979-05-27",
        b'"\\ud800"',
        b"1/0",
    ),
]
VALUES = [
    *(
        None,
        True,
        0,
        -1,
        0.5,
        1e-300,
        1e7,
        1e300,
        10**400,
        math.nan,
        math.inf,
        "",
        "x",
        "Corner",
        "\ud800",
    ),
    *(
        "1e9 m",
        "9" * 400 + "/1",
        [],
        [[]],
        [0],
        [[0, 0]] * 2,
        [None, None],
        ["Corner"],
        {},
        {"": 1},
    ),
    *(
        {"formation": "Corner"},
        {"formation": {}},
        {"terrain": {"name": 1}},
        datetime.date(2000, 1, 1),
    ),
]
KEYS = [
    "front",
    "against",
    "self",
    "name",
    "seed",
    "target",
    "turns",
    "unset",
    "shortest",
    "piece",
    "play",
]


def damaged_bytes(content, rng):
    start = rng.randrange(len(content))
    word = rng.choice(list(re.finditer(rb"[\w.]+", content)))
    lines = content.splitlines(keepends=True)
    line = rng.randrange(len(lines))
    return rng.choice([
        content[:start],
        content[:start] + content[start + rng.randrange(1, 30) :],
        content[:start] + rng.randbytes(1) + content[start + 1 :],
        content[:start] + rng.choice(TOKENS) + content[start:],
        *[content[: word.start()] + rng.choice(TOKENS) + content[word.end() :]] * 3,
        b"".join(lines[:line] + lines[line + 1 :]),
        b"".join([*lines[:line], rng.choice(lines), *lines[line:]]),
    ])  # fmt: skip


def slots(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from slots(holder[key])


def damaged_data(data, rng):
    data = copy.deepcopy(data)
    part = data["play"] if "play" in data and rng.random() < 0.6 else data
    holder, key = rng.choice(list(slots(part)))
    if rng.random() < 0.1:
        del holder[key]
    else:
        new_key = isinstance(holder, dict) and rng.random() < 0.2
        holder[rng.choice(KEYS) if new_key else key] = rng.choice(VALUES)
    return data


def outcome(load):
    try:
        state = load()
    except gm.GeomoveError as error:
        str(error).encode()
        return "refused"
    assert gm.from_dict(state.to_dict()) == state
    return "read"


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
