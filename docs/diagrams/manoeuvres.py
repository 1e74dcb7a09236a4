"""The diagrams of docs/manoeuvres.md and docs/kow3.md."""

import geomove as gm
from docs.diagrams.formations import side_by_side

TOURNAMENT = gm.example("tournament")


def regiment(name, side, at, facing):
    return gm.Formation(name, side, at, facing, 5, 4, move=12, base=(1, 1))


def table(preset, *others):
    formations = [regiment("Pikes", "blue", (20, 10), 0), *others]
    return gm.Table((48, 36), formations, rules={"preset": preset}, unit="in", ud_mm=25.4)


def turns():
    steps = [(0, 6), (45, 4.5)]
    return side_by_side(
        ("A wheel, about the inner front corner", table("wheel").check("Pikes", steps)),
        ("A pivot, about the centre", table("pivot").check("Pikes", steps)),
        crop=(11, 4.5, 32, 23.5),
    )


def arcs():
    return gm.example("pitched").arcs("Trolls").plot()


def aligning():
    trolls = regiment("Trolls", "red", (18, 18), 180)
    crowded = table("pivot", trolls, regiment("Bows", "blue", (14.5, 17.5), 0))
    alone = table("pivot", trolls)
    return side_by_side(
        ("It slides to the middle", alone.check("Pikes", [], target="Trolls")),
        ("or until it meets a friend", crowded.check("Pikes", [], target="Trolls")),
        ("offset=3.5", alone.check("Pikes", [], target="Trolls", offset=3.5)),
        crop=(11, 4.5, 25, 23.5),
        size=(10, 4.8),
        show=[],
    )


DIAGRAMS = {f"manoeuvres-{draw.__name__}": draw for draw in (turns, arcs, aligning)} | {
    "kow3-report": lambda: TOURNAMENT.report("blue").plot(),
    "kow3-counter": lambda: TOURNAMENT.plan_charge("Guard", "Wolves").plot(),
}
