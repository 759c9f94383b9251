"""The board in a terminal, in Rich markup. It reads well with no colour too."""

from engine.protocol import Seat
from engine.quartier.rules.city import City
from engine.quartier.rules.terrain import DOOR_FACE
from engine.quartier.views import PlayerView, Public
from engine.squares import COLUMNS, INDEX, NAMES, SIZE, Square

_MARKS = {"S": "·", "W": "□", "C": "◆"}
_STYLES = {"S": "dim", "W": "default", "C": "magenta"}
_LEGEND = "[dim]· street  □ white  (4) block  ? mystery  ~ zipline  + move  ^ by ladder[/]"


def draw(city: City, public: Public) -> str:
    lines = ["   " + "".join(f" {column}  " for column in COLUMNS).rstrip()]
    for row in range(SIZE):
        squares = NAMES[row * SIZE : (row + 1) * SIZE]
        lines.append(f"{row + 1:>2} " + "".join(_cell(city, public, square) for square in squares))
    lines += [_LEGEND, _headline(public)]
    lines += [_player(seat, public.pawns[seat], player) for seat, player in public.players.items()]
    return "\n".join(lines)


def _cell(city: City, public: Public, square: Square) -> str:
    cell = city.cells[INDEX[square]]
    if pawn := public.seat_on(square):
        body = f"[bold reverse {pawn}]<{pawn[0].upper()}>[/]"
    elif square in public.blocks:
        body = f"[bold cyan]({public.blocks[square]})[/]"
    else:
        body = f"[{_STYLES.get(cell[0], 'cyan')}] {_MARKS.get(cell[0], cell[0])}{cell[1:] or ' '}[/]"
    if square in public.moves or square in public.ladder_moves:
        return f"{body}[bold {public.turn}]{'+' if square in public.moves else '^'}[/]"
    return body + ("[bold magenta]~[/]" if any(square in ends for ends in public.ziplines) else " ")


def _headline(public: Public) -> str:
    if public.winners:
        winner, *others = public.order
        return f"[bold {winner}]{winner} wins in round {public.round}.[/] Then: {', '.join(others)}."
    seat = f"[{public.turn}]{public.turn}[/]"
    source = "card" if public.tailwind else "die"
    doing = {
        "first": "the first player is drawn",
        "spread": "the blocks are spread",
        "mission": f"{seat} draws a mission",
        "roll": f"{seat} is to roll",
        "die": f"{seat} rolls",
        "move": f"{seat} is to move ({source} {public.roll}, points {public.points})",
        "draw": f"{seat} draws a card",
        "aim": f"{seat} chooses a rival for {public.aiming}",
    }.get(public.phase, f"{seat} is to place a block")
    return f"Round {public.round}: {doing}." if public.round else f"Set-up: {doing}."


def _player(seat: Seat, square: Square, player: PlayerView) -> str:
    facts = [f"ladders {player.ladders}", f"cards {player.cards}"]
    facts.append(f"key from {player.found}" if player.found else "no key")
    conditions = {
        "zipline in hand": player.zipline == "held",
        "slowed": player.slowed,
        "misses a turn": player.misses_turn,
        f"enters on {player.door} or more": player.door < DOOR_FACE,
    }
    facts += [condition for condition, holds in conditions.items() if holds]
    return f"[{seat}]{seat:<6}[/] {square:<3}  {', '.join(facts)}"
