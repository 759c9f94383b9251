"""Quartier Central behind the game protocol."""

from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from random import Random
from typing import Any, Final

import msgspec

from engine.basics import json_values, read_setup
from engine.bots import RandomBot, parse_level
from engine.catalogue import complete_options
from engine.errors import LumiboardError
from engine.protocol import SEATS, Action, Bot, Coach, Seat
from engine.quartier import drawing
from engine.quartier.analysis.coach import RaceCoach
from engine.quartier.analysis.missions import balanced_missions
from engine.quartier.bots.expert import ExpertBot
from engine.quartier.bots.greedy import GreedyBot
from engine.quartier.files import check_deck, default_components, missions_of_positions, read_components
from engine.quartier.files.scenario import KeptCity, described_position, kept_opening, seats_in
from engine.quartier.files.tables import check_box, check_missions
from engine.quartier.rules import actions
from engine.quartier.rules.city import City
from engine.quartier.rules.components import Components
from engine.quartier.rules.position import Rules, opening
from engine.quartier.rules.state import State
from engine.quartier.tabletop import RaceTabletop
from engine.quartier.views import Public

OPTIONS: Final = {"draws": ("board", "printed"), "setup": ("placed", "quick"), "door": ("six", "easing")}
_BOTS: Mapping[str, type[GreedyBot | ExpertBot]] = {"greedy": GreedyBot, "expert": ExpertBot}


class Race:
    """One race, with its seats and its printing of the game."""

    name: Final = "quartier"

    def __init__(
        self,
        seats: tuple[Seat, ...],
        components: Components,
        position: Mapping[str, Any] | None = None,
        *,
        options: Mapping[str, str] | None = None,
        kept: KeptCity | None = None,
    ) -> None:
        self.seats: Final = seats
        self.components: Final = components
        self.city: Final = components.city
        self.missions: Final = components.missions
        self.options: Final = {option: values[0] for option, values in OPTIONS.items()} | dict(options or {})
        self._rules = Rules.of(seats, components, self.options)
        self.tabletop: Final = RaceTabletop(components, self._rules.real_cards)
        self._position = deepcopy(position)
        self._kept = kept

    @property
    def coach(self) -> Coach:
        return RaceCoach(self.components, self.start())

    def setup(self) -> dict[str, Any]:
        city, missions, deck, box, cards = self.components
        setup = {
            "seats": self.seats,
            "map": city.rows,
            "missions": missions,
            "deck": deck,
            "cards": {word: cards[word].as_table() for word in deck},
            "box": box._asdict(),
            "options": self.options,
            "position": self._position,
            "kept": self._kept,
        }
        return json_values({key: value for key, value in setup.items() if value is not None})

    def start(self) -> State:
        if self._kept is not None:
            return State(kept_opening(self._rules, self._kept))
        if self._position is None:
            return State(opening(self._rules))
        return State(described_position(self._rules, self._position))

    def parse(self, text: str) -> Action:
        return actions.parse(text, self.components.cards)

    def bot(self, level: str, rng: Random) -> Bot:
        bot = _BOTS.get(parse_level(level))
        return bot(self.components, rng) if bot else RandomBot(rng)

    def draw(self, public: Public) -> str:
        return drawing.draw(self.city, public)


class _Setup(msgspec.Struct):
    """What `Race.setup` stores."""

    seats: tuple[Seat, ...]
    map: list[list[str]]
    missions: dict[str, Any]
    deck: dict[str, Any]
    box: dict[str, Any]
    cards: dict[str, dict[str, Any]] = {}
    """Empty in a match from before decks could define cards: all of its cards are built in."""
    options: dict[str, str] = {}
    position: dict[str, Any] | None = None
    kept: KeptCity | None = None


def load_components(files: Mapping[str, Path]) -> Components:
    """Reads the owner's files, and balances missions for a new city that comes with none."""
    components = read_components(files)
    if "missions" in files or components.city == default_components().city:
        return components
    return components._replace(missions=balanced_missions(components))


def create(seats: tuple[Seat, ...], options: Mapping[str, str], files: Mapping[str, Path]) -> Race:
    return Race(seats, load_components(files), options=options)


def keep_board(game: Race, public: Public) -> Race:
    """Returns a rematch in which every block stays where it stands, and all else starts afresh."""
    kept = KeptCity(dict(public.blocks), public.spread, public.box)
    return Race(game.seats, game.components, options=game.options, kept=kept)


def restore(setup: Mapping[str, Any]) -> Race:
    saved = read_setup(setup, _Setup)
    if len(saved.seats) < 2 or saved.seats != tuple(seat for seat in SEATS if seat in saved.seats):
        raise LumiboardError(f"The game's seats must be two or more of {', '.join(SEATS)}, in that order.")
    deck, cards = check_deck(
        {word: {**saved.cards.get(word, {}), "count": count} for word, count in saved.deck.items()}
    )
    components = Components(
        City(saved.map), check_missions(saved.missions), deck, check_box(saved.box), cards
    )
    options = complete_options(Race.name, saved.options)
    if saved.position is not None:
        return _from_position(saved.position, components, options)
    game = Race(saved.seats, components, options=options, kept=saved.kept)
    game.start()  # This checks the kept city.
    return game


def game_from_position(
    position: Mapping[str, Any],
    components: Components | None = None,
    *,
    options: Mapping[str, str] | None = None,
) -> Race:
    """Returns a game that starts at the turn described, before its roll.

    Raises `LumiboardError` if no game could start so.
    """
    components = components or default_components()
    if components.missions == default_components().missions:
        components = components._replace(missions=missions_of_positions())
    return _from_position(position, components, complete_options(Race.name, options or {}))


def _from_position(position: Mapping[str, Any], components: Components, options: Mapping[str, str]) -> Race:
    seats = seats_in(position)
    players = described_position(Rules.of(seats, components, options), position).players
    # A hand may hold a built-in card that the deck leaves out. The menus and the pages must know it too.
    lacking = {word: 1 for player in players for word in player.cards if not components.deck.get(word)}
    return Race(seats, components._replace(deck={**components.deck, **lacking}), position, options=options)
