"""--house, --rules and --encoding."""

import errno
import io
import sys
from pathlib import Path

import pytest

import geomove as gm

HOUSE = """
import geomove as gm

print("loaded")
EAST = 90

@gm.formations.rule("no-east", "it may not end facing east")
def no_east(moves):
    return moves.facing == EAST
"""
ROSTER = "name,side,x,y,facing,files,ranks,move,nimble\nКопейщики,b,5,5,0,3,2,3,yes\n"
TURN = "Spears --turns 90"


@pytest.fixture(autouse=True)
def house_file(run):
    Path("house.py").write_text(HOUSE)


def test_house_rules_are_obeyed_and_what_their_file_prints_is_kept_out_of_the_json(run):
    result = run(f"check chain {TURN} --house house.py --json")

    assert run(f"check chain {TURN}").code == 0
    assert (result.code, result.err) == (1, "loaded\n")
    assert [violation["rule"] for violation in result.data["violations"]] == ["no-east"]


def test_several_files_may_be_given(run):
    Path("more.py").write_text(HOUSE.replace("east", "west").replace("90", "270"))

    rules = run("plot chain --json --house house.py --house more.py").data["rules"]

    assert rules == {"house": ["no-east", "no-west"]}


def test_a_scenario_never_runs_a_file(run):
    assert run("convert chain mine.toml --house house.py").code == 0
    Path("no-east.py").write_text(HOUSE)
    Path("named.toml").write_text(Path("mine.toml").read_text().replace("no-east", "house.py"))

    for name in ("mine.toml", "named.toml"):
        result = run(f"check {name} {TURN}")
        assert (result.code, "--house FILE.py" in result.err) == (2, True)
        assert "loaded" not in result.err + result.out
    assert run(f"check mine.toml {TURN} --house house.py").code == 1


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (None, "bad.py: there is no such Python file"),
        ("x = 1", "bad.py: defines no house rule"),
        ("x = 1\ndef f(:", "bad.py: line 2: is not valid Python"),
        ("\n\nimport nowhere_at_all", "bad.py: line 3: failed with ModuleNotFoundError"),
        ("raise SystemExit(0)", "bad.py: line 1: failed with SystemExit"),
        (HOUSE.replace("== EAST", "== WEST"), "no-east"),
    ],
)
def test_a_bad_house_file_is_bad_input(run, code, words):
    if code is not None:
        Path("bad.py").write_text(code)

    result = run(f"check chain {TURN} --house bad.py")

    assert (result.code, result.out) == (2, "")
    assert words in result.err


def test_rules_change_a_scenario_and_set_those_of_a_roster(run):
    Path("army.csv").write_text(ROSTER, "utf-8")

    strict = run("plot chain --json --rules preset=strict,sweep=true,friend_gap=1cm").data
    army = run("plot army.csv --table 30x20 --json --rules preset=wheel").data

    changed = gm.example("chain").with_rules(preset="strict", sweep=True, friend_gap=0.25)
    assert strict == changed.to_dict()
    assert (army["rules"]["motion"], army["formation"][0]["nimble"]) == ("wheel", True)


def test_a_guessed_code_page_is_told_with_the_option_that_settles_it(run):
    Path("army.csv").write_bytes(ROSTER.encode("cp1251"))

    guessed = run("plot army.csv --table 30x20 --json")
    named = run("plot army.csv --table 30x20 --json --encoding cp1251")

    assert "name its code page with --encoding" in guessed.err
    assert (named.err, named.data["formation"][0]["name"]) == ("", "Копейщики")


def test_a_pipe_that_is_closed_as_windows_closes_it_keeps_the_exit_code(run, monkeypatch):
    class Closed(io.StringIO):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(sys, "stdout", Closed())

    result = run("check chain Spears --turns 0,0,0")

    assert (result.code, result.err) == (1, "")
