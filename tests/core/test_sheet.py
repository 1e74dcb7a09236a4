import io

from rich.console import Console

from geomove.core.sheet import Sheet


def test_a_long_sheet_keeps_its_columns_and_every_cell():
    rows = (("森", "[red]x"), *((f"n{number}", "y" * 200) for number in range(600)))
    sheet, terminal = Sheet("Long", ("name", "text"), rows), io.StringIO()
    lines = str(sheet).splitlines()
    assert lines[:2] == ["Long", " name   text"]
    assert lines[3:5] == [" 森     [red]x", f" n0     {'y' * 200}"]
    Console(file=terminal, width=80).print(sheet, crop=False)
    assert terminal.getvalue().splitlines() == lines


def test_a_sheet_without_columns_prints_its_title():
    assert str(Sheet("Nobody is in range", (), ())) == "Nobody is in range"
