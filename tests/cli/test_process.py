"""What only a process of its own can show: pipes, encodings, imports and the compiler's cache."""

import json
import os
import subprocess
import sys

import pytest

import geomove as gm

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes and modes")


def python(*arguments, env=(), **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    environment = {k: v for k, v in (os.environ | dict(env)).items() if v is not None}
    return subprocess.run([sys.executable, *map(str, arguments)], env=environment, **options)


@pytest.mark.parametrize("line", ["--help", "check chain Spears --turns 0,45,-30"])
def test_it_starts_without_numba_or_matplotlib(line):
    done = python("-X", "importtime", "-m", "geomove", *line.split(), text=True)

    loaded = {row.split("|")[-1].strip() for row in done.stderr.splitlines()}
    assert done.returncode == 0
    assert loaded & {"click", "numba", "matplotlib"} == {"click"}


@posix
@pytest.mark.parametrize(("line", "code"), [("report crypt", 0), ("check crypt Elf --path 3,3", 1)])
def test_a_closed_pipe_is_silent_and_keeps_the_exit_code(line, code):
    reader, writer = os.pipe()
    os.close(reader)

    done = python("-m", "geomove", *line.split(), stdout=writer)

    os.close(writer)
    assert (done.returncode, done.stderr) == (code, b"")


def test_a_terminal_that_is_not_utf_8_gets_stand_ins_and_sound_json(tmp_path):
    gm.save(gm.example("chain").replace("Spears", name="騎é"), tmp_path / "a.toml")
    line = ["-m", "geomove", "check", tmp_path / "a.toml", "騎é", "--turns", "45"]
    env = {"PYTHONIOENCODING": "ascii"}

    text, data = python(*line, env=env).stdout, python(*line, "--json", env=env).stdout

    assert text.startswith(rb"Legal: \u9a0e\xe9 lands")
    assert text.rstrip().endswith(b"facing 45 deg")
    assert json.loads(data)["name"] == "騎é"


KERNEL = """
from geomove.cli import terminal
from geomove.formations.engine.compiling import kernel

@kernel
def double(x):
    return 2 * x

with terminal.attached():
    print(double(2), double(0.5))
"""


def test_the_first_run_alone_says_that_it_compiles(tmp_path):
    (script := tmp_path / "double.py").write_text(KERNEL)
    env = {"NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_DISABLE_JIT": None}

    first, second = (python(script, env=env, text=True) for _ in range(2))

    assert first.stdout == second.stdout == "4 1.0\n"
    assert (first.stderr.count("Compiling"), second.stderr) == (1, "")
