"""The lights of Quartier Central."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any, cast

from controller.api.lights import (
    GOLD,
    SEAT_CORNERS,
    WHITE,
    Canvas,
    Colour,
    Dot,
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
    mixed,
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
from engine.tabletop import Piece

_ROLL_MS, _TUMBLE_MS = 1200, 376
_TUMBLE_FACES = (3, 6, 2, 5)
_GOAL_MS = 3600
_CARD_MS = 2000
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
_LOWEST_BLOCK: Colour = (100, 68, 34)
_TALLEST_BLOCK: Colour = (195, 168, 128)
_NEAR_CENTRE = frozenset(rectangle(4, 4, 8, 8))

Args = Mapping[str, Any]


@lru_cache(maxsize=4)
def _city_frame(city: City, blocks: tuple[Piece, ...]) -> bytes:
    canvas = Canvas()
    if blocks:
        canvas.load(_city_frame(city, ()))
        for block in blocks:
            canvas.fill((INDEX[block.spot],), _block_colour(block.label))
        return canvas.frame()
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


@lru_cache(maxsize=1)
def labels(scene: Scene) -> Mapping[tuple[str, ...], Label]:
    """Labels each card, each answer that gives a block's height, and the number that opens the door."""
    own: dict[tuple[str, ...], Label] = {
        ("answer", answer.action): Label((picture(answer.action.split()[1]), picture("block")), {})
        for answer in scene.prompt.answers
        if answer.action.startswith("block ")
    }
    public: Public | None = scene.public
    seat = public and public.turn
    if public and seat and public.players[seat].found and INDEX[public.pawns[seat]] in _NEAR_CENTRE:
        door = Label((_door_sign(public.players[seat].door),), {})
        own["default", "stay" if public.door_shut else "roll"] = door
    return {**_card_labels(cast(Race, scene.game)), **own}


@cache
def _door_sign(needs: int) -> Glyph:
    """Returns a door with the least die that opens it."""
    door, number = picture("door.small", "quartier").trimmed(), picture(str(needs)).inked("w")
    return Glyph(tuple(map(".".join, zip(door.rows, number.rows, strict=True))))


@lru_cache(maxsize=4)
def _card_labels(game: Race) -> Mapping[tuple[str, ...], Label]:
    cards = game.components.cards.values()
    return {(verb, card.id): card_label(card) for card in cards for verb in ("play", "draw")}


def board(canvas: Canvas, scene: Scene, now: int) -> None:
    public: Public = scene.public
    city, pawns = _standing(scene)
    canvas.load(city)
    for first, last in map(indices, public.ziplines):
        middle = (first + last) // 2
        canvas.fill((first, middle, last), dim(_ZIPLINE, 0.5))
        canvas.fill(((first, middle, last, middle)[now // 360 % 4],), dim(_ZIPLINE, 0.8))
        canvas.wanted.update((first, middle, last))
    for square, colour in pawns:
        canvas.fill((square,), colour)
    canvas.needed.update(indices(public.pawns.values()))
    canvas.wanted.update(_CENTRE)


@lru_cache(maxsize=2)
def _standing(scene: Scene) -> tuple[bytes, list[Dot]]:
    """Returns the city with its blocks, and the glow of each pawn."""
    blocks = tuple(piece for piece in scene.pieces if piece.kind == "block")
    pawns = (dot(scene, piece) for piece in scene.pieces if piece.kind == "pawn")
    return _city_frame(cast(Race, scene.game).city, blocks), [
        Dot(at, dim(colour, 0.7)) for at, colour in pawns
    ]


def dot(scene: Scene, piece: Piece) -> Dot:
    return Dot(
        INDEX[piece.spot], _block_colour(piece.label) if piece.kind == "block" else colour_of(piece.label)
    )


@cache
def _block_colour(height: str) -> Colour:
    """Returns a brown that is paler the taller the block is."""
    return mixed(_LOWEST_BLOCK, _TALLEST_BLOCK, min(1, max(0, int(height) - 2) / 4))


def turn(canvas: Canvas, scene: Scene, now: int, show: Playing | None) -> None:
    public: Public = scene.public
    if public.turn is None:
        return
    colour, pawn = colour_of(public.turn), (INDEX[public.pawns[public.turn]],)
    if scene.prompt.code == "bot":
        _bots_turn(canvas, scene, now, show)
    elif public.phase == "move":
        _destinations(canvas, scene, pawn, now, show)
        # The whole deck stays in view, so that where a sign lies tells nothing.
        deck = () if public.players[public.turn].found else cast(Race, scene.game).missions[public.turn]
        canvas.needed.update(indices(deck))
        menu = scene.prompt.menu
        if not (menu and menu.cursor is not None) and not (show and show.code == "rolled"):
            _die_at_rest(canvas, public, now)
    elif public.phase in ("setup", "answer"):
        _building_sites(canvas, scene, pawn, now)
    elif public.aiming:
        for seat, square in public.pawns.items():
            if seat != public.turn:
                halo(canvas, (INDEX[square],), colour_of(seat), breathe(now) * 0.85)
    else:
        if public.players[public.turn].found:
            canvas.fill(DOORS, dim(GOLD, 0.45))
            _swelling_centre(canvas, now)
        halo(canvas, pawn, colour, breathe(now) * (0.85 if pawn[0] in canvas.covered else 0.5))


def _bots_turn(canvas: Canvas, scene: Scene, now: int, show: Playing | None) -> None:
    """Shows only whose turn it is. Lit squares would flicker by, and chase the last bot's card about."""
    public: Public = scene.public
    if public.phase == "move":
        if not (show and show.show.is_sign):
            _die_at_rest(canvas, public, now)
        return
    for row, column in (divmod(INDEX[each.spot], SIZE) for each in scene.pieces if each.label == public.turn):
        cross = rectangle(column - 1, row, 3, 1) + rectangle(column, row - 1, 1, 3)
        canvas.blend(cross, colour_of(public.turn), breathe(now) * 0.7)


def _die_at_rest(canvas: Canvas, public: Public, now: int) -> None:
    if public.roll:
        show_die(canvas, public.roll, colour_of(public.turn), points=public.points, resting_ms=now)


def _swelling_centre(canvas: Canvas, now: int) -> None:
    canvas.fill(_CENTRE, dim(GOLD, breathe(now, 1200, 0.6)))
    canvas.needed.update(_CENTRE)


def _destinations(
    canvas: Canvas, scene: Scene, pawn: tuple[int, ...], now: int, show: Playing | None
) -> None:
    public: Public = scene.public
    colour = colour_of(public.turn)
    free, by_ladder = indices(public.moves), indices(public.ladder_moves)
    winning = set(free).intersection(_CENTRE)
    canvas.reserved.update([_LADDER] if by_ladder else ())
    if show and show.code == "rolled" and show.elapsed < _TUMBLE_MS:
        canvas.fill(pawn, WHITE)
    elif public.door_shut or winning:
        # Walking away is allowed, but hardly ever wise.
        canvas.blend(free, colour, 0.22)
        canvas.blend(by_ladder, _LADDER, 0.22)
        _swelling_centre(canvas, now)
        canvas.fill(pawn, WHITE)
        canvas.fill(winning, WHITE if blink(now, 480) else GOLD)
    else:
        canvas.fill(free, colour)
        canvas.fill(by_ladder, dim(_LADDER, 0.75 if blink(now, 960, 0.65) else 0.35))
        if not blink(now, 1440, 0.7):
            cells = cast(Race, scene.game).city.cells
            canvas.fill((each for each in free + by_ladder if cells[each].endswith("?")), _MYSTERY_IN_REACH)
        canvas.fill(pawn, WHITE)
        echo(canvas, by_ladder, _LADDER, now)
        echo(canvas, free, colour, now)


def _building_sites(canvas: Canvas, scene: Scene, pawn: tuple[int, ...], now: int) -> None:
    colour, is_placing = colour_of(scene.public.turn), scene.prompt.code != "question"
    if is_placing:
        # Blue sites would be lost among the blue buildings.
        canvas.fade(0.7)
        canvas.fill(default.targets(scene), dim(colour, breathe(now, 2400, 0.75)))
    else:
        halo(canvas, pawn, colour, 0.35)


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
    """Shows where to go, and then each card with its name. Just after a draw, the cards come first."""
    secrets: Private = scene.peek
    labels = [canvas.labels["play", card] for card in secrets.cards]
    skipped = _GOAL_MS if scene.waiting == "look" else 0
    if show_labels(canvas, labels, scene.language, elapsed + skipped, _GOAL_MS):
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
    face = _TUMBLE_FACES[elapsed * len(_TUMBLE_FACES) // _TUMBLE_MS] if elapsed < _TUMBLE_MS else None
    show_die(canvas, args["die"], colour_of(args["seat"]), tumbling=face, points=args["points"])


def _card(canvas: Canvas, face: Glyph, colour: Colour) -> None:
    """Shows a card's picture over a bar of its player's colour, or alone if there is no room for more."""
    face = face.padded(7, 7)
    if not show_word(canvas, Glyph((*face.rows, "." * face.width, "#" * face.width)), colour):
        show_word(canvas, face, colour)


def _card_shown(canvas: Canvas, args: Args, elapsed: int) -> None:
    label, target = canvas.labels["play", args["card"]], args.get("target")
    faces = [(face, args["seat"]) for face in label.faces]
    if target:
        faces.append((picture(target), target))
    face, seat = faces[elapsed * len(faces) // _CARD_MS]
    level = 0.4 if label.is_bad_news and not blink(elapsed, 480) else 1.0
    _card(canvas, face, dim(colour_of(seat), level))


def _card_kept(canvas: Canvas, args: Args, elapsed: int) -> None:
    show_word(canvas, "card", colour_of(args["seat"]), near=canvas.focus)


def _door_shut(canvas: Canvas, args: Args, elapsed: int) -> None:
    """Darkens the centre. Someone who had to stay has no prompt that would name the number, so this does."""
    canvas.fill(_CENTRE, dim(GOLD, 0.15 if blink(elapsed, 600) else 0.6))
    canvas.needed.update(_CENTRE)
    if not canvas.is_for_bot and ("default", "stay") not in canvas.labels:
        show_word(canvas, _door_sign(args["needs"]), GOLD)


def _key_found(canvas: Canvas, args: Args, elapsed: int) -> None:
    square = (INDEX[args["square"]],)
    ripple(canvas, square, GOLD, elapsed % 900, reach=8)
    halo(canvas, square, GOLD, 0.9)
    show_word(canvas, "key", GOLD, near=square[0])


def _turn_missed(canvas: Canvas, args: Args, elapsed: int) -> None:
    show_word(canvas, "pass", colour_of(args["seat"]), near=canvas.focus)


def _first_player(canvas: Canvas, args: Args, elapsed: int) -> None:
    ripple(canvas, (canvas.focus or 0,), colour_of(args["seat"]), elapsed, reach=7)


def _landed(canvas: Canvas, args: Args, elapsed: int) -> None:
    colour = _LADDER if args.get("ladder") else colour_of(args["seat"])
    ripple(canvas, (INDEX[args.get("to") or args["square"]],), colour, elapsed, reach=2)


def _zipline_placed(canvas: Canvas, args: Args, elapsed: int) -> None:
    ripple(canvas, indices(args["ends"]), _ZIPLINE, elapsed)


SHOWS = {
    "race_started": Show(770, _first_player),
    "block_placed": Show(220, _landed),
    "rolled": Show(_ROLL_MS, _rolled, is_sign=True, interrupts=True),
    "door_shut": Show(1200, _door_shut),
    "moved": Show(220, _landed),
    "key_found": Show(1800, _key_found, is_sign=True),
    "zipline_placed": Show(440, _zipline_placed),
    "card_drawn": Show(_CARD_MS, _card_shown, is_sign=True),
    "card_kept": Show(1500, _card_kept, is_sign=True),
    "card_played": Show(_CARD_MS, _card_shown, is_sign=True, interrupts=True),
    "turn_missed": Show(900, _turn_missed, is_sign=True),
}
