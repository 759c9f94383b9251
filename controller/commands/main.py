"""The `lumiboard` command."""

import signal
import sys
from importlib import import_module
from importlib.metadata import version

import typer

from engine.errors import LumiboardError
from engine.textfile import printable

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
    # Rich's help shows a flag as if it took a value, and boxes an error across several lines.
    app = typer.Typer(
        no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
    )

    @app.callback(invoke_without_command=True)
    def root(show_version: bool = typer.Option(False, "--version", help="Print the version.")) -> None:
        """An open smart board for tabletop games. Start with: lumiboard play"""
        if show_version:
            print(f"lumiboard {version('lumiboard')}")
            raise typer.Exit

    for name in names:
        command = import_module(
            f"controller.{'games.quartier.' * (name in ('map', 'moves'))}commands.{name}"
        ).command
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
    except OSError as error:
        if error.filename is None:
            raise
        path = printable(str(error.filename))
        sys.exit(f"lumiboard: {path:.300} cannot be used ({error.strerror}): check its path and rights.")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
