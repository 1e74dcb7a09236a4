"""Files of format 1 keep their meaning for good. Never edit the fixtures; add others."""

import dataclasses
from pathlib import Path

import pytest

import geomove as gm

FOLDER = Path(__file__).parent / "fixtures" / "format-1"
# What a file that is silent on formations' newer switches means by them.
LATER_RULINGS = (
    *(False, "scout", "engaged", 90, 2, (), "chain", False, 1, None, "body"),
    *("measured", False, False, False, 0),
)


def fields(thing):
    """All of them: one that is added later must say here what an old file means by it."""
    return tuple(getattr(thing, field.name) for field in dataclasses.fields(thing))


def actions(record):
    return " ".join(play.action + "!" * play.forced for play in record.plays)


def test_formations():
    table = gm.load(FOLDER / "formations.toml")
    swords, wolves, spears = table.formations
    wood, marsh = table.terrain

    # A UD is 5 cm here, but a bare length in the rules is in UD.
    assert (table.size, table.unit, table.ud_mm) == ((30, 20), "cm", 50)
    given = (1.25, 0.25, 0.4, 0.4, 120, "flush", "first", "any", 0.75, 0.1)
    assert fields(table.rules) == (*given, *LATER_RULINGS)
    assert (swords.name, swords.side, swords.at, swords.facing) == ("Épéistes", "blue", (10, 5), 90)
    assert (swords.files, swords.ranks, swords.move, swords.base) == (3, 2, 3, (0.8, 0.4))
    assert (swords.order, swords.panic) == (("move", "shoot"), 2)
    assert (wolves.at, wolves.facing, wolves.layout) == ((20, 12), 180, ("XXX", "X.X"))
    assert (wolves.base, wolves.order, wolves.panic) == ((1, 0.5), None, 0)
    assert (*spears.at, spears.facing) == pytest.approx((20.5, 11.8, 0))
    assert (wood.name, wood.shape.area, wood.impassable) == ("Wood", 6 * 6 - 2 * 2, True)
    assert (marsh.outline, marsh.impassable) == (((24, 2), (28, 2), (26, 6)), False)


def test_a_roster():
    table = gm.load(FOLDER / "roster.csv", table=(120, 80), unit="cm")

    assert table.size == (30, 20)
    assert table.formations == (
        gm.Formation("Spears", "blue", (10, 5), 0, 3, 2, move=4, base=(1, 0.5)),
        gm.Formation("Wolves", "red", (10, 9), 180, 2, 1, move=5, base=(0.625, 1.25)),
    )


@pytest.mark.parametrize("suffix", ["toml", "json"])
def test_a_record_of_formations(suffix):
    record = gm.load_record(FOLDER / f"formations-record.{suffix}")
    move, charge, flight, forced, *_, last_stand, _, _ = record.verdicts
    pikes, wolves, knights = record.now.formations

    assert actions(record) == (
        "move charge flee move! replace add add replace move flee with_rules remove"
    )
    # The rulings that a file leaves out are part of its meaning.
    usual = (1, 0.5, 0.5, 0.5, 180, "beyond", "target", "scout", 0.5, 0.05)
    assert fields(record.start.rules) == (*usual, *LATER_RULINGS)
    assert (record.plays[0].note, move.scout) == ("Round the flank", "right")
    assert (*move.end.at, move.end.facing) == pytest.approx((22.25, 6.75, 90))
    assert (charge.target, charge.length) == ("Wolves", pytest.approx(4))
    assert (flight.threat, flight.edge, flight.removed, flight.panic) == ("Spears", "front", 3, 6)
    assert (forced.broken, knights.at) == ({"too-far"}, pytest.approx((25.75, 6.75)))
    assert (last_stand.name, last_stand.reason) == ("Imps", "no-survivors")
    assert (pikes.name, pikes.order, pikes.panic) == ("Pikes", None, 1)
    assert (*pikes.at, *wolves.at, wolves.facing) == pytest.approx((10, 9, 10, 14, 180))
    assert (wolves.layout, wolves.panic) == (("XXX", "XXX"), 6)
    assert record.states[6]["Rock"].outline == ((1, 1), (3, 1), (2, 3))  # in UD, though unit is cm
    assert (record.now.terrain, record.now.rules.landing) == ((), "flush")


def test_dungeon():
    dungeon = gm.load(FOLDER / "dungeon.toml")

    assert (dungeon.size, len(dungeon.squares)) == ((7, 4), 10)
    assert [dungeon.squares[column, 1] for column in (1, 3, 5)] == ["floor", "bones", "furniture"]
    assert dungeon.walls == (((2, 1), (2, 2)),)
    assert list(map(fields, dungeon.doors)) == [(((4, 1), (4, 2)), True), (((4, 2), (5, 2)), False)]
    assert fields(dungeon.rules) == ("both", "any", "enemy", False)
    assert list(map(fields, dungeon.figures)) == [
        ("Dwarf", "heroes", (1, 1), "E", 6, "hero", 4, 3, 1, 7, None, False),
        ("Skeleton", "undead", (4, 2), "W", 4, "minion", 2, 2, 0, 3, 2, False),
        ("Lich", "undead", (5, 2), "N", 3, "boss", 3, 2, 0, 5, None, False),
    ]


def test_a_record_of_the_dungeon():
    record = gm.load_record(FOLDER / "dungeon-record.toml")
    now = record.now

    assert actions(record) == (
        "shut_door open_door move fight move raise_bones move! add replace with_rules remove"
    )
    assert [state["Dwarf"].wounds for state in record.states[3:6]] == [1, 2, 3]
    assert record.verdicts[4].free_attacks == ("Skeleton",)
    assert record.verdicts[6].broken == {"corner"}
    assert [door.open for door in now.doors] == [False, True]
    assert (now.squares[3, 1], now.rules.diagonal) == ("floor", "one")
    assert list(map(fields, now.figures)) == [
        ("Dwarf", "heroes", (2, 2), "E", 6, "hero", 4, 3, 3, 7, None, False),
        ("Lich", "undead", (4, 1), "N", 3, "boss", 3, 2, 0, 5, None, False),
        ("Bony", "undead", (3, 1), "W", 5, "minion", 2, 2, 0, 3, 2, False),
        ("Elf", "heroes", (1, 1), "S", 7, "hero", 3, 2, 2, 5, None, False),
    ]


def test_eidos():
    world = gm.load(FOLDER / "eidos.toml")

    directions = ("west", "north", "east", "south")
    assert fields(world.rules) == (0.25, True, directions, "reroll", 0.5, False)
    assert [(e.name, e.terrain, e.place, world.shape(e.name).area) for e in world.eidos] == [
        ("Cove", "land", "cave", 16),
        ("Heath", "land", None, 8 * 4 - 1),
        ("Reef", "sea", None, 15.5),
        ("Isles", "hills", None, 2 + 2),
    ]
    assert world["Cove"].wander == {"north": ("Heath",), "east": ("Reef", "Isles")}
    # The gap joins Cove to Reef, a link joins it to Isles, and a cut parts Heath from Reef.
    assert set(world.to_networkx().edges) == {("Cove", to) for to in ("Heath", "Reef", "Isles")}
    assert list(map(fields, world.beings)) == [
        ("Ranger", "Heath", "character", "land", "neutral", True, 1, {"land": 1, "hills": 2.5}),
        ("Gull", "Cove", "animal", "air", "friendly", True, 0, None),
        ("Pirate", "Reef", "npc", "sea", "hostile", False, 0, None),
    ]


def test_a_record_of_eidos():
    record = gm.load_record(FOLDER / "eidos-record.toml")
    first, now = record.verdicts[0], record.now

    assert actions(record) == "move wander link move cut move! replace wander add with_rules remove"
    assert (first.points, first.cost, first.end.at) == (4, 3.5, "Isles")
    assert record.states[2]["Gull"].at == "Isles"
    assert record.verdicts[5].broken == {"too-far"}
    assert [now[name].at for name in now] == ["Isles", "Heath", "Reef"]
    assert (now.links, now.cuts) == ((("Cove", "Isles"),), (("Heath", "Reef"), ("Heath", "Isles")))
    assert now.rules.wander_rest == "stay"


def test_pawns_on_a_grid():
    board = gm.load(FOLDER / "pawns.toml")

    assert len(board.squares) == 7
    assert [board.squares[at] for at in [(0, 0), (2, 0), (3, 1)]] == ["normal", "double", "special"]
    assert (board.players, board.turn) == (("blue", "red"), "red")
    assert (board.hands, fields(board.rules)) == ({"red": (2, 3), "blue": (1,)}, (True, 3))
    assert board.blocks == {"West": ((0, 0), (0, 1)), "East": ((1, 0), (2, 0))}
    assert board.modifiers == {(1, 0): -1}
    assert list(map(fields, board.pawns)) == [
        ("Scout", "red", (0, 0), (3, "1d6", "cards", "block"), 1, (3,), ()),
        ("Statue", "blue", (2, 0), ("none",), 0, (), ()),
    ]


def test_pawns_on_a_graph():
    board = gm.load(FOLDER / "pawns-graph.toml")

    assert dict(board.squares) == {"Gate": "normal", "Inn": "double", "Well": "special"}
    assert list(board.to_networkx().edges) == [("Gate", "Inn"), ("Inn", "Well")]
    assert (board.blocks, board.modifiers) == (
        {"Wall": ("Gate",), "Village": ("Inn",)},
        {"Inn": -1},
    )
    assert (board.position("Inn"), board["Pedlar"].at) == ((2, 0.5), "Gate")
    assert (board.players, board.turn, fields(board.rules)) == (("green",), "green", (False, 2))


def test_a_record_of_pawns():
    record = gm.load_record(FOLDER / "pawns-record.toml")
    moved, now = record.states[1], record.now

    assert actions(record) == "move deal end_turn move! end_turn replace move add with_rules remove"
    assert (moved["Scout"].at, moved["Scout"].spent) == ((3, 1), (3, "1d6"))
    assert (record.verdicts[0].rolls, moved.hands["red"]) == ((4,), (3,))
    assert "immobile" in record.verdicts[3].broken
    assert (now.turn, now.hands, now.rules.diagonal) == (
        "red",
        {"red": (3, 5), "blue": (1,)},
        False,
    )
    assert list(map(fields, now.pawns)) == [
        ("Scout", "red", (2, 0), (3, "1d6", "cards", "block"), 1, ("block",), ()),
        ("Page", "blue", (3, 0), (2,), 0, (), ()),
    ]
