"""Past a limit, the refusal names it. Each file is opened under a cap on memory and time."""

import json
import os
import subprocess
import sys

import pytest

import geomove as gm

pytest.importorskip("resource")

# The caps are far above what a refusal takes, and far below what reading on would.
CAPPED = """
import os, resource, sys
import geomove as gm
for path in sys.argv[1:]:
    if os.fork() == 0:
        resource.setrlimit(resource.RLIMIT_AS, (1500 << 20, 1500 << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
        try:
            gm.load(path, snap=1, **({"table": (30, 20)} if path.endswith("csv") else {}))
        except gm.ScenarioError as error:
            with open(path + ".said", "w", encoding="utf-8") as said:
                print(error, error.faults[-1], file=said)
        os._exit(0)
    os.wait()
"""
HEAD = 'game = "formations"\ntable = [3000, 2000]\n'
COLUMNS = "name,side,x,y,facing,files,ranks,move\n"
BLOCK = {"name": "A", "side": "b", "at": [50, 50], "facing": 0, "move": 3}
SINGLE = BLOCK | {"files": 1, "ranks": 1}


def scenario(**fields):
    return json.dumps({"game": "formations", "table": [3000, 2000], **fields})


def heap(**fields):
    return scenario(formation=[BLOCK | {"name": f"Block {n}"} | fields for n in range(5000)])


PAST = {
    "large.toml": (None, "50 MB"),
    "large.json": (None, "50 MB"),
    "large.csv": (None, "50 MB"),
    "formations.toml": (lambda: HEAD + "[[formation]]\nmove = 1\n" * 1_000_000, "5,000 formations"),
    "formations.json": (lambda: scenario(formation=[SINGLE] * 5001), "5,000 formations"),
    "formations.csv": (lambda: COLUMNS + "A,b,1,1,0,1,1,1\n" * 5001, "5,000 formations"),
    "million.csv": (lambda: COLUMNS + "A,b,1,1,0,1,1,1\n" * 1_000_000, "5,000 formations"),
    "bases.json": (lambda: scenario(formation=[BLOCK | {"files": 21, "ranks": 20}]), "400 bases"),
    "bases.csv": (lambda: COLUMNS + "A,b,1,1,0,1e12,1e12,1\n", "400 bases"),
    "layout.json": (
        lambda: scenario(formation=[BLOCK | {"layout": "X " * 5_000_000}]),
        "400 bases",
    ),
    "move.json": (lambda: scenario(formation=[SINGLE | {"move": 10**9}]), "limit is 24"),
    "length.json": (lambda: scenario(table=[1e9, 1]), "10,000,000 UD"),
    "outline.json": (
        lambda: scenario(terrain=[{"outline": [[0, 0]] * 200_001}]),
        "200,000 terrain",
    ),
    "holes.json": (
        lambda: scenario(terrain=[{"holes": [[[0, 0]] * 999] * 9}] * 25),
        "200,000 terrain",
    ),
    "turns.json": (
        lambda: scenario(
            formation=[SINGLE], play=[{"action": "move", "name": "A", "turns": [0] * 10**6}]
        ),
        "1,000 turns",
    ),
    "arrays.json": (lambda: "[" * 1_000_000, "64 levels"),
    "objects.json": (lambda: '{"a":' * 70 + "1" + "}" * 70, "64 levels"),
    "arrays.toml": (lambda: "a = " + "[" * 1_000_000, "64 levels"),
    "inline.toml": (lambda: "a = " + "{a = " * 100_000, "64 levels"),
    "dotted.toml": (lambda: "a." * 100_000 + "a = 1", "64 levels"),
    "header.toml": (lambda: "[" + "a." * 100_000 + "a]", "64 levels"),
    "digits.toml": (lambda: "a = " + "9" * 1_000_000, "digits"),
    "digits.json": (lambda: "9" * 1_000_000, "digits"),
    "faults.json": (lambda: scenario(terrain=[{}] * 300_000), "1,000 faults"),
    "lines.csv": (lambda: COLUMNS + "\n" * 20_000_000, "1,048,576 lines"),
    "line.csv": (lambda: COLUMNS + "," * 20_000_000, "100,000 characters"),
    "columns.csv": (lambda: COLUMNS + "a," * 20_000, "1,000 columns"),
    "heap.json": (lambda: heap(layout="X"), "overlap"),
    "anchors.json": (
        lambda: scenario(
            formation=[
                {
                    "name": f"Block {n}",
                    "side": "b",
                    "move": 1,
                    "layout": "X",
                    "against": {"formation": f"Blok {n}"},
                }
                for n in range(2000)
            ]
        ),
        "No formation is called",
    ),
}


def test_each_limit_is_refused_by_name_within_the_caps(tmp_path):
    for name, (content, _) in PAST.items():
        (tmp_path / name).write_text(content() if content else "")
        if content is None:
            os.truncate(tmp_path / name, 50_000_001)
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}

    subprocess.run([sys.executable, "-c", CAPPED, *PAST], cwd=tmp_path, env=one_thread, check=True)

    said = {path.stem: path.read_text("utf-8") for path in tmp_path.glob("*.said")}
    assert [name for name, (_, limit) in PAST.items() if limit not in said.get(name, "")] == []
    for name in PAST:
        (tmp_path / name).unlink()


def test_a_table_at_the_limits_is_read():
    formations = [
        BLOCK | {"name": n, "at": [15 + n % 100 * 25, 15 + n // 100 * 25], "files": 20, "ranks": 20}
        for n in range(5000)
    ]
    formations[0]["move"] = 24

    assert len(gm.from_dict(json.loads(scenario(formation=formations))).formations) == 5000


def test_data_that_holds_itself_is_too_deep():
    knot = []
    knot += [knot, knot]

    with pytest.raises(gm.ScenarioError, match="64 levels"):
        gm.from_dict({"game": "formations", "formation": knot})


@pytest.mark.parametrize(("name", "opening"), [("a.json", "["), ("a.toml", "a = [")])
def test_millions_of_lists_are_refused_before_they_are_built(tmp_path, name, opening):
    (path := tmp_path / name).write_text(f"{opening}{'[],' * 5_000_000}[]]")
    with pytest.raises(gm.ScenarioError, match="limit of 5,000,000 lists"):
        gm.load(path)


@pytest.mark.parametrize("limit", ["FILE_BYTES", "BRACKETS"])
def test_a_file_that_would_not_open_again_is_not_written(limit, tmp_path, monkeypatch):
    table = gm.example("ambush")
    monkeypatch.setattr(f"geomove.core.limits.{limit}", 10)
    with pytest.raises(gm.BadArgument, match="would not open again"):
        gm.save(table, tmp_path / "table.toml")
    assert not list(tmp_path.iterdir())
