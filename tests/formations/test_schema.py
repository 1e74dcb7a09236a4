import json
import math
import tomllib
import unicodedata

import pytest

import geomove as gm

TEXT = """\
format = 1
game = "formations"
table = [30, 20]

[[formation]]
name = "Épéistes"
side = "blue"
at = [10, 5]
facing = 90
files = 3
ranks = 2
move = 3

[[formation]]
name = "Bows"
side = "blue"
at = [20, 5]
facing = 0
layout = ["XXX", "X.X"]
move = 4

[[terrain]]
name = "Wood"
outline = [[14, 8], [18, 8], [17, 12]]
"""
CLEAN = gm.Table(
    (30, 20),
    [
        gm.Formation("Épéistes", "blue", (10, 5), 90, 3, 2, move=3),
        gm.Formation("Bows", "blue", (20, 5), 0, layout=["XXX", "X.X"], move=4),
    ],
    [gm.Terrain("Wood", [(14, 8), (18, 8), (17, 12)])],
)
BOWS, WOOD = "formation 'Bows'", "terrain 'Wood'"


def changed(kind=None, **changes):
    data = tomllib.loads(TEXT)
    entry = data if kind is None else data[kind][-1]
    entry.update(changes)
    for key in [key for key, value in changes.items() if value is ...]:
        del entry[key]
    return data


@pytest.mark.filterwarnings("error", "ignore:.*is read as cp1252")
@pytest.mark.parametrize("suffix", [".toml", ".json", ".TOML"])
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: unicodedata.normalize("NFD", text).encode(),
        lambda text: '"Blue "'.join(text.rsplit('"blue"', 1)).encode(),
        lambda text: text.replace("90", '"east"').encode(),
        lambda text: text.replace("90", '"E"').encode(),
        lambda text: text.replace("90", "-270").encode(),
        lambda text: text.replace(" 4", " 4.0").encode(),
        lambda text: text.replace("X.X", "x.x").encode(),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, saved, suffix):
    as_json = json.dumps(tomllib.loads(TEXT), indent=1, ensure_ascii=False)
    (path := tmp_path / f"table{suffix}").write_bytes(saved(as_json if suffix == ".json" else TEXT))

    assert gm.load(path) == CLEAN


@pytest.mark.parametrize(
    ("data", "entry", "field", "words"),
    [
        (changed(format=2, new_key=1), "", "format", "Upgrade"),
        (changed(game="chess"), "", "game", "'formations'"),
        (changed(table=...), "", "table", "is missing"),
        (changed(table=[30, -20]), "", "table", "positive"),
        (changed(unit="yards"), "", "unit", "'cm'"),
        (changed(ud_mm=0), "", "ud_mm", "such as 40"),
        (changed(tabel=1), "", "tabel", "Did you mean 'table'"),
        (changed(formation={"name": "A"}), "", "formation", "[[formation]]"),
        (changed(rules={"enemy_gap": -1}), "rules", "enemy_gap", "0 or more"),
        (changed(rules={"landng": "flush"}), "rules", "landng", "Did you mean 'landing'"),
        (changed("formation", at=[math.nan, 5]), BOWS, "at", "finite"),
        (changed("formation", at=[1, 2, 3]), BOWS, "at", "[x, y]"),
        (changed("formation", facing=math.inf), BOWS, "facing", "bearing"),
        (changed("formation", facing=...), BOWS, "facing", "is missing"),
        (changed("formation", facng=0), BOWS, "facng", "Did you mean 'facing'"),
        (changed("formation", base=[-1, 0.5]), BOWS, "base", "positive"),
        (changed("formation", move=True), BOWS, "move", "whole number"),
        (changed("formation", move="3"), BOWS, "move", "quotes"),
        (changed("formation", move=25), BOWS, "move", "limit is 24"),
        (changed("formation", files=-3), BOWS, "files", "1 or more"),
        (changed("formation", files=4), BOWS, "files", "the layout has 3"),
        (changed("formation", layout=["XXX", "X"]), BOWS, "layout", "equally long"),
        (changed("formation", name=...), "formation 2", "name", "is missing"),
        (changed("formation", name="Épéistes"), "formation 'Épéistes'", "name", "twice"),
        (changed("formation", at=[10, 5]), BOWS, "at", "overlap 'Épéistes'"),
        (changed("formation", at=[20, 0.5]), BOWS, "at", "0.50 UD off the table"),
        (changed("terrain", outline=[[0, 0], [2, 2], [2, 0], [0, 2]]), WOOD, "outline", "crosses"),
        (changed("terrain", outline=[[0, 0], [2, 2]]), WOOD, "outline", "three or more"),
        (changed("terrain", holes=[[[0, 0], [1, 0], [1, 1]]]), WOOD, "holes", "outside"),
        (changed("terrain", impassable=1), WOOD, "impassable", "true or false"),
        (changed("terrain", name="Bows"), "terrain 'Bows'", "name", "its own name"),
    ],
)
def test_bad_input_names_the_entry_the_field_and_the_fix(data, entry, field, words):
    with pytest.raises(gm.ScenarioError) as caught:
        gm.from_dict(data)

    [fault] = caught.value.faults
    assert (fault.entry, fault.field) == (entry, field)
    assert words in str(fault)


def test_all_of_a_files_faults_come_at_once_under_its_name(tmp_path):
    text = TEXT.replace("[10, 5]", "[10, 50]").replace("move = 4", "move = -4\nranks = 0")
    (path := tmp_path / "bad.toml").write_text(text + "colour = 1", "utf-8")

    with pytest.raises(gm.ScenarioError, match=r"bad\.toml: 4 faults") as caught:
        gm.load(path)

    assert {fault.field for fault in caught.value.faults} == {"at", "move", "ranks", "colour"}


def test_bodies_may_overlap_by_the_slack_and_no_more():
    def beside(x):
        return gm.from_dict(changed("formation", at=[x, 5]))

    assert beside(11.45)["Bows"].at == (11.45, 5)
    with pytest.raises(gm.ScenarioError, match=r"by 0\.051 UD"):
        beside(11.449)


@pytest.mark.parametrize("side", ["blue.", "ｂｌｕｅ", "blué"])
def test_sides_that_are_nearly_one_are_warned_of(side):
    with pytest.warns(gm.GeomoveWarning, match="are enemies"):
        gm.from_dict(changed("formation", side=side))


def test_standing_in_impassable_terrain_is_warned_of():
    with pytest.warns(gm.GeomoveWarning, match="'Bows' stands in 'Wood'"):
        gm.from_dict(changed("formation", at=[17, 10]))
