"""The lights of Quartier Central."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, cast

from controller.api.lights import (
    GOLD,
    SEAT_CORNERS,
    WHITE,
    Canvas,
    Colour,
    Glyph,
    Label,
    Playing,
    Scene,
    Show,
    blink,
    breathe,
    colour_of,
    default,
    dim,
    echo,
    halo,
    indices,
    picture,
    rectangle,
    ripple,
    show_die,
    show_labels,
    show_word,
)
from controller.games.quartier.cards import card_label
from engine.quartier.game import Race
from engine.quartier.rules.city import CENTRE_SQUARES, DOORS, City
from engine.quartier.views import Private, Public
from engine.squares import INDEX, SIZE

_TUMBLE_MS = 560
_TUMBLE_FACES = (3, 6, 2, 5, 1, 4)
_GOAL_MS = 3600
_CARD_BACK_MS = 400
_CARD_MS = 2400
_CENTRE = indices(CENTRE_SQUARES)
_WHITE_BUILDING: Colour = (74, 78, 92)
_LOWEST: Colour = (30, 40, 88)
_TALLEST: Colour = (84, 52, 140)
_MYSTERY: Colour = (140, 45, 150)
_MYSTERY_IN_REACH: Colour = (255, 70, 225)
_LADDER: Colour = (255, 135, 0)
_ZIPLINE: Colour = (0, 235, 255)
_CARD: Colour = (165, 95, 255)
_MISSED_TURN: Colour = (255, 30, 0)
_BLOCK: Colour = (130, 100, 50)
_TALLEST_BLOCK: Colour = (220, 190, 150)
# In the seat's colour, it would look like more squares to go to.
_DIE_AT_REST: Colour = (170, 215, 215)
_CARD_BACK = Glyph(("vvvvvvv", "v.v.v.v", "vv.v.vv", "v.vwv.v", "vv.v.vv", "v.v.v.v", "vvvvvvv"))

Args = Mapping[str, Any]


@lru_cache(maxsize=4)
def _city_frame(city: City) -> bytes:
    canvas = Canvas()
    for square, cell in enumerate(city.cells):
        if cell.endswith("?"):
            canvas.fill((square,), _MYSTERY)
        elif cell == "W":
            canvas.fill((square,), _WHITE_BUILDING)
        elif cell.isdigit():
            canvas.fill((square,), _LOWEST)
            canvas.blend((square,), _TALLEST, (int(cell) - 2) / 4)
    canvas.fill(_CENTRE, dim(GOLD, 0.6))
    return canvas.frame()


def labels(scene: Scene) -> Mapping[tuple[str, ...], Label]:
    """Labels each card, and each answer that gives a block's height."""
    heights: dict[tuple[str, ...], Label] = {
        ("answer", answer.action): Label((picture(answer.action.split()[1]), picture("block")), {})
        for answer in scene.prompt.answers
        if answer.action.startswith("block ")
    }
    return {**_card_labels(cast(Race, scene.game)), **heights}


@lru_cache(maxsize=4)
def _card_labels(game: Race) -> Mapping[tuple[str, ...], Label]:
    cards = game.components.cards.values()
    return {(verb, card.id): card_label(card) for card in cards for verb in ("play", "draw")}


def board(canvas: Canvas, scene: Scene, now: int) -> None:
    public: Public = scene.public
    canvas.load(_city_frame(cast(Race, scene.game).city))
    canvas.fill(indices(public.blocks), _BLOCK)
    # Where the light is the block, it is paler the taller it is.
    for square, height in public.blocks.items() if scene.draws_pieces else ():
        canvas.blend((INDEX[square],), _TALLEST_BLOCK, min(1, max(0, height - 2) / 4))
    for first, last in map(indices, public.ziplines):
        middle = (first + last) // 2
        canvas.fill((first, middle, last), dim(_ZIPLINE, 0.5))
        canvas.fill(((first, middle, last, middle)[now // 360 % 4],), dim(_ZIPLINE, 0.8))
        canvas.wanted.update((first, middle, last))
    for seat, square in public.pawns.items():
        canvas.fill((INDEX[square],), dim(colour_of(seat), 0.7))
    canvas.wanted.update(_CENTRE, indices(public.pawns.values()))


def turn(canvas: Canvas, scene: Scene, now: int, show: Playing | None) -> None:
    public: Public = scene.public
    if public.turn is None:
        return
    colour, pawn = colour_of(public.turn), (INDEX[public.pawns[public.turn]],)
    if public.phase == "move":
        _destinations(canvas, scene, pawn, now, show)
    elif public.phase in ("setup", "answer"):
        _building_sites(canvas, scene, pawn, now)
    elif public.aiming:
        for seat, square in public.pawns.items():
            if seat != public.turn:
                halo(canvas, (INDEX[square],), colour_of(seat), breathe(now) * 0.85)
    else:
        if public.players[public.turn].found:
            canvas.fill(DOORS, dim(GOLD, 0.45))
            canvas.fill(_CENTRE, dim(GOLD, breathe(now, 1200, 0.6)))
        halo(canvas, pawn, colour, breathe(now) * (0.45 if scene.draws_pieces else 0.85))


def pieces(canvas: Canvas, scene: Scene, now: int) -> None:
    """Draws the pawns. `board` has drawn the blocks already."""
    public: Public = scene.public
    for seat, square in public.pawns.items():
        default.draw_piece(canvas, INDEX[square], colour_of(seat), now)


def _destinations(
    canvas: Canvas, scene: Scene, pawn: tuple[int, ...], now: int, show: Playing | None
) -> None:
    public: Public = scene.public
    colour = colour_of(public.turn)
    free, by_ladder = indices(public.moves), indices(public.ladder_moves)
    canvas.needed.update(pawn, free, by_ladder)
    if show is not None and show.code == "rolled" and show.elapsed < _TUMBLE_MS:
        canvas.fill(pawn, WHITE)
        return
    prompt = scene.prompt
    choosing = prompt.menu is not None and prompt.menu.cursor is not None
    if public.roll and not choosing and not (show and show.show.is_sign):
        show_die(canvas, public.roll, _DIE_AT_REST, points=public.points)
    canvas.fill(free, colour)
    canvas.fill(by_ladder, dim(_LADDER, 0.75 if blink(now, 960, 0.65) else 0.35))
    if not blink(now, 1440, 0.7):
        cells = cast(Race, scene.game).city.cells
        canvas.fill((square for square in free + by_ladder if cells[square].endswith("?")), _MYSTERY_IN_REACH)
    canvas.fill(pawn, WHITE)
    echo(canvas, by_ladder, _LADDER, now)
    echo(canvas, free, colour, now)
    canvas.fill(set(free).intersection(_CENTRE), WHITE if blink(now, 480) else GOLD)


def _building_sites(canvas: Canvas, scene: Scene, pawn: tuple[int, ...], now: int) -> None:
    colour = colour_of(scene.public.turn)
    is_placing = scene.prompt.code not in ("bot", "question")
    if is_placing and not scene.draws_pieces:
        # Blue sites would be lost among the blue buildings.
        canvas.fade(0.7)
    halo(canvas, pawn, colour, 0.35)
    if is_placing:
        canvas.fill(default.targets(scene), dim(colour, breathe(now, 2400, 0.75)))


def scoreboard(canvas: Canvas, scene: Scene, now: int) -> None:
    """Shows in each seat's corner its ladders, its cards, and then its key, zipline and penalties."""
    public: Public = scene.public
    for seat, player in public.players.items():
        left, top = SEAT_CORNERS[seat]
        canvas.fill(rectangle(left, top, 7, 1), colour_of(seat))
        for row, count, colour in ((2, player.ladders, _LADDER), (4, player.cards, _CARD)):
            slots = rectangle(left, top + row, 7, 2)
            canvas.fill(sorted(slots, key=lambda slot: slot in canvas.covered)[:count], colour)
        marks = (
            (player.found, GOLD),
            (player.zipline == "held", _ZIPLINE),
            (player.slowed, dim(WHITE, breathe(now, 2400, 0.3))),
            (player.misses_turn, dim(_MISSED_TURN, 1.0 if blink(now, 480) else 0.3)),
        )
        for slot, (has, colour) in zip(rectangle(left, top + 6, 7, 1)[::2], marks, strict=True):
            canvas.fill((slot,), colour if has else dim(WHITE, 0.16))
            echo(canvas, (slot,) if has else (), colour, now)


def peek(canvas: Canvas, scene: Scene, elapsed: int) -> None:
    """Shows where to go, and then each card with its name."""
    secrets: Private = scene.peek
    labels = [canvas.labels["play", card] for card in secrets.cards]
    if show_labels(canvas, labels, scene.language, elapsed, _GOAL_MS):
        return
    board(canvas, scene, elapsed)
    canvas.fade(0.6)
    is_found = scene.public.players[scene.prompt.seat].found
    if is_found:
        halo(canvas, _CENTRE, GOLD, breathe(elapsed, 900, 0.3) * 0.6)
    elif secrets.key is not None:
        key = INDEX[secrets.key]
        row, column = divmod(key, SIZE)
        canvas.fill(rectangle(column, 0, 1, SIZE) + rectangle(0, row, SIZE, 1), dim(GOLD, 0.35))
        halo(canvas, (key,), GOLD, breathe(elapsed, 900, 0.3) * 0.6)
    if blink(elapsed, 2400):
        show_word(canvas, "crown" if is_found else "key", GOLD)
    elif labels:
        show_word(canvas, labels[0].faces[0], WHITE)


def _rolled(canvas: Canvas, args: Args, elapsed: int) -> None:
    face = _TUMBLE_FACES[elapsed // 94] if elapsed < _TUMBLE_MS else None
    colour = colour_of(args["seat"]) if face else _DIE_AT_REST
    show_die(canvas, args["die"], colour, tumbling=face, points=args["points"])


def _card(canvas: Canvas, face: Glyph, edge: Colour) -> None:
    rows = (f"#.{row}.#" for row in face.padded(7, 9).rows)
    show_word(canvas, Glyph((".#########.", *rows, ".#########.")), edge)


def _card_shown(canvas: Canvas, args: Args, elapsed: int) -> None:
    label, target = canvas.labels["play", args["card"]], args.get("target")
    if elapsed < _CARD_BACK_MS:
        _card_kept(canvas, args, elapsed)
        return
    faces = [(face, args["seat"]) for face in label.faces]
    if target:
        faces.append((picture(target), target))
    face, seat = faces[(elapsed - _CARD_BACK_MS) * len(faces) // (_CARD_MS - _CARD_BACK_MS)]
    level = 0.4 if label.is_bad_news and not blink(elapsed, 480) else 1.0
    _card(canvas, face, dim(colour_of(seat), level))


def _card_kept(canvas: Canvas, args: Args, elapsed: int) -> None:
    _card(canvas, _CARD_BACK, colour_of(args["seat"]))


def _key_found(canvas: Canvas, args: Args, elapsed: int) -> None:
    square = (INDEX[args["square"]],)
    ripple(canvas, square, GOLD, elapsed % 900, reach=8)
    halo(canvas, square, GOLD, 0.9)
    show_word(canvas, "key", GOLD)


def _turn_missed(canvas: Canvas, args: Args, elapsed: int) -> None:
    show_word(canvas, "pass", colour_of(args["seat"]))


def _first_player(canvas: Canvas, args: Args, elapsed: int) -> None:
    show_word(canvas, args["seat"], colour_of(args["seat"]))


def _landed(canvas: Canvas, args: Args, elapsed: int) -> None:
    colour = _LADDER if args.get("ladder") else colour_of(args["seat"])
    ripple(canvas, (INDEX[args.get("to") or args["square"]],), colour, elapsed, reach=2)


def _zipline_placed(canvas: Canvas, args: Args, elapsed: int) -> None:
    ripple(canvas, indices(args["ends"]), _ZIPLINE, elapsed)


SHOWS = {
    "race_started": Show(900, _first_player, is_sign=True),
    "block_placed": Show(220, _landed),
    "rolled": Show(1400, _rolled, is_sign=True, interrupts=True),
    "moved": Show(220, _landed),
    "key_found": Show(1800, _key_found, is_sign=True),
    "zipline_placed": Show(440, _zipline_placed),
    "card_drawn": Show(_CARD_MS, _card_shown, is_sign=True),
    "card_kept": Show(1500, _card_kept, is_sign=True),
    "card_played": Show(_CARD_MS, _card_shown, is_sign=True, interrupts=True),
    "turn_missed": Show(900, _turn_missed, is_sign=True),
}
