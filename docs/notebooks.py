"""Run the notebooks again in place: `python -m docs.notebooks`, perhaps with some numbers."""

import os
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

FOLDER = Path(__file__).resolve().parent.parent / "notebooks"
NOTEBOOKS = sorted(FOLDER.glob("*.ipynb"))


def executed(path, folder):
    """The notebook at `path` with fresh outputs, run in `folder`. An error in a cell is raised."""
    notebook = nbformat.read(path, as_version=4)
    # With a backend named, plots would not appear under their cells.
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    client = NotebookClient(notebook, timeout=900, record_timing=False, coalesce_streams=True)
    client.execute(cwd=str(folder), env=environment)
    # A widget is dead without its kernel, so only the words that stand in for it are kept.
    notebook.metadata.pop("widgets", None)
    for output in (output for cell in notebook.cells for output in cell.get("outputs", ())):
        output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    # A progress bar shows only when the machine is busy.
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        cell.outputs = [output for output in cell.outputs if "━" not in str(output.get("data"))]
    return notebook


if __name__ == "__main__":
    for path in NOTEBOOKS:
        if path.name.startswith(tuple(sys.argv[1:]) or ""):
            nbformat.write(executed(path, FOLDER), path)
            print(path.relative_to(FOLDER.parent))
