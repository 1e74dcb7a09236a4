"""The editor as a program sees it, its log, and the files that keep its game."""

import os
import shutil
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import geomove as gm
from geomove.editor.editor import session_of


@pytest.fixture
def small():
    return gm.Dungeon("......", [gm.Figure("Elf", "heroes", (0, 0), "E", 1)])


def walk(hand, steps):
    for _ in range(steps):
        column, _ = hand.editor.now["Elf"].at
        hand.click((column, 0), (column + 1, 0))
    return hand.editor.record


def test_a_program_plays_by_setting_the_record(edit, small):
    hand = edit(small)
    first = hand.editor.ax
    hand.editor.record = hand.editor.record.play("move", "Elf", [(1, 0)])

    assert (hand.editor.now["Elf"].at, len(hand.view["log"])) == ((1, 0), 2)
    assert isinstance(hand.editor.figure, Figure)
    assert hand.editor.figure.axes == [hand.editor.ax] != [first]
    assert gm.edit(small, resume=True).record == hand.editor.record
    with pytest.raises(gm.BadArgument, match="same start"):
        hand.editor.record = gm.Record(hand.editor.now)


@pytest.mark.parametrize(
    ("state", "options", "words"),
    [
        (3, {}, "cannot be edited"),
        ("lost.toml", {}, "lost.toml"),
        (None, {"path": "game.csv"}, ".toml or .json"),
        (None, {"resume": "yes"}, "true or false"),
    ],
)
def test_bad_arguments_are_refused(small, state, options, words):
    with pytest.raises(gm.GeomoveError, match=words):
        gm.edit(state or small, **options)


def test_the_log_steps_back_and_forth_and_takes_notes(edit, small):
    hand = edit(small)
    record = walk(hand, 3)
    hand.send("step", index=1)
    hand.send("note", index=1, value="A bold start")
    assert [entry["when"] for entry in hand.view["log"]] == ["earlier", "now", "later", "later"]
    assert hand.editor.now == record.states[1]
    hand.type("r", "ctrl+y", "r", "ctrl+z")

    assert [play.note for play in hand.editor.record.plays] == ["A bold start", ""]


def test_plays_that_set_up_replaces_are_offered_kept_and_not_saved_over(edit, small):
    gm.save(record := walk(edit(small), 3), "game.toml")
    hand = edit("game.toml")
    hand.send("step", index=0)
    hand.type("e")
    hand.drag((0, 0), (5, 0))
    hand.drag((5, 0), (4, 0))
    hand.type("s", "s")
    assert hand.questions[0] == "game.toml holds plays that this game does not."
    assert gm.load_record("game.toml") == record
    hand.press("Replace")
    assert "3 plays" in hand.questions[0]

    again = edit("game.toml", "game.toml")
    again.press("Other games (1)")
    again.press("Take it up")
    assert again.editor.record == record


def test_one_play_in_the_place_of_another_is_kept_without_a_banner(edit, small):
    hand = edit(small.replace("Elf", move=2))
    first = walk(hand, 1)
    hand.type("u")
    hand.click((0, 0), (2, 0))
    assert (hand.questions, "Other games" in hand.notice) == ([], True)
    hand.press("Other games (1)")
    hand.press("Take it up")

    assert hand.editor.record == first


def test_each_play_is_kept_at_once_and_offered_to_the_same_start(edit, small):
    first = edit(small, "game.toml")
    record = walk(first, 2)
    first.type("u")
    assert list(Path().iterdir()) == []

    again = edit(small, "game.toml")
    assert ("2 plays" in again.questions[0], again.plays) == (True, [])
    again.press("Take it up")
    assert (again.editor.record, again.questions) == (record, [])
    assert gm.edit(small, "game.toml", resume=True).record == record
    assert edit(small, "game.toml", resume=False).questions == []
    assert gm.edit(small, "other.toml", resume=True).record.plays == ()
    assert gm.edit(small.replace("Elf", move=2), "game.toml", resume=True).record.plays == ()


def test_a_play_made_before_the_offer_is_answered_loses_neither_game(edit, small):
    small = small.replace("Elf", move=2)
    record = walk(edit(small), 3)
    second = edit(small)
    second.click((0, 0), (2, 0))
    hasty = second.editor.record
    second.press("Take it up")
    assert second.editor.record == record

    third = edit(small)
    assert ["3 plays" in words for words in third.questions] == [True, False]
    third.press("Take it up", "1 play ")
    assert third.editor.record == hasty


def test_a_game_that_is_discarded_is_offered_no_more(edit, small):
    walk(edit(small), 1)
    edit(small).press("Not now")
    edit(small).press("Discard")

    assert edit(small).questions == []


def test_a_changed_start_is_recovered_from_the_old_start_and_from_the_saved_file(edit, small):
    hand = edit(small)
    hand.type("e")
    hand.drag((0, 0), (1, 0))
    hand.type("e")
    walk(hand, 1)
    hand.type("s")
    record = walk(hand, 1)

    assert gm.edit(small, resume=True).record == record
    assert gm.edit("record.toml", resume=True).record == record


def test_a_game_under_house_rules_is_recovered(edit, table):
    table = table.with_rules(house=[gm.formations.rule("no", "never")(lambda moves: moves.x < 0)])
    editor = gm.edit(table)
    editor.record = editor.record.play("move", "Bows", [0])

    assert gm.edit(table, resume=True).record == editor.record


def test_the_game_in_path_is_offered_and_is_not_overwritten_unasked(edit, small):
    record = gm.Record(small).play("move", "Elf", [(1, 0)])
    gm.save(record, "game.toml")
    hand = edit(small, "game.toml")
    assert "1 play" in hand.questions[0]
    hand.type("s", "escape", "s")
    assert (gm.load_record("game.toml"), "something else" in hand.questions[0]) == (record, True)
    hand.press("Replace")

    assert gm.load_record("game.toml").plays == ()


def test_a_game_that_is_taken_up_is_saved_without_a_question(edit, small):
    hand = edit(small, "game.json")
    walk(hand, 1)
    hand.type("ctrl+s")
    walk(hand, 1)
    again = edit(small, "game.json", resume=True)
    record = walk(again, 1)
    again.type("s")

    assert (gm.load_record("game.json"), len(record.plays)) == (record, 3)


def test_a_files_name_carries_a_game_on_in_it_but_leaves_a_scenario_alone(edit, small):
    gm.save(small, "start.toml")
    hand = edit("start.toml")
    walk(hand, 1)
    hand.type("s")
    hand = edit(Path("record.toml"))
    record = walk(hand, 1)
    hand.type("s")

    assert (gm.load("start.toml"), gm.load_record("record.toml")) == (small, record)


def test_a_damaged_recovery_file_is_passed_over(edit, small):
    record = walk(edit(small), 1)
    [good] = Path(os.environ["GEOMOVE_RECOVERY"]).iterdir()
    good.with_name(good.name.replace(".json", "0.json")).write_text('{"format": 1, "ga')

    assert gm.edit(small, resume=True).record == record


def test_a_recovery_file_goes_once_another_holds_all_its_plays(small):
    for _ in range(3):
        editor = gm.edit(small, resume=False)
        editor.record = editor.record.play("move", "Elf", [(1, 0)])

    assert gm.edit(small, resume=True).record == editor.record
    assert len(list(Path(os.environ["GEOMOVE_RECOVERY"]).iterdir())) == 1


def test_a_set_up_is_saved_back_to_its_scenario_after_one_question(edit, small):
    gm.save(small, "mine.toml")
    typed = f"# My own words\n{Path('mine.toml').read_text()}"
    Path("mine.toml").write_text(typed)
    hand = edit("mine.toml")
    hand.type("s", "e")
    hand.drag((0, 0), (1, 0))
    hand.type("s")
    assert ("mine.toml" in hand.questions[0], Path("mine.toml").read_text()) == (True, typed)
    hand.press("Replace")
    hand.drag((1, 0), (2, 0))
    hand.type("s", "e")
    record = walk(hand, 1)
    hand.type("s")

    assert (gm.load("mine.toml")["Elf"].at, gm.load_record("record.toml")) == ((2, 0), record)


def test_a_save_is_good_though_no_recovery_file_can_be_written(edit, small):
    hand = edit(small, "game.toml")
    record = walk(hand, 1)
    shutil.rmtree(os.environ["GEOMOVE_RECOVERY"])
    Path(os.environ["GEOMOVE_RECOVERY"]).write_text("")
    hand.type("s")

    assert (hand.notice.startswith("Saved to"), hand.view["notice"]["legal"]) == (True, None)
    assert gm.load_record("game.toml") == record


def test_play_goes_on_with_a_warning_where_nothing_can_be_written(edit, small, monkeypatch):
    Path("file").write_text("")
    monkeypatch.setenv("GEOMOVE_RECOVERY", "file/recovery")
    hand = edit(small, "file/game.toml")
    walk(hand, 1)
    assert (len(hand.plays), "no recovery file" in hand.notice) == (1, True)
    hand.type("s")

    assert "cannot be written" in hand.notice


@pytest.mark.parametrize(
    "request_",
    [
        None,
        {"do": "run"},
        {"do": "click", "pointer": {"at": [float("nan"), 0]}},
        {"do": "click"},
        {"do": "drop", "start": {"at": [0, 0], "on": "piece 0 Nobody"}, "pointer": {"at": [9, 9]}},
        {"do": "command", "id": "Undo"},
        {"do": "set", "id": "size", "value": "1"},
        {"do": "step", "index": -1},
        {"do": "note", "index": 0, "value": "On the start"},
        {"do": "go-on"},
    ],
)
def test_a_request_that_makes_no_sense_changes_nothing(edit, small, request_):
    editor = edit(small).editor
    session_of(editor).receive(request_)

    assert editor.record == gm.Record(small)
