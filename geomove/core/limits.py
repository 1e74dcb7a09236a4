"""Sizes past which geomove refuses at once, rather than run out of time or memory."""

FILE_BYTES = 50_000_000
NESTING = 64
CSV_LINES = 1_048_576
CSV_LINE_LENGTH = 100_000
FORMATIONS = 5_000
BASES = 400
MOVE = 24
PLANNED_MOVE = 12
TERRAIN_POINTS = 200_000
GRID_SIDE = 2_048
EIDOS = 100_000
DICE = 15
