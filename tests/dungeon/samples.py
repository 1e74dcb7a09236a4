"""Dungeons for the tests: drawn as text, or thrown together from a seed."""

import random
import textwrap

from geomove import Dungeon, Figure

_FACINGS = dict(zip("^>v<", "NESW", strict=True))


def drawn(text, walls=(), doors=(), rules=None, enemy=None, **hero):
    """H is the hero and A an ally. Arrows are the enemies Orc1, Orc2..., in reading order."""
    rows = textwrap.dedent(text).strip("\n").split("\n")
    figures, orcs = [], 0
    for row, line in enumerate(rows):
        for column, symbol in enumerate(line):
            at = column, row
            if symbol == "H":
                figures.append(Figure("Hero", "good", at, **{"facing": "N", "move": 6} | hero))
            elif symbol == "A":
                figures.append(Figure("Ally", "good", at, "N", 6))
            elif symbol in _FACINGS:
                orcs += 1
                figures.append(Figure(f"Orc{orcs}", "evil", at, _FACINGS[symbol], 4, **enemy or {}))
    bare = "\n".join(rows).translate(str.maketrans("HA^>v<", "......"))
    return Dungeon(bare, figures, walls, doors, rules or {})


def scattered(seed, width=6, height=5, most_move=3, crowd=5):
    """A cluttered dungeon under any rules. Its first figure is F0."""
    rng = random.Random(seed)
    rows = ["".join(rng.choices(".#Fb", (20, 2, 1, 1), k=width)) for _ in range(height)]
    squares = [(column, row) for row in range(height) for column in range(width)]
    edges = [(a, b) for a in squares for b in ((a[0] + 1, a[1]), (a[0], a[1] + 1)) if b in squares]
    edges = rng.sample(edges, rng.randrange(len(edges) // 6))
    free = [(column, row) for column, row in squares if rows[row][column] in ".b"]
    figures = [
        Figure(
            f"F{number}",
            "good" if number == 0 else rng.choice(["good", "evil", "evil", "wild"]),
            at,
            rng.choice("NESW"),
            rng.randint(1, most_move),
            kind=rng.choice(["hero", "boss", "minion"]),
            dice=rng.randint(1, 5),
            armour=rng.randint(0, 6),
            wounds=rng.randint(0, 3),
            health=rng.choice([None, 4]),
            bones_at=rng.choice([None, 1, 2]),
        )
        for number, at in enumerate(rng.sample(free, rng.randint(2, crowd)))
    ]
    doors = [{"between": edge, "open": rng.random() < 0.5} for edge in edges[:2]]
    rules = {
        "diagonal": rng.choice(["one", "one", "both"]),
        "breakaway": rng.choice(["same", "any"]),
    }
    return Dungeon("\n".join(rows), figures, edges[2:], doors, rules)


def neighbours(square):
    column, row = square
    return [(column + x, row + y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]


def legal_moves(dungeon, name):
    """The verdict on every legal path. A path that is illegal stays so however it goes on."""
    verdicts = [dungeon.check(name, [])]
    for verdict in verdicts:
        end = verdict.path[-1] if verdict.path else dungeon[name].at
        longer = (dungeon.check(name, [*verdict.path, square]) for square in neighbours(end))
        verdicts += filter(None, longer)
    return verdicts
