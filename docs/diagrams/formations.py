"""The diagrams of the README, docs/formations.md, docs/planning.md and docs/pictures.md."""

from matplotlib import pyplot

import geomove as gm


def block(name, side, at, facing, files=3, ranks=2, move=3):
    return gm.Formation(name, side, at, facing, files, ranks, move=move)


def side_by_side(*panels, size=(9, 4.6), **keywords):
    """A panel for each (title, thing)."""
    _, [axes] = pyplot.subplots(
        1, len(panels), figsize=size, squeeze=False, gridspec_kw={"wspace": 0.12}
    )
    for ax, (title, thing) in zip(axes, panels, strict=True):
        thing.plot(ax, title=title, legend=False, **keywords)
    return axes[0]


def ambush():
    return gm.example("ambush").report().plot()


def bases():
    formations = [
        block("files = 3, ranks = 2", "blue", (3, 3.2), 0),
        gm.Formation(
            'layout = [".X.", "XXX", "X.X"]', "blue", (9, 3.4), 0, layout=".X. XXX X.X", move=3
        ),
        gm.Formation("base = [1, 1], facing = 30", "red", (15, 3.6), 30, 2, 1, base=(1, 1), move=3),
    ]
    return gm.Table((18, 6), formations).plot()


def chain():
    verdict = gm.example("chain").remove("Rocks").remove("Wolves").check("Spears", [0, 45, -30])
    return verdict.plot(show=["links", "pivots", "angles"], crop=(3, 0.8, 10.6, 6.8))


def screen():
    return gm.example("ambush").check("Knights", [0, 0, 0], target="Shaman").plot()


def flight():
    table = gm.example("ambush")
    return side_by_side(
        ("The Archers lose a rank and get away", table.plan_flight("Archers")),
        ("The Trolls' best try fails", table.plan_flight("Trolls")),
        crop=(19, 4.2, 30.4, 15.6),
    )


def narrow_gap():
    walls = [
        gm.Terrain("West wall", kind="wall", impassable=True, box=(0, 3.2, 4.7, 3.9)),
        gm.Terrain("East wall", kind="wall", impassable=True, box=(5.3, 3.2, 10, 3.9)),
    ]
    table = gm.Table((10, 6.5), [block("Spears", "blue", (5, 2), 0, files=5)], walls)
    return side_by_side(
        ("Legal: only the chain must fit the gap", table.check("Spears", [0, 0, 0])),
        size=(5.5, 4),
        crop=False,
    )


def zigzag():
    pair = [block("Spears", "blue", (10, 5), 0), block("Wolves", "red", (10, 9.3), 180)]
    table = gm.Table((30, 20), pair)
    return side_by_side(
        ("[0, 0, 0] falls short", table.check("Spears", [0, 0, 0], target="Wolves")),
        ("[15, -30, 30] gets there", table.check("Spears", [15, -30, 30], target="Wolves")),
        crop=(6.5, 3.3, 13.5, 11),
        size=(8, 4.6),
    )


def battle_line():
    places = {"Orcs": (7.9, 7.8), "Wolves": (10, 8.7), "Boars": (12.1, 7.8)}
    line = [block(name, "red", at, 180, files=2) for name, at in places.items()]
    table = gm.Table((30, 20), [block("Spears", "blue", (10, 5), 0, files=1), *line])
    first = table.with_rules(charge_zone="first")
    return side_by_side(
        ('charge_zone="target"', table.check("Spears", [0, 0, 0], target="Wolves")),
        ('charge_zone="first"', first.check("Spears", [0, 0, 0], target="Wolves")),
        crop=(5.6, 3.3, 14.4, 10.6),
        size=(8, 4.6),
    )


def contact_slack():
    spears = block("Spears", "blue", (10, 8), 0, files=3, ranks=4, move=2)
    table = gm.Table((30, 20), [spears, block("Wolves", "red", (8.4, 7), 86, files=2)])
    return side_by_side(
        *(
            (f"contact_slack={slack}", table.with_rules(contact_slack=slack).plan_flight("Spears"))
            for slack in (0.05, 0.15)
        ),
        crop=(6.5, 4.5, 15.5, 9.5),
        size=(9, 3.2),
        show="links",
    )


def reach():
    return gm.example("chain").reach("Spears").plot()


def threats():
    return gm.example("ambush").threats("blue").plot()


def ways():
    return gm.example("ambush").plan_charge("Spears", "Wolves").plot(show=["ways"])


def safety():
    return gm.example("ambush").safe_landings("Knights").plot()


def sweep():
    rock = gm.Terrain("Rock", [(6.1, 3.3), (7.6, 3), (8, 4), (6.6, 4.3)], kind="rock")
    table = gm.Table((10, 7), [block("Spears", "blue", (5, 2), 0)], [rock], {"sweep": True})
    return table.check("Spears", [0, 0, -20]).plot(crop=False)


def together():
    table = gm.example("battle")
    return table.plan_together([("Lancers", "Boars"), ("Rangers", "Boars")]).plot()


DIAGRAMS = {"ambush": ambush} | {
    f"formations-{draw.__name__.replace('_', '-')}": draw
    for draw in (
        bases, chain, screen, flight, narrow_gap, zigzag, battle_line, contact_slack,
        reach, threats, safety, sweep, together, ways,
    )
}  # fmt: skip
