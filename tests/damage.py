"""Seeded ways to spoil a sound file, and what may come of reading it."""

import copy
import datetime
import math
import random
import re

import geomove as gm

WORDS = [
    "-1",
    "0",
    "1.5",
    "1e99",
    "9" * 30,
    "true",
    "null",
    "nan",
    '""',
    '"x"',
    "[]",
    "{}",
    "[[0]]",
]
TOKENS = [
    b"nan", b"inf", b"-1", b"0", b"1e999", b"1e-320", b"9" * 5000, b"true", b"null", b"[]", b"{}",
    b'""', b'"', b",", b";", b"\n", b"\0", b"\xff", b"[[", b"]", b"1979-05-27", b'"\\ud800"',
    b"1/0",
]  # fmt: skip
VALUES = [
    None, True, 0, -1, 0.5, 1e-320, 1e-300, 1e7, 1e14, 1e300, 10**400, math.nan, math.inf,
    "", "x", "Corner", "\ud800", "1e9 m", "9d0", "9" * 400 + "/1", datetime.date(2000, 1, 1),
    [], [[]], [0], [1, 2], [[0, 0]] * 2, [None, None], ["Corner"],
    {}, {"": 1}, {"formation": "Corner"}, {"formation": {}}, {"terrain": {"name": 1}},
]  # fmt: skip
KEYS = [
    "front", "against", "self", "name", "seed", "rolls", "hits", "fight", "choose", "target",
    "turns", "unset", "shortest", "piece", "play",
]  # fmt: skip


def damaged_text(text, seed):
    """`text` with a few of its words and numbers swapped for others, or a piece cut out."""
    rng = random.Random(seed)
    for _ in range(rng.randint(1, 2)):
        start, end = rng.choice(
            [m.span() for m in re.finditer(r'"[^"]*"|[\w.+/]+|\[[^][]*\]', text)]
        )
        if rng.random() < 0.15:
            end += rng.randrange(40)
        word = rng.choice(WORDS)
        quoted = text[start] == '"' and text[start - 1] == "="  # an XML attribute
        text = text[:start] + (f'"{word.strip(chr(34))}"' if quoted else word) + text[end:]
    return text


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


def _slots(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _slots(holder[key])


def damaged_data(data, rng):
    data = copy.deepcopy(data)
    part = data["play"] if "play" in data and rng.random() < 0.6 else data
    holder, key = rng.choice(list(_slots(part)))
    if rng.random() < 0.1:
        del holder[key]
    else:
        new_key = isinstance(holder, dict) and rng.random() < 0.2
        holder[rng.choice(KEYS) if new_key else key] = rng.choice(VALUES)
    return data


def outcome(load):
    """Either "refused", in words that can be printed, or "read", as a state that can be saved."""
    try:
        state = load()
    except gm.GeomoveError as error:
        str(error).encode()
        return "refused"
    assert gm.from_dict(state.to_dict()) == state
    return "read"
