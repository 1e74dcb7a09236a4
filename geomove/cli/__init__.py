"""The `geomove` command. Click's commands are built from lists of `Option`s."""

from __future__ import annotations

import atexit
import gc
import inspect
import sys
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NoReturn

import rich_click as click

from geomove import __version__
from geomove.cli import terminal
from geomove.cli.commands import COMMANDS, Subcommand
from geomove.cli.options import as_option
from geomove.core.commands import Option
from geomove.core.errors import GeomoveError, option_spelling
from geomove.core.language import speaking

__all__ = ["main"]

_BAD_INPUT, _INTERRUPTED = 2, 130


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run the command that `arguments` give, or else the process's own, and exit with its code."""
    if arguments is None:
        _collect_less_garbage()
    spelling = option_spelling.set(as_option)
    with terminal.attached():
        try:
            _geomove(arguments, prog_name="geomove")
        except (GeomoveError, OSError) as error:
            terminal.print_error(f"error: {error}")
        except MemoryError:
            terminal.print_error("error: out of memory. Split or simplify the file.")
        finally:
            option_spelling.reset(spelling)
    sys.exit(_BAD_INPUT)


def _collect_less_garbage() -> None:
    """Most objects are the libraries' own, and to search them takes a third of a short run."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)  # or Python searches them all several times more as it exits


def _command(name: str, command: Subcommand) -> click.RichCommand:
    offers: dict[str, list[tuple[str, Option]]] = defaultdict(list)
    for title, options in command.panels.items():
        for option in options:
            offers[option.key].append((title, option))

    def run(**values: Any) -> None:
        typed = {key: value for key, value in values.items() if value not in (None, False, ())}
        try:
            with speaking(typed.get("language")):
                command.run(typed)
        except KeyboardInterrupt:  # Click would exit with 1, which means an illegal move
            sys.exit(_INTERRUPTED)

    parameters = [_parameter(alike) for alike in offers.values()]
    text = command.help or inspect.getdoc(command.run)
    made = click.RichCommand(name=name, callback=run, params=parameters, help=text)
    made.panels += [click.RichOptionPanel("Arguments"), click.RichOptionPanel("Options")]  # first
    return made


def _parameter(alike: list[tuple[str, Option]]) -> click.Parameter:
    """One parameter for an option that several panels may offer, with the help of each."""
    title, first = alike[0]
    same_help = len({one.help for _, one in alike}) == 1
    text = first.help if same_help else " ".join(f"({who}) {one.help}" for who, one in alike)
    if first.is_operand:
        needed = all(one.needed for _, one in alike)
        shown = first.metavar if needed else f"[{first.metavar}]"
        return click.RichArgument([first.key], required=needed, metavar=shown, help=text)
    return click.RichOption(
        [first.key, *first.names.split()],
        metavar=first.metavar or None,
        is_flag=None if first.metavar else True,  # False would take --turns -30 for two options
        multiple=first.repeatable,
        help=text,
        panel=title if title and len(alike) == 1 else "Options",
    )


@click.group(
    commands=[_command(name, command) for name, command in COMMANDS.items()],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Exit code: 0; 1 for an illegal move or no plan; 2 for bad input.",
)
@click.version_option(__version__, message="geomove %(version)s", help="Show the version.")
@click.pass_context
def _geomove(context: click.Context) -> None:
    """Referee, plan and draw movement in tabletop games.

    Start with: geomove report ambush -o ambush.png
    """
    if context.invoked_subcommand is None:
        context.fail("Give a command, as in: geomove report ambush")
