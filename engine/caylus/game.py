"""Caylus Magna Carta behind the game protocol."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any

from msgspec.structs import asdict, replace

from engine.basics import BasicSetup, BasicState, json_values, read_setup
from engine.bots import RandomBot, parse_level
from engine.catalogue import complete_options
from engine.caylus import layout, terminal
from engine.caylus.actions import legal_actions, parse_action
from engine.caylus.card_file import check_box, default_box, read_box
from engine.caylus.cards import FORMAT, Box
from engine.caylus.expert import ExpertBot
from engine.caylus.greedy import GreedyBot
from engine.caylus.play import play
from engine.caylus.position import Position, cubes_of
from engine.caylus.rules import AMOUNTS, Rules, final_scores, score_of, winners_of
from engine.caylus.tabletop import PROVOST, CaylusTabletop
from engine.caylus.views import CaylusPrivate, CaylusPublic
from engine.errors import LumiboardError
from engine.protocol import CHANCE, SEATING, Action, Bot, Event, GameType, Seat
from engine.tabletop import Supply

_OPTIONS = {"rules": ("beginner", "advanced"), "library": ("on", "off")}
_BOTS: Mapping[str, type[GreedyBot | ExpertBot]] = {"greedy": GreedyBot, "expert": ExpertBot}


class CaylusState(BasicState):
    """One moment of a match, as the shared protocol offers it."""

    __slots__ = ("_actions", "_position", "actor")
    actor: str | None

    def __init__(self, position: Position) -> None:
        self._position = position
        self._actions: tuple[Action, ...] | None = None
        self.actor = position.turn
        if position.draws or position.phase == "setup":
            self.actor = CHANCE
        elif position.phase == "over":
            self.actor = None

    def actions(self) -> Sequence[Action]:
        if self._actions is None:
            self._actions = tuple(legal_actions(self._position))
        return self._actions

    def play(self, action: Action) -> tuple["CaylusState", Sequence[Event]]:
        position, events = play(self._position, action)
        return CaylusState(position), events

    def scores(self) -> Mapping[Seat, int]:
        return final_scores(self._position.players)

    def public(self) -> CaylusPublic:
        position = self._position
        over = position.phase == "over"
        return CaylusPublic(
            turn=None if over else position.turn,
            round=position.round,
            winners=winners_of(self.scores()) if over else None,
            phase=position.phase,
            drawing=position.draws,
            first=position.first,
            passed=position.passed,
            players=position.players.copy(),
            road=position.road,
            provost=position.provost,
            resolving=position.resolving or None,
            secondary=position.secondary,
            prestige=position.prestige,
            castle=position.rules.castles[position.tokens_left],
            scores={seat: score_of(player) for seat, player in position.players.items()},
            earnings=position.earnings,
        )

    def private(self, seat: Seat) -> CaylusPrivate:
        position = self._position
        player, hand = position.players[seat], position.hands[seat]
        known = position.rules.prices(cubes_of(player)).quotes
        quotes = {card: known[card] for card in hand + position.prestige}
        if position.rules.advanced and not player.residences:
            for card in position.prestige:
                quotes[card] = replace(quotes[card], needs_residence=True)
        return CaylusPrivate(hand, position.decks[seat], quotes)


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
        overlay = {
            "road": [tile._asdict() for tile in layout.ROAD],
            "camps": layout.CAMPS,
            "castle": layout.CASTLE,
            "token_rows": layout.TOKEN_ROWS,
            "passing_order": layout.PASSING_ORDER,
            "turn_bar": layout.TURN_BAR,
        }
        table = {"format": FORMAT, "seats": self.seats, **self._options}
        return json_values({**table, **asdict(self.box), "layout": overlay, "amounts": AMOUNTS})

    def start(self) -> CaylusState:
        return CaylusState(Position.before_setup(self.rules))

    def parse(self, text: str) -> Action:
        return parse_action(text, self.box.cards)

    def bot(self, level: str, rng: Random) -> Bot:
        bot = _BOTS.get(parse_level(level))
        return bot(self.rules, rng) if bot else RandomBot(rng)

    def draw(self, public: CaylusPublic) -> str:
        return terminal.draw(self.rules, public)


def _create(seats: tuple[Seat, ...], options: Mapping[str, str], files: Mapping[str, Path]) -> CaylusGame:
    return CaylusGame(read_box(files["cards"]) if "cards" in files else default_box(), seats, options)


def _restore(setup: Mapping[str, Any]) -> CaylusGame:
    seats = read_setup(setup, BasicSetup).seats
    if seats not in SEATING.values():
        raise LumiboardError(
            f"The saved game is wrong at seats: {seats!r:.60} is no table of 2 to 4 players."
        )
    options = complete_options(CaylusGame.name, {option: setup.get(option, "") for option in _OPTIONS})
    return CaylusGame(check_box(setup, "The saved game"), seats, options)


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
    box=(Supply("pawn", AMOUNTS.workers), Supply("pawn", 1, PROVOST)),
    uses_die=False,
)
