import zipfile

import openpyxl
import pandas as pd
import pytest

import geomove as gm

pytestmark = pytest.mark.filterwarnings("error::geomove.GeomoveWarning")

HEADER = ["name", "side", "x", "y", "facing", "files", "ranks", "move"]
SPEARS = ["Épéistes", "blue", 10.125, 5, 0, 3, 2, 3]
WOLVES = [7, "red", 12, 12.5, 180, 4, 1, 5]
TABLE = gm.Table(
    (30, 20),
    [
        gm.Formation("Épéistes", "blue", (10.125, 5), 0, 3, 2, move=3),
        gm.Formation("7", "red", (12, 12.5), 180, 4, 1, move=5),
    ],
)


@pytest.fixture(params=["xlsx", "ods"])
def load(request, tmp_path):
    def load(**sheets):
        path = tmp_path / f"armies.{request.param}"
        with pd.ExcelWriter(str(path)) as book:  # given a Path, pandas writes xlsx under any name
            for name, rows in sheets.items():
                frame = pd.DataFrame([dict(enumerate(row)) for row in rows], dtype=object)
                frame.to_excel(book, sheet_name=name, header=False, index=False)
        return gm.load(path, table=(30, 20))

    return load


def without_side(row):
    return [row[0], *row[2:]]


AS_SAVED = {
    "clean": {"Sheet1": [HEADER, SPEARS, WOLVES]},
    "title and empty rows": {"a": [[], ["Sunday"], [], HEADER, [], SPEARS, [], [], WOLVES]},
    "margin": {"a": [[], *([None, None, *row] for row in (HEADER, SPEARS, WOLVES))]},
    "numbers as text": {"a": [HEADER, SPEARS, ["7", "red", " 12", "12,5", "180°", "4", "1", "5"]]},
    "notes first": {"Notes": [["Bring dice"]], "Empty": [], "Army": [HEADER, SPEARS, WOLVES]},
    "an army a sheet": {"Mine": [HEADER, SPEARS], "Yours": [HEADER[::-1], WOLVES[::-1]]},
    "sheets named for sides": {
        "blue": [without_side(HEADER), without_side(SPEARS)],
        "red": [without_side(HEADER), without_side(WOLVES)],
    },
}


@pytest.mark.parametrize("sheets", AS_SAVED.values(), ids=AS_SAVED)
def test_a_workbook_as_people_save_it_reads_like_a_clean_roster(load, sheets):
    assert load(**sheets) == TABLE


def test_a_fault_names_the_sheet_and_the_cell(load):
    rows = [[], [], *([None, *row] for row in (HEADER, [*WOLVES[:-1], "fast"]))]

    with pytest.raises(gm.ScenarioError, match="sheet 'Yours', row 4, column I, formation '7'"):
        load(Mine=[HEADER, SPEARS], Yours=rows)


def test_a_name_on_two_sheets_is_found_on_both(load):
    with pytest.raises(gm.ScenarioError, match=r"sheet 'Old', row 2.*sheet 'New', row 3"):
        load(Old=[HEADER, SPEARS], New=[HEADER, WOLVES, SPEARS])


def test_a_sheet_of_players_is_passed_over_but_a_faulty_army_is_not(load):
    with pytest.warns(gm.GeomoveWarning, match="sheet 'Players'"):
        assert load(Players=[["Name", "Side"], ["A", "blue"]], A=[HEADER, SPEARS, WOLVES]) == TABLE
    with pytest.raises(gm.ScenarioError, match="sheet 'B', row 1: 'move' is missing"):
        load(A=[HEADER, SPEARS], B=[HEADER[:-1], WOLVES[:-1]])


def test_merged_cells_serve_each_row_and_hidden_sheets_are_not_read(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Sunday"], HEADER, SPEARS, WOLVES):
        book.active.append(row)
    book.copy_worksheet(book.active).sheet_state = "hidden"
    book.active.merge_cells("A1:H1")
    book.active.merge_cells("B3:B4")
    book.save(tmp_path / "a.xlsx")

    assert gm.load(tmp_path / "a.xlsx", table=(30, 20)).sides == ("blue",)


def test_a_workbook_that_unpacks_past_the_limit_is_refused_unread(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings.xml", bytes(51_000_000), compresslevel=1)

    with pytest.raises(gm.ScenarioError, match="limit of 50 MB, unpacked"):
        gm.load(tmp_path / "a.xlsx", table=(30, 20))


def test_a_damaged_workbook_is_a_scenario_error(tmp_path):
    pd.DataFrame([SPEARS], columns=HEADER).to_excel(path := tmp_path / "a.xlsx", index=False)
    whole, refused = path.read_bytes(), 0
    for at in range(0, len(whole), 23):
        path.write_bytes(whole[:at] + b"\xff\x07" + whole[at + 2 :])
        try:
            assert gm.load(path, table=(30, 20)).formations == TABLE.formations[:1]
        except gm.ScenarioError:
            refused += 1
    assert refused
