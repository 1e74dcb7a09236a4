import re
import shlex
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "command-line.md"


def test_the_commands_in_the_manual_run(run):
    commands = re.findall(r"^\$ geomove (.*)", PAGE.read_text("utf-8"), re.MULTILINE)

    results = {command: run("", *shlex.split(command)) for command in commands}

    assert commands
    assert {command: r.err for command, r in results.items() if r.code == 2} == {}


def test_the_readme_gets_from_its_army_list_to_a_charge(run):
    readme = (PAGE.parents[1] / "README.md").read_text("utf-8")
    armies, commands = re.search(r"(?s)```csv\n(.*?)```\s*```sh\n(.*?)```", readme).groups()
    Path("armies.csv").write_text(armies)

    results = [run("", *shlex.split(line)[1:]) for line in commands.splitlines()]

    assert [(result.code, result.err) for result in results] == [(0, ""), (0, "")]
    assert Path("charge.png").exists()
