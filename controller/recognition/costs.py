"""How unlikely each event is. An explanation costs the sum of its events, and a legal action costs nothing.

Only the differences matter: two explanations within `PLAUSIBLE` of each other are both believed possible.
"""

PLAUSIBLE = 1.5
CLOSE = 2.5
"""An action that costs this much more than the best could still overtake it at the next touch."""
REMEMBERED = 7.0
"""A layout that costs this much more than the best is dropped, as no later touch could revive it."""

# Pairing a landing with a lift.
NEW_WHILE_ANOTHER_IS_UP = 1.0
FAR_FLIGHT = 2.0
"""A piece crossed the board, though another was in the air close by."""
SLIDE_BROKEN = 1.0
"""A piece landed where another was just sliding to. It costs twice this once the slide is under way."""
VOUCHED_PIECE_MOVED = 3.0
HIDDEN_PIECE_MOVED = 1.25
PUT_BACK_LIKE_A_MOVE = 2.0
"""A piece was put back where another could have captured it, or beside its place on a free tile."""
CUE_SKIPPED = 1.25
"""Two pieces are asked for on one spot, and the second came first."""
EXCHANGED = 2.5
"""A piece from the box was put down first, and the one that it replaces was then taken off."""
STRAY_GONE = 3.0
"""A stray that came and went during a move, when it could as well have been the moving piece."""
MIXED_UP = 2.1
"""Two pieces on one spot have been taken for each other."""

# What a layout needs to have happened.
ERRAND_WAITING = 0.25
ACTION_UNFINISHED = 0.25
ONLY_GLIMPSED = 0.25
"""A piece was captured so soon that its square never settled."""
MAY_HAVE_GONE_ON = 0.5
"""A move ended on a spot that its piece touched only briefly, and that lies on the way to others."""
REPLY_EARLY = 0.75
"""A reply's piece was taken up while the last move's was still on its way."""
LAST_PIECE_UP = 1.0
SHARED_PIECE_MOVED_TWICE = 0.75
ARRIVED_UNSEEN = 1.75
"""A piece pushed its victim off, or was captured as it landed."""
ON_ITS_WAY = 1.75
"""An action is under way, and one of its pieces rests where that action does not put it."""
UNSEEN_AGAIN = 0.75
PIECE_MISSING = 2.0
ERRAND_MISPLACED = 2.0
AMENDMENT = 2.0
OTHER_ROUTE = 2.0
INTERLEAVED = 2.0
"""A journey is one move, though it took turns with another piece's."""
ACTION_POINTED_OUT = 2.5
PIECE_MISPLACED = 3.0
ACTION_BEFORE_ERRANDS = 3.0
STRAY = 4.0
