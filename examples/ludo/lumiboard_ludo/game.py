"""Ludo's entry in the catalogue, and its bot."""

from random import Random

from engine.basics import BasicGame, NoSecrets
from engine.protocol import Bot, GameType, View
from engine.tabletop import Supply
from lumiboard_ludo.rules import LudoPublic, Position, moves
from lumiboard_ludo.tabletop import LudoTabletop
from lumiboard_ludo.track import FIRST_HOME_STEP, IN_YARD


class EagerBot:
    """Captures if it can, else brings a pawn out, else runs with its leading pawn that is not yet home."""

    def choose(self, view: View[LudoPublic, NoSecrets]) -> str:
        worth = {
            action: (bool(move.captured), move.start == IN_YARD, move.start < FIRST_HOME_STEP, move.start)
            for action, move in moves(view.public).items()
        }
        return max(worth, key=worth.__getitem__, default=view.actions[0])


class Ludo(BasicGame):
    """The game, once its seats and the number of pawns are chosen."""

    name = "ludo"
    tabletop = LudoTabletop()

    def start(self) -> Position:
        steps = dict.fromkeys(self.seats, (IN_YARD,) * int(self.options["pawns"]))
        scores = dict.fromkeys(self.seats, 0)
        return Position(LudoPublic(steps, scores, turn=self.seats[0], round=1, winners=None))

    def bot(self, level: str, rng: Random) -> Bot:
        return super().bot(level, rng) if level == "random" else EagerBot()


GAME_TYPE = GameType(
    name="ludo",
    players=(2, 3, 4),
    options={"pawns": ("4", "2")},
    files=(),
    box=(Supply("pawn", 4),),
    needs_phones=False,
    create=Ludo.create,
    restore=Ludo.restore,
    public_type=LudoPublic,
    private_type=NoSecrets,
)
