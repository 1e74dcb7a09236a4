"""The bases that a formation loses; what a flight costs, and which way it goes."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import shapely

from geomove.core.errors import BadArgument
from geomove.core.frozen import trusted_copy
from geomove.core.text import listed
from geomove.formations.model import layouts
from geomove.formations.model.contacts import bases_near, edge_met
from geomove.formations.model.geometry import TOLERANCE, Pose
from geomove.formations.model.pieces import Formation, footprint, placed
from geomove.formations.model.placing import EDGES, edge_middle
from geomove.formations.model.position import Position

_OPPOSITE = {"front": "rear", "rear": "front", "left": "right", "right": "left"}


@dataclass(frozen=True)
class Losses:
    """`mover` flees from `threat`, which is at its `edge`. The bases `lost` cost it `panic`."""

    mover: Formation
    engaged: tuple[str, ...]
    threat: Formation
    edge: str
    lost: tuple[shapely.Polygon, ...] = field(hash=False)  # slow to hash
    survivors: Formation | None
    panic: int

    @cached_property
    def runner(self) -> Formation:
        """The survivors where they stand, taken as a formation that faces the way out."""
        assert self.survivors is not None
        layout, base = self.survivors.layout, self.survivors.base
        for _ in range(EDGES[_OPPOSITE[self.edge]] // 90):
            layout, base = layouts.faced_right(layout), (base[1], base[0])
        way_out = edge_middle(self.survivors, _OPPOSITE[self.edge])
        return placed(_reshaped(self.survivors, layout, base=base), way_out)

    @property
    def own_front(self) -> Pose:
        """The middle of the survivors' own front, and its facing, in the runner's axes."""
        return footprint(self.carried(placed(self.runner, Pose(0, 0, 0)))).pose

    def carried(self, landed: Formation) -> Formation:
        """The survivors with their own front again, once the runner has `landed`."""
        assert self.survivors is not None
        back = -EDGES[_OPPOSITE[self.edge]] % 360
        own_front = next(edge for edge, angle in EDGES.items() if angle == back)
        return placed(self.survivors, edge_middle(landed, own_front))


def flight_losses(position: Position, mover: Formation, away_from: Formation | None) -> Losses:
    return position.memo(("losses", mover, away_from), lambda: _losses(position, mover, away_from))


def _losses(position: Position, mover: Formation, away_from: Formation | None) -> Losses:
    engaged = position.engaged(mover)
    if not engaged:
        gap = position.units.said(position.rules.engage_gap)
        raise BadArgument(f"{mover.name} cannot flee: no enemy is less than {gap} from it.")
    names = tuple(enemy.name for enemy, _ in engaged)
    if away_from and away_from.name not in names:
        raise BadArgument(
            f"{mover.name} is not engaged with {away_from.name}. Name {listed(names, 'or')}."
        )
    rules = position.rules
    if rules.flight_contact == "nearest":
        furthest = min(gap for _, gap in engaged) + rules.contact_slack + TOLERANCE
        engaged = [(enemy, gap) for enemy, gap in engaged if gap <= furthest]
    within = {enemy.name: gap + rules.contact_slack + TOLERANCE for enemy, gap in engaged}

    def in_contact(formation: Formation, other: Formation, enemy: Formation) -> list[bool]:
        return bases_near(formation, other, within[enemy.name])

    def menace(enemy: Formation) -> tuple[int, bool]:
        return sum(in_contact(enemy, mover, enemy)), enemy == away_from

    enemies, cells = [enemy for enemy, _ in engaged], layouts.cells(mover.layout)
    threat = max(enemies, key=menace) if len(enemies) > 1 else enemies[0]
    touching = (in_contact(mover, enemy, enemy) for enemy in enemies)
    gone = [row == 0 or any(met) for (row, _), *met in zip(cells, *touching, strict=True)]
    lost = tuple(base for base, is_gone in zip(mover.bases, gone, strict=True) if is_gone)
    left = {cell for cell, is_gone in zip(cells, gone, strict=True) if not is_gone}
    edge = edge_met(mover, threat, within[threat.name])
    panic = rules.panic_per_base * len(lost)
    return Losses(mover, names, threat, edge, lost, _survivors(mover, left, panic), panic)


def without_bases(formation: Formation, count: int) -> Formation | None:
    """It less so many bases, taken from the two ends of its rear row in turn, the right first."""
    in_order = []
    for row in reversed(range(formation.ranks)):
        held = [cell for cell in layouts.cells(formation.layout) if cell[0] == row]
        in_order += [held.pop(0 if turn % 2 else -1) for turn in range(len(held))]
    return _survivors(formation, set(in_order[count:]), panic=0)


def _survivors(mover: Formation, left: set[tuple[int, int]], panic: int) -> Formation | None:
    marks = tuple(
        "".join("X" if (row, column) in left else "." for column in range(mover.files))
        for row in range(mover.ranks)
    )
    layout, row, column = layouts.trimmed(marks)
    if not layout:
        return None
    across = (column + len(layout[0]) / 2 - mover.files / 2) * mover.base[0]
    reshaped = _reshaped(mover, layout, panic=mover.panic + panic)
    return placed(reshaped, footprint(mover).pose.moved(across, -row * mover.base[1]))


def _reshaped(formation: Formation, layout: layouts.Layout, **changes: object) -> Formation:
    return trusted_copy(
        formation, layout=layout, files=len(layout[0]), ranks=len(layout), **changes
    )
