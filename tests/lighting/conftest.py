from tests.games.conftest import examples, install
from tests.support.grids import chess, draughts

__all__ = ["chess", "draughts", "examples", "install"]
