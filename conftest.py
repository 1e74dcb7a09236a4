"""Fixtures for the tests and for the examples in the docs."""

import os
import sys
from pathlib import Path

import pytest

os.environ.setdefault("MPLBACKEND", "Agg")


@pytest.fixture
def public_maps():
    """The folder of other people's maps, which is kept outside the project."""
    default = Path(__file__).resolve().parent.parent / "shared" / "data"
    folder = Path(os.environ.get("GEOMOVE_TEST_MAPS", default))
    if not folder.is_dir():
        pytest.skip("set GEOMOVE_TEST_MAPS to the folder of public maps")
    return folder


@pytest.fixture(autouse=True)
def _leave_nothing_behind(request):
    if isinstance(request.node, pytest.DoctestItem):
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
