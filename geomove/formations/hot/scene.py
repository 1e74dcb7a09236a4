"""What the kernel needs to know of one mover: the things in its range, as flat arrays."""

from __future__ import annotations

import math
import threading
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from geomove.formations.chain import full_run, stride
from geomove.formations.geometry import TOLERANCE, Floats, Point, Pose, Rect, ahead
from geomove.formations.ground import Ground
from geomove.formations.hot import kernel
from geomove.formations.hot.convex import quadrilaterals
from geomove.formations.pieces import Formation, Terrain

NO_SPREADS, NO_PAIRS = np.empty(0), np.empty((0, 2))
# Terrain with more points than this is cut down to the mover's range before it is cut up.
_SMALL_TERRAIN = 100
_threads = threading.local()


class Outcome(NamedTuple):
    """An array for each result. `excess` is by how much a chain breaks the rule `code`."""

    code: NDArray[np.uint8]
    x: Floats
    y: Floats
    facing: Floats
    length: Floats
    excess: Floats


@dataclass(frozen=True, eq=False)
class Scene:
    """One `mover` with one `scout`, ready for the kernel.

    `lever` is the most that a point of its landed body moves for each radian of the last heading,
    and `slide` the longest run of a charge.
    """

    mover: Formation
    scout: str
    start: Pose
    max_turn: float
    half_link: float
    stride: float
    lever: float
    slide: float
    arrays: tuple[NDArray[np.void], ...]

    def judge(
        self,
        turns: Floats,
        give_up: float = math.inf,
        lands: bool = True,
        spreads: Floats = NO_SPREADS,
        runs: Floats = NO_PAIRS,
        marks: Floats = NO_PAIRS,
    ) -> Outcome:
        """The kernel's results; see `kernel.judge`."""
        count = len(turns)
        codes, results = np.empty(count, np.uint8), np.empty((5, count))
        inputs = [
            np.ascontiguousarray(array, np.float64) for array in (turns, spreads, runs, marks)
        ]
        arguments = (*inputs, *self.arrays, lands, float(give_up), codes, results)
        sound = judge_rows(arguments, 0, count)
        assert sound, "a planner made a chain with a gap in it"
        return Outcome(codes, *results)


def judge_rows(arguments: tuple[Any, ...], start: int, stop: int) -> bool:
    """Call the kernel, with this thread's own scratch."""
    if not hasattr(_threads, "scratch"):
        _threads.scratch = kernel.scratch()
    arguments += (start, stop, _threads.scratch)
    return kernel.judge(*arguments)


def scene_for(
    ground: Ground,
    mover: Formation,
    scout: str,
    target: Formation | None = None,
    fled: tuple[str, ...] = (),
    marked: bool = False,
) -> Scene:
    """The scene of a simple move; of a charge on `target`; or of a flight from those `fled`.

    If `marked`, it is of a charge on a point, which is given with each chain.
    """
    key = ("scene", mover, scout, target, fled, marked)
    return ground.kept(key, lambda: _prepare(ground, mover, scout, target, fled, marked))


def _prepare(
    ground: Ground,
    mover: Formation,
    scout: str,
    target: Formation | None,
    fled: tuple[str, ...],
    marked: bool,
) -> Scene:
    rules, start = ground.rules, mover._start(scout)
    charge = marked or target is not None
    by_scout = charge and rules.charge_contact == "scout"
    parts = _parts(ground, mover, scout, [*mover._cover, *[mover._scout(scout)] * by_scout], charge)
    body = len(mover._cover)
    contact = body if by_scout else 0
    lever = max(float(parts["lever"].max()), stride(rules))
    furthest = rules.link_width / 2 + max(mover.move - 1, 0) * stride(rules) + lever
    gap = max(rules.enemy_gap, rules.friend_gap, rules.engage_gap)

    near = ground.neighbours(mover, shapely.Point(start.point), furthest + gap)
    others = [f for f in near if f.side != mover.side and not (target and f.name == target.name)]
    by_zone = charge and rules.charge_zone == "first" and rules.enemy_gap > TOLERANCE
    groups = [
        _blocks([f for f in near if f.side == mover.side], start),
        _blocks([f for f in others if not by_zone and f.name not in fled], start),
        _blocks([f for f in others if by_zone or f.name in fled], start),
        [(0, 0, 0, 1, 0, 0, 0, 1)] if marked else _blocks([target] if target else [], start),
    ]
    ends = np.cumsum([len(group) for group in groups])
    barred, standing = ("", "") if fled else _bars(ground, mover, target)
    fields: dict[str, Any] = {
        **start._asdict(),
        **dict(zip(("enemies", "waivable", "target", "blocks"), ends, strict=True)),
        **{
            key: getattr(rules, key)
            for key in ("max_turn", "enemy_gap", "friend_gap", "engage_gap")
        },
        "scout_offset": mover._scout_offset(scout),
        "left": -start.x,
        "bottom": -start.y,
        "right": ground.size[0] - start.x,
        "top": ground.size[1] - start.y,
        "half_link": rules.link_width / 2,
        "stride": stride(rules),
        "full_run": full_run(mover, rules),
        "contact_lever": parts["lever"][contact:].max(),
        "tolerance": TOLERANCE,
        "barred": kernel.RULES.index(barred),
        "standing": kernel.RULES.index(standing),
        "move": mover.move,
        "charge": charge,
        "waive_near_target": by_zone,
        "waive_first": bool(fled),
        "body": body,
        "contact": contact,
    }
    scene = np.array([tuple(fields[name] for name in kernel.SCENE.names or ())], kernel.SCENE)
    blocks = np.array([block for group in groups for block in group], kernel.BLOCK)
    slide = full_run(mover, rules) if charge else 0.0
    arrays = scene, parts, blocks, _rocks(ground, start.point, furthest)
    return Scene(
        mover,
        scout,
        start,
        rules.max_turn,
        rules.link_width / 2,
        stride(rules),
        lever,
        slide,
        arrays,
    )


def _bars(ground: Ground, mover: Formation, target: Formation | None) -> tuple[str, str]:
    """The rule that every chain with a link breaks, and the one that the empty chain does."""
    engaged = [enemy.name for enemy, _ in ground.engaged(mover)]
    unordered = "" if mover._may_move else "no-order"
    barred = unordered or ("engaged" if engaged else "")
    if target is None:
        return barred, ""
    return barred, unordered if target.name in engaged else "falls-short"


def _parts(
    ground: Ground, mover: Formation, scout: str, rects: list[Rect], slides: bool
) -> NDArray[np.void]:
    offset, half_link = mover._scout_offset(scout), ground.rules.link_width / 2
    run = full_run(mover, ground.rules)
    rows = []
    for rect in rects:
        across, along, half_width, half_depth = rect.centred
        lengthways = max(abs(along + slid) + half_depth for slid in (0 if slides else run, run))
        lever = math.hypot(lengthways, abs(across - offset) + half_width + half_link)
        rows.append((across - offset, along, half_width, half_depth, lever))
    return np.array(rows, kernel.PART)


def _blocks(formations: list[Formation], start: Pose) -> list[tuple[float, ...]]:
    rows = []
    for formation in formations:
        pose = Pose(formation.at[0] - start.x, formation.at[1] - start.y, formation.facing)
        sin, cos = ahead(pose.facing)
        for rect in formation._cover:
            across, along, half_width, half_depth = rect.centred
            x, y = pose.moved(across, along).point
            beside, before = (
                abs(x * cos - y * sin) - half_width,
                abs(x * sin + y * cos) - half_depth,
            )
            distance = math.hypot(max(beside, 0), max(before, 0))
            rows.append((x, y, sin, cos, half_width, half_depth, distance, 0.0))
    return rows  # type: ignore[return-value]


def _rocks(ground: Ground, start: Point, furthest: float) -> NDArray[np.void]:
    """The convex pieces of terrain in range, nearest first."""
    x, y = start
    window = shapely.box(x - furthest, y - furthest, x + furthest, y + furthest)

    def pieces(rock: Terrain) -> Floats:
        if rock._points > _SMALL_TERRAIN:
            return quadrilaterals(rock.shape.intersection(window))
        return ground.kept(("pieces", rock.name), lambda: quadrilaterals(rock.shape))

    found = [pieces(rock) for rock in ground.rocks(window)]
    if not sum(map(len, found)):
        return np.empty(0, kernel.ROCK)
    corners = np.concatenate(found) - start
    sides = np.roll(corners, -1, axis=1) - corners
    # A triangle's doubled corner makes a side of no length, which takes the next one's normal.
    sides[:, 2] = np.where(sides[:, 2].any(axis=1, keepdims=True), sides[:, 2], sides[:, 3])
    normals = sides[..., ::-1] * (1, -1) / np.linalg.norm(sides, axis=2, keepdims=True)
    middles = (corners.min(axis=1) + corners.max(axis=1)) / 2
    rocks = np.empty(len(corners), kernel.ROCK)
    rocks["xs"], rocks["ys"] = corners[..., 0], corners[..., 1]
    rocks["normal_x"], rocks["normal_y"] = normals[..., 0], normals[..., 1]
    rocks["offset"] = (normals * corners).sum(axis=2)
    rocks["x"], rocks["y"] = middles.T
    rocks["radius"] = np.linalg.norm(corners - middles[:, None], axis=2).max(axis=1)
    rocks["distance"] = shapely.distance(shapely.polygons(corners), shapely.Point(0, 0))
    rocks = rocks[rocks["distance"] <= furthest]
    return rocks[np.argsort(rocks["distance"], kind="stable")]
