"""The diagrams of docs/dungeon.md."""

from matplotlib import pyplot

import geomove as gm


def _panels(*panels, size, labels=True):
    """Results side by side, each under its title."""
    _, axes = pyplot.subplots(1, len(panels), figsize=size, layout="constrained")
    for ax, (title, result) in zip(axes, panels, strict=True):
        result.plot(ax, title=title, legend=False, labels=labels)
        ax.set(xticks=[], yticks=[])
    return axes[0]


def arcs():
    orc = gm.Figure("Orc", "orcs", (2, 2), "N", 4)
    clear = gm.Dungeon("\n".join(["....."] * 5), [orc])
    cramped = gm.Dungeon(".....\n..#F.\n.....\n.....\n.....", [orc], walls=[((1, 2), (2, 2))])
    return _panels(
        ("Front shaded, rear dotted", clear.arcs("Orc")),
        ("Rock and walls cut an arc", cramped.arcs("Orc")),
        size=(7, 3.6),
    )


def corners():
    def step(text, *walls):
        dungeon = gm.Dungeon(text, [gm.Figure("Elf", "heroes", (0, 1), "N", 6)], walls)
        return dungeon.check("Elf", [(1, 0)])

    wall = (0, 1), (1, 1)
    return _panels(
        ("One free side", step("..\n.#")),
        ("No free side", step("F.\n.#")),
        ("A wall's end", step("..\n..", wall)),
        ("A wall and rock", step("#.\n..", wall)),
        size=(8, 2.3),
        labels=False,
    )


def breakaway():
    dwarf = gm.Figure("Dwarf", "heroes", (2, 1), "S", 3, wounds=4)
    dungeon = gm.Dungeon(
        "\n".join(["....."] * 3), [dwarf, gm.Figure("Orc", "orcs", (2, 2), "N", 4)]
    )
    return _panels(
        ("Illegal: still in the arc", dungeon.check("Dwarf", [(3, 1)])),
        ("Legal: out, and in again", dungeon.check("Dwarf", [(3, 0), (4, 1), (3, 2)], "W")),
        size=(8, 2.7),
    )


def route():
    return gm.example("crypt").route("Dwarf", (1, 8)).plot(style="print")


DIAGRAMS = {f"dungeon-{draw.__name__}": draw for draw in (arcs, corners, breakaway, route)}
