"""How Ludo is played with pieces and buttons."""

from engine.basics import BasicTabletop
from engine.protocol import Seat
from engine.tabletop import Change, Offer, Piece
from lumiboard_ludo.rules import FACES, LudoPublic, Move, moves
from lumiboard_ludo.track import IN_YARD, YARDS, spot_of


class LudoTabletop(BasicTabletop):
    """Pawns move by hand, captures included. OK rolls the die."""

    tiles = tuple(YARDS.values())

    def pieces(self, public: LudoPublic) -> list[Piece]:
        return [_pawn(seat, step) for seat, steps in public.steps.items() for step in steps]

    def offers(self, public: LudoPublic) -> list[Offer]:
        if public.phase == "roll":
            return [Offer("roll", ("roll",), default=True)]
        offers = [_offer(public.turn, action, move) for action, move in moves(public).items()]
        return offers or [Offer("pass", ("pass",))]

    def die_faces(self, public: LudoPublic) -> list[Offer]:
        return [Offer(face, (face[-1],)) for face in FACES]

    def forced(self, public: LudoPublic) -> str | None:
        return "pass" if public.phase == "move" and not moves(public) else None


def _pawn(seat: Seat, step: int) -> Piece:
    return Piece("pawn", seat, spot_of(seat, step))


def _offer(seat: Seat, action: str, move: Move) -> Offer:
    lift, drop = _pawn(seat, move.start), _pawn(seat, move.end)
    also = (Change(_pawn(*move.captured), _pawn(move.captured[0], IN_YARD)),) if move.captured else ()
    # A pawn has only one place to go, so the move can count at once.
    return Offer(action, tuple(action.split()), (lift.spot, drop.spot), lift, drop, quick=True, also=also)
