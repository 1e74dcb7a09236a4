import pytest

import geomove as gm

HEAD = 'game = "formations"\ntable = [30, 20]\n'
SPEARS = '[[formation]]\nname = "S"\nside = "b"\nat = [5, 5]\nfacing = 0\nlayout = "X"\nmove = 2\n'
PLAY = HEAD + SPEARS + '[[play]]\nname = "S"\n'


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.toml", HEAD + "unit = cm", ["line 3", "unit = cm"]),
        ("a.toml", HEAD + "unit = “cm”", ["line 3", "straight quotes"]),
        ("a.toml", HEAD + 'unit =\xa0"cm"', ["line 3", "no-break space"]),
        ("a.toml", HEAD + "rules = [\n", ["left open"]),
        ("a.toml", HEAD + "table = [1, 2]", ["line 3"]),
        ("a.toml", "", ["'game' is missing"]),
        ("a.json", " \n", ["is empty"]),
        ("a.json", '{\n"game": "pawns",\n}', ["line", "comma"]),
        ("a.json", "// mine\n{}", ["line 1", "no comments"]),
        ("a.json", '{"game": "pawns", "game": "eidos"}', ["'game' is given twice"]),
        ("a.json", "```json\n{}\n```", ["line 1", "Take out the lines"]),
        ("a.json", "[1]", ["no scenario"]),
        ("a.json", '{"type": "FeatureCollection", "features": []}', ["from_geojson"]),
        ("a.toml", HEAD + "rules = { sweep = true\n", ["line 4", "left open"]),
        ("a.tmx", "", ["from_tiled"]),
        ("a.xlsx", "", ["as a workbook", "CSV"]),
        ("a.xls", "", ["as CSV"]),
        ("a.yaml", "", [".toml or .json"]),
        (
            "a.toml",
            PLAY + 'action = "move"\nturns = [0, 0, 0]',
            ["play 1", "illegal", "forced = true"],
        ),
        ("a.toml", PLAY + 'action = "plot"', ["play 1", "not an action"]),
        ("a.toml", PLAY + 'action = "__reduce__"', ["play 1", "not an action"]),
        ("a.toml", PLAY + 'action = "move"\nturns = [0]\nspeed = 1', ["play 1", "'speed'"]),
    ],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, name, text, words):
    (tmp_path / name).write_text(text, "utf-8")

    with pytest.raises(gm.ScenarioError) as caught:
        gm.load(tmp_path / name)

    assert [word for word in [name, *words] if word not in str(caught.value)] == []


@pytest.mark.parametrize(
    "path", ["missing.toml", "missing.csv", "a\0.json", "", None, 3, b"a.toml"]
)
def test_a_path_that_is_no_file_is_a_geomove_error(path):
    with pytest.raises(gm.GeomoveError):
        gm.load(path)


def test_roster_settings_and_snap_are_refused_where_they_mean_nothing(tmp_path):
    gm.save(gm.example("crypt"), tmp_path / "crypt.toml")

    with pytest.raises(gm.BadArgument, match="'unit' is for CSV rosters"):
        gm.load(tmp_path / "crypt.toml", unit="cm")
    with pytest.raises(gm.BadArgument, match="'snap' is for formations"):
        gm.load(tmp_path / "crypt.toml", snap=1)


def test_a_mistyped_example_suggests_the_nearest():
    with pytest.raises(gm.UnknownName, match="Did you mean 'crypt'"):
        gm.example("cript")


@pytest.mark.parametrize(
    "rules", ["{\n  sweep = true, # on\n}", "{ sweep = true, }", '{ "swee\\x70" = true }']
)
def test_toml_1_1_is_read_on_every_python(tmp_path, rules):
    (path := tmp_path / "a.toml").write_text(f"{HEAD}rules = {rules}\n")
    assert gm.load(path).rules.sweep
