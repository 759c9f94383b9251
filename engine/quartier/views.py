"""What spectators and players see of a race.

Actions of a seat: `roll`, `move D1`, `stay`, `block 4 B2`, `zipline C2 E2`, `play CARD` and
`play CARD blue`. Of chance: `first red`, `spread 4 B2 O15`, `mission N8`, `die 3` and `draw CARD`. A card
goes by its heading in the deck file, and the game's setup defines each under `cards`.

| Event            | Arguments              | Meaning                                                     |
|------------------|------------------------|-------------------------------------------------------------|
| `first_player`   | seat                   | The seat that begins                                        |
| `blocks_spread`  |                        | Chance has placed all the blocks of a quick set-up          |
| `mission_drawn`  | seat                   | It has its secret mission                                   |
| `block_placed`   | seat, square, height   | In the set-up, or in answer to a key                        |
| `block_skipped`  | seat                   | The box is empty, or no white building is free              |
| `race_started`   | seat                   | The set-up is over, and this seat rolls first               |
| `rolled`         | seat, die, points      | The points are fewer than the die for a slowed player       |
| `door_shut`      | seat, die, needs       | The roll failed at the door. Its next must be `needs` or up |
| `moved`          | seat, from, to, ladder | `ladder` is true if the move spent one                      |
| `stayed`         | seat, square           |                                                             |
| `key_found`      | seat, square           | It gains its zipline                                        |
| `zipline_placed` | seat, ends             | `ends` is a list of two squares                             |
| `card_drawn`     | seat, card             | A card that acts at once                                    |
| `card_kept`      | seat                   | It drew a card to keep: which one is secret                 |
| `card_played`    | seat, card, target     | A kept card, or a drawn one aimed at the seat `target`      |
| `deck_rebuilt`   |                        | The discards become the deck                                |
| `turn_missed`    | seat                   |                                                             |
| `won`            | seat                   |                                                             |

`Tabletop.explain` gives one of these reasons, each with the argument `square`:

| Reason         | More arguments | The square…                                                       |
|----------------|----------------|-------------------------------------------------------------------|
| `reachable`    | cost           | is a legal move                                                   |
| `by_ladder`    | cost           | is a legal move that spends a ladder                              |
| `here`         |                | is where the pawn stands, and it may stay                         |
| `must_leave`   |                | is where the pawn stands, but may hold a rival's key              |
| `occupied`     | seat           | holds that seat's pawn                                            |
| `too_far`      | cost, points   | costs more points than the move has                               |
| `needs_even`   | die            | lies up from the street, and the die is odd                       |
| `needs_odd`    | die            | lies down from a building, and the die is even                    |
| `needs_key`    |                | is the centre, and the player has no key                          |
| `needs_door`   | needs          | is the centre, and the pawn is not next to that square            |
| `needs_six`    | die, needs     | is the centre, and the die is below the player's number, `needs`  |
| `needs_die`    |                | is the centre, and the move comes from a card                     |
| `roll_first`   |                | cannot be judged before the roll                                  |
| `free`         |                | can take a block                                                  |
| `not_white`    |                | cannot take a block: it is no white building                      |
| `mystery`      |                | cannot take a block: it is a mystery square                       |
| `has_block`    | height         | cannot take a block: it has one                                   |
| `not_now`      |                | cannot be judged: nobody is to move or place anything             |
"""

from typing import Literal

from msgspec import Struct

from engine import protocol
from engine.protocol import Seat
from engine.squares import Square

Phase = Literal[
    "first",  # chance picks who begins
    "spread",  # chance places the blocks of a quick set-up
    "mission",  # chance deals `turn` its mission
    "setup",  # `turn` places one of its own blocks
    "roll",  # `turn` is to roll, and may first play a card or place its zipline
    "die",  # chance rolls the die
    "move",  # `turn` moves or stays
    "answer",  # `turn` answers a rival's key with a block from the box
    "draw",  # chance draws a mystery card
    "aim",  # `turn` chooses the rival for the card that it has drawn
    "over",
]
ZiplineCard = Literal["none", "held", "placed"]


class PlayerView(Struct, frozen=True):
    """What everyone knows about one player."""

    ladders: int
    cards: int
    """How many cards it keeps."""
    found: Square | None
    """Where it found its key, once it has."""
    ruled_out: tuple[Square, ...]
    """The squares of its mission deck where it has stopped and found no key."""
    zipline: ZiplineCard
    slowed: bool
    misses_turn: bool
    blocks: tuple[int, ...]
    """The heights that it has still to place in the set-up."""
    tally: tuple[int, ...]
    """How often it has rolled 1, 2, … 6."""
    slowing: int = 0
    """The points that its next roll loses."""
    turns_to_miss: int = 0
    door: int = 6
    """The least die that lets it into the centre. An easing door lowers it as soon as a roll has failed."""


class Public(protocol.Public, frozen=True, kw_only=True):
    """What everyone knows about a race. `round` is 0 until the set-up is over."""

    phase: Phase
    first: Seat | None
    pawns: dict[Seat, Square]
    blocks: dict[Square, int]
    ziplines: tuple[tuple[Square, Square], ...]
    players: dict[Seat, PlayerView]
    roll: int | None
    """The die of the move to be made, or the number on its card."""
    points: int | None
    tailwind: bool
    """The move to be made comes from a card."""
    card_played: bool
    """A kept card has been played this turn, so no other may be."""
    moves: tuple[Square, ...]
    """Where the pawn may go with no ladder."""
    ladder_moves: tuple[Square, ...]
    """Where else it may go, spending a ladder."""
    may_stay: bool
    box: tuple[int, ...]
    """The heights of the spare blocks."""
    deck: int
    """How many mystery cards are left to draw."""
    discards: tuple[str, ...]
    aiming: str | None = None
    """The card whose rival is being chosen."""
    bonus: int = 0
    """The points that a card has promised to the coming roll."""
    spread: tuple[Square, ...] = ()
    """The blocks that chance placed, which are only ever drawn in light."""
    door_eases: bool = False
    """Each roll that a player fails at the door lowers their number by one."""
    door_shut: bool = False
    """The roll being played has just failed at the door."""
    order: tuple[Seat, ...] = ()
    """The order of finishing, the winner first. It is empty until the end."""

    def seat_on(self, square: Square) -> Seat | None:
        return next((seat for seat, pawn in self.pawns.items() if pawn == square), None)


class Private(Struct, frozen=True):
    """What one seat alone knows: its key and its cards."""

    key: Square | None
    """The square of the seat's mission. None until it is dealt."""
    cards: tuple[str, ...]


View = protocol.View[Public, Private]


class Journey(Struct, frozen=True):
    """One player's race. Each list has an entry for each of `Review.rounds`, and all are in turns.

    `luck`, `choice` and `rivals` are running totals of turns gained, so a loss is negative, and
    `distance[i] == distance[0] - turns[i] - luck[i] - choice[i] - rivals[i]`, but for rounding.
    """

    distance: list[float]
    """The turns that the player could expect still to need."""
    turns: list[int]
    """The turns that it has had, missed ones included."""
    luck: list[float]
    """By its own dice and draws, and by the cards that it drew."""
    choice: list[float]
    """By its own moves, blocks and zipline."""
    rivals: list[float]
    """By the others' blocks, ziplines, cards and pawns."""


class Review(Struct, frozen=True):
    """The coach's account of a finished race."""

    rounds: list[int]
    """The rounds after which the players were measured. The first is 0, the end of the set-up."""
    players: dict[Seat, Journey]
