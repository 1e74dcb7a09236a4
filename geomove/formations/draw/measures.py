"""Drawing a formation's zones, and the gap between two pieces."""

from __future__ import annotations

import shapely

from geomove.core.draw.canvas import Canvas
from geomove.formations.draw.faults import gap_line
from geomove.formations.draw.scale import draw_dimension, length_text, units_shown
from geomove.formations.draw.table import close_in, draw_table, draw_zone, named, on_table
from geomove.formations.ground import Ground


def draw_zones(canvas: Canvas, ground: Ground, name: str) -> None:
    formation, rules = named(ground, name), ground.rules
    draw_table(canvas, ground, zones=False)
    # Each is measured from a front corner, where the zone is seen to be round.
    for whom, gap, side in (("enemy", rules.enemy_gap, 1), ("friend", rules.friend_gap, -1)):
        draw_zone(canvas, ground, [formation], whom)
        column = (
            (formation.layout[0].rindex("X") + 1) if side > 0 else formation.layout[0].index("X")
        )
        corner = formation._pose.moved(right=column * formation.base[0] - formation.width / 2)
        line = shapely.LineString([corner.point, corner.moved(side * gap * 0.6, gap * 0.8).point])
        if gap:
            words = length_text(units_shown(canvas, ground), gap)
            draw_dimension(canvas, line, words, canvas.look.ink)
    close_in(
        canvas,
        ground,
        [on_table(ground, formation.body.buffer(max(rules.enemy_gap, rules.friend_gap)))],
    )


def draw_measure(
    canvas: Canvas, ground: Ground, names: tuple[str, str], line: shapely.LineString
) -> None:
    draw_table(canvas, ground, zones=False)
    outlines = {f.name: f.body for f in ground.formations} | {
        t.name: t.shape for t in ground.terrain
    }
    pair = [outlines[name] for name in names]
    gaps = (ground.rules.enemy_gap, ground.rules.friend_gap, ground.rules.engage_gap)
    limit = min(gaps, key=lambda gap: abs(gap - line.length))
    words = length_text(units_shown(canvas, ground), line.length, limit)
    draw_dimension(canvas, gap_line(*pair), words, canvas.look.ink)
    close_in(canvas, ground, pair)
