import csv
import warnings

import pytest

import geomove as gm

pytestmark = pytest.mark.filterwarnings("error")

HEADER = "name,side,x,y,facing,files,ranks,move,base"
CLEAN = f"""{HEADER}
Épéistes,blue,10.5,5,0,3,2,3,
Wolves,red,12,12.5,180,4,1,5,40 x 30 mm
"""
ARMY = (
    gm.Formation("Épéistes", "blue", (10.5, 5), 0, 3, 2, move=3),
    gm.Formation("Wolves", "red", (12, 12.5), 180, 4, 1, move=5, base=(1, 0.75)),
)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def load(tmp_path):
    def load(content, **settings):
        path = tmp_path / "army.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return gm.load(path, **{"table": (30, 20)} | settings)

    return load


def each_line(change, text=CLEAN):
    return "".join(f"{change(line)}\n" for line in text.splitlines())


AS_SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": GERMAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "markdown": each_line(lambda line: f"| {line.replace(',', ' | ')} |").replace(
        "\n", "\n|--|:-:|\n", 1
    ),
    "quoted decimal commas": CLEAN.replace("10.5", '"10,5"').replace("12.5", '"12,5"'),
    "sep line": "sep=;\n" + GERMAN,
    "sep line with another mark": "sep=:\n" + CLEAN.replace(",", ":"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "UTF-16 without its mark": CLEAN.encode("utf-16-le"),
    "decomposed accents": CLEAN.replace("É", "E\u0301"),
    "full-width digits": CLEAN.translate({ord(c): ord(c) + 0xFEE0 for c in "0123456789."}),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "title": 'Sunday; the "big" one, side by side\n"6 wide,,,\n\n' + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,,,,,,,\n"),
    "comment": CLEAN + "# as taped, on Sunday\n",
    "header again": CLEAN.replace("Wolves", f"{HEADER}\nWolves"),
    "header in capitals": CLEAN.replace(HEADER, HEADER.upper().replace(",", " , ")),
    "header with notes": CLEAN.replace("facing", "Facing (°)").replace(
        "move,base", "Move [links],Base size"
    ),
    "columns reversed": each_line(lambda line: ",".join(line.split(",")[::-1])),
    "extra columns": each_line(lambda line: f'points,{line},"notes, and\nmore"'),
    "trailing commas": CLEAN.replace(",3,\n", ",3,,\n").replace("mm", "mm,"),
    "short row": CLEAN.replace(",3,\n", ",3\n"),
    "whole numbers with a point": CLEAN.replace(",3,2,3,", ",3.0,2.0,3.00,"),
    "units in cells": CLEAN.replace("10.5,5,0", "42 cm,200mm,0°").replace("180", "South"),
    "units in headers": CLEAN.replace("x,y", "x (cm),y_mm")
    .replace("10.5,5", "42,200")
    .replace("12,12.5", "48,12.5 UD"),
    "unit in the base's header": CLEAN.replace("base", "base in mm").replace(" x 30 mm", "×30"),
    "unit column": each_line(lambda line: f"{line},{'unit' if line == HEADER else 'cm'}")
    .replace("10.5,5", "42,20")
    .replace("12,12.5", "48,50"),
    "text kept from the spreadsheet": CLEAN.replace("Wolves", '="Wolves"'),
}


@pytest.mark.parametrize("content", AS_SAVED.values(), ids=AS_SAVED)
def test_a_roster_as_people_save_it_reads_like_a_clean_one(load, content):
    assert load(content) == gm.Table((30, 20), ARMY)


@pytest.mark.parametrize("cell", ['6"', '"6"""', "6 in", "6″"])
def test_inch_marks_are_not_quotes(load, cell):
    table = load(CLEAN.replace("10.5,5", f"{cell},{cell}"))

    assert table["Épéistes"].at == pytest.approx((3.81, 3.81))


def test_the_unit_is_that_of_the_table_and_of_bare_cells(load):
    table = load(f"{HEADER}\nA,blue,42,20,0,1,1,3,120 x 92mm", table=(120, 80), unit="cm")

    assert (table.size, table.unit) == ((30, 20), "cm")
    assert (table["A"].at, table["A"].base) == ((10.5, 5), (3, 2.3))


def test_three_decimals_follow_the_mark_that_the_rest_of_the_file_uses(load):
    assert load(GERMAN.replace("10,5", "10,125"))["Épéistes"].at == (10.125, 5)
    assert load(CLEAN.replace("10.5", "10.125"))["Épéistes"].at == (10.125, 5)


def test_blue_beside_capital_blue_is_one_side(load):
    assert load(CLEAN.replace("red", "BLUE")).sides == ("blue",)


REFUSED = {
    "comma or thousands": (CLEAN.replace("10.5", '"1,050"'), "row 2, column C", "1050 or 1,0500"),
    "point or thousands": (GERMAN.replace("10,5", "1.050"), "row 2, column C", "thousands"),
    "mm in thousands": (
        GERMAN.replace("10,5", "1.050 mm").replace("12,5", "12"),
        "row 2, column C",
        "thousands",
    ),
    "bare decimal comma": (CLEAN.replace("12.5", "12,5"), "row 3", "10 cells under 9 headings"),
    "bare decimal comma before an empty note": (
        CLEAN.replace("base", "notes").replace("10.5", "10,5"),
        "row 2",
        "decimal comma",
    ),
    "quote left open": (CLEAN.replace("Épé", '"Épé'), "row 2", "runs on"),
    "another delimiter": (CLEAN + "A;b;1;2;0;1;1;3", "row 4", "one cell"),
    "empty cell": (CLEAN.replace("180", ""), "row 3, column E", "'facing' is empty"),
    "NaN": (CLEAN.replace("12.5", "NaN"), "row 3, column D", "finite"),
    "date": (CLEAN.replace("12.5", "12. Mai"), "row 3, column D", "12. Mai"),
    "half a file": (CLEAN.replace(",4,", ",4.5,"), "row 3, column F", "whole number"),
    "move in cm": (CLEAN.replace("1,5,40", "1,20 cm,40"), "row 3, column H", "no unit"),
    "move headed in cm": (CLEAN.replace("move", "move (cm)"), "row 1", "in links"),
    "unknown unit": (CLEAN.replace("x,y", "x (px),y"), "row 1", "column C, 'x (px)'"),
    "one heading with a unit": (CLEAN.replace("x,y", "x (cm),y"), "row 2, column D", "both"),
    "column twice": (CLEAN.replace("base", "X"), "row 1", "column C and column I"),
    "column misspelt": (CLEAN.replace("facing", "faceing"), "row 1", "'faceing'"),
    "order of march": (
        CLEAN.replace("base", "order").replace("40 x 30 mm", "2"),
        "row 3, column I",
        "rename",
    ),
    "name twice": (CLEAN.replace("Épéistes", "Wolves"), "rows 2 and 3, column A", "twice"),
    "overlap": (
        CLEAN.replace("12,12.5", "12,4.2"),
        "row 3",
        "'x' and 'y' make it overlap 'Épéistes'",
    ),
    "off the table": (CLEAN.replace("12.5", "50"), "row 3", "off the table"),
    "a fuller header further down": (
        CLEAN + f"{HEADER},panic\nOrcs,red,20,12,180,1,1,3,,2",
        "row 4",
        "10 cells under 9 headings",
    ),
    "no header": (CLEAN.replace(HEADER, ""), "", "has no header"),
    "empty": ("", "", "has no header"),
}


@pytest.mark.parametrize(("content", "place", "cause"), REFUSED.values(), ids=REFUSED)
def test_what_is_wrong_or_ambiguous_is_refused_by_row_and_column(load, content, place, cause):
    with pytest.raises(gm.ScenarioError) as caught:
        load(content)

    assert caught.value.file.endswith("army.csv")
    assert caught.value.entry.startswith(place)
    assert cause in str(caught.value)


def test_all_of_a_rosters_faults_come_at_once(load):
    with pytest.raises(gm.ScenarioError) as caught:
        load(CLEAN.replace("10.5,5", "?,?").replace(",4,", ",0,"))

    assert [fault.field for fault in caught.value.faults] == ["x", "y", "files"]


@pytest.mark.parametrize(
    ("content", "notice"),
    [
        (CLEAN + "Total,,22.5,17.5,180,7,3,8,", "row 4"),
        (CLEAN + "Reserves", "row 4, 'Reserves'"),
        (each_line(lambda line: f"{line},{'panik' if line == HEADER else 2}"), "column J, 'panik'"),
    ],
)
def test_what_is_passed_over_is_warned_of(load, content, notice):
    with pytest.warns(gm.GeomoveWarning, match=notice):
        assert load(content).formations == ARMY


def test_a_bare_table_size_that_may_be_in_the_headers_unit_is_warned_of(load):
    with pytest.warns(gm.GeomoveWarning, match="unit='cm'"):
        load(AS_SAVED["units in headers"], table=(120, 80))


def test_a_roster_needs_its_table(load):
    with pytest.raises(gm.ScenarioError, match="'table' is missing"):
        load(CLEAN, table=None)


@pytest.mark.parametrize(
    "setting", [{"table": (30, -1)}, {"table": 30}, {"unit": "ell"}, {"ud_mm": 0}]
)
def test_bad_settings_are_bad_arguments(load, setting):
    with pytest.raises(gm.BadArgument, match=next(iter(setting))):
        load(CLEAN, **setting)


def test_a_roster_can_be_snapped(load):
    with pytest.warns(gm.GeomoveWarning, match="snap shifted"):
        table = load(CLEAN.replace("12,12.5", "12,4.9"), snap="5 mm")

    assert table.measure("Épéistes", "Wolves").distance == pytest.approx(0, abs=1e-8)


@pytest.mark.parametrize(
    "name", ["=1+1", "'=x", "-", "@a", '="7"', 'a,"b";c|d', "Total", "# 1", "name", "007"]
)
def test_names_are_written_as_text_and_read_back(tmp_path, name):
    table = gm.Table((30, 20), [gm.Formation(name, name, (5, 5), 0, 1, 1, move=1)])

    gm.save(table, tmp_path / "army.csv")

    with (tmp_path / "army.csv").open(encoding="utf-8-sig") as file:
        [row] = csv.DictReader(file)
    assert row["name"][0] not in "=+-@"
    assert gm.load(tmp_path / "army.csv", table=(30, 20)) == table


def test_writing_warns_of_all_that_a_roster_cannot_hold(tmp_path):
    wood = gm.Terrain("Wood", [(1, 1), (2, 1), (2, 2)])
    table = gm.Table((30, 20), ARMY, [wood], gm.Rules(enemy_gap=2), "cm", 30)
    record = gm.Record(table).play("remove", "Wolves")

    with pytest.warns(gm.GeomoveWarning, match="the terrain, the rules, ud_mm = 30 or the plays"):
        gm.save(record, tmp_path / "army.csv")

    with warnings.catch_warnings(action="error"):
        assert gm.load(tmp_path / "army.csv", table=(30, 20)).formations == ARMY[:1]


def test_only_formations_make_a_roster(tmp_path):
    with pytest.raises(gm.BadArgument, match="formations only"):
        gm.save(gm.example("crypt"), tmp_path / "crypt.csv")


@pytest.mark.parametrize(
    "typed",
    ["1 200,5", "1\xa0200,5", "1\u202f200.5", "1.200,50", "1,200.50", "1'200.5", "1’200,500"],
)
def test_thousands_that_have_one_reading_are_read(load, typed):
    text = f"{HEADER.replace(',', ';')}\nPikes;blue;{typed};1 000 mm;0;3;2;3;\n"

    table = load(text, table="1 800 x 1.200,0", unit="mm")

    assert (table["Pikes"].at, table.size) == ((1200.5 / 40, 25), (45, 30))


@pytest.mark.parametrize("typed", ["1 20,5", "1.20,5", "1,200,5", "12 00", "1.200.5", "1.200"])
def test_thousands_that_are_ill_parted_or_in_doubt_are_refused(load, typed):
    with pytest.raises(gm.ScenarioError, match="row 2, column C"):
        load(f"{HEADER.replace(',', ';')}\nPikes;blue;{typed};1.000,5;0;3;2;3;\n", unit="mm")
