"""The diagrams of docs/battles.md."""

import geomove as gm


def begun():
    table = gm.Table(
        (20, 16),
        [
            gm.Formation("Spears", "blue", (6, 5), 0, 3, 3, move=4),
            gm.Formation("Bows", "blue", (13, 3), 0, 4, 2, move=3),
            gm.Formation("Wolves", "red", (7, 9), 180, 3, 2, move=3),
            gm.Formation("Orcs", "red", (15, 13), 180, 3, 3, move=3),
        ],
    )
    battle = gm.Battle(table, seed=1).play("charge", "Spears", "Wolves")
    return battle.play("move", "Orcs", [0, 20, 0])


def turn():
    return gm.play_out(gm.Battle(gm.example("fords"), seed=1), "greedy", goes=30).plot(turn=2)


DIAGRAMS = {"battles-go": lambda: begun().plot(), "battles-turn": turn}
