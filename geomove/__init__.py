"""Referee, plan and draw movement in tabletop games."""

from geomove import dungeon, eidos, formations, pawns
from geomove.core.errors import (
    BadArgument,
    GeomoveError,
    GeomoveWarning,
    IllegalMove,
    ScenarioError,
    UnknownName,
)
from geomove.core.language import set_language
from geomove.core.options import Arrow, Note
from geomove.core.play import Play
from geomove.core.record import Record
from geomove.core.results import Plan, Reach, Report
from geomove.core.state import State
from geomove.core.verdict import Verdict, Violation
from geomove.dungeon import Dungeon, Figure
from geomove.editor import edit
from geomove.eidos import Being, Eido, World
from geomove.files.loading import example, examples, from_dict, load, load_battle, load_record
from geomove.files.pictures import picture_words, plot_page, save_picture
from geomove.files.saving import save
from geomove.formations import DeploymentZone, Formation, Objective, Rules, Table, Terrain
from geomove.formations.battle.battle import Battle
from geomove.formations.battle.match import match
from geomove.formations.battle.playing import BotError, play_out
from geomove.formations.benchmarking.timing import benchmark
from geomove.formations.review.review import review
from geomove.pawns import Board, Pawn
from geomove.studies.comparison import Comparison, compare
from geomove.studies.means import Mean, mean
from geomove.studies.running import StudyError, study
from geomove.studies.shares import Share, share

__version__ = "1.2.0"

__all__ = [
    "Arrow",
    "BadArgument",
    "Battle",
    "Being",
    "Board",
    "BotError",
    "Comparison",
    "DeploymentZone",
    "Dungeon",
    "Eido",
    "Figure",
    "Formation",
    "GeomoveError",
    "GeomoveWarning",
    "IllegalMove",
    "Mean",
    "Note",
    "Objective",
    "Pawn",
    "Plan",
    "Play",
    "Reach",
    "Record",
    "Report",
    "Rules",
    "ScenarioError",
    "Share",
    "State",
    "StudyError",
    "Table",
    "Terrain",
    "UnknownName",
    "Verdict",
    "Violation",
    "World",
    "benchmark",
    "compare",
    "dungeon",
    "edit",
    "eidos",
    "example",
    "examples",
    "formations",
    "from_dict",
    "load",
    "load_battle",
    "load_record",
    "match",
    "mean",
    "pawns",
    "picture_words",
    "play_out",
    "plot_page",
    "review",
    "save",
    "save_picture",
    "set_language",
    "share",
    "study",
]
