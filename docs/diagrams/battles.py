"""The diagrams of docs/battles.md."""

from functools import partial

import geomove as gm
from geomove.core.draw.figures import plot
from geomove.core.options import Options
from geomove.formations.battle.battle import state_of
from geomove.formations.battle.draw import draw_turn
from geomove.formations.battle.story import chapters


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
    [table] = gm.formations.deployments(1, seed=2, size=(28, 20), formations=10, rocks=2, apart=9)
    state = state_of(gm.play_out(gm.Battle(table, turns=2, seed=1), "greedy"))
    return plot(partial(draw_turn, start=table, chapter=chapters(state)[1]), None, Options())


DIAGRAMS = {"battles-go": lambda: begun().plot(), "battles-turn": turn}
