import re
import shlex
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "command-line.md"


def test_the_commands_in_the_manual_run(run):
    commands = re.findall(r"^\$ geomove (.*)", PAGE.read_text("utf-8"), re.MULTILINE)

    results = {command: run("", *shlex.split(command)) for command in commands}

    assert commands
    assert {command: r.err for command, r in results.items() if r.code == 2} == {}
