"""The names and signatures in public_api.txt are promised for good.

After adding one, describe it in docs/api.md and run `python -m tests.test_public_api`.
"""

import ast
import dataclasses
import inspect
import re
import warnings
from pathlib import Path

import pytest
from numpy.random import default_rng

import geomove as gm
from benchmarks.review import planted

LISTING = Path(__file__).with_name("public_api.txt")
REFERENCE = Path(__file__).parent.parent / "docs" / "api.md"

PACKAGES = {"": gm} | {f"{g}.": getattr(gm, g) for g in ("formations", "dungeon", "eidos", "pawns")}
# Other classes are made by geomove alone, so their constructors are not promised.
BUILT_BY_USERS = {
    *("Table", "Formation", "Terrain", "Dungeon", "Figure", "Door", "World", "Eido", "Being"),
    *("Board", "Pawn", "Rules", "Record", "Play", "Battle"),
    *("DeploymentZone", "Objective", "Note", "Arrow"),
}
# Of these the package reads more than users are promised.
PROMISED_IN_PART = {
    "Battle.goes[]": ("turn", "side", "play", "verdict", "fight", "lost"),
    "Battle.goes[].fight": ("loser", "rolls", "hits"),
}


def results():
    """One result of each kind, named by the call that gives it, since its class is private."""
    table, dungeon, world, board = map(gm.example, ("chain", "crypt", "archipelago", "courtyard"))
    battle = gm.Battle(gm.example("ambush"), seed=1)
    charging = gm.Battle(battle.table, seed=1, order_die=[["move"]])
    [go] = charging.play("charge", "Knights", "Goblins").goes
    reach = table.reach("Spears")
    with pytest.raises(gm.ScenarioError) as refusal:
        gm.from_dict({})
    with warnings.catch_warnings(action="ignore"):  # no window; no neighbours
        editor = gm.edit(board)
        spots = gm.World([world["Tor"], world["Skerry"]]).untidy()
    return {
        "Table.arcs()": table.arcs("Spears"),
        "benchmark()": (timed := gm.benchmark(table, "Spears")),
        "benchmark().timings[0]": timed.timings[0],
        "Table.check()": table.check("Spears", []),
        "Table.check_many()": table.check_many("Spears", [[0]]),
        "Table.check().contacts[]": gm.example("ambush").check("Archers", []).contacts[0],
        "Table.check_shot()": table.replace("Spears", range=9).check_shot("Spears", "Wolves"),
        "Table.pace()": table.pace("Spears"),
        "Table.control()": table.control(),
        "Table.map()": table.map(),
        "Table.sheet()": table.sheet(),
        "Table.find_moves()": table.find_moves("Spears", count=1),
        "Table.measure()": table.measure("Spears", "Wolves"),
        "Table.reach()": reach,
        "Table.reach().ends": reach.ends,
        "Table.reach().ends[]": reach.ends[0],
        "Table.report()": table.report(),
        "Table.route()": table.route("Spears", (0, 0)),
        "Table.safe_landings()": table.remove("Wolves").safe_landings("Spears"),
        "Table.sight()": table.sight("Spears"),
        "Table.threats()": table.threats("blue"),
        "Table.zones()": table.zones("Spears"),
        "Dungeon.arcs()": dungeon.arcs("Elf"),
        "Dungeon.check()": dungeon.check("Elf", []),
        "Dungeon.check_raise()": dungeon.check_raise((2, 5), "Bony", "undead", "N"),
        "Dungeon.reach()": dungeon.reach("Elf"),
        "Dungeon.report()": dungeon.report(),
        "Dungeon.route()": dungeon.route("Elf", (2, 1)),
        "World.borders()": world.borders("Heath"),
        "World.check()": world.check("Ranger", []),
        "World.reach()": world.reach("Ranger"),
        "World.report()": world.report(),
        "World.route()": world.route("Ranger", "Tor"),
        "World.untidy()[]": spots[0],
        "World.wander_odds()": world.wander_odds("Gull"),
        "World.wander_table()": world.wander_table("Gull"),
        "Board.check()": board.check("Scout", []),
        "Board.reach()": board.reach("Scout"),
        "Board.report()": board.report(),
        "Board.route()": board.route("Scout", (0, 0)),
        "Report.sheets[]": board.report().sheets[0],
        "edit()": editor,
        "Battle.fight_odds()": battle.fight_odds(battle.table.plan_charge("Spears", "Wolves")),
        "Battle.goes[]": go,
        "Battle.goes[].fight": go.fight,
        "Battle.legal_plays()": battle.legal_plays(action="pass"),
        "Battle.evaluate()": battle.evaluate(),
        "Battle.guesses()[]": battle.guesses()[0],
        "Battle.evaluate().attacks[]": battle.evaluate().attacks[0],
        "match()": gm.match(gm.Battle(table, turns=1), "greedy", "greedy", 1, progress=False),
        "review()": gm.review(gm.Record(table)),
        "review().goes[]": gm.review(
            gm.Battle(table, 1, 1, order_die=[["move"]]).play("pass")
        ).goes[0],
        "review().remarks[]": gm.review(planted("missed", "chain", default_rng(0))).remarks[0],
        "BotError": gm.BotError("", "", None, battle, None),
        "IllegalMove": gm.IllegalMove(None),
        "ScenarioError": refusal.value,
        "ScenarioError.faults[]": refusal.value.faults[0],
        "StudyError": gm.StudyError("", 0, None, {}),
    }


def signature(function):
    """Without annotations or `self`. A default that is no literal shows as `...`."""

    def bare(parameter):
        if parameter.default is not parameter.empty:
            is_literal = isinstance(parameter.default, str | int | float | tuple | None)
            parameter = parameter.replace(default=parameter.default if is_literal else ...)
        return parameter.replace(annotation=parameter.empty)

    parameters = inspect.signature(function).parameters.values()
    public = [bare(p) for p in parameters if p.name != "self" and not p.name.startswith("_")]
    return str(inspect.Signature(public)).replace("Ellipsis", "...")


def members(label, thing):
    cls = thing if isinstance(thing, type) else type(thing)
    names = {n for base in cls.__mro__ if base.__module__.startswith("geomove") for n in vars(base)}
    names |= {f.name for f in dataclasses.fields(cls)} if dataclasses.is_dataclass(cls) else set()
    names |= set(getattr(thing, "__dict__", ()))
    for name in names:
        if not name.startswith("_") and name in PROMISED_IN_PART.get(label, names):
            member = getattr(cls, name, None)
            yield f"{label}.{name}", signature(member) if callable(member) else ""


def public_api():
    """Each public name, with its signature if it can be called."""
    found, described = {"__version__": ""}, set()
    for prefix, package in PACKAGES.items():
        for name in package.__all__:
            thing = getattr(package, name)
            called = inspect.isfunction(thing) or name in BUILT_BY_USERS
            found[prefix + name] = signature(thing) if called else ""
            if isinstance(thing, type) and thing not in described:
                described.add(thing)
                found.update(members(prefix + name, thing))
    for label, result in results().items():
        found.update(members(label, result))
    return found


def promised():
    lines = LISTING.read_text(encoding="utf-8").splitlines()
    return dict(line.partition(" ")[::2] for line in lines)


def parameters_of(text):
    """The places of those that go by position, the names that serve as keywords, and defaults."""
    given = ast.parse(f"def f{text}: ...").body[0].args
    by_place = [a.arg for a in given.posonlyargs + given.args]
    by_name = {a.arg for a in given.args + given.kwonlyargs}
    by_name |= {star for star, arg in (("*", given.vararg), ("**", given.kwarg)) if arg}
    defaults = dict(zip(by_place[::-1], given.defaults[::-1], strict=False))
    defaults |= {a.arg: d for a, d in zip(given.kwonlyargs, given.kw_defaults, strict=True) if d}
    return by_place, by_name, {name: ast.unparse(value) for name, value in defaults.items()}


def keeps(old, new):
    """Whether every call that fits the signature `old` means the same under `new`."""
    if not (old and new):
        return old == new
    places, names, defaults = parameters_of(old)
    new_places, new_names, new_defaults = parameters_of(new)
    added = {*new_places, *new_names} - {*places, *names, "*", "**"}
    return (
        (new_places if "*" in names else new_places[: len(places)]) == places
        and names <= new_names
        and defaults.items() <= new_defaults.items()
        and added <= new_defaults.keys()
    )


def broken(api):
    return [
        f"{name}{old} is {'now ' + name + api[name] if name in api else 'gone'}"
        for name, old in promised().items()
        if name not in api or not keeps(old, api[name])
    ]


@pytest.fixture(scope="module")
def api():
    return public_api()


def test_no_promised_name_is_gone_or_changed(api):
    assert not broken(api)


def test_nothing_is_public_by_accident(api):
    unlisted = sorted(api.items() - promised().items())

    assert not unlisted, "make these private, or else run python -m tests.test_public_api"


def test_the_reference_has_every_promised_name():
    code = " ".join(re.findall(r"`([^`\n]+)`", REFERENCE.read_text(encoding="utf-8")))
    words = set(re.findall(r"\w+", code))

    assert not [name for name in promised() if name.rpartition(".")[2] not in words]


@pytest.mark.parametrize(
    ("new", "kept"),
    [
        ("(name, to=1, *, seed=None)", True),
        ("(name, to=1, more=2, *, seed=None, rolls=None)", True),
        ("(name='', to=1, seed=None)", True),
        ("(piece, to=1, *, seed=None)", False),
        ("(name, /, to=1, *, seed=None)", False),
        ("(name, to=2, *, seed=None)", False),
        ("(name, more=2, to=1, *, seed=None)", False),
        ("(name, to=1, *, seed=None, rolls)", False),
        ("(name, to=1)", False),
        ("", False),
    ],
)
def test_what_counts_as_a_compatible_change(new, kept):
    assert keeps("(name, to=1, *, seed=None)", new) is kept


if __name__ == "__main__":
    current = public_api()
    if LISTING.exists() and (breaks := broken(current)):
        raise SystemExit("\n".join(["That would break a promise:", *breaks]))
    lines = (f"{name} {current[name]}".rstrip() + "\n" for name in sorted(current))
    LISTING.write_text("".join(lines), encoding="utf-8")
