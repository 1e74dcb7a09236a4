import numpy as np
import pytest

import geomove as gm

NAMES = [
    "Épéistes",
    "$x$",
    "<b>",
    "[red]",
    "=1+1",
    'The "Old" Guard, 2nd',
    "1.0",
    "a\\b",
    "騎兵",
    "a\tb",
]
LAYOUTS = [["X"], ["XXX", "XXX"], ["XXX", "X.X"], [".X.", "XXX"], ["XX", "X.", "XX"]]
ORDERS = [None, None, ["move"], [], ["shoot", "move"], ["hold fast"]]


@pytest.fixture
def random_table():
    """Pairs of enemies in exact contact at any angle, and one formation flush with a corner."""

    def make(seed, unit):
        rng = np.random.default_rng(seed)

        def pick(choices):
            return choices[rng.integers(len(choices))]

        def formation(name, side, at):
            base = pick([(1, 0.5), ("25 mm", '1"'), tuple(rng.uniform(0.4, 1.2, 2))])
            return gm.Formation(
                name, side, at, pick([0, 90, rng.uniform(0, 360)]), layout=pick(LAYOUTS), base=base,
                move=rng.integers(1, 7), order=pick(ORDERS), panic=pick([0, 0, 4]),
            )  # fmt: skip

        wood = gm.Terrain("Wood", rng.uniform(0, 1, (3, 2)) + np.array([(5, 40), (9, 40), (7, 44)]))
        rules = gm.Rules(enemy_gap=rng.uniform(0.5, 2), contact_slack=pick([0, 0.05]))
        corner = gm.Formation("Corner", "blue", (1.5, 1), 0, 3, 2, move=3)
        size, ud_mm = (100 + rng.random(), 50), pick([40, 40, 30, 25.4])
        table = gm.Table(size, [corner], [wood], rules, unit, ud_mm)
        names = rng.permutation(NAMES).tolist()
        for place, (name, enemy) in enumerate(zip(names[::2], names[1::2], strict=True), 1):
            table = table.add(
                formation(name, "blue", (17 * place + rng.random(), 20 + rng.random()))
            )
            table = table.add(formation(enemy, "red", (50, 40)))
            edge = pick(["front", "rear", "left", "right"])
            table = table.replace(enemy, against={"formation": name, "edge": edge})
        return table

    return make


@pytest.fixture
def random_record(random_table):
    def make(seed, unit):
        rng, record = np.random.default_rng(seed), gm.Record(random_table(seed, unit))
        return (
            record.play("move", "Corner", rng.uniform(0, 20, 3), note='"On!"\r\n\tand on\\')
            .play("move", "Corner", np.array([0.0, 0, 0, 5]), force=True)
            .play("replace", "Corner", at=("70 cm", rng.uniform(30, 31)), order=None)
            .play("add", gm.Formation("New", "red", ("2 m", "10 in"), "SW", 1, 1, move=2))
            .play("replace", "New", name="Old", against={"formation": "Corner", "gap": '1/4"'})
            .play("move", "Corner", [], target="Old", shortest=0)
            .play("flee", "Old", destroyed=True, force=True)
            .play("with_rules", friend_gap="1 cm")
            .play("remove", "Wood")
        )

    return make
