import json
import pickle
import random
from contextlib import suppress

import pytest

import geomove as gm
from tests.dungeon.samples import drawn, scattered

FILE = '''
format = 1
game = "dungeon"
map = """
#######
#..b.F#
#.....#
#######"""
walls = [[[2, 1], [2, 2]]]
doors = [{ between = [[3, 1], [3, 2]], open = false }]

[[figure]]
name = "Dwärf"
side = "heroes"
at = [1, 1]
facing = "E"
move = 6
'''
ORC = '[[figure]]\nname = "Orc"\nside = "foes"\nat = [4, 2]\nfacing = "W"\nmove = 4\n'


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "map.toml").write_bytes(text.encode(encoding))
        return gm.load(tmp_path / "map.toml")

    return load


def played(seed):
    """A record of random plays of every kind."""
    rng, record = random.Random(seed), gm.Record(scattered(seed, crowd=8))
    for number in range(10):
        now = record.now
        if not now.figures:
            break
        name, square = rng.choice(list(now)), rng.choice(list(now.squares))
        chance = rng.choice([{"seed": number}, {}, {"fight": lambda bout: {0: 1, 2: 1}}])
        plays = [
            ("move", name, now.route(name, square).path[:1], rng.choice("NESW")),
            ("raise_bones", square, f"S{number}", "evil", "S"),
            ("fight", name, rng.choice(list(now))),
        ]
        for play in plays:
            with suppress(gm.IllegalMove, gm.BadArgument, gm.UnknownName):
                record = record.play(*play, **chance)
        for door in now.doors[:1]:
            record = record.play("shut_door" if door.open else "open_door", *door.between)
    return record


def test_a_file_gives_its_squares_and_the_usual_figure(load):
    dungeon = load(FILE)
    assert (dungeon.size, len(dungeon.squares)) == ((7, 4), 10)
    assert [dungeon.squares.get((c, 1)) for c in (0, 1, 3, 5)] == [
        None,
        "floor",
        "bones",
        "furniture",
    ]
    dwarf = dungeon["Dwärf"]
    assert (dwarf.kind, dwarf.dice, dwarf.armour, dwarf.wounds, dwarf.health) == (
        "hero",
        3,
        2,
        0,
        5,
    )


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (FILE.replace("\n", "\r\n"), "utf-8-sig"),
        (FILE, "utf-16"),
        (FILE, "cp1252"),
        (FILE.replace("ä", "a\u0308"), "utf-8"),
        (FILE.replace('"E"', '"east"').replace("move = 6", "move = 6.0"), "utf-8"),
        (FILE.replace("\n#", "\n    #"), "utf-8"),
        (FILE.replace("#.....#", " ....."), "utf-8"),
        (FILE.replace("[[2, 1], [2, 2]]", "[[2, 2], [2, 1]], [[2, 1], [2, 2]]"), "utf-8"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(load, text, encoding):
    assert load(text, encoding) == load(FILE)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("at = [1, 1]", "at = [0, 0]", r"figure 'Dwärf': 'at' is \(0, 0\), which is rock"),
        ("at = [1, 1]", "at = [5, 1]", "which is furniture"),
        ("at = [1, 1]", "at = [-1, 1]", "off the map. Columns run from 0 to 6"),
        ("at = [1, 1]", "at = [4, 2]", "where 'Dwärf' stands"),
        ('"E"', '"NE"', "'facing' is 'NE'. Give 'N', 'E', 'S' or 'W'"),
        ('"heroes"', '"Foes"', "Spell each side one way"),
        ("Dwärf", "Orc", "is used twice"),
        ("move = 6", "move = 25", "The limit is 24"),
        ("move = 6", "move = true", "'move' is True"),
        ("move = 6", "move = 6\ndice = 16", "The limit is 15"),
        ("move = 6", "move = 6\nwounds = 5", "it is out at 5"),
        ("move = 6", "move = 6\narmor = 3", "Did you mean 'armour'"),
        ("walls", "wall", "Did you mean 'walls'"),
        ("[[2, 1], [2, 2]]", "[[2, 1], [3, 2]]", "wall 1: .* share a side"),
        ("[[2, 1], [2, 2]]", "[[6, 1], [7, 1]]", "wall between .* is off the map"),
        ("[[2, 1], [2, 2]]", "[[3, 1], [3, 2]]", "where there is a wall already"),
        ("open = false", "open = 0", "door 1: 'open' is 0"),
        ("#..b.F#", "#..x.F#", "'x' at column 3, row 1"),
        ("#..b.F#", "." * 2049, "limit of 2,048 × 2,048"),
        ("walls = ", 'rules = { diagonal = "all" }\nwalls = ', "'one' or 'both'"),
    ],
)
def test_a_fault_names_the_file_the_place_and_the_fix(load, old, new, message):
    with pytest.raises(gm.ScenarioError, match=f"map.toml: .*{message}"):
        load(FILE.replace(old, new) + ORC)


def test_all_of_a_files_faults_come_at_once(load):
    text = FILE.replace('"E"', '"up"').replace("open", "opn") + ORC.replace("[4, 2]", "[0, 0]")
    with pytest.raises(gm.ScenarioError) as caught:
        load(text)
    assert {fault.field for fault in caught.value.faults} == {"facing", "opn", "at"}


def test_a_missing_map_is_called_missing():
    with pytest.raises(gm.ScenarioError, match="'map' is missing"):
        gm.from_dict({"format": 1, "game": "dungeon"})


@pytest.mark.parametrize("suffix", [".toml", ".json"])
@pytest.mark.parametrize("seed", range(12))
def test_states_and_records_come_back_as_saved(tmp_path, seed, suffix):
    record, path = played(seed), tmp_path / f"game{suffix}"
    gm.save(record, path)
    assert gm.load_record(path) == record
    gm.save(record.now, path)
    assert gm.load(path) == record.now == pickle.loads(pickle.dumps(record.now))
    assert hash(gm.load(path)) == hash(record.now)


def test_a_record_keeps_the_dice_and_not_the_seed():
    dungeon = drawn(">H..")
    record = gm.Record(dungeon).play("move", "Hero", [(2, 0)], seed=3)
    [(attack, defence)] = record.plays[0].arguments["rolls"]
    assert (len(attack), len(defence)) == (3, 3)
    assert record.now == dungeon.move("Hero", [(2, 0)], seed=3)
    own = gm.Record(dungeon).play("fight", "Orc1", "Hero", fight=lambda bout: 2)
    assert own.plays[0].arguments == {"attacker": "Orc1", "defender": "Hero", "hits": [2]}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"path": [[3, 0]]}, "play 1: .*not-adjacent"),
        ({"rolls": [[[1, 1, 1], [6, 6, 6, 6]]]}, "play 1: .*defends with 3"),
        ({"rolls": None}, "play 1: 'rolls' is missing"),
        ({"action": "plot"}, "not an action"),
    ],
)
def test_a_doctored_record_is_refused(change, message):
    data = gm.Record(drawn(">H..")).play("move", "Hero", [(2, 0)], seed=3).to_dict()
    data["play"] = [{k: v for k, v in (data["play"][0] | change).items() if v is not None}]
    with pytest.raises(gm.ScenarioError, match=message):
        gm.from_dict(data)


def test_a_forced_play_stands_and_still_takes_its_free_attacks():
    record = gm.Record(drawn(">H#.."))
    record = record.play("move", "Hero", [(2, 0), (3, 0)], hits=[1], force=True)
    record = record.play("raise_bones", (4, 0), "Bony", "evil", "W", hits=[0], force=True)
    assert [play.forced for play in record.plays] == [True, True]
    assert (record.now["Hero"].at, record.now["Hero"].wounds) == ((3, 0), 1)
    assert gm.from_dict(record.to_dict())["Bony"].at == (4, 0)
    with pytest.raises(gm.BadArgument, match="even by force"):
        record.play("move", "Hero", [(2, 0)], force=True)


def test_a_plan_is_played_only_as_long_as_its_figure_lives():
    dungeon = drawn(">H......", move=2, wounds=4, dice=0, armour=0)
    record = gm.Record(dungeon).play(dungeon.route("Hero", (7, 0)))
    assert (len(record.plays), "Hero" in record.now) == (1, False)


def test_results_are_plain_data_and_can_be_pickled():
    crypt = gm.example("crypt")
    results = [crypt.check("Dwarf", [(5, 3)]), crypt.reach("Dwarf"), crypt.arcs("Dwarf")]
    results += [crypt.route("Dwarf", (1, 8)), crypt.route("Dwarf", (0, 0)), crypt.report()]
    for result in [*results, crypt.check_raise((2, 5), "Bony", "undead", "N")]:
        assert json.loads(json.dumps(result.to_dict())) == result.to_dict()
        assert pickle.loads(pickle.dumps(result)) == result
        assert "\n" not in repr(result)
