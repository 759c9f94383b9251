"""Advises a player during a race, and reviews the race afterwards.

The yardstick is the solver's, which knows no cards. So dice add up to no luck in the long run, and a move can
only lose turns against the best one.
"""

from collections.abc import Sequence
from statistics import fmean

from msgspec.structs import replace

from engine.protocol import Action, Advice, Event, Seat
from engine.quartier.bots.expert import Forecast
from engine.quartier.bots.solver import Turns, turns_at_door, turns_to_go
from engine.quartier.rules.actions import BLOCK, ROLL, zipline_action
from engine.quartier.rules.city import CENTRE, DOORSTEPS
from engine.quartier.rules.components import Components
from engine.quartier.rules.position import Position, destinations, may_stay, with_roll
from engine.quartier.rules.state import State
from engine.quartier.rules.terrain import FACES
from engine.quartier.views import Journey, Review, View
from engine.squares import indices_in

_BLOCKS_SOLVED = 5

MAX_MEASURES = 200
"""A longer race is measured every few rounds."""
_DECIMALS = 2


class RaceCoach:
    """Advises a seat, and reviews a finished race."""

    def __init__(self, components: Components, start: State) -> None:
        self._components = components
        self._start = start

    def advise(self, view: View) -> Sequence[Advice]:
        """Ranks every move and card, but only the best few blocks and ziplines, which are slow to judge."""
        if not view.actions:
            return []
        known = Forecast(self._components, view)
        square, ladders = known.square, known.me.ladders
        if view.public.phase == "move":
            return known.ranked_moves()
        if view.public.phase == "aim":
            return [Advice(action, known.turns_from(square, ladders)) for action in known.ranked_targets()]
        if view.public.phase == "roll":
            return _before_roll(known)
        return [
            Advice(BLOCK[height][site], known.turns(ladders, known.terrain.with_block(site, height))[square])
            for site, height in known.ranked_blocks()[:_BLOCKS_SOLVED]
        ]

    def review(self, actions: Sequence[Action]) -> Review:
        state, remaining = self._start, iter(actions)
        while not state.position.round:
            action = next(remaining, None)
            if action is None:
                return Review([], {})
            state, _ = state.apply(action)

        accounts = {seat: _Account(state.position, seat) for seat in state.position.rules.seats}
        rounds = [0]
        for action in remaining:
            before, (state, events) = state, state.apply(action)
            round_ended = state.position.round > before.position.round or state.actor is None
            for account in accounts.values():
                account.follow(before, action, state.position, events)
                if round_ended:
                    account.measures.append(account.measure())
            if round_ended:
                rounds.append(before.position.round)

        last = len(rounds) - 1
        kept = sorted({step * last // (MAX_MEASURES - 1) for step in range(MAX_MEASURES)})
        journeys = {seat: account.journey(kept) for seat, account in accounts.items()}
        return Review([rounds[index] for index in kept], journeys)


def _before_roll(known: Forecast) -> list[Advice]:
    """Ranks the choices before a roll. A card's effect is not counted in the turns."""
    usual = known.turns_from(known.square, known.me.ladders)
    turns = 1 + known.after_any_roll() if known.me.slowed or known.public.bonus else usual
    cards = [action for action in known.actions if action.startswith("play")]
    actions = dict.fromkeys([known.card_to_play() or ROLL, ROLL, *cards])
    ziplines = [
        Advice(zipline_action(site), known.turns(known.me.ladders, terrain)[known.square] + (turns - usual))
        for site, terrain in known.ziplines.items()
    ]
    return [Advice(action, turns) for action in actions] + sorted(ziplines, key=lambda advice: advice.turns)


class _Account:
    """Adds up one player's gains and losses through a race, by cause."""

    def __init__(self, position: Position, seat: Seat) -> None:
        self._seat = seat
        self._index = position.rules.seats.index(seat)
        self._distance = _distance(position, self._index)
        self._turns = 0
        self._gains = dict.fromkeys(("luck", "choice", "rivals"), 0.0)
        self.measures = [self.measure()]

    def follow(self, before: State, action: Action, after: Position, events: Sequence[Event]) -> None:
        codes = [event.code for event in events if event.args.get("seat") == self._seat]
        turns = codes.count("turn_missed")
        if before.turn == self._seat:
            # An extra turn is a gift, so it is taken off here and counted when it is rolled.
            turns += (action == ROLL) - _gives_a_turn(after, action)
        distance = _distance(after, self._index)
        self._gains[self._cause(before, action)] += self._distance - distance - turns
        self._distance = distance
        self._turns += turns

    def measure(self) -> tuple[float, ...]:
        return self._distance, self._turns, *self._gains.values()

    def _cause(self, before: State, action: Action) -> str:
        # Taking up the die changes the forecast only by the pawns that stand in the way.
        if before.turn != self._seat or action == ROLL:
            return "rivals"
        return "luck" if action.startswith(("die", "draw", "play")) else "choice"

    def journey(self, kept: Sequence[int]) -> Journey:
        columns = zip(*(self.measures[index] for index in kept), strict=True)
        # Adding zero turns -0.0 into 0.0.
        distance, turns, *gains = ([round(value, _DECIMALS) + 0.0 for value in column] for column in columns)
        return Journey(distance, list(map(int, turns)), *gains)


def _gives_a_turn(position: Position, action: Action) -> bool:
    verb, *words = action.split()
    if verb not in ("draw", "play"):
        return False
    card = position.rules.components.cards[words[0]]
    return card.effect == "extra_turn" and (verb == "play") == bool(card.keep)


def _distance(position: Position, index: int) -> float:
    """Returns the turns that the player can expect still to begin."""
    player = position.players[index]
    if index == position.mover:
        if position.phase == "over":
            return 0.0
        if position.phase == "move":
            return _after_best_move(position)
        if position.phase == "die":
            return _after_any_roll(position)
    if player.slowing:
        coming_turn = replace(position, mover=index, bonus=0, card_move=False)
        return player.turns_to_miss + 1 + _after_any_roll(coming_turn)
    return player.turns_to_miss + _turns(position, index, player.ladders)[player.square]


def _after_any_roll(position: Position) -> float:
    return fmean(_after_best_move(with_roll(position, die)) for die in FACES)


def _after_best_move(position: Position) -> float:
    player = position.players[position.mover]
    walks, climbs = destinations(position)
    if walks & CENTRE:
        return 0.0
    if may_stay(position, walks):
        walks |= 1 << player.square
    return min(
        min(map(_turns(position, position.mover, ladders).__getitem__, indices_in(squares)))
        for squares, ladders in ((walks, player.ladders), (climbs, player.ladders - 1))
        if squares
    )


def _turns(position: Position, index: int, ladders: int) -> Turns:
    player = position.players[index]
    holders = sum(1 << other.square for other in position.players if other.has_key and other is not player)
    key, at_door = (
        None if player.has_key else player.key,
        turns_at_door(player.door, position.rules.door_eases),
    )
    return turns_to_go(position.terrain, holders & DOORSTEPS, key, ladders, at_door)
