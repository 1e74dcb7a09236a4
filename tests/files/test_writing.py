"""Saves that meet a full disk, a kill, another save or a file that is held open."""

import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import geomove as gm
from geomove.core.writing import write_text

CHAIN = gm.example("chain")
KILLED = """
import os, sys
from geomove.core.writing import write_text
os.fsync = lambda descriptor: os._exit(9)
write_text(sys.argv[1], "new")
"""


@pytest.mark.parametrize("name", ["a.pdf", "a.png", "a.svg", "a.toml"])
def test_a_disk_that_fills_leaves_the_old_file(tmp_path, name):
    resource = pytest.importorskip("resource")
    (path := tmp_path / name).write_text("old")
    save = gm.save if name == "a.toml" else gm.save_picture
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    CHAIN.plot()  # or Matplotlib's own caches might meet the limit

    resource.setrlimit(resource.RLIMIT_FSIZE, (100, usual[1]))
    try:
        with pytest.raises(gm.GeomoveError, match=r"cannot be written.*has room"):
            save(CHAIN, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)

    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_the_draft_of_a_killed_save_goes_at_the_next_save(tmp_path):
    (path := tmp_path / "a.toml").write_text("old")

    assert subprocess.run([sys.executable, "-c", KILLED, path]).returncode == 9
    assert (path.read_text(), len(list(tmp_path.iterdir()))) == ("old", 2)
    gm.save(CHAIN, path)

    assert (gm.load(path), list(tmp_path.iterdir())) == (CHAIN, [path])


@pytest.mark.skipif(os.name != "posix", reason="Windows refuses to replace a file being read")
def test_saves_at_one_time_leave_each_others_drafts_alone(tmp_path):
    path, texts = tmp_path / "a.txt", [str(n % 10) * 5_000 for n in range(200)]

    def save_and_read(text):
        write_text(path, text)
        return path.read_text()

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(save_and_read, texts)) <= set(texts)
    assert list(tmp_path.iterdir()) == [path]


def refuse_access(*_, **__):
    raise PermissionError(errno.EACCES, "Access is denied")


def test_saving_over_a_file_that_is_held_open_says_to_close_it(tmp_path, monkeypatch):
    (path := tmp_path / "army.csv").write_text("old")
    monkeypatch.setattr(Path, "replace", refuse_access)

    with pytest.raises(gm.GeomoveError, match="Excel, close it") as caught:
        gm.save(CHAIN.remove("Rocks"), path)

    assert "room" not in str(caught.value)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_reading_a_file_that_is_held_open_says_to_close_it(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "open", refuse_access)

    with pytest.raises(gm.ScenarioError, match="Excel, close it"):
        gm.load(tmp_path / "army.csv", table=(30, 20))


def test_a_read_only_file_that_windows_refuses_strands_no_draft(tmp_path, monkeypatch):
    (path := tmp_path / "a.toml").write_text("old")
    path.chmod(0o444)
    unlink = Path.unlink
    monkeypatch.setattr(Path, "replace", refuse_access)
    monkeypatch.setattr(
        Path,
        "unlink",
        lambda file: (unlink if file.stat().st_mode & 0o200 else refuse_access)(file),
    )

    with pytest.raises(gm.GeomoveError, match="It is read-only"):
        gm.save(CHAIN, path)

    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


@pytest.mark.skipif(os.name != "posix", reason="Windows replaces no read-only file")
@pytest.mark.parametrize("mode", [0o444, 0o600])
def test_a_file_keeps_its_permissions(tmp_path, mode):
    (path := tmp_path / "a.toml").touch(mode)
    gm.save(CHAIN, path)
    assert (gm.load(path), path.stat().st_mode & 0o777) == (CHAIN, mode)
