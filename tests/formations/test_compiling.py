"""The compile cache: whatever has happened to it, a kernel gives the right answer."""

import errno
import logging
import os
import subprocess
import sys
import time
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import numba
import pytest

from geomove.formations.engine import cache

pytestmark = pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is compiled")

# A kernel, with a part and a constant from other files, and a helper that is not compiled.
FILES = {
    "__init__": "",
    "enlarging": """
from geomove.formations.engine.compiling import kernel
from sizes import scaling
from sizes.planning import plan

@kernel
def enlarged(x):
    return scaling.scaled(x)
""",
    "scaling": """
from geomove.formations.engine.compiling import part
from sizes.factors import FACTOR

@part
def scaled(x):
    return FACTOR {operator} x
""",
    "factors": "FACTOR = {factor}",
    "planning": "def plan(): return {plan!r}",
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the kernel as a new process would, from a new folder: its answer, and if it compiled."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setattr(cache, "_INSTALLED", tmp_path / "installed")
    monkeypatch.setattr(cache, "user_cache_path", lambda *_, **__: tmp_path / "user")
    cache._log_once.cache_clear()

    def run(factor=2, operator="*", plan="", once_imported=None):
        (folder := tmp_path / f"copy{len(list(tmp_path.iterdir()))}" / "sizes").mkdir(parents=True)
        for name, text in FILES.items():
            source = text.format(factor=factor, operator=operator, plan=plan)
            (folder / f"{name}.py").write_text(source)
        monkeypatch.syspath_prepend(folder.parent)
        for name in [name for name in sys.modules if name.partition(".")[0] == "sizes"]:
            del sys.modules[name]
        kernel = import_module("sizes.enlarging").enlarged
        if once_imported:
            once_imported(folder)
        return kernel(5), bool(kernel.stats.cache_misses)

    return run


def protect(monkeypatch, *folders):
    """Refuse to write in them, as Windows does under an ACL. Gives the list of the attempts."""
    attempts, really_open = [], Path.open

    def guarded(path, mode="r", *args, **options):
        if mode[0] != "r" and path.parent in folders:
            attempts.append(path)
            raise PermissionError(errno.EACCES, "Access is denied")
        return really_open(path, mode, *args, **options)

    monkeypatch.setattr(Path, "open", guarded)
    return attempts


def test_the_cache_goes_by_all_the_code_that_a_kernel_uses_and_by_nothing_else(run):
    assert [run(), run(), run(plan="another")] == [(10, True), (10, False), (10, False)]
    assert [run(factor=3), run(operator="+"), run()] == [(15, True), (7, True), (10, False)]


def test_a_file_that_changes_while_it_is_in_use_does_not_spoil_the_cache(run):
    def upgrade(folder):
        (folder / "scaling.py").write_text(FILES["scaling"].format(operator="+"))

    assert [run(once_imported=upgrade), run(operator="+")] == [(10, True), (7, True)]


def test_every_kernel_goes_by_the_files_that_it_takes_code_from():
    def files(name):
        seen = set()
        list(cache._ingredients(import_module(f"geomove.formations.{name}"), seen))
        return {module.__name__.removeprefix("geomove.formations.") for module in seen}

    shared = {f"engine.{name}" for name in ("maths", "boxes", "compiling")}
    assert files("chains.kernel.kernel") > {*shared, "chains.kernel.laying", "engine.lanes"}
    assert files("manoeuvres.kernel.sieve") > {*shared, "manoeuvres.kernel.stepping"}
    assert files("chains.threats") > {"chains.threats", "engine.maths"}


def zeroed(data):
    return data[: len(data) // 3] + bytes(64) + data[len(data) // 3 + 64 :]


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[: len(data) // 2], zeroed])
def test_a_damaged_file_is_compiled_again_and_mended(run, tmp_path, damage):
    run()
    [path] = tmp_path.glob("installed/*")
    path.write_bytes(damage(path.read_bytes()))

    assert [run(), run()] == [(10, True), (10, False)]


def test_a_full_disk_does_not_stop_the_answer(run, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    assert [run(), run()] == [(10, True), (10, True)]


def test_a_protected_install_is_tried_once_and_then_the_users_folder(run, tmp_path, monkeypatch):
    attempts = protect(monkeypatch, tmp_path / "installed")

    assert [run(), run()] == [(10, True), (10, False)]
    assert len(attempts) == len(list(tmp_path.glob("user/*"))) == 1


def test_a_read_only_install_that_is_compiled_serves_every_user(run, tmp_path, monkeypatch):
    run()
    protect(monkeypatch, tmp_path / "installed")

    assert run() == (10, False)
    assert not (tmp_path / "user").exists()


def test_with_nowhere_to_write_it_promises_no_quick_start(run, tmp_path, monkeypatch, caplog):
    protect(monkeypatch, tmp_path / "installed", tmp_path / "user")

    with caplog.at_level(logging.INFO, "geomove"):
        assert [run(), run()] == [(10, True), (10, True)]
    [notice] = caplog.messages
    assert "each run will do this" in notice


def test_a_chosen_folder_is_used_in_place_of_the_install(run, tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "chosen"))

    assert [run(), run()] == [(10, True), (10, False)]
    assert len(list(tmp_path.glob("chosen/geomove/*"))) == 1


def test_a_path_is_short_enough_for_a_python_from_the_windows_store(run, tmp_path):
    packages = (
        r"C:\Users\A user with a long name\AppData\Local\Packages"
        r"\PythonSoftwareFoundation.Python.3.13_qbz5n2kfra8p0"
        r"\LocalCache\local-packages\Python313\site-packages"
    )
    run()
    [path] = tmp_path.glob("installed/*")

    assert len(rf"{packages}\geomove\formations\engine\__pycache__\{path.name}") < 230


def test_old_versions_of_a_kernel_are_cleared_away(run, tmp_path):
    run()
    [old] = tmp_path.glob("installed/*")
    os.utime(old, (time.time() - 40 * 24 * 3600,) * 2)
    run(factor=3), run(factor=4)

    assert not old.exists()
    assert len(list(tmp_path.glob("installed/*"))) == 2


def test_a_notebook_is_told_for_as_long_as_it_compiles(run, monkeypatch):
    shown = []

    def display(data, **_):
        shown.append(data["text/plain"])
        return SimpleNamespace(update=display)

    ipython = pytest.importorskip("IPython")
    monkeypatch.setattr(ipython, "get_ipython", lambda: SimpleNamespace(kernel=None))
    monkeypatch.setattr("IPython.display.display", display)
    run(), run()

    assert [text[:9] for text in shown] == ["Compiling", ""]


def test_a_numba_that_keeps_its_results_otherwise_only_compiles_again(run, monkeypatch):
    run()
    monkeypatch.delattr("numba.core.compiler.CompileResult._rebuild")
    monkeypatch.delattr("numba.core.compiler.CompileResult._reduce")

    assert [run(), run(factor=3)] == [(10, True), (15, True)]


WITHOUT_INTERNALS = """
import numba.core.codegen
del numba.core.codegen.JITCodeLibrary

import numpy as np
from geomove.formations.engine import compiling
from geomove.formations.engine.lanes import list_negative

@compiling.kernel
def negatives(blocks):
    lanes = compiling.as_pointers(blocks[0])
    return list_negative(lanes.flag, 8, lanes.listed)

blocks = np.array([([1, -1, 1, 1, -1, 1, 1, 1], 0)], [("flag", "f8", 8), ("listed", "i4", 8)])
count = negatives(blocks)
print(compiling._internals, *blocks["listed"][0, :count])
"""


def test_a_numba_without_the_private_parts_still_compiles(tmp_path):
    (script := tmp_path / "script.py").write_text(WITHOUT_INTERNALS)
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}

    assert subprocess.check_output([sys.executable, script], env=env, text=True) == "None 1 4\n"


def test_with_numba_switched_off_a_planner_says_so():
    line = [sys.executable, "-m", "geomove", "charge", "chain", "Spears", "Wolves"]
    env = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    done = subprocess.run(line, env=env, capture_output=True, text=True)

    assert "NUMBA_DISABLE_JIT" in done.stderr
    assert "Traceback" not in done.stderr
