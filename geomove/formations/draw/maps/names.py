"""Where the name of each thing on a map may go. Lengths are in mm of paper."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geomove.core.draw.look import Look
from geomove.core.names import folded
from geomove.core.words import Message
from geomove.formations.draw import shapes
from geomove.formations.draw.maps.lettering import Label, Lettering, Offer, hung, wordings
from geomove.formations.draw.maps.pen import Type, said
from geomove.formations.draw.maps.symbols import arrives_later
from geomove.formations.draw.scenery.hues import chosen_colour, hues_of
from geomove.formations.draw.scenery.markers import Livery, deploys
from geomove.formations.draw.scenery.patterns import inside, leftward, round_the_edge, unit
from geomove.formations.draw.scenery.samples import KIND_NAMES
from geomove.formations.draw.scenery.sketch import scaled
from geomove.formations.draw.scenery.terrain import own_ground
from geomove.formations.model.geometry import Floats
from geomove.formations.model.outlines import centre_line
from geomove.formations.model.pieces import Formation, footprint
from geomove.formations.model.position import Position
from geomove.formations.model.terrain import Terrain

_NUMBERED = re.compile(r"(.*\S)\s+\d+")
_VILLAGE = 0.12  # of the table: the widest gap between pieces that share a name
_NEIGHBOURS = 8  # the widest gap between formations that vie for room
_MOST_TERRAIN = 60
_CLOSE = 0.6  # the least gap between a formation and its name
_PLAINLY_NEARER = 0.8  # by which a name is nearer its own formation than another
_MOST_STAGGER = 2.6  # by which a name stands back to be in a row
_FURTHER = np.array([0, 1.4, 3, 5.5, 8.5, 12])  # than the usual place
_WORST_FOR_A_ZONE = 90  # the cost past which it goes unnamed
_SLIDES = np.array([0, 0.25, -0.25, 0.55, -0.55, 0.95, -0.95])  # shares of half its size


class Naming(NamedTuple):
    """The room that names leave, a line to each that is astray, and their mean cost."""

    lettering: Lettering
    leaders: list[BaseGeometry]
    left_out: int
    cost: float


def name_formations(
    room: Lettering,
    sides: Mapping[str, Livery],
    scale: float,
    gap: float,
    names: Mapping[Formation, str],
    size: float,
) -> Naming:
    """Behind each for choice, `gap` clear of it. The `room` is left as it was."""
    lettering, leaders, costs, formations = room.copy(), [], [], list(names)
    tree = shapely.STRtree(scaled([formation.body for formation in formations], scale))
    crowding = np.bincount(tree.query(tree.geometries, "dwithin", _NEIGHBOURS)[0])
    for index in np.argsort(-crowding, kind="stable"):  # those with least choice go first
        formation, body = formations[index], tree.geometries[index]
        face = Type(size, sides[formation.side].words, bold=True)
        gaps = _gaps(formation, formations, scale, gap)
        offers = []
        for label, cost in wordings(face, names[formation]):
            if arrives_later(formation):
                turn = said(Message("turn {turn}", turn=formation.arrives))
                label = Label((*label.lines, (turn, Type(size, face.colour, italic=True))))
            if crowding[index] > 1:  # it should not take the room of its neighbours' names
                cost += 0.8 * max(2 * label.half[0] - formation.width * scale - 3, 0)
            for offer in _round_formation(label, formation, scale, gaps):
                astray = _astray(offer, body, tree, max(gaps))
                offers.append(offer._replace(costs=cost + offer.costs + 9 * astray))
        if (place := lettering.best(offers)) is None:
            continue
        chosen = Offer(place.label, place.centre[None], 0, place.angle)
        if _astray(chosen, body, tree, max(gaps))[0] >= 1:
            tip = shapely.shortest_line(place.box, body.centroid).coords[0]
            leaders.append(shapely.shortest_line(shapely.Point(tip), body))
            lettering.avoid_line(leaders[-1], 12, busy=False)
        lettering.take(place, formation.name)
        costs.append(place.cost)
    left_out = len(names) - len(costs)
    return Naming(lettering, leaders, left_out, (sum(costs) + 100 * left_out) / len(names))


def _gaps(
    formation: Formation, others: Iterable[Formation], scale: float, gap: float
) -> tuple[float, float]:
    """How far its name stands from it: alone, and in a row with those of the rest of its line."""
    pose, gap = footprint(formation).pose, _CLOSE if arrives_later(formation) else gap
    level = [other for other in others if other.facing == formation.facing]
    ahead = pose.seen(np.array([other.at for other in level]))[:, 1] * scale
    deeper = np.array([other.depth - formation.depth for other in level]) * scale - ahead
    return gap, gap + float(deeper[(np.abs(ahead) < 1) & (deeper < _MOST_STAGGER)].max())


def _round_formation(
    label: Label, formation: Formation, scale: float, gaps: tuple[float, float]
) -> Iterator[Offer]:
    """Off each of its edges; and on end behind it, if it faces a side of the table."""
    pegs, (alone, in_row) = np.array(shapes.pegs(formation)), gaps
    distances = np.array([in_row, _CLOSE, *(alone + _FURTHER)])
    dislikes = np.array([-2, 1.5 * (alone - _CLOSE), *(1.3 * _FURTHER)])
    edge, step, slide = (a.ravel() for a in np.meshgrid(range(4), range(len(distances)), _SLIDES))
    ways = pegs[edge, 2:]
    out = distances[step] + 1.2 * (edge == 3)  # its front has a point
    costs = np.array([0, 7, 7, 6])[edge] + dislikes[step] + 13 * np.abs(slide)
    for angle in (0, 90) if abs(pegs[0, 2]) > 0.95 else (0,):
        half = label.half[::-1] if angle else label.half
        aside = leftward(ways) * (slide * (np.abs(ways[:, ::-1]) @ half))[:, None]
        centres = hung(half, pegs[edge, :2] * scale, ways, out) + aside
        kept = edge == 0 if angle else np.s_[:]
        yield Offer(label, centres[kept], costs[kept] + 5 * bool(angle), angle)


def _astray(offer: Offer, body: Any, tree: shapely.STRtree, gap: float) -> Any:
    """1 where a name would be far from its `body` or nearer another, and less if close to one."""
    half = offer.label.half[::-1] if offer.angles else offer.label.half
    boxes: Any = shapely.box(*(offer.centres - half).T, *(offer.centres + half).T)
    nearest = tree.geometries[tree.nearest(shapely.points(offer.centres))]
    own = shapely.distance(boxes, body)
    near, other = tree.query(boxes, "dwithin", own + _PLAINLY_NEARER)
    rivals = tree.geometries[other]
    lead = (shapely.distance(boxes[near], rivals) - own[near]) / _PLAINLY_NEARER
    doubt = np.zeros(len(own))
    np.maximum.at(doubt, near, np.clip(1 - lead, 0, 0.7) * (rivals != body))
    return np.where((own > gap + 2.6) | (nearest != body), 1, doubt)


def name_zone(lettering: Lettering, zone: BaseGeometry, side: str, livery: Livery) -> None:
    """In a back corner for choice; on end if it is tall; by the side's name if room is short."""
    zone = zone & shapely.box(*lettering.frame)
    if not zone.area:
        return
    spread, room, bounds = _all_over(zone), zone.buffer(-0.5), np.reshape(zone.bounds, (2, 2))
    (left, bottom, right, top), (_, low, _, high) = zone.bounds, lettering.frame
    corner = left, top if top + bottom >= low + high - 2 else bottom
    forms = [(deploys(side), 0), (side, 14)]
    angles = [0, 90] if top - bottom > right - left else [0]
    offers = []
    for (words, dislike), size, angle in product(forms, (7.5, 6), angles):
        for label, cost in wordings(Type(size, livery.words, bold=True), said(words).upper(), 50):
            label = label._replace(margin=0.5)
            cost += dislike + 2 * (7.5 - size) + 6 * bool(angle)
            inset = (label.half[::-1] if angle else label.half) + (1.4, 0.6)
            points = np.clip(spread, bounds[0] + inset, bounds[1] - inset)
            astray = 0.03 * np.linalg.norm((points - corner) * (1, 3), axis=1)
            overhang = _overhang(label, points, angle, room)
            offers.append(Offer(label, points, cost + astray + 150 * overhang, angle))
    if (place := lettering.best(offers)) and place.cost < _WORST_FOR_A_ZONE:
        lettering.take(place._replace(label=place.label._replace(margin=0)), deploys(side))


def name_spot(lettering: Lettering, spot: BaseGeometry, name: str, face: Type) -> None:
    offers = [_beside(label, spot, cost) for label, cost in wordings(face, said(name))]
    lettering.take(lettering.best(offers), name)


def name_terrain(lettering: Lettering, look: Look, position: Position, scale: float) -> None:
    """Each name is on its piece or along it if there is room, and otherwise beside it."""
    frame, named = shapely.box(*lettering.frame), []
    for name, pieces in _named(position.terrain, _VILLAGE * max(position.size)):
        ground = shapely.union_all([own_ground(position, piece) for piece in pieces])
        if (ground := scaled(ground, scale) & frame).area:
            named.append((ground, name, pieces))
    # The smallest have least choice, and go first. Past a point, names would hide the map.
    named = sorted(named, key=lambda entry: entry[0].area)[-_MOST_TERRAIN:]
    for ground, name, (piece, *others) in named:
        colour = (
            hues_of(look, piece.kind, chosen_colour(look, piece)).words if piece.kind else look.ink
        )
        offers = []
        for smaller in (0, 1.25):
            for label, cost in wordings(Type(8.25 - smaller, colour, italic=True), said(name)):
                cost += 4 * smaller
                offers.append(_beside(label, ground.convex_hull if others else ground, cost + 14))
                if piece.line is not None and not others and len(label.lines) == 1:
                    offers += _along(label, piece, scale, ground, cost)
                if not others:
                    offers.append(_within(label, ground, cost))
        lettering.take(lettering.best(offers), name)


def _named(terrain: Sequence[Terrain], gap: float) -> Iterator[tuple[str, list[Terrain]]]:
    """Pieces that stand together as "Aireby 1" and "Aireby 2" share one name.

    One that is only named after its kind needs none.
    """
    families: dict[tuple[str, str | None], list[Terrain]] = {}
    for piece in terrain:
        stem = found[1] if (found := _NUMBERED.fullmatch(piece.name)) else piece.name
        families.setdefault((stem, piece.kind), []).append(piece)
    for (stem, kind), pieces in families.items():
        after_kind = kind is not None and folded(stem) in (kind, folded(said(KIND_NAMES[kind])))
        if after_kind and (len(pieces) > 1 or stem == pieces[0].name):  # "Hill 203" is a name
            continue
        spread = shapely.buffer([piece.shape for piece in pieces], gap / 2, quad_segs=2)
        if len(pieces) > 1 and isinstance(shapely.union_all(spread), shapely.Polygon):
            yield stem, pieces
        else:
            yield from ((piece.name, [piece]) for piece in pieces)


def _within(label: Label, ground: BaseGeometry, cost: float) -> Offer:
    points = _all_over(ground)
    overhang = _overhang(label, points, 0, ground.buffer(-0.8, quad_segs=2))
    middle = max(shapely.get_parts(ground), key=shapely.area).centroid.coords[0]
    astray = np.linalg.norm(points - middle, axis=1) / np.sqrt(ground.area)
    hiding = max(4 * (label.half + 1).prod() / ground.area - 0.35, 0)  # of a small piece
    return Offer(label, points, cost + 90 * hiding + 7 * np.minimum(astray, 1) + 60 * overhang)


def _beside(label: Label, ground: BaseGeometry, cost: float) -> Offer:
    """Centred under it or over it, for choice."""
    outline = ground.buffer(0.3, quad_segs=2)
    points, inward = round_the_edge(outline, max(1, outline.length / 150))
    centres = np.vstack([hung(label.half, points, -inward, gap) for gap in (0.2, 1.5, 3.5)])
    off = np.abs(centres - ground.centroid.coords[0]).min(axis=1)
    costs = np.repeat([0, 2, 6], len(points)) + np.minimum(0.4 * off, 4)
    return Offer(label, centres, cost + costs + np.tile(0.5 - 0.5 * inward[:, 1], 3))


def _along(label: Label, piece: Terrain, scale: float, ground: Any, cost: float) -> list[Offer]:
    """On a straight stretch of a river, a road or a wall; or by its side, if it is narrow."""
    assert piece.width is not None
    line, (length, height) = scaled(centre_line(piece), scale), label.half
    marks = np.linspace(length, line.length - length, 120 * (line.length > 2 * length))
    start, middle, end = (
        shapely.get_coordinates(line.interpolate(marks + by)) for by in (-length, 0, length)
    )
    centres, ways = (start + 2 * middle + end) / 4, unit(end - start)
    angles = (np.degrees(np.arctan2(ways[:, 1], ways[:, 0])) + 89) % 180 - 89
    bend = np.linalg.norm(centres - middle, axis=1)
    costs = cost + 6 * bend + np.abs(angles) / 25 + 4 * np.abs(marks / line.length - 0.5)
    costs += 40 * ~(inside(ground, start) & inside(ground, middle) & inside(ground, end))
    aside = leftward(ways) * (piece.width * scale / 2 + height + 0.3 + bend[:, None])
    offers = [Offer(label, centres + way * aside, costs + 7, angles) for way in (1, -1)]
    fits = piece.width * scale > 2 * height - 0.3
    return [Offer(label, centres, costs, angles), *offers] if fits else offers


def _all_over(shape: BaseGeometry) -> Floats:
    left, bottom, right, top = shape.bounds
    step = max(0.8, np.sqrt(shape.area / 900), (right - left) / 300, (top - bottom) / 300)
    points = np.mgrid[left:right:step, bottom:top:step].reshape(2, -1).T
    kept: Floats = points[inside(shape, points)]
    return kept


def _overhang(label: Label, centres: Floats, angle: float, room: BaseGeometry) -> Any:
    """The share of a label that is outside `room`, at each of `centres`."""
    return 1 - inside(room, label.points(centres, angle, 4)).mean(axis=1)
