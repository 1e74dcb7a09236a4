"""Two ways to use an editor: a Hand sends what a page would, and a Player has a browser."""

from contextlib import ExitStack

import pytest

import geomove as gm
from benchmarks.hand import Hand
from benchmarks.player import CHROMIUM, Player, chromium
from geomove.editor import rendering
from geomove.editor.editor import session_of
from geomove.editor.server import Server


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, caplog):
    """An empty folder to work in, with the recovery files beside it. No editor may fail in it."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("GEOMOVE_RECOVERY", str(tmp_path / "recovery"))
    yield tmp_path / "work"
    assert not [record for record in caplog.get_records("call") if record.name == "geomove.editor"]


@pytest.fixture
def edit(monkeypatch):
    """Gives a Hand on a new editor. Its pictures are laid out, but written only if `drawn`."""

    def opened(*arguments, drawn=False, **keywords):
        if not drawn:
            monkeypatch.setattr(rendering, "_svg", lambda figure, draw: "")
        return Hand(gm.edit(*arguments, **keywords))

    return opened


@pytest.fixture
def table():
    #        WWW       W  Wolves (red) at (12, 8), facing south
    #
    #     SSS    BBBB  S  Spears (blue) at (10, 5), and B, Bows (blue), at (16, 5), facing north
    return gm.Table(
        (20, 14),
        [
            gm.Formation("Spears", "blue", (10, 5), 0, 3, 2, move=3),
            gm.Formation("Bows", "blue", (16, 5), 0, 4, 1, move=3),
            gm.Formation("Wolves", "red", (12, 8), 180, 3, 3, move=3),
        ],
        [gm.Terrain("Rock", [(1, 10), (3, 10), (3, 12), (1, 12)])],
    )


@pytest.fixture(scope="module")
def browser():
    pytest.importorskip("playwright")
    if not CHROMIUM:
        pytest.skip("needs Chromium: apt-get install chromium")
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Opens an address in a laptop's window, and gives a Player of that state."""
    players = []

    def visited(address, state, **settings):
        players.append(Player(browser, address, state, **settings))
        return players[-1]

    yield visited
    for player in players:
        player.page.context.close()
        assert not player.errors


@pytest.fixture
def serve(visit):
    """Serves an editor, and gives a Player at its page."""
    with ExitStack() as servers:

        def served(editor, **settings):
            server = servers.enter_context(Server(session_of(editor)))
            player = visit(server.url, editor.now, **settings)
            player.wait()
            return player

        yield served
