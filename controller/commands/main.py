"""The `lumiboard` command."""

import io
import signal
import sys
from importlib.metadata import version
from pkgutil import resolve_name

import typer

from controller.model import extras
from engine import LumiboardError, hangs, plugins
from engine.textfile import printable

# The module and the function of each command. Games add their own.
_COMMANDS = {
    "play": "board:play",
    "run": "board:run",
    "doctor": "bringup:doctor",
    "calibrate": "bringup:calibrate",
    "kit": "kit:command",
    "games": "games:command",
    "selfplay": "selfplay:command",
    "readings": "board:readings",
    "history": "matches:history",
    "standings": "matches:standings",
    "export": "matches:export_match",
    "replay": "matches:replay",
    "backup": "backup:command",
    "restore": "restore:command",
    "password": "password:command",
}


def _build(only: str | None) -> typer.Typer:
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

    for name in (only,) if only else _COMMANDS:
        app.command(name)(resolve_name(f"controller.commands.{_COMMANDS[name]}"))
    if not only:
        _add_those_of_games(app)
    return app


def _add_those_of_games(app: typer.Typer) -> None:
    taken = set(_COMMANDS)
    for game in extras.games_with_extras():
        if own := extras.module(game, "commands"):
            with plugins.guarded(game, "commands"):
                if clashes := taken.intersection(own.COMMANDS):
                    raise LumiboardError(f"there is already a command called {min(clashes)}")
                # Typer finds a bad signature only when it builds every command, so these are tried apart.
                trial = typer.Typer()
                for name, command in own.COMMANDS.items():
                    if isinstance(command, typer.Typer):
                        trial.add_typer(command, name=name)
                    else:
                        trial.command(name)(command)
                typer.main.get_group(trial)
                app.add_typer(trial)
                taken.update(own.COMMANDS)


def main() -> None:
    """Runs the command that was asked for, and prints any error as one line."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name may have letters that the terminal's code page lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    hangs.settings.last_resort = hangs.end_process
    # Importing only the command that was asked for keeps start-up short on a Pi.
    asked = next((name for name in _COMMANDS if sys.argv[1:2] == [name]), None)
    try:
        _build(asked)(prog_name="lumiboard")
    except LumiboardError as error:
        sys.exit(f"lumiboard: {error}")
    except OSError as error:
        if error.filename is None:
            raise
        path = printable(str(error.filename))
        sys.exit(f"lumiboard: {path:.300} cannot be used ({error.strerror}): check its path and rights.")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    finally:
        for failure in plugins.untold_failures():
            print(f"lumiboard: {failure}", file=sys.stderr)
