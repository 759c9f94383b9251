"""The moves, and every way in which a game of chess ends."""

from dataclasses import dataclass
from typing import Literal, Self

import chess
from msgspec.structs import replace

from engine.basics import BasicState
from engine.protocol import Action, Event, Public, Seat
from lumiboard_chess.diagram import SEATS, Diagram, diagram_of

OFFER, ASK, ACCEPT, DECLINE = "offer draw", "ask draw", "accept draw", "decline draw"
CLAIM, RESIGN = "claim draw", "resign"
_BOTH = tuple(SEATS.values())


class ChessPublic(Public, frozen=True):
    """All there is to know of a game."""

    fen: str
    quiet_since: str
    """The position after the last capture or pawn move. No earlier one can come again."""
    quiet_moves: tuple[Action, ...] = ()
    """The moves since then, from which an engine can see a repetition coming."""
    check: str | None = None
    """The cell of a king that is in check."""
    draw_offer: Seat | None = None
    """Who offers a draw. The offer stands until the other player moves or declines."""
    answer: Literal["awaited", "declined"] | None = None
    """What has come of asking for a draw without moving, which a player may do once in a turn."""
    claim: str | None = None
    """The ground on which the player may claim a draw: `threefold` or `fifty_moves`."""
    ending: str | None = None
    """How the game ended, such as `checkmate` or `agreement`."""


def other_actions(public: ChessPublic) -> list[Action]:
    """Returns what the player can do besides moving. `OFFER` goes with the move, so nobody waits."""
    if public.answer == "awaited":
        return [DECLINE, ACCEPT]
    if public.claim:
        return [CLAIM, RESIGN]
    if public.draw_offer is None:
        return [OFFER, RESIGN] if public.answer else [OFFER, ASK, RESIGN]
    return [RESIGN] if public.draw_offer == public.turn else [ACCEPT, RESIGN]


@dataclass(frozen=True, slots=True)
class Position(BasicState):
    """One moment of a game."""

    shown: ChessPublic
    seen: tuple[str, ...]
    """Each position since the last capture or pawn move, without its counts of moves: 150 at most."""

    @classmethod
    def at(cls, fen: str, before: Self | None = None, move: Action = "") -> Self:
        """Returns the state with this position, to which `move` has led if there was one `before`."""
        diagram = diagram_of(fen)
        board, key = diagram.board, fen.rsplit(" ", 2)[0]
        turn, mover = SEATS[board.turn], SEATS[not board.turn]
        seen, since, moves = (key,), fen, ()
        if before and board.halfmove_clock:
            seen, since, moves = (
                (*before.seen, key),
                before.shown.quiet_since,
                (*before.shown.quiet_moves, move),
            )
        times = seen.count(key)
        public = ChessPublic(
            fen,
            since,
            moves,
            check=chess.square_name(board.king(board.turn)) if board.is_check() else None,
            draw_offer=mover if before and before.shown.draw_offer == mover else None,
            claim="threefold" if times >= 3 else "fifty_moves" if board.halfmove_clock >= 100 else None,
            turn=turn,
            round=board.fullmove_number,
            winners=None,
        )
        # Offering a draw before the move is how a player claims one that the move will bring about.
        ending = _forced_ending(diagram, times) or (public.draw_offer and public.claim)
        if ending:
            public = _ended(public, ending, (mover,) if ending == "checkmate" else _BOTH)
        return cls(public, seen)

    @property
    def actor(self) -> Seat | None:
        return self.shown.turn

    def public(self) -> ChessPublic:
        return self.shown

    def actions(self) -> list[Action]:
        moves = () if self.shown.answer == "awaited" else diagram_of(self.shown.fen).moves
        return [*moves, *other_actions(self.shown)] if self.actor else []

    def play(self, action: Action) -> tuple["Position", list[Event]]:
        public, seat = self.shown, self.actor
        rival = _BOTH[seat == _BOTH[0]]
        if action in (OFFER, ASK):
            waits = {"turn": rival, "answer": "awaited"} if action == ASK else {}
            after = Position(replace(public, draw_offer=seat, **waits), self.seen)
            events = [Event("offered", {"seat": seat})]
        elif action == DECLINE:
            after = Position(replace(public, draw_offer=None, turn=rival, answer="declined"), self.seen)
            events = [Event("declined", {"seat": seat})]
        elif action == RESIGN:
            after, events = Position(_ended(public, "resignation", (rival,)), ()), []
        elif action in (ACCEPT, CLAIM):
            after, events = Position(_ended(public, public.claim or "agreement", _BOTH), ()), []
        else:
            after, events = self._move(action)
        return after, [*events, Event(after.shown.ending, {"seat": seat})] if after.shown.ending else events

    def _move(self, action: Action) -> tuple["Position", list[Event]]:
        diagram = diagram_of(self.shown.fen)
        board = diagram.board.copy(stack=False)
        san = board.san_and_push(diagram.moves[action])
        facts = {"seat": self.actor, "number": self.shown.round, "san": san, **diagram.describe(action)}
        return self.at(board.fen(), self, action), [Event("moved", facts)]


def _forced_ending(diagram: Diagram, times_seen: int) -> str | None:
    """Returns why the game is over without anyone's asking."""
    board = diagram.board
    if not diagram.moves:
        return "checkmate" if board.is_check() else "stalemate"
    if board.is_insufficient_material():
        return "insufficient_material"
    return "fivefold" if times_seen >= 5 else "seventyfive_moves" if board.halfmove_clock >= 150 else None


def _ended(public: ChessPublic, ending: str, winners: tuple[Seat, ...]) -> ChessPublic:
    return replace(
        public, ending=ending, winners=winners, turn=None, draw_offer=None, answer=None, claim=None
    )
