"""A battle in words, as a player would tell it: who did what to whom, and no coordinates."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import shapely

from geomove.core.narration import Played
from geomove.core.text import trimmed
from geomove.core.words import Message, figures, joined, lines, listing
from geomove.formations.battle.events import Go, TurnStart
from geomove.formations.battle.fights import count_hits
from geomove.formations.battle.score import Points, Tally, leader, plain_points
from geomove.formations.battle.state import BattleState
from geomove.formations.model.pieces import Formation
from geomove.formations.model.position import position_of
from geomove.formations.table import Table

FILM_START = Message("The start")

# A move goes towards an enemy, or away, if this share of it is in that direction.
_MOSTLY = 0.5


@dataclass(frozen=True)
class Chapter:
    """One turn: its `start`, its `goes`, and the table `after` them, with the `score` then."""

    start: TurnStart
    goes: list[Go]
    after: Table
    score: Points

    @property
    def heading(self) -> str:
        return Message("Turn {turn}", turn=self.start.turn)


def chapters(state: BattleState) -> list[Chapter]:
    told, tally, opening, goes = [], Tally.begun(state.start), None, list[Go]()
    for event in state.events:
        tally = tally.after(event)
        if isinstance(event, Go):
            goes.append(event)
            continue
        if opening is not None:
            score = tally.score(event.before, state.terms.edition)
            told.append(Chapter(opening, goes, event.before, score))
        opening, goes = event, []
    return told + ([Chapter(opening, goes, state.table, state.score)] if opening else [])


def story(state: BattleState, reviewed: bool = False) -> str:
    """The whole battle, turn by turn; if `reviewed`, with the objections of the planners."""
    parts = [standing(state)]
    for chapter in chapters(state):
        goes = (line for go in chapter.goes for line in _with_remarks(go, reviewed))
        is_done = state.side is None or chapter.start.turn < state.turn.number
        closing = objectives_told(chapter.after) if is_done else []
        parts.append(
            lines(chapter.heading, [*opening(state, chapter.start), *goes, *closing], "  ")
        )
    return joined(parts, "\n")


def standing(state: BattleState) -> str:
    """Whose go it is or, once it is over, the result."""
    if (side := state.side) is None:
        return result(state)
    values = {"turn": state.turn.number, "turns": state.terms.turns, "side": side}
    if _shoots(state.start, side):
        return Message.plural(
            "Turn {turn} of {turns}: {side} to go, with {count} order left",
            "Turn {turn} of {turns}: {side} to go, with {count} orders left",
            count=len(state.turn.allowing(side, "move", "shoot")), **values,
        )  # fmt: skip
    return Message.plural(
        "Turn {turn} of {turns}: {side} to go, with {count} move left",
        "Turn {turn} of {turns}: {side} to go, with {count} moves left",
        count=len(state.turn.allowing(side, "move")), **values,
    )  # fmt: skip


def result(state: BattleState) -> str:
    turns = state.turn.number
    if (winner := state.winner) is None:
        return Message.plural(
            "A draw after {count} turn", "A draw after {count} turns", count=turns
        )
    return Message.plural(
        "Victory for {side} after {count} turn, with a score of {score}",
        "Victory for {side} after {count} turns, with a score of {score}",
        count=turns, side=winner, score=plain_points(state.score[winner]),
    )  # fmt: skip


def score_told(score: Points) -> str:
    points = (joined([side, signed(value)], " ") for side, value in score.items())
    return Message("Score: {scores}", scores=joined(points))


def signed(points: Fraction) -> str:
    sign = "+" if points > 0 else "−" if points < 0 else ""
    return figures(sign + trimmed(float(abs(points))))


def opening(state: BattleState, start: TurnStart) -> list[str]:
    """Who arrives at the start of a turn, and what its order dice allow."""

    def allowed(side: str, rolls: tuple[int, ...]) -> str:
        faces = [state.terms.order_die[face - 1] for face in rolls]
        values = {"side": side, "formations": len(rolls), "moves": sum("move" in f for f in faces)}
        if _shoots(start.after, side):
            shots = sum("shoot" in face for face in faces)
            return Message(
                "{side} may move {moves} of {formations} (or shoot with {shots})",
                shots=shots, **values,
            )  # fmt: skip
        return Message("{side} may move {moves} of {formations}", **values)

    shares = (allowed(side, rolls) for side, rolls in start.rolls.items() if rolls)
    arrivals = (Message("{name} arrives.", name=newcomer.name) for newcomer in start.newcomers)
    return [*arrivals, Message("Orders: {orders}.", orders=listing(shares))]


def objectives_told(table: Table) -> list[str]:
    """A sentence on who holds the objectives, if any is held."""
    held: dict[str, list[str]] = {}
    for objective in table.objectives:
        if side := table.holder(objective.name):
            held.setdefault(side, []).append(objective.name)
    clauses = [
        Message("{side} holds {objectives}", side=side, objectives=listing(names))
        for side, names in held.items()
    ]
    return [Message("Objectives: {held}.", held=joined(clauses, "; "))] if clauses else []


def summary(state: BattleState) -> str:
    """The shape of the battle, in a sentence or two."""
    if not (fights := [(go, go.fight) for go in state.goes if go.fight]):
        shots = any(go.play.action == "shoot" for go in state.goes)
        return Message("The armies never close.") if shots else Message("No blow is struck.")
    go, fight = fights[0]
    told = [
        Message(
            "The armies meet in turn {turn}, when {name} attacks {target}.",
            turn=go.turn, name=fight.attacker, target=fight.defender,
        )
    ]  # fmt: skip
    removed: Counter[str] = Counter()
    for go in state.goes:
        for name, count in go.lost.items():
            removed[go.enemy_of(name)] += count
    for name, count in removed.most_common(1):
        told.append(
            Message.plural(
                "{name} does the most harm, costing the enemy {count} base.",
                "{name} does the most harm, costing the enemy {count} bases.",
                count=count, name=name,
            )
        )  # fmt: skip
    return joined(told, " ")


def lead_told(score: Points) -> str:
    if (side := leader(score)) is None:
        return Message.within("a battle's score", "level")
    return joined([side, signed(score[side])], " ")


def sentences(go: Go) -> list[str]:
    """A go in a few sentences: the move or the shot, then the fight and the losses."""
    return [_deed(go), *_hits(go), *_fight(go), *(_loss(go, p) for p in go.losses), *_forced(go)]


def go_told(go: Go) -> str:
    return joined(sentences(go), " ")


def captions(state: BattleState) -> dict[int, str]:
    """For a film, the words over each play of the battle's record that it shows, by number."""
    told: list[str] = []
    for event in state.events:
        heading = Message("Turn {turn}", turn=event.turn)
        if isinstance(event, TurnStart):
            told += [lines(heading, [words]) for words in opening(state, event)[:-1]]
            continue
        deed, *outcome = sentences(event)
        words = [lines(heading, [deed, joined(outcome, " ")])] * len(event.played)
        told += [lines(heading, [deed]), *words[1:]] if event.move and event.losses else words
    return dict(enumerate(told, len(state.record.plays) - len(told) + 1))


def _shoots(table: Table, side: str) -> bool:
    return any(formation.range for formation in table.formations if formation.side == side)


def _with_remarks(go: Go, reviewed: bool) -> Iterator[str]:
    yield go_told(go)
    remarks = [p.objection.text for p in go.played if reviewed and p.objection]
    if go.play.note:
        remarks.append(Message("Note: {note}", note=go.play.note.replace("\n", "\n    ")))
    yield from (joined(["  ", remark], "") for remark in remarks)


def _deed(go: Go) -> str:
    if go.name is None:
        return Message("{side} passes.", side=go.side)
    table, verdict = go.before, go.verdict
    who = {"name": go.name, "target": go.target}
    if go.play.action == "shoot":
        return Message("{name} shoots at {target}.", **who)
    if go.fell_short:
        rolls = joined(go.rolls, " + ")
        return Message(
            "{name} tries to charge {target}, but rolls only {rolls}.", rolls=rolls, **who
        )
    if go.target is not None and verdict.counter_charge:
        return Message("{name} counter-charges {target}.", **who)
    if go.charged:
        edge = go.fight.side_attacked if go.fight else "front"
        if edge == "rear":
            return Message("{name} charges {target} in the rear.", **who)
        if edge in ("left", "right"):
            return Message("{name} charges {target} in the flank.", **who)
        return Message("{name} charges {target}.", **who)
    if go.target is not None:
        return Message("{name} attacks {target} where it stands.", **who)
    if not go.moved:
        return Message("{name} stands firm.", name=verdict.name)
    return march_told(table, table[verdict.name], verdict.end)


def march_told(table: Table, start: Formation, end: Formation) -> str:
    """A simple move, by what it does about an objective or the nearest enemy."""
    for objective in table.objectives:
        spot = shapely.Point(objective.at)
        if end.body.distance(spot) <= objective.radius < start.body.distance(spot):
            return Message("{name} reaches {objective}.", name=start.name, objective=objective.name)
    way = math.dist(*(formation.body.centroid.coords[0] for formation in (start, end)))
    if way < start.width / 4:
        return Message("{name} changes position.", name=start.name)
    enemies = [other for other in table.formations if other.side != start.side]
    who = {"name": start.name, "way": position_of(table).units.short(way, places=1)}
    if not enemies:
        return Message("{name} moves {way} across the field.", **who)
    nearest, left = (min(enemies, key=lambda e: e.body.distance(f.body)) for f in (end, start))

    def gained_on(enemy: Formation) -> float:
        return enemy.body.distance(start.body.centroid) - enemy.body.distance(end.body.centroid)

    if gained_on(nearest) > _MOSTLY * way:
        return Message("{name} advances {way} on {enemy}.", enemy=nearest.name, **who)
    if gained_on(left) < -_MOSTLY * way:
        return Message("{name} falls back {way} from {enemy}.", enemy=left.name, **who)
    return Message("{name} moves {way} across the field.", **who)


def _hits(go: Go) -> Iterator[str]:
    if go.play.action == "shoot":
        if hits := count_hits(go.rolls, go.before[go.name or ""].hits_on):
            yield Message.plural("It scores {count} hit.", "It scores {count} hits.", count=hits)
        else:
            yield Message("It misses.")


def _fight(go: Go) -> Iterator[str]:
    if (fight := go.fight) is None or fight.lost:
        return
    if not fight.rolls:
        yield (
            Message("{name} wins.", name=fight.winner)
            if fight.loser
            else Message("Neither gives way.")
        )
        return
    fewer, more = sorted(fight.hits)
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


def _loss(go: Go, loss: Played) -> str:
    name, flight = loss.names[0], loss.verdict
    if name not in loss.after:
        if flight is not None and flight.reason == "no-way-out":
            return Message("{name} is cut off and destroyed.", name=name)
        return Message("{name} is wiped out.", name=name)
    if flight is None:
        return Message.plural(
            "{name} loses {count} base.", "{name} loses {count} bases.",
            count=go.lost[name], name=name,
        )  # fmt: skip
    return Message.plural(
        "{name} loses {count} base and flees.", "{name} loses {count} bases and flees.",
        count=flight.removed, name=name,
    )  # fmt: skip


def _forced(go: Go) -> Iterator[str]:
    verdicts = [go.verdict] * (go.play.forced and not go.fell_short)
    for verdict in (*verdicts, *(loss.verdict for loss in go.losses if loss.play.forced)):
        faults = joined(verdict.violations, "; ")
        yield Message("The players let it stand, though {faults}.", faults=faults)
