"""A battle in words, as a player would tell it: who did what to whom, and no coordinates."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from geomove.core.words import Message, joined, lines, listing, quantity
from geomove.formations.battle.events import Go, Orders
from geomove.formations.battle.fights import edge_struck, hits
from geomove.formations.battle.state import BattleState, bases, leader, score
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import position_of
from geomove.formations.table import Table

# A move goes towards an enemy, or away, if this share of it is in that direction.
_MOSTLY = 0.5


@dataclass(frozen=True)
class Chapter:
    """One turn: its `orders`, its `goes`, and the table `before` and `after` them."""

    orders: Orders
    goes: list[Go]
    before: Table
    after: Table

    @property
    def heading(self) -> str:
        return Message("Turn {turn}", turn=self.orders.turn)


def chapters(state: BattleState) -> list[Chapter]:
    told, table, goes = [], state.start, state.goes
    for orders in (event for event in state.events if isinstance(event, Orders)):
        own = [go for go in goes if go.turn.number == orders.turn]
        states = [table, *(played.after for go in own for played in go.played)]
        told.append(Chapter(orders, own, table, table := states[-1]))
    return told


def story(state: BattleState, reviewed: bool = False) -> str:
    """The whole battle, turn by turn; if `reviewed`, with the objections of the planners."""
    parts = [standing(state)]
    for chapter in chapters(state):
        goes = (line for go in chapter.goes for line in _with_remarks(go, reviewed))
        parts.append(lines(chapter.heading, [orders_told(state, chapter.orders), *goes], "  "))
    return joined(parts, "\n")


def standing(state: BattleState) -> str:
    """Whose go it is or, once it is over, the result."""
    if (side := state.side) is None:
        return result(state)
    return Message.plural(
        "Turn {turn} of {turns}: {side} to go, with {count} move left",
        "Turn {turn} of {turns}: {side} to go, with {count} moves left",
        count=state.turn.moves_left(side), turn=state.turn.number, turns=state.terms.turns,
        side=side,
    )  # fmt: skip


def result(state: BattleState) -> str:
    turns, scores = state.turn.number, score(state.start, state.table)
    if (winner := leader(scores)) is None:
        return Message.plural(
            "A draw after {count} turn", "A draw after {count} turns", count=turns
        )
    return Message.plural(
        "Victory for {side} after {count} turn, with a score of {score}",
        "Victory for {side} after {count} turns, with a score of {score}",
        count=turns, side=winner, score=scores[winner],
    )  # fmt: skip


def score_told(start: Table, now: Table) -> str:
    points = (joined([side, signed(value)], " ") for side, value in score(start, now).items())
    return Message("Score: {scores}", scores=joined(points))


def signed(points: int) -> str:
    return f"{points:+}".replace("-", "−") if points else "0"


def orders_told(state: BattleState, orders: Orders) -> str:
    faces = state.terms.order_die
    shares = (
        Message(
            "{side} may move {moves} of {formations}", side=side, formations=len(rolls),
            moves=sum("move" in faces[face - 1] for face in rolls),
        )
        for side, rolls in orders.rolls.items() if rolls
    )  # fmt: skip
    return Message("Orders: {orders}.", orders=listing(shares))


def summary(state: BattleState) -> str:
    """The shape of the battle, in a sentence or two."""
    if not (fights := [(go, go.fight) for go in state.goes if go.fight]):
        return Message("No blow is struck.")
    go, fight = fights[0]
    told = [
        Message(
            "The armies meet in turn {turn}, when {name} attacks {target}.",
            turn=go.turn.number, name=fight.attacker, target=fight.defender,
        )
    ]  # fmt: skip
    removed: Counter[str] = Counter()
    for go, fight in fights:
        if go.rout and fight.winner:
            removed[fight.winner] += (bases(go.rout.before) - bases(go.rout.after)).total()
    for name, count in removed.most_common(1):
        told.append(
            Message.plural(
                "{name} does the most harm, costing the enemy {count} base.",
                "{name} does the most harm, costing the enemy {count} bases.",
                count=count, name=name,
            )
        )  # fmt: skip
    return joined(told, " ")


def lead_told(start: Table, now: Table) -> str:
    if (side := leader(scores := score(start, now))) is None:
        return Message.within("a battle's score", "level")
    return joined([side, signed(scores[side])], " ")


def sentences(go: Go) -> list[str]:
    """A go in a few sentences: the move, then the fight and the rout."""
    return [_move(go), *_fight(go), *_rout(go), *_forced(go)]


def go_told(go: Go) -> str:
    return joined(sentences(go), " ")


def captions(state: BattleState) -> list[str]:
    """For a film, the words over each play of the battle's record."""
    told: list[str] = []
    for go in state.goes:
        heading, (deed, *outcome) = Message("Turn {turn}", turn=go.turn.number), sentences(go)
        whole = lines(heading, [deed, joined(outcome, " ")])
        told += [lines(heading, [deed]), whole] if go.rout else [whole] * len(go.played)
    return told


def _with_remarks(go: Go, reviewed: bool) -> Iterator[str]:
    yield go_told(go)
    remarks = [p.objection.text for p in go.played if reviewed and p.objection]
    if go.play.note:
        remarks.append(Message("Note: {note}", note=go.play.note.replace("\n", "\n    ")))
    yield from (joined(["  ", remark], "") for remark in remarks)


def _move(go: Go) -> str:
    if go.move is None:
        return Message("{side} passes.", side=go.side)
    table, verdict = go.move.before, go.move.verdict
    who = {"name": verdict.name, "target": go.target}
    if go.fell_short:
        rolls = joined(go.play.arguments["rolls"], " + ")
        return Message(
            "{name} tries to charge {target}, but rolls only {rolls}.", rolls=rolls, **who
        )
    if go.charged:
        if (edge := edge_struck(verdict)) == "rear":
            return Message("{name} charges {target} in the rear.", **who)
        if edge in ("left", "right"):
            return Message("{name} charges {target} in the flank.", **who)
        return Message("{name} charges {target}.", **who)
    if go.target is not None:
        return Message("{name} attacks {target} where it stands.", **who)
    if not go.moved:
        return Message("{name} stands firm.", name=verdict.name)
    return _march(table, table[verdict.name], verdict.end)


def _march(table: Table, start: Formation, end: Formation) -> str:
    """A simple move, by what it does about the nearest enemy."""
    way = math.dist(*(formation.body.centroid.coords[0] for formation in (start, end)))
    if way < start.width / 4:
        return Message("{name} changes position.", name=start.name)
    enemies = [other for other in table.formations if other.side != start.side]
    nearest, left = (min(enemies, key=lambda e: e.body.distance(f.body)) for f in (end, start))
    units = position_of(table).units
    who = {"name": start.name, "way": quantity(units.from_ud(way), units.unit, 1)}

    def gained_on(enemy: Formation) -> float:
        return enemy.body.distance(start.body.centroid) - enemy.body.distance(end.body.centroid)

    if gained_on(nearest) > _MOSTLY * way:
        return Message("{name} advances {way} on {enemy}.", enemy=nearest.name, **who)
    if gained_on(left) < -_MOSTLY * way:
        return Message("{name} falls back {way} from {enemy}.", enemy=left.name, **who)
    return Message("{name} moves {way} across the field.", **who)


def _fight(go: Go) -> Iterator[str]:
    if (fight := go.fight) is None:
        return
    if not fight.rolls:
        yield (
            Message("{name} wins.", name=fight.winner)
            if fight.loser
            else Message("Neither gives way.")
        )
        return
    fewer, more = sorted(map(hits, fight.rolls))
    if fight.loser is None:
        yield Message.plural(
            "Neither gives way, with {count} hit each.",
            "Neither gives way, with {count} hits each.",
            count=more,
        )
    else:
        yield Message.plural(
            "{name} wins by {count} hit to {fewer}.",
            "{name} wins by {count} hits to {fewer}.",
            count=more, name=fight.winner, fewer=fewer,
        )  # fmt: skip


def _rout(go: Go) -> Iterator[str]:
    if go.rout is None:
        return
    name, flight = go.rout.names[0], go.rout.verdict
    if not go.destroyed:
        yield Message.plural(
            "{name} loses {count} base and flees.",
            "{name} loses {count} bases and flees.",
            count=flight.removed, name=name,
        )  # fmt: skip
    elif flight is not None and flight.reason == "no-way-out":
        yield Message("{name} is cut off and destroyed.", name=name)
    else:
        yield Message("{name} is wiped out.", name=name)


def _forced(go: Go) -> Iterator[str]:
    for played in go.played:
        if played.play.forced:
            yield Message(
                "The players let it stand, though {faults}.",
                faults=joined(played.verdict.violations, "; "),
            )
