"""The diagrams of docs/scenarios.md. The sheet is the README's too."""

import geomove as gm

FORDS = gm.example("fords")


def map_with_dimensions():
    attack = [
        gm.Arrow(["Lancers", "West Ford"]),
        gm.Arrow(["Troll", (53, 18), "East Ford", (55, 30)]),
    ]
    return FORDS.map(show=["dimensions", "grid"], notes=attack).plot()


def sheet():
    return gm.Battle(FORDS, turns=6, first="blue").sheet().plot()


def control():
    return gm.example("ambush").control().plot()


DIAGRAMS = {
    "scenarios-map": map_with_dimensions,
    "scenarios-sheet": sheet,
    "scenarios-control": control,
}
