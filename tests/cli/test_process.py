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


@pytest.fixture
def run_kernel(tmp_path):
    """A file stands where each of Numba's folders would go, which stops even the superuser."""
    (tmp_path / "double.py").write_text(KERNEL)
    (blocked := tmp_path / "__pycache__").touch()
    unset = dict.fromkeys(("NUMBA_CACHE_DIR", "NUMBA_DISABLE_JIT"))
    env = unset | {"HOME": str(blocked), "XDG_CACHE_HOME": str(blocked), "TMPDIR": str(tmp_path)}

    def run():
        done = python(tmp_path / "double.py", env=env, text=True)
        assert done.stdout == "4 1.0\n"
        return done.stderr

    return run


@posix
def test_a_read_only_install_compiles_once_into_a_private_folder(run_kernel, tmp_path):
    first, second = run_kernel(), run_kernel()

    assert (first.count("Compiling"), second) == (1, "")
    assert (tmp_path / f"geomove-cache-{os.getuid()}").stat().st_mode & 0o777 == 0o700


@posix
def test_a_folder_that_others_can_write_to_is_not_used(run_kernel, tmp_path):
    (shared := tmp_path / f"geomove-cache-{os.getuid()}").mkdir()
    shared.chmod(0o777)

    assert "each run will do this" in run_kernel()
    assert list(shared.iterdir()) == []
