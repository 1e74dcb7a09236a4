"""The editor's tools for a table."""

from geomove.core.editing.history import EditHistory
from geomove.core.editing.tool import Tools
from geomove.formations.battle.battle import Battle
from geomove.formations.editor.battles import BATTLES, BattleTool
from geomove.formations.editor.lines import LineTool
from geomove.formations.editor.reviewing import ReviewTool
from geomove.formations.editor.scenarios import ScenarioSetUp


def _playing(history: EditHistory) -> LineTool:
    return BattleTool(history) if isinstance(history.game, Battle) else LineTool(history)


TOOLS = Tools(_playing, ScenarioSetUp, BATTLES, ReviewTool)
