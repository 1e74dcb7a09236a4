"""Imports run one way. Those inside functions and under TYPE_CHECKING count too."""

import ast
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pytest

import geomove
from geomove.formations.model.rulings import MOTIONS

PACKAGE = Path(geomove.__file__).parent
GAMES = ["formations", "dungeon", "eidos", "pawns"]

# From the bottom up. A part may import the layers below it, and nothing beside it.
PARTS = ["core", "studies", " ".join(GAMES), "files", "editor", "__init__", "cli", "__main__"]

# Inside a game, a module may import its own layer and those below.
ROLES = ["data", "rules", "searches", "drawing", "results", "planners", "motions", "state", "files"]
LAYERS = {
    "formations": {
        "data": "model",
        "rules": "rules aiming arguments baseline io.writing io.snapping io.__init__",
        "searches": "engine",
        "drawing": "draw",
        "results": "results",
        "planners": "referee search planning",
        "motions": "motion chains manoeuvres",
        "state": "table recording oversights",
        "files": "battle benchmarking commands editor io review deployments __init__",
    },
    "dungeon": {
        "data": "pieces grid scene",
        "rules": "rules fights",
        "searches": "links routes",
        "drawing": "draw",
        "results": "results",
        "planners": "referee attempts",
        "state": "state recording",
        "files": "commands editor tiled uvtt __init__",
    },
    "eidos": {
        "data": "pieces edges ground borders atlas untidy",
        "rules": "rules wandering",
        "searches": "routes",
        "drawing": "draw",
        "results": "results",
        "planners": "referee journey",
        "state": "arguments world recording",
        "files": "commands editor geojson antimeridian __init__",
    },
    "pawns": {
        "data": "attributes pieces layout graphs",
        "rules": "rules",
        "searches": "planning",
        "drawing": "draw",
        "results": "results",
        "state": "board",
        "files": "commands editor schema __init__",
    },
}
# The one import that runs upwards, for an annotation alone.
CARRIES_ITS_MOTION = ("formations", "model", "position"), ("formations", "motion")
MOTION_PACKAGES = {where.split(".")[2] for where in MOTIONS.values()}
SLOW_TO_LOAD = {"numba", "matplotlib", "click", "pandas", "distributed"}


def module_at(name):
    """The module with that dotted name, as a path from the package: ("core", "draw", "look")."""
    parts = tuple(name.split(".")[1:])
    if PACKAGE.joinpath(*parts, "__init__.py").exists():
        return (*parts, "__init__")
    return parts if PACKAGE.joinpath(*parts).with_suffix(".py").exists() else None


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (module_at(a.name) for a in node.names if a.name.startswith("geomove"))
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path.name} has a relative import"
            if node.module.startswith("geomove"):
                for alias in node.names:
                    yield module_at(f"{node.module}.{alias.name}") or module_at(node.module)


@pytest.fixture(scope="module")
def imports():
    modules = {p.relative_to(PACKAGE).with_suffix("").parts: p for p in PACKAGE.rglob("*.py")}
    graph = nx.DiGraph({module: list(imported_by(path)) for module, path in modules.items()})
    graph.remove_edge(*CARRIES_ITS_MOTION)
    return graph


def worded(edges):
    return [" imports ".join(map(".".join, edge)) for edge in edges]


def test_a_part_imports_only_the_layers_below_it(imports):
    level = {part: number for number, parts in enumerate(PARTS) for part in parts.split()}
    between = [(a, b) for a, b in imports.edges if a[0] != b[0]]

    assert {module[0] for module in imports} == set(level), "give each part its place in PARTS"
    assert (("dungeon", "state"), ("core", "state")) in between
    assert not worded((a, b) for a, b in between if level[a[0]] <= level[b[0]])


@pytest.mark.parametrize("game", GAMES)
def test_a_module_of_a_game_imports_nothing_above_it(imports, game):
    level = {
        name: ROLES.index(role) for role, names in LAYERS[game].items() for name in names.split()
    }
    inside = imports.subgraph(module for module in imports if module[0] == game)

    def listed(module):
        return dotted if (dotted := ".".join(module[1:3])) in level else module[1]

    assert set(map(listed, inside)) == set(level), "give each module its place in LAYERS"
    assert not worded((a, b) for a, b in inside.edges if level[listed(a)] < level[listed(b)])


def test_a_motions_package_is_imported_by_nothing_outside_it(imports):
    into = [(a, b) for a, b in imports.edges if b[0] == "formations" and b[1] in MOTION_PACKAGES]

    assert into
    assert not worded((a, b) for a, b in into if a[:2] != b[:2])


def test_shared_code_never_asks_which_motion_it_has():
    def asks(node):
        sides = [node.left, *node.comparators] if isinstance(node, ast.Compare) else []
        sides += [node.subject] if isinstance(node, ast.Match) else []
        parts = [part for side in sides for part in ast.walk(side)]
        by_name = any(isinstance(part, ast.Constant) and part.value in MOTIONS for part in parts)
        return by_name or any(ast.unparse(side).endswith("rules.motion") for side in sides)

    shared = [path for path in PACKAGE.rglob("*.py") if not MOTION_PACKAGES & set(path.parts)]
    nodes = ((p, n) for p in shared for n in ast.walk(ast.parse(p.read_text(encoding="utf-8"))))

    assert asks(ast.parse("table.rules.motion != name", mode="eval").body)
    assert not [f"{path.name}:{node.lineno}" for path, node in nodes if asks(node)]


def test_there_is_no_cycle(imports):
    assert not [knot for knot in nx.strongly_connected_components(imports) if len(knot) > 1]


def test_every_module_is_used(imports):
    unused = {module for module, importers in imports.in_degree if not importers}
    # The editor imports each game's tools by name, and a position its motion.
    assert {module[-1] for module in unused} <= {"__init__", "__main__", "editor", "motion"}


@pytest.mark.parametrize(
    "code",
    [
        "pass",
        "gm.example('chain').check('Spears', [0, 45, -30]).after",
        "gm.example('crypt').route('Dwarf', (1, 8)).survival",
        "gm.example('archipelago').route('Ranger', 'Tor')",
        "gm.example('courtyard').reach('Scout')",
    ],
)
def test_importing_and_refereeing_load_nothing_slow(code):
    script = f"import sys, geomove as gm; {code}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()

    assert not SLOW_TO_LOAD.intersection(loaded)
