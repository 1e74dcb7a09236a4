"""The two other ways to say where a formation stands: `front` and `against`."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Annotated, Any

from pydantic import PlainValidator

from geomove.core import limits
from geomove.core.checked import Checked, checked, field_names, unknown_key
from geomove.core.errors import BadSetup, Fault, UnknownName
from geomove.core.fields import Name, one_of, read_list
from geomove.core.text import brief
from geomove.formations.model.geometry import Point, Pose, bearing
from geomove.formations.model.measured import Gap
from geomove.formations.model.pieces import Formation, footprint, placed
from geomove.formations.model.units import Units, read_length, read_point

# The bearing out through each side of a formation, from its facing, in the order of ties.
EDGES = {"front": 0, "rear": 180, "left": 270, "right": 90}
_PLACINGS = ("front", "against")
# How far a taped front may differ from the true one: in UD, or as a share if that is more.
_TAPE_ERROR, _TAPE_SHARE = 0.25, 0.1


@checked
class Against(Checked):
    """Facing an `edge` of another formation, `gap` from it and `offset` to one's own right."""

    formation: Name
    edge: Annotated[str, one_of(*EDGES)] = "front"
    offset: Annotated[float, PlainValidator(read_length)] = 0.0
    gap: Gap = 0.0


def edge_middle(formation: Formation, edge: str) -> Pose:
    """The middle of one side of the bounding rectangle, facing out."""
    across = {"left": -0.5, "right": 0.5}.get(edge, 0) * formation.width
    back = {"front": 0, "rear": 1}.get(edge, 0.5) * formation.depth
    return Pose(
        *footprint(formation).pose.moved(across, -back).point, formation.facing + EDGES[edge]
    )


def edge_length(formation: Formation, edge: str) -> float:
    return formation.width if edge in ("front", "rear") else formation.depth


def edge_ends(formation: Formation) -> dict[str, tuple[Point, Point]]:
    """The two ends of each side of the bounding rectangle, in the order of ties."""
    shape = footprint(formation)
    left_rear, right_rear, right_front, left_front = shape.pose.corners(shape.frame)
    return {
        "front": (left_front, right_front),
        "rear": (left_rear, right_rear),
        "left": (left_rear, left_front),
        "right": (right_rear, right_front),
    }


def built_in_place(
    build: Callable[..., Formation],
    fields: Mapping[str, Any],
    find: Callable[[str], Formation],
    units: Units,
) -> Formation:
    """The formation that `build` makes of `fields`, which may hold `front` or `against`."""
    key = next((key for key in _PLACINGS if key in fields), None)
    if key is None:
        return _built(build, fields)
    rest = {name: value for name, value in fields.items() if name != key}
    clash = sorted({"at", "facing", "against"} & rest.keys())
    rest.pop("against", None)
    formation = _built(build, rest | {"at": (0, 0), "facing": 0})
    entry, value = f"formation {formation.name!r}", fields[key]
    if clash:
        fix = "Give 'at' and 'facing', or 'front', or 'against': only one of the three."
        raise BadSetup(Fault(f"stands beside {clash[0]!r}", entry, key, fix))
    try:
        pose = _taped(formation, value, units) if key == "front" else _against(value, find)
    except BadSetup as error:
        inner = (Fault(f.problem, entry, f"{key}.{f.field}", f.fix) for f in error.faults)
        raise BadSetup(inner) from None
    except (ValueError, UnknownName) as error:
        raise BadSetup(Fault(f"is {brief(value)}", entry, key, str(error))) from None
    return placed(formation, pose)


def _built(build: Callable[..., Formation], fields: Mapping[str, Any]) -> Formation:
    """A Formation knows nothing of `front` and `against`, but a mistyped key may be one."""
    try:
        return build(**fields)
    except BadSetup as error:
        known = [*field_names(Formation), *_PLACINGS]
        raise BadSetup(
            fault if fault.field in known else unknown_key(fault.field, known, fault.entry)
            for fault in error.faults[: limits.FAULTS]
        ) from None


def _taped(formation: Formation, value: object, units: Units) -> Pose:
    fix = "Give its left and right front corners, as [[x, y], [x, y]]."
    (x0, y0), (x1, y1) = map(read_point, read_list(value, fix, 2))
    length, width = math.hypot(x1 - x0, y1 - y0), formation.width
    if not length or abs(length - width) > max(_TAPE_ERROR, _TAPE_SHARE * width):
        raise ValueError(
            f"Those corners are {units.said(length)} apart, but its front is {units.said(width)}"
            " wide. Measure again, or correct 'files' or 'base'."
        )
    return Pose((x0 + x1) / 2, (y0 + y1) / 2, bearing(y0 - y1, x1 - x0))


def _against(value: object, find: Callable[[str], Formation]) -> Pose:
    if not isinstance(value, Mapping):
        raise ValueError('Give keys and values, such as { formation = "Wolves", edge = "left" }.')
    against = Against(**{str(key): item for key, item in value.items()})
    edge = edge_middle(find(against.formation), against.edge)
    return Pose(*edge.moved(-against.offset, against.gap).point, edge.facing + 180)
