import json
from pathlib import Path

import pytest

import geomove as gm

ROSTER = "name;side;x;y;facing;files;ranks;move\nA;b;20;20;0;2;2;3\nB;b;27,6;20;0;2;2;3\n"
ROSTER_OPTIONS = "army.csv --table 120x80 --unit cm"


@pytest.fixture
def record(run):
    record = gm.Record(gm.example("chain")).play("move", "Spears", [0, 45, -30], note="round")
    gm.save(record, "game.toml")
    return record


@pytest.mark.parametrize(
    ("line", "code", "opening"),
    [
        ("report ambush -o out.png", 0, b"\x89PNG"),
        ("check chain Spears --turns 0,0,0 --show pivots,angles -o out.svg", 1, b"<?xml"),
        ("plot chain --true-size --whole --no-labels -o out.pdf", 0, b"%PDF"),
        ("reach crypt Elf --style print --crop Elf,Dwarf -o out.png", 0, b"\x89PNG"),
        ("replay game.toml --crop 0,0,10,8 -o out.png", 0, b"\x89PNG"),
        ("replay game.toml -o out.gif", 0, b"GIF8"),
        ("replay game.toml --title Sunday -o out.html", 0, b"<!"),
    ],
)
def test_o_draws_the_result_in_the_format_of_its_suffix(run, record, line, code, opening):
    assert run(line).code == code
    assert Path(line.split()[-1]).read_bytes().startswith(opening)


def test_a_sheet_has_the_turns_of_the_files_battle(run):
    gm.save(gm.Battle(gm.example("chain"), turns=3, first="red"), "game.toml")

    assert run("sheet game.toml --paper 297x210 -o out.svg").code == 0
    assert "3 turns  ·  Red begins" in Path("out.svg").read_text("utf-8")


def test_picture_options_are_the_keywords_of_plot(run):
    run("plot chain -o cli.svg --style print --crop Spears --show zones --unit cm --title", "")

    keywords = {"style": "print", "crop": ["Spears"], "show": ["zones"], "unit": "cm", "title": ""}
    gm.save_picture(gm.example("chain"), "call.svg", **keywords)
    assert Path("cli.svg").read_text("utf-8") == Path("call.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("plot chain", "-o out.png"),
        ("sheet fords", "-o out.png"),
        ("sheet crypt -o out.pdf", "is for formations"),
        ("sheet fords -o out.pdf --paper 20x30", "from 100 to 2000"),
        ("plot chain -o out.bmp", ".png, .pdf or .svg"),
        ("plot chain -o nowhere/out.png", "cannot be written"),
        ("plot chain -o out.png --style neon", "'print'"),
        ("plot chain -o out.png --crop Spaers", "'Spears'"),
        ("plot chain -o out.png --show zonez", "'zones'"),
        ("replay chain -o out.mp4", ".gif"),
        ("replay chain -o out.gif --true-size", "--true-size"),
        ("convert chain", "Name the file"),
        ("convert crypt out.csv", "formations only"),
        ("convert chain out.toml --floor 1", "--floor has no use"),
        ("examples cript", "'crypt'"),
        ("edit chain -o out.csv", ".toml or .json"),
    ],
)
def test_bad_input_writes_nothing(run, line, words):
    result = run(line)

    assert (result.code, words in result.err) == (2, True)
    assert list(Path().iterdir()) == []


def test_replay_tells_the_plays_and_other_commands_start_from_the_end(run, record):
    assert run("replay game.toml").out == f"{record}\n"
    assert run("replay game.toml --json").data == record.to_dict()
    assert run("plot game.toml --json").data == record.now.to_dict()


def test_a_doctored_record_is_refused_by_play_and_rule(run, record):
    path = Path("game.toml")
    path.write_text(path.read_text("utf-8").replace("[0, 45, -30]", "[-45, 0, 0]"), "utf-8")

    result = run("replay game.toml")

    assert result.code == 2
    assert "play 1" in result.err
    assert "(impassable)" in result.err


def test_a_roster_takes_its_options_and_each_warning_is_one_line(run):
    Path("army.csv").write_text(ROSTER)

    assert "as --table 30x20" in run("plot army.csv --json").err
    assert "with --snap '5 mm'" in run(f"plot {ROSTER_OPTIONS} --json").err
    result = run(f"check {ROSTER_OPTIONS} --snap 5mm A --turns 0 --json")

    assert (result.data["x"], result.data["y"]) == pytest.approx((4.95, 6.5))
    assert result.err.splitlines() == [
        "warning: snap shifted formation 'A' by 0.2 cm, to (19.8, 20)",
        "warning: snap shifted formation 'B' by 0.2 cm, to (27.8, 20)",
    ]


def test_convert_keeps_a_record_and_says_what_a_roster_loses(run, record):
    assert run("convert game.toml game.json").code == 0
    assert gm.load_record("game.json") == record
    assert "cannot hold the terrain or the plays" in run("convert game.json -o army.csv").err
    assert run("convert army.csv army.toml --table 12,9").code == 0
    assert gm.load("army.toml") == record.now.remove("Rocks")


@pytest.mark.parametrize("name", ["map.tmj", "map.json"])
def test_convert_reads_a_tiled_map(run, name):
    layer = {"type": "tilelayer", "name": "Ground", "width": 3, "height": 1, "data": [1, 2, 3]}
    size = {"width": 3, "height": 1, "tilewidth": 8, "tileheight": 8}
    Path(name).write_text(json.dumps({**size, "layers": [layer]}))

    assert "as --floor" in run(f"convert {name} map.toml").err
    assert "takes --floor" in run(f"convert {name} map.toml --y-down").err
    assert "geomove convert" in run(f"report {name}").err
    assert run(f"convert {name} map.toml --floor Ground --bones 2,3").code == 0
    assert gm.load("map.toml") == gm.Dungeon(".bb")


def test_convert_reads_a_universal_vtt_map(run):
    resolution = {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": 3, "y": 1}}
    wall = [{"x": 2, "y": 0}, {"x": 2, "y": 1}]
    Path("a.dd2vtt").write_text(json.dumps({"resolution": resolution, "line_of_sight": [wall]}))

    assert run("convert a.dd2vtt --inside 0,0 --json").data["map"] == "..#"


def test_convert_reads_geojson(run):
    def feature(name, kind, x):
        ring = [[x, 0], [x + 1, 0], [x + 1, 1], [x, 1], [x, 0]]
        geometry = {"type": "Polygon", "coordinates": [ring]}
        return {"type": "Feature", "properties": {"id": name, "type": kind}, "geometry": geometry}

    features = [feature("Isle", "land", 0), feature("Deep", "ocean", 1.1)]
    Path("a.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    options = "--name id --terrain type --terrains ocean=sea --y-down --gap 0.2"

    assert run(f"convert a.geojson a.toml {options} --rules corners=true").code == 0
    assert gm.load("a.toml") == gm.eidos.from_geojson(
        "a.geojson", "id", "type", {"ocean": "sea"}, True, gap=0.2, corners=True
    )


def test_examples_lists_each_with_its_game(run):
    assert [line.split()[0] for line in run("examples").out.splitlines()] == gm.examples()
    assert {row["game"] for row in run("examples --json").data} == {
        "formations",
        "dungeon",
        "eidos",
        "pawns",
    }


def test_an_example_is_copied_with_its_comments_and_never_over_a_file(run):
    assert run("examples chain -o mine.toml").code == 0
    assert run("examples crypt -o mine.toml").code == 2

    assert gm.load("mine.toml") == gm.example("chain")
    assert Path("mine.toml").read_text("utf-8") == run("examples chain").out
    assert run("examples chain").out.startswith("# ")


def test_edit_carries_a_record_on_in_its_file_but_leaves_a_scenario_alone(run, record, monkeypatch):
    opened = []

    class Window:
        def __init__(self, record, path, resume):
            self.show = lambda: opened.append((record, path, resume))

    monkeypatch.setattr(gm, "edit", Window)
    run("edit game.toml")
    run("edit chain --resume")
    gm.save(battle := gm.Battle(record.start, seed=1), "battle.toml")
    run("edit battle.toml")

    assert opened[:2] == [(record, "game.toml", None), (record.undo(), None, True)]
    assert opened[2] == (battle, "battle.toml", None)
    gm.save(record.start, "mine.toml")
    run("edit mine.toml --language fr")
    assert opened[3] == ("mine.toml", None, None)


@pytest.mark.parametrize("line", ["--help", "check --help"])
def test_help_gives_flags_no_type(run, line):
    done = run(line)
    assert "--help" in done.out
    assert "bool" not in done.out
