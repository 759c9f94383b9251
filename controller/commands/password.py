"""`lumiboard password`, for an owner who has forgotten theirs."""

from pathlib import Path
from typing import Annotated

from controller.commands.flags import DEFAULT_CONFIG, flag
from controller.config import load_config
from controller.owner.password import new_password, write_password
from engine.errors import LumiboardError


def command(
    config_file: Annotated[Path, flag(f"The settings, if not {DEFAULT_CONFIG}.", "FILE", "--config")] = (
        DEFAULT_CONFIG
    ),
) -> None:
    """Make a new password for the owner's page, and end every login. The board can go on playing."""
    if not (path := load_config(config_file).owner.password_file):
        raise LumiboardError('The owner\'s page is off. Add password_file = "owner-password" under [owner].')
    write_password(Path(path), password := new_password())
    print(f"The owner's password is now {password}")
