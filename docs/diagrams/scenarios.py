"""The diagrams of docs/scenarios.md."""

import geomove as gm

FORDS = gm.example("fords")


def map_with_dimensions():
    attack = [
        gm.Arrow(["Lancers", "West Ford"]),
        gm.Arrow(["Troll", (53, 18), "East Ford", (55, 30)]),
    ]
    return FORDS.map(show=["dimensions", "grid"], notes=attack).plot()


DIAGRAMS = {"scenarios-map": map_with_dimensions}
