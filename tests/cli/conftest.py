import json
from typing import NamedTuple

import pytest

from geomove.cli import main


class Run(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def data(self):
        return json.loads(self.out)


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run the command in an empty folder, with the words of `line` and then `more`."""
    monkeypatch.chdir(tmp_path)

    def run(line, *more):
        with pytest.raises(SystemExit) as stopped:
            main([*line.split(), *map(str, more)])
        return Run(stopped.value.code, *capsys.readouterr())

    return run
