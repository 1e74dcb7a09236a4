"""The diagrams of docs/review.md."""

from functools import cache

import geomove as gm


@cache
def reviewed():
    [table] = gm.formations.deployments(1, seed=2, size=(28, 20), formations=10, rocks=2, apart=9)
    return gm.review(gm.play_out(gm.Battle(table, seed=1), "greedy"))


def better_move():
    """The costliest go in which the same formation had a better simple move."""

    def is_manoeuvre(go):
        return go.best.action == go.play.action == "move" and go.best.arguments["name"] == go.name

    return max(filter(is_manoeuvre, reviewed().goes), key=lambda go: go.loss).plot(axes=False)


DIAGRAMS = {"review-graph": lambda: reviewed().plot(), "review-go": better_move}
