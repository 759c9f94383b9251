"""A public view as text for a terminal, in Rich markup."""

from engine.caylus.position import cubes_of
from engine.caylus.rules import Rules
from engine.caylus.views import RESIDENCE, Building, CaylusPublic
from engine.protocol import Seat
from engine.textfile import printable

_ROAD_COLUMNS = 2
_NAME_WIDTH = 16
_GOODS = ("Food", "Wood", "Stone", "Gold", "Deniers", "Workers", "Hand", "Tokens", "Score")


def draw(rules: Rules, public: CaylusPublic) -> str:
    castle = public.castle
    lines = [
        _headline(public),
        f"Castle: {castle.dungeon} dungeon, {castle.walls} walls, {castle.towers} towers",
        "",
        *_road(rules, public),
        "",
        f"[bold]{'':<6} {' '.join(_GOODS)}[/]",
        *(_goods(rules, public, seat) for seat in public.players),
    ]
    if public.passed and public.winners is None:
        lines.append(f"Passed: {', '.join(map(_coloured, public.passed))}")
    return "\n".join(lines)


def _coloured(seat: Seat, width: int = 0) -> str:
    return f"[{seat}]{seat:<{width}}[/]"


def _name(rules: Rules, card: str) -> str:
    # Names come from an owner's file, and must not be read as markup.
    name = "Residence" if card == RESIDENCE else rules.cards[card].name.en
    return printable(name).replace("\\", "/").replace("[", "(").replace("]", ")")


def _headline(public: CaylusPublic) -> str:
    if public.turn is None:
        return f"[bold]Won by {' and '.join(map(_coloured, public.winners or ()))} in round {public.round}[/]"
    stage = f"Round {public.round}, {public.phase}" if public.round else "Set-up"
    return f"[bold]{stage}[/]: {_coloured(public.turn)}" if public.first else f"[bold]{stage}[/]"


def _road(rules: Rules, public: CaylusPublic) -> list[str]:
    cells = [_card(rules, public, number, building) for number, building in enumerate(public.road, 1)]
    rows = -(-len(cells) // _ROAD_COLUMNS)
    return [" ".join(cells[row::rows]).rstrip() for row in range(rows)]


def _card(rules: Rules, public: CaylusPublic, number: int, building: Building) -> str:
    """Draws a card with its provost, owner's initial, stock and worker: ` 7 P r Farm (2) blue`."""
    provost = "[bold]P[/]" if number == public.provost else " "
    stock = f" ({building.stock})" if building.stock else ""
    name = f"{_name(rules, building.card)[:_NAME_WIDTH] + stock:<{_NAME_WIDTH + 5}}"
    face = f"[{building.owner}]{building.owner[0]} {name}[/]" if building.owner else f"[magenta]  {name}[/]"
    worker = _coloured(building.worker, 6) if building.worker else " " * 6
    return f"{number:>2} {provost} {face} {worker}"


def _goods(rules: Rules, public: CaylusPublic, seat: Seat) -> str:
    player, score = public.players[seat], public.scores[seat].total
    amounts = (*cubes_of(player), player.deniers, player.workers, player.hand_size, len(player.tokens), score)
    cells = " ".join(f"{amount:>{len(title)}}" for title, amount in zip(_GOODS, amounts, strict=True))
    prestige = ", ".join(_name(rules, card) for card in player.prestige)
    return f"{_coloured(seat, 6)} {cells}  {prestige}".rstrip()
