"""Caylus Magna Carta as the catalogue offers it."""

from collections.abc import Mapping
from pathlib import Path
from random import Random
from typing import Any

import msgspec

from engine.bots import RandomBot
from engine.caylus import layout, terminal
from engine.caylus.actions import parse_action
from engine.caylus.card_file import check_box, default_box, read_box
from engine.caylus.cards import FORMAT, Box
from engine.caylus.expert import ExpertBot
from engine.caylus.greedy import GreedyBot
from engine.caylus.position import Position
from engine.caylus.rules import WORKERS, Rules, amounts
from engine.caylus.state import CaylusState
from engine.caylus.tabletop import PROVOST, CaylusTabletop
from engine.caylus.views import CaylusPrivate, CaylusPublic
from engine.errors import LumiboardError
from engine.protocol import BOT_LEVELS, SEATING, Action, Bot, GameType, Seat
from engine.tabletop import Supply

_OPTIONS = {"rules": ("beginner", "advanced"), "library": ("on", "off")}


class CaylusGame:
    """The game with its cards, seats and options fixed."""

    name = "caylus"
    coach = None

    def __init__(self, box: Box, seats: tuple[Seat, ...], options: Mapping[str, str]) -> None:
        self.box = box
        self.seats = seats
        self._options = {option: options[option] for option in _OPTIONS}
        self.rules = Rules(
            box, seats, advanced=options["rules"] == "advanced", library=options["library"] == "on"
        )
        self.tabletop = CaylusTabletop(self.rules)

    def setup(self) -> dict[str, Any]:
        box = msgspec.json.decode(msgspec.json.encode(self.box))
        return {
            "format": FORMAT,
            "seats": list(self.seats),
            **self._options,
            **box,
            "layout": layout.describe(),
            "amounts": amounts(),
        }

    def start(self) -> CaylusState:
        return CaylusState(Position.before_setup(self.rules))

    def parse(self, text: str) -> Action:
        return parse_action(text, self.box.cards)

    def bot(self, level: str, rng: Random) -> Bot:
        match level:
            case "random":
                return RandomBot(rng)
            case "expert":
                return ExpertBot(self.rules, rng)
            case "greedy":
                return GreedyBot(self.rules, rng)
        raise LumiboardError(f"There is no bot {level!r:.40}: choose {', '.join(BOT_LEVELS)}.")

    def draw(self, public: CaylusPublic) -> str:
        return terminal.draw(self.rules, public)


def _create(seats: tuple[Seat, ...], options: Mapping[str, str], files: Mapping[str, Path]) -> CaylusGame:
    return CaylusGame(read_box(files["cards"]) if "cards" in files else default_box(), seats, options)


def _restore(setup: Mapping[str, Any]) -> CaylusGame:
    source = "The saved game"
    if not isinstance(setup, Mapping):
        raise LumiboardError(f"{source} has no set-up: it must be a table of seats, options and cards.")
    box = check_box(setup, source)
    seats = setup.get("seats")
    if not isinstance(seats, list | tuple) or tuple(seats) not in SEATING.values():
        raise LumiboardError(f"{source} is wrong at seats: {seats!r:.60} is no table of 2, 3 or 4 players.")
    for option, values in _OPTIONS.items():
        if setup.get(option) not in values:
            raise LumiboardError(f"{source} is wrong at {option}: it must be {' or '.join(values)}.")
    return CaylusGame(box, tuple(seats), setup)


GAME_TYPE = GameType(
    name=CaylusGame.name,
    options=_OPTIONS,
    files=("cards",),
    needs_phones=True,
    create=_create,
    restore=_restore,
    public_type=CaylusPublic,
    private_type=CaylusPrivate,
    players=(2, 3, 4),
    box=(Supply("pawn", WORKERS), Supply("pawn", 1, PROVOST)),
    uses_die=False,
)
