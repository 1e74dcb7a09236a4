"""Why one play is better than another, in words.

The evaluation only guesses at attacks. So its guesses say where to look, and the planners have to
find a charge before a sentence speaks of it.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from geomove.core.narration import Played
from geomove.core.play import Play
from geomove.core.verdict import outcome
from geomove.core.words import Message, joined, number
from geomove.formations.battle import forecasts, story
from geomove.formations.battle.battle import Battle, fight_of, state_of
from geomove.formations.battle.events import Go
from geomove.formations.battle.fights import Fight, edge_struck, has_moved, side_attacked
from geomove.formations.model.position import position_of
from geomove.formations.results.shot import ShotVerdict
from geomove.formations.results.verdict import MoveVerdict
from geomove.formations.review.charges import open_charge, range_odds_told
from geomove.formations.review.wording import chance, how_often, signed
from geomove.formations.table import Table

# Of a go's loss, the share that a cause must account for to be worth a sentence.
_TELLING = 0.15
_NOTICEABLE = 0.1  # the least change in a chance that is worth one
_A_STEP = 1.0  # UD; a smaller advance on the enemy is not spoken of


class Point(NamedTuple):
    """One thing to say for or against a play, and its `weight` in points.

    It may rest on the verdict on an `attack` that could follow, or on an `objective`.
    """

    weight: float
    text: str
    attack: MoveVerdict | ShotVerdict | None = None
    objective: str | None = None


@dataclass(frozen=True)
class Variation:
    """A play that could be made in a `battle`, before any die falls."""

    battle: Battle
    play: Play

    @property
    def side(self) -> str:
        return self.battle.side or ""

    @cached_property
    def evaluation(self) -> Any:
        return self.battle.evaluate(self.play)

    @cached_property
    def verdict(self) -> Any:
        """The referee's, with the best dice for a charge's range; None for a pass."""
        table, arguments = self.battle.table, dict(self.play.arguments)
        if self.play.action == "pass":
            return None
        if self.play.action == "shoot":
            return table.check_shot(**arguments)
        arguments["shortest"] = math.inf if self.target else None
        return table.check(**arguments)

    @property
    def name(self) -> str | None:
        return None if self.verdict is None else self.verdict.name

    @property
    def target(self) -> str | None:
        named = self.play.arguments.get("target")
        return None if named is None else self.battle.table[named].name

    @property
    def moves(self) -> bool:
        return isinstance(self.verdict, MoveVerdict) and has_moved(self.verdict)

    @property
    def fights(self) -> bool:
        return isinstance(self.verdict, MoveVerdict) and edge_struck(self.verdict) is not None

    @property
    def shoots(self) -> bool:
        return isinstance(self.verdict, ShotVerdict)

    @cached_property
    def table(self) -> Table:
        """As its move leaves it, before any fight."""
        return outcome(self.verdict) if self.moves else self.battle.table

    @cached_property
    def worth(self) -> float:
        """The points that its own attack should take, less those that it should cost."""
        return _worth(self.battle, self.verdict) if self.fights or self.shoots else 0.0

    @property
    def deed(self) -> str:
        """The play as a battle's story would tell it."""
        before = self.battle.table
        go = Go(state_of(self.battle).turn, self.side, before, replace(self.play, forced=False))
        if isinstance(self.verdict, MoveVerdict):
            go = replace(go, move=Played(self.play, before, self.table, self.verdict))
        if self.fights:
            edge = self.side_attacked(self.verdict)
            go = replace(go, fight=Fight(go.name or "", go.target or "", None, side_attacked=edge))
        return story.sentences(go)[0]

    def side_attacked(self, charge: MoveVerdict) -> str:
        return side_attacked(charge, state_of(self.battle).terms.edition)

    def attack(self, name: str, target: str, by_shot: bool) -> Any:
        """The verdict on that attack once this play is made, or None if there is none."""
        position = position_of(self.table).next_turn
        if name not in position or target not in position:
            return None
        if by_shot:
            return position.table.check_shot(name, target) or None
        plan = open_charge(position, name, target)
        return plan and plan.verdict


def fault_and_merit(made: Variation, best: Variation, loss: float) -> tuple[Point, Point]:
    """The chief thing that is wrong with the play made, and what the best does in its place."""
    least = _TELLING * loss
    danger = next(_dangers(made, best, least), None)
    stakes = max(_objectives(made, best), default=None, key=lambda pair: pair[0].weight)
    pairs = [pair for pair in (danger, stakes) if pair and pair[0].weight >= least]
    faults = [*_own_faults(made, best), *(fault for fault, _ in pairs)]
    fault = max(faults, key=lambda point: point.weight, default=Point(0, ""))
    # The answer to that fault is told, whatever else the best play does.
    merits = [merit for each, merit in pairs if each is fault and merit.text]
    if best.target is not None:
        merits.insert(0, Point(loss, _attack_told(best, with_worth=made.target is not None)))
    if best.target is None or best.worth < made.worth:
        others = [*(m for _, m in pairs if m.text and m not in merits), *_threat(made, best, least)]
        merits += sorted(others, key=lambda point: -point.weight)[:1]
    if not merits:
        return fault, _lesser_merit(made, best)
    attack = next((merit.attack for merit in merits if merit.attack is not None), None)
    objective = next((merit.objective for merit in merits if merit.objective), None)
    return fault, Point(loss, joined((merit.text for merit in merits), " "), attack, objective)


def _own_faults(made: Variation, best: Variation) -> Iterator[Point]:
    """What is wrong with the play itself, whatever follows it."""
    battle = made.battle
    if made.name is None:
        count = len(state_of(battle).turn.allowing(made.side, "move", "shoot"))
        text = Message.plural(
            "That leaves {count} order unused.", "That leaves {count} orders unused.", count=count
        )
        yield Point(0, text)
    elif made.fights and _is_rash(made):
        yield Point(math.inf, _attack_told(made, with_worth=True))
    elif made.target is not None and best.target is not None:
        yield Point(0, _attack_told(made, with_worth=True))
    elif best.name not in (None, made.name) and (best.moves or best.target):
        yield Point(0, Message("{name} has more need of the order.", name=best.name))
    elif best.target is not None:
        text = Message("{name} lets slip its chance at {enemy}.", name=made.name, enemy=best.target)
        yield Point(0, text)


def _is_rash(charge: Variation) -> bool:
    """Whether it should cost more points than it takes, or will likely fall short."""
    return charge.worth < 0 or _is_long_shot(charge.verdict)


def _is_long_shot(charge: MoveVerdict) -> bool:
    return (charge.odds or 1) < Fraction(1, 2)


def _worth(battle: Battle, attack: MoveVerdict | ShotVerdict) -> float:
    if isinstance(attack, ShotVerdict):
        bases = forecasts.shot_losses(battle.table[attack.name], battle.table[attack.target])
        return bases * battle.base_points[attack.target]
    losses, names = battle.expected_losses(attack), (attack.name, attack.target or "")
    ours, theirs = (losses[name] * battle.base_points[name] for name in names)
    return theirs - ours


def _dangers(made: Variation, best: Variation, least: float) -> Iterator[tuple[Point, Point]]:
    """Each enemy attack that only the play made allows, the worst first, and its answer."""
    sides = {formation.name: formation.side for formation in made.battle.scenario.formations}
    for weight, guess in _attacks_gained(made, over=best, ours=False):
        enemy, victim, by_shot = guess.name, guess.target, guess.kind == "shot"
        if weight < least or enemy == made.target or sides[victim] != made.side:
            continue
        if (attack := made.attack(enemy, victim, by_shot)) is None:
            continue
        # An attack on that enemy, or by its victim, is an answer in itself.
        is_answer = best.fights and (best.target == enemy or best.name == victim)
        strikes_first = is_answer and not _is_long_shot(best.verdict)
        forestalled = Message("That forestalls {enemy}.", enemy=enemy)
        if answer := forestalled if strikes_first else _answer_told(made, best, attack):
            yield Point(weight, _danger_told(made, attack), attack), Point(weight, answer)


def _threat(made: Variation, best: Variation, least: float) -> list[Point]:
    """The chief attack of its own side that only the best play prepares, if there is one."""
    for weight, guess in _attacks_gained(best, over=made, ours=True):
        name, enemy, by_shot = guess.name, guess.target, guess.kind == "shot"
        is_kept = (name, enemy) == (made.name, made.target) and name != best.name
        if weight < least or (best.target and not is_kept):
            continue
        if (attack := best.attack(name, enemy, by_shot)) is None:
            continue
        if is_kept:
            text = Message("{name} keeps its attack on {enemy} in hand.", name=name, enemy=enemy)
        elif by_shot:
            text = Message("{name} then has a shot at {enemy}.", name=name, enemy=enemy)
        elif best.side_attacked(attack) == "front":
            text = Message(
                "{name} then threatens {enemy}, in a fight where it {fares}.",
                name=name, enemy=enemy, fares=_fares(best.battle, attack),
            )  # fmt: skip
        else:
            text = Message(
                "{name} then outflanks {enemy}, for a fight where it {fares}.",
                name=name, enemy=enemy, fares=_fares(best.battle, attack),
            )  # fmt: skip
        return [Point(weight, text, attack)]
    return []


def _attacks_gained(one: Variation, over: Variation, ours: bool) -> list[tuple[float, Any]]:
    """The attacks by one camp after `one`, each with how much more its maker then has."""
    otherwise: Counter[str] = Counter()
    for guess in over.evaluation.attacks:
        otherwise[guess.name] = max(otherwise[guess.name], guess.points)
    scenario = one.battle.scenario
    own = (g for g in one.evaluation.attacks if (scenario[g.name].side == one.side) == ours)
    gains = [(guess.points - otherwise[guess.name], guess) for guess in own]
    return sorted(gains, key=lambda gain: -gain[0])


def _objectives(made: Variation, best: Variation) -> Iterator[tuple[Point, Point]]:
    """For each objective, how the play made leaves it, and how the best does."""
    side, battle = made.side, made.battle
    for objective in battle.table.objectives:
        name = objective.name
        worse, better = (each.evaluation.objectives[name] for each in (made, best))
        points = objective.points * (battle.turns - battle.turn + 1 if objective.each_turn else 1)
        changes = {s: (better[s] - worse[s]) * (1 if s == side else -1) for s in worse}
        weight, whose = points * sum(changes.values()), max(changes, key=changes.__getitem__)
        if changes[whose] < _NOTICEABLE:
            continue
        fault, merit = (
            Message(
                "The chance that {side} holds {objective} at the end is then {chance}.",
                side=whose, objective=name, chance=chance(chances[whose]),
            )
            for chances in (worse, better)
        )  # fmt: skip
        yield Point(weight, fault, objective=name), Point(weight, merit, objective=name)


def _lesser_merit(made: Variation, best: Variation) -> Point:
    if best.moves and _gap_to_enemy(best, best.name) < _gap_to_enemy(made, best.name) - _A_STEP:
        return Point(0, Message("That brings {name} into the battle sooner.", name=best.name))
    if best.moves:
        return Point(0, Message("No one attack decides it, but the army is then better placed."))
    if made.name is None or not (made.moves or made.target):
        return Point(0, Message("That leaves the enemy to commit itself first."))
    return Point(0, Message("{name} is better off where it stands.", name=made.name))


def _gap_to_enemy(after: Variation, name: str | None) -> float:
    own, formations = after.table[name or ""], after.table.formations
    return min((own.body.distance(f.body) for f in formations if f.side != own.side), default=0.0)


def _danger_told(made: Variation, attack: Any) -> str:
    name, enemy = attack.target, attack.name
    if isinstance(attack, ShotVerdict):
        text = Message("{name} is left under fire from {enemy}.", name=name, enemy=enemy)
        return joined([text, _shot_told(made.battle, attack)], " ")
    values = {"name": name, "enemy": enemy, "fares": _fares(made.battle, attack)}
    flanks, has_moved = made.side_attacked(attack) != "front", made.moves and made.name == name
    if flanks and has_moved:
        text = Message("{name} turns its flank to {enemy}, who then {fares}.", **values)
    elif flanks:
        text = Message("{name} is left with its flank open to {enemy}, who then {fares}.", **values)
    elif has_moved:
        text = Message("{name} ends within reach of {enemy}, who then {fares}.", **values)
    else:
        text = Message("{name} is left open to an attack by {enemy}, who then {fares}.", **values)
    return joined([text, *range_odds_told(attack), *_if_beaten(attack)], " ")


def _answer_told(made: Variation, best: Variation, danger: Any) -> str:
    """What the best play does about an enemy's attack; "" if the planners find that it is open."""
    name, enemy, by_shot = danger.target, danger.name, isinstance(danger, ShotVerdict)
    who, left = {"name": name, "enemy": enemy}, best.attack(enemy, name, by_shot)
    if left is None and made.moves and made.name == name != best.name:
        return Message("{name} stays out of reach of {enemy}.", **who)
    if left is None and by_shot:
        return Message("{enemy} then has no shot at {name}.", **who)
    if left is None:
        if best.name != name and open_charge(position_of(best.battle.table), enemy, name):
            return Message("{screen} then screens {name} from {enemy}.", screen=best.name, **who)
        return Message("{enemy} then has no charge on {name}.", **who)
    if by_shot:
        return ""
    if best.side_attacked(left) == "front" != best.side_attacked(danger):
        fares = _fares(best.battle, left)
        return Message("{name} then faces {enemy}, who {fares} from the front.", fares=fares, **who)
    if (danger.odds or 1) - (left.odds or 1) >= _NOTICEABLE:
        odds = chance(left.odds)
        return Message("{enemy} then reaches {name} only {odds} of the time.", odds=odds, **who)
    return ""


def _attack_told(attack: Variation, with_worth: bool) -> str:
    """Two fights may be as easily won and differ in their stakes, which `with_worth` gives."""
    battle, verdict = attack.battle, attack.verdict
    if not attack.fights:
        return _shot_told(battle, verdict) if attack.shoots else ""
    fares = _fares(battle, verdict, with_defeats=True)
    text = Message("In that fight, {name} {fares}.", name=verdict.name, fares=fares)
    worth = Message("On balance it scores {points}.", points=signed(attack.worth))
    more = *[worth] * with_worth, *range_odds_told(verdict), *_if_beaten(verdict)
    return joined([text, *more], " ")


def _shot_told(battle: Battle, shot: ShotVerdict) -> str:
    return Message.plural(
        "That shot is worth {count} point on average.",
        "That shot is worth {count} points on average.",
        count=round(_worth(battle, shot), 1),
    )


def _fares(battle: Battle, charge: MoveVerdict, with_defeats: bool = False) -> str:
    """How a charger should do in its fight, to follow its name: "wins 4 times in 5"."""
    if fight_of(battle) is not None:
        losses = battle.expected_losses(charge)
        return Message.plural(
            "should take {count} base and lose {own}", "should take {count} bases and lose {own}",
            count=round(losses[charge.target or ""], 1), own=number(losses[charge.name], 1),
        )  # fmt: skip
    win, lose = battle.fight_odds(charge)
    if with_defeats and lose > win / 2:
        return Message(
            "wins {often} and loses {seldom}", often=how_often(win), seldom=how_often(lose)
        )
    return Message("wins {often}", often=how_often(win))


def _if_beaten(charge: MoveVerdict) -> Iterator[str]:
    """A warning, if the target of a charge could not survive a flight."""
    position, name = position_of(after := outcome(charge)), charge.target or ""
    motion = position.motion
    is_plannable = motion.flees and position[name].move <= motion.planned_move
    if is_plannable and after.plan_flight(name).destroyed:
        yield Message("A defeat would destroy {name}.", name=name)
