"""The commands that referee and plan. Each passes its options to the state's own call."""

import inspect
from collections.abc import Callable
from typing import Any

import typer

from geomove.cli import terminal, words
from geomove.cli.options import Output, Source, flag, given, operand, option, read, spelt
from geomove.core.errors import BadArgument
from geomove.core.text import listed
from geomove.formations.results.report import TableReport

_FORMATIONS, _DUNGEON, _EIDOS, _PAWNS = "Formations", "Dungeon", "Eidos", "Pawns"

_NAME = operand("NAME", "The piece that moves.")
_TURNS = option("--turns", "ANGLES", "Degrees clockwise, one a link: 0,30,-45.", _FORMATIONS)
_SCOUT = option("--scout", "SIDE", "left or right, of an even front row.", _FORMATIONS)
_TARGET = option("--target", "NAME", "The enemy that it charges.", _FORMATIONS)
_FACING = option("--facing", "WAY", "How it ends: N, E, S or W; for a formation, any bearing.")
_POINTS = option("--points", "N", "Its points; those of the best roll if left out.", _EIDOS)
_USE = option("--use", "ATTRIBUTES", "Those that it spends: 3,1d6.", _PAWNS)
_CARDS = option("--cards", "CARDS", "Those that it plays: 2,3.", _PAWNS)
_ROLLS = option("--rolls", "DICE", "As they fell: a being's die, or a total for each of --use.")

_READERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("turns", "cards", "rolls"), words.numbers),
    **dict.fromkeys(("points", "facing_within"), words.number),
    **dict.fromkeys(("use", "order", "ignore"), words.names),
}


def report(source: Source, output: Output) -> None:
    """Who can charge whom, and what each flight would cost; in the other games, each reach."""
    output.give(output.open(source).now.report(), source)


def check(
    source: Source,
    output: Output,
    name: str = _NAME,
    turns: str | None = _TURNS,
    scout: str | None = _SCOUT,
    target: str | None = _TARGET,
    shortest: str | None = option(
        "--shortest", "LENGTH", "Hold a charge against this, not the planner's.", _FORMATIONS
    ),
    path: str | None = option(
        "--path", "STEPS", "Without the start: squares as '2,1 3,2', or names as Reef,Bay."
    ),
    facing: str | None = option("--facing", "WAY", "How it ends: N, E, S or W.", _DUNGEON),
    order: str | None = option("--order", "NAMES", "That of the free attacks.", _DUNGEON),
    points: str | None = _POINTS,
    ignore: str | None = option("--ignore", "NAMES", "The beings that it passes by.", _EIDOS),
    use: str | None = _USE,
    cards: str | None = _CARDS,
    rolls: str | None = _ROLLS,
) -> None:
    """Say whether a move is legal, and if not, every reason why."""
    state = output.open(source).now
    verdict = _call(
        state, state.check, name, turns=turns, scout=scout, target=target, shortest=shortest,
        path=path, facing=facing, order=order, points=points, ignore=ignore, use=use, cards=cards,
        rolls=rolls,
    )  # fmt: skip
    output.give(verdict, source, verdict.legal)


def charge(
    source: Source,
    output: Output,
    name: str = _NAME,
    enemy: str | None = operand("TARGET", "Its enemy; if left out, each one in range.", False),
    target: str | None = option("--target", "NAME", "The same as TARGET."),
) -> None:
    """Find a formation's shortest legal charge, or say why there is none."""
    table = _table(source, output, "charge")
    if None not in (enemy, target) and enemy != target:
        raise BadArgument(f"Name one target: {enemy} or {target}.")
    if (target := enemy if target is None else target) is not None:
        plan = table.plan_charge(name, target)
        output.give(plan, source, plan.found)
    plans = tuple(table.plan_charges(name=name))
    if not (plans or output.as_json or output.picture):
        terminal.say(f"No enemy is in range of {table[name].name}")
        raise typer.Exit(1)
    output.give(TableReport(state=table, charges=plans, flights=()), source, any(plans))


def flee(
    source: Source,
    output: Output,
    name: str = _NAME,
    away_from: str | None = option("--away-from --from", "NAME", "The threat, where several tie."),
    turns: str | None = option("--turns", "ANGLES", "Referee this chain, instead of finding one."),
    scout: str | None = option("--scout", "SIDE", "left or right, for --turns."),
) -> None:
    """Say what an engaged formation would lose by fleeing, and find its way out."""
    table = _table(source, output, "flee")
    if turns is None and scout is not None:
        raise BadArgument("--scout goes with --turns. Without them, both scouts are tried.")
    flight = _call(table, table._flight, name, away_from=away_from, turns=turns, scout=scout)
    output.give(flight, source, flight.legal and not flight.destroyed)


def reach(
    source: Source,
    output: Output,
    name: str = _NAME,
    points: str | None = _POINTS,
    use: str | None = _USE,
    cards: str | None = _CARDS,
    rolls: str | None = _ROLLS,
) -> None:
    """Show where a piece can be after one move."""
    state = output.open(source).now
    found = _call(state, state.reach, name, points=points, use=use, cards=cards, rolls=rolls)
    output.give(found, source)


def route(
    source: Source,
    output: Output,
    name: str = _NAME,
    to: str | None = option("--to", "PLACE", "A point such as '40,34 cm', a square, or a name."),
    facing: str | None = _FACING,
    within: str | None = option("--within", "LENGTH", "How near it must land.", _FORMATIONS),
    facing_within: str | None = option(
        "--facing-within", "DEGREES", "How near its facing must be.", _FORMATIONS
    ),
    target: str | None = _TARGET,
    approach: bool = flag(
        "--approach", "Take several moves, to a point or to charge a named enemy.", _FORMATIONS
    ),
    points: str | None = _POINTS,
    avoid_hostile: bool = flag("--avoid-hostile", "Keep clear of hostile beings.", _EIDOS),
    use: str | None = _USE,
    cards: str | None = _CARDS,
    rolls: str | None = _ROLLS,
) -> None:
    """Find a legal way for a piece to get somewhere."""
    state = _table(source, output, "--approach") if approach else output.open(source).now
    plan = _call(
        state, state.approach if approach else state.route, name, to=to, facing=facing,
        within=within, facing_within=facing_within, target=target, points=points,
        avoid_hostile=avoid_hostile, use=use, cards=cards, rolls=rolls,
    )  # fmt: skip
    output.give(plan, source, plan.found)


def _table(source: Source, output: Output, what: str) -> Any:
    if (state := output.open(source).now).game != "formations":
        raise BadArgument(f"{what} is for formations; {source.file} is a game of {state.game}.")
    return state


def _call(state: Any, method: Callable[..., Any], name: str, **options: Any) -> Any:
    """Call `method` with the options that were given, if they are those that it takes."""
    parameters, asked = inspect.signature(method).parameters, given(**options)
    taken = [key for key in options if key in parameters]
    for key in asked:
        if key not in taken:
            fix = f"It takes {listed(map(spelt, taken))}." if taken else "Leave it out."
            raise BadArgument(f"{spelt(key)} has no use in this command for {state.game}. {fix}")
    for key in taken:
        if key not in asked and parameters[key].default is inspect.Parameter.empty:
            still = "" if key == "to" else f" To stand still, give {spelt(key)} ''."
            raise BadArgument(f"{spelt(key)} is needed for {state.game}.{still}")
    readers = _READERS | _place_readers(state, method)
    values = {k: read(k, v, readers[k]) if k in readers else v for k, v in asked.items()}
    return method(name, **values)


def _place_readers(state: Any, method: Callable[..., Any]) -> dict[str, Callable[[str], Any]]:
    """A place is a point of a table, a square of a grid, or a name."""
    if state.game == "formations":
        named = method == state.approach
        return {"to": lambda text: text if named and _is_name(text, state) else words.pair(text)}
    if state.game == "dungeon" or isinstance(next(iter(getattr(state, "squares", ())), ""), tuple):
        return {"path": words.squares, "to": words.square}
    return {"path": words.names}


def _is_name(text: str, state: Any) -> bool:
    return text in state or text[:1].isalpha()
