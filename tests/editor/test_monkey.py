"""Whatever a player does, the editor answers, and its recovery file replays to the same game."""

import random

import pytest

import geomove as gm
from geomove.editor.editor import session_of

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
    fields = [(form, field) for form in hand.view["forms"] for field in form["fields"]]
    match rng.randrange(10):
        case 0 | 1:
            hand.send("click", pointer=rng.choice([start, start, near]))
        case 2 | 3:
            hand.send("hover", pointer=near)
            hand.send("drag", start=start, pointer=near)
            hand.send("drop", start=start, pointer=near)
            hand.send("key", key=rng.choice(["enter", "enter", "!", "left"]))
        case 4 if fields:
            form, field = rng.choice(fields)
            value = rng.choice(field["choices"] or TEXTS)
            hand.send("set", group=form["title"], label=field["name"], value=value)
        case 5:
            index = rng.choice(hand.view["log"])["index"]
            hand.send(rng.choice(["step", "note", "go-on"]), index=index, value="A note")
        case _:
            command = rng.choice(hand.view["commands"])
            if command["keys"] and rng.random() < 0.5:
                hand.send("key", key=command["keys"][0], pointer=rng.choice([start, near]))
            else:
                hand.send("command", group=command["group"], label=command["label"])


@pytest.mark.parametrize("example", ["chain", "crypt", "archipelago", "courtyard"])
def test_a_monkey_breaks_nothing(edit, example):
    start = gm.example(example)
    hand, rng = edit(start, "game.json", drawn=True), random.Random(0)
    for _ in range(12):
        act(hand, rng)

    last = session_of(hand.editor).history.snapshots[-1].game
    hand.send("step", index=len(session_of(hand.editor).history.snapshots) - 1)
    hand.press("Replace" if "Replace" in hand.buttons("Game") else "Save")
    assert gm.edit(start, "game.json", resume=True).game == last
