"""The `lumiboard` command."""

import signal
import sys
from importlib import import_module
from importlib.metadata import version

import typer

from engine.errors import LumiboardError

# Each module has a `command`: a function, or a Typer of subcommands.
_COMMANDS = (
    "play",
    "run",
    "doctor",
    "calibrate",
    "kit",
    "selfplay",
    "moves",
    "map",
    "scenario",
    "readings",
    "history",
    "export",
    "replay",
)


def _build(names: tuple[str, ...]) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

    @app.callback(invoke_without_command=True)
    def root(show_version: bool = typer.Option(False, "--version", help="Print the version.")) -> None:
        """An open smart board for tabletop games. Start with: lumiboard play"""
        if show_version:
            print(f"lumiboard {version('lumiboard')}")
            raise typer.Exit

    for name in names:
        command = import_module(f"controller.commands.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main() -> None:
    # Importing only the command that was asked for keeps start-up short on a Pi.
    asked = tuple(name for name in _COMMANDS if sys.argv[1:2] == [name])
    try:
        _build(asked or _COMMANDS)(prog_name="lumiboard")
    except LumiboardError as error:
        sys.exit(f"lumiboard: {error}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
