"""The rules on terrain that is kept as outlines: large rocks, and ground that costs more."""

from __future__ import annotations

from geomove.formations.chains.kernel.clearance import near_outline
from geomove.formations.chains.kernel.records import TOO_FAR
from geomove.formations.chains.kernel.score import blame, require
from geomove.formations.engine.compiling import part
from geomove.formations.engine.maths import FAR, ONE, ZERO, Array, Record, fill, least, most

# The excess for each link, after the first, by which costly terrain takes a chain over its move.
_A_LINK_OVER = 0.25


@part
def test_outlines(
    lanes: Record, count: int, scene: Record, outlines: Array, chords: Array, code: int
) -> None:
    """The box must stay out of those that are impassable."""
    for index in range(len(outlines)):
        outline = outlines[index]
        if not outline.cost and near_outline(lanes, count, scene, outline, chords, scene.margin):
            require(lanes, count, scene.margin, code)


@part
def test_cost(lanes: Record, count: int, scene: Record, outlines: Array, chords: Array) -> None:
    """The box is a link, and counts as many as the dearest terrain that it surely overlaps costs.

    A chain that is over its move must get a link out of that terrain. So its excess is the depth
    of the `shallowest`, and more for each link that it would still be over by.
    """
    fill(lanes.toll, count, ONE)
    # A proof allows for the referee's tolerance, which reaches further at a corner.
    surely = scene.tolerance * (3 if lanes.spread else 1)
    for index in range(len(outlines)):
        outline, cost = outlines[index], outlines[index].cost
        if cost and near_outline(lanes, count, scene, outline, chords, 0.0):
            for i in range(count):
                depth = -lanes.clear[i] - lanes.slack[i]
                if depth > surely and cost >= lanes.toll[i]:
                    before = lanes.toll_depth[i] if cost == lanes.toll[i] else ZERO
                    lanes.toll[i], lanes.toll_depth[i] = cost, most(depth, before)
    for i in range(count):
        toll = lanes.toll[i]
        lanes.spent[i] += toll - 1
        lanes.shallowest[i] = least(lanes.shallowest[i], lanes.toll_depth[i] if toll > 1 else FAR)
        over = lanes.links[i] + lanes.spent[i] - scene.move
        if over > 0 and lanes.spent[i] > 0:
            blame(lanes, i, lanes.shallowest[i] + _A_LINK_OVER * (over - 1), TOO_FAR)
