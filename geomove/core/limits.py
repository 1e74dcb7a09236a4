"""Sizes past which geomove refuses at once, rather than run out of time or memory."""

FILE_BYTES = 50_000_000
NESTING = 64
BRACKETS = 5_000_000
FAULTS = 1_000
WORKBOOK_BYTES = 50_000_000  # once unpacked
CSV_LINES = 1_048_576
CSV_COLUMNS = 1_000
CSV_LINE_LENGTH = 100_000
MOVE = 24
TERRAIN_POINTS = 200_000
GRID_SIDE = 2_048
DICE = 15
