import pytest

import geomove as gm
from geomove.cli import main


@pytest.fixture
def table():
    #    WWW          OO      Wolves and Orcs (red), facing south; Wolves is 2.6 UD from Spears
    #
    #    SSS         BBBB     Spears at (10, 5) and Bows at (20, 5), both blue, facing north
    return gm.Table(
        (30, 20),
        [
            gm.Formation("Spears", "blue", (10, 5), 0, 3, 2, move=3),
            gm.Formation("Bows", "blue", (20, 5), 0, 4, 1, move=3),
            gm.Formation("Wolves", "red", (10, 7.6), 180, 3, 4, move=3),
            gm.Formation("Orcs", "red", (20, 15), 180, 2, 2, move=3),
        ],
    )


@pytest.fixture
def begin(table):
    """A battle in which every order die allows a move."""

    def battle(table=table, **terms):
        return gm.Battle(table, **{"seed": 1, "order_die": [["move"]]} | terms)

    return battle


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """What the command prints, or its error."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        with pytest.raises(SystemExit) as stopped:
            main(line.split())
        return capsys.readouterr()[bool(stopped.value.code)]

    return run
