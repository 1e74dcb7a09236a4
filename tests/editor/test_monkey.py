"""Whatever a player does, the editor answers, and no play is lost without a question."""

import json
import os
import random
from pathlib import Path

import pytest

import geomove as gm
from geomove.editor.editor import session_of
from geomove.editor.rendering import Renderer
from geomove.files.saving import content_of

TEXTS = ["", "0", "3", "-1", "2,5", "3, 4", "x", "1e400", "true", "a = 1", "Wolves", "6 v 1", "$_{"]


def act(hand, rng):
    def somewhere():
        grips = [grip for grip in hand.view["grips"] if grip["kind"] != "ground"]
        if not grips or rng.random() < 0.2:
            return [rng.uniform(-50, 1050), rng.uniform(-50, 750)], None
        grip = rng.choice(grips)
        first = grip["area"][1:].split()[:1]
        return grip["at"] or [float(x) + 1 for x in first[0].split(",")], grip["key"]

    (x, y), on = somewhere()
    start = {"at": [x, y], "on": on}
    near = {"at": [x + rng.uniform(-120, 120), y + rng.uniform(-120, 120)]}
    fields = [field for form in hand.view["forms"] for field in form["fields"]]
    match rng.randrange(10):
        case 0 | 1:
            hand.send("click", pointer=rng.choice([start, start, near]))
        case 2 | 3:
            hand.send("hover", pointer=near)
            hand.send("drag", start=start, pointer=near)
            hand.send("drop", start=start, pointer=near)
            hand.send("key", key=rng.choice(["enter", "enter", "!", "left"]))
        case 4 if fields:
            field = rng.choice(fields)
            value = rng.choice([choice for choice, _ in field["choices"]] or TEXTS)
            hand.send("set", id=field["id"], value=value)
        case 5:
            index = rng.choice(hand.view["log"])["index"]
            hand.send(rng.choice(["step", "note", "go-on"]), index=index, value="A note")
        case _:
            command = rng.choice(hand.view["commands"])
            if command["keys"] and rng.random() < 0.5:
                hand.send("key", key=command["keys"][0], pointer=rng.choice([start, near]))
            else:
                hand.send("command", id=command["id"])


@pytest.mark.parametrize("example", ["chain", "crypt", "archipelago", "courtyard"])
def test_a_monkey_breaks_nothing(edit, example):
    start = gm.example(example)
    hand, rng = edit(start, "game.json", drawn=True), random.Random(0)
    for _ in range(12):
        act(hand, rng)

    last = session_of(hand.editor).history.last
    assert gm.edit(start, "game.json", resume=True).game == last


def line_of(data):
    """A file's start and then each of its plays, without their notes."""
    start = {key: value for key, value in data.items() if key != "play"}
    parts = [start, *(play | {"note": ""} for play in data.get("play", ()))]
    return tuple(json.dumps(part, sort_keys=True) for part in parts)


def lines_in(files):
    """Each game in those files, and each earlier stage of it."""
    lines = [line_of(json.loads(file.read_bytes())) for file in files]
    return {line[:end] for line in lines for end in range(1, len(line) + 1)}


def careless_act(hand, rng):
    """Play, step about, set up, save or answer. Gives the label of any button that was pressed."""
    now, buttons = hand.editor.now, [c for c in hand.view["commands"] if c["enabled"]]
    name, is_dungeon = rng.choice(list(now)), now.game == "dungeon"
    at = now[name].at if is_dungeon else now[name].body.centroid.coords[0]
    match rng.randrange(10):
        case 0 | 1 | 2 | 3 if is_dungeon or hand.view["setting_up"]:
            hand.drag(at, (rng.randrange(1, 5), round(at[1])))
            hand.type("enter")
        case 0 | 1 | 2 | 3:
            hand.type("p")
        case 4:
            hand.send("step", index=rng.choice(hand.view["log"])["index"])
        case 5:
            hand.send("note", index=rng.choice(hand.view["log"])["index"], value=rng.choice("ab"))
        case 6 | 7:
            hand.type(rng.choice(["u", "u", "r", "e", "s"]))
        case _:
            asked = [c for c in buttons if c["place"] == "question" or "Other" in c["label"]]
            button = rng.choice(asked or [c for c in buttons if c["label"] == "Save"])
            hand.send("command", id=button["id"])
            return button["label"]
    return None


@pytest.mark.parametrize(("is_battle", "editors"), [(False, 40), (True, 20)])
def test_no_sequence_of_acts_loses_a_play_without_a_question(
    edit, monkeypatch, tmp_path, is_battle, editors
):
    """Each game is opened three times, for 17 acts a time: 3,060 in all."""
    for drawing in ("scene", "feedback"):
        monkeypatch.setattr(Renderer, drawing, lambda *_: None)
    monkeypatch.setattr(os, "fsync", lambda _: None)
    start = gm.Dungeon(".....", [gm.Figure("Elf", "heroes", (0, 0), "E", 4)])
    if is_battle:
        sides = [
            gm.Formation(side, side, (2, y), 0, 1, 1, move=1) for side, y in [("a", 1), ("b", 5)]
        ]
        start = gm.Battle(gm.Table((6, 6), sides), turns=9, seed=1, order_die=[["move"]])
    rescued = 0
    for seed in range(editors):
        rng, played, folder = random.Random(seed), set(), tmp_path / str(seed)
        monkeypatch.setenv("GEOMOVE_RECOVERY", str(folder))
        path = Path(f"{seed}.json")
        for _ in range(3):
            opened = path if path.exists() and rng.random() < 0.5 else start
            hand = edit(opened, path, resume=rng.choice([None, None, True, False]))
            history = session_of(hand.editor).history
            for _ in range(17):
                saved = lines_in(filter(Path.exists, [path]))
                answer = careless_act(hand, rng)
                if not history.snapshots[-1].is_start:
                    played.add(line_of(content_of(history.last)))
                in_file = lines_in(filter(Path.exists, [path]))
                kept = in_file | lines_in(folder.glob("*.json"))
                if answer == "Discard":
                    played &= kept
                assert played <= kept, f"seed {seed}"
                assert answer == "Replace" or saved & played <= in_file, f"seed {seed}"
                rescued += answer == "Take it up"

    assert rescued > editors / 2
