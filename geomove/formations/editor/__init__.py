"""The editor's tools for a table."""

from geomove.core.editing.history import EditHistory
from geomove.core.editing.tool import Tools
from geomove.formations.battle.battle import Battle
from geomove.formations.editor.battles import BattleTool, last_go, revived
from geomove.formations.editor.playing import MoveTool
from geomove.formations.editor.setting_up import TableSetUp


def _playing(history: EditHistory) -> MoveTool:
    return BattleTool(history) if isinstance(history.game, Battle) else MoveTool(history)


TOOLS = Tools(_playing, TableSetUp, last_go, revived)
