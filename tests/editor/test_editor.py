"""What is the same in every game: undo, saving, the keys, and drawing only what changed."""

import gc
import subprocess
import sys
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib import pyplot

import geomove as gm

SPEARS, WEST = (10, 4.5), (2, 5.25)


def _move_spears(hand):
    hand.click(SPEARS, WEST)
    hand.type("enter")


def test_undo_and_redo(edit, table):
    record = gm.Record(table).play("move", "Bows", [0], note="first")
    hand = edit(record)
    _move_spears(hand)
    longer = hand.editor.record
    hand.type("u", "ctrl+z", "u")
    assert (hand.editor.now, hand.reads("notice")) == (table, "There is no play to undo.")
    hand.type("r", "ctrl+y")
    assert hand.editor.record == longer
    hand.type("u", "u")
    _move_spears(hand)
    hand.type("r")
    assert (len(hand.plays), hand.reads("notice")) == (1, "There is no play to redo.")


def test_code_can_go_on_with_the_record(edit, table):
    hand = edit(table)
    before = hand.pixels
    hand.editor.record = hand.editor.record.play("remove", "Wolves")
    assert not np.array_equal(hand.pixels, before)
    with pytest.raises(gm.BadArgument, match="same start"):
        hand.editor.record = gm.Record(gm.example("crypt"))


def test_the_save_key_writes_the_record(edit, table):
    gm.save(table, "game.toml")
    hand = edit(table, "game.toml")
    for _ in range(2):
        _move_spears(hand)
        assert "not saved yet" in hand.reads("keys")
        hand.type("s")
        assert "not saved yet" not in hand.reads("keys")
        assert gm.load_record("game.toml") == hand.editor.record
        hand.type("u", "s")
    assert hand.reads("notice").startswith("Saved to")


def test_without_a_path_it_takes_a_name_that_is_free(edit, table):
    Path("record.toml").write_text("mine")
    hand = edit(table)
    hand.type("s")
    _move_spears(hand)
    hand.type("ctrl+s")
    assert sorted(path.name for path in Path().iterdir()) == ["record-2.toml", "record.toml"]
    assert Path("record.toml").read_text() == "mine"
    assert gm.load_record("record-2.toml") == hand.editor.record


def test_another_file_is_replaced_only_by_two_presses_running(edit, table):
    Path("game.toml").write_text("shopping = ['eggs']")
    hand = edit(table, "game.toml")
    hand.type("s", "escape", "s")
    assert "Press s again" in hand.reads("notice")
    assert Path("game.toml").read_text() == "shopping = ['eggs']"
    hand.type("s")
    assert gm.load("game.toml") == table


def test_plays_in_the_file_are_not_lost_silently(edit, table):
    record = gm.Record(table).play("move", "Bows", [0])
    gm.save(record, "game.toml")
    hand = edit(record.now, "game.toml")
    hand.type("s")
    assert gm.load_record("game.toml") == record


def test_a_file_changed_since_the_last_save_is_not_lost_silently(edit, table):
    hand = edit(table, "game.toml")
    hand.type("s")
    gm.save(gm.example("crypt"), "game.toml")
    hand.type("s")
    assert gm.load("game.toml").game == "dungeon"


def test_a_save_that_fails_is_told(edit, table):
    hand = edit(table, "nowhere/game.toml")
    hand.type("s")
    assert "cannot be written" in hand.reads("notice")


@pytest.mark.parametrize("arguments", [("ambush",), (gm.Table((9, 9)), "army.csv"), (None, 3)])
def test_bad_arguments_are_refused_before_a_figure_opens(arguments):
    with pytest.raises(gm.BadArgument):
        gm.edit(*arguments)
    assert not pyplot.get_fignums()


def test_without_a_screen_it_says_what_to_install(edit, table):
    with pytest.raises(gm.GeomoveError, match=r"PySide6.*ipympl"):
        edit(table).editor.show()


def test_the_keys_are_on_screen_and_matplotlibs_own_are_off(edit, table):
    settings = dict(mpl.rcParams)
    hand = edit(table)
    hand.click(SPEARS)
    for words in ("enter", "f: flee", "u: undo", "r: redo", "s: save", "e: set up"):
        assert words in hand.reads("keys")
    hand.type("q", "l", "k", "g")
    assert pyplot.fignum_exists(hand.editor.figure.number)
    assert hand.editor.ax.get_yscale() == hand.editor.ax.get_xscale() == "linear"
    assert dict(mpl.rcParams) == settings


@pytest.mark.parametrize("blits", [True, False])
def test_following_the_pointer_gives_the_full_picture_without_drawing_it(edit, table, blits):
    hand = edit(table)
    hand.click(SPEARS)
    hand.canvas.supports_blit = blits  # a browser's canvas does not
    draws, draw = [], hand.editor.ax.draw
    hand.editor.ax.draw = lambda renderer: draws.append(draw(renderer))
    hand.point((10, 12))
    first = hand.pixels
    hand.point(WEST)
    followed = hand.pixels
    assert not draws
    assert not np.array_equal(first, followed)
    hand.canvas.draw()
    assert len(draws) == 1
    assert np.array_equal(hand.pixels, followed)


def test_a_zoom_outlasts_a_move_and_the_toolbar_keeps_its_clicks(edit, table):
    hand = edit(table)
    hand.editor.ax.set(xlim=(1, 15), ylim=(2, 11))
    _move_spears(hand)
    assert (len(hand.plays), hand.editor.ax.get_xlim()) == (1, (1, 15))
    hand.canvas.widgetlock("zooming")
    hand.click((12, 8.5))
    assert hand.reads("verdict").startswith("Click a formation")


def test_the_first_wait_is_announced(edit, table, monkeypatch):
    hand, shown = edit(table), []
    table.reach("Spears")
    monkeypatch.setattr(hand.canvas, "blit", lambda _: shown.append(hand.reads("verdict")))
    monkeypatch.setattr("geomove.editor.chains.sys", type("Fresh", (), {"modules": {}}))
    hand.press(SPEARS)
    assert "compiles" in shown[0]


def test_an_editor_that_nobody_holds_still_answers(edit, table):
    hand = edit(table)
    hand.editor = type("Shell", (), {"ax": hand.editor.ax, "figure": hand.editor.figure})
    gc.collect()
    _move_spears(hand)
    assert hand.reads("notice").startswith("1. Spears lands")


@pytest.mark.parametrize("name", ["Zoë", "Σπάρτη"])
def test_the_verdict_is_drawn_in_its_colour_in_any_script(edit, table, name):
    hand = edit(table.replace("Spears", name=name))
    hand.click(SPEARS)
    hand.point(WEST)
    red, green, *_ = hand.pixels[:90].astype(int).transpose(2, 0, 1)
    assert np.count_nonzero(green > red + 60) > 500


def test_names_are_text(edit, table):
    hand = edit(table.replace("Spears", name=r"$\bad{$ <b>"))
    _move_spears(hand)
    assert r"$\bad{$ <b> lands" in hand.reads("notice")


@pytest.mark.parametrize("example", ["chain", "crypt", "archipelago", "crossroads"])
def test_whatever_is_clicked_and_typed_the_record_replays(edit, example):
    state, rng = gm.example(example), np.random.default_rng(1)
    hand = edit(state)
    keys = ["enter", "!", "backspace", "f", "left", "a", "n", "e", "u", "r", "w", "t", "3", "o"]

    def somewhere():
        now = hand.editor.now
        if (names := list(now)) and rng.random() < 0.5:
            at = now[names[rng.integers(len(names))]].at
            return at if now.game == "formations" else now.position(at)
        return [
            rng.uniform(*sorted(ends))
            for ends in (hand.editor.ax.get_xlim(), hand.editor.ax.get_ylim())
        ]

    for _ in range(8):
        hand.press(somewhere())
        hand.point(somewhere())
        hand.type(keys[rng.integers(len(keys))])
        hand.release(somewhere())
    hand.type("s")
    assert gm.load_record("record.toml") == hand.editor.record


def test_importing_geomove_loads_no_matplotlib():
    code = "import sys, geomove; geomove.edit; assert 'matplotlib' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
