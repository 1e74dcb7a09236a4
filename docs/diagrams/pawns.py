"""The diagrams of docs/pawns.md."""

from matplotlib import pyplot

import geomove as gm


def board():
    return gm.example("courtyard").plot()


def occupied():
    pawns = [
        gm.Pawn("Scout", "red", (0, 1), [4]),
        gm.Pawn("Guard", "blue", (1, 1)),
        gm.Pawn("Cook", "blue", (2, 0)),
        gm.Pawn("Smith", "blue", (2, 2)),
        gm.Pawn("Groom", "blue", (2, 2)),
        gm.Pawn("Friar", "blue", (3, 1)),
    ]
    position = gm.Board("..D...\n...S..\n..D...", pawns)
    _, ax = pyplot.subplots(figsize=(7, 4.2), layout="tight")
    return position.reach("Scout").plot(
        ax, title="Where a move of 4 may end, and in how many steps"
    )


def route():
    return gm.example("courtyard").route("Scout", (9, 2)).plot()


def block():
    return gm.example("crossroads").route("Coach", "Orchard").plot()


DIAGRAMS = {f"pawns-{draw.__name__}": draw for draw in (board, occupied, route, block)}
