"""The diagram of docs/records.md."""

import geomove as gm


def panels():
    table = gm.Table(
        (20, 16),
        [
            gm.Formation("Spears", "blue", (6, 3), 0, 3, 2, move=4),
            gm.Formation("Wolves", "red", (9, 9), 180, 3, 3, move=3),
        ],
    )
    record = gm.Record(table).play("move", "Spears", [0, 30], note="Out of the trees")
    record = record.play("charge", "Spears", "Wolves").play("flee", "Wolves")
    return record.play("move", "Spears", [-60, 0, 0, 0, 0], force=True).plot()


DIAGRAMS = {"records-panels": panels}
