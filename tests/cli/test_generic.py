"""The command line and the core are built from what games offer, and know none of them."""

import re
from pathlib import Path

import pytest

import geomove as gm
from geomove.files.games import GAMES, IMPORTERS, LOAD_OPTIONS

PACKAGE = Path(gm.__file__).parent
COMMANDS = [(game, command) for game in GAMES.values() for command in game.commands]


@pytest.mark.parametrize("part", ["cli", "core"])
def test_no_game_is_named(part):
    names = "|".join(GAMES)
    naming = re.compile(rf"""geomove\.({names})|import .*\b({names})\b|["']({names})["']""", re.I)
    testing = re.compile(r"\.game (==|!=) [\"']")

    found = [
        f"{path.name}: {line.strip()}"
        for path in (PACKAGE / part).rglob("*.py")
        for line in path.read_text("utf-8").splitlines()
        if naming.search(line) or testing.search(line)
    ]

    assert found == []


def test_no_game_imports_click():
    sources = [path for game in GAMES for path in (PACKAGE / game).rglob("*.py")]

    assert [
        path
        for path in sources
        if re.search("(import|from) (rich_)?click", path.read_text("utf-8"))
    ] == []


@pytest.mark.parametrize("name", sorted({command.name for _, command in COMMANDS}))
def test_the_help_lists_every_option_that_a_game_offers(run, name, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    options = [one for _, command in COMMANDS if command.name == name for one in command.options]

    shown = run(f"{name} --help").out

    assert [one.spelling for one in (*options, *LOAD_OPTIONS) if one.spelling not in shown] == []


def test_options_of_one_name_are_typed_one_way():
    """They become one parameter, so one cannot be a flag while another takes a value."""
    offers = [(command.name, one) for _, command in COMMANDS for one in command.options]
    offers += [("convert", one) for importer in IMPORTERS for one in importer.options]
    offers += [(name, one) for name in dict(offers) for one in LOAD_OPTIONS]

    shapes = {(name, one.key, one.names, not one.metavar, one.repeatable) for name, one in offers}

    assert len(shapes) == len({shape[:2] for shape in shapes})
