"""The editor in a notebook's kernel, whatever was done about Matplotlib before it."""

from importlib.util import find_spec

import pytest

nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
# Importing ipympl here would change the backend of every other test.
pytestmark = pytest.mark.skipif(not find_spec("ipympl"), reason="needs ipympl")

_WIDGET = "application/vnd.jupyter.widget-view+json"
_OPEN = "import geomove as gm\neditor = gm.edit(gm.example('crypt'))"
_PLOT = "editor.now.plot();"


@pytest.fixture
def outputs(monkeypatch):
    """Runs cells, and gives what each shows: "widget", "picture", or the text of a warning."""
    monkeypatch.delenv("MPLBACKEND", raising=False)

    def kind(output):
        return output.get("text") or ("widget" if _WIDGET in output.data else "picture")

    def run(*sources):
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
        nbclient.execute(notebook)
        return [list(map(kind, cell.outputs)) for cell in notebook.cells]

    return run


def test_it_appears_once_and_other_plots_stay_as_they_were(outputs):
    shown = outputs(_OPEN, _PLOT, "%matplotlib widget", _OPEN, _PLOT)
    assert shown == [["widget"], ["picture"], [], ["widget"], ["widget"]]


def test_without_ipympl_it_shows_a_picture_and_says_what_to_install(outputs):
    [_, (warning, picture)] = outputs("import sys; sys.modules['ipympl'] = None", _OPEN)
    assert "%pip install ipympl" in warning
    assert picture == "picture"
