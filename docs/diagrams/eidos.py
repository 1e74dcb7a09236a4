"""The diagrams of docs/eidos.md."""

import geomove as gm


def archipelago():
    return gm.example("archipelago").plot(show="graph")


def sides():
    return gm.example("archipelago").borders("Headland").plot(crop=(32, 10, 100, 56))


def untidy():
    outlines = {
        "Moor": [(0, 0), (100, 0), (100, 90), (0, 90)],
        "Fen": [(103, 0), (200, 0), (200, 90), (104, 90)],
        "Down": [(192, 0), (270, 0), (270, 90), (197, 90)],
        "Wold": [(0, 90), (100, 90), (100, 150), (0, 150)],
        "Stack": [(200, 115), (250, 112), (258, 150), (205, 150)],
    }
    world = gm.World([gm.Eido(name, outline) for name, outline in outlines.items()])
    return world.report().plot()


def journey():
    world = gm.example("archipelago")
    verdict = world.check("Ranger", ["Meadow", "Heath", "Headland"], points=4)
    return verdict.plot(crop=["Harbour", "Headland", "Heath"])


def wander_table():
    return gm.example("archipelago").wander_table("Whale").plot(crop=(30, 16, 104, 75))


DIAGRAMS = {
    "eidos-archipelago": archipelago,
    "eidos-sides": sides,
    "eidos-untidy": untidy,
    "eidos-journey": journey,
    "eidos-wander-table": wander_table,
}
